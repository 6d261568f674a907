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
	if len(findings) == 0 {
		return
	}
	shown := min(len(findings), openFindings)
	if !d.Add("### Findings\n\n%s", findingsTable(findings[:shown])) {
		shown = 0
	}
	rest := findings[shown:min(len(findings), listedFindings)]
	if len(rest) > 0 && d.Add("%s", Fold(textfmt.Count(len(rest), "more finding"), findingsTable(rest), false)) {
		shown += len(rest)
	}
	d.leftOut(len(findings)-shown+v.UnlistedFindings, "more finding")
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
