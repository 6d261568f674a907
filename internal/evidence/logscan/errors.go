package logscan

import (
	"encoding/json"
	"io"
	"iter"
	"regexp"
	"strings"

	"github.com/gatehouse-ci/gatehouse/gates/report"
	"github.com/gatehouse-ci/gatehouse/internal/textfmt"
)

// The bounds of one error, in characters and in lines.
const (
	maxMessage    = 1000
	maxDetailLine = 300
	maxDetail     = 12
)

// Errors yields the errors that compilers and linters printed in a log, in order. It knows GCC, Clang, Go, flake8,
// ruff, mypy, tsc, MSBuild, javac, Maven and rustc, and leaves out a compiler's warnings and notes. Each issue's Hint
// is the place as the tool spelled it, and its Detail is the source that the tool quoted, if any.
func Errors(log io.Reader) iter.Seq[report.Issue] {
	return func(yield func(report.Issue) bool) {
		var s errorScanner
		for line := range unwrapped(lines(log)) {
			if ended := s.read(goBuildOutput(line)); ended != nil && !yield(ended.issue()) {
				return
			}
		}
		if s.open != nil {
			yield(s.open.issue())
		}
	}
}

// goBuildOutput unwraps a line of the compiler's from an event of "go test -json". Other lines stay as they are.
func goBuildOutput(line string) string {
	var event struct{ Output string }
	if !strings.HasPrefix(line, `{"ImportPath":`) || json.Unmarshal([]byte(line), &event) != nil {
		return line
	}
	return textfmt.Clean(strings.TrimSuffix(event.Output, "\n"))
}

// An errorScanner gathers an error from the lines that it is spread over.
type errorScanner struct {
	previous string
	caller   string // GCC names it before the error
	open     *logError
}

// read takes the next line, and returns the error that it ends, if any.
func (s *errorScanner) read(line string) (ended *logError) {
	previous := s.previous
	s.previous = line
	d, placed := parseDiagnostic(line)
	if placed && d.text == "" && strings.TrimSpace(d.prefix) == "-->" && isErrorHeading(previous) {
		d.text = previous // rustc, and ruff in full, give the place below the message
	} else if !placed || !d.isError() {
		s.readOther(line, previous, d)
		return nil
	}
	ended, s.open = s.open, newLogError(d)
	if s.caller != "" {
		s.open.add(s.caller)
		s.caller = ""
	}
	return ended
}

func isErrorHeading(line string) bool {
	return errorLabel.MatchString(line) || lintRule.MatchString(line)
}

// readOther takes a line that starts no error.
func (s *errorScanner) readOther(line, previous string, d diagnostic) {
	switch e := s.open; {
	case d.isCaller() && !strings.HasPrefix(d.text, "note"):
		s.caller = line
	case strings.HasPrefix(d.text, "warning"):
		s.caller = ""
		if e != nil {
			e.quoteEnded, e.notesEnded = true, true
		}
	case e == nil:
	case d.isCaller() && !e.notesEnded: // Clang names it after the error
		e.add(line)
		e.quoteEnded = true
	case d.file != "" && !isExcerpt(line):
		e.quoteEnded = true
	case !e.quoteEnded:
		e.quote(line, previous)
	}
}

// A logError is an error whose lines are still being read.
type logError struct {
	diagnostic
	detail []string
	// quoteEnded is set once the quoted source has ended, and notesEnded once the notes have.
	quoteEnded, notesEnded bool
	// maybeSource is set after one line that is quoted source only if a caret follows, as with javac.
	maybeSource bool
}

// msbuildProject ends each of MSBuild's errors.
var msbuildProject = regexp.MustCompile(` \[[^\[\]]+proj(?:::[^\[\]]*)?\]$`)

func newLogError(d diagnostic) *logError {
	e := &logError{diagnostic: d}
	if strings.HasSuffix(d.text, "]") && strings.Contains(d.text, "proj") {
		e.text = msbuildProject.ReplaceAllLiteralString(d.text, "")
		e.quoteEnded = e.text != d.text // MSBuild quotes nothing, and indents all
	}
	return e
}

// isExcerpt reports whether a line is indented, or is source behind its number, as in "12 | x = 1".
func isExcerpt(line string) bool {
	return hasAnyPrefix(line, " ", "\t") ||
		line != "" && isDigit(line[0]) && strings.HasPrefix(strings.TrimLeft(line, "0123456789 "), "|")
}

func (e *logError) quote(line, previous string) {
	line = strings.TrimPrefix(line, "[ERROR] ")
	isCaret := strings.Contains(line, "^") && strings.Trim(line, " \t^~") == ""
	switch {
	case e.maybeSource && isCaret:
		e.add(previous)
		e.add(line)
		e.maybeSource = false
	case e.maybeSource || line == "":
		e.quoteEnded = true
	case isCaret || isExcerpt(line):
		e.add(line)
	default:
		e.maybeSource, e.quoteEnded = true, len(e.detail) > 1
	}
	symbol, ok := strings.CutPrefix(line, "  symbol: ")
	if ok && !e.quoteEnded && strings.HasSuffix(e.text, "cannot find symbol") {
		e.text += ": " + symbol
	}
}

func (e *logError) add(line string) {
	switch {
	case len(e.detail) < maxDetail:
		e.detail = append(e.detail, textfmt.Cut(strings.TrimRight(line, " "), maxDetailLine))
	case len(e.detail) == maxDetail:
		e.detail = append(e.detail, "…")
	}
}

func (e *logError) issue() report.Issue {
	return report.Issue{
		Kind:    report.ScriptError,
		Message: textfmt.Line(e.text, maxMessage),
		Detail:  strings.Join(e.detail, "\n"),
		Hint:    report.Hint{File: e.file, Line: e.line, Exact: true},
	}
}
