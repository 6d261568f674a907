package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// junitReader reads the many dialects that share the elements testsuite and testcase.
type junitReader struct {
	*xmlReport
	output clip
	// header is the first claim, in a suite's totals, that something failed.
	header string
	// failed finds a failed case by its ID, for pytest's second entry about it.
	failed map[string]int
	hosts  []hostSpan
}

// junitSuite is what a case inherits from the suites around it.
type junitSuite struct{ name, file, host string }

// A hostSpan says that the cases from an index on ran on one host.
type hostSpan struct {
	from int
	host string
}

func isJUnitRoot(root element) bool {
	return (root.name() == "testsuites" || root.name() == "testsuite") && !inNamespace(root, "check.sourceforge.net")
}

func readJUnit(x *xmlReport, root element) {
	j := junitReader{xmlReport: x, failed: map[string]int{}}
	j.suite(root, junitSuite{})
	j.tellHostsApart()
	flaky := slices.ContainsFunc(j.cases, func(c Case) bool { return c.Flaky })
	if j.header != "" && !flaky && len(j.runErrors)+len(j.claims) == 0 {
		j.claims = append(j.claims, j.newIssue(ScriptError, j.header, "", Hint{}))
	}
}

func (j *junitReader) suite(e element, s junitSuite) {
	if e.name() == "testsuite" {
		s = junitSuite{
			name: cmp.Or(e.attr("name"), s.name),
			file: cmp.Or(e.attr("file"), e.attr("filepath"), s.file),
			host: cmp.Or(e.attr("hostname"), s.host),
		}
	}
	if failures, errors := e.number("failures"), e.number("errors"); (failures > 0 || errors > 0) && j.header == "" {
		j.header = fmt.Sprintf("the report's header says failures=%d and errors=%d, but no case in it failed", failures, errors)
	}
	for child := range j.children() {
		switch child.name() {
		case "error", "failure":
			issue := j.issue(child, Hint{Scope: s.name, File: s.file})
			issue.Message = cmp.Or(issue.Message, j.shorten("the suite "+s.name+" failed outside its tests"))
			j.runErrors = append(j.runErrors, issue)
		case "system-out":
			j.cached = goCachedLine.MatchString(j.text()) || j.cached
		default:
			j.stray(child, s)
		}
	}
}

// stray reads any other element, since a case counts at whatever depth it lies.
func (j *junitReader) stray(e element, s junitSuite) {
	switch e.name() {
	case "testcase":
		j.testcase(e, s)
	case "testsuite", "testsuites":
		j.suite(e, s)
	default:
		for child := range j.children() {
			j.stray(child, s)
		}
	}
}

// junitBody is what the children of a testcase say.
type junitBody struct {
	issues  []Issue
	earlier []Issue // of the attempts before a late pass
	skipped bool
	xfail   bool
	reason  string
}

func (j *junitReader) testcase(e element, s junitSuite) {
	name, named := e.lookup("name")
	class := cmp.Or(e.attr("classname"), e.attr("class"))
	hint := Hint{
		Scope: cmp.Or(class, s.name),
		File:  cmp.Or(e.attr("file"), s.file),
		Line:  cmp.Or(e.number("line"), e.number("lineno")),
	}
	if s.name == "pytest" && e.attr("line") != "" {
		hint.Line++ // pytest counts from 0
	}
	before := len(j.cases)
	body := j.body(s, hint)
	if class == "" || class == "test" && s.name != "" && s.name != "pytest" { // Node's runner calls every class "test"
		class = s.name
	}
	c := j.outcome(e, body, hint)
	c.ID, c.Seconds = j.caseID(class, name), parseSeconds(e.attr("time"))
	switch {
	case len(j.cases) > before: // a group of cases, and none itself
		if c.State.Red() {
			j.claims = append(j.claims, c.Issues...)
		}
	case !named || c.ID == "":
		j.runErrors = append(j.runErrors, Issue{Kind: SystemError, Message: "a test case has no name, the sign of a run that was stopped early"})
		j.runErrors = append(j.runErrors, c.Issues...)
	default:
		j.record(c, s.host)
	}
}

func (j *junitReader) body(s junitSuite, hint Hint) (b junitBody) {
	j.output.reset()
	for child := range j.children() {
		switch child.name() {
		case "failure", "error":
			b.issues = append(b.issues, j.issue(child, hint))
		case "flakyFailure", "flakyError":
			b.earlier = append(b.earlier, j.attempt(child, hint))
		case "skipped":
			kind := child.word("type")
			b.skipped, b.xfail = true, strings.HasSuffix(kind, "xfail") || kind == "expectedfailure"
			b.reason = cmp.Or(j.tidy(child.attr("message")), j.text())
		case "system-out", "system-err":
			j.output.endLine()
			j.copyText(&j.output)
		default:
			j.stray(child, s)
		}
	}
	return b
}

