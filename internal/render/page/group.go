package page

import (
	"slices"

	"github.com/gatehouse-ci/gatehouse/gates"
	"github.com/gatehouse-ci/gatehouse/gates/report"
	"github.com/gatehouse-ci/gatehouse/internal/record"
)

// A group is one gate or the cells of a matrix, arranged for the template.
type group struct {
	record.Group
	Gates []gate
	// Commands are a matrix's. A single gate has its own.
	Commands []record.Command
}

func groupsOf(rec *record.Record, rows []gate) []group {
	results := make([]gates.Result, len(rows))
	for i, row := range rows {
		results[i] = row.Result
	}
	var groups []group
	for _, g := range record.Groups(results) {
		arranged := group{Group: g, Commands: commandsOf(rec, g)}
		for _, row := range g.Rows {
			alone := record.Group{Name: row.Name, Rows: []*gates.Result{row}}
			arranged.Gates = append(arranged.Gates, gate{Result: *row, Commands: commandsOf(rec, alone)})
		}
		groups = append(groups, arranged)
	}
	return groups
}

func commandsOf(rec *record.Record, g record.Group) []record.Command {
	if g.Ruling().Verdict == unfinished {
		return nil
	}
	return rec.Commands(g, rec.FileFlag())
}

// A trouble holds what went wrong outside any test, in the gates that have it alike.
type trouble struct {
	Gates   string
	Verdict gates.Verdict
	Errors  []problem
	LogTail string
}

// A problem is an error in a log or a report, arranged for the template.
type problem struct {
	report.Issue
	Title, Place string
}

// ErrorRows lists the errors, those of the log first.
func (t trouble) ErrorRows() excerpt[problem] { return excerptOf(t.Errors) }

func troublesOf(problems []record.Problem) []*trouble {
	var troubles []*trouble
	for _, p := range record.From(problems, record.FromLog, record.FromRun, record.FromVerdict) {
		issue := p.Issues[0]
		if p.Origin == record.FromVerdict && issue.Detail == "" {
			continue
		}
		i := slices.IndexFunc(troubles, func(t *trouble) bool { return t.Gates == p.Gates })
		if i < 0 {
			i, troubles = len(troubles), append(troubles, &trouble{Gates: p.Gates, Verdict: p.Verdict()})
		}
		if p.Origin == record.FromVerdict {
			troubles[i].LogTail = issue.Detail
			continue
		}
		issue.Message = record.Explain(issue)
		troubles[i].Errors = append(troubles[i].Errors, problem{issue, p.Title, p.Place()})
	}
	return troubles
}
