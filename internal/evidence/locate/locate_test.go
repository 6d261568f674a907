package locate_test

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/gatehouse-ci/gatehouse/gates/report"
	"github.com/gatehouse-ci/gatehouse/internal/evidence/locate"
)

// repository makes a folder of the files that list names, apart by white space.
// After "=" comes a file's text, which is otherwise three empty lines. In both, "~" stands for a space,
// and "¶" for a line break.
func repository(tb testing.TB, list string) string {
	tb.Helper()
	top := tb.TempDir()
	for entry := range strings.FieldsSeq(list) {
		name, text, hasText := strings.Cut(strings.NewReplacer("~", " ", "¶", "\n").Replace(entry), "=")
		if !hasText {
			text = "\n\n\n"
		}
		name = filepath.Join(top, name)
		if err := os.MkdirAll(filepath.Dir(name), 0o755); err != nil {
			tb.Fatal(err)
		}
		if err := os.WriteFile(name, []byte(text), 0o644); err != nil {
			tb.Fatal(err)
		}
	}
	return top
}

// A failureCase is one failure in a repository whose root is mounted at /mnt.
type failureCase struct {
	name, files       string
	root, cwd, report string
	detail, output    string
	hint              report.Hint
	want              string // "file:line", or "" for no place
}

func (s failureCase) place(top string) string {
	f := report.File{
		Path:  cmp.Or(s.report, "r.xml"),
		Cases: []report.Case{{Output: s.output, Issues: []report.Issue{{Detail: s.detail, Hint: s.hint}}}},
	}
	locate.New(context.Background(), top, filepath.Join(top, s.root)).File(&f, locate.Origin{Mount: "/mnt", Cwd: s.cwd})
	if issue := f.Cases[0].Issues[0]; issue.File != "" || issue.Line != 0 {
		return fmt.Sprintf("%s:%d", issue.File, issue.Line)
	}
	return ""
}

func checkPlaces(t *testing.T, cases []failureCase) {
	t.Helper()
	for _, s := range cases {
		t.Run(s.name, func(t *testing.T) {
			if got := s.place(repository(t, s.files)); got != s.want {
				t.Errorf("got %q, want %q", got, s.want)
			}
		})
	}
}

