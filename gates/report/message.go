package report

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// maxMessageLines bounds a message that is taken from a longer text.
const maxMessageLines = 6

// maxHint is longer than any path.
const maxHint = 4 << 10

// newIssue makes an issue from what a report gives. The detail is tidy already.
// Where the message says nothing, the detail's gist stands in for it.
func (cl cleaner) newIssue(kind State, message, detail string, hint Hint) Issue {
	short := cl.shorten(message)
	if detail == "" && len(short) > maxMessage {
		detail = cl.tidy(message)
	}
	if vague(short) {
		short = cmp.Or(gist(detail), short)
	}
	if len(hint.Scope) > maxHint || len(hint.File) > maxHint {
		hint = Hint{}
	}
	cl.budget.charge(issueCost + len(short) + len(detail))
	return Issue{Kind: kind, Message: short, Detail: detail, Hint: hint}
}

// explain keeps what a red or flaky case printed, and gives each issue that has
// no message of use the best one that can be had.
func (c *Case) explain(output string) {
	c.Output = output
	if !slices.ContainsFunc(c.Issues, func(i Issue) bool { return vague(i.Message) }) {
		return
	}
	reason := reasonIn(output)
	for i := range c.Issues {
		if issue := &c.Issues[i]; vague(issue.Message) {
			issue.Message = cmp.Or(reason, issue.Message, noReason)
		}
	}
}

// vague reports whether a message says no more than that the test failed.
func vague(message string) bool {
	return slices.ContainsFunc([]string{"", "failed", "failure", "error", "test failure", "test failed"},
		func(s string) bool { return strings.EqualFold(s, message) })
}

// gist is the part of a tidy trace that says what went wrong.
func gist(trace string) string {
	if strings.HasPrefix(trace, "Traceback (most recent call last)") {
		trace = trace[max(0, strings.LastIndex(trace, "\n  ")):] // the last frame, and then the exception
		_, trace, _ = strings.Cut(strings.TrimPrefix(trace, "\n"), "\n")
	}
	var lines []string
	for line := range strings.Lines(trace) {
		line = strings.TrimSpace(line)
		if len(lines) > maxMessageLines || len(lines) > 0 && endsMessage(line) {
			break
		}
		if line != "" && !isGoFraming(line) {
			lines = append(lines, line)
		}
	}
	return cutMessage(firstLines(lines))
}

// firstLines joins as many lines as fit in a message, and marks the cut.
func firstLines(lines []string) string {
	if len(lines) > maxMessageLines {
		return strings.Join(lines[:maxMessageLines], "\n") + " …"
	}
	return strings.Join(lines, "\n")
}

// endsMessage reports whether a line starts a stack trace, or a runner's next topic.
func endsMessage(line string) bool {
	return hasAnyPrefix(line, "at ", "❯ ", "goroutine ", "stack backtrace:", "note: run with", "[  FAILED  ]", "=====")
}

var (
	assertionLine = regexp.MustCompile(`(?im)^.*[:(]\d+\)?:.*\b(?:fail(?:ed|ure)?|error|assert(?:ion)?)\b`)
	troubleLine   = regexp.MustCompile(`(?im)^.*(?:fail|error|assert|exception|panic|fatal)`)
)

// reasonIn is the part of a test's output that most likely says why it failed.
func reasonIn(output string) string {
	for _, line := range []*regexp.Regexp{assertionLine, troubleLine} {
		if at := line.FindStringIndex(output); at != nil {
			return gist(output[at[0]:])
		}
	}
	return cutMessage(output[strings.LastIndexByte(output, '\n')+1:])
}

var deadline = regexp.MustCompile(
	`(?i)TestTimedOut|ThreadTimeout|timed out after|test timed out|^timeout:|exceeded (?:execution )?timeout`)

// errorKind is the kind of an error, given the report's words for it.
func errorKind(words string) State {
	if deadline.MatchString(words[:min(len(words), 200)]) {
		return TimeoutError
	}
	return ScriptError
}

func hasAnyPrefix(s string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(p string) bool { return strings.HasPrefix(s, p) })
}

// missingFailures is the run error for a header that states more failures than the number found under it.
func (cl cleaner) missingFailures(header string, found int, hint Hint) Issue {
	but := ", but no case in it failed"
	if found > 0 {
		but = fmt.Sprintf(", but its cases show only %d", found)
	}
	return cl.newIssue(ScriptError, header+but, "", hint)
}
