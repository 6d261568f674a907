package change

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/gatehouse-ci/gatehouse/internal/git"
	"github.com/gatehouse-ci/gatehouse/internal/testbed"
)

// numbered returns n lines that no other file has.
func numbered(word string, n int) string {
	var text strings.Builder
	for i := 1; i <= n; i++ {
		fmt.Fprintf(&text, "%s line %d\n", word, i)
	}
	return text.String()
}

// fingerprint sums up every file below dir, those of .git too.
func fingerprint(t *testing.T, dir string) map[string]string {
	t.Helper()
	sums := map[string]string{}
	err := filepath.WalkDir(dir, func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			content, _ := os.ReadFile(name)
			info, _ := entry.Info()
			sums[name] = fmt.Sprintf("%x %v", sha256.Sum256(content), info.ModTime())
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return sums
}

func TestAnAttributeHidesNoLineOfText(t *testing.T) {
	r := testbed.NewRepo(t)
	base := r.Commit("base", testbed.Files{"edited": numbered("edited", 3), "old": numbered("moved", 9)})
	r.Remove("old")
	r.Write(testbed.Files{
		".gitattributes": "* -diff\n", "edited": numbered("edited", 4),
		"né [1]": numbered("moved", 10), "picture": "\x00\n",
	})
	c, err := Take(t.Context(), r.Dir, base, Query{Code: []string{"."}})
	if err != nil {
		t.Fatal(err)
	}
	want := []File{
		{Path: ".gitattributes", Lines: []Range{{1, 1}}},
		{Path: "edited", Old: "edited", Lines: []Range{{4, 4}}},
		{Path: "né [1]", Old: "old", Lines: []Range{{10, 10}}},
		{Path: "picture", Lines: []Range{{1, 1}}},
	}
	if diff := cmp.Diff(want, c.Files, butHunks); diff != "" {
		t.Errorf("(-want +got)\n%s", diff)
	}
}

func TestTake(t *testing.T) {
	r := testbed.NewRepo(t)
	base := r.Commit("base", testbed.Files{
		".gitignore": "*.log\n", "app/edited": numbered("edited", 9),
		"app/deleted": numbered("deleted", 3), "app/same": "same\n",
		"app/old name": numbered("moved", 9), "app/crlf": numbered("crlf", 3), "app/shorter": numbered("shorter", 3),
		"app/link": "a file\n", "app/folder": "a file first\n", "app/touched": "touched\n",
	})
	r.Commit("committed", testbed.Files{"outside": "one\n"})
	r.Write(testbed.Files{"app/staged": numbered("staged", 2)})
	r.Git("add", "app/staged")
	r.Remove("app/deleted", "app/old name", "app/link", "app/folder")
	r.Write(testbed.Files{
		"app/edited": strings.NewReplacer("line 2", "2", "line 3", "3", "line 9\n", "9\n++ b/10").
			Replace(numbered("edited", 9)),
		"app/né \"x\"\t.py":   numbered("moved", 9) + "more\n",
		"app/crlf":            "crlf line 1\r\ncrlf line 2\r\nthree\r\n",
		"app/shorter":         numbered("shorter", 2),
		"app/touched":         "touched\n",
		"app/empty one":       "",
		"app/binary file":     "\x00\x01",
		"app/folder/inside":   "now a folder\n",
		"app/ignored.log":     "ignored\n",
		"app/reports/run":     "left out\n",
		"app/other/unrelated": "another repository\n",
	})
	r.Git("init", "--template=", "app/other")
	if err := os.Symlink("same", filepath.Join(r.Dir, "app/link")); err != nil {
		t.Fatal(err)
	}
	for _, setting := range []string{
		"diff.noprefix=true", "diff.renames=false", "diff.external=false", "color.ui=always", "core.splitIndex=true",
	} {
		r.Git(append([]string{"config"}, strings.Split(setting, "=")...)...)
	}
	t.Setenv("GIT_DIFF_OPTS", "--unified=3")
	before := fingerprint(t, r.Dir)

	c, err := Take(t.Context(), filepath.Join(r.Dir, "app"), base,
		Query{LeaveOut: []string{filepath.Join(r.Dir, "app/reports")}, Findings: true})
	if err != nil {
		t.Fatal(err)
	}
	want := &Change{Base: base, Top: r.Dir, Dir: "app", Files: []File{
		{Path: "app/binary file", Lines: []Range{{1, 1}}},
		{Path: "app/crlf", Old: "app/crlf", Lines: []Range{{3, 3}}},
		{Path: "app/deleted", Old: "app/deleted", Deleted: true},
		{Path: "app/edited", Old: "app/edited", Lines: []Range{{2, 3}, {9, 10}}},
		{Path: "app/empty one"},
		{Path: "app/folder", Old: "app/folder", Deleted: true},
		{Path: "app/folder/inside", Lines: []Range{{1, 1}}},
		{Path: "app/link", Old: "app/link", Lines: []Range{{1, 1}}},
		{Path: "app/né \"x\"\t.py", Old: "app/old name", Lines: []Range{{10, 10}}},
		{Path: "app/shorter", Old: "app/shorter"},
		{Path: "app/staged", Lines: []Range{{1, 2}}},
		{Path: "outside", Lines: []Range{{1, 1}}},
	}}
	if diff := cmp.Diff(want, c, butHunks, cmpopts.IgnoreUnexported(Change{})); diff != "" {
		t.Errorf("(-want +got)\n%s", diff)
	}
	if diff := cmp.Diff(before, fingerprint(t, r.Dir)); diff != "" {
		t.Errorf("the repository was written to:\n%s", diff)
	}
	for line, want := range []bool{true, false, true, true, false, false, false, false, false, true, true, false} {
		if got := c.Touches("app/edited", line); got != want {
			t.Errorf("Touches(line %d) = %v", line, got)
		}
	}
	if c.Touches("app/same", 0) || c.Touches("app/deleted", 0) {
		t.Error("a file that is unchanged or gone is touched")
	}
}

func TestTakeInLinkedWorktree(t *testing.T) {
	r := testbed.NewRepo(t)
	base := r.Commit("base", testbed.Files{"a": "a\n"})
	r.Git("worktree", "add", "linked")
	r.Write(testbed.Files{"linked/b": "b\n", "c": "c\n"})
	c, err := Take(t.Context(), filepath.Join(r.Dir, "linked"), base, Query{Code: []string{"."}})
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff([]File{{Path: "b", Lines: []Range{{1, 1}}}}, c.Files); diff != "" {
		t.Error(diff)
	}
}

func TestExport(t *testing.T) {
	module := testbed.NewRepo(t)
	module.Commit("old", testbed.Files{"lib": "old lib\n"})
	r := testbed.NewRepo(t)
	r.Git("submodule", "add", module.Dir, "app/module")
	base := r.Commit("base", testbed.Files{
		"app/a": "old\n", "app/.gitattributes": "a export-ignore\n", "elsewhere": "x\n",
	})
	r.Write(testbed.Files{"app/a": "new\n", "app/module/lib": "new lib\n"})
	before, to := fingerprint(t, r.Dir), t.TempDir()

	inApp := func(name string) bool { return strings.HasPrefix(name, "app/") }
	if _, err := git.Export(t.Context(), r.Dir, base, to, inApp); err != nil {
		t.Fatal(err)
	}
	for name, want := range map[string]string{"app/a": "old\n", "app/module/lib": "old lib\n", "elsewhere": ""} {
		if got, _ := os.ReadFile(filepath.Join(to, name)); string(got) != want {
			t.Errorf("%s holds %q, want %q", name, got, want)
		}
	}
	if diff := cmp.Diff(before, fingerprint(t, r.Dir)); diff != "" {
		t.Errorf("the repository was written to:\n%s", diff)
	}
}

func TestScope(t *testing.T) {
	s := Scope{
		Dir:   "app",
		Code:  []string{"./src/", "lib/*", "[id].ts", "!src/generated"},
		Tests: []string{"**/*_test.go"},
	}
	for file, want := range map[string]bool{
		"app/src/a.go": true, "app/lib/x/deep.go": true, "app/[id].ts": true,
		"app/src/a_test.go": false, "app/src/generated/a.go": false, "app/srcs/a.go": false,
		"src/a.go": false, "application/src/a.go": false,
	} {
		if got := s.IsCode(file); got != want {
			t.Errorf("IsCode(%s) = %v", file, got)
		}
	}
	if !(Scope{Dir: ".", Code: []string{"."}}).IsCode("a/b") {
		t.Error("a dot does not name every file")
	}
}
