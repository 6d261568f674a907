package github

import (
	"fmt"
	"path"
	"strconv"
	"strings"

	"github.com/sethvargo/go-githubactions"

	"github.com/gatehouse-ci/gatehouse/internal/record"
	"github.com/gatehouse-ci/gatehouse/internal/render/summary"
	"github.com/gatehouse-ci/gatehouse/internal/render/textfmt"
)

// The runner shows ten annotations of each level for a step, and cuts each at 4,096 UTF-16 units.
const (
	allowance    = 10
	messageRunes = 2000
)

// An Annotation is a remark on a line, on a file, or on the run.
type Annotation struct {
	Title, Message string
	// File is relative to the repository.
	File         string
	Line, Column int
}

// Errors annotates the first few, and says how many more there are.
func (s *Step) Errors(list []Annotation) {
	s.annotate("error", list)
	if more := len(list) - allowance; more > 0 {
		s.annotate("notice", []Annotation{{Title: "gatehouse", Message: fmt.Sprintf("%d more than a step can annotate; see the job summary.", more)}})
	}
}

func (s *Step) annotate(level string, list []Annotation) {
	for _, a := range list[:min(len(list), allowance)] {
		properties := githubactions.CommandProperties{"title": harmless(textfmt.Line(a.Title, 250))}
		if a.File != "" {
			properties["file"] = harmless(a.File)
			if a.Line > 0 {
				properties["line"] = strconv.Itoa(a.Line)
			}
			if a.Column > 0 {
				properties["col"] = strconv.Itoa(a.Column)
			}
		}
		message := harmless(textfmt.Cut(strings.TrimSpace(textfmt.Clean(a.Message)), messageRunes))
		s.action.IssueCommand(&githubactions.Command{Name: level, Message: message, Properties: properties})
	}
}

// Publish gives the runner a concluded record: its annotations, summary and outputs.
// reports is the folder that holds it, from the workspace, or "" if none does.
func (s *Step) Publish(rec *record.Record, reports string) {
	var errs, warnings []Annotation
	for _, f := range rec.Findings() {
		issue := f.Issues[0]
		errs = append(errs, Annotation{Title: f.Gate + ": " + f.Title, Message: issue.Message, File: issue.File, Line: issue.Line})
	}
	if len(rec.Issues) > 0 { // as one, so that the gates keep their share
		var messages []string
		for _, issue := range rec.Issues {
			messages = append(messages, issue.Message)
		}
		errs = append([]Annotation{{Title: string(rec.Issues[0].Kind), Message: strings.Join(messages, "\n")}}, errs...)
	}
	if *rec.ExitCode == record.ExitNothing && len(errs) == 0 {
		errs = []Annotation{{Title: "gatehouse", Message: "There was nothing to rule on."}}
	}
	for _, warning := range rec.Warnings {
		warnings = append(warnings, Annotation{Title: "gatehouse", Message: warning})
	}
	for _, row := range rec.Gates {
		for _, warning := range row.Warnings {
			warnings = append(warnings, Annotation{Title: row.Name, Message: warning})
		}
	}
	s.Errors(errs)
	s.annotate("warning", warnings)
	s.weakened(rec)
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
	if reports != "" {
		s.Output("record", path.Join(reports, record.FileName(rec.Exploratory)))
		s.Output("reports", reports)
	}
}
