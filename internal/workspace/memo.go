package workspace

import (
	"context"
	"slices"
	"sync"

	"github.com/gatehouse-ci/gatehouse/internal/git"
)

// A Memo keeps git's answers about one tree for as long as nothing runs in it, so that gates which are reused
// one after another ask once. It is safe for concurrent use. A nil Memo keeps nothing.
type Memo struct {
	// Entries lists the inputs of all gates, which are asked about together.
	Entries []string

	mu      sync.Mutex
	files   map[string][]string // by folder
	ignored map[string]bool     // by entry
}

// Forget is for when the tree may have changed.
func (m *Memo) Forget() {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.files, m.ignored = nil, nil
}

// gitFiles is [git.Files]. The caller must not change the list.
func (m *Memo) gitFiles(ctx context.Context, dir string) ([]string, error) {
	if m == nil {
		return git.Files(ctx, dir)
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	if files, known := m.files[dir]; known {
		return files, nil
	}
	files, err := git.Files(ctx, dir)
	if err != nil {
		return nil, err
	}
	if m.files == nil {
		m.files = map[string][]string{}
	}
	m.files[dir] = files
	return files, nil
}

// ignoredOf is [lister.ignored] for some of the Entries, and may answer for more.
func (m *Memo) ignoredOf(ctx context.Context, l *lister, includes []string) (_ map[string]bool, err error) {
	if m == nil {
		return l.ignored(ctx, includes)
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.ignored != nil {
		return m.ignored, nil
	}
	all, _ := SplitPatterns(m.Entries)
	slices.Sort(all)
	ignored, err := l.ignored(ctx, slices.Compact(all))
	if err == nil {
		m.ignored = ignored
	}
	return ignored, err
}
