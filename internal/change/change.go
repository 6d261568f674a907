// Package change judges a change: the working tree against its base. It finds the base and the changed lines,
// and says whether tests ran those lines, whether the checks were weakened, and whether the tests would have caught
// the bug.
//
// Nothing here writes to the user's working tree, index, stash or objects.
package change

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bluekeyes/go-gitdiff/gitdiff"

	"github.com/gatehouse-ci/gatehouse/internal/git"
)

// A Change is how the working tree differs from a base. Its paths start at the top of the repository.
type Change struct {
	// Base is the id of the commit.
	Base string
	// Top is the absolute path of the repository. Dir is the manifest's folder below it, or ".".
	Top, Dir string
	// Files is sorted by path.
	Files []File
}

// A File is a file that was added, edited, renamed or deleted.
type File struct {
	// Path is its name now, or the name that it had if it was deleted.
	Path string
	// Old is its name on the base, or "" if it was added.
	Old     string
	Deleted bool
	// Lines holds the lines that were added or edited, in order. A binary file has none, and a new line ending is no
	// edit.
	Lines []Range
}

// A Range is a run of lines, counted from 1, with both ends included.
type Range struct{ From, To int }

// A Query says what is wanted of a change.
type Query struct {
	// LeaveOut names absolute folders whose untracked files are no part of it.
	LeaveOut []string
	// Code and Tests are the manifest's entries if coverage is measured, which needs the changed lines of code.
	Code, Tests []string
	// Findings is true if a gate judges findings by the changed lines, of whatever file.
	Findings bool
}

// Take compares the repository around root with a base. Untracked files count, unless git ignores them.
func Take(ctx context.Context, root, base string, q Query) (*Change, error) {
	c := &Change{Base: base, Top: git.Top(root)}
	c.Dir, _ = filepath.Rel(c.Top, root)
	skip := func(name string) bool {
		full := filepath.Join(c.Top, name)
		return slices.ContainsFunc(q.LeaveOut, func(folder string) bool { return strings.HasPrefix(full, folder+"/") })
	}
	diffs, err := c.diff(ctx, skip)
	if err != nil {
		return nil, err
	}
	// The attributes binary and -diff hide the lines of a text file, which would then pass unjudged.
	for hidden := range slices.Chunk(filter(diffs, c.hidesText), 1000) { // a command line has its limit
		if err := c.reveal(ctx, skip, hidden); err != nil {
			return nil, err
		}
	}
	c.Files = filesOf(diffs)
	return c, nil
}

func (c *Change) diff(ctx context.Context, skip func(name string) bool, asText ...string) ([]*gitdiff.File, error) {
	patch, err := git.Diff(ctx, c.Top, c.Base, skip, asText...)
	if err != nil {
		return nil, err
	}
	diffs, _, err := gitdiff.Parse(strings.NewReader(patch))
	if err != nil {
		return nil, fmt.Errorf("git's diff cannot be read: %w", err)
	}
	return diffs, nil
}

// hidesText reports whether git called a file binary that is text by its content, by git's own rule: no NUL near its
// start.
func (c *Change) hidesText(diff *gitdiff.File) bool {
	if !diff.IsBinary || diff.IsDelete {
		return false
	}
	name := filepath.Join(c.Top, diff.NewName)
	if info, err := os.Lstat(name); err != nil || !info.Mode().IsRegular() || info.Size() > git.MaxText {
		return false
	}
	file, err := os.Open(name)
	if err != nil {
		return false
	}
	defer file.Close()
	start, err := io.ReadAll(io.LimitReader(file, 8000))
	return err == nil && !slices.Contains(start, 0)
}

// reveal fills in the lines of text files that git called binary.
func (c *Change) reveal(ctx context.Context, skip func(name string) bool, hidden []*gitdiff.File) error {
	var names []string
	byName := map[string]*gitdiff.File{}
	for _, diff := range hidden {
		names, byName[diff.NewName] = append(names, diff.NewName, cmp.Or(diff.OldName, diff.NewName)), diff
	}
	diffs, err := c.diff(ctx, skip, names...)
	for _, text := range diffs {
		if diff := byName[text.NewName]; diff != nil {
			diff.TextFragments = text.TextFragments
		}
	}
	return err
}

func filesOf(diffs []*gitdiff.File) (files []File) {
	for _, diff := range diffs {
		f := File{Path: diff.NewName, Old: diff.OldName, Deleted: diff.IsDelete}
		if f.Deleted {
			f.Path = f.Old
		}
		for _, hunk := range diff.TextFragments {
			f.Lines = append(f.Lines, addedLines(hunk)...)
		}
		// A file that became a link, or the reverse, comes as a deletion and then an addition.
		if last := len(files) - 1; last >= 0 && files[last].Path == f.Path {
			f.Old, files = f.Path, files[:last]
		}
		files = append(files, f)
	}
	slices.SortFunc(files, func(a, b File) int { return strings.Compare(a.Path, b.Path) })
	return files
}

// addedLines does not trust a hunk to have no context, since GIT_DIFF_OPTS overrides what git is asked for.
func addedLines(hunk *gitdiff.TextFragment) (ranges []Range) {
	number := int(hunk.NewPosition)
	for _, line := range hunk.Lines {
		switch last := len(ranges) - 1; {
		case line.Op == gitdiff.OpDelete:
			continue
		case line.Op == gitdiff.OpContext:
		case last >= 0 && ranges[last].To == number-1:
			ranges[last].To = number
		default:
			ranges = append(ranges, Range{number, number})
		}
		number++
	}
	return ranges
}

// File returns the changed file with this path.
func (c *Change) File(path string) (File, bool) {
	i, found := slices.BinarySearchFunc(c.Files, path, func(f File, path string) int {
		return strings.Compare(f.Path, path)
	})
	if !found {
		return File{}, false
	}
	return c.Files[i], true
}

// Touches reports whether a line was added or edited. Line 0 stands for the file as a whole.
func (c *Change) Touches(path string, line int) bool {
	f, changed := c.File(path)
	return changed && !f.Deleted && (line == 0 || f.Has(line))
}

// Has reports whether a line of the file was added or edited.
func (f File) Has(line int) bool {
	i, _ := slices.BinarySearchFunc(f.Lines, line, func(r Range, line int) int { return r.To - line })
	return i < len(f.Lines) && f.Lines[i].From <= line
}
