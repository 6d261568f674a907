package record

import (
	"fmt"
	"strconv"

	"github.com/gatehouse-ci/gatehouse/gates"
	"github.com/gatehouse-ci/gatehouse/gates/report"
)

// ChangedCoverage says which changed lines of the product tests ran. Its paths are from the top of the repository.
type ChangedCoverage struct {
	// Lines counts the changed lines that are measurable, and Covered those that ran.
	Lines   int         `json:"lines"`
	Covered int         `json:"covered"`
	Missed  []LineRange `json:"missed"`
	// Unmeasured names the changed files that no report lists, though the reports measure others of their kind.
	Unmeasured []string `json:"unmeasured"`
	// Sources has each file with a measurable changed line, those with missed lines first.
	Sources []Source `json:"sources,omitempty"`
}

// A LineRange is a run of lines in a file, with both ends included.
type LineRange struct {
	File string `json:"file"`
	From int    `json:"from"`
	To   int    `json:"to"`
}

// Numbers gives "4" or "4-9".
func (r LineRange) Numbers() string {
	if r.From == r.To {
		return strconv.Itoa(r.From)
	}
	return fmt.Sprintf("%d-%d", r.From, r.To)
}

func (r LineRange) String() string { return r.File + ":" + r.Numbers() }

// A Source is a changed file, with as much of its text as a page needs.
type Source struct {
	File    string `json:"file"`
	Lines   int    `json:"lines"`
	Covered int    `json:"covered"`
	// Spans are its missed ranges for people: joined where only changed lines with nothing to run lie between.
	Spans    []LineRange `json:"spans,omitempty"`
	Excerpts []Excerpt   `json:"excerpts,omitempty"`
	// Cut is true if some of its changed lines are in no excerpt.
	Cut bool `json:"cut,omitempty"`
}

// An Excerpt is a run of changed lines, with a few around them.
type Excerpt struct {
	From int      `json:"from"`
	Text []string `json:"text"`
	// States has the state of each line of Text, which may be Unchanged.
	States report.Lines `json:"states"`
}

// Unchanged is the state of a line in an excerpt that the change did not touch.
const Unchanged report.LineState = ' '

// CoverageOf joins the coverage of the rows that are not optional. It is nil if none measured any.
func CoverageOf(rows []gates.Result) *report.LineCoverage {
	all := make([]*report.LineCoverage, len(rows))
	for i, row := range rows {
		if !row.Optional {
			all[i] = row.Coverage
		}
	}
	return report.JoinCoverage(all...)
}

func totals(c *report.LineCoverage) *report.LineCoverage {
	if c == nil {
		return nil
	}
	return &report.LineCoverage{Files: c.Files, Lines: c.Lines, Covered: c.Covered}
}

// Spans returns the spans of all files, in the order of Sources.
func (c ChangedCoverage) Spans() (spans []LineRange) {
	for _, s := range c.Sources {
		spans = append(spans, s.Spans...)
	}
	return spans
}
