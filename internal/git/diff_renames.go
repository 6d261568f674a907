package git

import (
	"cmp"
	"context"
	"maps"
	"slices"
)

// renameRoom is how many bytes of uncommitted files, whose lines are not wanted, git may search for renames.
// It holds them all in memory at once.
const renameRoom = 16 << 20

func (e *entry) renameFrom(from *entry) { e.oldName, e.whole, from.changed = from.name, false, false }

// pickRenameCandidates settles the new files in which git need not look for a rename.
func (c *comparison) pickRenameCandidates(ctx context.Context) error {
	var added []*entry
	var deleted []version
	byID := map[string][]*entry{}
	for _, e := range c.entries {
		switch {
		case e.settled:
		case e.added() && e.now.isFile():
			added = append(added, e)
		case e.deleted() && e.old.isFile():
			deleted, byID[e.old.id] = append(deleted, version{e.name, e.old.id}), append(byID[e.old.id], e)
		}
	}
	if len(added) == 0 {
		return nil
	}
	mayBeRenamed, err := c.renameTest(ctx, deleted)
	if err != nil {
		return err
	}
	slices.SortStableFunc(added, func(a, b *entry) int { return cmp.Compare(a.now.size, b.now.size) })
	room := int64(renameRoom)
	for _, e := range added {
		size := e.now.size
		if e.wanted && e.now.id == "" && size > maxText && mayBeRenamed(size) {
			if e.now.id, err = search(ctx, c.index.top, "hash-object", "--no-filters", "--", e.name); err != nil {
				return err
			}
		}
		switch same := byID[e.now.id]; {
		case size > bigFile && len(same) > 0:
			e.renameFrom(same[0])
			e.settled, byID[e.now.id] = true, same[1:]
		case size == 0: // or a sparse checkout lacks it, and its size is not known
		case !mayBeRenamed(size) || size > maxText || size > bigFile && !e.wanted:
			e.settled = true
		case !e.wanted && e.now.id == "":
			room -= size
			e.settled = room < 0
		}
	}
	return nil
}

// renameTest returns a function that reports whether a file of some size could be a rename of a deleted one.
// git asks that half of it is the same, and line endings may double a size again.
func (c *comparison) renameTest(ctx context.Context, deleted []version) (func(size int64) bool, error) {
	if len(deleted) == 0 {
		return func(int64) bool { return false }, nil
	}
	// A partial clone would fetch each blob on its own to tell its size.
	partial, err := search(ctx, c.index.top,
		"config", "--get-regexp", `^(remote\..*\.promisor|extensions\.partialclone)$`)
	if partial != "" || err != nil {
		return func(int64) bool { return true }, err
	}
	byID, err := blobSizes(ctx, c.index.top, deleted)
	sizes := slices.Sorted(maps.Values(byID))
	return func(size int64) bool {
		i, _ := slices.BinarySearch(sizes, size/4)
		return i < len(sizes) && sizes[i] <= size*4
	}, err
}
