package logscan_test

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/gatehouse-ci/gatehouse/gates/report"
	"github.com/gatehouse-ci/gatehouse/internal/evidence/logscan"
)

// recorded returns what a real tool printed.
func recorded(tb testing.TB, name string) string {
	tb.Helper()
	data, err := os.ReadFile("testdata/" + name + ".txt")
	if err != nil {
		tb.Fatal(err)
	}
	return string(data)
}

func errorsOf(t *testing.T, log string) (found []string) {
	t.Helper()
	for e := range logscan.Errors(strings.NewReader(log)) {
		if e.Kind != report.ScriptError || !e.Hint.Exact {
			t.Errorf("%+v is not an exact script error", e)
		}
		found = append(found, fmt.Sprintf("%s:%d %s", e.Hint.File, e.Hint.Line, e.Message))
	}
	return found
}

func TestErrorsOfRealTools(t *testing.T) {
	gcc := []string{
		"src/a.c:4 error: ‘nope’ undeclared (first use in this function)",
		"src/a.c:5 error: expected ‘;’ before ‘}’ token",
	}
	golang := []string{
		`pkg/cart/cart.go:3 "os" imported and not used`,
		"pkg/cart/cart.go:6 undefined: nope",
		"pkg/cart/cart.go:9 too many arguments in call to Add",
	}
	tsc := []string{
		"src/a.ts:1 error TS2322: Type 'string' is not assignable to type 'number'.",
		"src/a.ts:2 error TS2304: Cannot find name 'nope'.",
	}
	maven := "/work/src/test/java/shop/CartTest.java:2 cannot find symbol: variable nope"
	for name, want := range map[string][]string{
		"gcc":        append(gcc[:2:2], "src/b.c:1 fatal error: missing.h: No such file or directory"),
		"gcc-colour": gcc,
		"clang": {
			"src/a.c:4 error: use of undeclared identifier 'nope'",
			"src/a.c:5 error: expected ';' after return statement",
		},
		"ld":       {"/work/src/link.c:2 undefined reference to `gone'"},
		"go-build": golang,
		"go-json":  golang,
		"go-vet":   golang[1:2],
		"flake8": {
			"src/b.py:1 F401 'os' imported but unused", "src/b.py:2 E302 expected 2 blank lines, found 0",
			"src/b.py:3 F841 local variable 'y' is assigned to but never used",
			"src/b.py:5 F821 undefined name 'reveal_type'",
			"src/b.py:5 E305 expected 2 blank lines after class or function definition, found 0",
			"src/bad.py:1 E999 SyntaxError: invalid syntax",
		},
		"mypy":       {`src/b.py:4 error: Incompatible return value type (got "int", expected "str") [return-value]`},
		"tsc":        tsc,
		"tsc-pretty": tsc,
		"javac": {
			"src/Cart.java:2 error: cannot find symbol: variable nope",
			"src/Cart.java:3 error: incompatible types: int cannot be converted to String",
		},
		"maven": {maven, maven},
		"rustc": {
			"src/main.rs:2 error[E0308]: mismatched types",
			"src/main.rs:3 error[E0425]: cannot find function `nope` in this scope",
		},
		"rustc-short": {
			"src/main.rs:2 error[E0308]: mismatched types: expected `i32`, found `&str`",
			"src/main.rs:3 error[E0425]: cannot find function `nope` in this scope: not found in this scope",
		},
		"go-panic": nil, "go-timeout": nil, "go-json-run": nil, "pytest-segv": nil, "pytest-v": nil, "gtest": nil,
	} {
		log := recorded(t, name)
		forms := map[string]string{"LF": log, "BOM and CRLF": "\ufeff" + strings.ReplaceAll(log, "\n", "\r\n")}
		for form, log := range forms {
			if diff := cmp.Diff(want, errorsOf(t, log)); diff != "" {
				t.Errorf("%s with %s (-want +got):\n%s", name, form, diff)
			}
		}
	}
}

