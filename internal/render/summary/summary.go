// Package summary draws a record as Markdown, for a job summary: gates first, then failures.
package summary

import (
	"cmp"
	"fmt"
	"path"
	"strings"

	"github.com/gatehouse-ci/gatehouse/gates"
	"github.com/gatehouse-ci/gatehouse/internal/record"
	"github.com/gatehouse-ci/gatehouse/internal/render/textfmt"
	"github.com/gatehouse-ci/gatehouse/releasenotes"
)

// How much a person will read before turning to the page.
const (
	openFailures     = 3
	detailedFailures = 50
	listedFailures   = 500
	listedItems      = 50
	shownIssues      = 3
)

// FileName returns the summary's name in the reports folder.
func FileName(exploratory bool) string {
	if exploratory {
		return "summary-filtered.md"
	}
	return "summary.md"
}

var icons = map[gates.Verdict]string{
	gates.Passed: "✅", gates.Failed: "❌", gates.NotRun: "⏸️", gates.SetupFailed: "🚧", gates.Killed: "💥",
}

// Run draws a concluded record in fewer than limit bytes. reports is the folder that holds it, or "" if none does.
func Run(rec *record.Record, reports string, limit int) string {
	d := NewDocument(limit)
	verdict, detail := rec.Headline()
	d.Add("## %s gatehouse: %s\n\n%s\n\n", icons[*rec.Verdict], verdict, Text(detail))
	if rec.Exploratory {
		d.Add("> This run is exploratory, and is not the canonical result.\n\n")
	}
	d.issues(rec.Issues)
	for _, warning := range rec.Warnings {
		d.Add("> ⚠️ %s\n\n", Text(warning))
	}
	d.weakened(rec)
	d.gates(rec.Gates)
	d.failures(rec.Findings())
	if rec.Baseline != nil {
		d.changes(rec.Baseline)
	}
	if rec.Notes != nil {
		d.notes(rec.Notes)
	}
	d.moves(rec)
	d.asides(rec)
	if reports == "" {
		return d.End()
	}
	files := []string{path.Join(reports, record.FileName(rec.Exploratory))}
	if rec.Report != nil && rec.Report.Page != "" {
		files = append(files, path.Join(reports, rec.Report.Page))
	}
	return d.End(files...)
}

func (d *Document) issues(issues []record.Issue) {
	for _, issue := range issues {
		d.Add("> ❌ %s: %s\n\n", Code(string(issue.Kind)), Text(issue.Message))
	}
}

func (d *Document) gates(rows []gates.Result) {
	if len(rows) == 0 {
		return
	}
	d.Add("| Gate | Verdict | What happened | Evidence | Where | Time |\n|---|---|---|---|---|--:|\n")
	for _, row := range rows {
		said := Text(row.Message)
		if row.Counts.Total > 0 && row.Verdict != gates.Passed {
			said += "<br>" + record.Tally(row.Counts)
		}
		for _, warning := range row.Warnings {
			said += "<br>⚠️ " + Text(warning)
		}
		d.Add("| **%s** | %s&nbsp;%s | %s | %s | %s | %s |\n", Text(row.Name), icons[row.Verdict], Text(record.Label(row.Ruling)),
			said, Text(record.Grounds(row)), Text(record.Where(row)), textfmt.Seconds(row.Seconds))
	}
	d.Add("\n")
}

func (d *Document) failures(findings []record.Finding) {
	var worth []record.Finding
	for _, f := range findings {
		if !f.Ruling || f.Issues[0].Detail != "" { // the table has the message
			worth = append(worth, f)
		}
	}
	if len(worth) == 0 {
		return
	}
	d.Add("### Failures\n\n")
	shown := 0
	for _, f := range worth[:min(len(worth), detailedFailures)] {
		if !d.Add("%s", Fold(titleOf(f), bodyOf(f), shown < openFailures)) {
			break
		}
		shown++
	}
	var list strings.Builder
	rest := worth[shown:min(len(worth), listedFailures)]
	for _, f := range rest {
		fmt.Fprintf(&list, "- %s: %s\n", titleOf(f), Text(textfmt.Line(f.Issues[0].Message, 160)))
	}
	if len(rest) > 0 && d.Add("%s", Fold(fmt.Sprintf("%d more, in brief", len(rest)), list.String()+"\n", false)) {
		shown += len(rest)
	}
	if left := len(worth) - shown; left > 0 {
		d.Add("**%s left out here**; see the files named at the end.\n\n", textfmt.Count(left, "more failure"))
	}
}

