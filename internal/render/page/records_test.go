package page

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/gatehouse-ci/gatehouse/gates"
	"github.com/gatehouse-ci/gatehouse/gates/report"
	"github.com/gatehouse-ci/gatehouse/internal/record"
	"github.com/gatehouse-ci/gatehouse/internal/testbed/sample"
	"github.com/gatehouse-ci/gatehouse/releasenotes"
)

var (
	noon   = time.Date(2026, 3, 2, 12, 0, 0, 0, time.UTC)
	digest = "sha256:" + strings.Repeat("0123456789abcdef", 4)
)

func written(tb testing.TB, rec *record.Record) string {
	tb.Helper()
	var b strings.Builder
	if err := Write(&b, rec); err != nil {
		tb.Fatal(err)
	}
	return b.String()
}

// ended returns the record of a run that ended with these results.
func ended(results ...gates.Result) *record.Record {
	rec := &record.Record{
		Verdict: new(gates.Passed), ExitCode: new(0), Complete: true, Gates: results, Started: noon,
		ID: "example", Version: "devel", Commit: "4f9c2d71be03a65d8c1e7f20b94a3d56e8c07a12",
	}
	for _, g := range results {
		rec.Selected = append(rec.Selected, g.Name)
		rec.Counts = rec.Counts.Plus(g.Counts)
		rec.Complete = rec.Complete && g.Complete
		rec.Seconds = max(rec.Seconds, after(g.Started, g.Seconds).Sub(noon).Seconds())
		if g.Verdict.Above(*rec.Verdict) {
			rec.Verdict, rec.ExitCode = new(g.Verdict), new(1)
		}
	}
	return rec
}

func verdictOn(cases []report.Case) gates.Ruling {
	n := report.Count(cases)
	r := gates.Ruling{Verdict: gates.Passed, Complete: true, RC: new(0), Evidence: gates.Counted, Counts: n}
	r.Message = plural(n.Passed, "test") + " passed."
	if red := n.Failed + n.Errored; red > 0 {
		r.Verdict, r.Reason, r.RC = gates.Failed, gates.ReasonTestsFailed, new(1)
		r.Message = fmt.Sprintf("%d of %s did not pass.", red, plural(n.Total, "test"))
	}
	return r
}

// ran returns a gate that ran these cases in a container.
func ran(name string, from, seconds float64, cases ...report.Case) gates.Result {
	return gates.Result{
		Name: name, Kind: gates.KindGate, Ruling: verdictOn(cases), Cases: cases,
		Started: after(noon, from), Seconds: seconds,
		Image: digest, ImageName: "python:3.12", Network: "none",
		Files: []gates.File{{Path: "out/junit.xml", Class: report.Whole, Format: "junit", Copy: name + "-junit.xml"}},
	}
}

// split deals a gate's cases out to parts, of which four run at once.
func split(g gates.Result, parts int) gates.Result {
	size, slot := len(g.Cases)/parts, g.Seconds/float64((parts+3)/4)
	for i := range parts {
		id, cases := fmt.Sprintf("tests/%s/part_%03d.py", g.Name, i), g.Cases[i*size:(i+1)*size]
		for j := range cases {
			cases[j].Part = id
		}
		g.Listed = append(g.Listed, id)
		g.Parts = append(g.Parts, gates.Part{
			ID: id, Ruling: verdictOn(cases),
			Started: after(g.Started, float64(i/4)*slot), Seconds: slot * (1 - float64(i%3)/8),
		})
	}
	return g
}

func passing(format string, n int) []report.Case {
	cases := make([]report.Case, n)
	for i := range cases {
		cases[i] = report.Case{ID: fmt.Sprintf(format, i), State: report.Passed, Seconds: float64(1+i*37%900) / 1000}
	}
	return cases
}

func linted() gates.Result {
	g := ran("lint", 0, 6.2)
	g.Evidence, g.Files, g.Message = gates.NoEvidence, nil, "The command exited with 0."
	return g
}

func greenRun() *record.Record {
	return ended(linted(), ran("unit", 6.3, 31, passing("test_prices.test_table[%d]", 412)...))
}

