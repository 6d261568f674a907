package summary

import (
	"strings"

	"github.com/gatehouse-ci/gatehouse/internal/render/view"
	"github.com/gatehouse-ci/gatehouse/internal/textfmt"
)

// openHunks is how many edits are shown without a click.
const openHunks = 5

// edits draws the first hunks of what runners did to tracked files, and how to make the same edits.
func (d *Document) edits(v *view.View, heading string, most int) {
	edits, more := v.Edits(most)
	if len(edits) == 0 {
		return
	}
	d.Add("%s\n\n", heading)
	if lines := v.ApplyLines(); len(lines) > 0 {
		d.Add("With this run's reports folder, this makes the edits:\n\n%s", Verbatim(strings.Join(lines, "\n")))
	}
	var rest strings.Builder
	for i, p := range edits {
		text := span(p.Gates) + " at " + linked(span(p.Place()), p.Link) + "\n\n" + diffBlock(p.Issues[0].Message)
		if i < openHunks {
			d.Add("%s", text)
		} else {
			rest.WriteString(text)
		}
	}
	if folded := len(edits) - openHunks; folded > 0 {
		d.Add("%s", Fold(textfmt.Count(folded, "more edit"), rest.String(), false))
	}
	if more > 0 {
		d.Add("The patch has %s.\n\n", textfmt.Count(more, "more edit"))
	}
}

// diffBlock shows a hunk in colour. No line of it can close the fence, which is longer than any that it keeps.
func diffBlock(hunk string) string {
	return "`````diff\n" + backticks.ReplaceAllString(textfmt.Clean(hunk), "```…") + "\n`````\n\n"
}
