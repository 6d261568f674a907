package testbed

import (
	"bufio"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"
)

// The shim ignores XFSZ, so that under [FillDisk] git sees its writes fail, as on a disk that is full.
const gitShim = `#!/bin/sh
trap '' XFSZ
name() { while [ "$1" = -c ]; do shift 2; done; printf '%%s\n' "git $*"; }
name "$@" >'%[1]s/calls'
read -r fails <'%[1]s/answers'
[ -z "$fails" ] && exec '%[2]s' "$@"
echo 'fatal: Input/output error' >&2
exit 128
`

// InterceptGit puts a git on the PATH that asks before each call whether it is to fail, and is otherwise the real one.
// A call is its command line, less the settings.
func InterceptGit(t *testing.T, fails func(call string) bool) {
	t.Helper()
	dir := t.TempDir()
	program, err := exec.LookPath("git")
	if err == nil {
		err = os.WriteFile(filepath.Join(dir, "git"), fmt.Appendf(nil, gitShim, dir, program), 0o755)
	}
	if err != nil {
		t.Fatal(err)
	}
	calls, answers := namedPipe(t, filepath.Join(dir, "calls")), namedPipe(t, filepath.Join(dir, "answers"))
	go func() {
		for lines := bufio.NewScanner(calls); lines.Scan(); {
			if fails(lines.Text()) {
				fmt.Fprint(answers, "yes")
			}
			fmt.Fprintln(answers)
		}
	}()
	t.Setenv("PATH", dir+string(os.PathListSeparator)+os.Getenv("PATH"))
}

// namedPipe holds both ends open, so that nobody who opens it waits, or reads its end.
func namedPipe(t *testing.T, name string) *os.File {
	t.Helper()
	if err := syscall.Mkfifo(name, 0o600); err != nil {
		t.Fatal(err)
	}
	pipe, err := os.OpenFile(name, os.O_RDWR, 0)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = pipe.Close() })
	return pipe
}
