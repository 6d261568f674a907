package page

import (
	"cmp"
	"slices"

	"github.com/gatehouse-ci/gatehouse/gates"
	"github.com/gatehouse-ci/gatehouse/gates/report"
	"github.com/gatehouse-ci/gatehouse/internal/record"
)

// maxRows bounds each list that is written as markup. An Allure runner leaves a file for every case.
const maxRows = 250

// An excerpt is the start of a list, and says how much it leaves out.
type excerpt[T any] struct {
	Shown []T
	More  int
}

func excerptOf[T any](list []T) excerpt[T] {
	n := min(len(list), maxRows)
	return excerpt[T]{list[:n], len(list) - n}
}

// A gate is a result, arranged for the template.
type gate struct {
	gates.Result
	// Earlier is true for a result that another call left behind.
	Earlier bool
}

// IsNotes reports whether this is the release-notes check, which has no runner.
func (g gate) IsNotes() bool { return g.Name == record.NotesRow }

// HasTrouble reports whether the gate has something to show that belongs to no case.
func (g gate) HasTrouble() bool { return len(g.RunErrors) > 0 || g.LogTail != "" }

// Grounds says in a few words what the verdict rests on.
func (g gate) Grounds() string {
	switch {
	case g.Verdict == unfinished:
		return "no evidence yet"
	case g.IsNotes() && g.Verdict != gates.NotRun:
		return "the page, tags and history"
	default:
		return groundsOf(g.Ruling)
	}
}

func groundsOf(r gates.Ruling) string {
	switch {
	case r.Evidence == gates.Counted:
		return plural(r.Counts.Total, "test") + " counted"
	case r.Evidence == gates.Uncounted:
		return "uncounted files of an unknown format"
	case record.ExitCodeDecided(r):
		return "the exit code alone"
	default:
		return "no evidence"
	}
}

// PartVerdicts counts the parts by verdict.
func (g gate) PartVerdicts() []tally {
	verdicts := make([]gates.Verdict, len(g.Parts))
	for i, p := range g.Parts {
		verdicts[i] = p.Verdict
	}
	return tallyVerdicts(verdicts)
}

// A part is a part's result, arranged for the template.
type part struct{ gates.Part }

// Grounds says in a few words what the verdict rests on.
func (p part) Grounds() string { return groundsOf(p.Ruling) }

// PartRows lists the parts, worst first, so that a cut falls among those that passed.
func (g gate) PartRows() excerpt[part] {
	parts := make([]part, len(g.Parts))
	for i, p := range g.Parts {
		parts[i] = part{p}
	}
	slices.SortStableFunc(parts, func(p, q part) int { return worstFirst(p.Verdict, q.Verdict) })
	return excerptOf(parts)
}

// FileRows lists the harvested files, broken ones first.
func (g gate) FileRows() excerpt[gates.File] {
	order := []report.Class{report.Malformed, report.Whole, report.Other}
	return excerptOf(slices.SortedStableFunc(slices.Values(g.Files), func(a, b gates.File) int {
		return cmp.Compare(slices.Index(order, a.Class), slices.Index(order, b.Class))
	}))
}

// IgnoredRows lists the paths that were left alone.
func (g gate) IgnoredRows() excerpt[gates.Ignored] { return excerptOf(g.Ignored) }

// ErrorRows lists the failures that belong to no case.
func (g gate) ErrorRows() excerpt[report.Issue] { return excerptOf(g.RunErrors) }

// WarningRows lists the warnings.
func (g gate) WarningRows() excerpt[string] { return excerptOf(g.Warnings) }
