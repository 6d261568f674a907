package main

import (
	"crypto/sha256"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"golang.org/x/sys/unix"

	"github.com/gatehouse-ci/gatehouse/gates"
	"github.com/gatehouse-ci/gatehouse/internal/record"
	"github.com/gatehouse-ci/gatehouse/internal/testbed"
)

func TestFaults(t *testing.T) {
	testbed.Engine(t)
	scripts(t, "faults", engineEnv()...)
}

// The engine goes away at the first request of a run, then at the second, and so on until a run needs no more.
func TestEngineLostAtEveryRequest(t *testing.T) {
	testbed.Engine(t)
	root, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	manifest := fmt.Sprintf(`suites:
  gates:
    - name: system
      services: {db: {image: %[1]q, argv: [hang], ready: [/puppet]}}
      command: {image: %[1]q, network: services, argv: ["junit out/r.xml pass:a"]}
      results_from: out
`, testbed.Puppet)
	if err := os.WriteFile(filepath.Join(root, "gatehouse.yaml"), []byte(manifest), 0o644); err != nil {
		t.Fatal(err)
	}
	seen := map[gates.Verdict]bool{}
	for n := 1; ; n++ {
		request, gate := runUntil(t, root, n)
		if request == "" {
			break
		}
		seen[gate.Verdict] = true
		t.Logf("%s: %s: %s %q", request, gate.Verdict, gate.Message, gate.Warnings)
		// The gate may pass only if the engine went away after the runner's exit, and must then warn of what is left.
		ok := gate.Reason == gates.ReasonEngine
		if gate.Verdict == gates.Passed {
			ok = gate.Counts.Passed == 1 && len(gate.Warnings) > 0
		}
		if !ok {
			t.Errorf("lost at %s, the gate is %s (%s): %s", request, gate.Verdict, gate.Reason, gate.Message)
		}
		if out, err := gatehouse(root, testbed.Host(), "clean").CombinedOutput(); err != nil {
			t.Fatalf("lost at %s, clean: %v\n%s", request, err, out)
		}
		if left, err := leftovers(root); err != nil || left != "" {
			t.Fatalf("lost at %s, clean left %q (%v)", request, left, err)
		}
	}
	if !seen[gates.SetupFailed] || !seen[gates.Killed] {
		t.Errorf("the verdicts were %v, so the engine did not go both before the start and after it", seen)
	}
}

// runUntil runs a manifest of one gate, with an engine that goes away at the nth request, and says which that was.
func runUntil(t *testing.T, root string, n int) (request string, gate gates.Result) {
	t.Helper()
	proxy, err := testbed.NewProxy(testbed.ProxyOptions{BreakAt: n})
	if err != nil {
		t.Fatal(err)
	}
	defer proxy.Close()
	out, exit := gatehouse(root, proxy.Host, "run").CombinedOutput()
	rec, err := record.Read(filepath.Join(root, "tests", "reports", "run.json"))
	if err != nil || len(rec.Gates) != 1 || (exit == nil) != (rec.Gates[0].Verdict == gates.Passed) {
		t.Fatalf("lost at request %d, the run ended with %v, and its record does not agree (%v):\n%s",
			n, exit, err, out)
	}
	return proxy.BrokeAt(), rec.Gates[0]
}

func gatehouse(root, engine string, args ...string) *exec.Cmd {
	cmd := exec.Command("gatehouse", args...)
	cmd.Dir, cmd.Env = root, []string{"PATH=" + os.Getenv("PATH"), "DOCKER_HOST=" + engine}
	return cmd
}

// leftovers lists what the engine holds for a root, a line for each thing: its kind and its name.
func leftovers(root string) (string, error) {
	filter := fmt.Sprintf("--filter=label=io.gatehouse.root=%.6x", sha256.Sum256([]byte(root)))
	var all strings.Builder
	for _, list := range [][]string{
		{"container", "ls", filter, "--format=container {{.Names}}", "--all"},
		{"network", "ls", filter, "--format=network {{.Name}}"},
		{"volume", "ls", filter, "--format=volume {{.Name}}"},
	} {
		out, err := exec.Command("docker", list...).Output()
		if err != nil {
			return "", err
		}
		all.Write(out)
	}
	return all.String(), nil
}

// leftovers DIR prints what the engine holds for a root, and sets CONTAINER to the newest container.
// With !, it checks that there is nothing.
func leftoversCommand(ts *testscript.TestScript, neg bool, args []string) {
	left, err := leftovers(ts.MkAbs(args[0]))
	ts.Check(err)
	if (left == "") != neg {
		ts.Fatalf("the engine holds %q", left)
	}
	fmt.Fprint(ts.Stdout(), left)
	if words := strings.Fields(left); len(words) > 0 && words[0] == "container" {
		ts.Setenv("CONTAINER", words[1])
	}
}

type faultsKey struct{}

// faults is what a script's commands for causing faults have to remember.
type faults struct {
	proxy     *testbed.Proxy
	signalled *exec.Cmd
}

// signal NAME sends a signal, such as INT, to the latest program in the background.
func signalCommand(ts *testscript.TestScript, _ bool, args []string) {
	background := ts.BackgroundCmds()
	cmd := background[len(background)-1]
	ts.Value(faultsKey{}).(*faults).signalled = cmd
	ts.Check(cmd.Process.Signal(unix.SignalNum("SIG" + args[0])))
}

// exited CODE checks the exit code of the program that got a signal, once the script has waited for it.
func exited(ts *testscript.TestScript, _ bool, args []string) {
	if state := ts.Value(faultsKey{}).(*faults).signalled.ProcessState; fmt.Sprint(state.ExitCode()) != args[0] {
		ts.Fatalf("%v, want %s", state, args[0])
	}
}

// proxy start [rootless|selinux|snap] sets PROXY to the address of a proxy for the engine.
// proxy cut ENDING breaks the connections that serve such a path, and proxy close breaks all, for good.
func proxyCommand(ts *testscript.TestScript, _ bool, args []string) {
	f := ts.Value(faultsKey{}).(*faults)
	switch args[0] {
	case "start":
		var err error
		f.proxy, err = testbed.NewProxy(testbed.ProxyOptions{Claims: strings.Join(args[1:], "")})
		ts.Check(err)
		ts.Defer(f.proxy.Close)
		ts.Setenv("PROXY", f.proxy.Host)
	case "cut":
		f.proxy.Cut(args[1])
	case "close":
		f.proxy.Close()
	default:
		ts.Fatalf("proxy has no %q", args[0])
	}
}

// canMount reports whether this process may mount a file system, which being root does not settle.
var canMount = sync.OnceValue(func() bool {
	dir, err := os.MkdirTemp("", "mount")
	if err != nil {
		return false
	}
	defer os.Remove(dir)
	return exec.Command("mount", "-t", "tmpfs", "tmpfs", dir).Run() == nil && syscall.Unmount(dir, 0) == nil
})