func TestFrameSyntaxes(t *testing.T) {
	for _, tc := range []struct{ name, file, detail string }{
		{"pytest", "t/a.py", "t/a.py:3: \n_ _ _\nt/a.py:7: in f\n/usr/lib/python3/json/a.py:9: ValueError"},
		{
			"unittest",
			"t/a.py",
			"Traceback:\n  File \"/mnt/t/a.py\", line 3, in f\n  File \"/mnt/t/a.py\", line 7, in g\nKeyError",
		},
		{
			"JVM",
			"src/test/java/a/B.java",
			"at org.junit.Assert.fail(Assert.java:89)\n\tat app//a.B$C.lambda$f$0(B.java:7)\n" +
				"\tat a.B.g(B.java:2)",
		},
		{"Spock", "src/a/B.groovy", "at a.B.adds 1.5 items(B.groovy:7)"},
		{".NET", "T/A b.cs", `   at T.A.F(String s) in C:\ci\T\A b.cs:line 7`},
		{".NET in Spanish", "T/A.cs", `en T.A.F() en /_/T/A.cs:línea 7`},
		{"Mono", "T/A.cs", `at T.A.F () [0x00001] in /mnt/T/A.cs:7`},
		{"Jest on Windows", "t/a.test.js", "Error: x\n    at Object.<anonymous> (C:\\ci\\t\\a.test.js:7:21)"},
		{"a route group", "app/(shop)/[id].ts", "at f (/mnt/app/(shop)/[id].ts:7:1)"},
		{"a file URL", "t/a b.mjs", "at async file:///mnt/t/a%20b.mjs:7:1"},
		{"webpack", "e2e/a.cy.js", "at Context.eval (webpack://shop/./e2e/a.cy.js:7:35)"},
		{"a server", "t/a.js", "at f (http://localhost:9876/base/t/a.js?3f:7:5)"},
		{"Vitest", "t/a.test.tsx", " ❯ t/a.test.tsx:7:24"},
		{"Playwright", "t/a.spec.ts", "[chromium] › t/a.spec.ts:3:5 › title\n\n    at /mnt/t/a.spec.ts:7:14"},
		{"Playwright's definition", "t/a.spec.ts", "[chromium] › t/a.spec.ts:7:5 › title\nTest timeout"},
		{"GoogleTest", "t/a.cc", "../t/a.cc:7\nExpected equality"},
		{"Catch2", "t/a.cpp", "FAILED:\n  REQUIRE( v == 1 )\nat /mnt/t/a.cpp:7"},
		{"MSVC", "t/a.cpp", `C:\ci\t\a.cpp(7): error: check failed`},
		{"CppUnit", "t/a.cpp", "x\nFile: /mnt/t/a.cpp\nLine: 7"},
		{"BSD's assert", "t/a.c", "Assertion failed: (n), function f, file t/a.c, line 7."},
		{"a sanitizer", "t/a.c", "#0 0x4f2a in f(int) /mnt/t/a.c:7:3"},
		{"Rust", "tests/a.rs", "thread 'a' panicked at tests/a.rs:7:5:\nassertion failed"},
		{"older Rust", "src/a.rs", "thread 'a' panicked at 'no', src/a.rs:7:5"},
		{"RSpec", "spec/a_spec.rb", "Failure/Error: x\n./spec/a_spec.rb:7:in `block'"},
		{"Minitest", "test/a_test.rb", "test_a(A) [/ci/test/a_test.rb:7]:\nExpected"},
		{"PHPUnit", "tests/ATest.php", "ATest::testA\nFailed\n\n/mnt/tests/ATest.php:7"},
		{"PHP", "src/A.php", "#0 /mnt/src/A.php(7): A->f()"},
		{"Go", "p/a_test.go", "    a_test.go:7: no"},
		{"a Go panic", "p/testing.go", "panic: x\n\t/opt/x/src/testing/testing.go:1 +0x1\n\t/mnt/p/testing.go:7 +0x2"},
		{"Cucumber", "f/a.feature", "Error: x\nf/a.feature:7"},
		{"XCTest", "T/A.swift", "T/A.swift:7"},
		{"Dart", "test/a_test.dart", "package:test_api  expect\ntest/a_test.dart 7:5  main.<fn>"},
		{"Perl", "t/a.t", "#   at t/a.t line 7."},
		{"a frame beats a mention", "a.js", "bad input a.js:1\n at f (a.js:7:1)"},
	} {
		files := strings.ReplaceAll(tc.file, " ", "~")
		s := failureCase{name: tc.name, files: files, detail: tc.detail, want: tc.file + ":7"}
		checkPlaces(t, []failureCase{s})
	}
}

