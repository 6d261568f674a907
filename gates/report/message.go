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

// newIssue returns an issue and charges it to the budget.
// The detail must be cleaned already. A message that only says "failed" is replaced by a summary of the detail.
func (cl cleaner) newIssue(kind State, message, detail string, hint Hint) Issue {
	short := cl.cleanMessage(message)
	if detail == "" && len(short) > maxMessage {
		detail = cl.cleanText(message)
	}
	if isVague(short) {
		short = cmp.Or(summarize(detail), short)
	}
	if len(hint.Scope) > maxHint || len(hint.File) > maxHint {
		hint = Hint{}
	}
	cl.budget.charge(issueCost + len(short) + len(detail))
	return Issue{Kind: kind, Message: short, Detail: detail, Hint: hint}
}

// explain sets the output of a red or flaky case.
// An issue whose message only says "failed" gets the likeliest reason from that output.
func (c *Case) explain(output string) {
	c.Output = output
	if !slices.ContainsFunc(c.Issues, func(i Issue) bool { return isVague(i.Message) }) {
		return
	}
	reason := reasonIn(output)
	for i := range c.Issues {
		if issue := &c.Issues[i]; isVague(issue.Message) {
			issue.Message = cmp.Or(reason, issue.Message, noReason)
		}
	}
}

// isVague reports whether a message says no more than that the test failed.
func isVague(message string) bool {
	return slices.ContainsFunc([]string{"", "failed", "failure", "error", "test failure", "test failed"},
		func(s string) bool { return strings.EqualFold(s, message) })
}

// summarize returns the lines of a cleaned stack trace that say what went wrong.
func summarize(trace string) string {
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
		if line != "" && !isGoStatusLine(line) {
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
	failureLine   = regexp.MustCompile(`(?im)^.*(?:fail|error|assert|exception|panic|fatal)`)
)

// reasonIn returns the part of a test's output that most likely says why it failed.
func reasonIn(output string) string {
	for _, line := range []*regexp.Regexp{assertionLine, failureLine} {
		if at := line.FindStringIndex(output); at != nil {
			return summarize(output[at[0]:])
		}
	}
	return cutMessage(output[strings.LastIndexByte(output, '\n')+1:])
}

var timeoutMessage = regexp.MustCompile(
	`(?i)TestTimedOut|ThreadTimeout|timed out after|test timed out|^timeout:|exceeded (?:execution )?timeout`)

// errorKind returns TimeoutError if the report's text for an error speaks of a timeout, and otherwise ScriptError.
func errorKind(words string) State {
	if timeoutMessage.MatchString(words[:min(len(words), 200)]) {
		return TimeoutError
	}
	return ScriptError
}

func hasAnyPrefix(s string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(p string) bool { return strings.HasPrefix(s, p) })
}

// missingFailures returns the run error for a header that states more failures than were found under it.
func (cl cleaner) missingFailures(header string, found int, hint Hint) Issue {
	but := ", but no case in it failed"
	if found > 0 {
		but = fmt.Sprintf(", but its cases show only %d", found)
	}
	return cl.newIssue(ScriptError, header+but, "", hint)
}
