package terminal

import (
	"fmt"
	"slices"

	"github.com/gatehouse-ci/gatehouse/internal/record"
	"github.com/gatehouse-ci/gatehouse/internal/render/view"
	"github.com/gatehouse-ci/gatehouse/internal/textfmt"
)

const shownWeakenings = 20

// guard prints what a change weakened, the reasons given for it, and the tests that it only moved or renamed.
func (c *Console) guard(g view.Guard) {
	if g.NotJudged != "" {
		fmt.Fprintf(c, "%s\n\n", c.Paint(Faint, g.NotJudged))
	}
	c.titledList("Weakened", g.Lines(), shownWeakenings)
	var reasons []string
	for _, a := range g.Accepted {
		reasons = append(reasons, fmt.Sprintf("%s (%.7s)", a.Reason, a.Commit))
	}
	c.titledList("Accepted, because", reasons, shownItems)
	c.titledList("Moved or renamed", g.Moves, shownItems)
}

func (c *Console) review(items []view.ReviewItem) {
	lines := make([]string, len(items))
	for i, item := range items {
		lines[i] = item.Kind + "  " + item.Place + "  " + item.Message
	}
	c.titledList("For review", lines, shownWeakenings)
}

func (c *Console) titledList(title string, items []string, most int) {
	if len(items) == 0 {
		return
	}
	items = slices.Clone(items)
	for i := range items[:min(len(items), most)] {
		items[i] = textfmt.Line(items[i], 1000)
	}
	fmt.Fprintf(c, "%s\n  %s\n\n", c.Paint(Bold, title), textfmt.List(items, most, "\n  "))
}

// Proof prints the outcome of prove.
func (c *Console) Proof(proof *record.Proof) {
	c.endLogs()
	c.titledList("Failed on the old code", view.ProofLines(proof), shownWeakenings)
	outcome := c.Paint(Bold+";"+proofColor(proof.Outcome), string(proof.Outcome))
	fmt.Fprintf(c, "%s · base %.7s · %s\n", outcome, proof.Base, textfmt.Line(proof.Message, 2000))
}

func proofColor(outcome record.ProofOutcome) Color {
	switch outcome.ExitCode() {
	case record.ExitPassed:
		return Green
	case record.ExitNothing:
		return Yellow
	}
	return Red
}
