package main

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/gatehouse-ci/gatehouse/internal/record"
	"github.com/gatehouse-ci/gatehouse/internal/testbed"
)

// projectWith returns the root of a project that has only a manifest.
func projectWith(t *testing.T, manifest string) string {
	t.Helper()
	root, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(filepath.Join(root, "gatehouse.yaml"), []byte(manifest), 0o644); err != nil {
		t.Fatal(err)
	}
	return root
}

func wantInterrupted(t *testing.T, root string, exitCode int) {
	t.Helper()
	rec, err := record.Read(filepath.Join(root, "tests", "reports", "run.json"))
	recorded := err == nil && len(rec.Issues) == 1 && rec.Issues[0].Kind == record.Interrupted
	if !recorded || exitCode != record.ExitInterrupted {
		t.Errorf("exit code %d, record %+v (%v); want an interrupted run", exitCode, rec, err)
	}
}

// SIGTERM comes while the engine is slow over one request, or never answers it.
func TestSignalOnSlowEngineLeavesNothing(t *testing.T) {
	testbed.Engine(t)
	manifest := fmt.Sprintf(`suites:
  gates:
    - name: system
      services: {db: {image: %[1]q, argv: [hang], ready: [/puppet]}}
      command: {image: %[1]q, network: services, argv: [exit 0]}
`, testbed.Puppet)
	for name, tc := range map[string]struct {
		request string
		nth     int32
		never   bool
	}{
		"inspect the image's files": {request: "POST .*/containers/create", nth: 1},
		"create the network":        {request: "POST .*/networks/create", nth: 1},
		"create the service":        {request: "POST .*/containers/create", nth: 2},
		"probe the service":         {request: "POST .*/exec/.*/start", nth: 1, never: true},
		"create":                    {request: "POST .*/containers/create", nth: 3},
		"attach":                    {request: "POST .*/attach", nth: 2, never: true},
		"start":                     {request: "POST .*/containers/.*/start", nth: 2},
		"remove":                    {request: "DELETE .*/containers/", nth: 2},
		"remove the volume":         {request: "DELETE .*/volumes/", nth: 1},
		"remove the network":        {request: "DELETE .*/networks/", nth: 1},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			root := projectWith(t, manifest)
			var seen atomic.Int32
			held := make(chan struct{})
			proxy, err := testbed.NewProxy(testbed.ProxyOptions{Before: func(request string) {
				if regexp.MustCompile(tc.request).MatchString(request) && seen.Add(1) == tc.nth {
					close(held)
					if tc.never {
						<-t.Context().Done()
					}
					time.Sleep(2 * time.Second)
				}
			}})
			if err != nil {
				t.Fatal(err)
			}
			defer proxy.Close()
			// Only a failed test leaves something to clean.
			defer func() { _ = gatehouse(root, testbed.Host(), "clean").Run() }()

			run := gatehouse(root, proxy.Host, "run")
			if err := run.Start(); err != nil {
				t.Fatal(err)
			}
			ended := make(chan error, 1)
			go func() { ended <- run.Wait() }()
			select {
			case err := <-ended:
				t.Fatalf("the run ended (%v) before that request", err)
			case <-held:
			}
			_ = run.Process.Signal(syscall.SIGTERM)
			t.Log("the run ended with", <-ended)
			wantInterrupted(t, root, run.ProcessState.ExitCode())
			if left, err := leftovers(root); err != nil || left != "" {
				t.Errorf("left in the engine: %q (%v)", left, err)
			}
		})
	}
}

func TestSignalWithUnreadOutput(t *testing.T) {
	testbed.Slow(t, "it waits for a full pipe to time out")
	for name, command := range map[string]string{
		"host":      `impl: "puppet 'flood 64 lines' hang"`,
		"container": fmt.Sprintf("command: {image: %q, network: none, argv: [flood 64 lines, hang]}", testbed.Puppet),
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			if name == "container" {
				testbed.Engine(t)
			}
			root := projectWith(t, "suites:\n  gates:\n    - name: unit\n      "+command+"\n")
			reader, writer, err := os.Pipe()
			if err != nil {
				t.Fatal(err)
			}
			defer writer.Close()
			defer reader.Close()
			run := gatehouse(root, testbed.Host(), "run")
			run.Stdout, run.Stderr = writer, writer
			if err := run.Start(); err != nil {
				t.Fatal(err)
			}
			// The reader stops once the flood has begun, and from then on the pipe is kept full.
			if _, err := io.CopyN(io.Discard, reader, 1<<20); err != nil {
				t.Fatal(err)
			}
			go writer.Write(make([]byte, 1<<20)) //nolint:errcheck // it ends when the reader is closed
			_ = run.Process.Signal(syscall.SIGTERM)
			_ = run.Wait()
			wantInterrupted(t, root, run.ProcessState.ExitCode())
		})
	}
}
