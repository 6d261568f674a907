// Package view works out, once, what the renderers say about a record: its headline, its gates with each matrix
// grouped, and its problems in order. Its text is plain; each renderer escapes it and lays it out.
package view

import (
	"slices"

	"github.com/gatehouse-ci/gatehouse/gates"
	"github.com/gatehouse-ci/gatehouse/internal/record"
)

// A View is a record with all that is derived from it. A renderer reads it and changes nothing in it.
type View struct {
	*record.Record

	// Headline is zero until the record is concluded.
	Headline Headline
	// NothingToJudge is true if the run ended with no gate or test to give a verdict on.
	NothingToJudge bool
	// Caveat is nil unless the run is exploratory.
	Caveat *Caveat
	// RecordFile is the name of the record in the reports folder.
	RecordFile string
	// ReportsPath leads to the reports folder from where the reader types commands. At first, that is the top.
	ReportsPath string

	Groups []Group
	// NotLoaded counts the errored cases that are test files which did not load.
	NotLoaded int
	// ReusedCount counts the rows that are the pass of an earlier run.
	ReusedCount int

	// Problems holds all that is wrong, the most useful first. A problem that several rows share is there once.
	Problems []Problem
	// Findings holds the problems from linters: those that make a gate red, then errors, warnings and notes.
	// FindingsAside has those that are not the change's, which are in neither list.
	Findings      []Problem
	FindingsAside []FindingList
	// UnlistedFindings counts the findings that the record counts and does not list.
	UnlistedFindings int
	// FindingsTally is [TallyFindings] for all rows.
	FindingsTally string

	// Flaky has a line for each test that passed after failing.
	Flaky []string

	// Guard, Survivors, Changed and Review are zero if the change was not judged.
	Review    []ReviewItem
	Guard     Guard
	Survivors []Survivor
	Changed   ChangedLines
}

// Of returns the view of a record, which need not be concluded.
func Of(rec *record.Record) *View {
	v := &View{
		Record:         rec,
		NothingToJudge: rec.ExitCode != nil && *rec.ExitCode == record.ExitNothing,
		RecordFile:     record.FileName(rec.Exploratory),
		ReportsPath:    rec.Reports,
		Flaky:          flakyTests(rec.Gates),
		Groups:         groupRows(rec.Gates),
		NotLoaded:      NotLoaded(rec.Gates...),
		FindingsTally:  TallyFindings(rec.Gates...),
		Changed:        changedLinesOf(rec),
	}
	if rec.Exploratory {
		v.Caveat = &exploratory
	}
	for _, row := range rec.Gates {
		if row.Reused != nil {
			v.ReusedCount++
		}
	}
	all := v.problems()
	v.FindingsAside = findingsAside(sortedFindings(all))
	v.Problems = slices.DeleteFunc(all, Problem.Aside)
	v.Findings, v.Guard, v.Review = sortedFindings(v.Problems), v.guard(), v.review()
	v.Survivors = v.survivors()
	_, v.UnlistedFindings = countFindings(rec.Gates...)
	v.Headline = v.headline()
	return v
}

func flakyTests(rows []gates.Result) []string {
	var lines byGates
	for _, row := range rows {
		for i := range row.Cases {
			if c := &row.Cases[i]; c.Flaky {
				lines.add(row.Name, c.ID)
			}
		}
	}
	return lines.all()
}

// ReusedLines returns a line for each reused gate or set of cells, which names it and the run that it comes from.
func (v *View) ReusedLines() (lines []string) {
	for _, g := range v.Groups {
		for _, text := range g.Reused() {
			lines = append(lines, g.Name+": "+text)
		}
	}
	return lines
}

// A Caveat says that a run does not stand for the gates as they are declared.
type Caveat struct {
	// Label is one word, Short is one sentence, and Long also gives the cause.
	Label, Short, Long string
	// PassTitle replaces the usual title of a run that passed.
	PassTitle string
}

var exploratory = Caveat{
	Label:     "exploratory",
	Short:     "This run is exploratory, and is not the canonical result.",
	Long:      "This run had extra arguments or ran on the host. It does not stand for the gates as declared.",
	PassTitle: "Exploratory run passed",
}
