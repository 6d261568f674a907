package report

import (
	"cmp"
	"fmt"
	"strings"
)

// nunitReader reads both versions of NUnit's format. They nest alike, and differ in how they spell outcomes.
type nunitReader struct {
	*xmlReport
	output headTail
	state  func(testCase element) State
	// failed reports whether a suite failed, given whether it has a failure child.
	failed func(suite element, hasFailure bool) bool
	// results is set once any element carries a result.
	results bool
}

func readNUnit2(x *xmlReport, root element) {
	n := nunitReader{xmlReport: x, state: nunit2State, failed: func(suite element, hasFailure bool) bool {
		return hasFailure || suite.lowerAttr("result") == "failure" || suite.lowerAttr("result") == "error"
	}}
	x.started = parseTime(root.attr("date") + " " + root.attr("time"))
	n.suite(element{})
	failures, errors := root.intAttr("failures"), root.intAttr("errors")
	header := fmt.Sprintf("the report's header says failures=%d and errors=%d", failures, errors)
	x.checkTotal(header, failures+errors, x.failures(), Hint{})
}

func readNUnit3(x *xmlReport, root element) {
	n := nunitReader{xmlReport: x, state: nunit3State, failed: func(suite element, _ bool) bool {
		return strings.HasPrefix(suite.lowerAttr("result"), "failed") // Unity writes "Failed(Child)"
	}}
	n.suite(root)
	failed := root.intAttr("failed")
	x.checkTotal(fmt.Sprintf("the report's header says failed=%d", failed), failed, x.failures(), Hint{})
	x.listing = len(x.cases) > 0 && !n.results
}

// suite reads the run, a suite, or a wrapper between suites.
func (n *nunitReader) suite(e element) {
	n.results = n.results || e.attr("result") != ""
	var failure dotnetFailure
	hasFailure, before := false, n.failures()
	n.started = cmp.Or(parseTime(e.attr("start-time")), n.started)
	for child := range n.children() {
		switch child.name() {
		case "test-case":
			n.testCase(child, e)
		case "failure":
			failure, hasFailure = readDotnetFailure(n.xmlWalker), true
		case "reason":
			failure.message = cmp.Or(failure.message, n.text())
		default:
			n.suite(child)
		}
	}
	// A failure shows on every suite above it, and the innermost tells most. No case accounts for a suite's teardown.
	if n.failed(e, hasFailure) && (n.failures() == before || e.lowerAttr("site") == "teardown") {
		name := cmp.Or(e.attr("fullname"), e.attr("name"), "the run")
		issue := failure.issue(n.cleaner, ScriptError, name+" failed outside its tests", Hint{Scope: name})
		n.unexplained = append(n.unexplained, issue)
	}
}

func (n *nunitReader) testCase(e, suite element) {
	n.results = n.results || e.attr("result") != ""
	var (
		failure    dotnetFailure
		assertions []dotnetFailure
	)
	n.output.reset()
	for child := range n.children() {
		switch child.name() {
		case "failure":
			failure = readDotnetFailure(n.xmlWalker)
		case "reason":
			failure.message = cmp.Or(failure.message, n.text())
		case "assertions":
			assertions = n.failedAssertions()
		case "output":
			n.copyText(&n.output)
		}
	}
	state := n.state(e)
	name := cmp.Or(e.attr("fullname"), e.attr("name"))
	hint := Hint{Scope: cmp.Or(e.attr("classname"), suite.attr("fullname"), name)}
	fallback := "the result is " + cmp.Or(e.attr("label"), e.attr("result"), "missing")
	c := failure.toCase(n.cleaner, state, fallback, hint, &n.output)
	if state == AssertError && len(assertions) > 1 { // Assert.Multiple, which the failure only sums up
		c.Issues = nil
		for i := 0; i < len(assertions) && !n.budget.exceeded; i++ {
			c.addIssue(assertions[i].issue(n.cleaner, AssertError, fallback, hint))
		}
	}
	c.ID, c.Seconds = n.caseID("", name), parseSeconds(cmp.Or(e.attr("duration"), e.attr("time")))
	n.started = cmp.Or(parseTime(e.attr("start-time")), n.started)
	n.add(c)
}

func (n *nunitReader) failedAssertions() (failed []dotnetFailure) {
	for e := range n.children() {
		if e.lowerAttr("result") == "failed" && n.budget.charge(entryCost) {
			failed = append(failed, readDotnetFailure(n.xmlWalker))
		}
	}
	return failed
}

func nunit2State(e element) State {
	switch e.lowerAttr("result") {
	case "success":
		return Passed
	case "failure":
		return AssertError
	case "ignored", "skipped", "inconclusive":
		return Skipped
	case "cancelled":
		return SystemError
	case "": // before version 2.5
		switch {
		case e.lowerAttr("executed") == "false":
			return Skipped
		case e.lowerAttr("success") == "true":
			return Passed
		}
		return AssertError
	}
	return ScriptError
}

func nunit3State(e element) State {
	switch e.lowerAttr("result") {
	case "passed", "warning":
		return Passed
	case "skipped", "inconclusive":
		return Skipped
	case "failed":
		switch e.lowerAttr("label") {
		case "error", "invalid":
			return ScriptError
		case "cancelled":
			return SystemError
		}
		return AssertError
	}
	return ScriptError
}
