package change

import (
	"context"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/gatehouse-ci/gatehouse/gates/report"
	"github.com/gatehouse-ci/gatehouse/internal/git"
	"github.com/gatehouse-ci/gatehouse/internal/source"
)

// mostSourceBytes bounds the source of one change that is read as tokens. The files past it are judged by line.
const mostSourceBytes = 16 << 20

// An outline is what coverage needs to know of a changed file's source.
type outline struct {
	// holders has, for each line, the index of the statement that holds it, or noCode.
	holders          []int32
	statements       []source.Statement
	onlyDeclarations bool
	// listedWhole is true of Go, whose profile lists every line that it measures.
	listedWhole bool
	// edits is the changed lines, less those on which only a comment was edited,
	// and with those that are code only since a comment around them was removed.
	edits []Range
}

const noCode = -1

// readSources reads the changed files of code now, before a gate can touch them.
// The function that it returns does the slow part, once.
func (c *Change) readSources(ctx context.Context, scope Scope) func() map[string]*outline {
	texts, room := map[string][]byte{}, mostSourceBytes
	for _, f := range c.Files {
		if f.Deleted || len(f.Lines)+len(f.Hunks) == 0 || !scope.IsCode(f.Path) || source.FamilyOf(f.Path) == "" {
			continue
		}
		if text, ok := readSource(os.DirFS(c.Top), f.Path); ok && len(text) <= room {
			texts[f.Path], room = text, room-len(text)
		}
	}
	return sync.OnceValue(func() map[string]*outline {
		outlines := map[string]*outline{}
		for _, f := range c.Files {
			if text, ok := texts[f.Path]; ok {
				outlines[f.Path] = c.outlineOf(ctx, f, text)
			}
		}
		return outlines
	})
}

// ReadAhead begins to read the changed source, so that the gates' time hides the work.
func (c *Change) ReadAhead() { go c.outlines() }

// outlineOf returns nil for a file that cannot be read as tokens.
func (c *Change) outlineOf(ctx context.Context, f File, text []byte) *outline {
	now, err := source.Read(ctx, f.Path, text)
	if err != nil {
		return nil
	}
	var old *source.File
	if f.Old != "" && len(f.Hunks) > 0 {
		oldText, found, _ := git.Content(ctx, c.Top, c.Base, f.Old) // without it, every edit counts
		if found && mayEditComments(f.Hunks, oldText, string(text)) {
			old, _ = source.Read(ctx, f.Old, []byte(oldText))
		}
	}
	return newOutline(f, now, old)
}

// newOutline takes a file as it is now and, if that may show edits to comments, as it was.
func newOutline(f File, now, old *source.File) *outline {
	o := &outline{statements: now.Statements, onlyDeclarations: now.OnlyDeclarations(), edits: f.Lines}
	o.listedWhole = strings.HasSuffix(f.Path, ".go")
	for _, line := range now.Lines {
		statement := int32(noCode)
		if line.Kind == source.Code {
			statement = int32(line.Statement)
		}
		o.holders = append(o.holders, statement)
	}
	if old != nil {
		o.edits = editsOfCode(f, now, old)
	}
	return o
}

// hidesLines matches what can keep other lines from being code: an end of a block comment, or Rust's mark of a test.
var hidesLines = regexp.MustCompile(`/\*|\*/|<!--|-->|"""|'''|^=(begin|end)|#!?\[.*test`)

// mayEditComments is a quick test of whether the old version is worth reading: a hunk has what [hidesLines],
// or a line that is the same on both sides up to where a comment could start.
func mayEditComments(hunks []git.Hunk, oldText, text string) bool {
	oldLines, lines := strings.Split(oldText, "\n"), strings.Split(text, "\n")
	start := func(line string) string { return strings.TrimSpace(line[:strings.IndexAny(line+"#", "#/")]) }
	return slices.ContainsFunc(hunks, func(h git.Hunk) bool {
		starts := map[string]bool{}
		for _, line := range linesIn(oldLines, h.Old) {
			starts[start(line)] = true
		}
		sameStart := func(line string) bool { return start(line) != "" && starts[start(line)] }
		added := linesIn(lines, h.New)
		return slices.ContainsFunc(added, sameStart) ||
			slices.ContainsFunc(slices.Concat(linesIn(oldLines, h.Old), added), hidesLines.MatchString)
	})
}

