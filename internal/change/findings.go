package change

import (
	"regexp"

	"github.com/gatehouse-ci/gatehouse/gates/report"
)

// A findingKey is equal for two findings that may be the same one.
type findingKey struct {
	rule, file, message string
	placed              bool
	line                int
}

var numbers = regexp.MustCompile(`\d+`)

// PairFindings reports of each finding off the changed lines whether the base has it. One there stands for one here.
//
// They pair off by rule, file and line, through the change. What is left may have a line that the change does not
// move, as where a tool writes line 1 for a whole file. A finding that is not placed goes by rule and file alone.
// In each case those with the same message go first, so that the one which is left over is the new one.
func (c *Change) PairFindings(now, base []report.Finding) (old []bool) {
	old, used := make([]bool, len(now)), make([]bool, len(base))
	for _, way := range []struct{ byMessage, moved bool }{{true, true}, {false, true}, {true, false}} {
		keyOf := func(f report.Finding) findingKey {
			key := findingKey{rule: f.Rule, file: f.File, placed: f.Placed}
			if way.byMessage {
				key.message = numbers.ReplaceAllString(f.Message, "")
			}
			if f.Placed {
				key.line = f.Line
			}
			return key
		}
		free := map[findingKey][]int{}
		for j, f := range base {
			if !used[j] {
				free[keyOf(f)] = append(free[keyOf(f)], j)
			}
		}
		for i, f := range now {
			if file, changed := c.File(f.File); changed && f.Placed {
				f.File = file.Old
				if way.moved && f.Line > 0 {
					f.Line = file.OldLine(f.Line)
				}
			}
			if key := keyOf(f); !old[i] && len(free[key]) > 0 {
				old[i], used[free[key][0]], free[key] = true, true, free[key][1:]
			}
		}
	}
	return old
}
