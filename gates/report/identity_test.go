package report_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/gatehouse-ci/gatehouse/gates/report"
)

func TestIdentity(t *testing.T) {
	const uuid, otherUUID = "123e4567-e89b-12d3-a456-426614174000", "9F1C2B3A-0D4E-4F5A-8B6C-7D8E9F0A1B2C"
	for _, tc := range []struct {
		a, b string
		same bool
	}{
		{"adds[1](shop.Item@40256d59)", "adds[1](shop.Item@7a1eb)", true},
		{"sums([I@1b6d3586)", "sums([I@4554617c)", true},
		{"test[<Item object at 0x7f3a2c1055d0>]", "test[<Item object at 0x10c2e8f10>]", true},
		{"is #<Item:0x000055d0c0a81b28>", "is #<Item:0x000055d0c0a90000>", true},
		{"test_order_" + uuid, "test_order_" + otherUUID, true},
		{"adds[1](shop.Item@40256d59)", "adds[2](shop.Item@40256d59)", false},
		{"adds(shop.Item@40256d59)", "adds(shop.Cart@40256d59)", false},
		{"mails[a@face.test]", "mails[a@cafe.test]", false},
		{"at(0xc000012345)", "at(0xc00009f000)", true},
		{"crc[0x00000001]", "crc[0xffffffff]", false},
		{"crc[0x8000000000000000]", "crc[0xffffffffffffffff]", false},
		{"parses[0x10]", "parses[0xff]", false},
		{"installs[pad@1.2]", "installs[pad@2.2]", false},
	} {
		if got := report.Identity(tc.a) == report.Identity(tc.b); got != tc.same {
			t.Errorf("%s and %s are one test: %v", tc.a, tc.b, got)
		}
	}
}

func TestPair(t *testing.T) {
	old := []string{"a", "a", "b@00001", "b@00002", "c"}
	now := []string{"b@00003", "b@00001", "a", "d"}
	if got, want := report.Pair(old, now), []int{2, -1, 1, 0, -1}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestRerunsGoByIdentity(t *testing.T) {
	for attempts, want := range map[string]report.Counts{
		"!a@00001 a@00002":              {Total: 1, Passed: 1, Flaky: 1},
		"!a@00001 !a@00002 a@00003":     {Total: 1, Passed: 1, Flaky: 1},
		"!a@00001 | !a@00002 | a@00003": {Total: 1, Passed: 1, Flaky: 1},
		// Two tests failed, and the rerun does not show which passed.
		"!a@00001 !a@00002 | !a@00003 a@00004": {Total: 4, Passed: 1, Failed: 3},
		// A name that comes twice is the same in every attempt, so its neighbour is another test.
		"!a@00001 !a@00001 a@00002": {Total: 2, Passed: 1, Failed: 1},
		"!a@00001 a@00002 a@00001":  {Total: 2, Passed: 2, Flaky: 1},
	} {
		var files []report.File
		for i, names := range strings.Split(attempts, " | ") {
			var body strings.Builder
			for _, name := range strings.Fields(names) {
				if name, failed := strings.CutPrefix(name, "!"); failed {
					fmt.Fprintf(&body, `<testcase name=%q><failure/></testcase>`, name)
				} else {
					fmt.Fprintf(&body, `<testcase name=%q/>`, name)
				}
			}
			files = append(files, read(fmt.Sprint(i, ".xml"), suite(body.String())))
		}
		tally := report.Combine(files, true)
		if got := report.Count(tally.Cases); got != want {
			t.Errorf("%s: got %+v, want %+v", attempts, got, want)
		}
	}
}

func TestACaseHasItsKind(t *testing.T) {
	for testcase, want := range map[string]report.Kind{
		`classname="" name="test_a"><error message="collection failure">E   ImportError: no</error>`: report.NotLoaded,
		`classname="unittest.loader._FailedTest" name="test_a"><error message="Failed to import"/>`:  report.NotLoaded,
		`classname="Test suite failed to run" name="a.spec.ts"><error>Cannot find module</error>`:    report.NotLoaded,
		`classname="shop.CartTest" name="initializationError"><failure message="no runner"/>`:        report.StandIn,

		`classname="test_a" name="test_b"><error message="failed on setup with &quot;OSError&quot;"/>`: report.Test,
		`classname="test_a" name="test_b"><failure message="collection failure"/>`:                     report.Test,
		`classname="Test suite failed to run" name="is printed">`:                                      report.Test,
	} {
		if got := read("r.xml", suite(`<testcase `+testcase+`</testcase>`)).Cases[0].Kind; got != want {
			t.Errorf("%s: got %q", testcase, got)
		}
	}
}
