// Package summary draws a record as Markdown, for a job summary and for a pull request's comment.
package summary

import (
	"cmp"
	"fmt"
	"path"

	"github.com/gatehouse-ci/gatehouse/internal/record"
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
	d := NewDocument(limit)
	d.headline(rec)
	d.issues(rec.Issues)
	for _, warning := range rec.Warnings {
		d.Add("> ⚠️ %s\n\n", Text(warning))
	}
	groups, problems := record.Groups(rec.Gates), rec.Problems()
	d.logErrors(problems)
	d.missedLines(rec)
	d.weakened(rec)
	d.gates(groups)
	d.failures(problems)
	d.findings(rec, problems)
	d.commands(rec, groups)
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
	kept := []string{path.Join(reports, record.FileName(rec.Exploratory))}
	if rec.Report != nil && rec.Report.Page != "" {
		kept = append(kept, path.Join(reports, rec.Report.Page))
	}
	return d.End(kept...)
}

// NoVerdict draws the error that kept a call from giving a verdict.
func NoVerdict(text string) string { return "## ❌ gatehouse: no verdict\n\n" + Block(text) }

func (d *Document) headline(rec *record.Record) {
	verdict, detail := rec.Headline()
	d.Add("## %s gatehouse: %s\n\n%s\n\n", icons[*rec.Verdict], verdict, Text(detail))
	if rec.Exploratory {
		d.Add("> This run is exploratory, and is not the canonical result.\n\n")
	}
}

func (d *Document) issues(issues []record.Issue) {
	for _, issue := range issues {
		d.Add("> ❌ %s: %s\n\n", Code(string(issue.Kind)), Text(issue.Message))
	}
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

// asides is what does not affect the verdict, and may still matter.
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
		for _, done := range rec.Report.Done {
			d.Add("The report step %s.\n\n", Text(done))
		}
	}
}
