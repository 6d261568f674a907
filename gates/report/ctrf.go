package report

import (
	"cmp"
	"encoding/json"
	"errors"
	"strings"
)

// ctrfReader reads the Common Test Report Format.
type ctrfReader struct {
	*jsonWalker
	cases    []Case
	isCTRF   bool
	hasTests bool
}

type ctrfTest struct {
	ctrfAttempt
	Name          string        `json:"name"`
	Suite         stringList    `json:"suite"`
	Browser       string        `json:"browser"`
	RawStatus     string        `json:"rawStatus"`
	Duration      float64       `json:"duration"`
	FilePath      string        `json:"filePath"`
	Line          int           `json:"line"`
	Flaky         bool          `json:"flaky"`
	Retries       int           `json:"retries"`
	Retry         int           `json:"retry"`
	RetryAttempts []ctrfAttempt `json:"retryAttempts"`
	Stdout        stringList    `json:"stdout"`
	Stderr        stringList    `json:"stderr"`
}

type ctrfAttempt struct {
	Status  string `json:"status"`
	Message string `json:"message"`
	Trace   string `json:"trace"`
}

// A stringList is a list of strings, or a single one in older reports.
type stringList []string

func (l *stringList) UnmarshalJSON(data []byte) error {
	var one string
	if json.Unmarshal(data, &one) == nil {
		*l = stringList{one}
	} else if json.Unmarshal(data, (*[]string)(l)) != nil {
		*l = nil // of no weight for the outcome, so not worth a refusal
	}
	return nil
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
	for key := range r.keys() {
		if key != "tests" {
			r.isCTRF = r.isCTRF || key == "tool"
			r.skip()
			continue
		}
		if !r.open('[') {
			continue
		}
		r.isCTRF, r.hasTests = true, true
		for range r.items() {
			var test ctrfTest
			r.decode(&test)
			if r.cases = append(r.cases, r.toCase(&test)); len(r.cases) > maxCases {
				r.err = errCases
			}
		}
	}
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
		return malformed(CTRF, r.err)
	case !r.hasTests:
		return malformed(CTRF, errNoCTRFTests)
	}
	return File{Class: Whole, Format: CTRF, Cases: r.cases}
}

func (r *ctrfReader) toCase(t *ctrfTest) Case {
	c := Case{ID: r.caseID(strings.Join(t.Suite, " > "), t.Name), State: t.state(), Seconds: sane(t.Duration / 1000)}
	if t.Browser != "" {
		c.ID += " [" + r.shortName(t.Browser) + "]"
	}
	hint := Hint{File: t.FilePath, Line: max(t.Line, 0)}
	switch c.State {
	case Skipped:
		c.Output = r.tidy(t.Message)
		return c
	case Passed:
		for _, a := range t.RetryAttempts {
			if strings.EqualFold(a.Status, "failed") {
				c.Issues = append(c.Issues, r.newIssue(AssertError, a.Message, r.tidy(a.Trace), hint))
			}
		}
		if c.Flaky = t.Flaky || t.Retries > 0 || t.Retry > 0 || len(c.Issues) > 0; !c.Flaky {
			return c
		}
	case AssertError:
		c.raise(r.newIssue(c.State, t.Message, r.tidy(t.Trace), hint))
	default:
		message := cmp.Or(t.Message, "the status is "+cmp.Or(t.RawStatus, t.Status, "missing"))
		c.raise(r.newIssue(c.State, message, r.tidy(t.Trace), hint))
	}
	c.explain(r.tidy(strings.Join(append(t.Stdout, t.Stderr...), "\n")))
	return c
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