func TestChoice(t *testing.T) {
	const java, twoModules = "at p.T.f(T.java:7)", "a/src/p/T.java b/src/p/T.java"
	defined := report.Hint{File: "t/a.py", Line: 3}
	checkPlaces(t, []failureCase{
		{name: "no such file", files: "b.py", detail: "a.py:7: E", hint: defined},
		{
			name:   "a root below the top",
			files:  "s/t/a.py t/a.py",
			root:   "s",
			detail: "/mnt/t/a.py:7: E",
			want:   "s/t/a.py:7",
		},
		{name: "the runner's folder", files: "s/t/a.py t/a.py", cwd: "s", detail: "t/a.py:7: E", want: "s/t/a.py:7"},
		{
			name:   "the report's module",
			files:  twoModules,
			report: "b/target/r.xml",
			detail: java,
			want:   "b/src/p/T.java:7",
		},
		{name: "equals", files: twoModules, report: "out/r.xml", detail: java, hint: report.Hint{Scope: "p.T"}},
		{name: "equal names", files: "a/x.rb b/x.rb", detail: "x.rb:7"},
		{
			name:   "a workspace",
			files:  "t/a.js p/t/a.js p/package.json",
			report: "p/r.xml",
			detail: "at t/a.js:7:1",
			want:   "p/t/a.js:7",
		},
		{
			name:   "a folder that is no module",
			files:  "a.py t/a.py",
			report: "t/r.xml",
			detail: "a.py:7: E",
			want:   "a.py:7",
		},
		{name: "a library's class of the same name", files: "src/q/T.java=package~q;", detail: java},
		{name: "a package that ends alike", files: "src/q/p/T.java=package~q.p;", detail: java},
		{
			name:   "Kotlin outside its folders",
			files:  "src/T.kt=package~p.q",
			detail: "at p.q.T.f(T.kt:7)",
			want:   "src/T.kt:7",
		},
		{
			name:   "installed code",
			files:  "node_modules/x/i.js i.js t.js",
			detail: "at /mnt/node_modules/x/i.js:1:1\nat /mnt/t.js:7:1",
			want:   "t.js:7",
		},
		{
			name:   "vendored code",
			files:  "vendor/x.php t.php",
			detail: "/mnt/vendor/x.php:1\n/mnt/t.php:7",
			want:   "t.php:7",
		},
		{
			name:   "the system's file of the same name",
			files:  "case.py",
			detail: `File "/usr/lib/python3.11/unittest/case.py", line 7`,
		},
		{
			name:   "out of the repository",
			files:  "a.py",
			detail: "/mnt/../../../etc/host.conf:1\n../../../../../etc/host.conf:1",
		},
		{
			name:   "the assertion beats the definition",
			files:  "t/a.py",
			detail: "t/a.py:7: E",
			hint:   defined,
			want:   "t/a.py:7",
		},
		{name: "the definition beats nothing", files: "t/a.py", detail: "no", hint: defined, want: "t/a.py:3"},
		{
			name:   "the definition settles a tie",
			files:  "t/a.py u/a.py",
			detail: "a.py:7: E",
			hint:   defined,
			want:   "t/a.py:7",
		},
		{
			name:   "an exact attribute",
			files:  "a.c",
			detail: "a.c:1",
			hint:   report.Hint{File: "a.c", Line: 7, Exact: true},
			want:   "a.c:7",
		},
		{
			name:   "the class's file",
			files:  "src/p/T.java",
			detail: "at p.T.f(Unknown Source)",
			hint:   report.Hint{Scope: "p.T$N"},
			want:   "src/p/T.java:0",
		},
		{
			name:   "a Go package",
			files:  "m/go.mod=module~x.test/m m/a_test.go m/p/a_test.go n/p/a_test.go",
			detail: "a_test.go:7: no",
			hint:   report.Hint{Scope: "x.test/m/p"},
			want:   "m/p/a_test.go:7",
		},
		{
			name:   "a trimmed Go path",
			files:  "go.mod=module~x.test/m a.go",
			detail: "x.test/m/a.go:7 +0x1",
			want:   "a.go:7",
		},
		{
			name:   "an assertion in the output",
			files:  "a.c",
			output: "a.c:1: starting\na.c:7: check failed",
			want:   "a.c:7",
		},
		{name: "logging in the output", files: "a.c", output: "a.c:1: starting"},
	})
}

func TestLinkOutOfTheRepository(t *testing.T) {
	top := t.TempDir()
	if err := os.Symlink(filepath.Join(repository(t, "a.py"), "a.py"), filepath.Join(top, "a.py")); err != nil {
		t.Fatal(err)
	}
	if got := (failureCase{detail: "a.py:7: E"}).place(top); got != "" {
		t.Errorf("got %q, want no place", got)
	}
}

func TestGit(t *testing.T) {
	top := repository(t, ".gitignore=/build src/p/T.java build/p/T.java build/gen.c a.c gone.c")
	for _, args := range [][]string{{"init", "-q"}, {"add", "gone.c"}} {
		if out, err := exec.Command("git", append([]string{"-C", top}, args...)...).CombinedOutput(); err != nil {
			t.Fatalf("git: %v\n%s", err, out)
		}
	}
	if err := os.Remove(filepath.Join(top, "gone.c")); err != nil {
		t.Fatal(err)
	}
	for detail, want := range map[string]string{
		"at p.T.f(T.java:7)":             "src/p/T.java:7",
		"/mnt/build/gen.c:1\n/mnt/a.c:7": "a.c:7",
		"/mnt/build/gen.c:1":             "build/gen.c:1",
		"gone.c:1":                       "",
	} {
		if got := (failureCase{detail: detail}).place(top); got != want {
			t.Errorf("%q: got %q, want %q", detail, got, want)
		}
	}
}

