// Package terminal draws a run for a person at a terminal, or reading a log.
package terminal

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"sync"

	"golang.org/x/term"

	"github.com/gatehouse-ci/gatehouse/gates"
	"github.com/gatehouse-ci/gatehouse/internal/record"
	"github.com/gatehouse-ci/gatehouse/internal/render/view"
	"github.com/gatehouse-ci/gatehouse/internal/textfmt"
)

// A Color is an SGR parameter.
type Color string

// The colours.
const (
	Plain  Color = ""
	Bold   Color = "1"
	Faint  Color = "2"
	Red    Color = "31"
	Green  Color = "32"
	Yellow Color = "33"
)

// A Console writes for people. It is safe for concurrent use.
type Console struct {
	// Group, if set, opens a section of the console's output in place of a heading.
	Group func(title string) io.WriteCloser
	// File is what -f must be in a command that is shown for the user to type, if anything.
	File func(*record.Record) string

	out    io.Writer
	screen *os.File // nil unless out is a terminal
	color  bool

	mu     sync.Mutex
	status *status
	// afterLog is set once a section has been printed.
	afterLog bool
}

// New returns a console that uses colour on a terminal, unless NO_COLOR is set.
func New(out io.Writer) *Console {
	c := &Console{out: out, File: view.FileFlag}
	if file, ok := out.(*os.File); ok && term.IsTerminal(int(file.Fd())) && os.Getenv("TERM") != "dumb" {
		c.screen, c.color = file, os.Getenv("NO_COLOR") == ""
	}
	return c
}

// Paint colours text, if the console has colour.
func (c *Console) Paint(color Color, text string) string {
	if !c.color || color == Plain || text == "" {
		return text
	}
	return "\x1b[" + string(color) + "m" + text + "\x1b[0m"
}

// Write passes text on, clear of the status line.
func (c *Console) Write(p []byte) (int, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.write(p)
}

// Warn prints a warning.
func (c *Console) Warn(text string) {
	fmt.Fprintln(c, c.Paint(Yellow, "warning:"), textfmt.Line(text, 2000))
}

// Folds reports whether the reader sees a section only on opening it.
func (c *Console) Folds() bool { return c.Group != nil }

// Section opens a stretch of log.
func (c *Console) Section(title string) io.WriteCloser {
	if c.Folds() {
		return group{c, c.Group(title)}
	}
	return &section{Console: c, title: c.Paint(Bold, "── "+title)}
}

// A group is written through the console, which then knows that the output is not silent.
type group struct {
	io.Writer
	io.Closer
}

// A section prints its title with its first text, and on one line with the heading of a step.
type section struct {
	*Console
	title string
}

func (s *section) Write(p []byte) (int, error) {
	if s.title != "" && len(p) > 0 {
		separator := "\n"
		if bytes.HasPrefix(p, []byte(gates.StepMark)) {
			separator = " "
		}
		fmt.Fprint(s.Console, s.title, separator)
		s.title = ""
	}
	return s.Console.Write(p)
}

// Close also undoes any colour that the log left on.
func (s *section) Close() (err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.afterLog = s.afterLog || s.title == ""; s.color {
		_, err = fmt.Fprint(s.out, "\x1b[0m")
	}
	return err
}

// endLogs sets what follows apart from the sections, if there were any.
func (c *Console) endLogs() {
	if c.afterLog {
		fmt.Fprintln(c)
	}
	c.afterLog = false
}
