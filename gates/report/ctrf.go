package report

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
)

// ctrfReader reads the Common Test Report Format.
type ctrfReader struct {
	*jsonWalker
	cases       []Case
	isCTRF      bool
	hasTests    bool
	starts      startTimes
	unexplained []Issue
}

type ctrfTest struct {
	ctrfAttempt
	Name          string                 `json:"name"`
	Suite         textList               `json:"suite"`
	Browser       string                 `json:"browser"`
	RawStatus     string                 `json:"rawStatus"`
	Start         looseNumber            `json:"start"`
	Duration      looseNumber            `json:"duration"`
	FilePath      string                 `json:"filePath"`
	Line          looseNumber            `json:"line"`
	Flaky         bool                   `json:"flaky"`
	Retries       looseNumber            `json:"retries"`
	Retry         looseNumber            `json:"retry"`
	RetryAttempts shortList[ctrfAttempt] `json:"retryAttempts"`
	Stdout        textList               `json:"stdout"`
	Stderr        textList               `json:"stderr"`
}

type ctrfAttempt struct {
	Status  string `json:"status"`
	Message string `json:"message"`
	Trace   string `json:"trace"`
}

var errNoCTRFTests = errors.New("the report has no list at results.tests")

func newCTRFReader(w *jsonWalker) objectReader { return &ctrfReader{jsonWalker: w} }

func (r *ctrfReader) recognised() bool { return r.isCTRF }

func (r *ctrfReader) member(key string) bool {
	switch key {
	case "reportFormat":
		var format string
		r.decode(&format)
		r.isCTRF = r.isCTRF || strings.EqualFold(format, "CTRF")
	case "results":
		if r.open('{') {
			r.results()
		}
	default:
		return false
	}
	return true
}

func (r *ctrfReader) results() {
	var summary struct{ Failed, Start looseNumber }
	first, failures := len(r.cases), 0
	for key := range r.keys() {
		switch key {
		case "summary":
			r.decode(&summary)
		case "tests":
			if r.open('[') {
				r.isCTRF, r.hasTests = true, true
				failures += r.tests()
			}
		default:
			r.isCTRF = r.isCTRF || key == "tool"
			r.skip()
		}
	}
	for i := first; i < len(r.cases); i++ {
		r.starts.set(i, cmp.Or(r.starts.at(i), float64(summary.Start)))
	}
	if stated := summary.Failed.count(); stated > failures {
		header := fmt.Sprintf("the report's summary says that %d failed", stated)
		r.unexplained = append(r.unexplained, r.missingFailures(header, failures, Hint{}))
	}
}

// tests reads the list of tests. It returns how many failures they show in all their attempts,
// since some summaries count attempts.
func (r *ctrfReader) tests() (failures int) {
	for range r.items() {
		var test ctrfTest
		r.decode(&test)
		c := r.toCase(&test)
		retries := max(test.Retries.count(), test.Retry.count(), len(test.RetryAttempts))
		if c.State.Red() {
			failures += 1 + retries
		} else if c.Flaky {
			failures += max(1, retries)
		}
		r.starts.set(len(r.cases), float64(test.Start))
		if r.cases = r.budget.appendCase(r.cases, c); len(r.cases) > maxCases {
			r.err = errCases
		}
	}
	return failures
}

// finish reads any reports that are joined to the first.
func (r *ctrfReader) finish() File {
	for r.hasTests && !r.atEnd() {
		if r.hasTests = false; r.open('{') {
			for key := range r.keys() {
				if !r.member(key) {
					r.skip()
				}
			}
		}
	}
	switch {
	case r.err != nil:
		return malformed(formatCTRF, r.err)
	case !r.hasTests:
		return malformed(formatCTRF, errNoCTRFTests)
	}
	f := File{Class: Whole, Format: formatCTRF, Cases: r.cases, attempt: attempt{caseStarts: r.starts}}
	f.addUnexplained(r.unexplained...)
	return f
}

func (r *ctrfReader) toCase(t *ctrfTest) Case {
	c := Case{
		ID:      r.caseID(t.Suite.join(" > "), t.Name),
		State:   t.state(),
		Seconds: validSeconds(float64(t.Duration) / 1000),
	}
	if t.Browser != "" {
		c.ID += " [" + r.shortName(t.Browser) + "]"
	}
	hint := Hint{File: t.FilePath, Line: t.Line.count()}
	switch c.State {
	case Skipped:
		for _, issue := range r.failedAttempts(t, hint) { // a skip does not make up for them
			c.addIssue(issue)
		}
		if c.State == Skipped {
			c.Output = r.cleanText(t.Message)
			return c
		}
	case Passed:
		c.Issues = r.failedAttempts(t, hint)
		if c.Flaky = t.Flaky || t.Retries > 0 || t.Retry > 0 || len(c.Issues) > 0; !c.Flaky {
			return c
		}
	case AssertError:
		c.addIssue(r.newIssue(c.State, t.Message, r.cleanText(t.Trace), hint))
	default:
		message := cmp.Or(t.Message, "the status is "+cmp.Or(t.RawStatus, t.Status, "missing"))
		c.addIssue(r.newIssue(c.State, message, r.cleanText(t.Trace), hint))
	}
	c.explain(r.cleanText(t.Stdout.join("\n") + "\n" + t.Stderr.join("\n")))
	return c
}

func (r *ctrfReader) failedAttempts(t *ctrfTest, hint Hint) (issues []Issue) {
	for _, a := range t.RetryAttempts {
		if strings.EqualFold(a.Status, "failed") {
			issues = append(issues, r.newIssue(AssertError, a.Message, r.cleanText(a.Trace), hint))
		}
	}
	return issues
}

func (t *ctrfTest) state() State {
	switch strings.ToLower(t.Status) {
	case "passed":
		return Passed
	case "failed":
		return AssertError
	case "skipped", "pending":
		return Skipped
	case "other":
		switch strings.ToLower(t.RawStatus) {
		case "todo":
			return Skipped
		case "timedout", "timeout":
			return TimeoutError
		case "interrupted":
			return SystemError
		}
	}
	return ScriptError
}
