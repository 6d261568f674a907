package view

import (
	"github.com/gatehouse-ci/gatehouse/internal/record"
	"github.com/gatehouse-ci/gatehouse/internal/textfmt"
)

// A Guard is what the guard found in a change.
type Guard struct {
	// NotJudged is a sentence if the run left the change to a full run or a merge, and otherwise "".
	NotJudged string
	Base      string
	// Weakenings has a line for each weakening, and Moves one for each test that was renamed or moved.
	Weakenings, Moves []string
	Accepted          []record.Acceptance
}

func guardOf(rec *record.Record) Guard {
	c := rec.Change
	if c == nil {
		return Guard{}
	}
	g := Guard{Base: c.Base, Weakenings: weakenings(c), Moves: moves(c), Accepted: c.Accepted}
	if rec.ChangeLeftOut() {
		g.NotJudged = "The change was not judged; a full run or a merge does that."
	}
	return g
}

// weakenings returns a line for each weakening. A test that several gates lost has one, which names them.
func weakenings(c *record.Change) []string {
	var lines byGates
	for _, w := range c.Weakened {
		if w.Kind == record.ManifestRelaxed {
			w.Gate = "" // the message names it
		}
		lines.add(w.Gate, w.Message)
	}
	return lines.all()
}

// moves returns a line for each test that was renamed, and then for each that was moved.
func moves(c *record.Change) []string {
	var lines byGates
	for _, m := range c.Renamed {
		lines.add(m.To.Gate, m.From.ID+" → "+m.To.ID)
	}
	for _, m := range c.Moved {
		lines.add(m.From.Gate, m.From.ID+" → the gate "+m.To.Gate)
	}
	return lines.all()
}

// ProofLines returns a line for each test that fails on the old code.
func ProofLines(proof *record.Proof) (lines []string) {
	for _, test := range proof.Tests {
		lines = append(lines, test.Gate+": "+test.ID)
	}
	return lines
}

// byGates merges equal texts into one line each, which starts with the names of their gates.
type byGates struct {
	texts []string
	gates map[string][]string
}

func (b *byGates) add(gate, text string) {
	if b.gates == nil {
		b.gates = map[string][]string{}
	}
	if b.gates[text] == nil {
		b.texts = append(b.texts, text)
	}
	b.gates[text] = append(b.gates[text], gate)
}

func (b *byGates) all() []string {
	for i, text := range b.texts {
		if names := b.gates[text]; names[0] != "" {
			b.texts[i] = textfmt.List(names, 4, ", ") + ": " + text
		}
	}
	return b.texts
}
