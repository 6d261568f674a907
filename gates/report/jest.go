package report

import (
	"cmp"
	"errors"
	"slices"
	"strings"
)

// jestReader reads the output of "jest --json" and of Vitest's json reporter.
type jestReader struct {
	jsonReport
	isJest, hasFiles bool
	// The rest is what the report says of the whole run.
	success                   *bool
	interrupted               bool
	failedTests, failedSuites looseNumber
	start                     looseNumber
}

type jestTest struct {
	FullName, Title, Status       string
	AncestorTitles                textList
	Duration, Invocations         looseNumber
	FailureMessages, RetryReasons shortList[anyText]
	Location                      struct{ Line looseNumber }
}

var errNoJestResults = errors.New("the report has no list at testResults")

func newJestReader(w *jsonWalker) objectReader {
	return &jestReader{jsonReport: jsonReport{jsonWalker: w}}
}

func (r *jestReader) recognised() bool { return r.isJest }

func (r *jestReader) member(key string) bool {
	switch key {
	case "numTotalTestSuites":
		r.isJest = true
		r.skip()
	case "numFailedTestSuites":
		r.isJest = true
		r.decode(&r.failedSuites)
	case "numFailedTests":
		r.decode(&r.failedTests)
	case "success":
		r.decode(&r.success)
	case "wasInterrupted":
		r.decode(&r.interrupted)
	case "startTime":
		r.decode(&r.start)
	case "testResults":
		if r.hasFiles = r.open('['); r.hasFiles {
			for range r.items() {
				r.testFile()
			}
		}
	default:
		return false
	}
	return true
}

func (r *jestReader) testFile() {
	var path, status, message string
	first, before := len(r.cases), r.redCases
	for key := range r.object() {
		// The second name of each pair is the one that a testResultsProcessor gets, and may save.
		switch key {
		case "assertionResults", "testResults":
			for test := range decodeEach[jestTest](r.jsonWalker) {
				r.add(r.toCase(test), 0)
			}
		case "name", "testFilePath":
			r.decode(&path)
		case "message", "failureMessage":
			r.decode(&message)
		case "status":
			r.decode(&status)
		default:
			r.skip()
		}
	}
	r.prefixIDs(r.cases[first:], baseName(path)) // the folder differs from one checkout to the next
	setHints(r.cases[first:], func(h *Hint) { h.File = path })

	const heading = "● Test suite failed to run"
	_, cause, broke := strings.Cut(r.cleanText(message), heading)
	if !broke {
		cause = r.cleanText(message)
	}
	if broke || status == "failed" && r.redCases == before {
		summary := baseName(path) + " failed outside its tests: " + cmp.Or(firstParagraph(cause), noReason)
		r.runErrors = append(r.runErrors, r.newIssue(ScriptError, summary, strings.TrimSpace(cause), Hint{File: path}))
	}
}

func firstParagraph(text string) string {
	paragraph, _, _ := strings.Cut(strings.TrimSpace(text), "\n\n")
	return summarize(paragraph)
}

func (r *jestReader) toCase(t *jestTest) Case {
	name := cmp.Or(t.FullName, t.AncestorTitles.join(" ")+" "+t.Title)
	c := Case{ID: r.caseID("", name), State: Passed, Seconds: validSeconds(float64(t.Duration) / 1000)}
	hint := Hint{Line: t.Location.Line.count()}
	issues := r.issues(t.FailureMessages, hint)
	switch t.Status {
	case "passed": // Jest counts a test's attempts, and Vitest keeps their failures
		c.Issues = slices.Concat(issues, r.issues(t.RetryReasons, hint))
		c.Flaky = t.Invocations > 1 || len(c.Issues) > 0
	case "failed":
		if c.State, c.Issues = AssertError, issues; len(issues) == 0 {
			c.addIssue(r.newIssue(AssertError, "", "", hint))
		}
	case "pending", "skipped", "todo", "disabled":
		c.State = Skipped
		r.unexplained = append(r.unexplained, issues...)
	default:
		c.addIssue(r.unknownStatus(t.Status, hint))
	}
	c.explain("")
	return c
}

func (r *jestReader) issues(traces []anyText, hint Hint) (issues []Issue) {
	for _, trace := range traces {
		issue := r.newIssue(AssertError, "", r.cleanText(string(trace)), hint)
		issue.Message = cmp.Or(issue.Message, noReason)
		issues = append(issues, issue)
	}
	return issues
}

func (r *jestReader) finish() File {
	err := r.end()
	if err == nil && !r.hasFiles {
		err = errNoJestResults
	}
	if r.interrupted {
		r.runErrors = append(r.runErrors, r.newIssue(SystemError, interruptedRun, "", Hint{}))
	}
	r.checkTotal("numFailedTests", r.failedTests, r.failures())
	if r.failures() == 0 {
		r.checkTotal("numFailedTestSuites", r.failedSuites, 0)
	}
	if r.failures() == 0 && r.success != nil && !*r.success {
		r.runErrors = append(r.runErrors, r.missingFailures("the report says that success is false", 0, Hint{}))
	}
	f := r.file(formatJest, err)
	f.attempt.start = float64(r.start)
	return f
}
