package view

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/gatehouse-ci/gatehouse/gates"
	"github.com/gatehouse-ci/gatehouse/gates/report"
	"github.com/gatehouse-ci/gatehouse/internal/textfmt"
)

// findingsOf returns a problem for each of a row's findings. Those that make a red gate red are its errors or,
// under fail_on: changed, its errors and warnings in the change.
func findingsOf(row *gates.Result) (problems []Problem) {
	if row.Findings == nil {
		return nil
	}
	inChange := func(f report.Finding) bool { return f.Changed && f.Level != report.LevelNote }
	byChange := slices.ContainsFunc(row.Findings.Items, inChange)
	for _, f := range row.Findings.Items {
		issue := report.Issue{Message: f.Message, Line: f.Line}
		p := Problem{Origin: FromFinding, Level: f.Level, Title: cmp.Or(f.Rule, string(f.Level))}
		p.failsGate = row.Verdict != gates.Passed && (inChange(f) || !byChange && f.Level == report.LevelError)
		if f.Placed {
			issue.File = f.File
		} else {
			p.externalFile = f.File
		}
		p.Issues = []report.Issue{issue}
		problems = append(problems, p)
	}
	return problems
}

// sortedFindings returns the problems from linters, in the order of [View.Findings].
func sortedFindings(problems []Problem) []Problem {
	levels := []report.Level{report.LevelError, report.LevelWarning, report.LevelNote}
	findings := From(problems, FromFinding)
	rank := func(p Problem) int {
		if p.failsGate {
			return -1
		}
		return slices.Index(levels, p.Level)
	}
	slices.SortStableFunc(findings, func(p, q Problem) int { return rank(p) - rank(q) })
	return findings
}

// countFindings adds up the findings of rows. It also returns how many of them the rows count and do not list.
func countFindings(rows ...gates.Result) (sum gates.Findings, unlisted int) {
	for _, row := range rows {
		if f := row.Findings; f != nil {
			sum.Errors, sum.Warnings = sum.Errors+f.Errors, sum.Warnings+f.Warnings
			sum.Notes, sum.Suppressed = sum.Notes+f.Notes, sum.Suppressed+f.Suppressed
			unlisted += f.Errors + f.Warnings + f.Notes - len(f.Items)
		}
	}
	return sum, unlisted
}

// TallyFindings returns the counts of the rows' findings as in "1 error, 2 notes", or "" if there are none.
func TallyFindings(rows ...gates.Result) string {
	sum, _ := countFindings(rows...)
	var parts []string
	for _, part := range []struct {
		n    int
		noun string
	}{{sum.Errors, "error"}, {sum.Warnings, "warning"}, {sum.Notes, "note"}} {
		if part.n > 0 {
			parts = append(parts, textfmt.Count(part.n, part.noun))
		}
	}
	if sum.Suppressed > 0 {
		parts = append(parts, fmt.Sprintf("%d suppressed", sum.Suppressed))
	}
	return strings.Join(parts, ", ")
}