func titleOf(f record.Finding) string {
	title := "<b>" + Text(f.Gate) + "</b> " + Code(textfmt.Line(f.Title, 200))
	if place := f.Place(); place != "" {
		title += " at " + Code(place)
	}
	return title
}

func bodyOf(f record.Finding) string {
	var body string
	for _, issue := range f.Issues[:min(len(f.Issues), shownIssues)] {
		if !strings.Contains(issue.Detail, issue.Message) && !f.Ruling {
			body += Block(issue.Message)
		}
		body += Block(issue.Detail)
	}
	if more := len(f.Issues) - shownIssues; more > 0 {
		body += "And " + textfmt.Count(more, "more issue") + ".\n\n"
	}
	if f.Case != nil && f.Case.Output != "" && f.Case.Output != f.Issues[0].Detail {
		body += "Output:\n\n" + Block(f.Case.Output)
	}
	return body
}

func (d *Document) list(title string, items []string, open bool) {
	if len(items) > 0 {
		d.Add("%s", Fold(fmt.Sprintf("%d %s", len(items), title), "- "+textfmt.List(items, listedItems, "\n- ")+"\n\n", open))
	}
}

func (d *Document) changes(c *record.Changes) {
	d.Add("### Against the baseline %s\n\n", Text(fmt.Sprintf("%.12s", c.Commit)))
	changed := 0
	for _, list := range c.Lists() {
		items := make([]string, len(list.Tests))
		for i, test := range list.Tests[:min(len(list.Tests), listedItems)] {
			items[i] = "<b>" + Text(test.Gate) + "</b> " + Code(test.ID)
		}
		d.list(list.Title, items, len(items) <= 10)
		changed += len(items)
	}
	if changed == 0 {
		d.Add("No test is newly failing, fixed, newly skipped or vanished.\n\n")
	}
}

func (d *Document) notes(n *releasenotes.Report) {
	d.Add("### Release notes\n\n%s: %d documented, %d tagged. HEAD is %s.\n\n", Code(n.Page), n.Documented, n.Tagged, Text(cmp.Or(n.Head, "unknown")))
	if len(n.Sections) == 0 {
		return
	}
	table := "| Section | Range | Changes | Tickets | Named | Without a number |\n|---|---|--:|--:|--:|--:|\n"
	for _, s := range n.Sections {
		named := "not checked"
		if s.Checked {
			named = fmt.Sprint(s.Named)
		}
		table += fmt.Sprintf("| %s | %s | %d | %d | %s | %d |\n", Text(s.Version), Code(s.Range), s.Changes, s.Tickets, named, s.Unnumbered)
	}
	d.Add("%s", Fold(textfmt.Count(len(n.Sections), "section"), table+"\n", len(n.Sections) <= 10))
}

// asides is what has no say in the verdict, and may still matter.
func (d *Document) asides(rec *record.Record) {
	var flaky, ignored []string
	for _, row := range rec.Gates {
		for _, c := range row.Cases {
			if c.Flaky {
				flaky = append(flaky, "<b>"+Text(row.Name)+"</b> "+Code(c.ID))
			}
		}
		for _, item := range row.Ignored {
			ignored = append(ignored, "<b>"+Text(row.Name)+"</b> "+Code(item.Path)+" "+Text(item.Why))
		}
	}
	d.list("flaky", flaky, false)
	d.list("not harvested", ignored, false)
	if rec.Report != nil {
		for _, deed := range rec.Report.Done {
			d.Add("The report step %s.\n\n", Text(deed))
		}
	}
}
