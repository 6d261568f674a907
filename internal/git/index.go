package git

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// A spareIndex stands in for the user's index, so that git can be told things and the repository stays as it is.
type spareIndex struct{ top, path string }

func newSpareIndex(dir string) (spareIndex, error) {
	folder, err := os.MkdirTemp("", "gatehouse-index-")
	return spareIndex{Top(dir), filepath.Join(folder, "index")}, err
}

func (x spareIndex) remove() { _ = os.RemoveAll(filepath.Dir(x.path)) }

func (x spareIndex) run(ctx context.Context, input string, args ...string) (string, error) {
	out, err := run(ctx, x.top, append(environment(x.top), "GIT_INDEX_FILE="+x.path), input, append([]string{
		"-c", "core.splitIndex=false", // its shared half would be written in the repository
		"-c", "core.hooksPath=" + os.DevNull,
		"-c", "core.ignoreStat=false",
		"-c", fmt.Sprint("core.bigFileThreshold=", MaxText),
	}, args...))
	if failed, ok := errors.AsType[*Error](err); ok {
		failed.Command = args[0]
	}
	return out, err
}

// copyReal starts from the user's index, which knows the files that need not be read again.
func (x spareIndex) copyReal(ctx context.Context) error {
	name, err := locate(ctx, x.top, "--git-path", "index")
	if err != nil {
		return err
	}
	info, err := os.Stat(name)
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

// MaxText is the size above which a file is binary, so that a stray dump is not read into a patch.
const MaxText = 16 << 20

// Diff returns the patch from a commit to the working tree, with no context and with renames found. Names start at
// the top of the repository. Untracked files are in it, unless git ignores them or skip says so. The user's settings
// for diffs have no say. If asText names files, the patch is of those alone, and has their lines even if git takes
// them for binary.
func Diff(ctx context.Context, dir, commit string, skip func(name string) bool, asText ...string) (string, error) {
	index, err := newSpareIndex(dir)
	if err != nil {
		return "", err
	}
	defer index.remove()
	if err := index.copyReal(ctx); err != nil {
		return "", err
	}
	untracked, err := list(ctx, index.top, "--others", "--exclude-standard")
	if err != nil {
		return "", err
	}
	var entries strings.Builder
	for _, name := range untracked {
		// An entry with no times is read from the working tree, so any id will do. A slash ends the name of another
		// repository.
		if !strings.HasSuffix(name, "/") && !skip(name) {
			fmt.Fprintf(&entries, "100644 %s\t%s\x00", commit, name)
		}
	}
	if _, err := index.run(ctx, entries.String(), "update-index", "-z", "--index-info"); err != nil {
		return "", err
	}
	args := []string{
		"diff-index", "--patch", "--unified=0", "--find-renames", "-l10000",
		"--irreversible-delete", "--ignore-cr-at-eol", "--ignore-submodules=dirty",
	}
	if len(asText) > 0 {
		args = append(args, "--text")
	}
	args = append(args, commit, "--")
	for _, name := range asText {
		args = append(args, ":(literal)"+name)
	}
	return index.run(ctx, "", args...)
}

// Export writes the files of a commit that keep accepts into the folder to, as a checkout would. Names start at the top
// of the repository. A submodule is filled in if the working tree's clone of it has the commit, and is otherwise empty.
// It returns those that are empty though the working tree has them.
func Export(
	ctx context.Context, dir, commit, to string, keep func(name string) bool,
) (missing []string, _ error) {
	index, err := newSpareIndex(dir)
	if err != nil {
		return nil, err
	}
	defer index.remove()
	listing, err := Run(ctx, index.top, "ls-tree", "-r", "-z", commit)
	if err != nil {
		return nil, err
	}
	var entries strings.Builder
	for entry := range strings.SplitSeq(listing, "\x00") {
		about, name, _ := strings.Cut(entry, "\t")
		if name == "" || !keep(name) {
			continue
		}
		entries.WriteString(entry + "\x00")
		module := filepath.Join(index.top, name)
		id, ok := strings.CutPrefix(about, "160000 commit ")
		if !ok || Top(module) != module {
			continue
		}
		if id, err = Resolve(ctx, module, id); err == nil && id == "" {
			missing = append(missing, name)
		} else if err == nil {
			var below []string
			below, err = Export(ctx, module, id, filepath.Join(to, name), func(string) bool { return true })
			for _, inner := range below {
				missing = append(missing, name+"/"+inner)
			}
		}
		if err != nil {
			return nil, err
		}
	}
	if _, err := index.run(ctx, entries.String(), "update-index", "-z", "--index-info"); err != nil {
		return nil, err
	}
	_, err = index.run(ctx, "", "checkout-index", "--all", "--force", "--prefix="+to+"/")
	return missing, err
}
