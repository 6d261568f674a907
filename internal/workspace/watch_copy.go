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

// A copyWatcher watches a gate's copy, which has no repository. Its steps run one after another.
type copyWatcher struct {
	source, copy Dir
	temp         string
	files        []*watchedFile
	// others names the files of the project that the copy has not had.
	others []string
}

type watchedFile struct {
	// Summed is the file as it was last seen, and original is the folder that should have it so.
	Summed
	original Dir
	// stat is as it was at the last look, and zero if the file was gone.
	stat File
}

// A fileEdit is a file as it was before a step, and the same file now.
type fileEdit struct {
	before watchedFile
	now    *watchedFile
}

// CopyWatcher returns a watcher for a gate's copy, which has some files of d and lacks the others.
// It keeps its own files below the folder temp.
func (d Dir) CopyWatcher(copied Dir, files []Summed, others []string, temp string) Watcher {
	w := &copyWatcher{source: d, copy: copied, temp: temp, others: slices.Clone(others)}
	for _, f := range files {
		if !f.Mode.IsDir() {
			w.files = append(w.files, &watchedFile{f, d, copied.lstat(f.Name)})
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
	written, err := w.addWritten(ctx, mayWrite)
	if err != nil {
		return m, err
	}
	edits, err := w.changed(ctx, mayWrite)
	if err != nil {
		return m, err
	}
	var names []string
	for _, e := range edits {
		names = append(names, e.now.Name)
	}
	tracked, err := w.source.Tracked(ctx, names)
	if err != nil {
		return m, err
	}
	isTracked := func(name string) bool {
		_, found := slices.BinarySearch(tracked, name)
		return found
	}
	m.Unchecked = append(slices.DeleteFunc(names, isTracked), written...)
	if len(tracked) > 0 {
		m.Edits, err = w.compare(ctx, slices.DeleteFunc(edits, func(e fileEdit) bool { return !isTracked(e.now.Name) }))
	}
	return m, err
}

// addWritten begins to watch the files of the project that a step has written without being given them,
// as a generator does. An empty one may be only the place of a mount.
func (w *copyWatcher) addWritten(ctx context.Context, mayWrite func(string) bool) (written []string, _ error) {
	folders := map[string]bool{}
	w.others = slices.DeleteFunc(w.others, func(name string) bool {
		folder := path.Dir(name)
		if _, known := folders[folder]; !known {
			folders[folder] = !w.copy.lacks(folder)
		}
		if !folders[folder] || w.copy.lstat(name).Version.Size == 0 || w.source.lacks(name) || mayWrite(name) {
			return false
		}
		written = append(written, name)
		return true
	})
	sums, err := w.source.Sum(ctx, written)
	for _, f := range sums {
		w.files = append(w.files, &watchedFile{Summed: f, original: w.source})
	}
	return written, err
}

// changed brings the files up to date, and returns those whose content or mode is new.
func (w *copyWatcher) changed(ctx context.Context, mayWrite func(string) bool) (edits []fileEdit, _ error) {
	var touched []*watchedFile
	var names []string
	for _, f := range w.files {
		switch stat := w.copy.lstat(f.Name); {
		case stat == f.stat || mayWrite(f.Name):
		case git.HoldsFile(w.copy.Root, f.Name):
			f.stat, touched, names = stat, append(touched, f), append(names, f.Name)
		default:
			f.stat, edits = stat, append(edits, fileEdit{*f, f})
		}
	}
	sums, err := w.copy.Sum(ctx, names)
	if err != nil {
		return nil, err
	}
	for i, f := range touched {
		if sums[i] != f.Summed {
			edits = append(edits, fileEdit{*f, f})
			f.Summed = sums[i]
		}
	}
	slices.SortFunc(edits, func(a, b fileEdit) int { return cmp.Compare(a.now.Name, b.now.Name) })
	return edits, nil
}

// compare asks git what it makes of some edits. What the files are now is kept for the next look.
func (w *copyWatcher) compare(ctx context.Context, edits []fileEdit) (git.Edits, error) {
	folder, err := os.MkdirTemp(w.temp, "patch-")
	if err != nil {
		return git.Edits{}, err
	}
	side := func(name string) Dir {
		return Dir{Root: filepath.Join(folder, name, w.source.FromTop(".")), Mask: w.copy.Mask}
	}
	before, after := side("before"), side("after")
	var fromTop, present []string
	var lost error
	for _, e := range edits {
		name := e.now.Name
		fromTop = append(fromTop, w.source.FromTop(name))
		if git.HoldsFile(w.copy.Root, name) {
			e.now.original, present = after, append(present, name)
		}
		was, err := e.before.original.CopyTo(ctx, before.Root, []string{name})
		if err != nil || was[0].Sum != e.before.Sum {
			lost = cmp.Or(lost, err, fmt.Errorf("the gate began with another %s than the working tree has", name))
		}
	}
	if _, err := w.copy.CopyTo(ctx, after.Root, present); err != nil || lost != nil {
		return git.Edits{Files: fromTop, NoPatch: cmp.Or(lost, err)}, nil
	}
	return git.Compare(ctx, cmp.Or(w.source.realTop, w.source.Root), folder, fromTop)
}