// redRun has something for every section of the page.
func redRun() *record.Record {
	unit := ran("unit", 0, 31.4, append(passing("test_prices.test_table[%d]", 412),
		report.Case{
			ID: "test_cart.test_discount_is_rounded", State: report.AssertError, Seconds: 0.012,
			Output: "applying coupon SPRING",
			Issues: []report.Issue{{
				Kind: report.AssertError, Message: "assert Decimal('17.99') == Decimal('18.00')",
				File: "tests/test_cart.py", Line: 42,
				Detail: "    cart = Cart([Item(price=\"19.99\")], coupon=\"SPRING\")\n" +
					">   assert cart.total() == Decimal(\"18.00\")",
			}},
		},
		report.Case{ID: "test_tax.test_reverse_charge", State: report.Skipped, Output: "needs the rates table"},
		report.Case{ID: "test_tax.test_half_cent", State: report.Skipped, ExpectedFailure: true},
	)...)
	unit.Ignored = []gates.Ignored{{Path: "out/old.xml", Why: "this run did not write it"}}

	orders := passing("test_orders.test_flow[%d]", 96)
	orders[50] = report.Case{
		ID: "test_orders.test_refund", State: report.TimeoutError, Seconds: 12,
		Issues: []report.Issue{{Kind: report.TimeoutError, Message: "no answer from db within 12s"}},
	}
	orders[7] = report.Case{
		ID: "test_orders.test_two_buyers", State: report.Passed, Flaky: true, Seconds: 2.4,
		Issues: []report.Issue{
			{Kind: report.ScriptError, Message: "deadlock detected", File: "shop/orders.py", Line: 88},
		},
	}
	integration := split(ran("integration", 31.5, 68, orders...), 16)
	integration.Network = "services"

	notes := gates.Result{
		Name: record.NotesRow, Kind: gates.KindReleaseNotes, Started: after(noon, 99.6), Seconds: 0.2,
		Ruling: gates.Ruling{
			Verdict: gates.Failed, Reason: "notes", Message: "Section 1.3.0 leaves out 1 ticket.",
			Complete: true, Evidence: gates.NoEvidence,
		},
	}
	rec := ended(linted(), unit, integration, notes)
	rec.Notes = &releasenotes.Report{
		Reason: releasenotes.ReasonNotes, Message: notes.Message, Page: "docs/releases.md", Head: "on main",
		From: "1.2.0", Folder: "shop", Documented: 2, Tagged: 1,
		Sections: []releasenotes.Section{
			{
				Version: "1.3.0", Range: "v1.2.0..HEAD", Checked: true,
				Changes: 7, Excused: 1, Tickets: 6, Named: 5, Unnumbered: 2,
			},
			{Version: "1.2.0", Range: "v1.1.0..v1.2.0", Changes: 12, Tickets: 9},
		},
		Findings: []releasenotes.Finding{{
			Kind: releasenotes.KindMissingTicket, Line: 3, Version: "1.3.0", Ticket: "SHOP-7",
			Commit: rec.Commit, Subject: "Round discounts down",
			Message: "Name SHOP-7 in section 1.3.0.",
		}},
	}
	rec.Baseline = &record.Changes{
		Commit:       "b81d04c9a7e2f3561c0d9e84a2b7f61350cd9e47",
		NewlyFailing: []record.Test{{Gate: "integration", ID: "test_orders.test_refund"}},
		Fixed:        []record.Test{{Gate: "unit", ID: "test_prices.test_table[3]"}},
		NewlySkipped: []record.Test{{Gate: "unit", ID: "test_tax.test_reverse_charge"}},
		Vanished:     []record.Test{{Gate: "unit", ID: "test_cart.test_empty"}},
	}
	web := []report.Case{{ID: "web.checkout refund button", State: report.AssertError, Seconds: 99}}
	rec.Report = &record.Report{
		Done:    []string{"took in web/allure-results"},
		Merged:  []record.Merged{{Folder: "web/allure-results", Counts: report.Count(web), Cases: web}},
		Earlier: []gates.Result{ran("system", -600, 40, passing("system.test_boot[%d]", 2)...)},
	}
	return rec
}

