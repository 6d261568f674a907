package report

import (
	"regexp"
	"slices"
	"strings"
)

// volatile matches what differs in a test's name from run to run: a UUID, and the address in the default text of an
// object. A number that could as well be a constant, such as 0xdeadbeef, needs the words of an address before it.
var volatile = regexp.MustCompile(`(?i)` +
	`[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}` +
	`|@[0-9a-f]{5,8}\b` + // Java
	`|(?: at |[:@] ?)0x[0-9a-f]{6,16}\b` + // Python, Ruby, C++
	`|\b0x(?:0000)?[0-9a-f]{9,12}\b`) // any pointer of a 64-bit process

// Identity returns what a test's ID has in common with the same test's in another run.
// Tests that share an identity are counted, and never merged.
func Identity(id string) string {
	if !strings.Contains(id, "@") && !strings.Contains(id, "0x") && strings.Count(id, "-") < 4 {
		return id // as nearly all do, and the expression is slow
	}
	return volatile.ReplaceAllLiteralString(id, "\x00")
}

// Pair returns, for each ID of old, the index of the same test in now, or -1. Each is used once.
// Equal IDs pair off first, and then those of one [Identity], each in their order.
func Pair(old, now []string) []int {
	pairs, used := slices.Repeat([]int{-1}, len(old)), make([]bool, len(now))
	for _, keyOf := range []func(string) string{func(id string) string { return id }, Identity} {
		free := map[string][]int{}
		for j, id := range now {
			if !used[j] {
				key := keyOf(id)
				free[key] = append(free[key], j)
			}
		}
		for i, id := range old {
			if pairs[i] >= 0 {
				continue
			}
			if key := keyOf(id); len(free[key]) > 0 {
				pairs[i], free[key] = free[key][0], free[key][1:]
				used[pairs[i]] = true
			}
		}
	}
	return pairs
}

// IDs lists the IDs of cases.
func IDs(cases []Case) []string {
	ids := make([]string, len(cases))
	for i := range cases {
		ids[i] = cases[i].ID
	}
	return ids
}

// Retry returns the cases of a whole run together with those of the runs before it, by the rule for reruns:
// a test that failed stays failed until it runs and passes. unproven names the failed tests that the last run
// skipped or lacks, and dropped the other tests that it lacks.
func Retry(earlier, last []Case) (cases []Case, unproven, dropped []string) {
	cases = slices.Clone(last)
	for i, j := range Pair(IDs(earlier), IDs(last)) {
		old := earlier[i]
		if j >= 0 {
			cases[j] = last[j].after(old)
		} else {
			cases = append(cases, old)
		}
		switch {
		case old.State.Red() && (j < 0 || last[j].State == Skipped):
			unproven = append(unproven, old.ID)
		case j < 0:
			dropped = append(dropped, old.ID)
		}
	}
	return cases, unproven, dropped
}
