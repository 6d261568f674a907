package report

import (
	"slices"
	"strings"
)

// State is how a case ended: passed, skipped, or the kind of its worst issue.
type State string

// The states of a case. The last four are also the kinds of issue, mildest first.
const (
	Passed       State = "passed"
	Skipped      State = "skipped"
	AssertError  State = "assert_error"  // a check did not hold
	ScriptError  State = "script_error"  // any error that is not one of the others
	TimeoutError State = "timeout_error" // a deadline ended it
	SystemError  State = "system_error"  // it never returned a result
)

// Red reports whether the state is a failure or an error.
func (s State) Red() bool { return s != Passed && s != Skipped }

// severity orders states from passed to the worst kind of issue.
func (s State) severity() int {
	return slices.Index([]State{Passed, Skipped, AssertError, ScriptError, TimeoutError, SystemError}, s)
}

func worse(a, b State) State {
	if b.severity() > a.severity() {
		return b
	}
	return a
}

// Kind says whether a case is a test, or only holds the place of tests that did not run.
type Kind string

// The kinds of case. All but a test are red.
const (
	Test      Kind = ""
	NotLoaded Kind = "not_loaded" // a test file that the runner could not load
	StandIn   Kind = "stand_in"   // a class that could not be set up, or a part that overran or left no report
)

// KindOf recognises the entries that runners write in place of tests. [Read] gives every case its kind by it.
func KindOf(c *Case) Kind {
	if !c.State.Red() {
		return Test
	}
	pytest := len(c.Issues) > 0 && c.Issues[0].Message == "collection failure"
	switch {
	case c.State == ScriptError && (pytest || hasAnyPrefix(c.ID, unittestLoadError, jestLoadError)):
		return NotLoaded
	case strings.HasSuffix(c.ID, junitSetupError):
		return StandIn
	}
	return Test
}

const (
	unittestLoadError = "unittest.loader._FailedTest"
	jestLoadError     = "Test suite failed to run"
	junitSetupError   = "::initializationError"
)

// A Case is one test.
type Case struct {
	ID              string  `json:"id"`
	Kind            Kind    `json:"kind,omitempty"`
	State           State   `json:"state"`
	Seconds         float64 `json:"seconds"`
	Flaky           bool    `json:"flaky,omitempty"`
	ExpectedFailure bool    `json:"expected_failure,omitempty"`
	// Selector is how the runner's command line names a red case, where that is known and differs from ID.
	Selector string `json:"selector,omitempty"`
	// Args is the same as separate arguments. It is not masked, and must never be shown.
	Args []string `json:"-"`
	// Part names the part of a split gate that ran the case.
	Part string `json:"part,omitempty"`
	// Issues holds all that went wrong; for a flaky case, in its earlier attempts.
	Issues []Issue `json:"issues,omitempty"`
	// Output is what a red or flaky case printed, or why a case was skipped.
	Output string `json:"output,omitempty"`
}

// addIssue adds an issue to the case, whose state is that of its worst issue.
func (c *Case) addIssue(issue Issue) {
	c.Issues = append(c.Issues, issue)
	c.State = worse(c.State, issue.Kind)
}

func anyRed(cases []Case) bool {
	return slices.ContainsFunc(cases, func(c Case) bool { return c.State.Red() })
}

// An Issue is one thing that went wrong, in a case or in the run around the cases.
type Issue struct {
	Kind    State  `json:"kind"`
	Message string `json:"message"`
	// Detail is the stack trace or the long form of the message.
	Detail string `json:"detail,omitempty"`
	// File is relative to the repository. Readers leave File and Line empty,
	// since only a caller that has the repository can tell that the file exists.
	File string `json:"file,omitempty"`
	Line int    `json:"line,omitempty"`
	// Hint is what File and Line are worked out from.
	Hint Hint `json:"-"`
}

// A Hint is what a report says about the place of an issue, apart from the
// issue's text. It is spelled as the runner spelled it, and is unchecked.
type Hint struct {
	// Scope is the class, module or Go package of the test.
	Scope string
	// File and Line are where the test is defined or, if Exact, where it failed.
	File  string
	Line  int
	Exact bool
}

// Counts adds up cases. Total is Passed + Failed + Errored + Skipped, and Flaky is a part of Passed.
type Counts struct {
	Total   int `json:"total"`
	Passed  int `json:"passed"`
	Failed  int `json:"failed"`
	Errored int `json:"errored"`
	Skipped int `json:"skipped"`
	Flaky   int `json:"flaky"`
}

// Count adds up cases by their state.
func Count(cases []Case) Counts {
	n := Counts{Total: len(cases)}
	for i := range cases {
		switch c := &cases[i]; c.State {
		case Passed:
			n.Passed++
			if c.Flaky {
				n.Flaky++
			}
		case Skipped:
			n.Skipped++
		case AssertError:
			n.Failed++
		default:
			n.Errored++
		}
	}
	return n
}

// Plus returns the sum of n and m.
func (n Counts) Plus(m Counts) Counts {
	return Counts{
		Total: n.Total + m.Total, Passed: n.Passed + m.Passed, Failed: n.Failed + m.Failed,
		Errored: n.Errored + m.Errored, Skipped: n.Skipped + m.Skipped, Flaky: n.Flaky + m.Flaky,
	}
}
