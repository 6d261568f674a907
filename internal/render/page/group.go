package page

import (
	"slices"

	"github.com/gatehouse-ci/gatehouse/gates"
	"github.com/gatehouse-ci/gatehouse/gates/report"
	"github.com/gatehouse-ci/gatehouse/internal/render/view"
)

// A group is one gate or the cells of a matrix, arranged for the template.
type group struct {
	view.Group
	Gates []gate
	// Commands are a matrix's. A single gate has its own.
	Commands []view.Command
}

// groupsOf returns the view's groups, and then one for each of the rows that the record has no result for.
func groupsOf(v *view.View, rows []gate) []group {
	var groups []group
	for _, g := range v.Groups {
		arranged := group{Group: g, Commands: commandsOf(v, g)}
		for _, row := range g.Rows {
			arranged.Gates = append(arranged.Gates, gate{Result: *row, Commands: commandsOf(v, view.GroupOf(row))})
		}
		groups = append(groups, arranged)
	}
	for _, row := range rows[len(v.Gates):] {
		groups = append(groups, group{Group: view.GroupOf(&row.Result), Gates: []gate{row}})
	}
	return groups
}

func commandsOf(v *view.View, g view.Group) []view.Command {
	if g.Ruling().Verdict == unfinished {
		return nil
	}
	return v.Commands(g, view.FileFlag(v.Record))
}

// An errorCard holds the errors outside any test that one or more gates share.
type errorCard struct {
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
func (t errorCard) ErrorRows() excerpt[problem] { return excerptOf(t.Errors) }

func errorCardsOf(problems []view.Problem) []*errorCard {
	var cards []*errorCard
	for _, p := range view.From(problems, view.FromLog, view.FromRun, view.FromVerdict) {
		issue := p.Issues[0]
		if p.RepeatsRow() {
			continue
		}
		i := slices.IndexFunc(cards, func(t *errorCard) bool { return t.Gates == p.Gates })
		if i < 0 {
			i, cards = len(cards), append(cards, &errorCard{Gates: p.Gates, Verdict: p.Verdict()})
		}
		if p.Origin == view.FromVerdict {
			cards[i].LogTail = issue.Detail
			continue
		}
		issue.Message = view.Explain(issue)
		cards[i].Errors = append(cards[i].Errors, problem{issue, p.Title, p.Place()})
	}
	return cards
}
