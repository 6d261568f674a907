package gates

import (
	"bufio"
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/gatehouse-ci/gatehouse/gates/report"
	"github.com/gatehouse-ci/gatehouse/internal/evidence"
	"github.com/gatehouse-ci/gatehouse/internal/evidence/logscan"
	"github.com/gatehouse-ci/gatehouse/internal/textfmt"
)

// mostLoggedFailures bounds those that are copied from the reports to a log.
const mostLoggedFailures = 20

// A failure is a red test or a run error, as text for a log. One of its signs shows that the runner printed it.
type failure struct {
	text  string
	signs []string
}

// logFailures writes to a log what the reports say of an attempt's failures, where its runner did not print that.
// The step is the log's latest.
func (r *run) logFailures(a attempt, to *log) {
	failures := notPrinted(firstFailures(a.Found), to)
	if len(failures) > 0 {
		to.beginStep("its failures, from the reports")
	}
	for _, f := range failures {
		fmt.Fprintln(to, textfmt.Clean(r.reader.Mask.String(strings.TrimRight(f.text, "\n"))))
	}
}

// firstFailures leaves out each test whose issues are those of an earlier one.
func firstFailures(found evidence.Evidence) (failures []failure) {
	for _, issue := range found.RunErrors {
		failures = append(failures, failure{textOf(issue), []string{causeOf(issue)}})
	}
	seen := map[string]bool{}
	for _, c := range found.Cases {
		if !c.State.Red() || len(failures) >= mostLoggedFailures {
			continue
		}
		text, signs := outputOf(c), []string{c.ID[strings.LastIndex(c.ID, ":")+1:]}
		for _, issue := range c.Issues {
			signs = append(signs, causeOf(issue))
		}
		if !seen[text] {
			failures, seen[text] = append(failures, failure{"FAIL " + c.ID + "\n" + text, signs}), true
		}
	}
	return failures[:min(len(failures), mostLoggedFailures)]
}

func outputOf(c report.Case) (text string) {
	for _, issue := range c.Issues {
		text += strings.TrimRight(textOf(issue), "\n") + "\n"
	}
	if !repeats(text, c.Output) {
		text += c.Output
	}
	return text
}

func textOf(issue report.Issue) string {
	if repeats(issue.Detail, issue.Message) {
		return issue.Detail
	}
	return issue.Message + "\n" + issue.Detail
}

// causeOf returns the words of an issue that a runner would print. It may leave out the name of the error.
func causeOf(issue report.Issue) string { return strings.TrimPrefix(logscan.Cause(issue), "Error: ") }

// repeats reports whether a text holds another, however the two are indented.
func repeats(text, other string) bool {
	return strings.Contains(strings.Join(strings.Fields(text), " "), strings.Join(strings.Fields(other), " "))
}

// notPrinted keeps the failures that no line of a log's last step shows. A line of JSON is not for people,
// and a very short sign may be there by chance.
func notPrinted(failures []failure, in *log) []failure {
	if len(failures) == 0 {
		return nil
	}
	const shortestSign = 4
	lines := bufio.NewScanner(in.lastStep())
	for lines.Buffer(nil, 2*keptBytes); len(failures) > 0 && lines.Scan(); {
		has := func(sign string) bool {
			return len(sign) >= shortestSign && bytes.Contains(lines.Bytes(), []byte(sign))
		}
		if !bytes.HasPrefix(lines.Bytes(), []byte(`{"`)) {
			failures = slices.DeleteFunc(failures, func(f failure) bool { return slices.ContainsFunc(f.signs, has) })
		}
	}
	return failures
}
