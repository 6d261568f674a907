package summary

import (
	"fmt"
	"html"
	"strings"

	"github.com/gatehouse-ci/gatehouse/internal/record"
	"github.com/gatehouse-ci/gatehouse/internal/render/view"
	"github.com/gatehouse-ci/gatehouse/internal/textfmt"
)

// listedRanges is how many missed ranges of one file are listed.
const listedRanges = 20

// missedLines draws the changed lines that no test ran. They are folded unless they make the change red.
func (d *Document) missedLines(v *view.View) {
	changed := v.Changed
	var rows []string
	for _, file := range changed.Unmeasured {
		name := linked(Code(file), v.Link(record.LineRange{File: file}))
		rows = append(rows, fmt.Sprintf("| %s | unmeasured | No coverage report lists it. |\n", name))
	}
	for _, f := range changed.MissedFiles {
		ranges := make([]string, len(f.Spans))
		for i, r := range f.Spans[:min(len(f.Spans), listedRanges)] {
			ranges[i] = linked(r.Numbers(), v.Link(r))
		}
		missed := textfmt.List(ranges, listedRanges, ", ")
		rows = append(rows, fmt.Sprintf("| %s | %d of %d | %s |\n", Code(f.File), f.Covered, f.Lines, missed))
	}
	if len(rows) == 0 {
		return
	}
	shown := textfmt.First(rows, listedItems)
	title := "Coverage of the change"
	if changed.Tally != "" {
		title = "Tests ran " + changed.Tally
	}
	table := "| File | Changed lines run | Missed |\n|---|---|---|\n" + strings.Join(shown, "") + "\n"
	if !d.Add("### Missed lines\n\n%s", Fold(title, table, changed.Red)) {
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

// survivors draws up to so many of the mutants that no test noticed, as small diffs.
func (d *Document) survivors(all []view.Survivor, heading string, most int) {
	if len(all) == 0 {
		return
	}
	d.Add("%s\n\n", heading)
	for _, s := range all[:min(len(all), most)] {
		d.Add("%s: %s\n\n%s", linked(span(s.Place()), s.Link), view.NoTestNoticed, diffBlock(s.Diff()))
	}
	if more := len(all) - most; more > 0 {
		d.Add("The record has %s.\n\n", textfmt.Count(more, "more survivor"))
	}
}
