package record

import "github.com/gatehouse-ci/gatehouse/internal/textfmt"

// NotJudged is what to say when [Record.ChangeLeftOut] is true.
const NotJudged = "The change was not judged; a full run or a merge does that."

// ChangeLeftOut reports whether the manifest judges the change, and this run of some gates did not.
func (r *Record) ChangeLeftOut() bool { return r.Change != nil && r.Change.Pending }

// Weakenings gives a line for each weakening. A test that several gates lost has one, which names them.
func (c *Change) Weakenings() []string {
	var lines byGates
	for _, w := range c.Weakened {
		if w.Kind == ManifestRelaxed {
			w.Gate = "" // the message names it
		}
		lines.add(w.Gate, w.Message)
	}
	return lines.all()
}

// Moves gives a line for each test that was renamed, and then for each that was moved.
func (c *Change) Moves() []string {
	var lines byGates
	for _, m := range c.Renamed {
		lines.add(m.To.Gate, m.From.ID+" → "+m.To.ID)
	}
	for _, m := range c.Moved {
		lines.add(m.From.Gate, m.From.ID+" → the gate "+m.To.Gate)
	}
	return lines.all()
}

// byGates gathers the gates of which the same thing is said.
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
