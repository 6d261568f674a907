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
					"def test_%d():\n    from src import m%[1]d as m\n"+
						"    assert m.total0([]) == m.total10([]) == 1\n", i)
			}
			r := testbed.NewRepo(b)
			base := r.Commit("base", before)
			r.Commit("change", after)
			new(stopwatch).run(b, r.Dir, program, "run", "--base", "HEAD")
			var unchanged, changed stopwatch
			for b.Loop() {
				unchanged.run(b, r.Dir, program, "run", "--base", "HEAD")
				changed.run(b, r.Dir, program, "run", "--base", base)
				expectSaid(b, r.Dir, fmt.Sprintf("Tests ran %d of %[1]d ", 2*files))
			}
			b.ReportMetric(changed.over(&unchanged), "x-unchanged")
			b.ReportMetric(changed.peakMiB, "peak-MiB")
		})
	}
}

const pythonIgnores = "out\n.coverage\n__pycache__\n.pytest_cache\ntests/reports\n"

// pricedShop is a project whose ten functions have ten tests each, which take five seconds in all.
// body gives what a function returns, and expect what its tests want.
func pricedShop(guard bool, body, expect func(function int) string) testbed.Files {
	files := testbed.Files{".gitignore": pythonIgnores, "gatehouse.yaml": fmt.Sprintf(`suites:
  gates:
    - name: unit
      args: true
      results_from: out
      command: {image: %q, network: none, run: python -m pytest -q --junitxml=out/junit.xml}
change: {code: [src], tests: [tests], guard: %t}
`, pytestImage, guard)}
	for i := range 10 {
		files["src/shop.py"] += fmt.Sprintf("def price%d(n):\n    return %s\n\n\n", i, body(i))
		files[fmt.Sprintf("tests/test_%d.py", i)] = fmt.Sprintf(`import time, pytest
from src import shop

@pytest.mark.parametrize("n", range(10))
def test_price(n):
    time.sleep(0.05)
    assert shop.price%d(n) == %s
`, i, expect(i))
	}
	return files
}

// BenchmarkGuardedRun compares a real pytest gate under the guard, with the base stored, with the guard off.
func BenchmarkGuardedRun(b *testing.B) {
	needPytest(b)
	all := func(text string) func(int) string { return func(int) string { return text } }
	butOne := func(text, other string) func(int) string {
		return func(i int) string {
			if i == 6 {
				return other
			}
			return text
		}
	}
	for _, change := range []struct {
		name         string
		body, expect func(int) string
		more         testbed.Files
		says         string
	}{
		{"docs", all("n"), all("n"), testbed.Files{"README.md": "text"}, "all still run"},
		{"code", all("n + 0"), all("n"), nil, "all still run"},
		{"new-tests", all("n + 0"), all("n"), testbed.Files{"tests/test_new.py": "def test_a(): 1"}, "still run"},
		{"edited-tests", all("n + 0"), butOne("n", "1 * n"), nil, "all still run"},
		{"behaviour", butOne("n + 0", "n or 1"), butOne("n", "max(n, 1)"), nil, "1 test of the base would now fail"},
	} {
		b.Run(change.name, func(b *testing.B) {
			cache, program := benchProject(b, "unused", "")
			run := []string{program, "run", "--cache-dir", cache + "/cache", "--base", "main"}
			repos := map[bool]testbed.Repo{}
			for _, guard := range []bool{false, true} {
				r := testbed.NewRepo(b)
				r.Commit("base", pricedShop(guard, all("n"), all("n")))
				if repos[guard] = r; guard {
					new(stopwatch).run(b, r.Dir, run...)
				}
				r.Git("switch", "--create", "topic")
				r.Write(change.more)
				r.Commit("change", pricedShop(guard, change.body, change.expect))
			}
			var off, on stopwatch
			for b.Loop() {
				off.run(b, repos[false].Dir, run...)
				on.run(b, repos[true].Dir, run...)
				expectSaid(b, repos[true].Dir, change.says)
			}
			b.ReportMetric(on.over(&off), "x-unguarded")
		})
	}
}

func expectSaid(b *testing.B, dir, text string) {
	b.Helper()
	if record, _ := os.ReadFile(dir + "/tests/reports/run.json"); !strings.Contains(string(record), text) {
		b.Fatalf("the record does not say %q:\n%.2000s", text, record)
	}
}
