package github

import (
	"slices"

	"github.com/gatehouse-ci/gatehouse/internal/record"
	"github.com/gatehouse-ci/gatehouse/internal/render/view"
	"github.com/gatehouse-ci/gatehouse/internal/textfmt"
)

// missedLinesOf annotates the unmeasured files and then the missed ranges, the longest first.
// They are errors if they make the change red, and otherwise warnings.
func missedLinesOf(changed view.ChangedLines) (errs, warnings []Annotation) {
	var list []Annotation
	for _, file := range changed.Unmeasured {
		list = append(list, Annotation{
			Title:   "change: unmeasured file",
			Message: "No coverage report lists this file.",
			File:    file,
		})
	}
	longestFirst := func(a, b record.LineRange) int { return (b.To - b.From) - (a.To - a.From) }
	for _, r := range slices.SortedStableFunc(slices.Values(changed.Spans()), longestFirst) {
		message := "No test ran lines " + r.Numbers() + "."
		if r.From == r.To {
			message = "No test ran this line."
		}
		list = append(list, Annotation{
			Title:   "change: missed lines",
			Message: message,
			File:    r.File,
			Line:    r.From,
			EndLine: r.To,
		})
	}
	if changed.Red {
		return list, nil
	}
	return nil, list
}

func (s *Step) outputCoverage(v *view.View) {
	total := ""
	if c := v.Coverage; c != nil {
		total = textfmt.Percent(c.Covered, c.Lines)
	}
	s.Output("coverage", total)
	s.Output("changed-coverage", textfmt.Percent(v.Changed.Covered, v.Changed.Lines))
}
