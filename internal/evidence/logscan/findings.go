package logscan

import (
	"io"
	"iter"
	"regexp"
	"strings"

	"github.com/gatehouse-ci/gatehouse/gates/report"
)

// maxFindingLine is far more than a message keeps, so that a secret in the part that is kept is still whole.
const maxFindingLine = 1 << 20

// Findings yields every error and warning of the tools that [Errors] knows, and of ESLint, in order. Paths are as the
// tool spelled them. The log need not be masked, and neither are the findings.
func Findings(log io.Reader) iter.Seq[report.Finding] {
	return func(yield func(report.Finding) bool) {
		s := findingScanner{seen: map[sighting]bool{}}
		var previous string
		for line := range unwrapped(linesUpTo(log, maxFindingLine)) {
			if !isUnderline(line) { // or else the line before is quoted source
				if f, ok := s.read(previous); ok && !yield(f) {
					return
				}
			}
			previous = goBuildOutput(line)
		}
		for _, line := range []string{previous, ""} {
			if f, ok := s.read(line); ok && !yield(f) {
				return
			}
		}
	}
}

// isUnderline reports whether a line only marks a part of the line above.
func isUnderline(line string) bool {
	return strings.ContainsAny(line, "^~") && strings.Trim(line, " \t^~") == ""
}

// A sighting is a finding, and the line that gave its place if that has a column.
type sighting struct {
	report.Finding
	place string
}

// A findingScanner gathers a finding from the lines that it is spread over.
type findingScanner struct {
	// open is the last finding, which later lines may add to. It has no level if there is none.
	open sighting
	// heading is the last message that an arrow to its place may follow.
	heading report.Finding
	// eslintFile is the last line that was only a path.
	eslintFile string
	// seen holds what has been yielded. Maven and MSBuild repeat errors, and compilers those in a header.
	seen map[sighting]bool
}

var (
	// numberedSource is quoted source behind its line number.
	numberedSource = regexp.MustCompile(`^ *\d* +\|(?: |$)`)
	// arrow is how rustc and ruff give the place, below the message.
	arrow = regexp.MustCompile(`^ *--> (.+?):(?:cell \d+:)?(\d+):\d+$`)
	// eslintRow is a finding in ESLint's default format, below the path of its file.
	eslintRow = regexp.MustCompile(`^ +(\d+):\d+ +(error|warning) +(.*?)(?: {2,}(\S+))?$`)
)

// read takes the next line, and returns the finding that it ends, if any.
func (s *findingScanner) read(line string) (report.Finding, bool) {
	if matchIf(line, "|", numberedSource) != nil {
		return report.Finding{}, false
	}
	if m := matchIf(line, "--> ", arrow); m != nil && s.heading.Level != "" {
		s.open, s.heading = sighting{s.heading, line}, report.Finding{}
		s.open.File, s.open.Line = m[1], lineNumber(m[2])
		return report.Finding{}, false
	}
	if m := matchIf(line, "  ", eslintRow); m != nil {
		f := report.Finding{Level: report.Level(m[2]), Rule: m[4], Message: m[3]}
		f.File, f.Line = s.eslintFile, lineNumber(m[1])
		return s.start(sighting{Finding: f})
	}
	indented := hasAnyPrefix(line, " ", "\t")
	if !indented {
		s.heading = parseHeading(line)
	}
	if found := parseFinding(line); found.Level != "" {
		return s.start(found)
	}
	symbol, ok := strings.CutPrefix(strings.TrimPrefix(line, "[ERROR] "), "  symbol: ")
	if ok && s.open.Message == "cannot find symbol" {
		s.open.Message += ": " + strings.TrimSpace(symbol)
	}
	if indented || isUnderline(line) {
		return report.Finding{}, false
	}
	if hasExtension(line) {
		s.eslintFile = line
	}
	return s.start(sighting{})
}

// start opens a finding, and returns the one that was open unless it is a repeat.
func (s *findingScanner) start(next sighting) (report.Finding, bool) {
	ended := s.open
	if s.open = next; ended.Level == "" || s.seen[ended] {
		return report.Finding{}, false
	}
	if ended.place != "" {
		s.seen[ended] = true
	}
	return ended.Finding, true
}
