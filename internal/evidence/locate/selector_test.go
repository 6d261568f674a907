package locate_test

import (
	"cmp"
	"strings"
	"testing"

	"github.com/gatehouse-ci/gatehouse/gates/report"
	"github.com/gatehouse-ci/gatehouse/internal/evidence/locate"
)

func TestSelectors(t *testing.T) {
	top := repository(t, "py/tests/test_cart.py go/go.mod=module~shop.test/m go/cart/cart_test.go")
	const pytest = "E   assert 3 == 4\n\ntests/test_cart.py:6: AssertionError"
	for _, tc := range []struct{ id, message, detail, cwd, report, want string }{
		{id: "tests.test_cart::test_total", detail: pytest, cwd: "py", want: "tests/test_cart.py::test_total"},
		{
			id:     "tests.test_cart.TestA.TestB::test_c[a.b::c d]",
			detail: pytest,
			want:   "'tests/test_cart.py::TestA::TestB::test_c[a.b::c d]'",
		},
		{
			id:     "tests.test_cart::test_total",
			detail: "py/tests/test_cart.py:6: AssertionError",
			want:   "py/tests/test_cart.py::test_total",
		},
		{
			id:     "tests.test_cart::test_total",
			detail: "test_cart.py:6: AssertionError",
			cwd:    "py/tests",
			want:   "test_cart.py::test_total",
		},
		{id: "pytest::tests.test_cart", message: "collection failure", cwd: "py", want: "tests/test_cart.py"},
		{id: "tests.test_gone::test_total", detail: pytest},
		{
			id:     "tests.test_cart.Cart::test_total",
			detail: "Traceback (most recent call last):\n  File \"tests/test_cart.py\", line 6",
		},
		{id: "shop.test/m/cart::TestTotal/1+1", want: `shop.test/m/cart -run '^TestTotal$/^1\+1$'`},
		{id: "shop.test/m::TestTotal", want: `shop.test/m -run '^TestTotal$'`},
		{id: "other.test/m::TestTotal"},
		{
			id:      "Sizes/Cart::Adds/0",
			message: "cart_test.cc:7\nExpected equality",
			want:    "--gtest_filter=Sizes/Cart.Adds/0",
		},
		{
			id:     "shop.CartTest::adds(int)[1]",
			report: "target/surefire-reports/TEST-a.xml",
			want:   "'-Dtest=shop.CartTest#adds'",
		},
		{id: "shop.CartIT::adds", report: "target/failsafe-reports/TEST-a.xml", want: "'-Dit.test=shop.CartIT#adds'"},
		{id: "shop.CartTest::adds()", report: "build/test-results/test/TEST-a.xml", want: "--tests shop.CartTest.adds"},
		{id: "shop.CartTest::adds two items", report: "build/test-results/test/TEST-a.xml"},
		{id: "shop.CartTest::adds"},
	} {
		f := report.File{Path: cmp.Or(tc.report, "r.xml"), Cases: []report.Case{
			{ID: tc.id, State: report.ScriptError, Issues: []report.Issue{{Message: tc.message, Detail: tc.detail}}},
		}}
		f.Cases[0].Kind = report.KindOf(&f.Cases[0])
		locate.New(t.Context(), top, top).File(&f, locate.Origin{Mount: "/mnt", Cwd: tc.cwd})
		if got := f.Cases[0].Selector; got != tc.want {
			t.Errorf("%s: got %q, want %q", tc.id, got, tc.want)
		}
	}
}

func TestSelecting(t *testing.T) {
	for want, each := range map[string][]string{
		"a.py::x b.py::y":            {"a.py::x", "b.py::y"},
		"m m/b -run ^TestA$|^TestB$": {"m -run ^TestA$/^one$", "m -run ^TestA$", "m/b -run ^TestB$"},
		"--gtest_filter=A.x:A.y":     {"--gtest_filter=A.x", "--gtest_filter=A.y"},
		"-Dtest=A#x,B#y":             {"-Dtest=A#x", "-Dtest=B#y"},
		"--tests A.x --tests B.y":    {"--tests A.x", "--tests B.y"},
		"":                           {"a.py::x", ""},
	} {
		var cases []report.Case
		for _, args := range each {
			cases = append(cases, report.Case{Args: strings.Fields(args)})
		}
		if got := strings.Join(locate.Selecting(cases), " "); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
