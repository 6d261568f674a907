package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gatehouse-ci/gatehouse/internal/testbed"
	"github.com/gatehouse-ci/gatehouse/internal/workspace"
)

// fill writes files of a size, a hundred to a folder, and returns their names.
func fill(b *testing.B, dir, folder string, files, size int) (names []string) {
	b.Helper()
	for i := range files {
		name := fmt.Sprintf("%s/%03d/%05d.js", folder, i/100, i)
		if err := os.MkdirAll(filepath.Join(dir, filepath.Dir(name)), 0o755); err != nil {
			b.Fatal(err)
		}
		content := []byte(strings.Repeat(name, size/len(name)))
		if err := os.WriteFile(filepath.Join(dir, name), content, 0o644); err != nil {
			b.Fatal(err)
		}
		names = append(names, name)
	}
	return names
}

func commitAll(b *testing.B, dir string) {
	b.Helper()
	new(stopwatch).run(b, dir, "sh", "-ec", `printf 'node_modules\nout*\ntests\npeak\n' >.gitignore
		git init -q; git add .; git -c user.name=test -c user.email=test@example.test -c gc.auto=0 commit -qm first`)
}

func expectReused(b *testing.B, dir string, want int) {
	b.Helper()
	record, _ := os.ReadFile(filepath.Join(dir, "tests/reports/run.json"))
	if strings.Count(string(record), `"reused":`) != want {
		b.Fatalf("%d gates were not reused:\n%s", want, record)
	}
}

// BenchmarkIgnoredFiles compares ten gates beside 50,000 ignored files with the same gates alone.
func BenchmarkIgnoredFiles(b *testing.B) {
	testbed.Engine(b)
	manifest := manyGates(10, "results_from: out%[1]d, ", "junit out%[1]d/r.xml pass:a")
	bare, program := benchProject(b, "gatehouse.yaml", manifest)
	crowded, _ := benchProject(b, "gatehouse.yaml", manifest)
	commitAll(b, bare)
	commitAll(b, crowded)
	fill(b, crowded, "node_modules", 50_000, 0)
	var alone, beside stopwatch
	for b.Loop() {
		alone.run(b, bare, program, "run")
		beside.run(b, crowded, program, "run")
	}
	b.ReportMetric(beside.over(&alone), "x-alone")
}

// BenchmarkReusedGates compares twenty gates with inputs, run and reused, with a shell loop of docker run.
func BenchmarkReusedGates(b *testing.B) {
	testbed.Engine(b)
	manifest := manyGates(20, "inputs: src, results_from: out, ", "junit out/r.xml pass:a")
	dir, program := benchProject(b, "gatehouse.yaml", manifest)
	fill(b, dir, "src", 20, 1000)
	commitAll(b, dir)
	cache := b.TempDir()
	var loop, run, reused stopwatch
	for b.Loop() {
		loop.run(b, dir, "sh", "-ec", dockerLoop, testbed.Puppet)
		run.run(b, dir, program, "run", "--cache-dir", cache, "--no-reuse")
		reused.run(b, dir, program, "run", "--cache-dir", cache)
		expectReused(b, dir, 20)
	}
	b.ReportMetric(run.over(&loop), "x-loop-run")
	b.ReportMetric(reused.over(&loop), "x-loop-reused")
}

// BenchmarkLargeInputs has 20,000 input files of 200 MB in all. It compares a whole run that reuses the gate
// with sha256sum, and making the copy with cp -r.
func BenchmarkLargeInputs(b *testing.B) {
	testbed.Engine(b)
	manifest := strings.Replace(manyGates(1, "inputs: src, ", "exit 0"), "unit-0", "unit", 1) + peakGate
	dir, program := benchProject(b, "gatehouse.yaml", manifest)
	names := fill(b, dir, "src", 20_000, 10_000)
	commitAll(b, dir)
	cache := b.TempDir()
	new(stopwatch).run(b, dir, program, "run", "--cache-dir", cache)
	var sha256sum, hit, cp, copying stopwatch
	for b.Loop() {
		sha256sum.run(b, dir, "sh", "-ec", "find src -type f -exec sha256sum {} + >/dev/null")
		hit.run(b, dir, program, "run", "--cache-dir", cache)
		expectReused(b, dir, 1)
		cp.run(b, dir, "cp", "-r", "src", b.TempDir())
		copying.time(func() {
			if _, err := (workspace.Dir{Root: dir}).CopyTo(b.Context(), b.TempDir(), names); err != nil {
				b.Fatal(err)
			}
		})
	}
	b.ReportMetric(hit.over(&sha256sum), "x-sha256sum")
	b.ReportMetric(notedPeak(b, dir), "peak-MiB")
	b.ReportMetric(copying.over(&cp), "x-cp")
}
