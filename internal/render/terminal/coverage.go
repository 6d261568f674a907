package terminal

import (
	"fmt"

	"github.com/gatehouse-ci/gatehouse/internal/render/view"
	"github.com/gatehouse-ci/gatehouse/internal/textfmt"
)

const shownMissed = 20

// missedLines prints the changed lines that no test ran, a file to a line.
func (c *Console) missedLines(changed view.ChangedLines) {
	var lines []string
	for _, file := range changed.Unmeasured {
		lines = append(lines, file+" is in no coverage report")
	}
	for _, f := range changed.MissedFiles {
		ranges := make([]string, len(f.Spans))
		for i, r := range f.Spans {
			ranges[i] = r.Numbers()
		}
		lines = append(lines, f.File+":"+textfmt.List(ranges, shownMissed, ", "))
	}
	c.titledList("Missed lines", lines, shownMissed)
}

// survivors prints the mutants that no test noticed, as small diffs.
func (c *Console) survivors(all []view.Survivor) {
	if len(all) == 0 {
		return
	}
	items := make([]string, len(all))
	for i, s := range all[:min(len(all), shownMissed)] {
		items[i] = textfmt.Line(s.Place(), 500) + "\n    " + c.Paint(Red, "- "+textfmt.Line(s.From, 240)) +
			"\n    " + c.Paint(Green, "+ "+textfmt.Line(s.Result(), 240))
	}
	title := c.Paint(Bold, "No test notices these edits")
	fmt.Fprintf(c, "%s\n  %s\n\n", title, textfmt.List(items, shownMissed, "\n  "))
}
