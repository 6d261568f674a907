package page

import (
	"cmp"
	"slices"

	"github.com/gatehouse-ci/gatehouse/gates"
	"github.com/gatehouse-ci/gatehouse/gates/report"
	"github.com/gatehouse-ci/gatehouse/internal/record"
	"github.com/gatehouse-ci/gatehouse/internal/render/view"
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
	Earlier  bool
	Commands []view.Command
}

// HasRunner reports whether the row is a gate, and so may have an exit code.
func (g gate) HasRunner() bool { return view.IsGate(g.Result) }

// ErrorCards returns what went wrong in the gate outside any test.
func (g gate) ErrorCards() []*errorCard {
	return errorCardsOf(view.Of(&record.Record{Gates: []gates.Result{g.Result}}).Problems)
}

// EvidenceText says in a few words what the verdict rests on.
func (g gate) EvidenceText() string {
	switch examined := view.Examined(g.Result); {
	case g.Verdict == unfinished:
		return "no evidence yet"
	case examined != "":
		return examined
	case g.Evidence == gates.Counted:
		return plural(g.Counts.Total-view.NotLoaded(g.Result), "test") + " counted"
	case g.Evidence == gates.Linted:
		return "findings: " + cmp.Or(view.TallyFindings(g.Result), "none")
	default:
		return evidenceText(g.Ruling)
	}
}

// Tally returns the counts of the gate's tests as text.
func (g gate) Tally() string { return inWords(g.Counts, view.NotLoaded(g.Result)) }

func evidenceText(r gates.Ruling) string {
	switch {
	case r.Evidence == gates.Counted:
		return plural(r.Counts.Total, "test") + " counted"
	case r.Evidence == gates.Linted:
		return "findings"
	case r.Evidence == gates.Uncounted:
		return "uncounted files of an unknown format"
	case view.ExitCodeDecided(r):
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

// EvidenceText says in a few words what the verdict rests on.
func (p part) EvidenceText() string { return evidenceText(p.Ruling) }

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
	order := []report.Class{report.Malformed, report.Whole, report.Findings, report.Coverage, report.Other}
	return excerptOf(slices.SortedStableFunc(slices.Values(g.Files), func(a, b gates.File) int {
		return cmp.Compare(slices.Index(order, a.Class), slices.Index(order, b.Class))
	}))
}

// IgnoredRows lists the paths that were left alone.
func (g gate) IgnoredRows() excerpt[gates.Ignored] { return excerptOf(g.Ignored) }

// ArtifactRows lists the artifacts.
func (g gate) ArtifactRows() excerpt[string] { return excerptOf(g.Artifacts) }

// WarningRows lists the warnings.
func (g gate) WarningRows() excerpt[string] { return excerptOf(g.Warnings) }
