// Package puppet is a program for tests that does as it is told. It is static, so it needs no base image.
//
// Each argument is one instruction: a verb and its words, in which $NAME is a variable and \n a line break.
// An instruction that starts with NAME=value is followed only if the variable has that value.
package puppet

import (
	"bytes"
	"errors"
	"fmt"
	"html"
	"io"
	"net"
	"os"
	"os/signal"
	"os/user"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"time"
)

var verbs = map[string]func(word, rest string) error{
	"say":   func(word, rest string) error { return say(os.Stdout, word, rest) },
	"warn":  func(word, rest string) error { return say(os.Stderr, word, rest) },
	"write": write,
	"cat":   func(path, _ string) error { return cat(path) },
	"mv":    os.Rename,
	"junit": func(path, cases string) error { return write(path, JUnit(strings.Fields(cases)...)) },
	"exit":  func(code, _ string) error { os.Exit(number(code)); return nil },
	"crash": func(string, string) error { return syscall.Kill(os.Getpid(), syscall.SIGKILL) },
	"sleep": func(ms, _ string) error { time.Sleep(time.Duration(number(ms)) * time.Millisecond); return nil },
	"hang":  func(string, string) error { time.Sleep(5 * time.Minute); return errors.New("nobody stopped it") },
	"deaf":  func(string, string) error { signal.Ignore(syscall.SIGTERM, syscall.SIGINT); return nil },
	"env":   func(string, string) error { return say(os.Stdout, strings.Join(os.Environ(), "\n"), "") },

	"await":     await,
	"awaitterm": awaitTerm,
	"drip":      drip,
	"flood":     flood,
	"eat":       eat,
	"fill":      fill,
	"whoami":    whoami,
	"serve":     serve,
	"dial":      dial,
}

// Main follows the program's arguments, and exits 1 at the first that fails.
func Main() {
	for _, instruction := range os.Args[1:] {
		verb, rest, _ := strings.Cut(instruction, " ")
		if name, value, conditional := strings.Cut(verb, "="); conditional {
			if os.Getenv(name) != value {
				continue
			}
			verb, rest, _ = strings.Cut(rest, " ")
		}
		word, rest, _ := strings.Cut(strings.ReplaceAll(rest, `\n`, "\n"), " ")
		err := errors.New("no such verb")
		if do := verbs[verb]; do != nil {
			err = do(os.ExpandEnv(word), os.ExpandEnv(rest))
		}
		if err != nil {
			fmt.Fprintf(os.Stderr, "puppet: %s: %v\n", verb, err)
			os.Exit(1)
		}
	}
}

// JUnit returns a report. Each case is pass:NAME, fail:NAME or skip:NAME, and *N at its end repeats it.
func JUnit(cases ...string) string {
	var report strings.Builder
	for _, c := range cases {
		c, times, repeated := strings.Cut(c, "*")
		outcome, name, _ := strings.Cut(c, ":")
		for i := range max(number(times), 1) {
			name := html.EscapeString(name)
			if repeated {
				name += strconv.Itoa(i)
			}
			var child string
			switch outcome {
			case "fail":
				child = `<failure message="` + name + ` went wrong"/>`
			case "skip":
				child = "<skipped/>"
			}
			fmt.Fprintf(&report, "<testcase name=\"%s\">%s</testcase>\n", name, child)
		}
	}
	return "<testsuite>\n" + report.String() + "</testsuite>\n"
}

func number(text string) int {
	n, _ := strconv.Atoi(text)
	return n
}

func say(w io.Writer, word, rest string) error {
	_, err := fmt.Fprintln(w, strings.TrimSuffix(word+" "+rest, " "))
	return err
}

func write(path, text string) error {
	return errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(text), 0o644))
}

func cat(path string) error {
	content, err := os.ReadFile(path)
	_, _ = os.Stdout.Write(content)
	return err
}

// await waits for a file to exist.
func await(path, _ string) (err error) {
	for range 6000 {
		if _, err = os.Stat(path); err == nil {
			break
		}
		time.Sleep(20 * time.Millisecond)
	}
	return err
}

// awaitTerm goes on to the next instruction when it is told to stop.
func awaitTerm(string, string) error {
	told := make(chan os.Signal, 1)
	signal.Notify(told, syscall.SIGTERM)
	<-told
	return nil
}

// drip prints a word with a write for each byte, and noise on the other stream between them.
func drip(word, _ string) error {
	for _, b := range []byte(word + "\n") {
		_, _ = os.Stdout.Write([]byte{b})
		time.Sleep(2 * time.Millisecond)
		fmt.Fprint(os.Stderr, ".")
	}
	return nil
}

// flood prints so many MiB, in lines if asked to.
func flood(mib, lines string) error {
	unit := strings.Repeat("x", 64)
	if lines != "" {
		unit = unit[1:] + "\n"
	}
	block := bytes.Repeat([]byte(unit), 1<<20/64)
	for range number(mib) {
		if _, err := os.Stdout.Write(block); err != nil {
			return err
		}
	}
	return nil
}

var eaten []byte

// eat takes so many MiB of memory.
func eat(mib, _ string) error {
	eaten = bytes.Repeat([]byte{1}, number(mib)<<20)
	return say(os.Stdout, "ate", strconv.Itoa(len(eaten)>>20))
}

// fill writes to a file until its disk, which must be a small one, is full.
func fill(path, _ string) error {
	if err := os.WriteFile(path, make([]byte, 16<<20), 0o644); !errors.Is(err, syscall.ENOSPC) {
		return errors.Join(errors.New("the disk did not fill"), err)
	}
	return nil
}

func whoami(string, string) error {
	u, err := user.LookupId(strconv.Itoa(os.Getuid()))
	if err != nil {
		return err
	}
	return say(os.Stdout, "user", fmt.Sprintf("%s %d:%d %s", u.Username, os.Getuid(), os.Getgid(), u.HomeDir))
}

// serve greets whoever connects to a port, while the later instructions are followed.
func serve(port, _ string) error {
	listener, err := net.Listen("tcp", ":"+port)
	if err != nil {
		return err
	}
	go func() {
		for {
			conn, err := listener.Accept()
			if err != nil {
				return
			}
			fmt.Fprintln(conn, "served")
			_ = conn.Close()
		}
	}()
	return nil
}

func dial(address, _ string) error {
	conn, err := net.DialTimeout("tcp", address, 5*time.Second)
	if err != nil {
		return err
	}
	defer conn.Close()
	_, err = io.Copy(os.Stdout, conn)
	return err
}
