package workspace

import (
	"context"
	"errors"
	"maps"
	"slices"
	"sync"

	"github.com/gatehouse-ci/gatehouse/internal/git"
)

// A lender is the root that a copy borrows from.
type lender struct {
	sync.Mutex
	root string
	lent []string
}

// Borrowed lists the entries and mounts for which [Dir.Borrow] has taken files.
func (d Dir) Borrowed() []string {
	if d.lender == nil {
		return nil
	}
	return slices.Compact(slices.Sorted(slices.Values(d.lender.lent)))
}

// Borrow brings into a copy the files of the working tree that git ignores and that a gate names, by an entry of its
// inputs or as the source of a mount. No commit has them. It leaves alone a path at which the copy's own gates have
// made files or are to hand over outputs, and does nothing unless the tree asked for it.
func (d Dir) Borrow(ctx context.Context, inputs, mounts []string, given Places) error {
	if d.lender == nil || len(inputs)+len(mounts) == 0 {
		return nil
	}
	d.lender.Lock()
	defer d.lender.Unlock()
	l := lister{Dir: Dir{Root: d.lender.root, Reports: d.Reports}}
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
			if err == nil && len(made) == 0 && !Within(name, d.Reports) && d.lacks(name) && !given.Hold(name) {
				err, d.lender.lent = writer.Add(name, l.Dir, name, 0), append(d.lender.lent, path)
			}
		}
		if err := errors.Join(madeErr, err); err != nil {
			return err
		}
	}
	return nil
}
