package workspace_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/gatehouse-ci/gatehouse/internal/testbed"
	"github.com/gatehouse-ci/gatehouse/internal/workspace"
)

func TestFind(t *testing.T) {
	repo := testbed.NewRepo(t)
	repo.Write(testbed.Files{
		"out/a.xml": "", "out/sub/b.xml": "", "out/c.txt": "", "odd[1]/d.xml": "",
		"reports/e.xml": "", "cache/f.xml": "",
	})
	link(t, repo.Dir, "out/again", "sub")
	link(t, repo.Dir, "out/sub/loop", "..")
	link(t, repo.Dir, "out/away", t.TempDir())
	tree := workspace.Dir{Root: repo.Dir, Reports: "reports", Cache: "cache"}
	for patterns, want := range map[string]string{
		"out":           "out/a.xml out/c.txt out/sub/b.xml",
		"out !**/*.xml": "out/c.txt",
		"**/*.xml":      "odd[1]/d.xml out/a.xml out/sub/b.xml",
		"odd[1]":        "odd[1]/d.xml",
		"out/again":     "out/again/b.xml out/again/loop/a.xml out/again/loop/c.txt",
	} {
		includes, excludes := workspace.SplitPatterns(strings.Fields(patterns))
		var names []string
		for _, m := range tree.Find(workspace.Query{Pattern: includes[0], Excludes: excludes}).Matches {
			names = append(names, m.Name)
		}
		if got := strings.Join(names, " "); got != want {
			t.Errorf("%s finds %q, want %q", patterns, got, want)
		}
	}
	skipped := tree.Find(workspace.Query{Pattern: "out"}).Skipped
	if len(skipped) != 1 || skipped[0].Why != "is a link out of the root" {
		t.Errorf("it skipped %v", skipped)
	}
}

// A path that is too long cannot be read even by root, whom no mode would stop.
func TestFindNamesAFolderThatItCannotRead(t *testing.T) {
	repo := testbed.NewRepo(t)
	root, err := os.OpenRoot(repo.Dir)
	if err != nil {
		t.Fatal(err)
	}
	defer root.Close()
	deep := filepath.Join("out", strings.Repeat(strings.Repeat("x", 200)+"/", 22))
	if err := root.MkdirAll(deep, 0o755); errors.Is(err, syscall.ENAMETOOLONG) {
		t.Skip("this file system cannot hold so long a path")
	} else if err != nil {
		t.Fatal(err)
	}
	for pattern, want := range map[string]int{"**/*.xml": 1, "out": 1, "*/*.xml": 0} {
		found := (workspace.Dir{Root: repo.Dir}).Find(workspace.Query{Pattern: pattern})
		if len(found.Unreadable) != want {
			t.Errorf("%s names %d unreadable folders, want %d", pattern, len(found.Unreadable), want)
		}
	}
}

func TestMightOverlap(t *testing.T) {
	for pair, want := range map[string]bool{
		"out|out/unit": true, "**/*.xml|web/out": true, "a/*/out|a/b": true,
		"out|output": false, "a/**/*.xml|b/**/*.xml": false, "!out|out": false,
	} {
		a, b, _ := strings.Cut(pair, "|")
		if workspace.MightOverlap([]string{a}, []string{b}) != want ||
			workspace.MightOverlap([]string{b}, []string{a}) != want {
			t.Errorf("%s: want %v", pair, want)
		}
	}
}
