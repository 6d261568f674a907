package terminal

import (
	"fmt"

	"github.com/gatehouse-ci/gatehouse/internal/record"
	"github.com/gatehouse-ci/gatehouse/internal/textfmt"
)

const shownWeakenings = 20

// guard prints what a change weakened, the reasons given for it, and the tests that it only moved or renamed.
func (c *Console) guard(rec *record.Record) {
	if rec.ChangeLeftOut() {
		fmt.Fprintf(c, "%s\n\n", c.Paint(Faint, record.NotJudged))
	}
	if rec.Change == nil {
		return
	}
	weakened := rec.Change.Weakenings()
	c.titledList("Weakened", weakened, shownWeakenings)
	var reasons []string
	for _, a := range rec.Change.Accepted {
		reasons = append(reasons, fmt.Sprintf("%s (%.7s)", a.Reason, a.Commit))
	}
	c.titledList("Accepted, because", reasons, shownItems)
	c.titledList("Moved or renamed", rec.Change.Moves(), shownItems)
}

func (c *Console) titledList(title string, items []string, most int) {
	if len(items) == 0 {
		return
	}
	for i := range items[:min(len(items), most)] {
		items[i] = textfmt.Line(items[i], 500)
	}
	fmt.Fprintf(c, "%s\n  %s\n\n", c.Paint(Bold, title), textfmt.List(items, most, "\n  "))
}

// Proof prints the outcome of prove.
func (c *Console) Proof(proof *record.Proof) {
	var tests []string
	for _, test := range proof.Tests {
		tests = append(tests, test.Gate+": "+test.ID)
	}
	c.titledList("Failed on the old code", tests, shownWeakenings)
	color := map[int]Color{record.ExitPassed: Green, record.ExitRed: Red, record.ExitNothing: Yellow}[proof.Outcome.ExitCode()]
	fmt.Fprintf(c, "%s · base %.7s · %s\n", c.Paint(Bold+";"+color, string(proof.Outcome)), proof.Base, textfmt.Line(proof.Message, 2000))
}
