package view

import (
	"cmp"

	"github.com/gatehouse-ci/gatehouse/gates"
	"github.com/gatehouse-ci/gatehouse/gates/report"
	"github.com/gatehouse-ci/gatehouse/internal/record"
)

// A check describes a kind of row that gatehouse judges itself, with no runner.
type check struct {
	// evidence says what its verdict rests on.
	evidence string
	// examined says what it looked at, and applies only to a row for which wasMade is true.
	examined string
	wasMade  func(gates.Result) bool
	// problems, if set, returns the problems of a red row from the detail in the record.
	problems func(*record.Record) []Problem
}

var checks = map[gates.Kind]check{
	gates.KindReleaseNotes: {
		evidence: "git tags and history",
		examined: "the page, tags and history",
		wasMade:  func(row gates.Result) bool { return row.Verdict != gates.NotRun },
		problems: notesProblems,
	},
	gates.KindChange: {
		evidence: "the working tree against its base",
		examined: "the working tree against its base",
		wasMade:  func(row gates.Result) bool { return row.Complete },
	},
}

// IsGate reports whether a row is a gate of the manifest, and not a check that gatehouse makes itself.
func IsGate(row gates.Result) bool { return row.Kind == gates.KindGate }

// Examined says what a check looked at. It returns "" for a gate, and for a check that was not made.
func Examined(row gates.Result) string {
	if c, ok := checks[row.Kind]; ok && c.wasMade(row) {
		return c.examined
	}
	return ""
}

// checkProblems returns the problems of a red check, or nil for a gate.
func checkProblems(rec *record.Record, row *gates.Result) []Problem {
	if problems := checks[row.Kind].problems; problems != nil {
		return problems(rec)
	}
	return nil
}

func notesProblems(rec *record.Record) (problems []Problem) {
	if rec.Notes == nil {
		return nil
	}
	for _, f := range rec.Notes.Findings {
		problems = append(problems, Problem{
			Origin: FromNotes,
			Title:  cmp.Or(f.Ticket, f.Version, string(f.Kind)),
			Issues: []report.Issue{{Message: f.Message, File: rec.Notes.Page, Line: f.Line}},
		})
	}
	return problems
}
