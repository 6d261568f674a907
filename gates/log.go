package gates

import (
	"bytes"
	"fmt"
	"io"
	"strings"
	"sync"

	"github.com/gatehouse-ci/gatehouse/internal/textfmt"
)

const (
	tailBytes = 4 << 10
	tailLines = 30
)

// A log is the output of a gate or a part. It is passed on live, or spooled to disk and
// delivered in one piece. It takes every write: a closed pipe must not change how a runner ends.
type log struct {
	open func() io.WriteCloser

	mu sync.Mutex
	// to is nil for a log that is spooled, which is then the first shown bytes of kept.
	to        io.WriteCloser
	kept      keptLog
	shown     int64
	stepStart int64  // where in kept the latest step's output begins
	end       []byte // of the latest step's output
	midLine   bool
}

func newLog(open func() io.WriteCloser, spooled bool) *log {
	l := &log{open: open, kept: keptLog{half: keptBytes, whole: spooled}}
	if !spooled {
		l.to = open()
	}
	return l
}

func (l *log) Write(p []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.write(p)
	l.end = append(l.end, p[max(0, len(p)-tailBytes):]...)
	l.end = l.end[:copy(l.end, l.end[max(0, len(l.end)-tailBytes):])]
	return len(p), nil
}

func (l *log) write(p []byte) {
	if len(p) == 0 {
		return
	}
	if l.to != nil {
		_, _ = l.to.Write(p)
	}
	_, _ = l.kept.Write(p)
	l.shown, l.midLine = l.kept.size, p[len(p)-1] != '\n'
}

func (l *log) endLine() {
	if l.midLine {
		l.write([]byte("\n"))
	}
}

// beginStep begins a step's output, under a heading unless that is empty.
func (l *log) beginStep(heading string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.endLine()
	if heading != "" {
		l.write([]byte("» " + textfmt.Line(strings.ReplaceAll(heading, "\n", " ↵ "), 300) + "\n"))
	}
	l.end, l.stepStart = l.end[:0], l.kept.size
}

// lastStep returns the latest step's output, as far as it is kept. No step may be running.
func (l *log) lastStep() io.Reader { return l.kept.from(l.stepStart) }

// tail returns the last lines of the latest step's output.
func (l *log) tail() string {
	l.mu.Lock()
	defer l.mu.Unlock()
	end := l.end
	if _, rest, found := bytes.Cut(end, []byte("\n")); found && len(end) == tailBytes && len(rest) > 0 {
		end = rest
	}
	lines := strings.Split(strings.TrimRight(textfmt.Clean(string(end)), "\n"), "\n")
	return strings.Join(lines[max(0, len(lines)-tailLines):], "\n")
}

// deliver ends the log, passing it on first if it was spooled.
func (l *log) deliver() {
	l.endLine()
	defer l.kept.close()
	if l.to != nil {
		_ = l.to.Close()
		return
	}
	to := l.open()
	defer to.Close()
	buffer := make([]byte, min(l.shown+1, 256<<10)) // each write to a pipe is costly, whatever its size
	_, _ = io.CopyBuffer(to, io.NewSectionReader(l.kept.file, 0, l.shown), buffer)
	if l.kept.err != nil {
		fmt.Fprintf(to, "\nSome of this log was lost: %v\n", l.kept.err)
	}
}

// exclusive is a writer that is held from open to Close, so that what passes through stays in one piece.
type exclusive struct {
	io.Writer
	mu *sync.Mutex
}

func (e exclusive) open() io.WriteCloser {
	e.mu.Lock()
	return e
}

func (e exclusive) Close() error {
	e.mu.Unlock()
	return nil
}
