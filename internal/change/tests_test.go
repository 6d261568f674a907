package change

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/gatehouse-ci/gatehouse/gates"
	"github.com/gatehouse-ci/gatehouse/gates/report"
	"github.com/gatehouse-ci/gatehouse/internal/record"
	"github.com/gatehouse-ci/gatehouse/internal/testbed"
)

// suites reads "gate = id, id; gate = id". A ~ marks a skipped test, and a gate that ends in ? did not finish.
func suites(text string) (all []record.GateTests) {
	for entry := range strings.SplitSeq(text, "; ") {
		gate, ids, named := strings.Cut(entry, " = ")
		if !named {
			gate, ids = "unit", entry
		}
		tests := record.GateTests{Gate: strings.TrimSuffix(gate, "?")}
		if tests.Gate != gate {
			tests.Unknown = "killed (timeout)"
		}
		for id := range strings.SplitSeq(ids, ", ") {
			if skipped, ok := strings.CutPrefix(id, "~"); ok {
				tests.Skipped = append(tests.Skipped, skipped)
			} else if id != "" {
				tests.Ran = append(tests.Ran, id)
			}
		}
		all = append(all, tests)
	}
	return all
}

func (d testDiff) String() string {
	var lines []string
	for _, w := range d.weakened {
		lines = append(lines, fmt.Sprintf("%s %s", w.Kind, w.ID))
	}
	for _, m := range d.moved {
		lines = append(lines, fmt.Sprintf("moved %s > %s", m.From.ID, m.To.Gate))
	}
	for _, m := range d.renamed {
		lines = append(lines, fmt.Sprintf("renamed %s > %s", m.From.ID, m.To.ID))
	}
	return strings.Join(lines, "; ")
}

func TestCompareTests(t *testing.T) {
	files := indexTestFiles(&Change{Files: []File{
		{Path: "tests/test_cart.py", Old: "tests/test_cart.py"},
		{Path: "tests/test_new.py", Old: "tests/test_old.py"},
		{Path: "src/test/java/shop/ATest.java", Old: "src/test/java/shop/ATest.java"},
		{Path: "src/test/java/shop/BTest.java", Old: "src/test/java/shop/BTest.java"},
	}}, Scope{Dir: "."})
	for _, tc := range []struct{ name, base, now, want string }{
		{"nothing", "A::a, A::b", "A::b, A::a", ""},
		{"a new test", "A::a", "A::a, ~A::b, A::c", ""},
		{"a new case", "A::a[1]", "A::a[1], A::a[2]", ""},
		{"a deleted test", "A::a, A::b", "A::a", "vanished A::b"},
		{"a deleted case", "A::a[1], A::a[5]", "A::a[1]", "vanished A::a[5]"},
		{
			"a numbered case", "A::a[n0-1], A::a[n1-5], A::a[n2-9]", "A::a[n0-1], A::a[n1-9]",
			"vanished A::a[n1-5]; renamed A::a[n2-9] > A::a[n1-9]",
		},
		{
			"a numbered case of JUnit", "A::a(int)[1] 5, A::a(int)[2] 9", "A::a(int)[1] 9",
			"vanished A::a(int)[1] 5; renamed A::a(int)[2] 9 > A::a(int)[1] 9",
		},
		{"a skipped test", "A::a, A::b", "A::a, ~A::b", "skipped A::b"},
		{"a skipped twin", "A::a, A::a", "A::a, ~A::a", "skipped A::a"},
		{"a deleted twin", "A::a, A::a, A::b", "A::a, A::b", "vanished A::a"},
		{"a twin deleted in every cell", "u-1 = a, a; u-2 = a, a", "u-1 = a; u-2 = a", "vanished a; vanished a"},
		{"twins told apart", "A::a, A::a, A::a", "A::a, A::b, A::c", "renamed A::a > A::b; renamed A::a > A::c"},
		{"a twin moved", "unit = A::a, A::a", "unit = A::a; system = A::a", "moved A::a > system"},
		{"twins in another order", "~A::a, A::a", "A::a, ~A::a", ""},
		{"another address", "A::a(B@1a2b3c), A::a(B@2a2b3c)", "A::a(B@3a2b3c), A::a(B@4a2b3c)", ""},
		{"one of two objects", "A::a(B@1a2b3c), A::a(B@2a2b3c)", "A::a(B@2a2b3c)", "vanished A::a(B@1a2b3c)"},
		{"skipped beside a new object", "A::a(B@1a2b3c)", "~A::a(B@1a2b3c), A::a(B@2a2b3c)", "skipped A::a(B@1a2b3c)"},
		{"one that never ran", "~A::a, ~A::b, ~A::c", "~A::a, A::b", ""},
		{"a renamed test", "A::a, A::b", "A::a, A::c", "renamed A::b > A::c"},
		{"a renamed class", "A::a, A::b", "B::b, B::a", "renamed A::a > B::a; renamed A::b > B::b"},
		{"a name before a class", "A::a, A::b", "A::c, B::a", "renamed A::a > B::a; renamed A::b > A::c"},
		{
			"parameters gained", "A::a, A::b", "A::c, A::a[x::y], A::a[y::z]",
			"renamed A::a > A::a[x::y]; renamed A::b > A::c",
		},
		{
			"the closest names", "A::clear, A::cond_lock", "A::new, A::with_cond_lock, A::with_clear",
			"renamed A::clear > A::with_clear; renamed A::cond_lock > A::with_cond_lock",
		},
		{"two for one", "A::a, A::b", "A::c", "vanished A::b; renamed A::a > A::c"},
		{"an unrelated new test", "A::a", "B::b", "vanished A::a"},
		{"renamed and skipped", "A::a", "~A::b", "vanished A::a"},
		{
			"class and name in one file", "tests.test_cart.TestA::a", "tests.test_cart::b",
			"renamed tests.test_cart.TestA::a > tests.test_cart::b",
		},
		{"file and name", "tests.test_old::a", "tests.test_new::b", "renamed tests.test_old::a > tests.test_new::b"},
		{"a class in another file", "a.TestCart::x", "b.TestCart::y", "renamed a.TestCart::x > b.TestCart::y"},
		{"a file's namesake", "tests.test_cart::a", "other.test_cart::b", "vanished tests.test_cart::a"},
		{"a package is no file", "shop.ATest::a", "shop.BTest::b", "vanished shop.ATest::a"},
		{"a dotted id", "Shop.Cart.Adds(n: 1.5)", "Shop.Cart.Sums", "renamed Shop.Cart.Adds(n: 1.5) > Shop.Cart.Sums"},
		{"a title", "Cart adds one", "Cart takes two", "renamed Cart adds one > Cart takes two"},
		{"a describe block", "Cart adds one", "Basket adds one", "renamed Cart adds one > Basket adds one"},
		{"a title in the same place", "x, adds, y", "x, sums, y", "renamed adds > sums"},
		{"a title in another place", "x, adds, y, z", "x, y, z, sums", "vanished adds"},
		{"another gate", "unit = A::a, A::b", "unit = A::a; system = A::b", "moved A::b > system"},
		{"another gate skips it", "unit = A::a, A::b", "unit = A::a; system = ~A::b", "skipped A::b"},
		{"one cell skips it", "u-1 = A::a; u-2 = A::a", "u-1 = A::a; u-2 = ~A::a", "skipped A::a"},
		{
			"renamed in every cell", "u-1 = A::a; u-2 = A::a", "u-1 = A::b; u-2 = A::b",
			"renamed A::a > A::b; renamed A::a > A::b",
		},
		{"an unfinished gate may have it", "unit = A::a, A::b", "unit = ~A::a; system? = ", "skipped A::a"},
	} {
		t.Run(tc.name, func(t *testing.T) {
			if got := compareTests(suites(tc.base), suites(tc.now), files).String(); got != tc.want {
				t.Errorf("got %q, want %q", got, tc.want)
			}
		})
	}
}

