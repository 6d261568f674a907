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

// StepMark begins the line that says in a log which step follows.
const StepMark = "» "

// A log is the output of a gate or a part. It is passed on live, or spooled to disk and
// delivered in one piece. It takes every write: a closed pipe must not change how a runner ends.
type log struct {
	open    func() io.WriteCloser
	spooled bool

	mu sync.Mutex
	// wanted is set once the log has something to show. to is nil until it is passed on, and till then
	// it is the first shown bytes of kept.
	wanted    bool
	to        io.WriteCloser
	kept      keptLog
	shown     int64
	stepStart int64  // where in kept the latest step's output begins
	end       []byte // of the latest step's output
	midLine   bool
}

// newLog returns a log that, if it is quiet, is not passed on for its headings and notes alone.
func newLog(open func() io.WriteCloser, spooled, quiet bool) *log {
	l := &log{open: open, spooled: spooled, kept: keptLog{half: keptBytes, whole: spooled}}
	if !quiet {
		l.show()
	}
	return l
}

// show has the log passed on. No step may be running, unless the caller holds the lock.
func (l *log) show() {
	if l.wanted = true; !l.spooled && l.to == nil {
		l.passOn()
	}
}

// passOn opens the log's reader, and gives it all that there is so far.
func (l *log) passOn() {
	l.to = l.open()
	buffer := make([]byte, min(l.shown+1, 256<<10)) // each write to a pipe is costly, whatever its size
	_, _ = io.CopyBuffer(l.to, io.NewSectionReader(l.kept.file, 0, l.shown), buffer)
	if l.kept.err != nil {
		fmt.Fprintf(l.to, "\nSome of this log was lost: %v\n", l.kept.err)
	}
}

func (l *log) Write(p []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if len(p) > 0 {
		l.show()
	}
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
		l.write([]byte(StepMark + textfmt.Line(strings.ReplaceAll(heading, "\n", " ↵ "), 300) + "\n"))
	}
	l.end, l.stepStart = l.end[:0], l.kept.size
}

// note writes a line that is no reason to show the log.
func (l *log) note(line string) {
	l.beginStep("")
	l.mu.Lock()
	defer l.mu.Unlock()
	l.write([]byte(line + "\n"))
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
	if l.to == nil && l.wanted {
		l.passOn()
	}
	if l.to != nil {
		_ = l.to.Close()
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
