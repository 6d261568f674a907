package change

import (
	"fmt"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/gatehouse-ci/gatehouse/gates"
	"github.com/gatehouse-ci/gatehouse/gates/report"
	"github.com/gatehouse-ci/gatehouse/internal/manifest"
	"github.com/gatehouse-ci/gatehouse/internal/record"
)

// matrixOf returns a manifest of that many cells, whose values start with a label,
// and their results. Of a cell's 1,000 tests, the first hundred have names that start with the prefix.
func matrixOf(b *testing.B, cells int, label, prefix string) (m *manifest.Manifest, rows []gates.Result) {
	values := make([]string, cells)
	for i := range values {
		values[i] = fmt.Sprint(label, i)
	}
	m = loadText(b, "suites: {gates: [{name: unit, impl: 'unit ${{ matrix.v }}', results_from: out, matrix: {v: ["+
		strings.Join(values, ", ")+"]}}]}\nchange: {code: [src], guard: true}")
	for _, name := range m.Plan.Names() {
		row := gates.Result{Name: name, Ruling: gates.Ruling{Verdict: gates.Passed, Complete: true}}
		for i := range 1000 {
			id := fmt.Sprintf("tests.test_%d::test_%d", i/20, i)
			if i < 100 {
				id = prefix + id
			}
			row.Cases = append(row.Cases, report.Case{ID: id, State: report.Passed})
		}
		rows = append(rows, row)
	}
	return m, rows
}

// BenchmarkGuard compares a matrix of 250 cells with its base, against one of 25.
// The small one is compared ten times in a row, so that it too pays for collecting its garbage.
func BenchmarkGuard(b *testing.B) {
	for _, work := range []struct{ name, label, prefix string }{
		{"nothing changed", "v", ""}, {"tests renamed", "v", "moved."}, {"cells renamed", "w", ""},
		{"both renamed", "w", "moved."},
	} {
		b.Run(work.name, func(b *testing.B) {
			timer := func(cells int) func() time.Duration {
				base, baseRows := matrixOf(b, cells, "v", "")
				f := Facts{Change: &Change{Dir: "."}, Guard: &Guard{Manifest: base, Dir: "."}}
				f.Manifest, f.Rows = matrixOf(b, cells, work.label, work.prefix)
				for _, row := range baseRows {
					f.Guard.Tests = append(f.Guard.Tests, TestsOf(row))
				}
				return func() time.Duration {
					runtime.GC()
					return cpuTime(func() {
						for range 250 / cells {
							if ruling := guard(f, new(record.Change)); ruling.Verdict != gates.Passed {
								b.Fatal(ruling.Message)
							}
						}
					}) / time.Duration(250/cells)
				}
			}
			small, large := timer(25), timer(250)
			var inSmall, inLarge time.Duration
			for b.Loop() {
				inSmall, inLarge = inSmall+small(), inLarge+large()
			}
			b.ReportMetric(float64(inLarge)/float64(inSmall), "x-cpu-of-a-tenth")
			b.ReportMetric(inLarge.Seconds()/float64(b.N), "cpu-s")
		})
	}
}
