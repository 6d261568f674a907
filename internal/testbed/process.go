package testbed

import (
	"flag"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"syscall"
	"testing"
)

const ownProcess = "GATEHOUSE_TEST_IN_OWN_PROCESS"

// InOwnProcess runs the rest of a test in a process of its own, in parallel with other tests.
// There it may change what a whole process shares, such as the environment and the limits.
func InOwnProcess(t *testing.T, rest func()) {
	t.Helper()
	if os.Getenv(ownProcess) == t.Name() {
		rest()
		return
	}
	t.Parallel()
	pattern := "^" + strings.ReplaceAll(regexp.QuoteMeta(t.Name()), "/", "$/^") + "$"
	cmd := exec.CommandContext(t.Context(), os.Args[0], "-test.v", "-test.run="+pattern)
	flag.Visit(func(f *flag.Flag) {
		if strings.HasPrefix(f.Name, "rapid.") || f.Name == "test.timeout" {
			cmd.Args = append(cmd.Args, "-"+f.Name+"="+f.Value.String())
		}
	})
	cmd.Env = append(os.Environ(), ownProcess+"="+t.Name())
	out, err := cmd.CombinedOutput()
	if t.Logf("%s", out); err != nil || !strings.Contains(string(out), "--- PASS: "+t.Name()+" ") {
		t.Errorf("it did not pass in its own process: %v", err)
	}
}

// FillDisk lets no file grow, in this process and in those that it starts, until free is called.
// Unlike a file's mode, that holds for root too. It would break go test's own files, so it needs [InOwnProcess].
func FillDisk(t testing.TB) (free func()) {
	var usual syscall.Rlimit
	if err := syscall.Getrlimit(syscall.RLIMIT_FSIZE, &usual); err != nil {
		t.Error(err)
	}
	limit := func(size uint64) {
		if err := syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: size, Max: usual.Max}); err != nil {
			t.Error(err)
		}
	}
	limit(0)
	return func() { limit(usual.Cur) }
}
