package change

import (
	"fmt"
	"regexp"

	"github.com/gatehouse-ci/gatehouse/gates"
	"github.com/gatehouse-ci/gatehouse/gates/report"
	"github.com/gatehouse-ci/gatehouse/internal/record"
	"github.com/gatehouse-ci/gatehouse/internal/textfmt"
)

// A findingKey is equal for two findings that may be the same one.
type findingKey struct {
	rule, file, message string
	placed              bool
	line                int
}

var numbers = regexp.MustCompile(`\b\d+\b`)

// A pairing is one way in which a finding may be one of the base's. It returns false for one that it does not take.
type pairing func(f report.Finding, lineOnBase int) (findingKey, bool)

// pairings go from the surest to the least. With the same message first, the one that is left over is the new one.
var pairings = []pairing{
	func(f report.Finding, line int) (findingKey, bool) {
		return findingKey{f.Rule, f.File, numbers.ReplaceAllString(f.Message, ""), f.Placed, line}, true
	},
	// A message may be worded anew. With no rule, as from a compiler, it is all that tells two findings apart.
	func(f report.Finding, line int) (findingKey, bool) {
		return findingKey{f.Rule, f.File, "", f.Placed, line}, f.Rule != ""
	},
	// Some tools write line 1 for a whole file, whatever stands there.
	func(f report.Finding, _ int) (findingKey, bool) {
		return findingKey{f.Rule, f.File, numbers.ReplaceAllString(f.Message, ""), f.Placed, 1}, f.Line == 1
	},
}

// PairFindings reports of each finding off the changed lines whether the base has it, and returns the rest of the
// base's. One there stands for one here. A finding that is not placed has no line to go by.
func (c *Change) PairFindings(now, base []report.Finding) (old []bool, rest []report.Finding) {
	old, used := make([]bool, len(now)), make([]bool, len(base))
	lineOf := func(f report.Finding) int {
		if !f.Placed {
			return 0
		}
		return f.Line
	}
	for _, keyOf := range pairings {
		free := map[findingKey][]int{}
		for j, f := range base {
			if key, ok := keyOf(f, lineOf(f)); ok && !used[j] {
				free[key] = append(free[key], j)
			}
		}
		for i, f := range now {
			line := lineOf(f)
			if file, changed := c.File(f.File); changed && f.Placed {
				if f.File = file.Old; line > 0 {
					line = file.OldLine(line)
				}
			}
			if key, ok := keyOf(f, line); ok && !old[i] && len(free[key]) > 0 {
				old[i], used[free[key][0]], free[key] = true, true, free[key][1:]
			}
		}
	}
	for j, f := range base {
		if !used[j] {
			rest = append(rest, f)
		}
	}
	return old, rest
}

// NotCompared has an item for each gate with findings that could not be sought on the base.
func NotCompared(rows []gates.Result) (items []record.ReviewItem) {
	for _, row := range rows {
		if row.Findings == nil || row.Verdict != gates.Passed {
			continue
		}
		if left := filter(row.Findings.Items, func(f report.Finding) bool {
			return f.Age == report.AgeUnknown && f.Level != report.LevelNote
		}); len(left) > 0 {
			items = append(items, record.ReviewItem{Kind: record.NotCompared, Gate: row.Name, Message: fmt.Sprintf(
				"The base could not be checked, so %s outside the changed files may be new.",
				textfmt.Count(len(left), "finding"))})
		}
	}
	return items
}
