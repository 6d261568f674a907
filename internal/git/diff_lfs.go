package git

import (
	"cmp"
	"context"
	"slices"
)

// compareLFS settles the files in Git LFS, for which git would compare a pointer with the content.
func (c *comparison) compareLFS(ctx context.Context) error {
	var versions []version
	for _, e := range c.entries {
		for _, s := range []side{e.old, e.now} {
			if s.isFile() && s.id != "" {
				versions = append(versions, version{e.name, s.id})
			}
		}
	}
	pointers, err := findPointers(ctx, c.index.top, versions)
	if err != nil || len(pointers) == 0 {
		return err
	}
	gone := map[int64][]*entry{} // by the size of their content
	for _, e := range c.entries {
		old, was := pointers[version{e.name, e.old.id}]
		_, is := pointers[version{e.name, e.now.id}]
		switch {
		case e.settled || !was && !is:
		case e.deleted():
			e.settled, gone[old.size] = true, append(gone[old.size], e)
		default:
			same := false
			if was {
				if same, err = c.holds(ctx, e, old, pointers); err != nil {
					return err
				}
			}
			e.settled, e.whole, e.changed = true, !same, !same || !e.untracked && e.old.mode != e.now.mode
		}
	}
	return c.followLFSRenames(ctx, gone, pointers)
}

// followLFSRenames pairs each new file with a deleted one that had the same content.
func (c *comparison) followLFSRenames(
	ctx context.Context, gone map[int64][]*entry, pointers map[version]pointer,
) error {
	for _, e := range c.entries {
		if !e.added() || !e.now.isFile() {
			continue
		}
		size := cmp.Or(pointers[version{e.name, e.now.id}].size, e.now.size)
		for i, from := range gone[size] {
			same, err := c.holds(ctx, e, pointers[version{from.name, from.old.id}], pointers)
			if err != nil {
				return err
			}
			if same {
				e.renameFrom(from)
				e.settled, gone[size] = true, slices.Delete(gone[size], i, i+1)
				break
			}
		}
	}
	return nil
}

// holds reports whether an entry's working file is what a pointer names. It reads the file only if git has not.
func (c *comparison) holds(ctx context.Context, e *entry, p pointer, pointers map[version]pointer) (bool, error) {
	if now, ok := pointers[version{e.name, e.now.id}]; ok {
		return now == p, nil
	}
	same, err := p.standsFor(c.path(e))
	if err != nil && !isAbsent(err) {
		return false, unreadable(e.name, err)
	}
	return same, ctx.Err()
}
