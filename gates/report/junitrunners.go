package report

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// This file holds what single runners mean by the JUnit that they write.

// markJestTodos finds the todos of the suite just read, which has surplus more cases than its header says.
// jest-junit writes a todo as an empty case that took no time, and leaves it out of the header.
// A quick test that passed looks the same, so the number of todos is certain but not always their names.
func (j *junitReader) markJestTodos(suite element, surplus int) {
	_, hasHost := suite.lookup("hostname")
	jest := j.title == "jest tests" || suite.attr("timestamp") != "" && suite.attr("skipped") != "" && !hasHost
	if !jest && suite.intAttr("tests") > 0 {
		return
	}
	for _, i := range j.zeroTimeCases[max(0, len(j.zeroTimeCases)-surplus):] {
		j.cases[i].State, j.cases[i].Output = Skipped, "todo"
	}
}

// mergePytestAttempts merges the retries in the suite just read, whose cases start at first.
// It reports whether there were any.
// pytest's rerun plugins write a failed attempt as a case with no outcome, and the header counts the test once.
func (j *junitReader) mergePytestAttempts(suite element, first, surplus int) bool {
	pytest := suite.attr("name") == "pytest" || j.title == "pytest tests"
	if !pytest && suite.attr("hostname") == "" || !j.budget.charge(entryCost*(len(j.cases)-first)) {
		return false
	}
	last := map[string]int{}
	for i := first; i < len(j.cases); i++ {
		last[j.cases[i].ID] = i
	}
	isAttempt := func(i int) bool { return j.cases[i].State == Passed && last[j.cases[i].ID] != i }
	attempts := 0
	for i := first; i < len(j.cases); i++ {
		if isAttempt(i) {
			attempts++
		}
	}
	if attempts == 0 || attempts > surplus || !pytest && attempts < surplus {
		return false
	}
	kept := first
	for i := first; i < len(j.cases); i++ {
		if !isAttempt(i) {
			j.starts.set(kept, j.starts.at(i))
			j.cases[kept] = j.cases[i]
			kept++
			continue
		}
		switch final := &j.cases[last[j.cases[i].ID]]; {
		case final.State == Passed:
			final.Flaky = true
		case final.State == Skipped && !final.ExpectedFailure:
			final.addIssue(j.newIssue(AssertError, "the test failed, and was skipped on its rerun", "", Hint{}))
		}
	}
	j.cases = j.cases[:kept]
	clear(j.failed)
	return true
}

// nodeTotals are the comments with which Node's runner ends a report.
// They alone show a test that fails after its subtests passed.
type nodeTotals struct {
	begun  bool
	failed int
}

func (j *junitReader) nodeComment(text string) {
	name, value, _ := strings.Cut(text, " ")
	n, err := strconv.ParseUint(value, 10, 28)
	switch {
	case err != nil || j.depth() > 1:
	case name == "tests" || name == "pass":
		j.node = nodeTotals{begun: true}
	case j.node.begun && (name == "fail" || name == "cancelled"):
		j.node.failed += int(n)
	}
}

func (j *junitReader) checkNodeTotals() {
	if j.node.failed > 0 && j.failures() == 0 {
		header := fmt.Sprintf("the report's closing comments say that %d failed or were cancelled", j.node.failed)
		j.runErrors = append(j.runErrors, j.missingFailures(header, 0, Hint{}))
	}
}

// A hostSpan says that the cases from an index on ran on one host.
type hostSpan struct {
	from int
	host string
}

// addHostsToIDs adds the host to an ID that occurs on several. Playwright puts
// its browser there, and a pass in one browser is no rerun of a failure in another.
func (j *junitReader) addHostsToIDs() {
	if len(j.hosts) < 2 || !j.budget.charge(entryCost*len(j.cases)) {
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
		if shared[c.ID] && host != "" && j.budget.charge(len(c.ID)+len(host)) {
			c.ID += " [" + host + "]"
		}
	})
}
