package github

import (
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/sethvargo/go-githubactions"

	"github.com/gatehouse-ci/gatehouse/gates/report"
	"github.com/gatehouse-ci/gatehouse/internal/record"
	"github.com/gatehouse-ci/gatehouse/internal/render/summary"
	"github.com/gatehouse-ci/gatehouse/internal/render/view"
	"github.com/gatehouse-ci/gatehouse/internal/textfmt"
)

// The runner shows ten annotations of each level for a step, and cuts each at 4,096 UTF-16 units.
const (
	maxAnnotations = 10
	messageRunes   = 2000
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
	if more := len(list) - maxAnnotations; more > 0 {
		message := fmt.Sprintf("%d more than a step can annotate; see the job summary.", more)
		s.annotate("notice", []Annotation{{Title: "gatehouse", Message: message}})
	}
}

// Warn annotates the run with a warning.
func (s *Step) Warn(text string) {
	s.annotate("warning", []Annotation{{Title: "gatehouse", Message: text}})
}

func (s *Step) annotate(level string, list []Annotation) {
	for _, a := range list[:min(len(list), maxAnnotations)] {
		properties := githubactions.CommandProperties{"title": escapeLegacyCommands(textfmt.Line(a.Title, 250))}
		if a.File != "" {
			properties["file"] = escapeLegacyCommands(a.File)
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
		message := escapeLegacyCommands(textfmt.Cut(strings.TrimSpace(textfmt.Clean(a.Message)), messageRunes))
		s.action.IssueCommand(&githubactions.Command{Name: level, Message: message, Properties: properties})
	}
}

// annotateRun annotates a run. Within each level, what is about the run comes before a linter's findings.
func (s *Step) annotateRun(v *view.View) {
	var red []view.Problem
	warnings, notices := slices.Concat(flakyOf(v), warningsOf(v), survivorsOf(v)), reusedOf(v)
	for _, p := range v.Problems {
		switch {
		case p.Red() && !p.Optional():
			red = append(red, p)
		case p.Level == report.LevelNote:
			notices = append(notices, annotationOf(v, p))
		default:
			warnings = append(warnings, annotationOf(v, p))
		}
	}
	missedErrors, missedWarnings := missedLinesOf(v.Changed)
	s.Errors(append(errorsOf(v, red), missedErrors...))
	s.annotate("warning", append(warnings, missedWarnings...))
	s.weakened(v.Guard)
	// Errors and weakened may each have used one notice.
	s.annotate("notice", notices[:min(len(notices), maxAnnotations-2)])
}

func survivorsOf(v *view.View) (all []Annotation) {
	for _, s := range v.Survivors {
		all = append(all, Annotation{
			Title: "a mutant survived", File: s.File, Line: s.Line, Message: view.NoTestNoticed + "\n" + s.Diff(),
		})
	}
	return all
}

// reusedOf names all the gates that were reused, in one annotation.
func reusedOf(v *view.View) []Annotation {
	if v.ReusedCount == 0 {
		return nil
	}
	title := textfmt.Count(v.ReusedCount, "gate") + " reused"
	return []Annotation{{Title: title, Message: strings.Join(v.ReusedLines(), "\n")}}
}

// flakyOf names all the flaky tests, in one annotation.
func flakyOf(v *view.View) []Annotation {
	if len(v.Flaky) == 0 {
		return nil
	}
	message := "Passed after failing:\n" + textfmt.List(v.Flaky, maxAnnotations, "\n")
	return []Annotation{{Title: textfmt.Count(len(v.Flaky), "flaky test"), Message: message}}
}

// errorsOf returns the annotations of all that is red. Each line gets one before any line gets a second.
func errorsOf(v *view.View, problems []view.Problem) []Annotation {
	var first, further []Annotation
	if len(v.Issues) > 0 { // as one, which leaves the rest to the gates
		var messages []string
		for _, issue := range v.Issues {
			messages = append(messages, issue.Message)
		}
		first = append(first, Annotation{Title: string(v.Issues[0].Kind), Message: strings.Join(messages, "\n")})
	}
	annotated := map[string]bool{}
	for _, p := range problems {
		if place := p.Place(); place != "" && annotated[place] {
			further = append(further, annotationOf(v, p))
		} else {
			first, annotated[place] = append(first, annotationOf(v, p)), true
		}
	}
	if v.NothingToJudge && len(first) == 0 {
		return []Annotation{{Title: "gatehouse", Message: "There was nothing to judge."}}
	}
	return append(first, further...)
}

func annotationOf(v *view.View, p view.Problem) Annotation {
	issue := p.Issues[0]
	a := Annotation{Title: p.Gates + ": " + p.Title, Message: view.Explain(issue), File: issue.File, Line: issue.Line}
	switch p.Origin {
	case view.FromLog:
		a.Message += "\n" + issue.Detail
	case view.FromPatch:
		a.Message, a.EndLine = "The runner makes this edit:\n"+issue.Message, p.EndLine
		if apply := v.Apply(p); apply != "" {
			a.Message = fmt.Sprintf("The runner makes this edit, and so does %s:\n%s", apply, issue.Message)
		}
	case view.FromVerdict:
		a.Message += "\n" + textfmt.LastLines(issue.Detail, logLines)
	}
	return a
}

func warningsOf(v *view.View) (warnings []Annotation) {
	if v.Headline.Exceptions != "" {
		warnings = append(warnings, Annotation{Title: "gatehouse", Message: v.Headline.Title()})
	}
	for _, warning := range v.Warnings {
		warnings = append(warnings, Annotation{Title: "gatehouse", Message: warning})
	}
	for _, g := range v.Groups {
		for _, warning := range g.Warnings() {
			warnings = append(warnings, Annotation{Title: g.Name, Message: warning})
		}
	}
	return warnings
}

// Publish gives the runner a concluded record: its annotations, summary and outputs.
// reports is the folder that holds it, from the workspace, or "" if none does.
func (s *Step) Publish(rec *record.Record, reports string) {
	v := view.Of(rec)
	s.annotateRun(v)
	s.Summarize(func(limit int) string { return summary.RunView(v, reports, limit) })

	s.Output("verdict", string(*v.Verdict))
	s.Output("complete", strconv.FormatBool(v.Complete))
	s.Output("exploratory", strconv.FormatBool(v.Exploratory))
	s.Output("total", strconv.Itoa(v.Counts.Total))
	s.Output("passed", strconv.Itoa(v.Counts.Passed))
	s.Output("failed", strconv.Itoa(v.Counts.Failed))
	s.Output("errored", strconv.Itoa(v.Counts.Errored))
	s.Output("skipped", strconv.Itoa(v.Counts.Skipped))
	s.Output("flaky", strconv.Itoa(v.Counts.Flaky))
	s.Output("reused", strconv.Itoa(v.ReusedCount))
	s.outputCoverage(v)
	if reports != "" {
		s.Output("record", path.Join(reports, v.RecordFile))
		s.Output("reports", reports)
	}
}
