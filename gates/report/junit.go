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
	output headTail
	// title is the root's name, which may tell the runner.
	title string
	// failuresSeen counts the failures in the document so far, with every attempt that a header may count.
	failuresSeen int
	// failed finds a failed case by its ID, for pytest's second entry about it.
	failed map[string]int
	hosts  []hostSpan
	// suites is how many suites have been opened.
	suites int
	// zeroTimeCases lists the empty cases of the latest suite whose time is "0".
	zeroTimeCases []int
	node          nodeTotals
}

// junitSuite is what a case inherits from the suites around it.
type junitSuite struct {
	name, file, host string
	started          float64
}

func isJUnitRoot(root element) bool {
	return (root.name() == "testsuites" || root.name() == "testsuite") && !inNamespace(root, "check.sourceforge.net")
}

func readJUnit(x *xmlReport, root element) {
	j := junitReader{xmlReport: x, title: root.attr("name"), failed: map[string]int{}}
	x.onComment = j.nodeComment
	j.suite(root, junitSuite{})
	x.onComment = nil
	j.addHostsToIDs()
	j.checkNodeTotals()
}

func (j *junitReader) suite(e element, s junitSuite) {
	if e.name() == "testsuite" {
		s.name = cmp.Or(j.shortName(e.attr("name")), s.name)
		s.file = cmp.Or(e.attr("file"), e.attr("filepath"), s.file)
		s.host = cmp.Or(j.shortName(e.attr("hostname")), s.host)
	}
	s.started = cmp.Or(parseTime(e.attr("timestamp")), s.started)
	j.suites++
	j.zeroTimeCases = j.zeroTimeCases[:0]
	first, seenBefore, suites := len(j.cases), j.failuresSeen, j.suites
	hint := Hint{Scope: s.name, File: s.file}
	for child := range j.children() {
		switch child.name() {
		case "error", "failure":
			issue := j.issue(child, hint)
			issue.Message = cmp.Or(issue.Message, j.cleanMessage("the suite "+s.name+" failed outside its tests"))
			j.runErrors = append(j.runErrors, issue)
			j.failuresSeen++
		case "system-out":
			j.output.reset()
			j.copyText(&j.output)
			j.cached = j.cached || goCachedLine.Match(j.output.head) || goCachedLine.Match(j.output.tail)
		default:
			j.descend(child, s)
		}
	}
	if _, counted := e.lookup("tests"); counted && j.suites == suites {
		surplus := len(j.cases) - first - e.intAttr("tests")
		if surplus > 0 && !j.mergePytestAttempts(e, first, surplus) {
			j.markJestTodos(e, surplus)
		}
	}
	j.checkHeader(e, j.failuresSeen-seenBefore, hint)
}

// checkHeader makes a run error of the failures that a suite's header states beyond those shown in the suite.
func (j *junitReader) checkHeader(e element, found int, hint Hint) {
	failures, errors := e.intAttr("failures"), e.intAttr("errors")
	stated := failures + errors
	if stated <= found {
		return
	}
	whose := "the report's header"
	if name := e.attr("name"); name != "" && e.name() == "testsuite" {
		whose = "the header of the suite " + j.shortName(name)
	}
	j.checkTotal(fmt.Sprintf("%s says failures=%d and errors=%d", whose, failures, errors), stated, found, hint)
	j.failuresSeen += stated - found // so that the suites around this one do not say it again
}

// descend reads any other element, since a case counts at whatever depth it lies.
func (j *junitReader) descend(e element, s junitSuite) {
	switch e.name() {
	case "testcase":
		j.testcase(e, s)
	case "testsuite", "testsuites":
		j.suite(e, s)
	default:
		for child := range j.children() {
			j.descend(child, s)
		}
	}
}

// junitBody is what the children of a testcase say.
type junitBody struct {
	empty   bool
	issues  []Issue
	earlier []Issue // of the attempts before the last
	reruns  int     // how often a test that never passed failed again
	// teardown marks pytest's entry for an error in teardown.
	teardown bool
	skip     junitSkip
}

