package report

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"
)

// testNGReader reads testng-results.xml.
type testNGReader struct {
	*xmlReport
	// firstTest names, by class, the first <test> that ran it. Another may run it again, as in a second browser.
	firstTest map[string]string
}

// A testNGMethod is one call of a test or a configuration method.
type testNGMethod struct {
	element
	class, parameters         string
	exception, message, trace string
	output                    string
}

func readTestNG(x *xmlReport, root element) {
	r := testNGReader{xmlReport: x, firstTest: map[string]string{}}
	r.group("")
	failed := root.intAttr("failed")
	x.checkTotal(fmt.Sprintf("the report's header says failed=%d", failed), failed, x.failures(), Hint{})
}

// group reads the root, a suite, or the <test> of the given name.
func (r *testNGReader) group(test string) {
	for e := range r.children() {
		switch e.name() {
		case "suite", "test":
			r.group(e.attr("name"))
		case "class":
			r.class(e.attr("name"), test)
		}
	}
}

func (r *testNGReader) class(class, test string) {
	suffix := ""
	if first, seen := r.firstTest[class]; !seen {
		r.firstTest[class] = test
		r.budget.charge(caseCost + len(class))
	} else if first != test {
		suffix = " [" + r.shortName(test) + "]"
	}
	var (
		retried = map[string][]Issue{} // by call
		calls   []string               // of the cases from first on
		first   = len(r.cases)
	)
	for e := range r.children() {
		if e.name() != "test-method" {
			continue
		}
		m := r.method(e, class)
		switch {
		case m.lowerAttr("is-config") == "true":
			if m.lowerAttr("status") == "fail" {
				issue := m.issue(r.cleaner, ScriptError)
				issue.Message = r.cleanMessage(m.attr("name") + ", a configuration method, failed: " + issue.Message)
				r.runErrors = append(r.runErrors, issue)
			}
		case m.lowerAttr("retried") == "true":
			retried[m.call()] = append(retried[m.call()], m.issue(r.cleaner, AssertError))
		default:
			c := m.toCase(r.cleaner)
			c.ID = r.caseID(class, m.attr("name")+m.parameters+suffix)
			r.started = parseTime(m.attr("started-at"))
			r.add(c)
			calls = append(calls, m.call())
		}
	}
	for i := range r.cases[first:] { // attempts are not listed in the order in which they ran
		if c, issues := &r.cases[first+i], retried[calls[i]]; len(issues) > 0 && !c.State.Red() {
			*c = c.after(Case{ID: c.ID, State: AssertError, Issues: issues})
			delete(retried, calls[i])
		}
	}
}

// objectAddress is the end of what Java prints for an object with no toString. It differs from run to run.
var objectAddress = regexp.MustCompile(`@[0-9a-f]{4,8}\b`)

func (r *testNGReader) method(e element, class string) testNGMethod {
	m := testNGMethod{element: e, class: class}
	for child := range r.children() {
		switch child.name() {
		case "params":
			var values []string
			for range r.children() {
				if len(values) < maxListed {
					values = append(values, r.shortName(objectAddress.ReplaceAllString(r.text(), "")))
				}
			}
			m.parameters = "[" + strings.Join(values, ", ") + "]"
		case "reporter-output":
			m.output = r.text()
		case "exception":
			m.exception = child.attr("class")
			for part := range r.children() {
				if part.name() == "message" {
					m.message = r.text()
				} else {
					m.trace = r.text()
				}
			}
		}
	}
	return m
}

// call is what the attempts at one test have in common.
func (m *testNGMethod) call() string {
	return cmp.Or(m.attr("signature"), m.attr("name")) + m.parameters
}

func (m *testNGMethod) issue(cl cleaner, kind State) Issue {
	return cl.newIssue(kind, cmp.Or(m.message, m.exception, noReason), m.trace, Hint{Scope: m.class})
}

func (m *testNGMethod) toCase(cl cleaner) Case {
	c := Case{State: Passed, Seconds: parseSeconds(m.attr("duration-ms")) / 1000}
	switch m.lowerAttr("status") {
	case "pass":
	case "skip":
		c.State, c.Output = Skipped, m.message
	case "success_percentage_failure": // it failed, within the share of calls that may
		c.State, c.Output, c.ExpectedFailure = Skipped, m.message, true
	case "fail":
		c.addIssue(m.issue(cl, AssertError))
		c.explain(m.output)
	default:
		c.addIssue(cl.unknownStatus(m.attr("status"), Hint{Scope: m.class}))
	}
	return c
}