// brokenRun has a gate for each way of not reaching an end.
func brokenRun() *record.Record {
	build := ran("unit", 6.3, 12)
	build.Ruling = gates.Ruling{
		Verdict:  gates.SetupFailed,
		Reason:   gates.ReasonPreamble,
		Message:  "The preamble exited with 2.",
		Evidence: gates.NoEvidence,
	}
	build.Files = nil
	build.LogTail = "cc -c src/cart.c\nsrc/cart.c:14:9: error: 'totl' undeclared\nmake: *** [cart.o] Error 1"
	held := gates.Result{Name: "integration", Ruling: gates.Ruling{
		Verdict: gates.NotRun, Reason: gates.ReasonNeeds,
		Message: "It needs unit, which did not pass.", Evidence: gates.NoEvidence,
	}}
	killed := ran("system", 18.4, 300, passing("system.test_boot[%d]", 3)...)
	killed.Verdict, killed.Reason, killed.Message = gates.Killed, gates.ReasonTimeout, "It was stopped after 5m."
	killed.Complete, killed.RC, killed.OnHost = false, nil, true
	killed.Image, killed.ImageName, killed.Network = "", "", ""
	killed.Warnings = []string{"Some results were replayed from a cache."}
	killed.RunErrors = []report.Issue{
		{Kind: report.ScriptError, Message: "fixture 'lab' not found", File: "tests/conftest.py", Line: 9},
	}

	rec := ended(linted(), build, held, killed)
	rec.Selected = append(rec.Selected, "acceptance")
	rec.Issues = []record.Issue{{Kind: record.Interrupted, Message: "The run overran its deadline."}}
	rec.Warnings = []string{"python:3.12 is not pinned."}
	rec.Shard = &record.Shard{Index: 2, Of: 4, Partition: "c0ffee"}
	return rec
}

// hugeRun has 100,000 cases in 200 parts, with 5,000 failures and a harvested file for each case.
func hugeRun() *record.Record {
	cases := passing("com.example.shop.orders.OrderServiceTest.computesTotal[%06d]", 100_000)
	for i := 0; i < len(cases); i += 20 {
		cases[i].State = report.AssertError
		cases[i].Issues = []report.Issue{{
			Kind: report.AssertError, Message: fmt.Sprintf("expected %d", i),
			File: "src/OrderServiceTest.java", Line: 12,
			Detail: strings.Repeat("\tat com.example.shop.orders.OrderService.total(OrderService.java:31)\n", 10),
		}}
	}
	g := split(ran("unit", 0, 900, cases...), 200)
	for i := range cases {
		path := fmt.Sprintf("out/%d-result.json", i)
		g.Files = append(g.Files, gates.File{Path: path, Class: report.Whole, Format: "allure"})
	}
	return ended(g)
}

// matrixRun has a matrix of six cells, two of which fail alike, a build that broke, and a linter.
func matrixRun() *record.Record {
	var rows []gates.Result
	for i, python := range []string{"3.11", "3.12", "3.13"} {
		for _, db := range []string{"postgres", "sqlite"} {
			cases := passing("tests.test_prices::test_table[%d]", 40)
			if db == "sqlite" && i > 0 {
				cases[0] = report.Case{
					ID: "tests.test_cart::test_total", Selector: "tests/test_cart.py::test_total",
					State: report.AssertError,
					Issues: []report.Issue{{
						Kind: report.AssertError, File: "tests/test_cart.py", Line: 6,
						Message: "assert 'mmmm' == 'iiii'\n  - mmmm\n  ?  ^^",
					}},
				}
			}
			row := ran("unit-"+python+"-"+db, float64(len(rows))*5, 5, cases...)
			row.MatrixGate, row.MatrixKeys = "unit", []string{"python", "db"}
			row.Matrix = map[string]string{"python": python, "db": db}
			rows = append(rows, row)
		}
	}
	rows[1] = sample.Reused(rows[1])
	rows[0].Attempts, rows[0].Warnings = 2, []string{"It passed on a retry."}
	docs := ran("docs", 30, 2, report.Case{
		ID: "pytest::test_docs", Kind: report.NotLoaded, State: report.ScriptError,
		Issues: []report.Issue{{
			Kind: report.ScriptError, Message: "collection failure",
			Detail: "test_docs.py:1: in <module>\nE   ModuleNotFoundError: No module named 'sphinx'",
		}},
	})
	build := brokenRun().Gates[1]
	build.Name, build.Log, build.Artifacts = "build", "logs/build.log", []string{"artifacts/build/out/a #1?.txt"}
	build.LogErrors = []report.Issue{{
		Message: "error: 'totl' undeclared",
		File:    "src/cart.c",
		Line:    14,
		Detail:  "   14 |   return totl;\n      |          ^~~~",
	}}
	rec := ended(append(rows, docs, build, sample.Lint("lint"))...)
	rec.File = "gatehouse.yaml"
	return rec
}
