package change

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/gatehouse-ci/gatehouse/gates"
	"github.com/gatehouse-ci/gatehouse/gates/report"
	"github.com/gatehouse-ci/gatehouse/internal/git"
	"github.com/gatehouse-ci/gatehouse/internal/testbed"
)

var codeInSrc = Query{Code: []string{"src"}}

var butHunks = cmpopts.IgnoreFields(File{}, "Hunks")

func expectFiles(t *testing.T, r testbed.Repo, base string, q Query, want ...File) {
	t.Helper()
	c, err := Take(t.Context(), r.Dir, base, q)
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(want, c.Files, butHunks); diff != "" {
		t.Errorf("(-want +got)\n%s", diff)
	}
}

func TestOnlyWantedFilesHaveLines(t *testing.T) {
	r := testbed.NewRepo(t)
	base := r.Commit("base", testbed.Files{
		"src/a": "a\n", "src/t/old": numbered("test", 9), "docs/a": "a\n", "docs/crlf": "a\n",
		"lib": numbered("lib", 9),
	})
	r.Remove("src/t/old", "lib")
	r.Write(testbed.Files{
		"src/a": "a\nb\n", "src/t/new": numbered("test", 10), "docs/a": "b\n", "docs/b": "b\n", "docs/crlf": "a\r\n",
		"src/lib": numbered("lib", 10),
	})
	check := func() {
		expectFiles(t, r, base, Query{Code: []string{"src"}, Tests: []string{"src/t"}},
			edited("docs/a"), File{Path: "docs/b"}, edited("src/a", Range{2, 2}),
			File{Path: "src/lib", Old: "lib", Lines: []Range{{10, 10}}}, File{Path: "src/t/new", Old: "src/t/old"})
	}
	check()
	r.Commit("the same, committed", nil)
	check()
	r.Git("config", "uploadpack.allowFilter", "true")
	r = r.Clone("--filter=blob:none")
	check()
}

func TestTextThatLooksLikeAPatch(t *testing.T) {
	r := testbed.NewRepo(t)
	const odd = "src/a b/\"c\" b/é\n"
	base := r.Commit("base", testbed.Files{odd: "-- a/x\nkept\n", "src/x b/x": "old", "src/kept": "kept\n"})
	r.Git("rm", "--cached", "src/kept")
	long := strings.Repeat("long ", 50_000)
	r.Write(testbed.Files{
		odd:         "kept\n@@ -1 +7,9 @@\ndiff --git a/z b/z\n" + long + "\nBinary files a\n",
		"src/x b/x": "old\nnew",
	})
	expectFiles(t, r, base, codeInSrc, edited(odd, Range{2, 5}), edited("src/x b/x", Range{2, 2}))
}

func TestDataIsNotRead(t *testing.T) {
	r := testbed.NewRepo(t)
	base := r.Commit("base", testbed.Files{"src/gone": "gone\n", "table": "", ".gitattributes": "*.csv filter=fails\n"})
	r.Remove("src/gone")
	r.Write(testbed.Files{"new.csv": numbered("row", 1000), "table": numbered("row", 60_000)})
	r.Git("config", "filter.fails.clean", "false") // git cannot read new.csv without an error
	r.Git("config", "filter.fails.required", "true")

	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	expectFiles(t, r, base, codeInSrc,
		File{Path: "new.csv"}, File{Path: "src/gone", Old: "src/gone", Deleted: true}, edited("table"))
	runtime.ReadMemStats(&after)
	if used, size := after.TotalAlloc-before.TotalAlloc, len(numbered("row", 60_000)); used > uint64(size) {
		t.Errorf("%d bytes were allocated for a patch of %d that nothing reads", used, size)
	}
}

func TestWhatGitCallsBinaryHasLines(t *testing.T) {
	testbed.Slow(t, "it commits large files")
	r := testbed.NewRepo(t)
	large, huge := numbered("large", 100_000), strings.Repeat(strings.Repeat("x", 1<<20)+"\n", 16)
	const wide = "\xff\xfea\x00\n\x00b\x00\n\x00" // UTF-16
	base := r.Commit("base", testbed.Files{
		"src/nul.js": "a = '\x00'\n", "src/wide.js": wide, "src/large.js": large, "src/huge.js": huge,
		"src/same.js": wide + "s\x00", "src/moving.js": "moved\n" + huge,
	})
	r.Remove("src/moving.js")
	r.Write(testbed.Files{
		"src/nul.js": "a = '\x00'\nb\n", "src/wide.js": wide + "c\x00", "src/large.js": large + "more\n",
		"src/huge.js": huge + "more\n", "src/same.js": wide + "s\x00", "src/moved.js": "moved\n" + huge,
	})
	want := []File{
		edited("src/huge.js", Range{1, 17}), edited("src/large.js", Range{100_001, 100_001}),
		{Path: "src/moved.js", Old: "src/moving.js"},
		edited("src/nul.js", Range{2, 2}), edited("src/wide.js", Range{1, 3}),
	}
	expectFiles(t, r, base, codeInSrc, want...)
	expectFiles(t, r, base, Query{Findings: true}, want...)
}

