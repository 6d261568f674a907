package main

import (
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"strconv"
	"testing"
	"time"

	"github.com/gatehouse-ci/gatehouse/internal/testbed"
)

const maxMiB = 100

const floodManifest = `suites:
  gates:
    - name: unit
      command:
        image: "` + testbed.Puppet + `"
        network: none
        pass_env: [MIB, LINES]
        secrets: [TOKEN]
        argv: [flood $MIB $LINES]
` + peakGate

// A flood is a way for a gate to print much.
type flood struct {
	lines bool
	jobs  int
}

var floods = []flood{{true, 1}, {false, 1}, {true, 4}, {false, 4}}

func (f flood) String() string { return fmt.Sprintf("lines=%t/jobs=%d", f.lines, f.jobs) }

// argument returns the last argument of the puppet's flood instruction.
func (f flood) argument() string {
	if f.lines {
		return "lines"
	}
	return ""
}

type byteCount int

func (n *byteCount) Write(p []byte) (int, error) {
	*n += byteCount(len(p))
	return len(p), nil
}

// drain runs a program that must print at least so many MiB, and returns how long it took.
func drain(t testing.TB, cmd *exec.Cmd, mib int) time.Duration {
	t.Helper()
	var printed byteCount
	cmd.Stdout, cmd.Stderr = &printed, os.Stderr
	started := time.Now()
	if err := cmd.Run(); err != nil || int(printed) < mib<<20 {
		t.Fatalf("%v printed %d bytes of %d: %v", cmd.Args, printed, mib<<20, err)
	}
	return time.Since(started)
}

// run runs the gate with every filter on its output: secrets are masked, and workflow commands are escaped.
func (f flood) run(t testing.TB, dir, program string, mib int) (took time.Duration, peakMiB float64) {
	t.Helper()
	cmd := exec.Command(program, "run", "--jobs", strconv.Itoa(f.jobs))
	cmd.Dir, cmd.Env = dir, append(engineEnv(),
		"PATH="+os.Getenv("PATH"), "MIB="+strconv.Itoa(mib), "LINES="+f.argument(),
		"TOKEN=not-printed", "GITHUB_ACTIONS=true")
	took = drain(t, cmd, mib)
	if peakMiB = notedPeak(t, dir); peakMiB > maxMiB {
		t.Errorf("gatehouse took %.0f MiB, want at most %d", peakMiB, maxMiB)
	}
	return took, peakMiB
}

func floodProject(t testing.TB) (dir, program string) {
	t.Helper()
	if runtime.GOOS != "linux" {
		t.Skip("skipped, since the peak is read from /proc")
	}
	testbed.Engine(t)
	return benchProject(t, "gatehouse.yaml", floodManifest)
}

func TestLogsAreNotHeldInMemory(t *testing.T) {
	dir, program := floodProject(t)
	for _, f := range floods {
		t.Run(f.String(), func(t *testing.T) { f.run(t, dir, program, 2*maxMiB) })
	}
}

// BenchmarkFlood compares a gate that prints 1 GiB with docker run of the same.
func BenchmarkFlood(b *testing.B) {
	const mib = 1024
	dir, program := floodProject(b)
	for _, f := range floods {
		b.Run(f.String(), func(b *testing.B) {
			var docker, ours time.Duration
			var peakMiB float64
			for b.Loop() {
				docker += drain(b, exec.Command("docker", "run", "--rm", "--network", "none", "--log-driver", "none",
					testbed.Puppet, fmt.Sprint("flood ", mib, " ", f.argument())), mib)
				took, peak := f.run(b, dir, program, mib)
				ours, peakMiB = ours+took, max(peakMiB, peak)
			}
			b.ReportMetric(float64(ours)/float64(docker), "x-docker-run")
			b.ReportMetric(peakMiB, "peak-MiB")
		})
	}
}
