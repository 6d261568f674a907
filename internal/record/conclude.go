package record

import (
	"crypto/rand"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/gatehouse-ci/gatehouse/gates"
	"github.com/gatehouse-ci/gatehouse/internal/version"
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

// New begins the record of a call that is to judge the named rows.
func New(selected ...string) *Record {
	return &Record{
		Schema: Schema, ID: NewID(), Version: version.String(), Started: time.Now(),
		Selected: append([]string{}, selected...), Issues: []Issue{}, Warnings: []string{}, Gates: []gates.Result{},
	}
}

// Add puts in a row, and keeps the rows in the order in which they were selected.
func (r *Record) Add(row gates.Result) {
	later := r.Selected[slices.Index(r.Selected, row.Name)+1:]
	at := len(r.Gates)
	for at > 0 && slices.Contains(later, r.Gates[at-1].Name) {
		at--
	}
	r.Gates, r.Counts = slices.Insert(r.Gates, at, row), r.Counts.Plus(row.Counts)
	r.Dirty = r.Dirty || row.Dirty
}

// Row returns the row of a name, if the record has it.
func (r *Record) Row(name string) (gates.Result, bool) {
	if i := slices.IndexFunc(r.Gates, func(row gates.Result) bool { return row.Name == name }); i >= 0 {
		return r.Gates[i], true
	}
	return gates.Result{}, false
}

// RowOfKind returns the row of a check, if the record has it.
func (r *Record) RowOfKind(kind gates.Kind) (gates.Result, bool) {
	if i := slices.IndexFunc(r.Gates, func(row gates.Result) bool { return row.Kind == kind }); i >= 0 {
		return r.Gates[i], true
	}
	return gates.Result{}, false
}

// Deselect takes a row off those that the call is to judge.
func (r *Record) Deselect(name string) {
	r.Selected = slices.DeleteFunc(r.Selected, func(selected string) bool { return selected == name })
}

// Warn adds a warning, unless the record has it already.
func (r *Record) Warn(format string, args ...any) {
	if warning := fmt.Sprintf(format, args...); !slices.Contains(r.Warnings, warning) {
		r.Warnings = append(r.Warnings, warning)
	}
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

// Conclude gives the verdict on the whole call from its rows and issues.
// It may be called again when an issue is added.
func (r *Record) Conclude() {
	verdict := gates.Passed
	// known is Complete for the rows that decide.
	known := len(r.Gates) == len(r.Selected) && !r.has(BadShare) && !r.has(Interrupted)
	r.Complete, r.OptionalFailed, r.Skipped = known, nil, nil
	for _, row := range r.Gates {
		r.Complete, known = r.Complete && row.Complete, known && (row.Complete || !row.Decides())
		switch {
		case row.Reason == gates.ReasonSkipped:
			r.Skipped = append(r.Skipped, row.Name)
		case row.HeldBack(): // another is red already
		case row.Optional && row.Verdict != gates.Passed:
			r.OptionalFailed = append(r.OptionalFailed, row.Name)
		case row.Verdict.Above(verdict):
			verdict = row.Verdict
		}
	}
	nothing := r.nothingToJudge()
	if verdict == gates.Passed && (len(r.Issues) > 0 || !known || nothing) {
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
	r.Coverage = totals(CoverageOf(r.Gates))
	r.Verdict, r.ExitCode, r.Seconds = &verdict, &code, SecondsSince(r.Started)
}

// nothingToJudge reports whether nothing was selected or all was skipped, or the discovery of every gate
// came back empty.
func (r *Record) nothingToJudge() bool {
	if len(r.Selected) == len(r.Skipped) {
		return r.Shard == nil || len(r.Shard.Work) == len(r.Skipped)
	}
	rows := slices.DeleteFunc(slices.Clone(r.Gates), func(row gates.Result) bool {
		return row.Reason == gates.ReasonSkipped
	})
	if len(rows) == 1 && rows[0].Kind == gates.KindChange { // there is no gate
		return rows[0].Verdict == gates.Passed
	}
	empty := 0
	for _, row := range rows {
		if row.Reason == gates.ReasonNoTests && row.Evidence == gates.NoEvidence && !row.Optional {
			empty++
		} else if row.Kind == gates.KindGate || row.Verdict != gates.Passed {
			return false
		}
	}
	return empty > 0
}