// editsOfCode returns [outline.edits].
func editsOfCode(f File, now, old *source.File) (edits []Range) {
	kept := map[int]bool{}
	for _, h := range f.Hunks {
		for _, line := range sameCode(h, now, old) {
			kept[line] = true
		}
	}
	for line := 1; line <= len(now.Lines); line++ {
		uncommented := now.At(line).Kind == source.Code && old.At(f.OldLine(line)).Kind != source.Code
		if edited := f.Has(line); edited && kept[line] || !edited && !uncommented {
			continue
		}
		if last := len(edits) - 1; last >= 0 && edits[last].To == line-1 {
			edits[last].To = line
		} else {
			edits = append(edits, Range{line, line})
		}
	}
	return edits
}

// sameCode returns the new lines of a hunk that repeat the code of its old ones, in their order.
func sameCode(h git.Hunk, now, old *source.File) (lines []int) {
	places := map[string][]int{}
	for line := h.Old.From; line <= h.Old.To; line++ {
		if was := old.At(line); was.Kind == source.Code {
			places[was.Code] = append(places[was.Code], line)
		}
	}
	matched := 0
	for line := h.New.From; line <= h.New.To; line++ {
		candidates := places[now.At(line).Code]
		if i, _ := slices.BinarySearch(candidates, matched+1); i < len(candidates) {
			lines, matched = append(lines, line), candidates[i]
		}
	}
	return lines
}

// statementAt returns noCode for a line with none.
func (o *outline) statementAt(line int) int32 {
	if line < 1 || line > len(o.holders) {
		return noCode
	}
	return o.holders[line-1]
}

// statesOf returns what some reports together say of each line of code. In each, a line that is not listed has the
// state of its statement's nearest line that is, looking up before down.
func (o *outline) statesOf(reports []report.Lines) report.Lines {
	joined := slices.Repeat([]report.LineState{report.LineUnmeasured}, len(o.holders))
	for _, listed := range reports {
		nearest := map[int32]report.LineState{}
		note := func(line int) {
			if state := listed.At(line); state != report.LineUnmeasured {
				nearest[o.statementAt(line)] = state
			}
		}
		for line := len(joined); line >= 1; line-- { // this leaves each statement's first
			note(line)
		}
		for i, statement := range o.holders {
			note(i + 1)
			switch state, found := nearest[statement]; {
			case statement == noCode:
			case o.listedWhole && !o.statements[statement].Runs: // a variable is not the function in its value
				joined[i] = max(joined[i], listed.At(i+1))
			case found:
				joined[i] = max(joined[i], state)
			case listed.At(o.statements[statement].From) == report.LineMissed: // it starts on another's line
				joined[i] = max(joined[i], report.LineMissed)
			}
		}
	}
	return report.Lines(joined)
}

// editsCode reports whether a line of code was edited.
func (o *outline) editsCode() bool {
	return len(o.editedWhere(func(int, int32) bool { return true })) > 0
}

// unlisted returns the edited lines of statements that tools measure, and that have no state.
func (o *outline) unlisted(states report.Lines) []Range {
	return o.editedWhere(func(line int, statement int32) bool {
		return o.statements[statement].Runs && states.At(line) == report.LineUnmeasured
	})
}

// editedWhere returns the edited lines of code that keep accepts, joined across lines with no code.
func (o *outline) editedWhere(keep func(line int, statement int32) bool) (found []Range) {
	for _, r := range o.edits {
		open := false
		for line := r.From; line <= r.To; line++ {
			switch statement := o.statementAt(line); {
			case statement == noCode:
			case !keep(line, statement):
				open = false
			case open:
				found[len(found)-1].To = line
			default:
				found, open = append(found, Range{line, line}), true
			}
		}
	}
	return found
}
