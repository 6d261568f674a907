package workspace

import (
	"context"
	"errors"
	"maps"
	"slices"
	"sync"

	"github.com/gatehouse-ci/gatehouse/internal/git"
)

var borrowing sync.Mutex

// Borrow brings into a copy the files of the working tree that git ignores and that a gate names, by an entry of its
// inputs or as the source of a mount. No commit has them. It leaves alone a path at which the copy's own gates have
// made files, and does nothing unless the tree asked for it.
func (d Dir) Borrow(ctx context.Context, inputs, mounts []string) error {
	if d.lender == "" || len(inputs)+len(mounts) == 0 {
		return nil
	}
	borrowing.Lock()
	defer borrowing.Unlock()
	l := lister{Dir: Dir{Root: d.lender, Reports: d.Reports}}
	includes, _ := SplitPatterns(inputs)
	ignored, err := l.ignored(ctx, includes)
	if err != nil {
		return err
	}
	writer, err := NewWriter(d.Root)
	if err != nil {
		return err
	}
	defer writer.Close()
	for _, path := range slices.AppendSeq(slices.Clone(mounts), maps.Keys(ignored)) {
		made, madeErr := git.Untracked(ctx, d.Root, path)
		names, err := git.IgnoredBelow(ctx, l.Root, path)
		for _, name := range names {
			if err == nil && len(made) == 0 && !Within(name, d.Reports) && d.lacks(name) {
				err = writer.Add(name, l.Dir, name, 0)
			}
		}
		if err := errors.Join(madeErr, err); err != nil {
			return err
		}
	}
	return nil
}
