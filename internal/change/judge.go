package change

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gatehouse-ci/gatehouse/gates"
	"github.com/gatehouse-ci/gatehouse/internal/manifest"
	"github.com/gatehouse-ci/gatehouse/internal/record"
	"github.com/gatehouse-ci/gatehouse/internal/textfmt"
)

// Facts is all that the verdict on a change rests on.
type Facts struct {
	Change *Change
	// Manifest has no Change section if only the base's manifest asks for the guard.
	Manifest *manifest.Manifest
	// Rows holds the results of the gates.
	Rows []gates.Result
	// Files lists the repository's files, if they are known.
	Files []string
	// Guard is nil if the guard is off.
	Guard *Guard
}

func (f Facts) scope() Scope { return ScopeOf(f.Change, f.Manifest) }

// ScopeOf returns what a manifest calls code and tests.
func ScopeOf(c *Change, m *manifest.Manifest) Scope {
	if m.Change == nil {
		return Scope{Dir: c.Dir}
	}
	return Scope{c.Dir, m.Change.Code, m.Change.Tests}
}

// An outcome is what one check of the change decided.
type outcome struct {
	Verdict  gates.Verdict
	Reason   gates.Reason
	Message  string
	Warnings []string
}

// Record returns what any run knows of a change before it is judged.
func (c *Change) Record() *record.Change {
	return &record.Change{Base: c.Base, Files: len(c.Files), Weakened: []record.Weakening{},
		ChangedCoverage: record.ChangedCoverage{Missed: []record.LineRange{}, Unmeasured: []string{}}}
}

// Judge gives the verdict on a change, and the detail behind it.
func Judge(f Facts) (gates.Ruling, *record.Change) {
	rec := f.Change.Record()
	var outcomes []outcome
	if f.Manifest.Change != nil && len(f.Manifest.CoverageGates()) > 0 {
		outcomes = append(outcomes, coverage(f, rec))
	}
	if f.Manifest.Change != nil && f.Manifest.Change.MinCoverage != nil && f.Files != nil && !slices.ContainsFunc(f.Files, f.scope().IsCode) {
		outcomes = append(outcomes, outcome{Verdict: gates.Failed, Reason: gates.ReasonCoverage,
			Message: "No file is in change.code and outside change.tests, so min_coverage could never fail; check those paths."})
	}
	if f.Guard != nil {
		outcomes = append(outcomes, guard(f, rec))
	}
	if len(outcomes) == 0 {
		outcomes = []outcome{{Verdict: gates.Passed, Message: fmt.Sprintf(
			"%s changed. Nothing was checked; guard and min_coverage ask for that.", textfmt.Count(rec.Files, "file"))}}
	}
	ruling := join(outcomes)
	ruling.Warnings = append(ruling.Warnings, slices.Concat(unmatchedWarnings(f), unseenWarnings(f))...)
	return ruling, rec
}

// join puts a check that failed before one that could not be made, since the failure is known whatever the other would say.
func join(outcomes []outcome) gates.Ruling {
	order := []gates.Verdict{gates.Failed, gates.NotRun, gates.Passed}
	slices.SortStableFunc(outcomes, func(a, b outcome) int { return slices.Index(order, a.Verdict) - slices.Index(order, b.Verdict) })
	r := gates.Ruling{Verdict: outcomes[0].Verdict, Reason: outcomes[0].Reason, Complete: true, Evidence: gates.NoEvidence, Warnings: []string{}}
	var messages []string
	for _, o := range outcomes {
		messages, r.Warnings = append(messages, o.Message), append(r.Warnings, o.Warnings...)
		r.Complete = r.Complete && o.Verdict != gates.NotRun
	}
	r.Message = strings.Join(messages, " ")
	return r
}
