package logscan

import (
	"cmp"
	"path"
	"regexp"
	"strconv"
	"strings"

	"github.com/gatehouse-ci/gatehouse/gates/report"
)

var (
	// label starts a compiler's message, and may hold its code.
	label = regexp.MustCompile(`^(?:fatal |internal compiler )?(error|warning|note|help|remark)` +
		`(?:\[([\w:-]+)\](?:\[\*\])?| ([A-Za-z]+\d+))? ?:(?: +|$)`)
	// ruleFirst starts a message of flake8 or ruff. The star marks what ruff can fix.
	ruleFirst = regexp.MustCompile(`^(?:([A-Z]{1,8}\d{1,4}):?|(SyntaxError|[a-z]+(?:-[a-z0-9]+)+):) (?:\[\*\] )?`)
	// ruleLast ends a message of mypy, GCC, Clang or clang-tidy.
	ruleLast = regexp.MustCompile(`  \[([A-Za-z][\w-]*)\]$| \[(-[Wf]\S+|[a-z]+-[\w.,-]+)\]$`)
	// javacRule starts a warning of javac.
	javacRule = regexp.MustCompile(`^\[([a-z][\w-]*)\] `)

	// otherPlace is a place in a notebook, or in a file with no extension.
	otherPlace = regexp.MustCompile(`^([^\s:]*\pL[^\s:]*):(?:cell \d+:)?(\d+):(\d+:)? (.+)`)
	// noLine is a message about a whole file, or one from a program that names itself or nothing.
	noLine = regexp.MustCompile(`^(?:([^\s:][^:]*?) ?: )?((?:fatal )?(?:error|warning)\b.*)`)
	// linkerError has a section in place of a line, if the object has no debug information.
	linkerError = regexp.MustCompile(`([^\s:]+):\(\.\S+\): ((?:undefined reference to|multiple definition of) .*)`)
	// crash shows that a tool gave up, perhaps after some findings, and with the same exit code.
	crash = regexp.MustCompile(`^Traceback \(most recent call last\):$|^Exception in thread ` +
		`|^\s*(?:imports|package) \S+.*: (?:import cycle not allowed|build constraints exclude)|^found packages `)
	// summary only says that there were errors.
	summary = regexp.MustCompile(`^aborting due to |^could not compile |^Recipe .* failed|^script .* exited with code`)
)

// parseFinding returns the finding that a line starts. It has no level if there is none.
func parseFinding(line string) sighting {
	d, placed := parseDiagnostic(line)
	if placed && !hasLabel(d.prefix) {
		if found := d.finding(line); found.Level != "" {
			return found
		}
	}
	if m := matchIf(line, ": ", otherPlace); m != nil {
		return diagnostic{file: m[1], line: lineNumber(m[2]), column: m[3] != "", text: m[4]}.finding(line)
	}
	if m := matchIf(line, ":(.", linkerError); m != nil {
		return sighting{Finding: report.Finding{Level: report.LevelError, Message: m[2], File: m[1]}}
	}
	if m := matchIf(line, ": ", noLine); m != nil {
		return sighting{Finding: findingWithoutLine(m[1], m[2])}
	}
	if crash.MatchString(line) {
		return sighting{Finding: report.Finding{Level: report.LevelError, Message: strings.TrimSpace(line)}}
	}
	return sighting{}
}

// hasLabel reports whether the text before a place is a message already, which then only mentions that place.
func hasLabel(prefix string) bool {
	return strings.Contains(prefix, "error: ") || strings.Contains(prefix, "warning: ") ||
		strings.Contains(prefix, "note: ")
}

// finding returns what d reports on a line. It has no level if d is a note, a frame of a stack trace or logging.
func (d diagnostic) finding(line string) sighting {
	text := d.text
	if strings.Contains(text, "proj") {
		text = msbuildProject.ReplaceAllLiteralString(text, "")
	}
	f, labelled := parseLabelled(text)
	switch {
	case labelled || text == "":
	case d.column && strings.HasSuffix(d.prefix, "[WARNING] "): // Maven
		f = report.Finding{Level: report.LevelWarning, Message: text}
	case d.column && path.Ext(d.file) != ".go" && ruleFirst.MatchString(text): // Go may start with a name like T1
		f = parseHeading(text)
	case d.isError() || d.isOfLinter():
		f = report.Finding{Level: report.LevelError, Message: text}
	}
	f.File, f.Line = d.file, d.line
	if !d.column {
		line = "" // two findings on one line may read the same
	}
	return sighting{f, line}
}

// isOfLinter reports whether d is from a tool for Go or Python that gives neither a level nor a rule.
func (d diagnostic) isOfLinter() bool {
	switch path.Ext(d.file) {
	case ".go", ".s", ".mod": // What is indented is a test's output or a note, and a date starts logging.
		return !hasAnyPrefix(d.prefix, " ", "\t") && (d.column || !strings.Contains(d.file, " "))
	case ".py", ".pyi":
		return d.column
	}
	return false
}

// findingWithoutLine returns the finding in a text that follows the name of a file, of a program, or of nothing.
func findingWithoutLine(name, text string) report.Finding {
	f, _ := parseLabelled(text)
	switch {
	case hasExtension(name):
		f.File = name
	case f.Level != report.LevelError || summary.MatchString(f.Message):
		// Any program may warn. Taken for a finding, that would explain the exit code of a run that broke.
		return report.Finding{}
	case name != "":
		f.Message = name + ": " + f.Message
	}
	return f
}

// parseHeading returns the finding in a message that has no place yet. It has no level if there is none.
func parseHeading(text string) report.Finding {
	if f, ok := parseLabelled(text); ok {
		return f
	}
	if m := ruleFirst.FindStringSubmatch(text); m != nil {
		return report.Finding{Level: report.LevelError, Rule: cmp.Or(m[1], m[2]), Message: text[len(m[0]):]}
	}
	return report.Finding{}
}

// parseLabelled reads a message that starts with its level, and reports whether it does. A note gets no level.
// The name of one of rustc's lints is no rule here: rustc gives it only with the first finding of that lint.
func parseLabelled(text string) (f report.Finding, ok bool) {
	m := label.FindStringSubmatch(text)
	if m == nil || m[1] != "error" && m[1] != "warning" {
		return f, m != nil
	}
	f = report.Finding{Level: report.Level(m[1]), Rule: cmp.Or(m[2], m[3]), Message: text[len(m[0]):]}
	if f.Rule != "" {
		return f, true
	}
	if m := matchIf(f.Message, " [", ruleLast); m != nil {
		f.Rule, f.Message = withoutWerror.Replace(cmp.Or(m[1], m[2])), strings.TrimSuffix(f.Message, m[0])
	} else if m := javacRule.FindStringSubmatch(f.Message); m != nil {
		f.Rule, f.Message = m[1], f.Message[len(m[0]):]
	}
	return f, true
}

// withoutWerror gives a warning the same rule whether or not it was made an error.
var withoutWerror = strings.NewReplacer("-Werror=", "-W", "-Werror,", "", ",-warnings-as-errors", "")

// lineNumber returns the number that digits spell, or 0 if no file has such a line.
func lineNumber(digits string) int {
	n, err := strconv.ParseInt(digits, 10, 32)
	if err != nil {
		return 0
	}
	return int(n)
}
