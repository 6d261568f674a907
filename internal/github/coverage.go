package github

import (
	"slices"

	"github.com/gatehouse-ci/gatehouse/internal/record"
	"github.com/gatehouse-ci/gatehouse/internal/textfmt"
)

// missedLinesOf annotates the unmeasured files and then the missed ranges, the longest first.
// They are errors if they make the change red, and otherwise warnings.
func missedLinesOf(rec *record.Record) (errs, warnings []Annotation) {
	changed := rec.ChangedCoverage()
	var list []Annotation
	for _, file := range changed.Unmeasured {
		list = append(list, Annotation{Title: "change: unmeasured file", Message: "No coverage report lists this file.", File: file})
	}
	longestFirst := func(a, b record.LineRange) int { return (b.To - b.From) - (a.To - a.From) }
	for _, r := range slices.SortedStableFunc(slices.Values(changed.Spans()), longestFirst) {
		message := "No test ran lines " + r.Numbers() + "."
		if r.From == r.To {
			message = "No test ran this line."
		}
		list = append(list, Annotation{Title: "change: missed lines", Message: message, File: r.File, Line: r.From, EndLine: r.To})
	}
	if rec.FailsCoverage() {
		return list, nil
	}
	return nil, list
}

func (s *Step) outputCoverage(rec *record.Record) {
	total, changed := "", rec.ChangedCoverage()
	if c := rec.Coverage; c != nil {
		total = textfmt.Percent(c.Covered, c.Lines)
	}
	s.Output("coverage", total)
	s.Output("changed-coverage", textfmt.Percent(changed.Covered, changed.Lines))
}
