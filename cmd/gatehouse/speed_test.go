package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/gatehouse-ci/gatehouse/internal/testbed"
)

// A stopwatch adds up the time of the programs that it runs, and keeps their highest use of memory.
type stopwatch struct {
	total   time.Duration
	peakMiB float64
}

func (s *stopwatch) run(b testing.TB, dir string, argv ...string) {
	b.Helper()
	cmd := exec.Command(argv[0], argv[1:]...)
	cmd.Dir = dir
	started := time.Now()
	out, err := cmd.CombinedOutput()
	s.total += time.Since(started)
	if err != nil {
		b.Fatalf("%v: %v\n%s", argv, err, out)
	}
	s.peakMiB = max(s.peakMiB, float64(cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss)/1024)
}

func (s *stopwatch) time(work func()) {
	started := time.Now()
	work()
	s.total += time.Since(started)
}

func (s *stopwatch) over(baseline *stopwatch) float64 {
	return float64(s.total) / float64(baseline.total)
}

// peakGate follows the gate unit and asks the kernel for gatehouse's peak, since a finished child's own figure
// starts from its parent's.
const peakGate = `    - {name: unit-peak, needs: unit, impl: "grep VmHWM /proc/$PPID/status >peak"}` + "\n"

// notedPeak returns the peak memory that peakGate recorded, in MiB.
func notedPeak(t testing.TB, dir string) float64 {
	t.Helper()
	status, err := os.ReadFile(filepath.Join(dir, "peak"))
	var kiB float64
	if _, scanErr := fmt.Sscanf(string(status), "VmHWM: %f kB", &kiB); err != nil || scanErr != nil {
		t.Fatalf("the peak is %q: %v, %v", status, err, scanErr)
	}
	return kiB / 1024
}

// benchProject builds the program, and writes a file beside it.
func benchProject(b testing.TB, name, content string) (dir, program string) {
	b.Helper()
	dir, program = b.TempDir(), filepath.Join(b.TempDir(), "gatehouse")
	new(stopwatch).run(b, ".", "go", "build", "-o", program, ".")
	if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o644); err != nil {
		b.Fatal(err)
	}
	return dir, program
}

// manyGates returns a manifest of gates in the puppet's image. In keys and argv, %[1]d is the gate's number.
func manyGates(n int, keys, argv string) string {
	manifest := "suites:\n  gates:\n"
	gate := "    - {name: unit-%[1]d, " + keys + "command: {image: %[2]q, network: none, argv: [" + argv + "]}}\n"
	for i := range n {
		manifest += fmt.Sprintf(gate, i, testbed.Puppet)
	}
	return manifest
}

const dockerLoop = `for i in $(seq 20); do docker run --rm --init --network none "$0" "exit 0"; done`

// BenchmarkTwentyGates compares twenty trivial gates with a shell loop of docker run.
func BenchmarkTwentyGates(b *testing.B) {
	testbed.Engine(b)
	dir, program := benchProject(b, "gatehouse.yaml", manyGates(20, "", "exit 0"))
	var loop, one, four stopwatch
	for b.Loop() {
		loop.run(b, dir, "sh", "-ec", dockerLoop, testbed.Puppet)
		one.run(b, dir, program, "run")
		four.run(b, dir, program, "run", "--jobs", "4")
	}
	b.ReportMetric(loop.total.Seconds()/float64(b.N), "loop-s")
	b.ReportMetric(one.over(&loop), "x-loop-1-job")
	b.ReportMetric(four.over(&loop), "x-loop-4-jobs")
}

// BenchmarkParts compares 200 parts with 20.
func BenchmarkParts(b *testing.B) {
	testbed.Engine(b)
	dir, program := benchProject(b, "gatehouse.yaml", fmt.Sprintf(`suites:
  gates:
    - name: unit
      split: {discover: {host: seq $PARTS}}
      command: {image: %q, network: none, argv: ["junit $GATEHOUSE_RESULTS/r.xml pass:$GATEHOUSE_PART"]}
`, testbed.Puppet)+peakGate)
	var few, many stopwatch
	var fewMiB, manyMiB float64
	for b.Loop() {
		few.run(b, dir, "env", "PARTS=20", program, "run", "--jobs", "4")
		fewMiB = max(fewMiB, notedPeak(b, dir))
		many.run(b, dir, "env", "PARTS=200", program, "run", "--jobs", "4")
		manyMiB = max(manyMiB, notedPeak(b, dir))
	}
	b.ReportMetric(many.over(&few), "x-time")
	b.ReportMetric(manyMiB/fewMiB, "x-memory")
	b.ReportMetric(manyMiB, "peak-MiB")
}

// BenchmarkCount compares the whole count command with xmllint, on 100,000 cases in 50 MB, and with itself on a tenth.
func BenchmarkCount(b *testing.B) {
	output := strings.Repeat("a line that the test printed, with &lt;markup&gt; in it\n", 7)
	dir, program := benchProject(b, "cases", output)
	// The shell writes the files, so that this process stays small: a child's peak starts from its parent's.
	const write = `awk -v n="$0" '{ out = out $0 "\n" } END {
		print "<testsuite>"
		for (i = 0; i < n; i++) {
			printf "<testcase classname=\"shop.Cart%dTest\" name=\"sums_%d\" time=\"0.012\">", i / 100, i
			printf "<system-out>%s</system-out></testcase>\n", out
		}
		print "</testsuite>"
	}' cases >"$0.xml"`
	for _, cases := range []string{"10000", "100000"} {
		new(stopwatch).run(b, dir, "sh", "-c", write, cases)
	}
	var xmllint, large, small stopwatch
	for b.Loop() {
		xmllint.run(b, dir, "xmllint", "--stream", "--noout", "100000.xml")
		large.run(b, dir, program, "count", "100000.xml")
		small.run(b, dir, program, "count", "10000.xml")
	}
	b.ReportMetric(large.over(&xmllint), "x-xmllint")
	b.ReportMetric(large.over(&small), "x-tenth")
	b.ReportMetric(large.peakMiB, "peak-MiB")
}
