package github

import (
	"path"
	"strconv"

	"github.com/gatehouse-ci/gatehouse/internal/record"
	"github.com/gatehouse-ci/gatehouse/internal/render/summary"
	"github.com/gatehouse-ci/gatehouse/internal/render/view"
)

// PublishSelfTests gives the runner concluded self-tests: annotations on the manifest, a summary and outputs.
// reports is the folder that holds their record, from the workspace.
func (s *Step) PublishSelfTests(rec *record.SelfTests, manifest, reports string) {
	var errs, further []Annotation
	for _, issue := range rec.Issues {
		errs = append(errs, Annotation{Title: string(issue.Kind), Message: issue.Message})
	}
	coverage := []Annotation{{Title: "gatehouse selftest", Message: view.NeverRed(rec), File: manifest}}
	switch {
	case len(rec.Cases) == 0:
		errs = append(errs, Annotation{
			Title:   "gatehouse selftest",
			Message: "The manifest has no selftests.",
			File:    manifest,
		})
	case len(rec.NeverRed) > 0 && rec.RequireRed:
		errs = append(errs, coverage...)
	case len(rec.NeverRed) > 0:
		s.annotate("warning", coverage)
	}
	// Each self-test gets one annotation before any gets a second.
	for _, t := range rec.Cases {
		var own []Annotation
		for _, a := range t.Misses() {
			own = append(own, Annotation{
				Title:   t.ID + ": " + a.Step,
				Message: a.Message + "\n" + a.Diff,
				File:    manifest,
				Line:    a.Line,
			})
		}
		if *t.Verdict != record.Failed {
			own = []Annotation{{Title: t.ID, Message: t.Message, File: manifest, Line: t.Line}}
		}
		if *t.Verdict != record.Passed {
			errs, further = append(errs, own[0]), append(further, own[1:]...)
		}
	}
	s.Errors(append(errs, further...))
	s.Summarize(func(limit int) string { return summary.SelfTests(rec, reports, limit) })

	s.Output("verdict", string(*rec.Verdict))
	s.Output("complete", strconv.FormatBool(rec.Complete))
	s.Output("total", strconv.Itoa(len(rec.Cases)))
	s.Output("passed", strconv.Itoa(rec.Count(record.Passed)))
	s.Output("failed", strconv.Itoa(rec.Count(record.Failed)))
	s.Output("errored", strconv.Itoa(rec.Count(record.Error)))
	s.Output("skipped", strconv.Itoa(rec.Count(record.Cancelled)))
	s.Output("record", path.Join(reports, record.SelfTestsName))
	s.Output("reports", reports)
}
