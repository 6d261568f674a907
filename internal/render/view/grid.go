package view

import (
	"slices"
	"strings"

	"github.com/gatehouse-ci/gatehouse/gates"
	"github.com/gatehouse-ci/gatehouse/internal/record"
)

// maxColumns is how many cells are set side by side.
const maxColumns = 6

// A Grid lays out the cells of a matrix as a table.
type Grid struct {
	// Corner names the keys that the lines differ in. It is empty if there is one line.
	Corner string
	// Columns holds a heading for each column, such as "python 3.12".
	Columns []string
	Lines   []GridLine
}

// A GridLine has a cell for each column. One that the run does not have is nil.
type GridLine struct {
	Label string
	Cells []*gates.Result
}

// Grid returns the cells as a table, with a column for each value of the last key that fits.
// If no key fits, each cell gets a line.
func (g Group) Grid() Grid {
	var keys []string
	for _, row := range g.Rows {
		for _, key := range row.MatrixKeys {
			if !slices.Contains(keys, key) {
				keys = append(keys, key)
			}
		}
	}
	for i, key := range slices.Backward(keys) {
		if grid, ok := g.gridBy(key, slices.Concat(keys[:i], keys[i+1:])); ok {
			return grid
		}
	}
	grid := Grid{Corner: "cell", Columns: []string{"result"}}
	for _, row := range g.Rows {
		grid.Lines = append(grid.Lines, GridLine{cellName(row), []*gates.Result{row}})
	}
	return grid
}

// gridBy returns the grid with a column for each value of key. It returns false if two cells would share a
// position, or half of the positions would be empty.
func (g Group) gridBy(key string, others []string) (Grid, bool) {
	values := g.distinct(func(row *gates.Result) string { return row.Matrix[key] })
	if len(values) < 2 || len(values) > maxColumns {
		return Grid{}, false
	}
	grid := Grid{Corner: strings.Join(others, ", ")}
	for _, value := range values {
		grid.Columns = append(grid.Columns, key+" "+value)
	}
	for _, row := range g.Rows {
		labels := make([]string, len(others))
		for i, other := range others {
			labels[i] = row.Matrix[other]
		}
		label := strings.Join(labels, ", ")
		line := slices.IndexFunc(grid.Lines, func(l GridLine) bool { return l.Label == label })
		if line < 0 {
			line, grid.Lines = len(grid.Lines), append(grid.Lines, GridLine{label, make([]*gates.Result, len(values))})
		}
		column := slices.Index(values, row.Matrix[key])
		if column < 0 || grid.Lines[line].Cells[column] != nil {
			return Grid{}, false
		}
		grid.Lines[line].Cells[column] = row
	}
	return grid, 2*len(g.Rows) > len(grid.Lines)*len(values)
}

// Brief says in two or three words how a cell ended.
func Brief(row *gates.Result) string {
	var text string
	switch n := row.Counts; {
	case row.Reason == gates.ReasonTestsFailed && n.Failed+n.Errored > 0:
		n.Passed, n.Skipped, n.Flaky = 0, 0, 0
		text = tallyTests(n, NotLoaded(*row), ", ")
	case row.Verdict == gates.Passed && n.Total > 0:
		text = record.Tally(n)
	case row.Reason == gates.ReasonFindings && TallyFindings(*row) != "":
		text = TallyFindings(*row)
	default:
		text = row.Label()
	}
	if attempts := Attempts(row.Ruling); attempts != "" {
		text += ", " + attempts
	}
	if row.Optional && row.Verdict != gates.Passed {
		text += ", optional"
	}
	if row.Reused != nil {
		text += ", reused"
	}
	return text
}
