package view_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/gatehouse-ci/gatehouse/gates"
	"github.com/gatehouse-ci/gatehouse/internal/record"
	"github.com/gatehouse-ci/gatehouse/internal/render/view"
	"github.com/gatehouse-ci/gatehouse/internal/testbed/sample"
)

func groups(rows ...gates.Result) []view.Group { return view.Of(sample.Record(rows...)).Groups }

func TestGrid(t *testing.T) {
	for _, tc := range []struct {
		name, cells string
		want        []string
	}{
		{"one key", "a=1 a=2", []string{"|a 1|a 2", "|unit-1|unit-2"}},
		{"a gap", "a=1,b=x a=1,b=y a=2,b=y", []string{"a|b x|b y", "1|unit-1-x|unit-1-y", "2||unit-2-y"}},
		{
			"three keys",
			"a=1,b=x,c=p a=1,b=x,c=q a=2,b=x,c=p a=2,b=x,c=q",
			[]string{"a, b|c p|c q", "1, x|unit-1-x-p|unit-1-x-q", "2, x|unit-2-x-p|unit-2-x-q"},
		},
		{"a last key with one value", "a=1,b=x a=2,b=x", []string{"b|a 1|a 2", "x|unit-1-x|unit-2-x"}},
		{"a diagonal", "a=1,b=x a=2,b=y", []string{"cell|result", "1-x|unit-1-x", "2-y|unit-2-y"}},
		{"different keys", "a=1 a=2 b=3", []string{"cell|result", "1|unit-1", "2|unit-2", "3|unit-3"}},
		{"equal values", "a=1 a=1 a=2", []string{"cell|result", "1|unit-1", "1|unit-1", "2|unit-2"}},
	} {
		t.Run(tc.name, func(t *testing.T) {
			var rows []gates.Result
			for cell := range strings.FieldsSeq(tc.cells) {
				rows = append(rows, sample.Cell(sample.Gate("unit"), strings.Split(cell, ",")...))
			}
			grid := groups(rows...)[0].Grid()
			got := []string{grid.Corner + "|" + strings.Join(grid.Columns, "|")}
			for _, line := range grid.Lines {
				for _, cell := range line.Cells {
					if line.Label += "|"; cell != nil {
						line.Label += cell.Name
					}
				}
				got = append(got, line.Label)
			}
			same(t, got, tc.want)
		})
	}
}

func TestAGridIsNeverTooWide(t *testing.T) {
	var rows []gates.Result
	for i := range 256 {
		rows = append(rows, sample.Cell(sample.Gate("unit"), fmt.Sprint("a=", i/128), fmt.Sprint("b=", i%128)))
	}
	same(t, groups(rows...)[0].Grid().Columns, []string{"a 0", "a 1"})
}

func TestAMatrixHasTheVerdictOfItsWorstCell(t *testing.T) {
	rows := append(sample.Matrix(), sample.Cell(blocked("unit", gates.ReasonFailFast), "python=3.14", "db=pg"))
	got := groups(rows...)[0].Ruling()
	same(t, got.Label()+" "+got.Message, "failed (tests_failed) 7 cells: 1 not_run, 2 failed, 4 passed.")
	same(t, groups(rows[0], rows[6])[0].Ruling().Label(), "not_run (fail_fast)")
}

func TestCommands(t *testing.T) {
	red := sample.Gate("unit", sample.Failure("a", 1, "no"))
	onHost, notes := red, red
	onHost.Image, onHost.OnHost, notes.Kind = "", true, gates.KindReleaseNotes
	for _, tc := range []struct {
		name   string
		rows   []gates.Result
		change func(*record.Record)
		want   string
	}{
		{name: "green", rows: []gates.Result{sample.Gate("unit")}},
		{name: "held back", rows: []gates.Result{blocked("unit", gates.ReasonNeeds)}},
		{name: "no gate", rows: []gates.Result{notes}},
		{name: "on the host", rows: []gates.Result{onHost}, want: "run unit;"},
		{name: "a hook", rows: []gates.Result{sample.BrokenBuild("unit")}, want: "run unit;shell --no-hooks unit;"},
		{
			name: "some cells",
			rows: sample.Matrix(),
			want: "run unit-3.12-sqlite unit-3.13-sqlite;shell unit-3.12-sqlite;",
		},
		{
			name: "all cells",
			rows: []gates.Result{sample.Cell(red, "a=1"), sample.Cell(red, "a=2")},
			want: "run unit;shell unit-1;",
		},
		{"no manifest", []gates.Result{red}, func(r *record.Record) { r.File = "" }, ""},
		{"exploratory", []gates.Result{red}, func(r *record.Record) { r.Exploratory = true }, "shell unit;"},
		{
			"another manifest",
			[]gates.Result{onHost},
			func(r *record.Record) { r.File = "my app/gatehouse.yaml" },
			"run -f 'my app/gatehouse.yaml' unit;",
		},
	} {
		t.Run(tc.name, func(t *testing.T) {
			rec := sample.Record(tc.rows...)
			if tc.change != nil {
				tc.change(rec)
			}
			v, got := view.Of(rec), ""
			for _, command := range v.Commands(v.Groups[0], view.FileFlag(rec)) {
				got += strings.TrimPrefix(command.Line, "gatehouse ") + ";"
			}
			same(t, got, tc.want)
		})
	}
}
