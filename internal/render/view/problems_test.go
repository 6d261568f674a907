package view_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/gatehouse-ci/gatehouse/gates"
	"github.com/gatehouse-ci/gatehouse/internal/render/view"
	"github.com/gatehouse-ci/gatehouse/internal/testbed/sample"
)

func same[T any](t *testing.T, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func titles(problems []view.Problem) (list []string) {
	for _, p := range problems {
		list = append(list, p.Gates+": "+p.Title)
	}
	return list
}

func blocked(name string, reason gates.Reason) gates.Result {
	return gates.Result{Name: name, Kind: gates.KindGate, Ruling: gates.Ruling{Verdict: gates.NotRun, Reason: reason}}
}

func TestProblems(t *testing.T) {
	a, b := sample.Failure("a", 1, "no"), sample.Failure("b", 2, "no")
	cell := func(row gates.Result, v string) gates.Result { return sample.Cell(row, "v="+v) }
	withTail := func(tail string) gates.Result {
		row := sample.BrokenBuild("unit")
		row.LogErrors, row.LogTail = nil, tail
		return row
	}
	for _, tc := range []struct {
		name string
		rows []gates.Result
		want []string
	}{
		{
			"cells that differ only in an address",
			sample.Matrix(),
			[]string{"unit (3.12-sqlite, 3.13-sqlite): test_a::test_total"},
		},
		{
			"every cell",
			[]gates.Result{cell(sample.Gate("unit", a), "1"), cell(sample.Gate("unit", a), "2")},
			[]string{"unit (all 2 cells): a"},
		},
		{"separate gates", []gates.Result{sample.Gate("x", a), sample.Gate("y", a, b)}, []string{"x, y: a", "y: b"}},
		{
			"another message",
			[]gates.Result{sample.Gate("x", a), sample.Gate("y", sample.Failure("a", 1, "never"))},
			[]string{"x: a", "y: a"},
		},
		{
			"another line",
			[]gates.Result{sample.Gate("x", a), sample.Gate("y", sample.Failure("a", 5, "no"))},
			[]string{"x: a", "y: a"},
		},
		{"twice in one gate", []gates.Result{sample.Gate("x", a, a)}, []string{"x: a", "x: a"}},
		{
			"a matrix alternates with other gates as one",
			[]gates.Result{
				cell(sample.Gate("unit", a), "1"),
				cell(sample.Gate("unit", b), "2"),
				sample.Gate("system", sample.Failure("c", 3, "no")),
			},
			[]string{"unit-1: a", "system: c", "unit-2: b"},
		},
		{
			"the log's errors lead",
			[]gates.Result{sample.BrokenBuild("x")},
			[]string{"x: error in the log", "x: setup_failed (preamble)"},
		},
		{
			"logs that differ in more than figures",
			[]gates.Result{
				cell(withTail("no wheel after 3s"), "1"),
				cell(withTail("no wheel after 12s"), "2"),
				cell(withTail("no route"), "3"),
			},
			[]string{"unit (1, 2): setup_failed (preamble)", "unit-3: setup_failed (preamble)"},
		},
		{
			"held back",
			[]gates.Result{sample.Gate("x", a), blocked("y", gates.ReasonNeeds), blocked("z", gates.ReasonFailFast)},
			[]string{"x: a"},
		},
	} {
		t.Run(tc.name, func(t *testing.T) { same(t, titles(view.Of(sample.Record(tc.rows...)).Problems), tc.want) })
	}
}
