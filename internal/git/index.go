package git

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// A spareIndex stands in for the user's index, so that git can be told things and the repository stays as it is.
type spareIndex struct {
	top, path string
	env       []string // further variables for git
}

func newSpareIndex(dir string) (spareIndex, error) {
	folder, err := os.MkdirTemp("", "gatehouse-index-")
	return spareIndex{top: Top(dir), path: filepath.Join(folder, "index")}, err
}

func (x spareIndex) remove() { _ = os.RemoveAll(filepath.Dir(x.path)) }

func (x spareIndex) run(ctx context.Context, input string, args ...string) (string, error) {
	var out strings.Builder
	err := x.stream(ctx, input, &out, args...)
	return out.String(), err
}

func (x spareIndex) stream(ctx context.Context, input string, stdout io.Writer, args ...string) error {
	env := append(environment(x.top), "GIT_INDEX_FILE="+x.path,
		"GIT_DIFF_OPTS=") // it would override --unified
	_, err := stream(ctx, x.top, append(env, x.env...), input, append([]string{
		"-c", "core.splitIndex=false", // its shared half would be written in the repository
		"-c", "core.hooksPath=" + os.DevNull,
		"-c", "core.ignoreStat=false", "-c", "core.checkStat=default",
		"-c", "core.safecrlf=false", "-c", "diff.autoRefreshIndex=true",
		"-c", "core.quotePath=true",
	}, args...), stdout)
	if failed, ok := errors.AsType[*Error](err); ok {
		failed.Command = args[0]
	}
	return err
}

// update applies entries of the form "MODE ID\tNAME". Mode 0 removes a name.
func (x spareIndex) update(ctx context.Context, entries []string) error {
	if len(entries) == 0 {
		return nil
	}
	_, err := x.run(ctx, strings.Join(entries, "\x00")+"\x00", "update-index", "-z", "--index-info")
	return err
}

// copyReal starts from the user's index, which knows the files that need not be read again.
func (x spareIndex) copyReal(ctx context.Context) error {
	name := filepath.Join(x.top, ".git", "index")
	info, err := os.Stat(name)
	if err != nil { // as in a linked worktree
		if name, err = locate(ctx, x.top, "--git-path", "index"); err != nil {
			return err
		}
		info, err = os.Stat(name)
	}
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	content, readErr := os.ReadFile(name)
	if err := errors.Join(err, readErr); err != nil {
		return err
	}
	// By the index's own time, git tells which files were edited too soon after it to be trusted.
	return errors.Join(os.WriteFile(x.path, content, 0o600), os.Chtimes(x.path, info.ModTime(), info.ModTime()))
}

// trustTimes dates the index ahead, so that git reads no file whose times are the ones that it has noted.
func (x spareIndex) trustTimes() error {
	later := time.Now().Add(time.Hour)
	if err := os.Chtimes(x.path, later, later); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}
