package terminal

import (
	"fmt"
	"path"
	"strings"

	"github.com/gatehouse-ci/gatehouse/internal/record"
	"github.com/gatehouse-ci/gatehouse/internal/render/view"
	"github.com/gatehouse-ci/gatehouse/internal/textfmt"
)

var outcomeMarks = map[record.Outcome]mark{
	record.Passed: {"✓", Green}, record.Failed: {"✗", Red}, record.Error: {"!", Red}, record.Cancelled: {"-", Yellow},
}

// SelfTests draws the concluded self-tests of a manifest, whose record is kept in the folder reports.
func (c *Console) SelfTests(rec *record.SelfTests, manifest, reports string) {
	c.endLogs()
	width := 0
	for _, t := range rec.Cases {
		width = max(width, len(t.ID))
	}
	for _, t := range rec.Cases {
		c.line(outcomeMarks[*t.Verdict], t.ID, width, string(*t.Verdict), t.Message)
		if *t.Verdict == record.Failed {
			for _, a := range t.Misses() {
				c.miss(a, manifest, reports)
			}
		}
	}
	if len(rec.Cases) > 0 {
		fmt.Fprintln(c)
	}
	c.issues(rec.Issues)
	if neverRed := view.NeverRed(rec); neverRed != "" {
		fmt.Fprintln(c, c.Paint(neverRedColor(rec), neverRed))
	}
	verdict := c.Paint(Bold+";"+outcomeMarks[*rec.Verdict].color, string(*rec.Verdict))
	fmt.Fprintln(c, verdict, "·", view.SelfTestsHeadline(rec))
}

func neverRedColor(rec *record.SelfTests) Color {
	switch {
	case len(rec.NeverRed) == 0:
		return Plain
	case rec.RequireRed:
		return Red
	}
	return Yellow
}

func (c *Console) miss(a record.Assertion, manifest, reports string) {
	fmt.Fprintf(c, "    %s:%d: %s: %s\n", textfmt.Line(manifest, 300), a.Line, a.Step, textfmt.Line(a.Message, 2000))
	for line := range strings.Lines(textfmt.Clean(a.Diff)) {
		line = strings.TrimSuffix(line, "\n")
		switch {
		case strings.HasPrefix(line, "-"):
			line = c.Paint(Red, line)
		case strings.HasPrefix(line, "+"):
			line = c.Paint(Green, line)
		}
		fmt.Fprintln(c, "     ", line)
	}
	for _, file := range []string{a.ExpectedFile, a.ActualFile} {
		if file != "" {
			fmt.Fprintln(c, "      whole:", textfmt.Line(path.Join(reports, file), 500))
		}
	}
}
