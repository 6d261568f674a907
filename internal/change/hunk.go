package change

import (
	"context"
	"slices"
	"strings"

	"github.com/gatehouse-ci/gatehouse/internal/git"
	"github.com/gatehouse-ci/gatehouse/internal/record"
	"github.com/gatehouse-ci/gatehouse/internal/workspace"
)

// A Hunk is an edit that can be taken back by itself: some adjacent lines, or a whole file that was added, deleted,
// renamed or not compared by line.
type Hunk struct {
	file *File
	// lines is nil for a whole file.
	lines *git.Hunk
}

// HunksOf returns the hunks of the product's files, first those of some lines and then those of a whole file.
func (c *Change) HunksOf(scopes Scopes) (hunks []Hunk) {
	var whole []Hunk
	for i := range c.Files {
		f := &c.Files[i]
		if !scopes.IsCode(f.Path) {
			continue
		}
		if f.Old != f.Path || f.Deleted || len(f.Hunks) == 0 {
			whole = append(whole, Hunk{file: f})
		}
		for k := range f.Hunks {
			if f.Old != "" && !f.Deleted {
				hunks = append(hunks, Hunk{f, &f.Hunks[k]})
			}
		}
	}
	return append(hunks, whole...)
}

// Place returns the hunk's lines, or the line before those that it removed. A whole file has none.
func (h Hunk) Place() record.LineRange {
	place := record.LineRange{File: h.file.Path}
	if h.lines != nil {
		place.To = max(h.lines.New.To, 1)
		place.From = min(h.lines.New.From, place.To)
	}
	return place
}

func (h Hunk) String() string {
	if h.lines == nil {
		return h.file.Path
	}
	return h.Place().String()
}

// TakeBack returns the edits that undo some hunks in a copy of the working tree. They must be in their order.
func (c *Change) TakeBack(hunks []Hunk) []workspace.Edit {
	var whole []File
	inParts := map[*File][]git.Hunk{}
	for _, h := range hunks {
		if h.lines == nil {
			whole = append(whole, *h.file)
			delete(inParts, h.file)
		} else {
			inParts[h.file] = append(inParts[h.file], *h.lines)
		}
	}
	var edits []workspace.Edit
	for f, parts := range inParts {
		if len(parts) == len(f.Hunks) && f.Old == f.Path {
			whole = append(whole, *f)
			continue
		}
		edits = append(edits, workspace.Rewrite(f.Path, func(ctx context.Context, text string) (string, error) {
			old, _, err := git.Content(ctx, c.Top, c.Base, f.Old)
			return undo(parts, old, text), err
		}))
	}
	return append(edits, c.PutBack(whole)...)
}

// PutBack returns the edits that make some changed files what they were on the base, where they may not have been.
func (c *Change) PutBack(files []File) []workspace.Edit {
	var today []string
	old := map[string]bool{}
	for _, f := range files {
		if !f.Deleted {
			today = append(today, f.Path)
		}
		if f.Old != "" {
			old[f.Old] = true
		}
	}
	edits := []workspace.Edit{workspace.Delete(today...)}
	if len(old) > 0 {
		edits = append(edits, workspace.PutBack(c.Base, func(name string) bool { return old[name] }))
	}
	return edits
}

// undo returns a text with the old lines of some hunks in place of their new ones.
func undo(hunks []git.Hunk, oldText, text string) string {
	old, lines := slices.Collect(strings.Lines(oldText)), slices.Collect(strings.Lines(text))
	for _, h := range slices.Backward(hunks) {
		lines = slices.Replace(lines, min(h.New.From-1, len(lines)), min(h.New.To, len(lines)), linesIn(old, h.Old)...)
	}
	for i, line := range lines[:max(len(lines)-1, 0)] { // one that ended its file may now have another after it
		lines[i] = strings.TrimSuffix(line, "\n") + "\n"
	}
	return strings.Join(lines, "")
}

// linesIn returns as much of a range as some lines have.
func linesIn(lines []string, r git.Range) []string {
	return lines[min(r.From-1, len(lines)):min(r.To, len(lines))]
}
