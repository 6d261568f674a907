package git_test

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"testing"

	"github.com/gatehouse-ci/gatehouse/internal/git"
	"github.com/gatehouse-ci/gatehouse/internal/testbed"
)

func TestQuestionsFromASubfolder(t *testing.T) {
	repo, other := testbed.NewRepo(t), testbed.NewRepo(t)
	head := repo.Commit("first", testbed.Files{
		".gitignore": "*.o\n", "top.txt": "", "sub/a b.txt": "", "sub/reports/run.json": "",
	})
	repo.Write(testbed.Files{"sub/new.txt": "", "sub/:a.o": "", "sub/reports/run.json": "written by a run"})
	other.Commit("elsewhere", nil)
	t.Setenv("GIT_DIR", filepath.Join(other.Dir, ".git")) // as in a git hook

	ctx, sub := t.Context(), filepath.Join(repo.Dir, "sub")
	files, err := git.Files(ctx, sub)
	ignored, ignoredErr := git.Ignored(ctx, sub, []string{"new.txt", ":a.o"})
	got := fmt.Sprintf("%s %s %q %q %v %v",
		git.Top(sub), git.Commit(ctx, sub), files, ignored, git.Dirty(ctx, sub, "reports"),
		errors.Join(err, ignoredErr))
	if want := repo.Dir + " " + head + ` ["a b.txt" "new.txt" "reports/run.json"] [":a.o"] false <nil>`; got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
	if repo.Remove("top.txt"); !git.Dirty(ctx, sub, "reports") {
		t.Error("a tracked file is gone from above the root, and the tree is not dirty")
	}
}

func TestErrorsSayWhatGitSaid(t *testing.T) {
	repo := testbed.NewRepo(t)
	const want = "git log failed: fatal: your current branch 'main' does not have any commits yet"
	if _, err := git.Run(t.Context(), repo.Dir, "log"); err == nil || err.Error() != want {
		t.Errorf("got %v", err)
	}
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := git.Run(ended, repo.Dir, "version"); !errors.Is(err, context.Canceled) {
		t.Errorf("with an ended context: %v", err)
	}
}
