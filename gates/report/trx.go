package report

import (
	"cmp"
	"strings"
)

// trxReader reads the results of Visual Studio's test platform and of "dotnet test".
type trxReader struct {
	*xmlReport
	output clip
	// testIDs holds, for each case, the key of its definition, which may come later in the file.
	testIDs []string
	classes map[string]string
}

func isTRXRoot(root element) bool {
	return root.name() == "TestRun" && inNamespace(root, "microsoft.com/schemas/VisualStudio/TeamTest")
}

func readTRX(x *xmlReport, _ element) {
	t := trxReader{xmlReport: x, classes: map[string]string{}}
	for e := range t.children() {
		switch e.name() {
		case "Results":
			for result := range t.children() {
				t.result(result, "", "")
			}
		case "TestDefinitions":
			t.definitions()
		case "ResultSummary":
			t.summary(e)
		}
	}
	for i := range t.cases {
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
				class, _, _ := strings.Cut(e.attr("className"), ",") // the assembly may follow
				t.classes[test.attr("id")] = class
			}
		}
	}
}

// result reads one result. If it has inner results, they count in its place.
func (t *trxReader) result(e element, parentName, parentID string) {
	name, id := cmp.Or(e.attr("testName"), parentName, e.name()), cmp.Or(e.attr("testId"), parentID)
	before := len(t.cases)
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
	c := failure.toCase(t.cleaner, trxState(e.word("outcome")), "the outcome is "+cmp.Or(e.attr("outcome"), "missing"), Hint{}, &t.output)
	if len(t.cases) > before {
		if trxFailed(e.word("outcome")) {
			t.claims = append(t.claims, c.Issues...)
		}
		return
	}
	c.ID, c.Seconds = name, parseClock(e.attr("duration"))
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

func (t *trxReader) summary(e element) {
	var reasons []string
	for child := range t.children() {
		if child.name() != "RunInfos" {
			continue
		}
		for info := range t.children() {
			if trxFailed(info.word("outcome")) {
				reasons = append(reasons, t.text())
			}
		}
	}
	if outcome := e.word("outcome"); trxFailed(outcome) {
		detail := t.tidy(strings.Join(reasons, "\n"))
		message := cmp.Or(gist(detail), "the run's outcome is "+e.attr("outcome")+", but no case in it failed")
		t.claims = append(t.claims, t.newIssue(worse(trxState(outcome), ScriptError), message, detail, Hint{}))
	}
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
	return sane(seconds)
}