// junitSkip is what a skipped element says.
type junitSkip struct {
	present       bool
	kind, message string
	reason        string // the message or the text, fit to keep
}

// xfail reports whether the skip stands for an expected failure.
func (s junitSkip) xfail() bool {
	return strings.HasSuffix(s.kind, "xfail") || s.kind == "expectedfailure"
}

// allowsFailure reports whether the skip says that the test's issues do not fail the run.
func (s junitSkip) allowsFailure(worst State) bool {
	catch2 := strings.Contains(s.message, "tagged with !mayfail") ||
		strings.Contains(s.message, "tagged with !shouldfail")
	return catch2 || worst == AssertError && (s.kind == "todo" || s.xfail())
}

func (j *junitReader) testcase(e element, s junitSuite) {
	name, named := e.lookup("name")
	class := cmp.Or(e.attr("classname"), e.attr("class"))
	hint := junitHint(e, class, s)
	before, seenBefore := len(j.cases), j.failuresSeen
	body := j.body(s, hint)
	if !named { // the title is in the class, if anywhere
		name, named, class = class, class != "", ""
	}
	if class == "" || class == "test" && s.name != "" && s.name != "pytest" { // Node's runner calls every class "test"
		class = s.name
	}
	c := j.outcome(e, &body, hint)
	c.ID, c.Seconds = j.caseID(class, name), parseSeconds(e.attr("time"))
	switch {
	case len(j.cases) > before: // a group of cases, and none itself
		if c.State.Red() && j.failuresSeen == seenBefore {
			j.unexplained = append(j.unexplained, c.Issues...)
		}
	case !named || c.ID == "":
		const message = "a test case has no name, the sign of a run that was stopped early"
		j.runErrors = append(j.runErrors, j.newIssue(SystemError, message, "", Hint{}))
		j.runErrors = append(j.runErrors, c.Issues...)
	default:
		if body.empty && c.State == Passed && e.attr("time") == "0" {
			j.zeroTimeCases = append(j.zeroTimeCases, len(j.cases))
		}
		j.started = cmp.Or(parseTime(e.attr("timestamp")), s.started)
		j.record(c, s.host, body.teardown)
	}
	switch {
	case c.State.Red() || c.Flaky:
		j.failuresSeen += max(1, len(body.issues)+len(body.earlier)+body.reruns)
	case c.ExpectedFailure && body.skip.kind == "todo": // Node's headers count these, and those of other runners do not
		j.failuresSeen++
	}
}

func junitHint(e element, class string, s junitSuite) Hint {
	hint := Hint{
		Scope: cmp.Or(class, s.name),
		File:  cmp.Or(e.attr("file"), e.attr("filename"), s.file),
		Line:  cmp.Or(e.intAttr("line"), e.intAttr("lineno")),
	}
	switch {
	case s.name == "pytest" && e.attr("line") != "":
		hint.Line++ // pytest counts from 0
	case hint.File == "" && e.attr("col") != "":
		hint.File = hint.Scope // Deno 2 has the file as the class
	}
	return hint
}

func (j *junitReader) body(s junitSuite, hint Hint) junitBody {
	b := junitBody{empty: true}
	j.output.reset()
	for child := range j.children() {
		b.empty = false
		switch child.name() {
		case "failure", "error":
			if len(b.issues) == 0 && strings.HasPrefix(child.attr("message"), "failed on teardown") {
				b.teardown = true
			}
			b.issues = append(b.issues, j.issue(child, hint))
		case "flakyFailure", "flakyError":
			b.earlier = append(b.earlier, j.attempt(child, hint))
		case "rerunFailure", "rerunError":
			b.reruns++
		case "skipped":
			b.skip = j.skip(child)
		case "system-out", "system-err":
			j.output.endLine()
			j.copyText(&j.output)
		default:
			j.descend(child, s)
		}
	}
	return b
}

