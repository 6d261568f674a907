package report

import (
	"cmp"
	"fmt"
	"strings"
)

// A collector gathers the cases and failures of a report in JSON or in lines.
type collector struct {
	cases     []Case
	runErrors []Issue
	// unexplained are failures that no case accounts for: see [File.addUnexplained].
	unexplained []Issue
	// redCases is how many of the cases were red when they were added.
	redCases int
	starts   startTimes
}

// collect adds a case that began at start, in Unix milliseconds or 0. It returns errCases past the limit.
func (l *collector) collect(b *budget, c Case, start float64) error {
	if len(l.cases) == maxCases {
		return errCases
	}
	if c.State.Red() {
		l.redCases++
	}
	l.starts.set(len(l.cases), start)
	l.cases = b.appendCase(l.cases, c)
	return nil
}

// failures is how many failures have been found so far, in cases and outside them.
func (l *collector) failures() int { return l.redCases + len(l.runErrors) + len(l.unexplained) }

// file returns what was collected, or a malformed file if err is not nil.
func (l *collector) file(format Format, err error) File {
	if err != nil {
		return malformed(format, err)
	}
	f := File{Class: Whole, Format: format, Cases: l.cases, RunErrors: l.runErrors}
	f.attempt.caseStarts = l.starts
	f.addUnexplained(l.unexplained...)
	return f
}

// A jsonReport gathers what one JSON document holds.
type jsonReport struct {
	*jsonWalker
	collector
}

func (r *jsonReport) add(c Case, start float64) {
	if err := r.collect(r.budget, c, start); err != nil {
		r.err = err
	}
}

// checkTotal compares the number of failures that a field of the report states with the number found.
func (r *jsonReport) checkTotal(field string, stated looseNumber, found int) {
	if stated.count() > found {
		header := fmt.Sprintf("the report says that %s is %d", field, stated.count())
		r.unexplained = append(r.unexplained, r.missingFailures(header, found, Hint{}))
	}
}

// maxNamedDepth is how many levels of nested groups give their names to an ID.
const maxNamedDepth = 16

// prefixIDs puts the name of a group before the IDs of its cases: "outer > inner::test".
func (cl cleaner) prefixIDs(cases []Case, group string) {
	if group = cl.plainName(group); group == "" {
		return
	}
	for i := 0; i < len(cases) && !cl.budget.exceeded; i++ {
		separator := "::"
		if strings.Contains(cases[i].ID, separator) {
			separator = " > "
		}
		cases[i].ID = cl.shortName(group + separator + cases[i].ID)
		cl.budget.charge(len(group) + len(separator))
	}
}

// setHints completes the hints of cases whose file or line the report gives only after them.
func setHints(cases []Case, set func(*Hint)) {
	for i := range cases {
		for k := range cases[i].Issues {
			set(&cases[i].Issues[k].Hint)
		}
	}
}

// unknownStatus returns the issue for a case whose status its format does not define.
func (cl cleaner) unknownStatus(status string, hint Hint) Issue {
	return cl.newIssue(ScriptError, "the status is "+cmp.Or(status, "missing"), "", hint)
}

// Messages that several formats need.
const (
	noReason       = "the report gives no reason"
	skippedOnRetry = "the test failed, and was skipped on its retry"
	interruptedRun = "the run was interrupted, so more tests may have been due"
)
