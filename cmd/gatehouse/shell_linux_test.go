package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"github.com/gatehouse-ci/gatehouse/internal/testbed"
)

// A pty is a terminal, seen from the keyboard and the screen.
type pty struct {
	*testing.T
	master, slave *os.File
	unread        string
}

func newPTY(t *testing.T) *pty {
	t.Helper()
	p := &pty{T: t}
	fd, err := unix.Open("/dev/ptmx", unix.O_RDWR|unix.O_NOCTTY|unix.O_NONBLOCK|unix.O_CLOEXEC, 0)
	p.check(err)
	p.check(unix.IoctlSetPointerInt(fd, unix.TIOCSPTLCK, 0))
	number, err := unix.IoctlGetInt(fd, unix.TIOCGPTN)
	p.check(err)
	p.master = os.NewFile(uintptr(fd), "ptmx")
	p.slave, err = os.OpenFile(fmt.Sprint("/dev/pts/", number), os.O_RDWR|unix.O_NOCTTY, 0)
	p.check(err)
	t.Cleanup(func() { _, _ = p.master.Close(), p.slave.Close() })
	return p
}

func (p *pty) check(err error) {
	p.Helper()
	if err != nil {
		p.Fatal(err)
	}
}

func (p *pty) resize(rows, columns uint16) {
	p.check(unix.IoctlSetWinsize(int(p.slave.Fd()), unix.TIOCSWINSZ, &unix.Winsize{Row: rows, Col: columns}))
}

func (p *pty) mode() unix.Termios {
	mode, err := unix.IoctlGetTermios(int(p.slave.Fd()), unix.TCGETS)
	p.check(err)
	return *mode
}

// answer types some keys, and reads until a text is shown.
func (p *pty) answer(keys, want string) {
	p.Helper()
	_, err := p.master.WriteString(keys)
	p.check(errors.Join(err, p.master.SetReadDeadline(time.Now().Add(time.Minute))))
	buffer := make([]byte, 4096)
	for !strings.Contains(p.unread, want) {
		n, err := p.master.Read(buffer)
		if p.unread += string(buffer[:n]); err != nil {
			p.Fatalf("after %q, the screen never showed %q (%v):\n%s", keys, want, err, p.unread)
		}
	}
	_, p.unread, _ = strings.Cut(p.unread, want)
}

func TestShellOnATerminal(t *testing.T) {
	image, root := testbed.Runner(t, "python"), t.TempDir()
	p := newPTY(t)
	command := `{image: "` + image + `", network: none, run: "make\nmake check"}`
	manifest := "suites: {gates: [{name: unit, command: " + command + "}]}"
	p.check(os.WriteFile(filepath.Join(root, "gatehouse.yaml"), []byte(manifest), 0o644))
	p.resize(30, 101)
	before := p.mode()
	cmd := gatehouse(root, testbed.Host(), "shell", "unit")
	cmd.Stdin, cmd.Stdout, cmd.Stderr = p.slave, p.slave, p.slave
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Setctty: true}
	p.check(cmd.Start())
	t.Cleanup(func() { _, _ = cmd.Process.Signal(syscall.SIGTERM), cmd.Wait() })

	p.answer("", "  make\r\n  make check\r\n")
	p.answer("", "@gatehouse:/work")
	p.answer("stty size\r", "30 101")
	p.answer("\x10", "stty size") // Ctrl-P, which the engine would hold back
	p.resize(40, 90)
	p.answer("\x15until [ \"$(stty size)\" = '40 90' ]; do sleep 0.1; done; echo $((6 * 7))\r", "42\r\n")

	p.answer("python3 -c 'total = 6 * 9; breakpoint(); pass'\r", "(Pdb) ")
	p.answer("p total\r", "54")
	p.answer("continue\r", "@gatehouse:/work")
	p.answer("sh -c 'echo $((6 * 8)); exec sleep 600'\r", "48\r\n")
	p.answer("\x03", "@gatehouse:/work") // Ctrl-C ends the program, and neither the shell nor gatehouse
	p.answer("exit 7\r", "exit")

	if exit, ok := errors.AsType[*exec.ExitError](cmd.Wait()); !ok || exit.ExitCode() != 7 {
		t.Errorf("it ended with %v, want the shell's code", cmd.ProcessState)
	}
	if after := p.mode(); after != before {
		t.Errorf("the terminal was left as %+v, want %+v", after, before)
	}
	if left, err := leftovers(root); left != "" || err != nil {
		t.Errorf("the engine holds %q (%v)", left, err)
	}
}