func (j *junitReader) skip(e element) junitSkip {
	text := j.text()
	message := cmp.Or(strings.TrimSpace(e.attr("message")), text)
	reason := cmp.Or(j.cleanText(e.attr("message")), text)
	return junitSkip{present: true, kind: e.lowerAttr("type"), message: message, reason: reason}
}

// ctestCouldNotStart holds the reasons for which CTest writes a test as skipped, yet fails the run.
var ctestCouldNotStart = []string{
	"unable to find executable", "required files missing", "fixture dependency failed", "missing configuration",
	"failed to start", "failed to change working directory", "insufficient resources",
}

// outcome returns the case, still without ID and time, that a testcase's attributes and children describe.
func (j *junitReader) outcome(e element, b *junitBody, hint Hint) Case {
	c := Case{State: Passed}
	for _, issue := range b.issues {
		c.addIssue(issue)
	}
	if c.State.Red() && b.skip.allowsFailure(c.State) {
		return Case{State: Skipped, ExpectedFailure: true, Output: b.skip.reason}
	}
	status, result := e.lowerAttr("status"), e.lowerAttr("result")
	switch status {
	case "error", "errored":
		if c.State == AssertError {
			c.State, c.Issues[0].Kind = ScriptError, ScriptError
		} else if !c.State.Red() {
			c.addIssue(j.newIssue(ScriptError, "", "", hint))
		}
	case "fail", "failed", "failure":
		if !c.State.Red() {
			c.addIssue(j.newIssue(AssertError, "", "", hint))
		}
	case "notrun":
		reason := strings.ToLower(b.skip.message)
		if slices.ContainsFunc(ctestCouldNotStart, func(s string) bool { return strings.HasPrefix(reason, s) }) {
			c.addIssue(j.newIssue(SystemError, b.skip.reason, "", hint))
		}
		b.skip.present = true
	case "disabled", "skipped", "skip", "ignored", "pending":
		b.skip.present = true
	}
	skipped := b.skip.present || result == "skipped" || result == "suppressed"
	if skipped && !c.State.Red() {
		for _, issue := range b.earlier { // a skip does not make up for them
			c.addIssue(issue)
		}
	}
	switch {
	case c.State.Red():
		c.explain(j.cleanTextOf(&j.output))
	case skipped:
		c.State, c.ExpectedFailure, c.Output = Skipped, b.skip.xfail(), b.skip.reason
	case len(b.earlier) > 0:
		c.Flaky, c.Issues = true, b.earlier
		c.explain(j.cleanTextOf(&j.output))
	}
	return c
}

// record adds a case, unless it is pytest's second entry for a test that failed and then broke in teardown.
func (j *junitReader) record(c Case, host string, teardown bool) {
	if i, ok := j.failed[c.ID]; ok && c.State.severity() > AssertError.severity() && teardown {
		first := &j.cases[i]
		for _, issue := range c.Issues {
			first.addIssue(issue)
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
		hint.File, hint.Line, hint.Exact = file, e.intAttr("line"), true
	}
	return j.newFailure(e, j.text(), hint)
}

// attempt reads a flakyFailure or a flakyError, whose trace is its text or a child.
func (j *junitReader) attempt(e element, hint Hint) Issue {
	var trace headTail
	j.eachText(func(child string, text []byte) {
		if child == "system-out" || child == "system-err" {
			j.output.write(text)
		} else {
			trace.write(text)
		}
	})
	return j.newFailure(e, j.cleanTextOf(&trace), hint)
}

func (j *junitReader) newFailure(e element, detail string, hint Hint) Issue {
	kind, message := AssertError, e.attr("message")
	if e.name() == "error" || e.name() == "flakyError" {
		kind = errorKind(e.attr("type") + ": " + message)
	}
	issue := j.newIssue(kind, message, detail, hint)
	issue.Message = cmp.Or(issue.Message, j.cleanMessage(e.attr("type")))
	return issue
}
