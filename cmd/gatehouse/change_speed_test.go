package main

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/gatehouse-ci/gatehouse/internal/testbed"
)

const pytestImage = "gatehouse-test/pytest:1"

// needPytest skips a benchmark unless .ci/images has built the image with pytest and coverage.py.
func needPytest(b *testing.B) {
	b.Helper()
	testbed.Engine(b)
	if found, err := hasImage(pytestImage); !found {
		b.Skip("there is no image", pytestImage, err)
	}
}

// pythonModule returns 200 lines of Python, in which each tenth function charges a fee.
func pythonModule(fee int) string {
	var text strings.Builder
	for i := range 20 {
		fmt.Fprintf(&text, `def total%d(prices, rate=0.2):
    """Returns what is due."""
    due = sum(
        price * (1 + rate)  # with tax
        for price in prices
    )
    if due < 0:
        raise ValueError(f"{due} is negative")
    return round(due + %d, 2)

`, i, fee*(1-min(i%10, 1)))
	}
	return text.String()
}

// BenchmarkChangedSource compares a run of a real pytest gate that judges the coverage of a change
// with the same run when nothing has changed.
func BenchmarkChangedSource(b *testing.B) {
	needPytest(b)
	manifest := `suites:
  gates:
    - name: unit
      command:
        image: ` + pytestImage + `
        network: none
        run: python -m coverage run -m pytest -q --junitxml=out/junit.xml && python -m coverage xml -o out/cover.xml
      results_from: out/junit.xml
      coverage_from: out/cover.xml
change: {code: [src], tests: [tests], min_coverage: 100}
`
	for _, files := range []int{50, 500} {
		b.Run(fmt.Sprint(files), func(b *testing.B) {
			_, program := benchProject(b, "unused", "")
			before, after := testbed.Files{"gatehouse.yaml": manifest, ".gitignore": pythonIgnores}, testbed.Files{}
			for i := range files {
				name := fmt.Sprintf("src/m%d.py", i)
				before[name], after[name] = pythonModule(0), pythonModule(1)
				before["tests/test_all.py"] += fmt.Sprintf(
					"def test_%d():\n    from src import m%[1]d as m\n    assert m.total0([]) == m.total10([]) == 1\n", i)
			}
			r := testbed.NewRepo(b)
			base := r.Commit("base", before)
			r.Commit("change", after)
			new(stopwatch).run(b, r.Dir, program, "run", "--base", "HEAD")
			var unchanged, changed stopwatch
			for b.Loop() {
				unchanged.run(b, r.Dir, program, "run", "--base", "HEAD")
				changed.run(b, r.Dir, program, "run", "--base", base)
				if record, _ := os.ReadFile(r.Dir + "/tests/reports/run.json"); !strings.Contains(
					string(record), fmt.Sprintf("Tests ran %d of %[1]d ", 2*files)) {
					b.Fatalf("the change was not judged:\n%.2000s", record)
				}
			}
			b.ReportMetric(changed.over(&unchanged), "x-unchanged")
			b.ReportMetric(changed.peakMiB, "peak-MiB")
		})
	}
}

const pythonIgnores = "out\n.coverage\n__pycache__\n.pytest_cache\ntests/reports\n"
