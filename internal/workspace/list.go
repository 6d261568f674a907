package workspace

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gatehouse-ci/gatehouse/internal/git"
)

// A lister names the files and links of a folder, for every kind of copy.
type lister struct {
	Dir
	// scratch is the run's own folder, which is never listed.
	scratch string
	// given is as in [InputQuery], and replaced gathers the files that were met there.
	given    Places
	replaced []string
	memo     *Memo
	// These gather what was met on the way: links, submodules with no files, and folders with nothing in them.
	links, uninitialised, empty []string
	// bytes is the size of all the files that were met.
	bytes int64
}

// Walk lists all files, links and empty folders at or below a path, whatever git makes of them.
func (d Dir) Walk(top string) ([]string, error) {
	l := lister{Dir: d}
	names, err := l.walk(top)
	return append(names, l.empty...), err
}

func (l *lister) withholds(name string) bool {
	return path.Base(name) == ".git" || l.Cache != "" && Within(name, l.Cache) ||
		l.scratch != "" && Within(name, l.scratch)
}

// projectFiles lists the files below a folder that git does not ignore, those of submodules too.
// Without git, it lists all.
func (l *lister) projectFiles(ctx context.Context, dir string) (names []string, err error) {
	var listed []string
	if git.Exists(l.Path(dir)) {
		if listed, err = l.memo.gitFiles(ctx, l.Path(dir)); err != nil {
			return nil, err
		}
	}
	if len(listed) == 0 || listed[0] == "./" { // the root may lie in a folder that a repository around it ignores
		return l.walk(dir)
	}
	for _, entry := range listed {
		name := path.Join(dir, entry)
		if l.withholds(name) || Within(name, l.Reports) {
			continue
		}
		switch info, err := os.Lstat(l.Path(name)); {
		case err != nil && !errors.Is(err, fs.ErrPermission): // deleted, and not yet committed
		case err != nil || !info.IsDir():
			names = l.add(names, name, info)
		case git.Top(l.Path(name)) == l.Path(name):
			below, err := l.projectFiles(ctx, name)
			if err != nil {
				return nil, err
			}
			names = append(names, below...)
		case !slices.ContainsFunc(listed, func(other string) bool { return strings.HasPrefix(other, entry+"/") }):
			l.uninitialised = append(l.uninitialised, name)
		}
	}
	return names, nil
}

// add takes a file or a link, and leaves a pipe or a socket.
// What cannot be looked at is taken, for the copy to complain of.
func (l *lister) add(names []string, name string, info fs.FileInfo) []string {
	switch {
	case l.given.Hold(name):
		l.replaced = append(l.replaced, name)
		return names
	case info == nil:
	case info.Mode().IsRegular():
		l.bytes += info.Size()
	case info.Mode().Type() == fs.ModeSymlink:
		l.links = append(l.links, name)
	default:
		return names
	}
	return append(names, name)
}

// walk lists all files at or below a path.
func (l *lister) walk(top string) (names []string, _ error) {
	err := filepath.WalkDir(l.Path(top), func(full string, entry fs.DirEntry, err error) error {
		name := l.Name(full)
		if last := len(l.empty) - 1; last >= 0 && l.empty[last] == path.Dir(name) {
			l.empty = l.empty[:last] // a folder comes just before its first entry
		}
		switch {
		case errors.Is(err, fs.ErrNotExist):
		case err != nil:
			return fmt.Errorf("%s cannot be read (%w)", name, Cause(err))
		case l.withholds(name) || name == l.Reports && name != top:
			if entry.IsDir() {
				return fs.SkipDir
			}
		case entry.IsDir():
			l.empty = append(l.empty, name)
		default:
			info, _ := entry.Info()
			names = l.add(names, name, info)
		}
		return nil
	})
	return names, err
}

// linkTarget reads a link that is to lie at to in a copy.
// If it names a place in the root by the root's own path, it is made relative.
func (d Dir) linkTarget(name, to string) (string, error) {
	target, err := os.Readlink(d.Path(name))
	if below, inRoot := strings.CutPrefix(target+"/", d.Root+"/"); inRoot {
		return filepath.Rel(path.Dir(to), path.Clean(below))
	}
	return target, err
}
