package main

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime"
	"testing"
	"time"

	"github.com/gatehouse-ci/gatehouse/internal/record"
	"github.com/gatehouse-ci/gatehouse/internal/testbed"
)

const minimalAction = `package main

import (
	"context"
	"fmt"

	"github.com/docker/docker/client"
)

func main() {
	engine, err := client.NewClientWithOpts(client.FromEnv)
	if err != nil {
		panic(err)
	}
	fmt.Println(engine.Ping(context.Background()))
}
`

// BenchmarkColdBuild compares the Action's image with one from the same Dockerfile whose program only imports the
// Docker client. Neither has a cache, and the base images are at hand.
func BenchmarkColdBuild(b *testing.B) {
	testbed.Bases(b)
	top, minimal := testbed.Repository(b), b.TempDir()
	program := filepath.Join(minimal, "cmd", "gatehouse")
	err := errors.Join(
		os.MkdirAll(program, 0o755),
		os.WriteFile(filepath.Join(program, "main.go"), []byte(minimalAction), 0o644))
	for _, name := range []string{"Dockerfile", "go.mod", "go.sum"} {
		content, readErr := os.ReadFile(filepath.Join(top, name))
		err = errors.Join(err, readErr, os.WriteFile(filepath.Join(minimal, name), content, 0o644))
	}
	if err != nil {
		b.Fatal(err)
	}
	var baseline, ours time.Duration
	for b.Loop() {
		baseline += coldBuild(b, minimal)
		ours += coldBuild(b, top)
	}
	b.ReportMetric(baseline.Seconds()/float64(b.N), "minimal-s")
	b.ReportMetric(ours.Seconds()/float64(b.N), "build-s")
	b.ReportMetric(float64(ours)/float64(baseline), "x-minimal")
}

func coldBuild(b *testing.B, dir string) time.Duration {
	b.Helper()
	const tag = "gatehouse-test/cold:1"
	started := time.Now()
	if err := testbed.Build(dir, "--no-cache", "--tag", tag); err != nil {
		b.Fatal(err)
	}
	defer testbed.Docker(b, "image", "rm", tag)
	return time.Since(started)
}

// BenchmarkSetup compares the setup action at a release with the cold build of the Action's image.
// The tool cache is empty, and the archive comes from loopback.
func BenchmarkSetup(b *testing.B) {
	testbed.Bases(b)
	top, dist, r := testbed.Repository(b), newFolder(b), newSetupRunner(b)
	dist.run("env", "DIST=.", filepath.Join(top, ".ci", "release"), "1.2.3", runtime.GOOS+"/"+runtime.GOARCH)
	server := httptest.NewServer(http.FileServer(http.Dir(dist.path)))
	defer server.Close()
	r.release(server.URL, dist.run("cat", "gatehouse_1.2.3_checksums.txt"))
	var baseline, ours time.Duration
	for b.Loop() {
		baseline += coldBuild(b, top)
		r.cache = newFolder(b)
		started := time.Now()
		if version := r.installs(runnerPlatform()...); version != "gatehouse v1.2.3" {
			b.Fatalf("the version is %q", version)
		}
		ours += time.Since(started)
	}
	b.ReportMetric(baseline.Seconds()/float64(b.N), "build-s")
	b.ReportMetric(ours.Seconds()/float64(b.N), "setup-s")
	b.ReportMetric(float64(ours)/float64(baseline), "x-cold-build")
}

// BenchmarkCancel compares the time from SIGINT to the exit with the 7.5 seconds that GitHub allows.
// Four gates are running, each with a service, and all ignore TERM.
func BenchmarkCancel(b *testing.B) {
	testbed.Engine(b)
	manifest := "suites:\n  gates:\n"
	for i := range 4 {
		manifest += fmt.Sprintf(`    - name: system-%d
      services: {db: {image: %[2]q, argv: [deaf, hang]}}
      command: {image: %[2]q, network: services, argv: [deaf, write up/%[1]d, hang]}
`, i, testbed.Puppet)
	}
	dir := b.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "gatehouse.yaml"), []byte(manifest), 0o644); err != nil {
		b.Fatal(err)
	}
	for _, stalled := range []bool{false, true} {
		b.Run(fmt.Sprint("engine-stalled=", stalled), func(b *testing.B) {
			var longest time.Duration
			for b.Loop() {
				longest = max(longest, cancel(b, dir, stalled))
			}
			b.ReportMetric(longest.Seconds(), "longest-s")
			b.ReportMetric(longest.Seconds()/7.5, "x-allowance")
		})
	}
}

func cancel(b *testing.B, dir string, stalled bool) time.Duration {
	b.Helper()
	proxy, err := testbed.NewProxy(testbed.ProxyOptions{})
	if err != nil {
		b.Fatal(err)
	}
	defer proxy.Close()
	run := gatehouse(dir, proxy.Host, "run", "--jobs", "4")
	if err := errors.Join(os.RemoveAll(filepath.Join(dir, "up")), run.Start()); err != nil {
		b.Fatal(err)
	}
	defer new(stopwatch).run(b, dir, "gatehouse", "clean")
	new(stopwatch).run(b, dir, "puppet", "await up/0", "await up/1", "await up/2", "await up/3")
	if stalled {
		proxy.Stall()
	}
	signalled := time.Now()
	err = errors.Join(run.Process.Signal(os.Interrupt), run.Wait())
	if run.ProcessState.ExitCode() != record.ExitInterrupted {
		b.Fatal(err)
	}
	return time.Since(signalled)
}
