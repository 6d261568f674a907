package logscan

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"

	"github.com/gatehouse-ci/gatehouse/gates/report"
	"github.com/gatehouse-ci/gatehouse/internal/textfmt"
)

// maxCause is the length of a cause, in characters.
const maxCause = 300

// Cause returns one line that says why a test or a run failed. That is the start of the issue's message, unless the
// message is only a runner's heading, such as "collection failure", and the detail says more.
func Cause(issue report.Issue) string {
	cause := firstStatement(issue.Message)
	if IsHeading(issue.Message) {
		cause = cmp.Or(causeIn(issue.Detail), cause)
	}
	return textfmt.Line(cause, maxCause)
}

// heading matches the messages that runners and converters give every failure of a kind.
var heading = regexp.MustCompile(`(?i)^\[?(?:` +
	`(?:(?:collection|test|test setup|test teardown|setup|teardown|build|compilation` +
	`|internal|runtime|unknown|assertion) )?` +
	`(?:error|fail|failed|failure)?` +
	`|\S+ produced messages|\d+ (?:failure|error)s?(?:, see .*)?` +
	`|exited with (?:error )?code \d+|exit (?:status|code) \d+` +
	`|failed on (?:setup|teardown)|test suite failed to run` +
	`|\S+ \[(?:build|setup) failed|\S+\.(?:spec|test)\.\w+:\d+:\d+ .*` +
	`)[\].:]?$`)

// IsHeading reports whether a message says only that something failed, and leaves the cause to the detail.
func IsHeading(message string) bool {
	return len(message) <= maxCause && heading.MatchString(strings.TrimSpace(message))
}

var (
	// pytestException is the exception below a traceback of pytest's. Where they are chained, the last was raised.
	pytestException = regexp.MustCompile(`(?m)^E +([\w.]*(?:Error|Exception|Exit|Warning|Failed)\b.*)`)
	pytestLine      = regexp.MustCompile(`(?m)^E +(\S.*)`)
	exception       = regexp.MustCompile(
		`(?m)^\s*((?:[\w.$]*(?:Error|Exception)(?: \[\w+\])?|panic|fatal error): \S.*)`)
)

func causeIn(detail string) string {
	if all := pytestException.FindAllStringSubmatch(detail, -1); all != nil {
		return all[len(all)-1][1]
	}
	if m := pytestLine.FindStringSubmatch(detail); m != nil {
		return m[1]
	}
	for e := range Errors(strings.NewReader(detail)) {
		return fmt.Sprintf("%s:%d: %s", e.Hint.File, e.Hint.Line, e.Message)
	}
	switch all := exception.FindAllStringSubmatch(detail, -1); {
	case all == nil:
		return firstStatement(detail)
	case strings.Contains(detail, "Traceback (most recent call last)"):
		return all[len(all)-1][1]
	default:
		return all[0][1]
	}
}

// placeOrLabel matches a line that only says where, or in what, something went wrong.
var placeOrLabel = regexp.MustCompile(`^(?:\S+\.\w+[:(]\d+\)?:?(?: Failure| FAILED:)?|# \S+(?: \[\S+\])?` +
	`|(?:===|---) [A-Z]+:? .*|Error Trace:.*|FAILED:|● .*)$`)

// firstStatement returns the first line of a text that is more than a place or a label, or else the whole text.
// If that line ends in a colon, the lines after it are returned with it.
func firstStatement(text string) string {
	text = strings.TrimSpace(textfmt.Clean(text))
	for rest := text; rest != ""; {
		line, after, _ := strings.Cut(rest, "\n")
		switch line = strings.TrimSpace(line); {
		case line == "" || placeOrLabel.MatchString(line):
			rest = after
		case strings.HasSuffix(line, ":"):
			return rest
		default:
			return line
		}
	}
	return text
}
