package git

import (
	"context"
	"fmt"
	"path/filepath"
)

// A ChangedFile is a file that was added, edited, renamed or deleted. Names start at the top of the repository.
type ChangedFile struct {
	// Path is its name now, or the name that it had if it was deleted. Old is "" if it was added.
	Path, Old string
	Deleted   bool
	// Lines holds the lines that were added or edited, in order, or all of them if it cannot be compared by line.
	Lines []Range
	// Hunks holds the same edits with the lines that they removed, where it was compared by line.
	Hunks []Hunk
}

// A Hunk replaces some lines. Either range may be empty, and then ends on the line before it starts.
type Hunk struct{ Old, New Range }

// A Range is a run of lines, counted from 1, with both ends included.
type Range struct{ From, To int }

// DiffOptions says what is wanted of [Diff]. Each function is given a path from the top of the repository.
type DiffOptions struct {
	// Skip picks the untracked files to leave out.
	Skip func(name string) bool
	// Lines picks the files whose changed lines are wanted.
	Lines func(name string) bool
	// Source picks those of them that the caller will read too. A new one counts towards Limits.Bytes.
	Source func(name string) bool
	// Needs picks the folders for which it is an error if they cannot be searched for untracked files.
	Needs  func(folder string) bool
	Limits Limits
}

// Limits bounds a diff: how many files changed, and how much of it is read by line.
type Limits struct {
	Files int
	Bytes int64
}

// maxText is the size above which a file is not compared by line.
const maxText = 16 << 20

// A comparison is the state of one call of [Diff].
type comparison struct {
	DiffOptions
	index  spareIndex
	commit string
	// entries is sorted by name.
	entries []*entry
	byName  map[string]*entry
	// read is how much of Limits.Bytes is used.
	read int64
}

// Diff compares the working tree with a commit, and returns the changed files in the order of their paths. Renames are
// found, a new line ending is no edit, and untracked files count unless git ignores them. The user's settings for
// diffs have no say. No patch is kept in memory, and git is not shown the files that it need not read.
func Diff(ctx context.Context, dir, commit string, o DiffOptions) ([]ChangedFile, error) {
	index, err := newSpareIndex(dir)
	if err != nil {
		return nil, err
	}
	defer index.remove()
	c := &comparison{DiffOptions: o, index: index, commit: commit, byName: map[string]*entry{}}
	for _, step := range []func(context.Context) error{
		index.copyReal, c.listTracked, c.listUntracked, c.checkCount, c.statFiles,
		c.compareLFS, c.pickRenameCandidates, c.readPatch, c.readHiddenText, c.countWholeFiles,
	} {
		if err := step(ctx); err != nil {
			return nil, err
		}
	}
	var files []ChangedFile
	for _, e := range c.entries {
		if e.changed {
			files = append(files, ChangedFile{e.name, e.oldName, e.deleted(), e.lines, e.hunks})
		}
	}
	return files, c.limitFiles(len(files))
}

// path returns the absolute path of an entry's working file.
func (c *comparison) path(e *entry) string { return filepath.Join(c.index.top, e.name) }

// checkCount refuses too large a change before any file is read. It takes as many files for renames as could be.
func (c *comparison) checkCount(context.Context) error {
	var added, deleted, edited int
	for _, e := range c.entries {
		switch {
		case e.added():
			added++
		case e.deleted():
			deleted++
		case e.now.id != "":
			edited++
		}
	}
	return c.limitFiles(max(added, deleted) + edited)
}

func (c *comparison) limitFiles(n int) error {
	if n <= c.Limits.Files {
		return nil
	}
	return fmt.Errorf("at least %d files changed, and the limit is %d; "+
		"check the base, and have git ignore generated files", n, c.Limits.Files)
}

// spend counts bytes of a file that are read by line.
func (c *comparison) spend(name string, bytes int64) error {
	if c.read += bytes; c.read <= c.Limits.Bytes {
		return nil
	}
	return fmt.Errorf("the changed lines are over the limit of %d MiB, which was reached at %s; "+
		"check the base, and keep generated files out of git and of change.code", c.Limits.Bytes>>20, name)
}
