package pipeline_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/gatehouse-ci/gatehouse/gates"
	"github.com/gatehouse-ci/gatehouse/internal/manifest"
	"github.com/gatehouse-ci/gatehouse/internal/pipeline"
	"github.com/gatehouse-ci/gatehouse/internal/record"
	"github.com/gatehouse-ci/gatehouse/internal/testbed"
	"github.com/gatehouse-ci/gatehouse/internal/testbed/fake"
)

func load(t *testing.T, gateLines string) *manifest.Manifest {
	t.Helper()
	repo := testbed.NewRepo(t)
	repo.Write(testbed.Files{"gatehouse.yaml": "suites:\n  gates:\n" + gateLines})
	m, err := manifest.Load(repo.Dir, manifest.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func run(t *testing.T, m *manifest.Manifest, look func(gate string)) {
	t.Helper()
	s, err := pipeline.Select(pipeline.Request{Manifest: m})
	if err != nil {
		t.Fatal(err)
	}
	env := pipeline.Env{Console: fake.Console{}, Runners: fake.Runners(func(s fake.Step) int {
		look(s.Command.String())
		return 0
	})}
	if rec, err := pipeline.Run(t.Context(), s, env); err != nil || *rec.Verdict != gates.Passed {
		t.Fatalf("got %+v and %v", rec, err)
	}
}

func TestTheRecordOnDiskIsWrittenAsItGrows(t *testing.T) {
	const count = 100
	var lines strings.Builder
	for i := range count {
		fmt.Fprintf(&lines, "    - {name: lint-%d, impl: check-%[1]d}\n", i)
	}
	m := load(t, lines.String())
	reports, killed := filepath.Join(m.Root, "tests/reports"), filepath.Join(t.TempDir(), "reports")
	run(t, m, func(string) {})

	var sizes []int
	run(t, m, func(gate string) {
		rec, err := record.Read(filepath.Join(reports, "run.json"))
		if err != nil || rec.Verdict != nil || len(rec.Gates)*5 < len(sizes)*4 {
			t.Errorf("during %s the record has the verdict %v and %d rows: %v", gate, rec.Verdict, len(rec.Gates), err)
		}
		if sizes = append(sizes, len(rec.Gates)); len(sizes) == count {
			if err := os.CopyFS(killed, os.DirFS(reports)); err != nil {
				t.Error(err)
			}
		}
	})
	written := 0
	for _, size := range slices.Compact(sizes) {
		written += size
	}
	if written > 10*count {
		t.Errorf("%d rows were written for %d gates", written, count)
	}

	// Had the run been killed in its last gate, the report step would still find all that finished.
	if os.RemoveAll(reports) != nil || os.CopyFS(reports, os.DirFS(killed)) != nil {
		t.Fatal("the folder could not be put back")
	}
	rec, err := pipeline.Report(t.Context(), m, nil, pipeline.Env{Console: fake.Console{}})
	if err != nil || rec.Gates[count-2].Verdict != gates.Passed || rec.Gates[count-1].Reason != gates.ReasonMissing {
		t.Errorf("the last two rows are %+v: %v", rec.Gates[count-2:], err)
	}
}

func TestMatch(t *testing.T) {
	m := load(t, "    - {name: unit, matrix: {v: ['3.9', '3.12']}, impl: 'test ${{ matrix.v }}'}\n"+
		"    - {name: unit-js, impl: test}\n")
	for words, want := range map[string]string{
		"unit":             "unit-3.9 unit-3.12",
		"unit-js unit-3.9": "unit-3.9 unit-js",
		"*-3.1*":           "unit-3.12",
		"u???":             "unit-3.9 unit-3.12",
		"unit [":           `there is no gate named "["; the manifest declares: unit-3.9, unit-3.12, unit-js`,
	} {
		names, err := pipeline.Match(m, strings.Fields(words))
		if got := strings.Join(names, " "); got != want && fmt.Sprint(err) != want {
			t.Errorf("%s selects %q, with the error %v", words, got, err)
		}
	}
}

func TestAGatesCopyIsNoPartOfTheProjectThoughGitListsIt(t *testing.T) {
	p := newScripted(t, `
    - {name: unit, inputs: [.], coverage_from: out/c, command: {<<: *in, run: "mkdir out; cp profile out/c"}}`,
		testbed.Files{
			".gitignore": "", "go.mod": "module shop\n", "a.go": "package shop\nvar a = 1\n",
			"profile": "mode: set\nshop/a.go:2.1,2.9 1 1\n",
		})
	if row := p.row(p.run(pipeline.Request{}), "unit"); row.Coverage.ByFile["a.go"] == "" {
		t.Errorf("the coverage is %+v", row.Coverage)
	}
}
