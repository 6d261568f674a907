// Package summary draws a record as Markdown, for a job summary and for a pull request's comment.
package summary

import (
	"cmp"
	"fmt"
	"path"

	"github.com/gatehouse-ci/gatehouse/gates"
	"github.com/gatehouse-ci/gatehouse/internal/record"
	"github.com/gatehouse-ci/gatehouse/internal/render/view"
	"github.com/gatehouse-ci/gatehouse/internal/textfmt"
	"github.com/gatehouse-ci/gatehouse/releasenotes"
)

// listedItems is how long a list may be.
const listedItems = 50

// FileName returns the summary's name in the reports folder.
func FileName(exploratory bool) string {
	if exploratory {
		return "summary-filtered.md"
	}
	return "summary.md"
}

// Run draws a concluded record in fewer than limit bytes. reports is the folder that holds it, or "" if none does.
func Run(rec *record.Record, reports string, limit int) string {
	return RunView(view.Of(rec), reports, limit)
}

// RunView is [Run] for a caller that already has the view.
func RunView(v *view.View, reports string, limit int) string {
	d := NewDocument(limit)
	d.headline(v)
	d.issues(v.Issues)
	for _, warning := range v.Warnings {
		d.Add("> ⚠️ %s\n\n", Text(warning))
	}
	d.weakened(v.Guard)
	d.review(v.Review, "### For review", listedItems)
	d.logErrors(v.Problems)
	d.missedLines(v)
	d.survivors(v.Survivors, "### Surviving mutants", listedRanges)
	d.gates(v.Groups)
	d.failures(v.Problems)
	d.edits(v, "### Modified files", listedItems)
	d.findings(v)
	d.commands(v)
	if v.Baseline != nil {
		d.changes(v.Baseline)
	}
	if v.Notes != nil {
		d.notes(v.Notes)
	}
	d.list("moved or renamed", texts(v.Guard.Moves), false)
	d.extras(v)
	if reports == "" {
		return d.End()
	}
	kept := []string{path.Join(reports, v.RecordFile)}
	if v.Report != nil && v.Report.Page != "" {
		kept = append(kept, path.Join(reports, v.Report.Page))
	}
	return d.End(kept...)
}

// NoVerdict draws the error that kept a call from giving a verdict.
func NoVerdict(text string) string { return "## ❌ gatehouse: no verdict\n\n" + Block(text) }

func (d *Document) headline(v *view.View) {
	icon := icons[*v.Verdict]
	if *v.Verdict == gates.Passed && v.Headline.Exceptions != "" {
		icon = "⚠️"
	}
	d.Add("## %s gatehouse: %s\n\n%s\n\n", icon, Text(v.Headline.Title()), Text(v.Headline.Detail))
	if v.Caveat != nil {
		d.Add("> %s\n\n", v.Caveat.Short)
	}
}

func (d *Document) issues(issues []record.Issue) {
	for _, issue := range issues {
		d.Add("> ❌ %s: %s\n\n", Code(string(issue.Kind)), Text(issue.Message))
	}
}

func (d *Document) list(title string, items []string, open bool) {
	if len(items) > 0 {
		body := "- " + textfmt.List(items, listedItems, "\n- ") + "\n\n"
		d.Add("%s", Fold(fmt.Sprintf("%d %s", len(items), title), body, open))
	}
}

func (d *Document) changes(c *record.Changes) {
	d.Add("### Against the baseline %s\n\n", Text(fmt.Sprintf("%.12s", c.Commit)))
	changed := 0
	for _, list := range view.ChangeLists(c) {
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
	d.Add("### Release notes\n\n%s: %d documented, %d tagged. HEAD is %s.\n\n",
		Code(n.Page), n.Documented, n.Tagged, Text(cmp.Or(n.Head, "unknown")))
	if len(n.Sections) == 0 {
		return
	}
	table := "| Section | Range | Changes | Tickets | Named | Without a number |\n|---|---|--:|--:|--:|--:|\n"
	for _, s := range n.Sections {
		named := "not checked"
		if s.Checked {
			named = fmt.Sprint(s.Named)
		}
		table += fmt.Sprintf("| %s | %s | %d | %d | %s | %d |\n",
			Text(s.Version), Code(s.Range), s.Changes, s.Tickets, named, s.Unnumbered)
	}
	d.Add("%s", Fold(textfmt.Count(len(n.Sections), "section"), table+"\n", len(n.Sections) <= 10))
}

// extras draws what does not affect the verdict: flaky tests, ignored files and the report step.
func (d *Document) extras(v *view.View) {
	var ignored []string
	for _, row := range v.Gates {
		for _, item := range row.Ignored {
			ignored = append(ignored, "<b>"+Text(row.Name)+"</b> "+Code(item.Path)+" "+Text(item.Why))
		}
	}
	d.list("flaky", texts(v.Flaky), true)
	d.list("not harvested", ignored, false)
	if v.Report != nil {
		for _, done := range v.Report.Done {
			d.Add("The report step %s.\n\n", Text(done))
		}
	}
}
