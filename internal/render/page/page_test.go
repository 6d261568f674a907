package page

import (
	"encoding/json"
	"errors"
	"io"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/gatehouse-ci/gatehouse/gates"
	"github.com/gatehouse-ci/gatehouse/gates/report"
	"github.com/gatehouse-ci/gatehouse/internal/record"
	"github.com/gatehouse-ci/gatehouse/internal/render/view"
	"github.com/gatehouse-ci/gatehouse/releasenotes"
)

func TestWriteLeavesTheRecordAlone(t *testing.T) {
	rec := hostileRun()
	written(t, rec)
	if diff := cmp.Diff(hostileRun(), rec); diff != "" {
		t.Errorf("the record changed (-before +after):\n%s", diff)
	}
}

func TestWriteReportsAWriterThatFails(t *testing.T) {
	r, w := io.Pipe()
	r.Close()
	if err := Write(w, greenRun()); !errors.Is(err, io.ErrClosedPipe) {
		t.Errorf("got %v, want %v", err, io.ErrClosedPipe)
	}
}

func TestLongOutputsShareABudget(t *testing.T) {
	cases := passing("noisy[%d]", 1000)
	output := "first" + strings.Repeat("x", 1<<20) + "last"
	for i := range cases {
		cases[i].State, cases[i].Output = report.AssertError, output
	}
	p := newPayload(view.Of(ended(ran("unit", 0, 1, cases...))))
	encoded, err := json.Marshal(p)
	if err != nil {
		t.Fatal(err)
	}
	if len(encoded) > textBudget+1<<20 {
		t.Errorf("the cases take %d bytes", len(encoded))
	}
	last := p.Sources[0].Cases[999].Output
	if !strings.HasPrefix(last, "first") || !strings.HasSuffix(last, "last") || !strings.Contains(last, "left out") {
		t.Errorf("the last output is %.80q…", last)
	}
}

func TestACutListKeepsWhatIsRed(t *testing.T) {
	cases := passing("test[%d]", maxRows+2)
	cases[maxRows+1].State = report.AssertError
	g := split(ran("unit", 0, 1, cases...), len(cases))
	g.Files = append(make([]gates.File, maxRows), gates.File{Path: "out/cut.xml", Class: report.Malformed})
	for i := range maxRows {
		g.Files[i].Class = report.Whole
	}

	if parts := (gate{Result: g}).PartRows(); parts.Shown[0].Verdict != gates.Failed || parts.More != 2 {
		t.Errorf("the first part is %s, and %d are left out", parts.Shown[0].Verdict, parts.More)
	}
	page := written(t, ended(g))
	for _, want := range []string{"out/cut.xml", "holds 1 more", "holds 2 more"} {
		if !strings.Contains(page, want) {
			t.Errorf("the page lacks %q", want)
		}
	}
}

func TestRecordsWithNothingInThem(t *testing.T) {
	for name, rec := range map[string]*record.Record{
		"zero": {},
		"empty": {
			Gates: []gates.Result{{Parts: []gates.Part{{}}}},
			Shard: &record.Shard{}, Notes: &releasenotes.Report{}, Baseline: &record.Changes{},
			Report: &record.Report{Merged: []record.Merged{{}}, Earlier: []gates.Result{{}}},
		},
	} {
		t.Run(name, func(t *testing.T) {
			page := open(t, rec)
			page.press("/", "j", "e", "n", "t")
			page.shows("h1", "Run unfinished")
			page.shows(".pass")
		})
	}
}

func TestRedRunShowsItsGrounds(t *testing.T) {
	page := open(t, redRun())
	page.shows("#verdicts .status", "3 failed", "1 passed")
	page.shows("#states .status", "1 failed", "1 errored", "2 skipped", "507 passed", "1 of those flaky")
	page.mentions("#gates",
		"the exit code alone", "tests_failed", "415 tests counted", "rc 1", "python:3.12", "network services")

	page.shows("#failing .name", "test_orders.test_refundnew", "test_cart.test_discount_is_rounded")
	page.mentions("#failing", "timed out", "tests/test_cart.py:42", "Decimal('17.99')",
		"assert cart.total()", "applying coupon SPRING")
	page.shows("#flaky .name", "test_orders.test_two_buyers")
	page.shows("#slowest .time", "12s", "2.4s", "894ms", "893ms", "892ms")
	page.mentions("#newly-failing", "test_orders.test_refund")
	page.shows("#fixed .name", "test_prices.test_table[3]")
	page.shows("#newly-skipped .name", "test_tax.test_reverse_charge")
	page.shows("#vanished .name", "test_cart.test_empty")
	page.mentions("#notes", "docs/releases.md:3", "Name SHOP-7", "Round discounts down", "v1.2.0..HEAD", "not checked")
	page.mentions("#notes", "from 1.2.0 on", "releases of shop", "HEAD is on main")
	page.shows("#notes tbody tr:first-child .n", "7", "1", "6", "5", "2")

	page.openEverything()
	page.mentions("#gates", digest, "out/junit.xml", "out/old.xml", "this run did not write it", "part_008.py")
	page.mentions("#flaky", "an earlier attempt", "deadlock detected")
}

func TestVerdictsAreReadableWithoutJavaScript(t *testing.T) {
	page := newTab(t)
	page.call("Emulation.setScriptExecutionDisabled", params{"value": true})
	page.visit(save(t, written(t, brokenRun())))

	page.shows("#theme, #query")
	page.shows("h1", "Run killed")
	page.shows("#verdicts .status", "1 killed", "1 setup failed", "1 not run", "1 unfinished", "1 passed")
	page.shows("#notices .status", "run issue", "incomplete", "shard 2/4", "warning")
	page.mentions("#gates", "on the host: unpinned and not isolated", "replayed from a cache", "has not finished")
	page.mentions("#failures", "'totl' undeclared", "tests/conftest.py:9", "fixture 'lab' not found")
	page.mentions("#timeline", "not run, no start recorded")
}
