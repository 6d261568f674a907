package evidence

import (
	"os"
	"path"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sys/unix"

	"github.com/gatehouse-ci/gatehouse/internal/workspace"
)

// A Snapshot holds the files that were there before a runner began. No clock is consulted:
// those of a container, a virtual machine and a network share can all differ from ours.
// It covers the whole root, so that an old report is known when it is moved in from elsewhere.
// To the zero value, every file is fresh.
type Snapshot struct {
	changed func() map[workspace.Version]int64
}

// Stale says why a file is not this runner's work, or "" if it is.
func (s Snapshot) Stale(f workspace.File) string {
	if s.changed == nil {
		return ""
	}
	switch changed, old := s.changed()[f.Version]; {
	case !old:
		return ""
	case changed != f.Changed:
		return "is stale: it was moved, given another mode, or copied with its old time as by cp -p, " +
			"and not written anew"
	default:
		return "is stale: it was there before the runner began"
	}
}

// A Watcher takes snapshots of one tree. It reads the whole tree once. After that it reads only the folders
// that have changed, and looks again at the files that are searched or named like reports.
// It is safe for concurrent use.
type Watcher struct {
	tree workspace.Dir

	mu  sync.Mutex
	top *folder
}

// NewWatcher returns a watcher that has read nothing yet.
func NewWatcher(tree workspace.Dir) *Watcher { return &Watcher{tree: tree} }

// A folder is what one directory held. It is never changed, since snapshots share it.
type folder struct {
	self workspace.File
	// busy is true if it has changed while it was watched. It may then change again within one tick of the clock.
	busy    bool
	files   []workspace.File
	reports []string // those of its files that are named like reports
	folders map[string]*folder
}

var reportExtensions = []string{
	".xml", ".trx", ".json", ".jsonl", ".ndjson", ".tap", ".sarif", ".info", ".lcov", ".out",
}

// Snapshot notes what is in the tree now, before a runner that is to write to the sources.
func (w *Watcher) Snapshot(sources []Source) Snapshot {
	w.mu.Lock()
	defer w.mu.Unlock()
	var lists [][]workspace.File
	w.top = w.refresh(".", w.top, &lists)
	for _, src := range sources {
		var searched []workspace.File
		for _, m := range w.tree.Find(src.query("")).Matches {
			searched = append(searched, m.File)
		}
		lists = append(lists, searched)
	}
	return Snapshot{sync.OnceValue(func() map[workspace.Version]int64 {
		size := 0
		for _, list := range lists {
			size += len(list)
		}
		changed := make(map[workspace.Version]int64, size)
		for _, list := range lists {
			for _, f := range list {
				changed[f.Version] = f.Changed
			}
		}
		return changed
	})}
}

// refresh returns what a folder holds now, and adds its files to lists.
// What cannot be read is named if it is ever searched.
func (w *Watcher) refresh(name string, old *folder, lists *[][]workspace.File) *folder {
	self, _ := w.stat(name)
	var now folder
	if old != nil && old.self == self && !old.busy {
		now = *old
		*lists = append(*lists, old.files, w.statAll(old.reports))
	} else {
		now = w.list(name, old)
		now.self, now.busy = self, w.top != nil
		*lists = append(*lists, now.files)
	}
	folders := make(map[string]*folder, len(now.folders))
	for name, old := range now.folders {
		folders[name] = w.refresh(name, old, lists)
	}
	now.folders = folders
	return &now
}

// list reads a folder, and keeps what was known of the folders in it.
func (w *Watcher) list(dir string, old *folder) folder {
	now := folder{folders: map[string]*folder{}}
	entries, _ := os.ReadDir(w.tree.Path(dir))
	var files []string
	for _, entry := range entries {
		switch name := path.Join(dir, entry.Name()); {
		case entry.Type().IsRegular():
			files = append(files, name)
			if slices.Contains(reportExtensions, strings.ToLower(path.Ext(name))) {
				now.reports = append(now.reports, name)
			}
		case !entry.IsDir() || entry.Name() == ".git" || name == w.tree.Cache:
		case old != nil:
			now.folders[name] = old.folders[name]
		default:
			now.folders[name] = nil
		}
	}
	now.files = w.statAll(files)
	return now
}

func (w *Watcher) statAll(names []string) []workspace.File {
	files := make([]workspace.File, 0, len(names))
	for _, name := range names {
		if f, ok := w.stat(name); ok {
			files = append(files, f)
		}
	}
	return files
}

func (w *Watcher) stat(name string) (workspace.File, bool) {
	var stat unix.Stat_t
	err := unix.Lstat(w.tree.Root+"/"+name, &stat)
	return workspace.FileOf(name, &stat), err == nil
}
