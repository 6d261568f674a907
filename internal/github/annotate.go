package github

import (
	"fmt"
	"path"
	"strconv"
	"strings"

	"github.com/sethvargo/go-githubactions"

	"github.com/gatehouse-ci/gatehouse/gates/report"
	"github.com/gatehouse-ci/gatehouse/internal/record"
	"github.com/gatehouse-ci/gatehouse/internal/render/summary"
	"github.com/gatehouse-ci/gatehouse/internal/textfmt"
)

// The runner shows ten annotations of each level for a step, and cuts each at 4,096 UTF-16 units.
const (
	allowance    = 10
	messageRunes = 2000
)

// logLines is how much of the end of a log follows a gate's own message.
const logLines = 5

// An Annotation is a remark on a line, on a file, or on the run.
type Annotation struct {
	Title, Message string
	// File is relative to the repository.
	File         string
	Line, Column int
	// EndLine is the last line of a range.
	EndLine int
}

// Errors annotates the first few, and says how many more there are.
func (s *Step) Errors(list []Annotation) {
	s.annotate("error", list)
	if more := len(list) - allowance; more > 0 {
		s.annotate("notice", []Annotation{{Title: "gatehouse", Message: fmt.Sprintf("%d more than a step can annotate; see the job summary.", more)}})
	}
}

// Warn annotates the run with a warning.
func (s *Step) Warn(text string) {
	s.annotate("warning", []Annotation{{Title: "gatehouse", Message: text}})
}

func (s *Step) annotate(level string, list []Annotation) {
	for _, a := range list[:min(len(list), allowance)] {
		properties := githubactions.CommandProperties{"title": harmless(textfmt.Line(a.Title, 250))}
		if a.File != "" {
			properties["file"] = harmless(a.File)
			if a.Line > 0 {
				properties["line"] = strconv.Itoa(a.Line)
			}
			if a.EndLine > 0 {
				properties["endLine"] = strconv.Itoa(a.EndLine)
			}
			if a.Column > 0 {
				properties["col"] = strconv.Itoa(a.Column)
			}
		}
		message := harmless(textfmt.Cut(strings.TrimSpace(textfmt.Clean(a.Message)), messageRunes))
		s.action.IssueCommand(&githubactions.Command{Name: level, Message: message, Properties: properties})
	}
}

// annotateRun gives each level's allowance first to what is about the run, and then to findings.
func (s *Step) annotateRun(rec *record.Record) {
	var red []record.Problem
	warnings, notices := warningsOf(rec), reusedOf(rec)
	for _, p := range rec.Problems() {
		switch {
		case p.Red():
			red = append(red, p)
		case p.Level == report.LevelNote:
			notices = append(notices, annotationOf(p))
		default:
			warnings = append(warnings, annotationOf(p))
		}
	}
	missedErrors, missedWarnings := missedLinesOf(rec)
	s.Errors(append(errorsOf(rec, red), missedErrors...))
	s.annotate("warning", append(warnings, missedWarnings...))
	s.weakened(rec)
	s.annotate("notice", notices[:min(len(notices), allowance-2)]) // Errors and weakened may each have taken one
}

// reusedOf names all the gates that were reused, in one annotation.
func reusedOf(rec *record.Record) []Annotation {
	var lines []string
	for _, g := range record.Groups(rec.Gates) {
		for _, reused := range g.Reused() {
			lines = append(lines, g.Name+": "+reused)
		}
	}
	if len(lines) == 0 {
		return nil
	}
	return []Annotation{{Title: textfmt.Count(rec.CountReused(), "gate") + " reused", Message: strings.Join(lines, "\n")}}
}

// errorsOf returns the annotations of all that is red. Each line gets one before any line gets a second.
func errorsOf(rec *record.Record, problems []record.Problem) []Annotation {
	var first, further []Annotation
	if len(rec.Issues) > 0 { // as one, which leaves the rest to the gates
		var messages []string
		for _, issue := range rec.Issues {
			messages = append(messages, issue.Message)
		}
		first = append(first, Annotation{Title: string(rec.Issues[0].Kind), Message: strings.Join(messages, "\n")})
	}
	annotated := map[string]bool{}
	for _, p := range problems {
		if place := p.Place(); place != "" && annotated[place] {
			further = append(further, annotationOf(p))
		} else {
			first, annotated[place] = append(first, annotationOf(p)), true
		}
	}
	if *rec.ExitCode == record.ExitNothing && len(first) == 0 {
		return []Annotation{{Title: "gatehouse", Message: "There was nothing to judge."}}
	}
	return append(first, further...)
}

func annotationOf(p record.Problem) Annotation {
	issue := p.Issues[0]
	a := Annotation{Title: p.Gates + ": " + p.Title, Message: record.Explain(issue), File: issue.File, Line: issue.Line}
	switch p.Origin {
	case record.FromLog:
		a.Message += "\n" + issue.Detail
	case record.FromVerdict:
		a.Message += "\n" + textfmt.LastLines(issue.Detail, logLines)
	}
	return a
}

func warningsOf(rec *record.Record) (warnings []Annotation) {
	for _, warning := range rec.Warnings {
		warnings = append(warnings, Annotation{Title: "gatehouse", Message: warning})
	}
	for _, g := range record.Groups(rec.Gates) {
		for _, warning := range g.Warnings() {
			warnings = append(warnings, Annotation{Title: g.Name, Message: warning})
		}
	}
	return warnings
}

// Publish gives the runner a concluded record: its annotations, summary and outputs.
// reports is the folder that holds it, from the workspace, or "" if none does.
func (s *Step) Publish(rec *record.Record, reports string) {
	s.annotateRun(rec)
	s.Summarize(func(limit int) string { return summary.Run(rec, reports, limit) })

	s.Output("verdict", string(*rec.Verdict))
	s.Output("complete", strconv.FormatBool(rec.Complete))
	s.Output("exploratory", strconv.FormatBool(rec.Exploratory))
	s.Output("total", strconv.Itoa(rec.Counts.Total))
	s.Output("passed", strconv.Itoa(rec.Counts.Passed))
	s.Output("failed", strconv.Itoa(rec.Counts.Failed))
	s.Output("errored", strconv.Itoa(rec.Counts.Errored))
	s.Output("skipped", strconv.Itoa(rec.Counts.Skipped))
	s.Output("flaky", strconv.Itoa(rec.Counts.Flaky))
	s.Output("reused", strconv.Itoa(rec.CountReused()))
	s.outputCoverage(rec)
	if reports != "" {
		s.Output("record", path.Join(reports, record.FileName(rec.Exploratory)))
		s.Output("reports", reports)
	}
}
