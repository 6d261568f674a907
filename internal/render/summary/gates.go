package summary

import (
	"strings"

	"github.com/gatehouse-ci/gatehouse/gates"
	"github.com/gatehouse-ci/gatehouse/internal/render/view"
	"github.com/gatehouse-ci/gatehouse/internal/textfmt"
)

// shownMessages is how many different messages of a matrix's cells the table has.
const shownMessages = 5

var icons = map[gates.Verdict]string{
	gates.Passed: "✅", gates.Failed: "❌", gates.NotRun: "⏸️", gates.SetupFailed: "🚧", gates.Killed: "💥",
}

// gates draws a row for each gate, and then a grid for each that is a matrix.
func (d *Document) gates(groups []view.Group) {
	if len(groups) == 0 {
		return
	}
	d.Add("| Gate | Verdict | What happened | Evidence | Where | Time |\n|---|---|---|---|---|--:|\n")
	for _, g := range groups {
		verdict := g.Ruling()
		d.Add("| **%s** | %s&nbsp;%s | %s | %s | %s | %s |\n",
			Text(g.Name), icons[verdict.Verdict], Text(g.Label()),
			whatHappened(g), Text(g.EvidenceText()), Text(g.Where()), textfmt.Seconds(g.Seconds()))
	}
	d.Add("\n")
	for _, g := range groups {
		if g.IsMatrix() {
			d.Add("%s\n", gridOf(g))
		}
	}
}

func whatHappened(g view.Group) string {
	lines := []string{Text(g.Ruling().Message)}
	if row := g.Rows[0]; !g.IsMatrix() && row.Counts.Total > 0 && row.Verdict != gates.Passed {
		lines = append(lines, view.TallyRow(*row))
	}
	for _, message := range textfmt.First(g.Messages(), shownMessages) {
		lines = append(lines, Text(message))
	}
	for _, reused := range g.Reused() {
		lines = append(lines, "♻️ "+Text(reused))
	}
	for _, warning := range g.Warnings() {
		lines = append(lines, "⚠️ "+Text(warning))
	}
	return strings.Join(lines, "<br>")
}

func gridOf(g view.Group) string {
	grid := g.Grid()
	table := "| " + Text(strings.TrimSuffix(g.Name+": "+grid.Corner, ": ")) + " |"
	for _, column := range grid.Columns {
		table += " " + Text(column) + " |"
	}
	table += "\n|" + strings.Repeat("---|", len(grid.Columns)+1) + "\n"
	for _, line := range grid.Lines {
		table += "| " + Text(line.Label) + " |"
		for _, cell := range line.Cells {
			if cell != nil {
				table += " " + icons[cell.Verdict] + "&nbsp;" + Text(view.Brief(cell))
			}
			table += " |"
		}
		table += "\n"
	}
	return table
}

// commands says how to look into each red gate.
func (d *Document) commands(v *view.View) {
	var lines []string
	for _, g := range v.Groups {
		for _, command := range v.Commands(g, view.FileFlag(v.Record)) {
			lines = append(lines, command.Line)
		}
	}
	if len(lines) > 0 {
		d.Add("### On your machine\n\n%s", Verbatim(strings.Join(lines, "\n")))
	}
}
