package summary

import (
	"path"

	"github.com/gatehouse-ci/gatehouse/internal/record"
)

// weakened draws what a change weakened and the reasons given for it, which a reviewer must see even on a pass.
func (d *Document) weakened(rec *record.Record) {
	if rec.ChangeLeftOut() {
		d.Add("> %s\n\n", record.NotJudged)
	}
	if rec.Change == nil || len(rec.Change.Weakened) == 0 {
		return
	}
	d.Add("### Weakened checks\n\n")
	for _, a := range rec.Change.Accepted[:min(len(rec.Change.Accepted), listedItems)] {
		d.Add("> Accepted in %s: %s\n\n", Code(a.Commit[:min(len(a.Commit), 7)]), Text(a.Reason))
	}
	d.list("to review", texts(rec.Change.Weakenings()), true)
}

// moves draws the tests that the guard found again under another id or in another gate.
func (d *Document) moves(rec *record.Record) {
	if rec.Change != nil {
		d.list("moved or renamed", texts(rec.Change.Moves()), false)
	}
}

// texts makes safe as many lines as a list shows.
func texts(lines []string) []string {
	for i := range lines[:min(len(lines), listedItems)] {
		lines[i] = Text(lines[i])
	}
	return lines
}

// Proof draws the outcome of prove in fewer than limit bytes. reports is the folder that holds it.
func Proof(proof *record.Proof, reports string, limit int) string {
	d := NewDocument(limit)
	icon := map[int]string{record.ExitPassed: "✅", record.ExitRed: "❌", record.ExitNothing: "⚠️"}[proof.Outcome.ExitCode()]
	d.Add("## %s gatehouse prove: %s\n\n%s The base is %.12s.\n\n", icon, proof.Outcome, Text(proof.Message), proof.Base)
	var tests []string
	for _, test := range proof.Tests {
		tests = append(tests, test.Gate+": "+test.ID)
	}
	d.list("failed on the old code", texts(tests), true)
	return d.End(path.Join(reports, record.ProofName))
}
