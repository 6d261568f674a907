package view

import (
	"github.com/gatehouse-ci/gatehouse/internal/record"
	"github.com/gatehouse-ci/gatehouse/internal/textfmt"
)

// A Guard is what the guard found in a change.
type Guard struct {
	// NotJudged is a sentence if the run left the change to a full run or a merge, and otherwise "".
	NotJudged  string
	Base       string
	Weakenings []Weakening
	// Moves has a line for each test that was renamed or moved.
	Moves    []string
	Accepted []record.Acceptance
}

// A Weakening is a line about one, with links to the code and the old test that it speaks of.
type Weakening struct {
	Text  string
	Links []Link
}

// A Link is an address with its text.
type Link struct{ Text, Address string }

// Lines returns the text of each weakening.
func (g Guard) Lines() []string {
	lines := make([]string, len(g.Weakenings))
	for i, w := range g.Weakenings {
		lines[i] = w.Text
	}
	return lines
}

func (v *View) guard() Guard {
	c := v.Change
	if c == nil {
		return Guard{}
	}
	g := Guard{Base: c.Base, Weakenings: v.weakenings(), Moves: moves(c), Accepted: c.Accepted}
	if v.ChangeLeftOut() {
		g.NotJudged = "The change was not judged; a full run or a merge does that."
	}
	return g
}

// weakenings returns a line for each weakening. A test that several gates lost has one, which names them.
func (v *View) weakenings() (all []Weakening) {
	var lines byGates
	for _, w := range v.Change.Weakened {
		if lines.gates[w.Message] == nil {
			all = append(all, Weakening{Links: v.linksOf(w)})
		}
		if w.Kind == record.ManifestRelaxed {
			w.Gate = "" // the message names it
		}
		lines.add(w.Gate, w.Message)
	}
	for i, line := range lines.all() {
		all[i].Text = line
	}
	return all
}

func (v *View) linksOf(w record.Weakening) (links []Link) {
	if address := v.Link(record.LineRange{File: w.File, From: w.Line}); address != "" {
		links = append(links, Link{"the code", address})
	}
	if address := v.linkAt(v.Change.Base, record.LineRange{File: w.TestFile, From: w.TestLine}); address != "" {
		links = append(links, Link{"the old test", address})
	}
	return links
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
