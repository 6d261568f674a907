package report

import (
	"cmp"
	"fmt"
	"strings"
	"time"
)

// isRobotRoot tells Robot Framework's output from the description of a robot in URDF, which has the same root.
func isRobotRoot(root element) bool {
	return root.name() == "robot" && root.attr("name") == "" && root.attr("xmlns:xacro") == ""
}

// A robotStatus is how a suite, a test or a keyword ended.
type robotStatus struct {
	word, message  string
	start, seconds float64
}

func readRobot(x *xmlReport, _ element) {
	for e := range x.children() {
		switch e.name() {
		case "suite":
			readRobotSuite(x, e, "")
		case "statistics":
			checkRobotStatistics(x)
		}
	}
}

func readRobotSuite(x *xmlReport, suite element, parent string) {
	name, source := x.shortName(strings.TrimPrefix(parent+"."+suite.attr("name"), ".")), suite.attr("source")
	first, before := len(x.cases), x.failures()
	var status, teardown robotStatus
	for e := range x.children() {
		switch {
		case e.name() == "suite":
			readRobotSuite(x, e, name)
		case e.name() == "test":
			readRobotTest(x, e, name, source)
		case e.name() == "kw" && e.lowerAttr("type") == "teardown":
			teardown = findRobotStatus(x)
		case e.name() == "status":
			status = readRobotStatus(x, e)
		}
	}
	if teardown.word == "fail" { // the tests were written before it ran, and Robot counts them as failed
		message := "the teardown of " + name + " failed: " + cmp.Or(teardown.message, status.message, noReason)
		for i := first; i < len(x.cases) && !x.budget.exceeded; i++ {
			if c := &x.cases[i]; c.State == Passed {
				c.Flaky = false
				c.addIssue(x.newIssue(AssertError, message, "", Hint{File: source}))
				x.redCases++
			}
		}
	}
	if parent == "" && status.word == "fail" && x.failures() == before {
		message := name + " failed outside its tests: " + cmp.Or(status.message, noReason)
		x.statedFailures = append(x.statedFailures, x.newIssue(ScriptError, message, "", Hint{File: source}))
	}
}

func readRobotTest(x *xmlReport, test element, suite, source string) {
	status := findRobotStatus(x)
	c := Case{ID: x.caseID(suite, test.attr("name")), State: Passed, Seconds: status.seconds}
	hint := Hint{File: source, Line: test.intAttr("line")}
	switch status.word {
	case "pass": // "rebot --merge" notes the outcome that a rerun replaced
		c.Flaky = strings.Contains(status.message, `Old status:</span> <span class="fail">`)
	case "skip":
		c.State, c.Output = Skipped, status.message
	case "fail":
		c.addIssue(x.newIssue(AssertError, status.message, "", hint))
		c.explain("")
	default:
		c.addIssue(x.unknownStatus(status.word, hint))
	}
	x.started = status.start
	x.add(c)
}

// findRobotStatus reads the element just opened, and returns its own status and not that of a keyword in it.
func findRobotStatus(x *xmlReport) (status robotStatus) {
	for e := range x.children() {
		if e.name() == "status" {
			status = readRobotStatus(x, e)
		}
	}
	return status
}

func readRobotStatus(x *xmlReport, e element) robotStatus {
	s := robotStatus{
		word:    e.lowerAttr("status"),
		start:   parseTime(e.attr("start")),
		seconds: parseSeconds(e.attr("elapsed")),
	}
	const layout = "20060102 15:04:05" // before version 7
	if start, err := time.Parse(layout, e.attr("starttime")); err == nil {
		end, _ := time.Parse(layout, e.attr("endtime")) // if there is none, validSeconds makes the time 0
		s.start, s.seconds = float64(start.UnixMilli()), validSeconds(end.Sub(start).Seconds())
	}
	s.message = x.text()
	return s
}

func checkRobotStatistics(x *xmlReport) {
	failed := 0
	for e := range x.children() {
		if e.name() == "total" {
			for stat := range x.children() {
				failed = max(failed, stat.intAttr("fail"))
			}
		}
	}
	x.checkTotal(fmt.Sprintf("the report's statistics say fail=%d", failed), failed, x.failures(), Hint{})
}
