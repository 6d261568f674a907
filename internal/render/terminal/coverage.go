package terminal

import (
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
