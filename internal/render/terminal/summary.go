package terminal

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/gatehouse-ci/gatehouse/gates"
	"github.com/gatehouse-ci/gatehouse/internal/record"
	"github.com/gatehouse-ci/gatehouse/internal/render/view"
	"github.com/gatehouse-ci/gatehouse/internal/textfmt"
)

const shownItems = 5

// A mark stands for a verdict at a glance.
type mark struct {
	sign  string
	color Color
}

var marks = map[gates.Verdict]mark{
	gates.Passed:      {"✓", Green},
	gates.Failed:      {"✗", Red},
	gates.NotRun:      {"-", Yellow},
	gates.SetupFailed: {"!", Red},
	gates.Killed:      {"✗", Red},
}

// Summary draws a concluded record, which is kept in the folder reports. The verdict is the last line.
func (c *Console) Summary(rec *record.Record, reports string) {
	v := view.Of(rec)
	v.ReportsPath = reports
	c.endLogs()
	c.problems(v)
	c.edits(v)
	c.titledList("Flaky: passed after failing", v.Flaky, shownFailures)
	c.missedLines(v.Changed)
	c.survivors(v.Survivors)
	c.guard(v.Guard)
	if rec.Baseline != nil {
		c.changes(rec.Baseline)
	}
	width := 0
	for _, g := range v.Groups {
		width = max(width, len(g.Name))
	}
	for _, g := range v.Groups {
		c.gate(g, v.Commands(g, c.File(rec)), width)
	}
	anyRed := slices.ContainsFunc(rec.Gates, func(row gates.Result) bool { return row.Verdict != gates.Passed })
	if anyRed || len(v.Review) > 0 {
		fmt.Fprintln(c)
	}
	c.review(v.Review)
	c.Outcome(rec, reports)
	title := c.Paint(Bold+";"+marks[*rec.Verdict].color, v.Headline.Verdict)
	if exceptions := v.Headline.Exceptions; exceptions != "" {
		title += " · " + c.Paint(Bold+";"+Yellow, textfmt.Line(exceptions, 2000))
	}
	fmt.Fprintln(c, title, "·", v.Headline.Detail)
}

// Outcome prints what the report step did, and what went wrong with the call itself.
func (c *Console) Outcome(rec *record.Record, reports string) {
	for _, warning := range rec.Warnings {
		c.Warn(warning)
	}
	if rec.Report != nil {
		for _, done := range rec.Report.Done {
			fmt.Fprintf(c, "The report step %s.\n", textfmt.Line(done, 500))
		}
		if rec.Report.Page != "" {
			fmt.Fprintln(c, "Page:", path.Join(reports, rec.Report.Page))
		}
	}
	c.issues(rec.Issues)
}

func (c *Console) issues(issues []record.Issue) {
	for _, issue := range issues {
		fmt.Fprintln(c, c.Paint(Red, string(issue.Kind)+":"), textfmt.Line(issue.Message, 2000))
	}
}

// line prints a verdict in a column of names that is width wide.
func (c *Console) line(m mark, name string, width int, verdict, message string) {
	fmt.Fprintf(c, "%s %s  %s  %s\n", c.Paint(m.color, m.sign), c.Paint(Bold, fmt.Sprintf("%-*s", width, name)),
		c.Paint(m.color, verdict), textfmt.Line(message, 2000))
}

func (c *Console) changes(changes *record.Changes) {
	fmt.Fprintln(c, c.Paint(Bold, "Against the baseline"))
	for _, list := range view.ChangeLists(changes) {
		names := make([]string, len(list.Tests))
		for i, test := range list.Tests[:min(len(names), shownItems)] {
			names[i] = textfmt.Line(test.ID, 200)
		}
		line := fmt.Sprintf("%d %s: %s", len(names), list.Title, textfmt.List(names, shownItems, ", "))
		fmt.Fprintln(c, " ", strings.TrimSuffix(line, ": "))
	}
	fmt.Fprintln(c)
}

// Ruling prints a verdict that stands alone.
func (c *Console) Ruling(r gates.Ruling) {
	fmt.Fprintln(c, c.Paint(Bold+";"+marks[r.Verdict].color, r.Label()), "·", textfmt.Line(r.Message, 2000))
}
