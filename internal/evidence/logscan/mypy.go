package logscan

import (
	"iter"
	"regexp"
	"slices"
	"strings"
)

// maxWrapped is how many lines a wrapped message may have.
const maxWrapped = 100

var (
	mypyError = regexp.MustCompile(`^\S.*?\.pyi?(?::\d+)*: error:(?: |$)`)
	// mypyCode ends a message, unless codes are hidden.
	mypyCode = regexp.MustCompile(`(?:^|  )\[[a-z][\w-]*\]$`)
	// mypyNext starts what follows a message.
	mypyNext = regexp.MustCompile(`^Found \d+ error|^\S.*?\.\w+(?:(?::\d+)*: (?:error|warning|note):|:\d+:\d+: )`)
)

// unwrapped joins the lines over which "mypy --pretty" spreads a message. Lines count as such only if an error code
// ends them or quoted source follows, so another tool's output is left as it is.
func unwrapped(lines iter.Seq[string]) iter.Seq[string] {
	return func(yield func(string) bool) {
		var u unwrapper
		for line := range lines {
			for _, whole := range u.read(line) {
				if !yield(whole) {
					return
				}
			}
		}
		slices.Values(u.held)(yield)
	}
}

// An unwrapper holds back the lines that may belong to one message.
type unwrapper struct{ held, ready []string }

// read takes the next line, and returns those that are now known to be whole. They are valid until the next call.
func (u *unwrapper) read(line string) []string {
	u.ready = u.ready[:0]
	switch {
	case len(u.held) == 0:
	case strings.HasPrefix(line, "    "):
		u.release(joinWrapped(u.held))
	case line == "" || len(u.held) == maxWrapped || mypyNext.MatchString(line):
		u.release(u.held...)
	}
	if len(u.held) == 0 && matchIf(line, ": error:", mypyError) == nil {
		u.release(line)
	} else if u.held = append(u.held, line); mypyCode.MatchString(line) {
		u.release(joinWrapped(u.held))
	}
	return u.ready
}

// release makes some lines ready, in place of those that were held.
func (u *unwrapper) release(lines ...string) { u.ready, u.held = append(u.ready, lines...), nil }

// joinWrapped returns the line as mypy prints it without --pretty.
func joinWrapped(lines []string) string {
	for i, line := range lines {
		if lines[i] = strings.TrimRight(line, " "); strings.HasPrefix(line, "[") && mypyCode.MatchString(line) {
			lines[i] = " " + line
		}
	}
	return strings.Join(lines, " ")
}
