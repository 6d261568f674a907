package record

import (
	"crypto/rand"
	"slices"
	"strings"
	"time"

	"github.com/gatehouse-ci/gatehouse/gates"
	"github.com/gatehouse-ci/gatehouse/gates/report"
	"github.com/gatehouse-ci/gatehouse/internal/version"
	"github.com/gatehouse-ci/gatehouse/releasenotes"
)

// The exit codes.
const (
	ExitPassed      = 0
	ExitRed         = 1
	ExitUsage       = 2
	ExitNothing     = 3
	ExitInterrupted = 130
)

// NewID returns an id for a call.
func NewID() string { return strings.ToLower(rand.Text()[:12]) }

// New begins the record of a call that is to rule on the named rows.
func New(selected ...string) *Record {
	return &Record{
		Schema: Schema, ID: NewID(), Version: version.String(), Started: time.Now(),
		Selected: append([]string{}, selected...), Issues: []Issue{}, Warnings: []string{}, Gates: []gates.Result{},
	}
}

// Add puts in a row, and keeps the rows in the order in which they were selected.
func (r *Record) Add(row gates.Result) {
	r.Gates = append(r.Gates, row)
	slices.SortStableFunc(r.Gates, func(a, b gates.Result) int {
		return slices.Index(r.Selected, a.Name) - slices.Index(r.Selected, b.Name)
	})
	r.Counts = r.Counts.Plus(row.Counts)
}

// AddNotes puts in the row for a check of the release notes.
func (r *Record) AddNotes(notes releasenotes.Report, started time.Time) {
	row := gates.Result{Name: NotesRow, Kind: gates.KindReleaseNotes, Started: started, Seconds: SecondsSince(started), Cases: []report.Case{}, Ruling: gates.Ruling{
		Verdict: gates.Failed, Reason: gates.Reason(notes.Reason), Message: notes.Message,
		Complete: notes.Reason != releasenotes.ReasonNothingToCheck, Evidence: gates.NoEvidence, Warnings: []string{},
	}}
	if notes.Passed() {
		row.Verdict = gates.Passed
	}
	r.Notes = &notes
	r.Add(row)
}

// SecondsSince measures a time as a record holds it.
func SecondsSince(start time.Time) float64 { return float64(time.Since(start).Milliseconds()) / 1000 }

// Raise adds an issue, unless the record has it already.
func (r *Record) Raise(kind IssueKind, message string) {
	if issue := (Issue{kind, message}); !slices.Contains(r.Issues, issue) {
		r.Issues = append(r.Issues, issue)
	}
}

func (r *Record) has(kind IssueKind) bool {
	return slices.ContainsFunc(r.Issues, func(issue Issue) bool { return issue.Kind == kind })
}

// Conclude rules on the whole call from its rows and issues. It may be called again when an issue is added.
func (r *Record) Conclude() {
	verdict := gates.Passed
	r.Complete = len(r.Gates) == len(r.Selected) && !r.has(BadShare) && !r.has(Interrupted)
	for _, row := range r.Gates {
		r.Complete = r.Complete && row.Complete
		// A gate that was held back says nothing new: the one that it needed is red already.
		if row.Reason != gates.ReasonNeeds && row.Verdict.Above(verdict) {
			verdict = row.Verdict
		}
	}
	nothing := r.nothingToRuleOn()
	if verdict == gates.Passed && (len(r.Issues) > 0 || !r.Complete || nothing) {
		verdict = gates.Failed
	}
	code := ExitRed
	switch {
	case r.has(Interrupted):
		code = ExitInterrupted
	case verdict == gates.Passed:
		code = ExitPassed
	case nothing && len(r.Issues) == 0:
		code = ExitNothing
	}
	r.Verdict, r.ExitCode, r.Seconds = &verdict, &code, SecondsSince(r.Started)
}

// nothingToRuleOn reports whether nothing was selected, or the discovery of every gate came back empty.
func (r *Record) nothingToRuleOn() bool {
	if len(r.Selected) == 0 {
		return r.Shard == nil || len(r.Shard.Work) == 0
	}
	empty := 0
	for _, row := range r.Gates {
		if row.Reason == gates.ReasonNoTests && row.Evidence == gates.NoEvidence {
			empty++
		} else if row.Name != NotesRow || row.Verdict != gates.Passed {
			return false
		}
	}
	return empty > 0
}
