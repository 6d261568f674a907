package view

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gatehouse-ci/gatehouse/gates"
	"github.com/gatehouse-ci/gatehouse/gates/report"
	"github.com/gatehouse-ci/gatehouse/internal/record"
	"github.com/gatehouse-ci/gatehouse/internal/textfmt"
)

// shownNames is how many gates or cells a list names before "and N more".
const shownNames = 6

// A Group is a gate as the manifest has it: one row, or the cells of a matrix.
// A matrix with only one cell in the record is treated as one row.
type Group struct {
	Name string
	Rows []*gates.Result
}

// GroupOf returns the group of one row.
func GroupOf(row *gates.Result) Group { return Group{Name: row.Name, Rows: []*gates.Result{row}} }

// groupRows returns a group for each gate. A matrix takes the position of its first cell.
func groupRows(rows []gates.Result) []Group {
	var groups []Group
	matrices := map[string]int{}
	for i := range rows {
		row := &rows[i]
		if at, known := matrices[row.MatrixGate]; known {
			groups[at] = Group{row.MatrixGate, append(groups[at].Rows, row)}
			continue
		}
		if row.MatrixGate != "" {
			matrices[row.MatrixGate] = len(groups)
		}
		groups = append(groups, GroupOf(row))
	}
	return groups
}

// IsMatrix reports whether the group has several cells.
func (g Group) IsMatrix() bool { return len(g.Rows) > 1 }

// HasEvidence reports whether the group is a matrix or a gate that started, and so has evidence and a time to show.
func (g Group) HasEvidence() bool {
	return g.IsMatrix() || IsGate(*g.Rows[0]) && !g.Rows[0].Started.IsZero()
}

// Ruling returns the verdict of the one row or, for a matrix, that of its worst cell with the cells counted.
func (g Group) Ruling() gates.Ruling {
	if !g.IsMatrix() {
		return g.Rows[0].Ruling
	}
	worst, counts := g.Rows[0], report.Counts{}
	var verdicts []gates.Verdict
	for _, row := range g.Rows {
		if worse(row, worst) {
			worst = row
		}
		verdicts, counts = append(verdicts, row.Verdict), counts.Plus(row.Counts)
	}
	message := fmt.Sprintf("%d cells: %s.", len(g.Rows), tallyVerdicts(verdicts))
	return gates.Ruling{Verdict: worst.Verdict, Reason: worst.Reason, Message: message, Counts: counts}
}

// worse reports whether row has a worse verdict than another.
// Of those that did not pass, one that fails the run ranks highest, and a blocked one lowest.
func worse(row, than *gates.Result) bool {
	switch {
	case row.Verdict == gates.Passed || than.Verdict == gates.Passed:
	case row.FailsRun() != than.FailsRun():
		return row.FailsRun()
	case blocked(row) != blocked(than):
		return blocked(than)
	}
	return row.Verdict.Above(than.Verdict)
}

// Optional reports whether the group has optional rows that are red, and no others.
func (g Group) Optional() bool {
	isRedOptional := func(row *gates.Result) bool { return row.Optional && row.Verdict != gates.Passed }
	return slices.ContainsFunc(g.Rows, isRedOptional) && !slices.ContainsFunc(g.Rows, (*gates.Result).FailsRun)
}

// Label gives the verdict with its reason, and says if a red one is optional.
func (g Group) Label() string {
	if g.Optional() {
		return g.Ruling().Label() + ", optional"
	}
	return g.Ruling().Label()
}

// Seconds adds up the time of the rows.
func (g Group) Seconds() (seconds float64) {
	for _, row := range g.Rows {
		seconds += row.Seconds
	}
	return seconds
}

// PassText says in one line what passed, and how long that took or which run it comes from.
func (g Group) PassText() string {
	r := g.Ruling()
	if g.IsMatrix() && r.Counts.Total > 0 {
		r.Message += " Tests: " + record.Tally(r.Counts) + "."
	}
	if reused := g.Reused(); len(reused) > 0 {
		return r.Message + " (" + strings.Join(reused, "; ") + ")"
	} else if g.HasEvidence() {
		return r.Message + " (" + textfmt.Seconds(g.Seconds()) + ")"
	}
	return r.Message
}

// Messages returns what the red cells of a matrix say. The message of a single row is in its [Group.Ruling].
func (g Group) Messages() []string {
	return g.uniqueTexts(func(row *gates.Result) []string {
		if !g.IsMatrix() || row.Verdict == gates.Passed {
			return nil
		}
		return []string{row.Message}
	})
}

