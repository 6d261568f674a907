package main

import (
	"fmt"
	"testing"

	"github.com/gatehouse-ci/gatehouse/internal/testbed"
)

const pytestLine = "python -m pytest -q --junitxml=out/junit.xml"

// mutatedShop is a repository whose change has so many lines with a mutant, each of which a new test kills.
// Its old test takes so many seconds.
func mutatedShop(b *testing.B, mutants, seconds int) testbed.Repo {
	b.Helper()
	r := testbed.NewRepo(b)
	r.Commit("base", testbed.Files{
		".gitignore":        pythonIgnores,
		"tests/test_old.py": fmt.Sprintf("import time\n\ndef test_old():\n    time.sleep(%d)\n", seconds),
		"gatehouse.yaml": fmt.Sprintf(`suites:
  gates:
    - {name: unit, args: %t, results_from: out, command: {image: %q, network: none, run: %s}}
change: {code: [src], tests: [tests], mutate: 30m}
`, seconds > 0, pytestImage, pytestLine),
	})
	files := testbed.Files{"tests/test_new.py": "from src import shop\n\ndef test_limits():\n"}
	for i := range mutants {
		files["src/shop.py"] += fmt.Sprintf("def over%d(n):\n    return n > %[1]d\n", i)
		files["tests/test_new.py"] += fmt.Sprintf("    assert not shop.over%d(%[1]d)\n", i)
	}
	r.Commit("change", files)
	return r
}

func runMutants(b *testing.B, s *stopwatch, program string, r testbed.Repo, mutants, jobs int) {
	b.Helper()
	s.run(b, r.Dir, program, "run", "--base", "HEAD~1", "--jobs", fmt.Sprint(jobs))
	expectSaid(b, r.Dir, fmt.Sprintf("Of %d mutants: %[1]d killed.", mutants))
}

const pytestLoop = `for i in $(seq 20); do docker run --rm --init --network none -v "$PWD:/work" -w /work "$0" $1; done`

// BenchmarkMutants compares a whole run with 20 mutants, with a shell loop that runs the gate's runner 20 times.
func BenchmarkMutants(b *testing.B) {
	needPytest(b)
	_, program := benchProject(b, "unused", "")
	b.Run("quick", func(b *testing.B) {
		r := mutatedShop(b, 20, 0)
		var loop, one, two stopwatch
		for b.Loop() {
			loop.run(b, r.Dir, "sh", "-ec", pytestLoop, pytestImage, pytestLine)
			runMutants(b, &one, program, r, 20, 1)
			runMutants(b, &two, program, r, 20, 2)
		}
		b.ReportMetric(one.over(&loop), "x-loop-1-job")
		b.ReportMetric(two.over(&loop), "x-loop-2-jobs")
	})
	b.Run("slow", func(b *testing.B) {
		r := mutatedShop(b, 20, 10)
		var loop, own stopwatch
		for b.Loop() {
			loop.run(b, r.Dir, "sh", "-ec", pytestLoop, pytestImage, pytestLine)
			runMutants(b, &own, program, r, 20, 1)
		}
		b.ReportMetric(own.over(&loop), "x-loop")
	})
	b.Run("memory", func(b *testing.B) {
		few, many := mutatedShop(b, 20, 0), mutatedShop(b, 200, 0)
		var ofFew, ofMany stopwatch
		for b.Loop() {
			runMutants(b, &ofFew, program, few, 20, 2)
			runMutants(b, &ofMany, program, many, 200, 2)
		}
		b.ReportMetric(ofMany.peakMiB, "peak-MiB")
		b.ReportMetric(ofMany.peakMiB/ofFew.peakMiB, "x-memory")
	})
}
