package workspace_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/gatehouse-ci/gatehouse/internal/testbed"
	"github.com/gatehouse-ci/gatehouse/internal/workspace"
)

func link(t *testing.T, dir, name, target string) {
	t.Helper()
	if err := os.Symlink(target, filepath.Join(dir, name)); err != nil {
		t.Fatal(err)
	}
}

func TestInputs(t *testing.T) {
	module := testbed.NewRepo(t)
	module.Commit("module", testbed.Files{"lib.c": "", ".gitignore": "*.o"})
	repo := testbed.NewRepo(t)
	repo.Commit("first", testbed.Files{
		".gitignore": "*.pyc\nbuild/\ncontent/*\n!content/.gitkeep\n", "content/.gitkeep": "",
		"src/a.py": "", "src/sub/b c.py": "", "src/gone.py": "",
		"docs/x.md": "", "links/keep": "", "tests/test_a.py": "",
	})
	repo.Git("submodule", "add", module.Dir, "vendor/lib")
	repo.Git("update-index", "--add", "--cacheinfo", "160000,"+module.Git("rev-parse", "HEAD")+",third/absent")
	repo.Remove("src/gone.py")
	repo.Write(testbed.Files{
		"src/a.pyc": "", "src/new.py": "", "build/out/tool": "", "only/a.pyc": "",
		"vendor/lib/lib.o": "", "tests/reports/run.json": "", "cache/x.py": "",
		"content/page.html": "", ".venv/.gitignore": "*", ".venv/bin/tool": "",
	})
	if err := os.MkdirAll(filepath.Join(repo.Dir, "third/absent"), 0o755); err != nil {
		t.Fatal(err)
	}
	link(t, repo.Dir, "links/near", "keep")
	link(t, repo.Dir, "links/nowhere", "later")
	link(t, repo.Dir, "links/docs", filepath.Join(repo.Dir, "docs"))
	link(t, repo.Dir, "links/out", "../../elsewhere")

	tree := workspace.Dir{Root: repo.Dir, Reports: "tests/reports", Cache: "cache"}
	for patterns, want := range map[string]string{
		"src":                   "src/a.py|src/new.py|src/sub/b c.py",
		"src/ !src/sub !**/n*":  "src/a.py",
		"s*":                    "src/a.py|src/new.py|src/sub/b c.py",
		"**/*.py !third":        "src/a.py|src/new.py|src/sub/b c.py|tests/test_a.py",
		"tests":                 "tests/test_a.py",
		"build src/a.pyc":       "build/out/tool|src/a.pyc",
		".venv":                 ".venv/.gitignore|.venv/bin/tool",
		"content":               "content/.gitkeep|content/page.html",
		"build/out":             "build/out/tool",
		"vendor":                "vendor/lib/.gitignore|vendor/lib/lib.c",
		"links docs !links/out": "docs/x.md|links/docs|links/keep|links/near|links/nowhere",

		"build/**":           "build/** matches no file",
		"only":               "only matches no file",
		"cache":              "cache matches no file",
		".git":               ".git matches no file, since a copy never has .git",
		"src typo":           "typo matches no file",
		"docs/x.md !**/*.md": "all that docs/x.md matches is left out by !**/*.md",
		"third":              "the submodule third/absent is not initialised",
		"links docs":         "links/out is a link to ../../elsewhere, outside the root",
		"links !links/out":   "links/docs is a link to docs, which is not among them",
	} {
		in, err := tree.Inputs(t.Context(), workspace.InputQuery{Patterns: strings.Fields(patterns)})
		got := strings.Join(in.Names, "|")
		if err == nil && got != want || err != nil && !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%s gives %q and %v, want %q", patterns, got, err, want)
		}
	}
	withGit := workspace.InputQuery{Patterns: []string{"src"}, Whole: []string{".git"}}
	if in, err := tree.Inputs(t.Context(), withGit); err == nil {
		t.Errorf("a mount of .git gives %q", in.Names)
	}
}

func TestInputsPastTheLimitAreRefusedUnread(t *testing.T) {
	repo := testbed.NewRepo(t)
	repo.Write(testbed.Files{"src/a": "a", "data/sparse": ""})
	if err := os.Truncate(filepath.Join(repo.Dir, "data/sparse"), 11<<30); err != nil {
		t.Fatal(err)
	}
	tree := workspace.Dir{Root: repo.Dir, Reports: "reports"}
	if _, err := tree.Inputs(t.Context(), workspace.InputQuery{Patterns: []string{"src"}}); err != nil {
		t.Errorf("a file that is no input counts: %v", err)
	}
	_, err := tree.Inputs(t.Context(), workspace.InputQuery{Patterns: []string{"src", "data"}})
	if err == nil || !strings.Contains(err.Error(), "with data/sparse, they are past the limit of 10 GiB") {
		t.Errorf("got %v", err)
	}
}

func TestACopyIsWhatWasSummed(t *testing.T) {
	repo := testbed.NewRepo(t)
	repo.Write(testbed.Files{"a/run.sh": "text", "a/same": "text", "b/empty/.keep": ""})
	link(t, repo.Dir, "a/link", filepath.Join(repo.Dir, "a/same"))
	if err := os.Chmod(filepath.Join(repo.Dir, "a/run.sh"), 0o755); err != nil {
		t.Fatal(err)
	}
	names := []string{"a/link", "a/run.sh", "a/same", "b/empty"}
	to := filepath.Join(t.TempDir(), "copy")
	copied, err := workspace.Dir{Root: repo.Dir}.CopyTo(t.Context(), to, names)
	if err != nil {
		t.Fatal(err)
	}
	for _, root := range []string{repo.Dir, to} {
		if sums, err := (workspace.Dir{Root: root}).Sum(t.Context(), names); err != nil || !slices.Equal(sums, copied) {
			t.Errorf("the sums of %s differ from those of the copying: %v", root, err)
		}
	}
	if copied[1].Mode != 0o755 || copied[1].Sum != copied[2].Sum {
		t.Errorf("one content with two modes gives %v and %v", copied[1], copied[2])
	}
	original, _ := os.Stat(filepath.Join(repo.Dir, "a/same"))
	if inCopy, err := os.Stat(filepath.Join(to, "a/link")); err != nil || os.SameFile(original, inCopy) {
		t.Errorf("the copy leads back to the original: %v", err)
	}
}
