package page

import (
	"github.com/gatehouse-ci/gatehouse/gates/report"
	"github.com/gatehouse-ci/gatehouse/internal/record"
	"github.com/gatehouse-ci/gatehouse/internal/render/view"
	"github.com/gatehouse-ci/gatehouse/internal/textfmt"
)

// openSources is how many files with missed lines are open when the page loads.
const openSources = 10

// A coverage is what the record says of lines run and missed, arranged for the template.
type coverage struct {
	// Changed and Total are phrases, and empty where no line is measurable.
	Changed, Total string
	Unmeasured     excerpt[string]
	Sources        excerpt[changedFile]
}

// newCoverage returns nil if no gate measured coverage.
func newCoverage(v *view.View) *coverage {
	if v.Coverage == nil {
		return nil
	}
	changed := v.Changed
	sources := make([]changedFile, len(changed.Sources))
	survivors := map[string]map[int]string{}
	for _, s := range v.Survivors {
		if survivors[s.File] == nil {
			survivors[s.File] = map[int]string{}
		}
		survivors[s.File][s.Line] = s.Result()
	}
	for i, s := range changed.Sources {
		open := (s.Covered < s.Lines || survivors[s.File] != nil) && i < openSources
		sources[i] = changedFile{s, open, survivors[s.File]}
	}
	return &coverage{
		Changed:    changed.Tally,
		Total:      textfmt.Proportion(v.Coverage.Covered, v.Coverage.Lines, "line"),
		Unmeasured: excerptOf(changed.Unmeasured),
		Sources:    excerptOf(sources),
	}
}

// A changedFile is a source, arranged for the template.
type changedFile struct {
	record.Source
	Open bool
	// survivors holds, by line, the text of each mutant that no test noticed.
	survivors map[int]string
}

// Status says how many of the file's changed lines were missed.
func (s changedFile) Status() status {
	if missed := s.Lines - s.Covered; missed > 0 {
		return status{number(missed) + " missed", lookFail}
	}
	if len(s.survivors) > 0 {
		return status{number(len(s.survivors)) + " survived", lookWarn}
	}
	return status{"all run", lookPass}
}

// Summary returns the file's counts as text.
func (s changedFile) Summary() string { return textfmt.Proportion(s.Covered, s.Lines, "changed line") }

// A sourceLine is one row of a listing. Its status is zero unless it is changed and measurable.
type sourceLine struct {
	status
	Number  int
	Text    string
	Changed bool
	// Mutant is what the line can be changed to, with no test noticing.
	Mutant string
}

var lineStatuses = map[report.LineState]status{
	report.LineCovered: {"run", lookPass},
	report.LineMissed:  {"missed", lookFail},
}

// Listings returns the rows of each excerpt.
func (s changedFile) Listings() [][]sourceLine {
	listings := make([][]sourceLine, len(s.Excerpts))
	for i, e := range s.Excerpts {
		for k, text := range e.Text {
			state := e.States.At(k + 1)
			line := sourceLine{status: lineStatuses[state], Number: e.From + k, Text: text}
			line.Changed = state != record.Unchanged
			if to, survived := s.survivors[line.Number]; survived {
				line.status, line.Mutant = status{"survived", lookWarn}, to
			}
			listings[i] = append(listings[i], line)
		}
	}
	return listings
}
