package page

import (
	"fmt"
	"slices"

	"github.com/gatehouse-ci/gatehouse/gates"
	"github.com/gatehouse-ci/gatehouse/gates/report"
	"github.com/gatehouse-ci/gatehouse/internal/record"
	"github.com/gatehouse-ci/gatehouse/internal/render/view"
	"github.com/gatehouse-ci/gatehouse/releasenotes"
)

// A run is a view, arranged for the template.
type run struct {
	*view.View
	Headline      status
	Verdicts      []tally
	Tests         int
	States        []tally
	Notices       []notice
	Rows          []gate
	Groups        []group
	ErrorCards    []*errorCard
	Edits         excerpt[edit]
	Guard         *guard
	Coverage      *coverage
	Timeline      *timeline
	Findings      excerpt[view.Problem]
	FindingsAside []findingList
	Review        excerpt[view.ReviewItem]
	Survivors     excerpt[view.Survivor]
	NotesFindings excerpt[releasenotes.Finding]

	// Merged and Earlier do not affect the verdict.
	Merged  []record.Merged
	Earlier []gate
}

// A findingList is findings that do not count, arranged for the template.
type findingList struct {
	Title    string
	Findings excerpt[view.Problem]
}

func newRun(v *view.View) run {
	rows := rowsOf(v.Record)
	r := run{
		View:       v,
		Headline:   headline(v, rows),
		Tests:      v.Counts.Total - v.NotLoaded,
		States:     tallyStates(v.Counts, v.NotLoaded),
		Notices:    noticesOf(v),
		Rows:       rows,
		Groups:     groupsOf(v, rows),
		ErrorCards: errorCardsOf(v.Problems),
		Edits:      editsOf(v),
		Guard:      newGuard(v.Guard),
		Coverage:   newCoverage(v),
		Timeline:   newTimeline(rows),
		Findings:   excerptOf(v.Findings),
		Review:     excerptOf(v.Review),
		Survivors:  excerptOf(v.Survivors),
	}
	for _, list := range v.FindingsAside {
		r.FindingsAside = append(r.FindingsAside, findingList{list.Title, excerptOf(list.Findings)})
	}
	if v.Dirty {
		r.Headline.Word += " with uncommitted changes"
	}
	if exceptions := v.Headline.Exceptions; exceptions != "" {
		r.Headline.Word += " · " + exceptions
		if r.Headline.Look == lookPass {
			r.Headline.Look = lookWarn
		}
	}
	verdicts := make([]gates.Verdict, len(r.Rows))
	for i, g := range r.Rows {
		verdicts[i] = g.Verdict
	}
	r.Verdicts = tallyVerdicts(verdicts)
	if v.Notes != nil {
		r.NotesFindings = excerptOf(v.Notes.Findings)
	}
	if v.Report != nil {
		r.Merged = v.Report.Merged
		for _, res := range v.Report.Earlier {
			r.Earlier = append(r.Earlier, gate{Result: res, Earlier: true})
		}
	}
	return r
}

// rowsOf returns the record's gates, then an unfinished one for each selected name that has no result.
func rowsOf(rec *record.Record) []gate {
	var rows []gate
	for _, res := range rec.Gates {
		rows = append(rows, gate{Result: res})
	}
	for _, name := range rec.Selected {
		if !slices.ContainsFunc(rec.Gates, func(res gates.Result) bool { return res.Name == name }) {
			rows = append(rows, gate{Result: gates.Result{
				Name:   name,
				Ruling: gates.Ruling{Verdict: unfinished, Message: "It was selected and has not finished."},
			}})
		}
	}
	return rows
}

// HasFailures reports whether any gate has a red case, a run error or a log to show.
func (r run) HasFailures() bool {
	return len(r.ErrorCards) > 0 || slices.ContainsFunc(r.Rows, func(g gate) bool {
		return slices.ContainsFunc(g.Cases, func(c report.Case) bool { return c.State.Red() })
	})
}

// HasCases reports whether there is any case to search, this run's or another's.
func (r run) HasCases() bool {
	return slices.ContainsFunc(slices.Concat(r.Rows, r.Earlier), func(g gate) bool { return len(g.Cases) > 0 }) ||
		slices.ContainsFunc(r.Merged, func(m record.Merged) bool { return len(m.Cases) > 0 })
}

func tallyStates(n report.Counts, notLoaded int) []tally {
	files := "test files"
	if notLoaded == 1 {
		files = "test file"
	}
	return slices.DeleteFunc([]tally{
		{status{"failed", lookFail}, n.Failed},
		{status{"errored", lookFail}, n.Errored - notLoaded},
		{status{files + " did not load", lookFail}, notLoaded},
		{status{"skipped", lookIdle}, n.Skipped},
		{status{"passed", lookPass}, n.Passed},
	}, func(t tally) bool { return t.N == 0 })
}

// A notice is something to know before relying on the verdict.
type notice struct {
	status
	Text string
}

func noticesOf(v *view.View) []notice {
	var notices []notice
	add := func(word string, l look, text string) { notices = append(notices, notice{status{word, l}, text}) }
	for _, issue := range v.Issues {
		add("run issue", lookFail, fmt.Sprintf("%s (%s)", issue.Message, issue.Kind))
	}
	switch {
	case v.NothingToJudge:
		add("not a pass", lookHeld, "There was no gate or test to give a verdict on.")
	case v.Verdict == nil:
		add("no verdict", lookWarn, "The run was still going, or had been cut short, when this record was written.")
	case v.Incomplete():
		add("incomplete", lookWarn,
			"Some gate did not run to its end, or its evidence was not read whole. The counts may leave out failures.")
	}
	if v.Caveat != nil {
		add(v.Caveat.Label, lookWarn, v.Caveat.Long)
	}
	if s := v.Shard; s != nil {
		add(fmt.Sprintf("shard %d/%d", s.Index, s.Of), lookIdle,
			"This is one shard of the work. Merge all shards for a verdict on the whole.")
	}
	for _, warning := range v.Warnings {
		add("warning", lookWarn, warning)
	}
	return notices
}