// Warnings returns the warnings of the rows.
func (g Group) Warnings() []string {
	return g.uniqueTexts(func(row *gates.Result) []string { return row.Warnings })
}

// Reused says which rows were reused, from which commit and when. Cells from one commit get the time of the earliest.
func (g Group) Reused() []string {
	earliest := map[string]gates.Reuse{}
	for _, row := range g.Rows {
		if from := row.Reused; from != nil {
			if known, ok := earliest[from.Commit]; !ok || from.Started.Before(known.Started) {
				earliest[from.Commit] = *from
			}
		}
	}
	return g.uniqueTexts(func(row *gates.Result) []string {
		if row.Reused == nil {
			return nil
		}
		return []string{Reused(earliest[row.Reused.Commit])}
	})
}

// Ignored returns each path that the rows did not harvest, with the reason.
// A row with no results is left out, since its message names them.
func (g Group) Ignored() []string {
	return g.uniqueTexts(func(row *gates.Result) (paths []string) {
		if row.Reason != gates.ReasonNoResults {
			for _, item := range row.Ignored {
				paths = append(paths, item.Path+" "+item.Why)
			}
		}
		return paths
	})
}

// EvidenceText says what the verdicts rest on.
func (g Group) EvidenceText() string {
	if !g.IsMatrix() {
		return EvidenceText(*g.Rows[0])
	}
	kinds := g.distinct(func(row *gates.Result) string {
		if row.Started.IsZero() {
			return ""
		}
		return string(row.Evidence)
	})
	if len(kinds) == 0 {
		return string(gates.NoEvidence)
	}
	return strings.Join(kinds, ", ")
}

// Where says where the rows ran, or is "" if none did.
func (g Group) Where() string {
	places := g.distinct(func(row *gates.Result) string { return Where(*row) })
	if len(places) <= 1 {
		return strings.Join(places, "")
	}
	images := g.distinct(func(row *gates.Result) string { return row.Image })
	networks := g.distinct(func(row *gates.Result) string { return row.Network })
	text := textfmt.Count(len(images), "image") + ", network " + strings.Join(networks, " or ")
	if slices.ContainsFunc(g.Rows, func(row *gates.Result) bool { return row.OnHost }) {
		text += "; some " + onHost
	}
	return text
}

// distinct returns the values that the rows have, without the empty one.
func (g Group) distinct(of func(*gates.Result) string) (values []string) {
	for _, row := range g.Rows {
		if value := of(row); value != "" && !slices.Contains(values, value) {
			values = append(values, value)
		}
	}
	return values
}

// uniqueTexts returns each text of the rows once. In a matrix, it is prefixed with the cells that have it.
func (g Group) uniqueTexts(of func(*gates.Result) []string) []string {
	var texts []string
	having := map[string][]*gates.Result{}
	for _, row := range g.Rows {
		for _, text := range of(row) {
			if having[text] == nil {
				texts = append(texts, text)
			}
			if !slices.Contains(having[text], row) {
				having[text] = append(having[text], row)
			}
		}
	}
	if g.IsMatrix() {
		for i, text := range texts {
			texts[i] = g.nameCells(having[text]) + ": " + text
		}
	}
	return texts
}

func (g Group) nameCells(rows []*gates.Result) string {
	if len(rows) == len(g.Rows) {
		return fmt.Sprintf("all %d cells", len(rows))
	}
	names := make([]string, len(rows))
	for i, row := range rows {
		names[i] = cellName(row)
	}
	return textfmt.List(names, shownNames, ", ")
}

// cellName is what a cell's name adds to its gate's.
func cellName(row *gates.Result) string { return strings.TrimPrefix(row.Name, row.MatrixGate+"-") }

// nameRows names some of the groups' rows, as in "lint, unit (3.12, 3.13)".
func nameRows(groups []Group, rows []*gates.Result) string {
	if len(rows) == 1 {
		return rows[0].Name
	}
	var names []string
	for _, g := range groups {
		outside := func(row *gates.Result) bool { return !slices.Contains(g.Rows, row) }
		switch own := slices.DeleteFunc(slices.Clone(rows), outside); {
		case len(own) == 1:
			names = append(names, own[0].Name)
		case len(own) > 1:
			names = append(names, g.Name+" ("+g.nameCells(own)+")")
		}
	}
	return textfmt.List(names, shownNames, ", ")
}
