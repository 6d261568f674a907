package terminal

import (
	"fmt"
	"strings"

	"github.com/gatehouse-ci/gatehouse/internal/render/view"
	"github.com/gatehouse-ci/gatehouse/internal/textfmt"
)

const (
	shownHunks = 8
	hunkLines  = 16
)

var diffColors = map[string]Color{"+": Green, "-": Red, "@": Faint}

// edits prints the first hunks of what runners did to tracked files.
func (c *Console) edits(v *view.View) {
	edits, more := v.Edits(shownHunks)
	for _, p := range edits {
		c.heading(mark{"✗", Red}, p)
		for _, line := range textfmt.First(strings.Split(textfmt.Clean(p.Issues[0].Message), "\n"), hunkLines) {
			fmt.Fprintln(c, "   ", c.Paint(diffColors[line[:min(len(line), 1)]], textfmt.Cut(line, lineWidth)))
		}
	}
	if more > 0 {
		fmt.Fprintln(c, "… and", textfmt.Count(more, "more edit"))
	}
	if len(edits) > 0 {
		fmt.Fprintln(c)
	}
}
