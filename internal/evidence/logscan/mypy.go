package logscan

import (
	"iter"
	"regexp"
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
		var held []string
		release := func(join bool) bool {
			all := held
			if held = nil; join {
				return yield(joinWrapped(all))
			}
			for _, line := range all {
				if !yield(line) {
					return false
				}
			}
			return true
		}
		for line := range lines {
			quoted := strings.HasPrefix(line, "    ")
			if len(held) > 0 && (quoted || line == "" || len(held) == maxWrapped || mypyNext.MatchString(line)) {
				if !release(quoted) {
					return
				}
			}
			if len(held) == 0 && matchIf(line, ": error:", mypyError) == nil {
				if !yield(line) {
					return
				}
			} else if held = append(held, line); mypyCode.MatchString(line) && !release(true) {
				return
			}
		}
		release(false)
	}
}

// joinWrapped returns the line as mypy prints it without --pretty.
func joinWrapped(lines []string) string {
	for i, line := range lines {
		if lines[i] = strings.TrimRight(line, " "); strings.HasPrefix(line, "[") && mypyCode.MatchString(line) {
			lines[i] = " " + line
		}
	}
	return strings.Join(lines, " ")
}
