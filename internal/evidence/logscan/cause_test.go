package logscan_test

import (
	"testing"

	"github.com/gatehouse-ci/gatehouse/gates/report"
	"github.com/gatehouse-ci/gatehouse/internal/evidence/logscan"
)

func TestCause(t *testing.T) {
	for _, c := range []struct{ message, detail, want string }{
		{"assert 3 == 4\n + where 3 = add(1, 2)", "E   ValueError: earlier", "assert 3 == 4"},
		{
			"collection failure",
			"ImportError while importing test module '/work/test_a.py'.\n" +
				"test_a.py:1: in <module>\n    import nope\n" +
				"E   ModuleNotFoundError: No module named 'nope'",
			"ModuleNotFoundError: No module named 'nope'",
		},
		{
			"collection failure",
			"E     File \"/work/test_a.py\", line 1\nE       def (:\nE           ^\nE   SyntaxError: invalid syntax",
			"SyntaxError: invalid syntax",
		},
		{
			"test setup failure",
			"file test_a.py, line 1\nE       fixture 'db' not found\n>       available fixtures: cache",
			"fixture 'db' not found",
		},
		{
			"mypy produced messages",
			"a.py:2: note: In f:\na.py:4: error: Missing return",
			"a.py:4: error: Missing return",
		},
		{"Build error", "# shop\n./cart.go:6:9: undefined: nope", "./cart.go:6: undefined: nope"},
		{
			"Failed",
			"Traceback (most recent call last):\nKeyError: 1\n\nTraceback (most recent call last):\nOSError: full",
			"OSError: full",
		},
		{"cart.spec.ts:10:5 adds", "  cart.spec.ts:10:5 › adds\n\n    Error: expected 3\n", "Error: expected 3"},
		{"collection failure", "", "collection failure"},
		{
			"sums_test.cc:7\nExpected equality of these values:\n  4\n  add(2, 2)\n    Which is: 5",
			"",
			"Expected equality of these values: 4 add(2, 2) Which is: 5",
		},
		{"sums_test.cc:7", "", "sums_test.cc:7"},
		{"", "", ""},
	} {
		if got := logscan.Cause(report.Issue{Message: c.message, Detail: c.detail}); got != c.want {
			t.Errorf("%q: got %q, want %q", c.message, got, c.want)
		}
	}
}
