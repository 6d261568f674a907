package summary

import (
	"path"
	"slices"

	"github.com/gatehouse-ci/gatehouse/internal/record"
	"github.com/gatehouse-ci/gatehouse/internal/render/view"
	"github.com/gatehouse-ci/gatehouse/internal/textfmt"
)

// weakened draws what a change weakened and the reasons given for it, which a reviewer must see even on a pass.
func (d *Document) weakened(g view.Guard) {
	if g.NotJudged != "" {
		d.Add("> %s\n\n", g.NotJudged)
	}
	if len(g.Weakenings) == 0 {
		return
	}
	d.Add("### Weakened checks\n\n")
	for _, a := range g.Accepted[:min(len(g.Accepted), listedItems)] {
		d.Add("> Accepted in %s: %s\n\n", Code(a.Commit[:min(len(a.Commit), 7)]), Text(a.Reason))
	}
	d.list("to review", withLinks(texts(g.Lines()), g.Weakenings), true)
}

// withLinks adds to the line of each weakening its links.
func withLinks(lines []string, weakenings []view.Weakening) []string {
	for i, w := range weakenings {
		for _, link := range w.Links {
			lines[i] += " · " + linked(link.Text, link.Address)
		}
	}
	return lines
}

// review draws what is not red, and should be seen.
func (d *Document) review(items []view.ReviewItem, heading string, most int) {
	if len(items) == 0 {
		return
	}
	lines := make([]string, len(items))
	for i, item := range items[:min(len(items), most)] {
		lines[i] = span(item.Kind) + " " + linked(span(item.Place), item.Link) + ": " + span(item.Message)
	}
	d.Add("%s\n\n- %s\n\n", heading, textfmt.List(lines, most, "\n- "))
}

// texts returns a copy of lines in which as many as a list shows are escaped.
func texts(lines []string) []string {
	lines = slices.Clone(lines)
	for i := range lines[:min(len(lines), listedItems)] {
		lines[i] = Text(lines[i])
	}
	return lines
}

// Proof draws the outcome of prove in fewer than limit bytes. reports is the folder that holds it.
func Proof(proof *record.Proof, reports string, limit int) string {
	d := NewDocument(limit)
	d.Add("## %s gatehouse prove: %s\n\n%s The base is %.12s.\n\n",
		proofIcon(proof.Outcome), proof.Outcome, Text(proof.Message), proof.Base)
	d.list("failed on the old code", texts(view.ProofLines(proof)), true)
	return d.End(path.Join(reports, record.ProofName))
}

func proofIcon(outcome record.ProofOutcome) string {
	switch outcome.ExitCode() {
	case record.ExitPassed:
		return "✅"
	case record.ExitNothing:
		return "⚠️"
	}
	return "❌"
}
