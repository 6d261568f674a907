package report

import (
	"cmp"
	"path"
	"strings"
)

// playwrightReader reads the output of Playwright's json reporter.
type playwrightReader struct {
	jsonReport
	hasConfig, hasSuites bool
	// hasPlaywrightKey is set once the configuration has a key that is Playwright's alone.
	hasPlaywrightKey bool
	rootDir          string
	stats            struct{ Unexpected looseNumber }
	interrupted      bool
}

// A playwrightTest is one test in one project. Its results are attempts.
type playwrightTest struct {
	ProjectName, Status string
	Annotations         shortList[struct{ Type, Description string }]
	Results             shortList[playwrightAttempt]
}

type playwrightAttempt struct {
	Status              string
	Duration, StartTime looseNumber
	Error               *playwrightError
	Errors              shortList[playwrightError]
	ErrorLocation       playwrightLocation
	Stdout, Stderr      shortList[struct{ Text string }]
}

type playwrightError struct {
	Message, Stack, Value string
	Location              playwrightLocation
}

type playwrightLocation struct {
	File string
	Line looseNumber
}

func newPlaywrightReader(w *jsonWalker) objectReader {
	return &playwrightReader{jsonReport: jsonReport{jsonWalker: w}}
}

func (r *playwrightReader) recognised() bool {
	return r.hasConfig && r.hasSuites || r.hasPlaywrightKey && r.err != nil
}

func (r *playwrightReader) member(key string) bool {
	switch {
	case key == "config":
		r.config()
	case !r.hasConfig:
		return false
	case key == "suites":
		if r.hasSuites = r.open('['); r.hasSuites {
			for range r.items() {
				r.suite(1)
			}
		}
	case key == "errors":
		for e := range decodeEach[playwrightError](r.jsonWalker) {
			issue := r.issue(e, ScriptError)
			issue.Message = cmp.Or(issue.Message, "the run failed outside its tests")
			r.runErrors = append(r.runErrors, issue)
		}
	case key == "stats":
		r.decode(&r.stats)
	default:
		return false
	}
	return true
}

func (r *playwrightReader) config() {
	r.hasConfig = true
	for key := range r.object() {
		r.hasPlaywrightKey = r.hasPlaywrightKey || key == "forbidOnly"
		if key == "rootDir" {
			r.decode(&r.rootDir)
		} else {
			r.skip()
		}
	}
}

// suite reads a file, or a describe block within one.
func (r *playwrightReader) suite(depth int) {
	if depth > maxDepth {
		r.err = errDepth
	}
	var title string
	first := len(r.cases)
	for key := range r.object() {
		switch key {
		case "title":
			r.decode(&title)
		case "specs":
			for range r.array() {
				r.spec()
			}
		case "suites":
			for range r.array() {
				r.suite(depth + 1)
			}
		default:
			r.skip()
		}
	}
	if depth <= maxNamedDepth {
		r.prefixIDs(r.cases[first:], title)
	}
}

// spec reads the definition of a test, and its run in each project.
func (r *playwrightReader) spec() {
	var (
		title   string
		defined playwrightLocation
		first   = len(r.cases)
	)
	for key := range r.object() {
		switch key {
		case "title":
			r.decode(&title)
		case "file":
			r.decode(&defined.File)
		case "line":
			r.decode(&defined.Line)
		case "tests":
			for t := range decodeEach[playwrightTest](r.jsonWalker) {
				r.test(t)
			}
		default:
			r.skip()
		}
	}
	title = r.plainName(title)
	for i := first; i < len(r.cases) && !r.budget.exceeded; i++ {
		r.cases[i].ID = strings.TrimSpace(title + " " + r.cases[i].ID)
		r.budget.charge(len(title))
	}
	file := path.Join(r.rootDir, defined.File)
	setHints(r.cases[first:], func(h *Hint) {
		if !h.Exact && defined.File != "" {
			h.File, h.Line = file, defined.Line.count()
		}
	})
}

// test adds a case whose ID is, for now, only its project.
func (r *playwrightReader) test(t *playwrightTest) {
	project := ""
	if t.ProjectName != "" {
		project = "[" + t.ProjectName + "]"
	}
	c, start := Case{ID: r.caseID("", project), State: Passed}, 0.0
	for _, a := range t.Results {
		c.Seconds, start = validSeconds(float64(a.Duration)/1000), float64(a.StartTime)
		r.interrupted = r.interrupted || a.Status == "interrupted"
	}
	switch t.Status {
	case "expected":
	case "skipped":
		c.State = Skipped
		for _, a := range t.Annotations {
			if a.Type == "skip" || a.Type == "fixme" {
				c.Output = r.cleanText(a.Description)
			}
		}
	case "flaky":
		c.Flaky = true
		r.addFailure(&c, t.Results)
	case "unexpected":
		c.State = AssertError
		if r.addFailure(&c, t.Results); len(c.Issues) == 0 {
			const message = "the test did not end as it was expected to, as when one marked to fail passes"
			c.addIssue(r.newIssue(AssertError, message, "", Hint{}))
		}
	default:
		c.addIssue(r.unknownStatus(t.Status, Hint{}))
	}
	r.add(c, start)
}

// addFailure gives a case the errors and the output of its last attempt that failed.
func (r *playwrightReader) addFailure(c *Case, attempts []playwrightAttempt) {
	var last *playwrightAttempt
	for i := range attempts {
		if attempts[i].Error != nil || len(attempts[i].Errors) > 0 {
			last = &attempts[i]
		}
	}
	if last == nil {
		return
	}
	failures := last.Errors
	if last.Error != nil { // the first of the list again, and the only one with a stack of its own
		last.Error.Location = cmp.Or(last.ErrorLocation, last.Error.Location)
		failures = append([]playwrightError{*last.Error}, failures[min(1, len(failures)):]...)
	}
	for i := range failures {
		c.Issues = append(c.Issues, r.issue(&failures[i], AssertError))
	}
	var output headTail
	for _, chunk := range append(last.Stdout, last.Stderr...) {
		output.write([]byte(chunk.Text))
	}
	c.explain(r.cleanTextOf(&output))
}

func (r *playwrightReader) issue(e *playwrightError, kind State) Issue {
	message := r.cleanText(cmp.Or(e.Message, e.Value))
	hint := Hint{File: e.Location.File, Line: e.Location.Line.count(), Exact: e.Location.File != ""}
	return r.newIssue(kind, summarize(message), cmp.Or(r.cleanText(e.Stack), message), hint)
}

func (r *playwrightReader) finish() File {
	if r.interrupted {
		r.runErrors = append(r.runErrors, r.newIssue(SystemError, interruptedRun, "", Hint{}))
	}
	r.checkTotal("stats.unexpected", r.stats.Unexpected, r.failures())
	return r.file(formatPlaywright, r.end())
}
