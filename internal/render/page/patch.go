package page

import (
	"strings"

	"github.com/gatehouse-ci/gatehouse/internal/render/view"
)

// An edit is a hunk of a patch, arranged for the template.
type edit struct {
	Gates, Place string
	Lines        []diffLine
}

type diffLine struct {
	Look look
	Text string
}

var diffLooks = map[string]look{"+": lookPass, "-": lookFail}

func editsOf(v *view.View) (edits excerpt[edit]) {
	problems, more := v.Edits(maxRows)
	for _, p := range problems {
		e := edit{Gates: p.Gates, Place: p.Place()}
		for line := range strings.SplitSeq(p.Issues[0].Message, "\n") {
			e.Lines = append(e.Lines, diffLine{diffLooks[line[:min(len(line), 1)]], line})
		}
		edits.Shown = append(edits.Shown, e)
	}
	edits.More = more
	return edits
}
