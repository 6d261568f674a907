package report

import (
	"cmp"
	"fmt"
)

func isXUnitRoot(root element) bool {
	return (root.name() == "assemblies" || root.name() == "assembly") &&
		!inNamespace(root, "maven.apache.org") && !inNamespace(root, "schemas-microsoft-com:asm")
}

// readXUnit reads an element of xUnit.net's format, in any of its three versions, and all within it.
func readXUnit(x *xmlReport, parent element) {
	before := x.failures()
	if parent.name() == "assembly" {
		x.started = parseTime(cmp.Or(parent.attr("start-rtf"), parent.attr("run-date")+" "+parent.attr("run-time")))
	}
	for e := range x.children() {
		switch e.name() {
		case "test":
			readXUnitTest(x, e)
		case "errors":
			for failure := range x.children() {
				x.runErrors = append(x.runErrors, readXUnitError(x, failure))
			}
		case "failure": // version 1 has that of a fixture on its class
			failure := readDotnetFailure(x.xmlWalker)
			issue := failure.issue(x.cleaner, ScriptError, "a test class failed outside its tests", Hint{})
			x.unexplained = append(x.unexplained, issue)
		default:
			readXUnit(x, e)
		}
	}
	if failed, errors := parent.intAttr("failed"), parent.intAttr("errors"); failed > 0 || errors > 0 {
		header := fmt.Sprintf("the header of <%s> says failed=%d and errors=%d", parent.name(), failed, errors)
		x.checkTotal(header, failed+errors, x.failures()-before, Hint{})
	}
}

func readXUnitTest(x *xmlReport, e element) {
	var (
		failure dotnetFailure
		output  headTail
	)
	for child := range x.children() {
		switch child.name() {
		case "failure":
			failure = readDotnetFailure(x.xmlWalker)
		case "reason":
			failure.message = cmp.Or(failure.message, x.text())
		case "output":
			x.copyText(&output)
		}
	}
	state := ScriptError
	switch e.lowerAttr("result") {
	case "pass":
		state = Passed
	case "fail":
		state = AssertError
	case "skip", "notrun":
		state = Skipped
	}
	hint := Hint{Scope: e.attr("type"), File: e.attr("source-file"), Line: e.intAttr("source-line")}
	c := failure.toCase(x.cleaner, state, "the result is "+cmp.Or(e.attr("result"), "missing"), hint, &output)
	c.ID, c.Seconds = x.caseID(e.attr("type"), cmp.Or(e.attr("name"), e.attr("method"))), parseSeconds(e.attr("time"))
	x.add(c)
}

func readXUnitError(x *xmlReport, e element) Issue {
	var failure dotnetFailure
	for child := range x.children() {
		if child.name() == "failure" {
			failure = readDotnetFailure(x.xmlWalker)
		}
	}
	fallback := "the run failed outside its tests: " + cmp.Or(e.attr("type"), "error")
	return failure.issue(x.cleaner, ScriptError, fallback, Hint{Scope: e.attr("name")})
}
