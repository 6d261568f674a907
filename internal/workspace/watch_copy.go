package workspace

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"

	"golang.org/x/sys/unix"

	"github.com/gatehouse-ci/gatehouse/internal/git"
)

// A copyWatcher watches a gate's copy of its inputs, which has no repository. Its steps run one after another.
type copyWatcher struct {
	source, copy Dir
	temp         string
	files        []watchedFile
}

type watchedFile struct {
	// Summed and stat are as they were at the last look. Both are zero, but for the name, if it was gone.
	Summed
	stat File
	// original is a folder that has the file as it was then.
	original Dir
}

// CopyWatcher returns a watcher for a copy of some files of d, which keeps its own files below the folder temp.
func (d Dir) CopyWatcher(copied Dir, files []Summed, temp string) Watcher {
	w := &copyWatcher{source: d, copy: copied, temp: temp}
	for _, f := range files {
		if !f.Mode.IsDir() {
			w.files = append(w.files, watchedFile{f, copied.lstat(f.Name), d})
		}
	}
	return w
}

// lstat returns the zero File if there is none.
func (d Dir) lstat(name string) File {
	var stat unix.Stat_t
	if unix.Lstat(d.Root+"/"+name, &stat) != nil {
		return File{}
	}
	return FileOf(name, &stat)
}

func (w *copyWatcher) Watch(ctx context.Context, mayWrite func(string) bool) (func() (Modified, error), error) {
	return func() (Modified, error) { return w.look(ctx, mayWrite) }, nil
}

func (w *copyWatcher) look(ctx context.Context, mayWrite func(string) bool) (m Modified, _ error) {
	before, err := w.changed(ctx, mayWrite)
	if err != nil || len(before) == 0 {
		return m, err
	}
	var names []string
	for _, f := range before {
		names = append(names, f.Name)
	}
	tracked, err := w.source.Tracked(ctx, names)
	if err != nil {
		return m, err
	}
	var edited []watchedFile
	for _, f := range before {
		if _, found := slices.BinarySearch(tracked, f.Name); found {
			edited, m.Files = append(edited, f), append(m.Files, w.source.FromTop(f.Name))
		} else {
			m.Untracked = append(m.Untracked, f.Name)
		}
	}
	if len(edited) > 0 {
		m.Patch, m.NoPatch = w.patch(ctx, edited)
	}
	return m, nil
}

// changed brings the files up to date, and returns those that have changed, as they were.
func (w *copyWatcher) changed(ctx context.Context, mayWrite func(string) bool) (before []watchedFile, _ error) {
	var touched []*watchedFile
	var present []string
	for i := range w.files {
		f := &w.files[i]
		stat := w.copy.lstat(f.Name)
		if stat == f.stat || mayWrite(f.Name) {
			continue
		}
		if f.stat, touched = stat, append(touched, f); w.copy.holdsFile(f.Name) {
			present = append(present, f.Name)
		}
	}
	sums, err := w.copy.Sum(ctx, present)
	if err != nil {
		return nil, err
	}
	for _, f := range touched {
		now := Summed{Name: f.Name}
		if len(sums) > 0 && sums[0].Name == f.Name {
			now, sums = sums[0], sums[1:]
		}
		const knownToGit = os.ModeType | 0o100
		if now.Sum != f.Sum || now.Mode&knownToGit != f.Mode&knownToGit {
			before = append(before, *f)
		}
		f.Summed = now
	}
	return before, nil
}

// holdsFile reports whether a name is a file or a link, with no link on the way to it.
func (d Dir) holdsFile(name string) bool {
	info, err := os.Lstat(d.Path(name))
	folder := d.Path(path.Dir(name))
	return err == nil && info.Mode().Type()&^os.ModeSymlink == 0 && RealPath(folder) == folder
}

// patch compares some files with what they were. What they are now is kept for the next look.
func (w *copyWatcher) patch(ctx context.Context, before []watchedFile) ([]byte, error) {
	folder, err := os.MkdirTemp(w.temp, "patch-")
	if err != nil {
		return nil, err
	}
	side := func(name string) Dir { return Dir{Root: filepath.Join(folder, name, w.source.FromTop("."))} }
	a, b := side("a"), side("b")
	var present []string
	for _, f := range before {
		if w.copy.holdsFile(f.Name) {
			present = append(present, f.Name)
		}
		i, _ := slices.BinarySearchFunc(w.files, f.Name, func(f watchedFile, name string) int {
			return cmp.Compare(f.Name, name)
		})
		if w.files[i].original = b; f.Summed == (Summed{Name: f.Name}) {
			continue
		}
		f.original.Mask = w.copy.Mask
		if was, err := f.original.CopyTo(ctx, a.Root, []string{f.Name}); err != nil || was[0].Sum != f.Sum {
			return nil, cmp.Or(err, fmt.Errorf("%s was also edited outside the gate", f.Name))
		}
	}
	if _, err := w.copy.CopyTo(ctx, b.Root, present); err != nil {
		return nil, err
	}
	if err := MkdirAll(a.Root); err != nil {
		return nil, err
	}
	return git.PatchBetween(ctx, folder)
}
