package report

import (
	"fmt"
	"slices"
)

// A Tally is what the reports of one run hold, taken together.
type Tally struct {
	Cases     []Case
	RunErrors []Issue
	// Repeated says that reruns were not asked for, yet every red case
	// passes later under the same ID: the sign of a runner that repeats failed tests.
	Repeated bool
}

// Combine joins the cases and run errors of the [Whole] files, in their order.
// It leaves the files as they are, though the result may share cases and issues with them.
//
// Many runners write one run in several formats, so within a Part only one group of formats is
// counted: JUnit, TRX, xUnit.net, NUnit, CTRF and Go's events; failing those, Allure results; failing
// those, all others. If only files that are not counted have red cases, those become run errors.
//
// Allure results in one directory that share a history and parameters are attempts at one case.
// With reruns, so is a case that comes again after it was red, with the same [Identity] and Part. Attempts are
// ordered by the times in the reports, then by path, with numbers compared as numbers. The last attempt
// that was not skipped decides, and a late pass is flaky.
func Combine(files []File, reruns bool) Tally {
	var (
		t                  Tally
		counted, uncounted []*File
		best               = bestRanks(files)
	)
	for i := range files {
		f := &files[i]
		if f.Class != Whole {
			continue
		}
		t.RunErrors = append(t.RunErrors, f.RunErrors...)
		if rank(f.Format) == best[f.part()] {
			counted = append(counted, f)
		} else {
			uncounted = append(uncounted, f)
		}
	}
	joined := join(counted, reruns)
	t.Cases, t.Repeated, t.RunErrors = joined.Cases, joined.Repeated, append(t.RunErrors, joined.RunErrors...)
	if !anyRed(t.Cases) {
		t.RunErrors = append(t.RunErrors, failuresOnlyIn(uncounted, reruns)...)
	}
	t.RunErrors = firstRunErrors(t.RunErrors, 10*maxRunErrors)
	return t
}

// rank returns the priority of a format. Only the files with the lowest rank in a part are counted.
func rank(format Format) int {
	switch {
	case format.secondary():
		return 2
	case format == formatAllure:
		return 1
	}
	return 0
}

// bestRanks returns the rank that is counted in each part.
func bestRanks(files []File) map[string]int {
	best := map[string]int{}
	for i := range files {
		f := &files[i]
		if r, seen := best[f.part()]; f.Class == Whole && (!seen || rank(f.Format) < r) {
			best[f.part()] = rank(f.Format)
		}
	}
	return best
}

// part names the part of a split gate that wrote the file.
func (f *File) part() string {
	if len(f.Cases) == 0 {
		return ""
	}
	return f.Cases[0].Part
}

// join puts the cases of files together. The run errors are those that only show then, and not the files' own.
func join(files []*File, reruns bool) (t Tally) {
	var allure, others []*File
	for _, f := range files {
		if f.Format == formatAllure {
			allure = append(allure, f)
		} else {
			others = append(others, f)
		}
	}
	if h := newHistory(others); reruns {
		t.Cases, t.RunErrors = h.merge()
	} else {
		t.Cases, t.Repeated = allCases(others), h.allPassLater()
	}
	if t.Cases = append(t.Cases, mergeAllureRetries(allure)...); !anyRed(t.Cases) {
		for _, f := range others {
			t.RunErrors = append(t.RunErrors, f.attempt.unexplained...)
		}
	}
	return t
}

func allCases(files []*File) []Case {
	lists := make([][]Case, len(files))
	for i, f := range files {
		lists[i] = f.Cases
	}
	if len(lists) == 1 {
		return slices.Clip(lists[0]) // a copy would double the memory that a large report takes
	}
	return slices.Concat(lists...)
}

// failuresOnlyIn returns a run error for each failure in the files, which are those that are not counted.
func failuresOnlyIn(files []*File, reruns bool) (issues []Issue) {
	var seen []Format
	for _, first := range files {
		if slices.Contains(seen, first.Format) {
			continue
		}
		seen = append(seen, first.Format)
		where := "the " + string(first.Format) + " report"
		if first.Format == formatAllure {
			where = "the Allure results"
		}
		sameFormat := slices.DeleteFunc(slices.Clone(files), func(f *File) bool { return f.Format != first.Format })
		t := join(sameFormat, reruns)
		for _, c := range t.Cases {
			if c.State.Red() {
				issue := Issue{Kind: c.State, Message: "no reason given"}
				if len(c.Issues) > 0 {
					issue = c.Issues[0]
				}
				issue.Message = cutMessage(fmt.Sprintf("%s is red in %s only: %s", c.ID, where, issue.Message))
				issues = append(issues, issue)
			}
		}
		issues = append(issues, t.RunErrors...)
	}
	return issues
}
