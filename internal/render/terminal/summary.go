package terminal

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/gatehouse-ci/gatehouse/gates"
	"github.com/gatehouse-ci/gatehouse/internal/record"
	"github.com/gatehouse-ci/gatehouse/internal/render/textfmt"
)

const (
	shownFailures = 20
	shownItems    = 5
	messageLines  = 4
)

// A mark stands for a verdict at a glance.
type mark struct {
	sign  string
	color Color
}

var marks = map[gates.Verdict]mark{
	gates.Passed: {"✓", Green}, gates.Failed: {"✗", Red}, gates.NotRun: {"-", Yellow}, gates.SetupFailed: {"!", Red}, gates.Killed: {"✗", Red},
}

// Summary draws a concluded record, which is kept in the folder reports. The verdict comes last, where the eye rests.
func (c *Console) Summary(rec *record.Record, reports string) {
	// The release notes have just printed their own.
	c.Failures(slices.DeleteFunc(rec.Findings(), func(f record.Finding) bool { return f.Gate == record.NotesRow }))
	c.guard(rec)
	if rec.Baseline != nil {
		c.changes(rec.Baseline)
	}
	width := 0
	for _, row := range rec.Gates {
		width = max(width, len(row.Name))
	}
	for _, row := range rec.Gates {
		c.row(row, width)
	}
	if len(rec.Gates) > 0 {
		fmt.Fprintln(c)
	}
	c.Outcome(rec, reports)
	verdict, detail := rec.Headline()
	fmt.Fprintln(c, c.Paint(Bold+";"+marks[*rec.Verdict].color, verdict), "·", detail)
}

// Outcome prints what the report step did, and what went wrong with the call itself.
func (c *Console) Outcome(rec *record.Record, reports string) {
	for _, warning := range rec.Warnings {
		c.Warn(warning)
	}
	if rec.Report != nil {
		for _, deed := range rec.Report.Done {
			fmt.Fprintf(c, "The report step %s.\n", textfmt.Line(deed, 500))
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

func (c *Console) row(row gates.Result, width int) {
	c.line(marks[row.Verdict], row.Name, width, record.Label(row.Ruling), row.Message)
	below := func(color Color, text string) {
		fmt.Fprintf(c, "%*s%s\n", width+4, "", c.Paint(color, textfmt.Line(text, 2000)))
	}
	if !row.Started.IsZero() && row.Name != record.NotesRow {
		below(Faint, "evidence "+record.Grounds(row)+" · "+textfmt.Seconds(row.Seconds))
	}
	if where := record.Where(row); where != "" {
		below(Faint, where)
	}
	for _, warning := range row.Warnings {
		below(Yellow, "warning: "+warning)
	}
	if row.Reason != gates.ReasonNoResults && len(row.Ignored) > 0 { // that message names them itself
		var ignored []string
		for _, item := range row.Ignored {
			ignored = append(ignored, item.Path+" "+item.Why)
		}
		below(Faint, "not harvested: "+textfmt.List(ignored, shownItems, "; "))
	}
}

// Failures lists the first findings, each with the place to open.
func (c *Console) Failures(findings []record.Finding) {
	findings = slices.DeleteFunc(findings, func(f record.Finding) bool { return f.Ruling })
	if len(findings) == 0 {
		return
	}
	for _, f := range findings[:min(len(findings), shownFailures)] {
		fmt.Fprintln(c, strings.TrimSpace(fmt.Sprintf("%s %s %s  %s",
			c.Paint(Red, "✗"), c.Paint(Faint, f.Gate), c.Paint(Bold, textfmt.Line(f.Title, 300)), textfmt.Line(f.Place(), 300))))
		var lines []string
		for _, issue := range f.Issues {
			lines = append(lines, strings.Split(strings.TrimSpace(textfmt.Clean(issue.Message)), "\n")...)
		}
		for _, line := range lines[:min(len(lines), messageLines)] {
			fmt.Fprintln(c, "   ", textfmt.Cut(line, 300))
		}
	}
	if more := len(findings) - shownFailures; more > 0 {
		fmt.Fprintln(c, "… and", textfmt.Count(more, "more failure"))
	}
	fmt.Fprintln(c)
}

func (c *Console) changes(changes *record.Changes) {
	fmt.Fprintln(c, c.Paint(Bold, "Against the baseline"))
	for _, list := range changes.Lists() {
		names := make([]string, len(list.Tests))
		for i, test := range list.Tests[:min(len(names), shownItems)] {
			names[i] = textfmt.Line(test.ID, 200)
		}
		fmt.Fprintln(c, " ", strings.TrimSuffix(fmt.Sprintf("%d %s: %s", len(names), list.Title, textfmt.List(names, shownItems, ", ")), ": "))
	}
	fmt.Fprintln(c)
}

// Ruling prints a verdict that stands alone.
func (c *Console) Ruling(r gates.Ruling) {
	fmt.Fprintln(c, c.Paint(Bold+";"+marks[r.Verdict].color, record.Label(r)), "·", textfmt.Line(r.Message, 2000))
}
