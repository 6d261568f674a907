package logscan_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/gatehouse-ci/gatehouse/internal/evidence/logscan"
)

func findingsOf(log string) (found []string) {
	for f := range logscan.Findings(strings.NewReader(log)) {
		found = append(found, fmt.Sprintf("%s:%d %s [%s] %s", f.File, f.Line, f.Level, f.Rule, f.Message))
	}
	return found
}

func TestFindingsOfRealTools(t *testing.T) {
	for name, want := range map[string]string{
		"clang": "src/a.c:4 error; src/a.c:5 error",
		"eslint-colour": "/work/src/c.js:1 error no-unused-vars; /work/src/c.js:2 warning no-console; " +
			"/work/src/d.js:2 error",
		"gcc-colour":   "src/a.c:4 error; src/a.c:5 error; src/a.c:3 warning -Wunused-variable",
		"go-vet":       "pkg/cart/cart.go:6 error",
		"javac-lint":   "A.java:2 warning rawtypes; A.java:2 warning rawtypes; A.java:2 error",
		"maven":        "/work/src/test/java/shop/CartTest.java:2 error",
		"mypy-pretty":  "src/a.py:5 error name-defined; src/a.py:6 error return-value; src/a.py:7 error import",
		"rustc-colour": "e.rs:2 error E0308; e.rs:1 warning",
		"tsc-pretty":   "src/a.ts:1 error TS2322; src/a.ts:2 error TS2304",
		"go-panic":     "", "pytest-v": "", "gtest": "", "surefire": "",
	} {
		var got []string
		for f := range logscan.Findings(strings.NewReader(recorded(t, name))) {
			got = append(got, strings.TrimSpace(fmt.Sprintf("%s:%d %s %s", f.File, f.Line, f.Level, f.Rule)))
		}
		if diff := cmp.Diff(want, strings.Join(got, "; ")); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
	}
}

func TestFindingsByTheirForm(t *testing.T) {
	for _, c := range []struct{ name, log, want string }{
		{"a script with no extension", "bin/run:1:1: F401 unused", "bin/run:1 error [F401] unused"},
		{"a notebook", "a.ipynb:cell 2:3:1: F401 [*] unused", "a.ipynb:3 error [F401] unused"},
		{"a warning of flake8", "a.py:1:9: W291 trailing space", "a.py:1 error [W291] trailing space"},
		{"go vet with no column", "# shop\n./a.go:3: misplaced +build", "./a.go:3 error [] misplaced +build"},
		{"a Go name like a rule", "a.go:3:6: T1 redeclared", "a.go:3 error [] T1 redeclared"},
		{"ruff, concise", "a.py:3:8: F401 [*] unused\n[*] 1 fixable", "a.py:3 error [F401] unused"},
		{
			"ruff, full",
			"F401 [*] unused\n --> a.py:1:8\n  |\n1 | import re\n  |        ^^\n  |\nhelp: Remove it\n\n" +
				"invalid-syntax: Expected a name\n  --> b.py:12:5\n   |\n\nFound 2 errors.",
			"a.py:1 error [F401] unused\nb.py:12 error [invalid-syntax] Expected a name",
		},
		{"no line", "a/m.py: error: Duplicate (see b.py:3)", "a/m.py:0 error [] Duplicate (see b.py:3)"},
		{"no file", "error TS18003: No inputs were found.", ":0 error [TS18003] No inputs were found."},
		{"a program", "cc1: fatal error: a.c: No such file", ":0 error [] cc1: a.c: No such file"},
		{"the linker", "a.c:(.text+0x23): undefined reference to `f'", "a.c:0 error [] undefined reference to `f'"},
		{"GCC's -Werror", "a.c:1:2: error: unused [-Werror=unused]", "a.c:1 error [-Wunused] unused"},
		{"Clang's -Werror", "a.c:1:2: error: unused [-Werror,-Wunused]", "a.c:1 error [-Wunused] unused"},
		{"javac's lint", "A.java:2: warning: [rawtypes] raw", "A.java:2 warning [rawtypes] raw"},
		{"MSBuild", "  A.cs(7,1): warning CS0168: unused [/w/A.csproj]", "A.cs:7 warning [CS0168] unused"},
		{"Maven's warning", "[WARNING] /w/A.java:[3,4] deprecated", "/w/A.java:3 warning [] deprecated"},
		{"a repeat", "a.h:1:2: warning: old\na.h:1:2: warning: old", "a.h:1 warning [] old"},
		{"two on a line", "a.c:1:2: error: no\na.c:1:5: error: no", "a.c:1 error [] no\na.c:1 error [] no"},
		{"a heading of two lines", "error: one\n       two\n --> a.rs:4:1", "a.rs:4 error [] one"},
		{"the place of a note", "warning: w\n --> a.rs:4:1\nnote: here\n --> a.rs:9:1", "a.rs:4 warning [] w"},
		{"a code on its own line", "a.py:1: error:\nToo long \n[misc]", "a.py:1 error [misc] Too long"},
		{"hidden codes", "a.py:1: error: Too\nlong\n    x = 1\n    ^", "a.py:1 error [] Too long"},
		{"a line after mypy's", "a.py:1: error: No\nmake: done", "a.py:1 error [] No"},
		{
			"ESLint",
			"\n/w/a.js\n   1:7  error    'a' is unused  no-unused-vars\n  12:1  warning  No console  no-console\n\n" +
				"/w/b.js\n  3:3  error  Parsing error: Unexpected token\n\n✖ 3 problems (2 errors, 1 warning)\n",
			"/w/a.js:1 error [no-unused-vars] 'a' is unused\n/w/a.js:12 warning [no-console] No console\n" +
				"/w/b.js:3 error [] Parsing error: Unexpected token",
		},

		{"a note", "a.py:4:1: note: see b.py:3: error: x", ""},
		{"quoted source", "    3 | f(\"a.c:1:1: error: no\");\nf(\"a.c:1:1: error: no\");\n  ^~", ""},
		{"a program's warning", "warning: these settings are deprecated\nnpm: warning: old", ""},
		{"a summary", "error: aborting due to 2 previous errors\nFound 2 errors in 1 file", ""},
		{"Python's warning", "/lib/a.py:12: DeprecationWarning: old", ""},
		{"Go's logging", "2024/01/02 10:00:00 main.go:12: listening\n    a_test.go:9: got 3", ""},
		{"a template's caller", "In file included from a.c:1:\na.cc:4:44:   required from here", ""},
	} {
		if diff := cmp.Diff(c.want, strings.Join(findingsOf(c.log), "\n")); diff != "" {
			t.Errorf("%s (-want +got):\n%s", c.name, diff)
		}
	}
}
