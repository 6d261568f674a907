package gates

import (
	"fmt"
	"slices"

	"github.com/gatehouse-ci/gatehouse/gates/report"
	"github.com/gatehouse-ci/gatehouse/internal/textfmt"
)

// A Change tells the gates with [FailOnChanged] which lines are new. If it is zero, all are.
type Change struct {
	// Touches reports whether a line was added or edited.
	// The file is named from the top of the repository, and line 0 is the file as a whole.
	Touches func(file string, line int) bool
	// Base is the base's commit, if it is known.
	Base string
	// NoBase says why nothing is known of the change. That is red if BaseRequired, and otherwise a warning.
	NoBase       string
	BaseRequired bool
}

func (c Change) holds(f report.Finding) bool {
	if c.Touches == nil {
		return c.NoBase == ""
	}
	return f.Placed && c.Touches(f.File, f.Line)
}

func (g rules) lacksBase() bool { return g.FailOn == FailOnChanged && g.change.NoBase != "" }

// markChanged returns the findings with those on changed lines marked, where that decides.
func (g rules) markChanged(items []report.Finding) []report.Finding {
	if g.FailOn != FailOnChanged {
		return items
	}
	items = slices.Clone(items)
	for i := range items {
		items[i].Changed = g.change.holds(items[i])
	}
	return items
}

// onChangedLines ends a sentence about all the findings with how many of them count.
func (g rules) onChangedLines(items []report.Finding) string {
	if g.FailOn != FailOnChanged || g.lacksBase() || len(items) == 0 {
		return ""
	}
	n := 0
	for _, f := range items {
		if g.forbids(f) {
			n++
		}
	}
	if n == 0 {
		return "; no error or warning is on a changed line"
	}
	return fmt.Sprintf("; fix the %d on changed lines", n)
}

// unjudgedFindings warns of the findings that passed only because it is unknown whether they are new.
func (g rules) unjudgedFindings(items []report.Finding) []string {
	if g.lacksBase() {
		return []string{fmt.Sprintf("No finding was judged, since fail_on is changed and there is no base: %s.",
			g.change.NoBase)}
	}
	unplaced := slices.DeleteFunc(slices.Clone(items), func(f report.Finding) bool {
		return f.Placed || f.Level == report.LevelNote
	})
	if g.FailOn != FailOnChanged || len(unplaced) == 0 {
		return nil
	}
	return []string{fmt.Sprintf("%s could not be judged, for want of a file of the repository "+
		"(the first names %q); have the tool write paths from the root.",
		textfmt.Count(len(unplaced), "finding"), textfmt.Line(unplaced[0].File, 200))}
}
