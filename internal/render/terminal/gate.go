package terminal

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/gatehouse-ci/gatehouse/gates"
	"github.com/gatehouse-ci/gatehouse/internal/render/view"
	"github.com/gatehouse-ci/gatehouse/internal/textfmt"
)

// gate prints a gate's verdict in a column of names that is width wide. A pass has nothing below it but warnings.
func (c *Console) gate(g view.Group, commands []view.Command, width int) {
	verdict := g.Ruling()
	indent := strings.Repeat(" ", width+4)
	below := func(color Color, text string) {
		if text != "" {
			fmt.Fprintln(c, indent+c.Paint(color, textfmt.Line(text, 2000)))
		}
	}
	if verdict.Verdict == gates.Passed {
		c.line(marks[verdict.Verdict], g.Name, width, g.Label(), g.PassText())
	} else {
		c.line(marks[verdict.Verdict], g.Name, width, g.Label(), verdict.Message)
		if g.IsMatrix() {
			c.grid(g.Grid(), indent)
		}
		for _, text := range append(textfmt.First(g.Messages(), shownItems), g.Reused()...) {
			below(Plain, text)
		}
		if g.HasEvidence() {
			below(Faint, "evidence "+g.EvidenceText()+" · "+textfmt.Seconds(g.Seconds()))
		}
		below(Faint, g.Where())
		if ignored := g.Ignored(); len(ignored) > 0 {
			below(Faint, "not harvested: "+textfmt.List(ignored, shownItems, "; "))
		}
	}
	for _, warning := range g.Warnings() {
		below(Yellow, "warning: "+warning)
	}
	for _, command := range commands {
		below(Plain, command.Purpose+": "+command.Line)
	}
}

// A field is a piece of text in a table.
type field struct {
	text  string
	color Color
}

func (c *Console) grid(grid view.Grid, indent string) {
	table := [][]field{{{grid.Corner, Faint}}}
	for _, column := range grid.Columns {
		table[0] = append(table[0], field{column, Faint})
	}
	for _, line := range grid.Lines {
		fields := []field{{line.Label, Plain}}
		for _, cell := range line.Cells {
			f := field{"·", Faint}
			if cell != nil {
				f = field{marks[cell.Verdict].sign + " " + view.Brief(cell), marks[cell.Verdict].color}
			}
			fields = append(fields, f)
		}
		table = append(table, fields)
	}
	c.table(table, indent)
}

// table lines up fields by their text alone, which text/tabwriter cannot do once they have colour.
func (c *Console) table(table [][]field, indent string) {
	widths := make([]int, len(table[0]))
	for _, fields := range table {
		for i := range fields {
			fields[i].text = textfmt.Line(fields[i].text, 60)
			widths[i] = max(widths[i], utf8.RuneCountInString(fields[i].text))
		}
	}
	for _, fields := range table {
		line := indent
		for i, f := range fields {
			if widths[i] > 0 {
				line += c.Paint(f.color, f.text) + strings.Repeat(" ", widths[i]-utf8.RuneCountInString(f.text)+3)
			}
		}
		fmt.Fprintln(c, strings.TrimRight(line, " "))
	}
}
