package logscan_test

import (
	"strings"
	"testing"

	"github.com/gatehouse-ci/gatehouse/internal/evidence/logscan"
)

func TestRunningTestOfRealRunners(t *testing.T) {
	// Each runner was killed, or crashed, in a test. With the ending, that test would have been over.
	for _, c := range []struct{ name, want, ending string }{
		{"go-v", "TestOuter", "glued--- PASS: TestOuter (0.00s)\n"},
		{"go-json-run", "TestOuter/hangs_here", `{"Action":"pass","Package":"example.test/shop/slow"}`},
		{"go-timeout", "TestOuter/hangs_here", ""},
		{"pytest-v", "tests/test_slow.py::TestCart::test_b", "its output\nPASSED\n"},
		{
			"pytest-xdist",
			"tests/test_slow.py::TestCart::test_b",
			"\n[gw0] [100%] FAILED tests/test_slow.py::TestCart::test_b \n",
		},
		{"pytest-segv", "test_b", "1 failed, 1 passed in 0.52s\n"},
		{"unittest", "tests.test_slow.TestCart.test_b", "ok\n"},
		{"gtest", "Cart.Hangs", "[  FAILED  ] Cart.Hangs (3 ms)\n"},
		{"ctest", "hangs", "2/2 Test #2: hangs ............................***Timeout   1.00 sec\n"},
		{
			"surefire",
			"shop.CartTest",
			"[ERROR] Tests run: 1, Failures: 1, Errors: 0, Skipped: 0, " +
				"Time elapsed: 0.1 s <<< FAILURE! -- in shop.CartTest\n",
		},
		{"cargo", "b_hangs", "ok\n"},
		{"go-panic", "", ""}, {"maven", "", ""}, {"gcc", "", ""},
	} {
		log := recorded(t, c.name)
		for _, log := range []string{log, strings.ReplaceAll(log, "\n", "\r\n")} {
			if got := logscan.RunningTest(strings.NewReader(log)); got != c.want {
				t.Errorf("%s: got %q, want %q", c.name, got, c.want)
			}
		}
		if got := logscan.RunningTest(strings.NewReader(log + c.ending)); c.ending != "" && got != "" {
			t.Errorf("%s: got %q after it ended", c.name, got)
		}
	}
}

func TestRunningTestIsSureOrSilent(t *testing.T) {
	const dump = "Timeout (0:00:05)!\nThread 0x7f (most recent call first):\n" +
		"  File \"/work/test_a.py\", line 2 in test_slow\n"
	for _, c := range []struct{ name, log, want string }{
		{
			"two at once",
			"=== RUN   TestA\n=== PAUSE TestA\n=== RUN   TestB\n=== PAUSE TestB\n=== CONT  TestA\n=== CONT  TestB\n",
			"",
		},
		{"one is paused", "=== RUN   TestA\n=== PAUSE TestA\n=== RUN   TestB\n", "TestB"},
		{
			"two packages",
			`{"Action":"run","Package":"a","Test":"TestA"}` + "\n" + `{"Action":"run","Package":"b","Test":"TestA"}`,
			"",
		},
		{
			"an event that is cut off",
			`{"Action":"run","Package":"a","Test":"TestA"}` + "\n" + `{"Action":"outp`,
			"TestA",
		},
		{
			"spaces in parameters",
			"t/test_a.py::test_x[a b] PASSED [ 1%]\nt/test_a.py::test_x[c d] ",
			"t/test_a.py::test_x[c d]",
		},
		{"a crash after the name", "t/test_a.py::T::test_x Fatal Python error: Aborted\n", "t/test_a.py::T::test_x"},
		{"a list of tests", "t/test_a.py::test_x\n", ""},
		{"a slow test", "." + dump, "test_slow"},
		{"a slow test that ended", dump + "..", ""},
		{"a docstring", "test_a (m.T)\nAdds up. ... ok\ntest_b (m.T)\nHangs. ... ", "m.T.test_b"},
		{"cargo's threads", "test a ... ok\ntest m::b has been running for over 60 seconds\n", "m::b"},
		{"CTest side by side", "    Start 1: a\n    Start 2: b c\n1/2 Test #1: a ....   Passed    0.03 sec\n", "b c"},
		{
			"a crash that CTest outlived",
			"    Start 1: a\n1/1 Test #1: a ....Subprocess aborted***Exception:   0.1 sec\n" +
				"[ RUN      ] A.B\n0% tests passed, 1 tests failed out of 1\n",
			"",
		},
		{"another tool's word", "Running migrations\n", ""},
	} {
		if got := logscan.RunningTest(strings.NewReader(c.log)); got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}
