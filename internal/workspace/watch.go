package workspace

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/gatehouse-ci/gatehouse/internal/git"
)

// Modified is what steps did to the tracked files of a tree.
type Modified struct {
	git.Edits
	// Shared is true if other steps ran in the tree at the same time, so that any of them may be the writer.
	Shared bool
	// Unchecked names, from the root, what was written in a gate's copy and could be an edit another day,
	// with the same inputs: files that are not tracked yet, and those that are no inputs.
	Unchecked []string
}

// A Watcher finds out what steps do to the tracked files of one tree.
type Watcher interface {
	// Watch is called before a step, and end after it. mayWrite picks, by their paths from the root,
	// the files that are the step's to write.
	Watch(ctx context.Context, mayWrite func(name string) bool) (end func() (Modified, error), _ error)
}

// justNow is for how long the look after one step also serves as the look before the next. An edit in that time is
// taken for the next step's, as it would be a moment later.
const justNow = 250 * time.Millisecond

// A rootWatcher watches the repository around a root. It is safe for concurrent use.
type rootWatcher struct {
	dir  Dir
	temp string

	mu     sync.Mutex
	files  *git.Watch // nil before the first step
	stamps stamps
	// lookedAt is when files was last brought up to date, or zero if that failed.
	lookedAt time.Time
	// open counts the steps that are running, and writers has an entry for each since that was last zero.
	open    int
	writers []func(name string) bool
}

// Watcher returns a watcher for steps in the root, which keeps its own files below the folder temp.
func (d Dir) Watcher(temp string) Watcher { return &rootWatcher{dir: d, temp: temp} }

func (w *rootWatcher) Watch(ctx context.Context, mayWrite func(string) bool) (func() (Modified, error), error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.files == nil && !git.Exists(w.dir.Root) {
		return func() (Modified, error) { return Modified{}, nil }, nil
	}
	if w.open == 0 {
		if err := w.catchUp(ctx); err != nil {
			return nil, err
		}
		w.writers = nil
	}
	w.open, w.writers = w.open+1, append(w.writers, mayWrite)
	return func() (Modified, error) { return w.end(ctx) }, nil
}

// catchUp takes the files as they are now for the ones to compare with.
func (w *rootWatcher) catchUp(ctx context.Context) (err error) {
	if w.files == nil {
		err = w.begin(ctx)
	}
	if err == nil && time.Since(w.lookedAt) > justNow {
		_, err = w.look(ctx, func(string) bool { return false })
	}
	return err
}

func (w *rootWatcher) begin(ctx context.Context) error {
	top := git.Top(w.dir.Root)
	tracked, err := git.Tracked(ctx, top)
	if err != nil {
		return err
	}
	folder, err := os.MkdirTemp(w.temp, "index-")
	if err != nil {
		return err
	}
	w.stamps = newStamps(top, tracked)
	w.files, err = git.NewWatch(ctx, top, folder)
	return err
}

// look is [git.Watch.Look], which it calls only if a file has been touched.
func (w *rootWatcher) look(ctx context.Context, counts func(name string) bool) (edits git.Edits, err error) {
	if w.stamps.touched() || w.lookedAt.IsZero() {
		edits, err = w.files.Look(ctx, counts)
	}
	w.lookedAt = time.Time{}
	if err == nil {
		w.lookedAt = time.Now()
	}
	return edits, err
}

func (w *rootWatcher) end(ctx context.Context) (Modified, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.open--
	untracked, err := w.dir.usersUntracked(ctx)
	if err != nil {
		w.lookedAt = time.Time{}
		return Modified{}, err
	}
	edits, err := w.look(ctx, func(fromTop string) bool {
		name := w.dir.Name(filepath.Join(w.stamps.top, fromTop))
		mayWrite := func(picks func(string) bool) bool { return picks(name) }
		return !Within(name, w.dir.Reports) && !slices.ContainsFunc(w.writers, mayWrite) && !untracked(fromTop)
	})
	return Modified{Edits: edits, Shared: len(w.writers) > 1}, err
}

// usersUntracked returns a function that picks the files which a copy's repository tracks and the user's does not.
// It takes their paths from the top.
func (d Dir) usersUntracked(ctx context.Context) (func(name string) bool, error) {
	if !d.IsCopy() || !git.Exists(d.realTop) {
		return func(string) bool { return false }, nil
	}
	tracked, err := git.Tracked(ctx, d.realTop)
	return func(name string) bool {
		_, found := slices.BinarySearch(tracked, name)
		return !found && !(Dir{Root: d.realTop}).lacks(name)
	}, err
}

// Tracked returns those of some files of the root that the user's repository tracks.
func (d Dir) Tracked(ctx context.Context, names []string) ([]string, error) {
	if len(names) == 0 || !git.Exists(d.Root) {
		return nil, nil
	}
	tracked, err := git.Tracked(ctx, d.Root)
	if err != nil {
		return nil, err
	}
	untracked, err := d.usersUntracked(ctx)
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool {
		_, found := slices.BinarySearch(tracked, name)
		return !found || untracked(d.FromTop(name))
	}), err
}

// FromTop returns the path in the repository of a name in the root.
func (d Dir) FromTop(name string) string { return Dir{Root: git.Top(d.Root)}.Name(d.Path(name)) }
