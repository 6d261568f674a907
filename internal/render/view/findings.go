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

// findingsOf returns a problem for each of a row's findings.
func findingsOf(row *gates.Result) (problems []Problem) {
	if row.Findings == nil {
		return nil
	}
	for _, f := range row.Findings.Items {
		issue := report.Issue{Message: f.Message, Line: f.Line}
		p := Problem{Origin: FromFinding, Level: f.Level, Age: f.Age, Title: cmp.Or(f.Rule, string(f.Level))}
		p.failsGate = row.Verdict != gates.Passed && row.Findings.FailOn.Forbids(f)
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

// Aside reports whether the problem is a finding that is not the change's, or is not known to be.
func (p Problem) Aside() bool { return p.Age == report.AgeOld || p.Age == report.AgeUnknown }

// A FindingList is the findings of one age that do not count.
type FindingList struct {
	// Title says how many they are, and why they do not count.
	Title    string
	Findings []Problem
}

// findingsAside lists the old findings, and then those that were not compared.
func findingsAside(all []Problem) (lists []FindingList) {
	for _, kind := range []struct {
		age       report.Age
		noun, why string
	}{
		{report.AgeOld, "old finding", ", which the base has too"},
		{report.AgeUnknown, "finding", " off the changed lines, not compared with the base"},
	} {
		own := slices.DeleteFunc(slices.Clone(all), func(p Problem) bool { return p.Age != kind.age })
		if len(own) > 0 {
			lists = append(lists, FindingList{textfmt.Count(len(own), kind.noun) + kind.why, own})
		}
	}
	return lists
}

// Files names the files that hold the findings, with how many each has, the most first.
func (l FindingList) Files() (files []string) {
	counts := map[string]int{}
	for _, p := range l.Findings {
		file := cmp.Or(p.Issues[0].File, p.externalFile, "no file")
		if counts[file] == 0 {
			files = append(files, file)
		}
		counts[file]++
	}
	slices.SortStableFunc(files, func(a, b string) int { return counts[b] - counts[a] })
	for i, file := range files {
		files[i] = fmt.Sprintf("%s (%d)", file, counts[file])
	}
	return files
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
			sum.Notes, sum.Suppressed, sum.Old = sum.Notes+f.Notes, sum.Suppressed+f.Suppressed, sum.Old+f.Old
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
	if sum.Old > 0 && len(parts) > 0 {
		parts[len(parts)-1] += fmt.Sprintf(" (%d old)", sum.Old)
	}
	if sum.Suppressed > 0 {
		parts = append(parts, fmt.Sprintf("%d suppressed", sum.Suppressed))
	}
	return strings.Join(parts, ", ")
}
