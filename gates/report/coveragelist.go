package report

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
)

// The limits past which a coverage report is refused.
const (
	maxSourceFiles  = 500_000
	maxSourcePath   = 4 << 10
	maxSourceRoots  = 1000
	maxSourceLines  = 50_000_000  // the last measurable line of each source file, added up
	maxStatedLines  = 500_000_000 // with every repeat
	maxMethodLines  = 1_000_000   // under the methods of one class
	maxCoverageLine = 1 << 20     // of a report that is plain text
)

var (
	errSourceFiles  = overLimit("the file is over the limit of %d source files", maxSourceFiles)
	errSourcePath   = overLimit("the path of a source file is over the limit of %d KiB", maxSourcePath>>10)
	errSourceRoots  = overLimit("the file is over the limit of %d source folders", maxSourceRoots)
	errSourceLines  = overLimit("the source files are over the limit of %d lines together", maxSourceLines)
	errStatedLines  = overLimit("the file is over the limit of %d lines, repeats included", maxStatedLines)
	errMethodLines  = overLimit("the methods of a class are over the limit of %d lines", maxMethodLines)
	errCoverageLine = overLimit("a line in the file is over the limit of %d MiB", maxCoverageLine>>20)
)

// A coverageList gathers the lines of one coverage report. Its first error sticks.
type coverageList struct {
	budget       *budget
	files        map[sourceKey]*sourceFile
	group        string // that is being read
	grouped      bool
	roots        []string
	size, stated int
	err          error
}

type sourceKey struct{ group, path string }

type sourceFile struct {
	states []LineState
	// missedCode is what the file's own counters say.
	missedCode bool
}

func newCoverageList(in input) *coverageList {
	in.embedded.stop()
	return &coverageList{budget: in.budget, files: map[sourceKey]*sourceFile{}}
}

func (l *coverageList) fail(err error) { l.err = cmp.Or(l.err, err) }

// source returns the file at a path, which is listed from then on.
func (l *coverageList) source(path string) *sourceFile {
	file := l.files[sourceKey{l.group, path}]
	if file != nil {
		return file
	}
	file = &sourceFile{}
	switch {
	case path == "":
		l.fail(errors.New("a source file has no name"))
	case len(path) > maxSourcePath:
		l.fail(errSourcePath)
	case len(l.files) == maxSourceFiles:
		l.fail(errSourceFiles)
	default:
		l.budget.charge(len(path))
		l.files[sourceKey{l.group, strings.Clone(path)}] = file
	}
	return file
}

// mark records that a range of lines is measurable, and whether it ran.
// It ignores line 0, where compilers put code of their own.
func (l *coverageList) mark(file *sourceFile, from, to int, ran bool) {
	if from = max(from, 1); to < from || l.err != nil {
		return
	}
	switch more := max(to-len(file.states), 0); {
	case more > maxSourceLines-l.size:
		l.fail(errSourceLines)
		return
	case to-from >= maxStatedLines-l.stated:
		l.fail(errStatedLines)
		return
	default:
		l.size, l.stated = l.size+more, l.stated+to-from+1
		file.states = slices.Grow(file.states, more)
	}
	for len(file.states) < to {
		file.states = append(file.states, LineUnmeasured)
	}
	state := LineMissed
	if ran {
		state = LineCovered
	}
	for i := from - 1; i < to; i++ {
		file.states[i] = max(file.states[i], state)
	}
}

// markLine is mark for one line, whose number is still text.
func (l *coverageList) markLine(file *sourceFile, number string, ran bool) {
	line, err := strconv.Atoi(strings.TrimSpace(number))
	if err != nil {
		l.fail(fmt.Errorf("a line's number is %q", number))
	}
	l.mark(file, line, line, ran)
}

// wasHit reports whether a count of hits is above zero.
// The count may be of any size and have an exponent. One that is no number fails the list.
func (l *coverageList) wasHit(count string) bool {
	n, err := strconv.ParseFloat(strings.TrimSpace(count), 64)
	if errors.Is(err, strconv.ErrSyntax) {
		l.fail(fmt.Errorf("a line's count is %q", count))
	}
	return n > 0
}

// counter returns the value of one of a report's own totals, or 0 if it is no number.
func counter(text string) float64 {
	n, _ := strconv.ParseFloat(strings.TrimSpace(text), 64)
	return n
}

// readLines passes each line of a text that is not blank to visit.
func (l *coverageList) readLines(text io.Reader, visit func(line []byte)) {
	lines := bufio.NewScanner(text)
	lines.Buffer(make([]byte, headSize), maxCoverageLine)
	for l.err == nil && lines.Scan() {
		if line := bytes.TrimSpace(bytes.TrimPrefix(lines.Bytes(), []byte("\ufeff"))); len(line) > 0 {
			visit(line)
		}
	}
	if errors.Is(lines.Err(), bufio.ErrTooLong) {
		l.fail(errCoverageLine)
	}
	l.fail(lines.Err())
}

func (l *coverageList) file(format Format) File {
	if l.err != nil {
		f := malformed(format, l.err)
		f.NoEvidence = true
		return f
	}
	c := &LineCoverage{ByFile: make(map[string]Lines, len(l.files))}
	f := File{Class: Coverage, Format: format, NoEvidence: true, Coverage: c, SourceRoots: l.roots}
	f.MissedCode = map[string]bool{}
	if l.grouped {
		f.ByGroup = map[string]map[string]Lines{}
	}
	for key, file := range l.files {
		lines := Lines(file.states)
		c.ByFile[key.path], file.states = c.ByFile[key.path].join(lines), nil
		if file.missedCode && lines == "" {
			f.MissedCode[key.path] = true
		}
		if l.grouped {
			if f.ByGroup[key.group] == nil {
				f.ByGroup[key.group] = map[string]Lines{}
			}
			f.ByGroup[key.group][key.path] = lines
		}
	}
	c.count()
	return f
}
