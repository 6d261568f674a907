package manifest_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/gatehouse-ci/gatehouse/gates"
	"github.com/gatehouse-ci/gatehouse/internal/manifest"
)

func mustLoad(t testing.TB, text string) *manifest.Manifest {
	t.Helper()
	m, err := loadText(t, map[string]string{"gatehouse.yaml": text}, manifest.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func TestCells(t *testing.T) {
	for matrix, want := range map[string][]string{
		`{a: [3.10, 3.9], b: [yes, 007]}`: {
			"unit-3.10-yes: 3.10 yes", "unit-3.10-007: 3.10 007", "unit-3.9-yes: 3.9 yes", "unit-3.9-007: 3.9 007",
		},
		`{b: [1, 2], a: x}`:                              {"unit-1-x: x 1", "unit-2-x: x 2"},
		`{a: ["gcc:14/é"], b: ["", $1]}`:                 {"unit-gcc-14---: gcc:14/é", "unit-gcc-14----1: gcc:14/é $1"},
		`[{a: 1, b: 2}, {b: 4, a: 3}]`:                   {"unit-1-2: 1 2", "unit-3-4: 3 4"},
		`[{name: old one, a: 1, b: 2}, {a: 3, b: 4}]`:    {"unit-old-one: 1 2", "unit-3-4: 3 4"},
		`[&first {a: 1, b: 2}, {<<: *first, b: "{{ 3"}]`: {"unit-1-2: 1 2", "unit-1----3: 1 {{ 3"},
	} {
		var got []string
		m := mustLoad(t, `suites: {gates: [{name: unit, impl: "${{ matrix.a }} ${{matrix.b}}", matrix: `+matrix+`}]}`)
		for _, g := range m.Plan.Spec().Gates {
			got = append(got, fmt.Sprint(g.Name, ": ", g.Command))
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%s:\n%s", matrix, diff)
		}
	}
}

const matrices = `x-command: &command {image: "python:${{ matrix.python }}", network: none, run: pytest}
suites:
  gates:
    - {name: build, matrix: {python: [3.12, 3.13]}, command: *command, results: clear}
    - name: unit
      matrix: {python: [3.12, 3.13], db: [a]}
      needs: build-${{ matrix.python }}
      preamble: {run: "install ${{ matrix.db }}"}
      command: *command
      results_from: out
      args: true
    - name: smoke
      matrix: {python: [3.12, 3.13]}
      command: *command
      needs: [unit-3.13-a, unit]
      results_from: out
      args: true
    - {name: lint, impl: ruff, results_from: out}
    - {name: types, impl: mypy, findings_from: out, fail_on: never, artifacts: logs, retries: 5}
`

func TestCellsAreOrdinaryGates(t *testing.T) {
	m := mustLoad(t, matrices)
	list := m.Plan.Spec().Gates
	wantCell := &gates.Cell{
		Gate:   "unit",
		Keys:   []string{"python", "db"},
		Values: map[string]string{"python": "3.13", "db": "a"},
	}
	if diff := cmp.Diff(wantCell, list[3].Cell); diff != "" {
		t.Error(diff)
	}
	types := list[7]
	got := fmt.Sprintln(list[2].Needs, list[3].Needs, list[4].Needs, m.Tags, m.FirstGate,
		types.Cell, types.FindingsFrom, types.FailOn, types.Artifacts, types.Retries)
	const want = "[build-3.12] [build-3.13] [unit-3.13-a unit-3.12-a] [python:3.12 python:3.13] build-3.12 " +
		"<nil> [out] never [logs] 5\n"
	if got != want {
		t.Errorf("got  %swant %s", got, want)
	}
}

func TestSelfTestsNameCells(t *testing.T) {
	for pattern, want := range map[string]string{
		"unit":                 "unit-3.12-a unit-3.13-a",
		"unit-3.12-a":          "unit-3.12-a",
		"unit-*":               "unit-3.12-a unit-3.13-a",
		"*-3.13":               "build-3.13 smoke-3.13",
		"unit.preamble":        "unit-3.12-a.preamble unit-3.13-a.preamble",
		"unit.*":               "unit-3.12-a.preamble unit-3.13-a.preamble",
		"unit-3.13-a.preamble": "unit-3.13-a.preamble",
		"*13*.pre*":            "unit-3.13-a.preamble",
	} {
		m := mustLoad(t, matrices+`selftests: [{id: a, mocks: [{step: "`+pattern+`"}], `+
			`expect: [{step: unit, properties: [{name: matrix.db, eq: a}]}]}]`)
		var got []string
		for step := range maps.Keys(m.SelfTests[0].Mocks) {
			got = append(got, step.String())
		}
		if slices.Sort(got); strings.Join(got, " ") != want {
			t.Errorf("%s mocks %v, want %s", pattern, got, want)
		}
		if got := m.SelfTests[0].Expect[0].Gates; !slices.Equal(got, []string{"unit-3.12-a", "unit-3.13-a"}) {
			t.Errorf("the expectation is about %v", got)
		}
	}
}

func TestLevelWarnings(t *testing.T) {
	m := mustLoad(t, matrices)
	want := `Gate "smoke" counts tests but is not named after a test level ` +
		`(unit, integration, system, acceptance), such as unit-smoke.`
	if diff := cmp.Diff(want, m.LevelWarning(m.Plan)); diff != "" {
		t.Error(diff)
	}
	others := m.Plan.Select(func(g gates.Gate) bool {
		return slices.Contains([]string{"unit-3.12-a", "lint", "types"}, g.Name)
	})
	if got := m.LevelWarning(others); got != "" {
		t.Errorf("got %q for gates that need no warning", got)
	}
}

func grid(rows, columns int) string {
	larger := "{python: [3.12, 3.13], db: [a], row: [" + numbers(rows) + "], column: [" + numbers(columns) + "]}\n" +
		"      announce: ${{ matrix.row }} ${{ matrix.column }}"
	return strings.Replace(matrices, "{python: [3.12, 3.13], db: [a]}", larger, 1)
}

func TestAMatrixHasAtMost256Cells(t *testing.T) {
	load := func(text string) (*manifest.Manifest, error) {
		text = strings.Replace(text, "unit-3.13-a, ", "", 1)
		return loadText(t, map[string]string{"gatehouse.yaml": text}, manifest.Options{})
	}
	if m, err := load(grid(16, 8)); err != nil || len(m.Plan.Spec().Gates[258].Needs) != 256 {
		t.Errorf("with 256 cells: %v", err)
	}
	for _, text := range []string{
		grid(43, 3),
		grid(10_000, 10_000),
		"suites: {gates: [{name: unit, impl: make, matrix: [" + strings.Repeat("{a: 1},", 257) + "]}]}",
	} {
		if _, err := load(text); !strings.Contains(fmt.Sprint(err), "256") || strings.Contains(fmt.Sprint(err), "\n") {
			t.Errorf("got %.300v, want one error that names the limit", err)
		}
	}
}

func BenchmarkLoading256Cells(b *testing.B) {
	path := mustLoad(b, strings.Replace(grid(16, 8), "unit-3.13-a, ", "", 1)).Path
	for b.Loop() {
		if _, err := manifest.Load(path, manifest.Options{}); err != nil {
			b.Fatal(err)
		}
	}
}
