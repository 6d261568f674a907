package report

import (
	"cmp"
	"regexp"
)

// mochaReader reads the output of Mocha's json reporter. The list "tests" only repeats the three that are read.
type mochaReader struct {
	jsonReport
	stats *struct {
		Passes          *looseNumber
		Failures, Start looseNumber
	}
	hasPasses, hasFailures bool
	// failed is added last. A test can fail after it passed, and that must not look like a pass on a rerun.
	failed []Case
}

type mochaTest struct {
	Title, FullTitle, File string
	Duration, CurrentRetry looseNumber
	Err                    struct {
		Message, Stack, Actual, Expected anyText
		// ShowDiff is set by an assertion whose message leaves the values to the reporter.
		ShowDiff anyText
	}
}

var mochaHook = regexp.MustCompile(`^"(?:before|after) (?:all|each)" hook`)

func newMochaReader(w *jsonWalker) objectReader {
	return &mochaReader{jsonReport: jsonReport{jsonWalker: w}}
}

func (r *mochaReader) recognised() bool {
	return r.stats != nil && (r.hasPasses && r.hasFailures || r.stats.Passes != nil && r.err != nil)
}

func (r *mochaReader) member(key string) bool {
	switch key {
	case "stats":
		r.decode(&r.stats)
	case "tests":
		for range r.array() { // one at a time, since the list may be larger than a value may be
			r.skip()
		}
	case "passes":
		r.hasPasses = true
		for t := range decodeEach[mochaTest](r.jsonWalker) {
			c := r.toCase(t, Passed)
			c.Flaky = t.CurrentRetry > 0
			r.add(c, 0)
		}
	case "pending":
		for t := range decodeEach[mochaTest](r.jsonWalker) {
			c := r.toCase(t, Skipped)
			if t.CurrentRetry > 0 {
				c.addIssue(r.newIssue(AssertError, skippedOnRetry, "", Hint{File: t.File}))
			}
			r.add(c, 0)
		}
	case "failures":
		r.hasFailures = true
		for t := range decodeEach[mochaTest](r.jsonWalker) {
			r.failure(t)
		}
	default:
		return false
	}
	return true
}

func (r *mochaReader) toCase(t *mochaTest, state State) Case {
	return Case{
		ID:      r.caseID(baseName(t.File), cmp.Or(t.FullTitle, t.Title)),
		State:   state,
		Seconds: validSeconds(float64(t.Duration) / 1000),
	}
}

func (r *mochaReader) failure(t *mochaTest) {
	message, stack, hint := string(t.Err.Message), r.cleanText(string(t.Err.Stack)), Hint{File: t.File}
	if t.Err.ShowDiff == "true" {
		stack += r.cleanText("\nactual: " + string(t.Err.Actual) + "\nexpected: " + string(t.Err.Expected))
	}
	if mochaHook.MatchString(t.Title) {
		message = cmp.Or(t.FullTitle, t.Title) + " failed: " + cmp.Or(message, summarize(stack))
		r.runErrors = append(r.runErrors, r.newIssue(ScriptError, message, stack, hint))
		return
	}
	c := r.toCase(t, AssertError)
	c.addIssue(r.newIssue(AssertError, message, stack, hint))
	c.explain("")
	r.failed = append(r.failed, c)
}

func (r *mochaReader) finish() File {
	for _, c := range r.failed {
		r.add(c, 0)
	}
	r.checkTotal("stats.failures", r.stats.Failures, r.failures())
	f := r.file(formatMocha, r.end())
	f.attempt.start = float64(r.stats.Start)
	return f
}
