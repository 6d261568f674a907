package summary

import (
	"fmt"
	"strings"

	"github.com/gatehouse-ci/gatehouse/gates/report"
	"github.com/gatehouse-ci/gatehouse/internal/render/view"
	"github.com/gatehouse-ci/gatehouse/internal/textfmt"
)

// The first findings are in sight, and the next are folded.
const (
	openFindings   = 20
	listedFindings = 500
)

var levelIcons = map[report.Level]string{report.LevelError: "❌", report.LevelWarning: "⚠️", report.LevelNote: "ℹ️"}

func (d *Document) findings(v *view.View) {
	findings := v.Findings
	if len(findings)+len(v.FindingsAside) == 0 {
		return
	}
	d.Add("### Findings\n\n")
	shown := min(len(findings), openFindings)
	if shown > 0 && !d.Add("%s", findingsTable(findings[:shown])) {
		shown = 0
	}
	rest := findings[shown:min(len(findings), listedFindings)]
	if len(rest) > 0 && d.Add("%s", Fold(textfmt.Count(len(rest), "more finding"), findingsTable(rest), false)) {
		shown += len(rest)
	}
	leftOut := len(findings) - shown + v.UnlistedFindings
	for _, list := range v.FindingsAside {
		listed := list.Findings[:min(len(list.Findings), listedItems)]
		if !d.Add("%s", Fold(list.Title, findingsTable(listed), false)) {
			listed = nil
		}
		leftOut += len(list.Findings) - len(listed)
	}
	d.leftOut(leftOut, "more finding")
}

func findingsTable(findings []view.Problem) string {
	var table strings.Builder
	table.WriteString("| Level | Place | Rule | Message | Gate |\n|---|---|---|---|---|\n")
	for _, p := range findings {
		fmt.Fprintf(&table, "| %s&nbsp;%s | %s | %s | %s | %s |\n",
			levelIcons[p.Level], Text(string(p.Level)), placeOf(p),
			Text(p.Title), Text(p.Issues[0].Message), Text(p.Gates))
	}
	return table.String() + "\n"
}