// TestRecordedRuns checks that each failure of a real runner lands on a line that its source marks for it.
func TestRecordedRuns(t *testing.T) {
	data, err := filepath.Abs("../../../gates/report/testdata")
	if err != nil {
		t.Fatal(err)
	}
	top := filepath.Join(data, "shop")
	index := locate.New(t.Context(), top, top)
	var wg sync.WaitGroup
	for name, want := range map[string]int{
		"pytest.xml": 5, "ctest.xml": 2, "googletest.xml": 2, "junit5.xml": 2, "node.xml": 1, "go.jsonl": 3,
		"bats.tap": 1, "bats-13.tap": 1, "mocha.tap": 2, "node.tap": 1, "perl.tap": 2, "tape.tap": 1,
		"ctest-own.xml": 2, "cucumber.json": 1, "jest.json": 3, "mocha.json": 2, "rspec.json": 2, "testng.xml": 2,
	} {
		wg.Go(func() {
			f := report.Read(name, strings.NewReader(text(t, data, "recorded", name)))
			index.File(&f, locate.Origin{Mount: "/tmp/shop"})
			for _, issue := range f.RunErrors {
				f.Cases = append(f.Cases, report.Case{ID: issue.Message, Issues: []report.Issue{issue}})
			}
			placed := map[string]bool{}
			for _, c := range f.Cases {
				for _, issue := range c.Issues {
					if issue.Line == 0 {
						continue
					}
					placed[fmt.Sprint(issue.File, issue.Line)] = true
					line := strings.Split(text(t, top, issue.File), "\n")[issue.Line-1]
					// Gherkin has no comment to end a line with.
					line = strings.Replace(line, "Then 1 and 1 make 3", "fails: sums", 1)
					if _, mark, ok := strings.Cut(line, "fails: "); !ok || !strings.Contains(c.ID+issue.Message, mark) {
						t.Errorf("%s: %s lands on %q", name, c.ID, line)
					}
				}
			}
			if len(placed) != want {
				t.Errorf("%s: got the places %v, want %d", name, placed, want)
			}
		})
	}
	wg.Wait()
}

func text(t *testing.T, path ...string) string {
	data, err := os.ReadFile(filepath.Join(path...))
	if err != nil {
		t.Error(err)
	}
	return string(data)
}

func FuzzFile(f *testing.F) {
	top := repository(f, "t/a.py src/p/T.java go.mod=module~m a_test.go")
	index := locate.New(f.Context(), top, top)
	f.Add("t/a.py:7: E\n at p.T.f(T.java:1)", "file:///mnt/t/a.py", "p.T", "t/r.xml")
	f.Add("a_test.go:1: x\n at f (webpack:///../a.py:1:1)", `C:\t\a.py`, "m", "/r.xml")
	f.Fuzz(func(t *testing.T, detail, file, scope, path string) {
		issue := report.Issue{Detail: detail, Hint: report.Hint{File: file, Scope: scope}}
		got := report.File{Path: path, RunErrors: []report.Issue{issue}}
		index.File(&got, locate.Origin{Mount: "/mnt"})
		switch issue := got.RunErrors[0]; issue.File {
		case "", "t/a.py", "src/p/T.java", "go.mod", "a_test.go":
		default:
			t.Errorf("%q is no file of the repository", issue.File)
		}
	})
}

// BenchmarkFile places 100,000 failures, each with its own trace, among 20,000 files.
func BenchmarkFile(b *testing.B) {
	const files, failures = 20_000, 100_000
	var list strings.Builder
	for i := range files {
		fmt.Fprintf(&list, "m%d/src/p%d/T%d.java ", i/100, i/100, i%100)
	}
	top := repository(b, list.String())
	library := strings.Repeat("\tat org.junit.Assert.fail(Assert.java:89)\n", 10)
	f := report.File{Path: "r.xml"}
	for i := range failures {
		class := fmt.Sprintf("p%d.T%d", i%files/100, i%100)
		detail := fmt.Sprintf("%s\tat %s.f%d(T%d.java:7)\n%s", library, class, i, i%100, library)
		f.RunErrors = append(f.RunErrors, report.Issue{Detail: detail, Hint: report.Hint{Scope: class}})
	}
	for b.Loop() {
		locate.New(b.Context(), top, top).File(&f, locate.Origin{Mount: top})
	}
	if last := f.RunErrors[failures-1]; last.File != "m199/src/p199/T99.java" || last.Line != 7 {
		b.Errorf("the last failure lands on %s:%d", last.File, last.Line)
	}
}