// ctestCouldNotStart holds the reasons for which CTest writes a test as skipped, yet fails the run.
var ctestCouldNotStart = []string{
	"unable to find executable", "required files missing", "fixture dependency failed", "missing configuration",
	"failed to start", "failed to change working directory", "insufficient resources",
}

// outcome weighs a testcase's attributes and children.
func (j *junitReader) outcome(e element, b junitBody, hint Hint) Case {
	c := Case{State: Passed}
	for _, issue := range b.issues {
		c.raise(issue)
	}
	status, result := e.word("status"), e.word("result")
	switch status {
	case "error", "errored":
		if c.State == AssertError {
			c.State, c.Issues[0].Kind = ScriptError, ScriptError
		} else if !c.State.Red() {
			c.raise(Issue{Kind: ScriptError, Hint: hint})
		}
	case "fail", "failed", "failure":
		if !c.State.Red() {
			c.raise(Issue{Kind: AssertError, Hint: hint})
		}
	case "notrun":
		reason := strings.ToLower(b.reason)
		if slices.ContainsFunc(ctestCouldNotStart, func(s string) bool { return strings.HasPrefix(reason, s) }) {
			c.raise(j.newIssue(SystemError, b.reason, "", hint))
		}
		b.skipped = true
	case "disabled", "skipped", "skip", "ignored", "pending":
		b.skipped = true
	}
	switch {
	case c.State.Red():
		c.explain(j.textOf(&j.output))
	case b.skipped || result == "skipped" || result == "suppressed":
		c.State, c.ExpectedFailure, c.Output = Skipped, b.xfail, b.reason
	case len(b.earlier) > 0:
		c.Flaky, c.Issues = true, b.earlier
		c.explain(j.textOf(&j.output))
	}
	return c
}

// record adds a case, unless it is pytest's second entry for a test that failed and then broke in teardown.
func (j *junitReader) record(c Case, host string) {
	if i, ok := j.failed[c.ID]; ok && c.State.severity() > AssertError.severity() &&
		strings.HasPrefix(c.Issues[0].Message, "failed on teardown") {
		first := &j.cases[i]
		for _, issue := range c.Issues {
			first.raise(issue)
		}
		first.Output = cmp.Or(c.Output, first.Output)
		delete(j.failed, c.ID)
		return
	}
	if c.State == AssertError {
		j.failed[c.ID] = len(j.cases)
	}
	if n := len(j.hosts); n == 0 || j.hosts[n-1].host != host {
		j.hosts = append(j.hosts, hostSpan{from: len(j.cases), host: host})
	}
	j.add(c)
}

// issue reads a failure or an error.
func (j *junitReader) issue(e element, hint Hint) Issue {
	if file := e.attr("file"); file != "" {
		hint.File, hint.Line, hint.Exact = file, e.number("line"), true
	}
	return j.newFailure(e, j.text(), hint)
}

// attempt reads a flakyFailure or a flakyError, whose trace is its text or a child.
func (j *junitReader) attempt(e element, hint Hint) Issue {
	var trace clip
	j.eachText(func(child string, text []byte) {
		if child == "system-out" || child == "system-err" {
			j.output.write(text)
		} else {
			trace.write(text)
		}
	})
	return j.newFailure(e, j.textOf(&trace), hint)
}

func (j *junitReader) newFailure(e element, detail string, hint Hint) Issue {
	kind, message := AssertError, e.attr("message")
	if e.name() == "error" || e.name() == "flakyError" {
		kind = errorKind(e.attr("type") + ": " + message)
	}
	issue := j.newIssue(kind, message, detail, hint)
	issue.Message = cmp.Or(issue.Message, j.shorten(e.attr("type")))
	return issue
}

// tellHostsApart adds the host to an ID that occurs on several. Playwright puts
// its browser there, and a pass in one browser is no rerun of a failure in another.
func (j *junitReader) tellHostsApart() {
	if len(j.hosts) < 2 {
		return
	}
	each := func(visit func(c *Case, host string)) {
		end := len(j.cases)
		for _, span := range slices.Backward(j.hosts) {
			for i := span.from; i < end; i++ {
				visit(&j.cases[i], span.host)
			}
			end = span.from
		}
	}
	seenOn, shared := map[string]string{}, map[string]bool{}
	each(func(c *Case, host string) {
		if earlier, ok := seenOn[c.ID]; ok && earlier != host {
			shared[c.ID] = true
		}
		seenOn[c.ID] = host
	})
	each(func(c *Case, host string) {
		if shared[c.ID] && host != "" {
			c.ID += " [" + host + "]"
		}
	})
}
