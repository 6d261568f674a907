package view

import (
	"slices"

	"github.com/gatehouse-ci/gatehouse/gates"
	"github.com/gatehouse-ci/gatehouse/internal/record"
	"github.com/gatehouse-ci/gatehouse/internal/textfmt"
)

// ChangedLines says which changed lines the tests ran.
type ChangedLines struct {
	record.ChangedCoverage
	// Tally is as in "9 of 12 changed lines (75%)", or "" if no changed line is measurable.
	Tally string
	// MissedFiles holds the sources that have a missed line.
	MissedFiles []record.Source
	// Red is true if the change failed for its coverage.
	Red bool
}

func changedLinesOf(rec *record.Record) (c ChangedLines) {
	if rec.Change == nil {
		return c
	}
	c.ChangedCoverage = rec.Change.ChangedCoverage
	c.Tally = textfmt.Proportion(c.Covered, c.Lines, "changed line")
	for _, source := range c.Sources {
		if len(source.Spans) > 0 {
			c.MissedFiles = append(c.MissedFiles, source)
		}
	}
	c.Red = slices.ContainsFunc(rec.Gates, func(row gates.Result) bool { return row.Reason == gates.ReasonCoverage })
	return c
}