// However the ids look, a change that runs fewer tests than its base is never let through.
func TestFewerTestsAreAlwaysFound(t *testing.T) {
	ids := rapid.SliceOfDistinct(rapid.StringMatching(`[ab]{1,2}(::|\.| )?[xy]{0,2}(\[[12]\])?`), rapid.ID[string])
	testbed.Property(t, func(t *rapid.T) {
		base, now := ids.Draw(t, "base"), ids.Draw(t, "now")
		diff := compareTests(
			[]record.GateTests{{Gate: "unit", Ran: base}}, []record.GateTests{{Gate: "unit", Ran: now}}, testFiles{})
		gone := filter(base, func(id string) bool { return !slices.Contains(now, id) })
		if len(diff.weakened) < len(base)-len(now) || len(diff.weakened)+len(diff.renamed) != len(gone) {
			t.Fatalf("got %v", diff)
		}
	})
}

func TestTestsOf(t *testing.T) {
	cases := []report.Case{
		{ID: "a", State: report.Passed},
		{ID: "b", State: report.AssertError},
		{ID: "c", State: report.Skipped},
	}
	row := gates.Result{
		Name: "unit", Cases: cases,
		Ruling: gates.Ruling{Verdict: gates.Failed, Reason: gates.ReasonTestsFailed, Complete: true},
	}
	want := record.GateTests{Gate: "unit", Ran: []string{"a", "b"}, Skipped: []string{"c"}, Failed: []string{"b"}}
	if diff := cmp.Diff(want, TestsOf(row)); diff != "" {
		t.Error(diff)
	}
	want.Unknown = "failed (tests_failed)"
	for name, edit := range map[string]func(*gates.Result){
		"cut short":     func(r *gates.Result) { r.Complete = false },
		"did not build": func(r *gates.Result) { r.RunErrors = []report.Issue{{Message: "build failed"}} },
		"did not load": func(r *gates.Result) {
			r.Cases = append(r.Cases, report.Case{
				ID: "tests.test_d", Kind: report.NotLoaded, State: report.ScriptError,
				Issues: []report.Issue{{Message: "collection failure"}},
			})
		},
	} {
		edited := row
		edit(&edited)
		if diff := cmp.Diff(want, TestsOf(edited)); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
	}
}

func TestACaseWithOnlyANumberIsNotNamedForSure(t *testing.T) {
	for now, doubts := range map[string]bool{"a[0], a[1]": true, "a[0], a[2]": false} {
		message := compareTests(suites("a[0], a[1], a[2]"), suites(now), testFiles{}).weakened[0].Message
		if strings.Contains(message, "a[…] has a case fewer") != doubts {
			t.Errorf("with %s left: %s", now, message)
		}
	}
}

func TestNewTestsThatAreSkipped(t *testing.T) {
	diff := compareTests(suites("u-1 = a, ~old; u-2 = a"),
		suites("u-1 = a, ~old, ~new, ~other; u-2 = a, ~old, ~new, other"), testFiles{})
	if got := fmt.Sprint(diff.bornSkipped); got != "[{u-1 new}]" {
		t.Errorf("got %s", got)
	}
}
