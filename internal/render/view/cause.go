package view

import (
	"slices"

	"github.com/gatehouse-ci/gatehouse/gates/report"
	"github.com/gatehouse-ci/gatehouse/internal/evidence/logscan"
	"github.com/gatehouse-ci/gatehouse/internal/textfmt"
)

// ByCause returns the problems with each test left out that failed as an earlier one of its gates did.
// That one has it among its Others.
func ByCause(problems []Problem) (distinct []Problem) {
	first := map[cause]int{}
	for _, p := range problems {
		c, known := p.cause()
		if i, seen := first[c]; seen && known {
			distinct[i].Others = append(distinct[i].Others, p.Title)
			continue
		}
		first[c], distinct = len(distinct), append(distinct, p)
	}
	return distinct
}

type cause struct{ gates, place, message string }

// cause reports false where equal messages would say too little: with no text of their own, or for assertions
// whose place is not known.
func (p Problem) cause() (_ cause, known bool) {
	if p.Origin != FromTest || len(p.Issues) > 1 {
		return cause{}, false
	}
	issue := p.Issues[0]
	c := cause{gates: p.Gates, message: report.Identity(Explain(issue))}
	if issue.Line > 0 {
		c.place = p.Place()
	}
	return c, !logscan.IsHeading(c.message) && (issue.Line > 0 || issue.Kind != report.AssertError)
}

// OthersText names the tests that failed in the same way, or is "".
func (p Problem) OthersText() string {
	if len(p.Others) == 0 {
		return ""
	}
	return "the same in " + textfmt.Count(len(p.Others), "more test") + ": " + textfmt.List(p.Others, 3, ", ")
}

// GroupFirst puts the first n problems in the order of their gates, and returns those.
// Since the gates take turns, each red one is among them.
func GroupFirst(problems []Problem, n int) []Problem {
	first := slices.Clone(problems[:min(len(problems), n)])
	slices.SortStableFunc(first, func(a, b Problem) int { return a.position - b.position })
	return first
}
