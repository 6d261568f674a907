// Package change judges a change: the working tree against its base. It finds the base and the changed lines,
// and says whether tests ran those lines, whether the checks were weakened, and whether the tests would have caught
// the bug.
//
// Nothing here writes to the user's working tree, index, stash or objects.
package change

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gatehouse-ci/gatehouse/internal/git"
	"github.com/gatehouse-ci/gatehouse/internal/source"
	"github.com/gatehouse-ci/gatehouse/internal/workspace"
)

// A Change is how the working tree differs from a base. Its paths start at the top of the repository.
type Change struct {
	// Base is the id of the commit.
	Base string
	// Top is the absolute path of the repository. Dir is the manifest's folder below it, or ".".
	Top, Dir string
	// Files is sorted by path.
	Files []File

	// outlines gives what is known of the source of each changed file of code that can be read, by its path.
	outlines func() map[string]*outline
}

// A File is a file that was added, edited, renamed or deleted.
type File struct {
	// Path is its name now, or the name that it had if it was deleted.
	Path string
	// Old is its name on the base, or "" if it was added.
	Old     string
	Deleted bool
	// Lines holds the lines that were added or edited, in order, if the [Query] asked for them. A new line ending is
	// no edit. A file that cannot be compared by line, such as a binary one, has all its lines here.
	Lines []Range
	// Hunks holds those edits with the lines that they removed.
	Hunks []git.Hunk
}

// A Range is a run of lines, counted from 1, with both ends included.
type Range struct{ From, To int }

// A Query says what is wanted of a change.
type Query struct {
	// LeaveOut names absolute folders whose untracked files are no part of it.
	LeaveOut []string
	// Code and Tests are the manifest's entries, if Source or Guard is true. Both need the changed lines of code.
	// Coverage and mutants need its source as well, and the guard the changed lines of the tests' source.
	Code, Tests   []string
	Source, Guard bool
	// Findings is true if a gate judges findings by the changed lines, of whatever file.
	Findings bool
}

// Take compares the repository around root with a base. Untracked files count, unless git ignores them.
// It returns an error if a file whose lines are wanted cannot be read, or the change is over a limit.
func Take(ctx context.Context, root, base string, q Query) (*Change, error) {
	return take(ctx, root, base, q, git.Limits{Files: 100_000, Bytes: 256 << 20})
}

func take(ctx context.Context, root, base string, q Query, limits git.Limits) (*Change, error) {
	c := &Change{Base: base, Top: git.Top(root)}
	c.Dir, _ = filepath.Rel(c.Top, root)
	scope := Scope{c.Dir, q.Code, q.Tests}
	skip := func(name string) bool {
		full := filepath.Join(c.Top, name)
		return slices.ContainsFunc(q.LeaveOut, func(folder string) bool { return strings.HasPrefix(full, folder+"/") })
	}
	changed, err := git.Diff(ctx, c.Top, base, git.DiffOptions{
		Skip: skip,
		Lines: func(name string) bool {
			return q.Findings || scope.IsCode(name) || q.Guard && scope.IsTest(name) && source.FamilyOf(name) != ""
		},
		Source: scope.IsCode,
		Needs:  func(folder string) bool { return mayHaveCodeIn(scope, folder) },
		Limits: limits,
	})
	if err != nil {
		return nil, err
	}
	for _, f := range changed {
		file := File{Path: f.Path, Old: f.Old, Deleted: f.Deleted, Hunks: f.Hunks}
		for _, r := range f.Lines {
			file.Lines = append(file.Lines, Range(r))
		}
		c.Files = append(c.Files, file)
	}
	if q.Guard && !q.Source {
		scope.Code = nil
	}
	c.outlines = c.readSources(ctx, scope)
	return c, nil
}

// mayHaveCodeIn reports whether a file of code could lie in a folder, whatever its name.
func mayHaveCodeIn(s Scope, folder string) bool {
	name, inside := s.Local(folder)
	includes, excludes := workspace.SplitPatterns(s.Code)
	if !inside || s.IsTest(folder) || workspace.Selects(excludes, name) {
		return false
	}
	return slices.ContainsFunc(includes, func(pattern string) bool {
		return workspace.Covers(pattern, name) || workspace.Within(pattern, name) ||
			strings.Contains(pattern, "**") && workspace.Within(name, workspace.Base(pattern))
	})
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

// Touches reports whether a line was added or edited. Line 0 stands for the file as a whole,
// unless that was only renamed.
func (c *Change) Touches(path string, line int) bool {
	f, changed := c.File(path)
	onlyRenamed := f.Old != "" && f.Old != f.Path && len(f.Lines)+len(f.Hunks) == 0
	return changed && !f.Deleted && (line == 0 && !onlyRenamed || f.Has(line))
}

// Has reports whether a line of the file was added or edited.
func (f File) Has(line int) bool {
	i, _ := slices.BinarySearchFunc(f.Lines, line, func(r Range, line int) int { return r.To - line })
	return i < len(f.Lines) && f.Lines[i].From <= line
}

// OldLine returns where a line that was not edited stood on the base.
func (f File) OldLine(line int) int {
	i, _ := slices.BinarySearchFunc(f.Hunks, line, func(h git.Hunk, line int) int { return h.New.To - line })
	if i == 0 {
		return line
	}
	return line + f.Hunks[i-1].Old.To - f.Hunks[i-1].New.To
}
