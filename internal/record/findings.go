package record

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/gatehouse-ci/gatehouse/gates"
	"github.com/gatehouse-ci/gatehouse/gates/report"
	"github.com/gatehouse-ci/gatehouse/internal/render/textfmt"
)

func findingsOf(row *gates.Result) (problems []Problem) {
	if row.Findings == nil {
		return nil
	}
	for _, f := range row.Findings.Items {
		issue := report.Issue{Message: f.Message, Line: f.Line}
		p := Problem{Origin: FromFinding, Level: f.Level, Changed: f.Changed, Title: cmp.Or(f.Rule, string(f.Level))}
		if f.Placed {
			issue.File = f.File
		} else {
			p.outside = f.File
		}
		p.Issues = []report.Issue{issue}
		problems = append(problems, p)
	}
	return problems
}

// Findings returns the problems that linters reported: errors, then warnings, then notes, and all that are on changed lines first.
func Findings(problems []Problem) []Problem {
	levels := []report.Level{report.LevelError, report.LevelWarning, report.LevelNote}
	findings := From(problems, FromFinding)
	slices.SortStableFunc(findings, func(p, q Problem) int { return slices.Index(levels, p.Level) - slices.Index(levels, q.Level) })
	onChanged := slices.DeleteFunc(slices.Clone(findings), func(p Problem) bool { return !p.Changed })
	return append(onChanged, slices.DeleteFunc(findings, func(p Problem) bool { return p.Changed })...)
}

// CountFindings adds up the findings of rows. It also returns how many of them the rows count and do not list.
func CountFindings(rows ...gates.Result) (sum gates.Findings, unlisted int) {
	for _, row := range rows {
		if f := row.Findings; f != nil {
			sum.Errors, sum.Warnings = sum.Errors+f.Errors, sum.Warnings+f.Warnings
			sum.Notes, sum.Suppressed = sum.Notes+f.Notes, sum.Suppressed+f.Suppressed
			unlisted += f.Errors + f.Warnings + f.Notes - len(f.Items)
		}
	}
	return sum, unlisted
}

// TallyFindings words the counts of the rows' findings, and leaves out those that are zero.
func TallyFindings(rows ...gates.Result) string {
	sum, _ := CountFindings(rows...)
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
