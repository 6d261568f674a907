package main

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/gatehouse-ci/gatehouse/internal/testbed"
)

// BenchmarkOutputs compares what it costs to hand 200 MB in 5,000 files to one dependent with cp -r. The cost is the
// time of a run with outputs, less that of the same run without the key. With a cache folder, they are stored too.
func BenchmarkOutputs(b *testing.B) {
	testbed.Engine(b)
	const manifest = `x-in: &in {image: %q, network: none}
suites:
  gates:
    - {name: build, inputs: node_modules, %s command: {<<: *in, argv: [mv node_modules out]}}
    - {name: unit, needs: build, inputs: src, command: {<<: *in, argv: [%s]}}
    - {name: peak, impl: "grep VmHWM /proc/$PPID/status >peak"}
`
	dir, program := benchProject(b, "with.yaml",
		fmt.Sprintf(manifest, testbed.Puppet, "outputs: out,", "mv out/049/04999.js last"))
	without := fmt.Sprintf(manifest, testbed.Puppet, "", "exit 0")
	if err := os.WriteFile(filepath.Join(dir, "without.yaml"), []byte(without), 0o644); err != nil {
		b.Fatal(err)
	}
	fill(b, dir, "src", 1, 100)
	fill(b, dir, "node_modules", 5_000, 40_000)
	commitAll(b, dir)
	var cp, kept, handed, stored stopwatch
	for b.Loop() {
		to := filepath.Join(b.TempDir(), "to")
		for _, turn := range []struct {
			*stopwatch
			argv []string
		}{
			{&cp, []string{"cp", "-r", "node_modules", to}},
			{&stored, []string{program, "run", "-f", "with.yaml", "--cache-dir", to}},
			{&kept, []string{"env", "HOME=", "XDG_CACHE_HOME=", program, "run", "-f", "without.yaml"}},
			{&handed, []string{"env", "HOME=", "XDG_CACHE_HOME=", program, "run", "-f", "with.yaml"}},
		} {
			// None of them is to wait for the disk to take what another wrote.
			new(stopwatch).run(b, dir, "sh", "-ec", `rm -rf "$0"; sync`, to)
			turn.run(b, dir, turn.argv...)
		}
	}
	handed.total, stored.total = handed.total-kept.total, stored.total-kept.total
	b.ReportMetric(cp.total.Seconds()/float64(b.N), "cp-s")
	b.ReportMetric(handed.over(&cp), "x-cp")
	b.ReportMetric(stored.over(&cp), "x-cp-stored")
	b.ReportMetric(notedPeak(b, dir), "peak-MiB")
}

// BenchmarkMonorepo compares a run of one build and ten dependents, after a commit to one of those, with a full run.
func BenchmarkMonorepo(b *testing.B) {
	testbed.Engine(b)
	manifest := fmt.Sprintf(`x-in: &in {image: %q, network: none}
suites:
  gates:
    - {name: build, inputs: node_modules, outputs: out-lib, command: {<<: *in, argv: [mv node_modules out-lib]}}
`, testbed.Puppet)
	for i := range 10 {
		manifest += fmt.Sprintf("    - {name: unit-%d, needs: build, inputs: app%[1]d, results_from: out, "+
			"command: {<<: *in, argv: [cat out-lib/000/00000.js, junit out/r.xml pass:a]}}\n", i)
	}
	dir, program := benchProject(b, "gatehouse.yaml", manifest)
	fill(b, dir, "node_modules", 100, 1000)
	for i := range 10 {
		fill(b, dir, fmt.Sprint("app", i), 20, 1000)
	}
	commitAll(b, dir)
	var full, one stopwatch
	for b.Loop() {
		cache := b.TempDir()
		full.run(b, dir, program, "run", "--cache-dir", cache)
		new(stopwatch).run(b, dir, "sh", "-ec",
			"echo more >>app3/000/00000.js; git -c user.name=test -c user.email=test@example.test commit -qam more")
		one.run(b, dir, program, "run", "--cache-dir", cache)
		expectReused(b, dir, 10)
	}
	b.ReportMetric(one.over(&full), "x-full")
}

// BenchmarkWatchedGates compares twenty trivial gates in the root, with 20,000 tracked files to watch for edits,
// with a shell loop of docker run.
func BenchmarkWatchedGates(b *testing.B) {
	testbed.Engine(b)
	dir, program := benchProject(b, "gatehouse.yaml", manyGates(20, "", "exit 0"))
	fill(b, dir, "src", 20_000, 1000)
	commitAll(b, dir)
	var loop, run stopwatch
	for b.Loop() {
		loop.run(b, dir, "sh", "-ec", dockerLoop, testbed.Puppet)
		run.run(b, dir, program, "run")
	}
	b.ReportMetric(run.over(&loop), "x-loop")
}
