package summary

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gatehouse-ci/gatehouse/internal/evidence/logscan"
	"github.com/gatehouse-ci/gatehouse/internal/render/view"
	"github.com/gatehouse-ci/gatehouse/internal/textfmt"
)

// How much a person will read before turning to the page.
const (
	openFailures     = 3
	detailedFailures = 50
	listedFailures   = 500
	shownIssues      = 3
)

// logErrors draws what compilers and linters printed. It comes first, since all else that is red may follow from it.
func (d *Document) logErrors(problems []view.Problem) {
	problems = view.From(problems, view.FromLog)
	if len(problems) == 0 {
		return
	}
	d.Add("### Errors in the log\n\n")
	var rest strings.Builder
	for i, p := range problems[:min(len(problems), detailedFailures)] {
		issue := p.Issues[0]
		text := fmt.Sprintf("<b>%s</b> at %s\n\n%s", Text(p.Gates), placeOf(p), Block(issue.Message+"\n"+issue.Detail))
		if i < openFailures {
			d.Add("%s", text)
		} else {
			rest.WriteString(text)
		}
	}
	if more := min(len(problems), detailedFailures) - openFailures; more > 0 {
		d.Add("%s", Fold(textfmt.Count(more, "more error"), rest.String(), false))
	}
	d.leftOut(len(problems)-detailedFailures, "more error")
}

func (d *Document) failures(problems []view.Problem) {
	failures := view.From(problems, view.FromTest, view.FromRun, view.FromNotes, view.FromVerdict)
	failures = view.ByCause(slices.DeleteFunc(failures, view.Problem.RepeatsRow))
	if len(failures) == 0 {
		return
	}
	d.Add("### Failures\n\n")
	shown := 0
	copy(failures, view.GroupFirst(failures, detailedFailures))
	for _, p := range failures[:min(len(failures), detailedFailures)] {
		if !d.Add("%s", Fold(titleOf(p), bodyOf(p), shown < openFailures)) {
			break
		}
		shown++
	}
	var list strings.Builder
	rest := failures[shown:min(len(failures), listedFailures)]
	for _, p := range rest {
		fmt.Fprintf(&list, "- %s: %s\n", titleOf(p), Text(textfmt.Line(logscan.Cause(p.Issues[0]), 160)))
	}
	if len(rest) > 0 && d.Add("%s", Fold(fmt.Sprintf("%d more, in brief", len(rest)), list.String()+"\n", false)) {
		shown += len(rest)
	}
	d.leftOut(len(failures)-shown, "more failure")
}

func (d *Document) leftOut(n int, noun string) {
	if n > 0 {
		d.Add("**%s left out here**; see the files named at the end.\n\n", textfmt.Count(n, noun))
	}
}

func titleOf(p view.Problem) string {
	title := "<b>" + Text(p.Gates) + "</b> " + Code(textfmt.Line(p.Title, 200))
	if p.Place() != "" {
		title += " at " + placeOf(p)
	}
	if len(p.Others) > 0 {
		title += ", and " + textfmt.Count(len(p.Others), "more test")
	}
	return title
}

func placeOf(p view.Problem) string { return linked(Code(p.Place()), p.Link) }

func bodyOf(p view.Problem) string {
	if p.Origin == view.FromVerdict {
		return Block(p.Issues[0].Detail)
	}
	var body string
	for _, issue := range p.Issues[:min(len(p.Issues), shownIssues)] {
		// A cause is put first even if the detail has it, since there it may be the last line of many.
		if message := view.Explain(issue); message != issue.Message || !strings.Contains(issue.Detail, message) {
			body += Block(message)
		}
		body += Block(issue.Detail)
	}
	if more := len(p.Issues) - shownIssues; more > 0 {
		body += "And " + textfmt.Count(more, "more issue") + ".\n\n"
	}
	if len(p.Cases) > 0 && p.Cases[0].Output != "" && p.Cases[0].Output != p.Issues[0].Detail {
		body += "Output:\n\n" + Block(p.Cases[0].Output)
	}
	if len(p.Others) > 0 {
		body += "The same in:\n\n" + Block(strings.Join(textfmt.First(p.Others, detailedFailures), "\n"))
	}
	if selector := p.Selector(); selector != "" {
		body += "Select with " + span(selector) + "\n\n"
	}
	return body
}
