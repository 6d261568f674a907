package report

import (
	"cmp"
	"path"
	"path/filepath"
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
// It leaves the files as they are, though the result may share issues with them.
//
// Allure results in one directory that share a history are attempts at one case.
// Beside a report in another format, Allure results are taken for a second
// account of the same tests and are not counted; if only they are red, their
// issues become run errors.
//
// With reruns, a case that comes again after it was red, with the same ID and
// Part, is a further attempt. The last attempt decides, and a late pass is flaky.
func Combine(files []File, reruns bool) Tally {
	var (
		t       Tally
		allure  []*File
		counted [][]Case
		keys    []testKey
	)
	for i := range files {
		f := &files[i]
		if f.Class != Whole {
			continue
		}
		t.RunErrors = append(t.RunErrors, f.RunErrors...)
		if f.Format == Allure {
			allure = append(allure, f)
		} else {
			counted, keys = append(counted, f.Cases), f.appendKeys(keys)
		}
	}
	if len(counted) == 0 {
		t.Cases = mergeRetries(allure)
		return t
	}
	t.Cases = slices.Concat(counted...)
	if reruns {
		t.Cases = mergeReruns(t.Cases, keys)
	} else {
		t.Repeated = allPassLater(t.Cases, keys)
	}
	if !anyRed(t.Cases) {
		t.RunErrors = append(t.RunErrors, asRunErrors(mergeRetries(allure))...)
	}
	return t
}

// after returns c as the attempt that follows earlier, and so decides.
func (c Case) after(earlier Case) Case {
	failedBefore := earlier.State.Red() || earlier.Flaky || len(earlier.Issues) > 0
	c.Flaky = c.State == Passed && (c.Flaky || failedBefore)
	if c.State.Red() {
		// The deciding attempt comes first, and a worse earlier one must not contradict its state.
		kept := slices.DeleteFunc(slices.Clone(earlier.Issues), func(old Issue) bool {
			return old.Kind.severity() > c.State.severity() || slices.ContainsFunc(c.Issues, old.repeats)
		})
		c.Issues = slices.Concat(c.Issues, kept[:min(len(kept), maxEarlierIssues)])
	} else {
		c.Issues = slices.Concat(earlier.Issues, c.Issues)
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

// A testKey is what the attempts at one case have in common.
type testKey struct {
	part, id string
	unmasked uint64 // tells apart the IDs that masking made equal
}

func (f *File) appendKeys(keys []testKey) []testKey {
	for i := range f.Cases {
		keys = append(keys, testKey{f.Cases[i].Part, f.Cases[i].ID, f.maskedIDs[i]})
	}
	return keys
}

// mergeReruns works in place.
func mergeReruns(cases []Case, keys []testKey) []Case {
	failed := map[testKey]int{}
	merged := cases[:0]
	for n, c := range cases {
		key := keys[n]
		if i, ok := failed[key]; ok {
			merged[i] = c.after(merged[i])
			continue
		}
		if c.State.Red() {
			failed[key] = len(merged)
		}
		merged = append(merged, c)
	}
	return merged
}

// allPassLater reports whether there are red cases, and each passes later.
func allPassLater(cases []Case, keys []testKey) bool {
	waiting := map[testKey]bool{}
	for i := range cases {
		if c := &cases[i]; c.State.Red() {
			waiting[keys[i]] = true
		} else if c.State == Passed {
			delete(waiting, keys[i])
		}
	}
	return len(waiting) == 0 && anyRed(cases)
}

// mergeRetries makes one case of the Allure results in a directory that share a history.
func mergeRetries(results []*File) (cases []Case) {
	type history struct{ dir, id string }
	type try struct {
		attempt
		Case
	}
	var groups [][]try
	index := map[history]int{}
	for _, f := range results {
		key := history{path.Dir(filepath.ToSlash(f.Path)), f.attempt.historyID}
		for _, c := range f.Cases {
			i, ok := index[key]
			if !ok || key.id == "" {
				i, groups = len(groups), append(groups, nil)
				index[key] = i
			}
			groups[i] = append(groups[i], try{f.attempt, c})
		}
	}
	for _, tries := range groups {
		slices.SortStableFunc(tries, func(a, b try) int {
			return cmp.Or(cmp.Compare(a.start, b.start), cmp.Compare(a.stop, b.stop), a.State.severity()-b.State.severity())
		})
		c := tries[0].Case
		for _, next := range tries[1:] {
			c = next.after(c)
		}
		cases = append(cases, c)
	}
	return cases
}

// asRunErrors returns the issues of the red cases among Allure results that are not counted.
func asRunErrors(cases []Case) (issues []Issue) {
	for _, c := range cases {
		if !c.State.Red() {
			continue
		}
		issue := Issue{Kind: c.State, Message: "no reason given"}
		if len(c.Issues) > 0 {
			issue = c.Issues[0]
		}
		issue.Message = cutMessage(c.ID + " is red in the Allure results only: " + issue.Message)
		issues = append(issues, issue)
	}
	return issues
}
