package report

import (
	"cmp"
	"fmt"
	"strings"
)

// trxReader reads the results of Visual Studio's test platform and of "dotnet test".
type trxReader struct {
	*xmlReport
	output headTail
	// testIDs holds, for each case, the key of its definition, which may come later in the file.
	testIDs []string
	classes map[string]string
	// runStart is in Unix milliseconds.
	runStart float64
	// redParents is how many results with inner results are red. The counters include them.
	redParents int
}

func isTRXRoot(root element) bool {
	return root.name() == "TestRun" && inNamespace(root, "microsoft.com/schemas/VisualStudio/TeamTest")
}

func readTRX(x *xmlReport, _ element) {
	t := trxReader{xmlReport: x, classes: map[string]string{}}
	failed := 0
	for e := range t.children() {
		switch e.name() {
		case "Times":
			t.runStart = parseTime(cmp.Or(e.attr("start"), e.attr("creation")))
		case "Results":
			for result := range t.children() {
				t.result(result, "", "")
			}
		case "TestDefinitions":
			t.definitions()
		case "ResultSummary":
			failed = t.summary(e)
		}
	}
	if len(t.statedFailures)+len(t.unexplained) == 0 || t.redCases > 0 {
		header := fmt.Sprintf("the report's counters say that %d failed", failed)
		t.checkTotal(header, failed, t.redCases+t.redParents, Hint{})
	}
	for i := 0; i < len(t.cases) && !t.budget.exceeded; i++ {
		c, class := &t.cases[i], t.classes[t.testIDs[i]]
		c.ID = t.caseID(class, c.ID)
		for k := range c.Issues {
			c.Issues[k].Hint.Scope = class
		}
	}
}

func (t *trxReader) definitions() {
	for test := range t.children() {
		for e := range t.children() {
			if e.name() == "TestMethod" {
				class, _, _ := strings.Cut(t.shortName(e.attr("className")), ",") // the assembly may follow
				t.classes[test.attr("id")] = class
			}
		}
	}
}

// result reads one result. If it has inner results, they count in its place.
func (t *trxReader) result(e element, parentName, parentID string) {
	name, id := cmp.Or(t.shortName(e.attr("testName")), parentName, e.name()), cmp.Or(e.attr("testId"), parentID)
	before, failuresBefore := len(t.cases), t.failures()
	var failure dotnetFailure
	t.output.reset()
	for child := range t.children() {
		switch child.name() {
		case "InnerResults":
			for inner := range t.children() {
				t.result(inner, name, id)
			}
		case "Output":
			failure = t.readOutput()
		}
	}
	fallback := "the outcome is " + cmp.Or(e.attr("outcome"), "missing")
	c := failure.toCase(t.cleaner, trxState(e.lowerAttr("outcome")), fallback, Hint{}, &t.output)
	if len(t.cases) > before {
		if trxFailed(e.lowerAttr("outcome")) {
			if t.redParents++; t.failures() == failuresBefore {
				t.unexplained = append(t.unexplained, c.Issues...)
			}
		}
		return
	}
	c.ID, c.Seconds = t.caseID("", name), parseClock(e.attr("duration"))
	t.started = cmp.Or(parseTime(e.attr("startTime")), t.runStart)
	t.testIDs = append(t.testIDs, id)
	t.add(c)
}

func (t *trxReader) readOutput() (failure dotnetFailure) {
	for e := range t.children() {
		switch e.name() {
		case "ErrorInfo":
			failure = readDotnetFailure(t.xmlWalker)
		case "StdOut", "StdErr":
			t.output.endLine()
			t.copyText(&t.output)
		}
	}
	return failure
}

// summary returns how many results the counters call red.
func (t *trxReader) summary(e element) (failed int) {
	var reasons headTail
	for child := range t.children() {
		switch child.name() {
		case "Counters":
			failed = child.intAttr("failed") + child.intAttr("error") +
				child.intAttr("timeout") + child.intAttr("aborted")
		case "RunInfos":
			for info := range t.children() {
				if trxFailed(info.lowerAttr("outcome")) {
					reasons.endLine()
					t.copyText(&reasons)
				}
			}
		}
	}
	if outcome := e.lowerAttr("outcome"); trxFailed(outcome) {
		detail := t.cleanTextOf(&reasons)
		message := cmp.Or(summarize(detail), "the run's outcome is "+e.attr("outcome")+", but no case in it failed")
		issue := t.newIssue(worse(trxState(outcome), ScriptError), message, detail, Hint{})
		if outcome == "aborted" { // tests may have been left out, which no rerun of the red ones makes up for
			t.unexplained = append(t.unexplained, issue)
		} else {
			t.statedFailures = append(t.statedFailures, issue)
		}
	}
	return failed
}

func trxState(outcome string) State {
	switch outcome {
	case "passed", "passedbutrunaborted", "warning", "completed":
		return Passed
	case "notexecuted", "inconclusive", "pending":
		return Skipped
	case "failed":
		return AssertError
	case "timeout":
		return TimeoutError
	case "aborted", "disconnected", "inprogress":
		return SystemError
	}
	return ScriptError
}

// trxFailed reports whether the outcome of a run or a group says outright that it failed.
func trxFailed(outcome string) bool {
	return outcome == "failed" || outcome == "error" || outcome == "aborted" || outcome == "timeout"
}

// parseClock reads a duration such as "00:01:02.5".
func parseClock(s string) (seconds float64) {
	for part := range strings.SplitSeq(s, ":") {
		seconds = seconds*60 + parseSeconds(part)
	}
	return validSeconds(seconds)
}
