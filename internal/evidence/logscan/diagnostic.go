package logscan

import (
	"path"
	"regexp"
	"strconv"
	"strings"
)

// A diagnostic is a line that starts with a place, as in "src/a.c:2:5: error: nope undeclared".
type diagnostic struct {
	prefix string // what stands before the file: an indent, "[ERROR] " or "vet: "
	file   string
	line   int
	column bool
	text   string
}

// parseDiagnostic splits a line at its first file:line, and reports whether it has one.
// It runs on every line of a log, so it uses no regular expression.
func parseDiagnostic(line string) (d diagnostic, ok bool) {
	for i := 1; i < len(line)-1; i++ {
		if line[i] != ':' && line[i] != '(' {
			continue
		}
		numbers := strings.TrimPrefix(line[i+1:], "[")
		if numbers == "" || !isDigit(numbers[0]) || !hasExtension(line[:i]) {
			continue
		}
		after := strings.TrimLeft(numbers, "0123456789")
		n, err := strconv.ParseInt(numbers[:len(numbers)-len(after)], 10, 32)
		if err != nil {
			return d, false
		}
		d.line = int(n)
		d.column = len(after) > 1 && (after[0] == ':' || after[0] == ',') && isDigit(after[1])
		d.text = strings.TrimPrefix(strings.TrimLeft(strings.TrimLeft(after, "0123456789:,.-)]"), " :"), "- ")
		d.prefix, d.file = splitPrefix(line[:i])
		return d, true
	}
	return d, false
}

func hasExtension(s string) bool {
	end := s[max(0, len(s)-12):]
	dot := strings.LastIndexByte(end, '.')
	return dot >= 0 && dot < len(end)-1 && !isDigit(end[dot+1]) && !strings.ContainsAny(end[dot:], " /\\:")
}

// splitPrefix parts a file's name, which may hold spaces, from what a build tool wrote before it.
func splitPrefix(s string) (prefix, file string) {
	file = s
	for _, end := range [...]string{": ", "] ", ">"} {
		if at := strings.LastIndex(file, end); at >= 0 {
			file = file[at+len(end):]
		}
	}
	file = strings.TrimLeft(file, " \t")
	return s[:len(s)-len(file)], file
}

var (
	// errorLabel is how GCC, Clang, javac, mypy, tsc, MSBuild and rustc start an error.
	errorLabel = regexp.MustCompile(`^(?:fatal )?error(?:\[[\w:-]+\]| [A-Za-z]+\d+)? ?: `)
	// lintRule is how flake8 and ruff do.
	lintRule = regexp.MustCompile(`^(?:[A-Z]{1,5}\d{3,4}:?|SyntaxError:|[a-z]+(?:-[a-z0-9]+)+:) \S`)
)

// isError reports whether d is an error, and not a warning, a note, a frame of a stack trace or a line of logging.
func (d diagnostic) isError() bool {
	switch ext := path.Ext(d.file); {
	case d.text == "":
		return false
	case hasAnyPrefix(d.text, "error", "fatal error") && errorLabel.MatchString(d.text):
		return true
	case hasAnyPrefix(d.text, "undefined reference to ", "multiple definition of "): // the linker
		return true
	case !d.column:
		return false
	case ext == ".go": // What is indented is a test's output, or a note.
		return (d.prefix == "" || d.prefix == "vet: ") && !hasAnyPrefix(d.text, "warning: ", "note: ")
	case ext == ".py" || ext == ".pyi":
		return lintRule.MatchString(d.text)
	}
	return strings.HasSuffix(d.prefix, "[ERROR] ") // Maven
}

// isCaller reports whether a C++ compiler names the line that led to an error in a template.
func (d diagnostic) isCaller() bool {
	return d.text == "required from here" || strings.HasPrefix(d.text, "note: in instantiation of ")
}
