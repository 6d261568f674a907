package gates

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/gatehouse-ci/gatehouse/gates/report"
	"github.com/gatehouse-ci/gatehouse/internal/evidence"
	"github.com/gatehouse-ci/gatehouse/internal/textfmt"
)

const mostFindings = 10_000

var levels = []report.Level{report.LevelError, report.LevelWarning, report.LevelNote}

// findingsOf counts findings, or returns nil if no findings file was read.
func findingsOf(found evidence.Findings) *Findings {
	if !found.Read {
		return nil
	}
	f := &Findings{Suppressed: found.Suppressed, Items: firstFindings(found.Items), All: found.Items}
	for _, item := range found.Items {
		if item.Age == report.AgeOld {
			f.Old++
		}
		switch item.Level {
		case report.LevelError:
			f.Errors++
		case report.LevelWarning:
			f.Warnings++
		default:
			f.Notes++
		}
	}
	return f
}

// firstFindings returns those that a record has room for: first the new ones, and then errors first.
func firstFindings(items []report.Finding) []report.Finding {
	items = append([]report.Finding{}, items...)
	rank := func(f report.Finding) int {
		if f.Age == report.AgeNew {
			return slices.Index(levels, f.Level) - len(levels)
		}
		return slices.Index(levels, f.Level)
	}
	slices.SortStableFunc(items, func(a, b report.Finding) int { return rank(a) - rank(b) })
	return slices.Clone(items[:min(len(items), mostFindings)])
}

// plus returns the findings of two parts together. Either may be nil.
func (f *Findings) plus(g *Findings) *Findings {
	if f == nil || g == nil {
		return cmp.Or(f, g)
	}
	return &Findings{
		Errors: f.Errors + g.Errors, Warnings: f.Warnings + g.Warnings, Notes: f.Notes + g.Notes,
		Suppressed: f.Suppressed + g.Suppressed, Old: f.Old + g.Old, FailOn: f.FailOn,
		Items: firstFindings(slices.Concat(f.Items, g.Items)), All: append(slices.Clip(f.All), g.All...),
	}
}

// tally says how many there are, as in "2 errors, 1 warning".
func (f *Findings) tally() string {
	var counts []string
	for i, n := range []int{f.Errors, f.Warnings, f.Notes} {
		if n > 0 {
			counts = append(counts, textfmt.Count(n, string(levels[i])))
		}
	}
	text := cmp.Or(strings.Join(counts, ", "), "no findings")
	if f.Suppressed > 0 {
		text += fmt.Sprintf(" (%d suppressed)", f.Suppressed)
	}
	return text
}

// Forbids reports whether a finding makes a gate red.
func (on FailOn) Forbids(f report.Finding) bool {
	switch on {
	case FailOnNever:
		return false
	case FailOnWarning:
		return f.Level != report.LevelNote
	case FailOnChanged:
		return f.Level != report.LevelNote && f.Age == report.AgeNew
	}
	return f.Level == report.LevelError
}

func (g rules) failOn() FailOn { return cmp.Or(g.FailOn, FailOnError) }