func TestBinaryCodeIsJudged(t *testing.T) {
	r := testbed.NewRepo(t)
	base := r.Commit("base", nil)
	r.Write(testbed.Files{"src/listed.js": "\xff\x00\n", "src/unlisted.js": "\xff\x00", "src/logo.png": "\xff\x00"})
	c, err := Take(t.Context(), r.Dir, base, codeInSrc)
	if err != nil {
		t.Fatal(err)
	}
	check := checkOf(c, codeInSrc.Code, 50)
	measured := &report.LineCoverage{ByFile: map[string]report.Lines{"src/listed.js": "0"}, Extensions: []string{".js"}}
	got, _ := check.measure(c.Files, measured)
	if check.judge(got, measured).Verdict != gates.Failed || got.Lines != 1 ||
		fmt.Sprint(got.Unmeasured) != "[src/unlisted.js]" {
		t.Errorf("%+v", got)
	}
}

func TestWhatCannotBeReadIsAnError(t *testing.T) {
	if os.Getuid() == 0 {
		t.Skip("root can read everything")
	}
	for closed, want := range map[string]string{
		"src/edited":    "src/edited cannot be read: permission denied",
		"src/new":       "src/new cannot be read: permission denied",
		"src/tracked":   "cannot be read",
		"src/untracked": "the folder src/untracked cannot be read",
		"data/new":      "",
		"data":          "",
	} {
		r := testbed.NewRepo(t)
		base := r.Commit("base", testbed.Files{"src/edited": "a\n", "src/tracked/a": "a\n"})
		r.Write(testbed.Files{"src/edited": "b\n", "src/new": "c\n", "src/untracked/a": "d\n", "data/new": "e\n"})
		if err := os.Chmod(filepath.Join(r.Dir, closed), 0); err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { _ = os.Chmod(filepath.Join(r.Dir, closed), 0o755) })
		_, err := Take(t.Context(), r.Dir, base, codeInSrc)
		if (err == nil) != (want == "") || !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("with %s closed: %v", closed, err)
		}
	}
}

func TestMayHaveCodeIn(t *testing.T) {
	s := Scope{"app", []string{"src", "lib/**/*.go", "deep/er/*.py", "!src/made"}, []string{"src/tests"}}
	for folder, want := range map[string]bool{
		"app/src/a": true, "app/lib/a/b": true, "app/deep": true,
		"app/src/made/a": false, "app/src/tests": false, "app/data": false, "src": false,
	} {
		if got := mayHaveCodeIn(s, folder); got != want {
			t.Errorf("%s: %v", folder, got)
		}
	}
}

func TestLimits(t *testing.T) {
	half := numbered("half", 40_000) // a little over half a MiB
	for name, tc := range map[string]struct {
		edits testbed.Files
		want  string
	}{
		"at the limits": {testbed.Files{"src/a": half, "docs/a": half, "data": half}, ""},
		"new files":     {testbed.Files{"1": "", "2": "", "3": "", "4": ""}, "4 files changed, and the limit is 3"},
		"edited files":  {testbed.Files{"src/a": "", "src/b": "", "docs/a": "", "1": ""}, "at least 4 files changed"},
		"touched files": {testbed.Files{"src/a": "a\n", "src/b": "b\n", "docs/a": "c\n", "1": ""}, ""},
		"edited lines":  {testbed.Files{"src/a": half, "src/b": half}, "limit of 1 MiB, which was reached at src/b"},
		"new lines":     {testbed.Files{"src/a": half, "src/c": half}, "limit of 1 MiB, which was reached at src/c"},
	} {
		r := testbed.NewRepo(t)
		base := r.Commit("base", testbed.Files{"src/a": "a\n", "src/b": "b\n", "docs/a": "c\n"})
		r.Write(tc.edits)
		_, err := take(t.Context(), r.Dir, base, codeInSrc, git.Limits{Files: 3, Bytes: 1 << 20})
		if (err == nil) != (tc.want == "") || !strings.Contains(fmt.Sprint(err), tc.want) {
			t.Errorf("%s: %v", name, err)
		}
	}
}

// git 2.30 prints back an option of rev-parse that it does not know.
func TestTakeWithGitThatLacksPathFormat(t *testing.T) {
	r := testbed.NewRepo(t)
	base := r.Commit("base", testbed.Files{"src/a": "a\n"})
	r.Git("worktree", "add", "linked")
	r.Dir = filepath.Join(r.Dir, "linked")
	r.Write(testbed.Files{"src/a": "a\nb\n"})
	installed, err := exec.LookPath("git")
	if err != nil {
		t.Fatal(err)
	}
	folder := t.TempDir()
	script := fmt.Sprintf(`#!/bin/sh
for arg; do
	shift
	case $arg in --path-format=*) arg=--unknown ;; esac
	set -- "$@" "$arg"
done
exec '%s' "$@"
`, installed)
	if err := os.WriteFile(filepath.Join(folder, "git"), []byte(script), 0o755); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", folder+string(os.PathListSeparator)+os.Getenv("PATH"))
	expectFiles(t, r, base, codeInSrc, edited("src/a", Range{2, 2}))
}

func TestAnEditThatKeepsSizeAndTime(t *testing.T) {
	r := testbed.NewRepo(t)
	r.Git("config", "core.trustctime", "false")
	moment := time.Unix(1e9, 0)
	backdate := func(name string) {
		if err := os.Chtimes(filepath.Join(r.Dir, name), moment, moment); err != nil {
			t.Fatal(err)
		}
	}
	r.Write(testbed.Files{"src/a": "a\n"})
	backdate("src/a")
	base := r.Commit("base", nil)
	r.Write(testbed.Files{"src/a": "b\n"})
	backdate("src/a")
	backdate(".git/index")
	expectFiles(t, r, base, codeInSrc, edited("src/a", Range{1, 1}))
}
