package gates

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/gatehouse-ci/gatehouse/gates/report"
	"github.com/gatehouse-ci/gatehouse/internal/evidence/logscan"
	"github.com/gatehouse-ci/gatehouse/internal/textfmt"
)

// mostLoggedFailures bounds those that are copied from the reports to a log.
const mostLoggedFailures = 20

// logFailures writes to a log what the reports say of an attempt's failures, if its runner printed none of them.
// The step is the log's latest.
func (r *run) logFailures(a attempt, to *log) {
	var texts, signs []string
	for _, issue := range a.Found.RunErrors {
		texts, signs = append(texts, textOf(issue)), append(signs, causeOf(issue))
	}
	for _, c := range a.Found.Cases {
		switch {
		case !c.State.Red():
		case len(texts) > mostLoggedFailures:
			texts = append(texts, "") // it is only counted
		default:
			texts, signs = append(texts, outputOf(c)), append(signs, c.ID[strings.LastIndex(c.ID, ":")+1:])
			for _, issue := range c.Issues {
				signs = append(signs, causeOf(issue))
			}
		}
	}
	if len(texts) == 0 || holdsAny(to.lastStep(), signs) {
		return
	}
	to.beginStep("its failures, from the reports")
	for _, text := range textfmt.First(texts, mostLoggedFailures) {
		fmt.Fprintln(to, textfmt.Clean(r.reader.Mask.String(strings.TrimRight(text, "\n"))))
	}
}

func outputOf(c report.Case) string {
	text := "FAIL " + c.ID + "\n"
	for _, issue := range c.Issues {
		text += strings.TrimRight(textOf(issue), "\n") + "\n"
	}
	if !strings.Contains(text, c.Output) {
		text += c.Output
	}
	return text
}

func textOf(issue report.Issue) string {
	if strings.Contains(issue.Detail, issue.Message) {
		return issue.Detail
	}
	return issue.Message + "\n" + issue.Detail
}

// causeOf returns the words of an issue that a runner would print. It may leave out the name of the error.
func causeOf(issue report.Issue) string { return strings.TrimPrefix(logscan.Cause(issue), "Error: ") }

// holdsAny reports whether a line has one of some texts. A line of JSON does not count, since it is not for people.
func holdsAny(output io.Reader, texts []string) bool {
	lines := bufio.NewScanner(output)
	for lines.Buffer(nil, 2*keptBytes); lines.Scan(); {
		has := func(text string) bool { return text != "" && bytes.Contains(lines.Bytes(), []byte(text)) }
		if !bytes.HasPrefix(lines.Bytes(), []byte(`{"`)) && slices.ContainsFunc(texts, has) {
			return true
		}
	}
	return false
}
