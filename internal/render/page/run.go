package page

import (
	"fmt"
	"slices"

	"github.com/gatehouse-ci/gatehouse/gates"
	"github.com/gatehouse-ci/gatehouse/gates/report"
	"github.com/gatehouse-ci/gatehouse/internal/record"
	"github.com/gatehouse-ci/gatehouse/releasenotes"
)

// A run is a record, arranged for the template.
type run struct {
	*record.Record
	Headline      status
	Verdicts      []tally
	Tests         int
	States        []tally
	Notices       []notice
	Rows          []gate
	Groups        []group
	Troubles      []*trouble
	Coverage      *coverage
	Timeline      *timeline
	Findings      excerpt[record.Problem]
	NotesFindings excerpt[releasenotes.Finding]

	// Merged and Earlier do not affect the verdict.
	Merged  []record.Merged
	Earlier []gate
}

func newRun(rec *record.Record) run {
	notLoaded := record.NotLoaded(rec.Gates...)
	r := run{Record: rec, Rows: rowsOf(rec), Tests: rec.Counts.Total - notLoaded, States: tallyStates(rec.Counts, notLoaded)}
	problems := rec.Problems()
	r.Groups, r.Troubles, r.Findings = groupsOf(rec, r.Rows), troublesOf(problems), excerptOf(record.Findings(problems))
	r.Headline = headline(rec, r.Rows)
	if rec.Dirty {
		r.Headline.Word += " with uncommitted changes"
	}
	r.Notices = noticesOf(rec)
	r.Coverage = newCoverage(rec)
	r.Timeline = newTimeline(r.Rows)
	verdicts := make([]gates.Verdict, len(r.Rows))
	for i, g := range r.Rows {
		verdicts[i] = g.Verdict
	}
	r.Verdicts = tallyVerdicts(verdicts)
	if rec.Notes != nil {
		r.NotesFindings = excerptOf(rec.Notes.Findings)
	}
	if rec.Report != nil {
		r.Merged = rec.Report.Merged
		for _, res := range rec.Report.Earlier {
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
	return len(r.Troubles) > 0 || slices.ContainsFunc(r.Rows, func(g gate) bool {
		return slices.ContainsFunc(g.Cases, func(c report.Case) bool { return c.State.Red() })
	})
}

// FindingsTally words the counts of the findings.
func (r run) FindingsTally() string { return record.TallyFindings(r.Gates...) }

// HasCases reports whether there is any case to search, this run's or another's.
func (r run) HasCases() bool {
	return slices.ContainsFunc(slices.Concat(r.Rows, r.Earlier), func(g gate) bool { return len(g.Cases) > 0 }) ||
		slices.ContainsFunc(r.Merged, func(m record.Merged) bool { return len(m.Cases) > 0 })
}

func tallyStates(n report.Counts, notLoaded int) []tally {
	files := "files"
	if notLoaded == 1 {
		files = "file"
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

func noticesOf(rec *record.Record) []notice {
	var notices []notice
	add := func(word string, l look, text string) { notices = append(notices, notice{status{word, l}, text}) }
	for _, issue := range rec.Issues {
		add("run issue", lookFail, fmt.Sprintf("%s (%s)", issue.Message, issue.Kind))
	}
	switch {
	case rec.ExitCode != nil && *rec.ExitCode == record.ExitNothing:
		add("not a pass", lookHeld, "There was no gate or test to give a verdict on.")
	case rec.Verdict == nil:
		add("no verdict", lookWarn, "The run was still going, or had been cut short, when this record was written.")
	case !rec.Complete:
		add("incomplete", lookWarn, "Some gate did not run to its end, or its evidence was not read whole. The counts may leave out failures.")
	}
	if rec.Exploratory {
		add("exploratory", lookWarn, "This run had extra arguments or ran on the host. It does not stand for the gates as declared.")
	}
	if s := rec.Shard; s != nil {
		add(fmt.Sprintf("shard %d/%d", s.Index, s.Of), lookIdle, "This is one shard of the work. Merge all shards for a verdict on the whole.")
	}
	for _, warning := range rec.Warnings {
		add("warning", lookWarn, warning)
	}
	return notices
}
