package summary

import (
	"fmt"
	"html"
	"strings"

	"github.com/gatehouse-ci/gatehouse/internal/record"
	"github.com/gatehouse-ci/gatehouse/internal/textfmt"
)

// listedRanges is how many missed ranges of one file are listed.
const listedRanges = 20

// missedLines draws the changed lines that no test ran. They are folded unless they make the change red.
func (d *Document) missedLines(rec *record.Record) {
	changed := rec.ChangedCoverage()
	var rows []string
	for _, file := range changed.Unmeasured {
		rows = append(rows, fmt.Sprintf("| %s | unmeasured | No coverage report lists it. |\n", linked(Code(file), rec.Link(record.LineRange{File: file}))))
	}
	for _, f := range changed.Sources {
		if len(f.Spans) == 0 {
			continue
		}
		ranges := make([]string, len(f.Spans))
		for i, r := range f.Spans[:min(len(f.Spans), listedRanges)] {
			ranges[i] = linked(r.Numbers(), rec.Link(r))
		}
		rows = append(rows, fmt.Sprintf("| %s | %d of %d | %s |\n", Code(f.File), f.Covered, f.Lines, textfmt.List(ranges, listedRanges, ", ")))
	}
	if len(rows) == 0 {
		return
	}
	shown := textfmt.First(rows, listedItems)
	title := "Coverage of the change"
	if changed.Lines > 0 {
		title = "Tests ran " + textfmt.Proportion(changed.Covered, changed.Lines, "changed line")
	}
	table := "| File | Changed lines run | Missed |\n|---|---|---|\n" + strings.Join(shown, "") + "\n"
	if !d.Add("### Missed lines\n\n%s", Fold(title, table, rec.FailsCoverage())) {
		shown = nil
	}
	d.leftOut(len(rows)-len(shown), "more file")
}

// linked makes a link of text that is safe already, if there is an address.
func linked(text, address string) string {
	if address == "" {
		return text
	}
	return `<a href="` + html.EscapeString(address) + `">` + text + "</a>"
}