func TestErrorsByTheirForm(t *testing.T) {
	for _, c := range []struct{ name, log, want string }{
		{
			"ruff, concise",
			"app.py:3:8: F401 [*] `re` imported but unused\nFound 1 error.",
			"app.py:3 F401 [*] `re` imported but unused",
		},
		{
			"ruff, full",
			"F821 Undefined name `x`\n  --> src/app.py:12:5\n   |\n12 |     x\n   |     ^\n",
			"src/app.py:12 F821 Undefined name `x`",
		},
		{
			"ruff, syntax",
			"invalid-syntax: Expected an identifier\n --> app.py:1:5\n",
			"app.py:1 invalid-syntax: Expected an identifier",
		},
		{
			"MSBuild",
			"  1>/work/Cash.cs(7,12): error CS1002: ; expected [/work/Till.csproj::TargetFramework=net8.0]",
			"/work/Cash.cs:7 error CS1002: ; expected",
		},
		{
			"MSVC",
			`C:\my code\a.cpp(7): fatal error C1083: Cannot open include file`,
			`C:\my code\a.cpp:7 fatal error C1083: Cannot open include file`,
		},
		{
			"mypy, wrapped",
			"a.py:2: error: Argument 1\nto \"f\" has the wrong type  [arg-type]\n    f(1)\n      ^\n",
			`a.py:2 error: Argument 1 to "f" has the wrong type [arg-type]`,
		},
		{"Ant", "    [javac] /work/A.java:3: error: ';' expected", "/work/A.java:3 error: ';' expected"},
		{
			"brackets in a path",
			"app/(shop)/[id]/page.tsx(3,4): error TS1005: ',' expected.",
			"app/(shop)/[id]/page.tsx:3 error TS1005: ',' expected.",
		},
		{"after a progress bar", "[1/9] Building\r\x1b[Ka.c:1:1: error: no", "a.c:1 error: no"},
		{"a link", "a.c:1:1: error: no [\x1b]8;;https://gcc.test\a-Werror\x1b]8;;\a]", "a.c:1 error: no [-Werror]"},
		{
			"after a huge line",
			strings.Repeat("x", 1<<20) + "b.c:9:9: error: cut\na.c:1:1: error: no",
			"a.c:1 error: no",
		},
		{
			"a huge line",
			"a.c:1:1: error: " + strings.Repeat("é", 1<<19),
			"a.c:1 error: " + strings.Repeat("é", 992) + "…",
		},

		{"a warning that speaks of errors", "a.c:1:1: warning: error: is ignored", ""},
		{"MSBuild's warning", "/work/Cash.cs(7,12): warning CS0168: unused [/work/Till.csproj]", ""},
		{"Maven's warning", "[WARNING] /work/A.java:[3,4] deprecated", ""},
		{"Go's logging", "main.go:12: listening\n    cart_test.go:9: got 3", ""},
		{"pytest's traceback", "tests/test_a.py:25: AssertionError", ""},
		{"a stack frame", "    at adds (/work/cart.test.js:10:21)", ""},
		{"an address", "dial tcp db.test:5432: connection refused", ""},
		{"no line number", "a.c:99999999999999999999: error: no", ""},
	} {
		if got := strings.Join(errorsOf(t, c.log), "\n"); got != c.want {
			t.Errorf("%s: got %.200q, want %.200q", c.name, got, c.want)
		}
	}
}

func TestErrorsKeepTheQuotedSource(t *testing.T) {
	for name, want := range map[string]string{
		"gcc":   "    4 |   printf(\"%d\", nope);\n      |                ^~~~",
		"clang": "  printf(\"%d\", nope);\n               ^",
		"gcc-template": "src/a.cc:4:44:   required from here\n" +
			"  259 |       if (__a < __b)\n      |           ~~~~^~~~~",
		"clang-template": "      if (__a < __b)\n          ~~~ ^ ~~~\n" +
			"src/a.cc:4:41: note: " +
			"in instantiation of function template specialization 'std::max<Point>' requested here",
		"ld":   "",
		"mypy": "",
	} {
		if got := slices.Collect(logscan.Errors(strings.NewReader(recorded(t, name))))[0].Detail; got != want {
			t.Errorf("%s: got\n%s\nwant\n%s", name, got, want)
		}
	}
}

func TestErrorsStopReadingWhenTheCallerDoes(t *testing.T) {
	log := strings.NewReader(strings.Repeat("a.c:1:1: error: no\n", 1<<16))
	for range logscan.Errors(log) {
		break
	}
	if log.Len() < 1<<20 {
		t.Errorf("only %d bytes are left unread", log.Len())
	}
}

// BenchmarkScan reads 64 MiB of every tool's output, and compares that with only splitting it into lines.
func BenchmarkScan(b *testing.B) {
	var sample string
	tools := []string{"gcc-colour", "gcc-template", "go-v", "go-timeout", "maven", "pytest-v", "gtest", "rustc"}
	for _, name := range tools {
		sample += recorded(b, name) + "\n"
	}
	log := bytes.Repeat([]byte(sample), 64<<20/len(sample))
	for name, scan := range map[string]func(io.Reader){
		"Errors": func(r io.Reader) {
			logscan.Errors(r)(func(report.Issue) bool { return true })
		},
		"RunningTest": func(r io.Reader) { logscan.RunningTest(r) },
	} {
		b.Run(name, func(b *testing.B) {
			start, size := time.Now(), 0
			for s := bufio.NewScanner(bytes.NewReader(log)); s.Scan(); {
				size += len(s.Text()) + 1
			}
			baseline := time.Since(start)
			b.SetBytes(int64(size))
			for b.Loop() {
				scan(bytes.NewReader(log))
			}
			b.ReportMetric(float64(b.Elapsed())/float64(b.N)/float64(baseline), "x-splitting")
		})
	}
}
