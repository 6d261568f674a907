package report

import (
	"cmp"
	"slices"
	"strings"
	"time"
)

// An attempt is what a file says of the run that it records, for [Combine] to weigh against other runs.
type attempt struct {
	// start and stop are in Unix milliseconds, or 0 if the file does not say.
	start, stop float64
	// caseStarts holds the start of each case, if the file gives any.
	caseStarts startTimes
	// unexplained are failures that the report states and none of its cases accounts for, though some are red.
	// They become run errors if reruns turn those cases green.
	unexplained []Issue
	// historyID is what the Allure results of one test share.
	historyID string
}

// startTimes holds Unix milliseconds by the index of a case. It is no longer than it has to be.
type startTimes []float64

func (s *startTimes) set(index int, start float64) {
	if start > 0 || index < len(*s) {
		*s = append(*s, make(startTimes, max(0, index+1-len(*s)))...)
		(*s)[index] = start
	}
}

func (s *startTimes) at(index int) float64 {
	if index < len(*s) {
		return (*s)[index]
	}
	return 0
}

// parseTime returns a date and time in the style of ISO 8601 as Unix milliseconds, or 0 if s is none.
// A time without a zone is taken as UTC.
func parseTime(s string) float64 {
	if len(s) < len(time.DateTime) {
		return 0
	}
	s = s[:len(time.DateOnly)] + "T" + strings.TrimLeft(s[len(time.DateOnly):], "T ")
	for _, zone := range []string{"Z07:00", "", "Z0700", " Z0700", " MST"} {
		if t, err := time.Parse("2006-01-02T15:04:05"+zone, s); err == nil {
			return max(float64(t.UnixMicro())/1000, 0)
		}
	}
	return 0
}

// addUnexplained records failures that no case accounts for. If a case is red they are held back,
// since they would only repeat that the run failed.
func (f *File) addUnexplained(issues ...Issue) {
	if anyRed(f.Cases) {
		f.attempt.unexplained = append(f.attempt.unexplained, issues...)
	} else {
		f.RunErrors = append(f.RunErrors, issues...)
	}
}

// after returns c merged with the earlier attempts at the same test. A pass after a failure is flaky.
func (c Case) after(earlier Case) Case {
	failedBefore := earlier.State.Red() || earlier.Flaky || len(earlier.Issues) > 0
	if c.State == Skipped && failedBefore {
		return earlier // an attempt that did not run changes nothing
	}
	c.Flaky = c.State == Passed && (c.Flaky || failedBefore)
	old := earlier.Issues[:min(len(earlier.Issues), maxEarlierIssues)]
	if c.State.Red() {
		// The deciding attempt comes first, and a worse earlier one must not contradict its state.
		c.Issues = slices.Concat(c.Issues, slices.DeleteFunc(slices.Clone(old), func(i Issue) bool {
			return i.Kind.severity() > c.State.severity() || slices.ContainsFunc(c.Issues, i.repeats)
		}))
	} else {
		c.Issues = slices.Concat(old, c.Issues)
	}
	if c.Flaky {
		c.Output = cmp.Or(earlier.Output, c.Output)
	}
	return c
}

// maxEarlierIssues bounds what a case carries along from attempt to attempt.
const maxEarlierIssues = 100

func (i Issue) repeats(other Issue) bool {
	return i.Kind == other.Kind && i.Message == other.Message && i.File == other.File && i.Line == other.Line
}
