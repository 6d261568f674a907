package trial

import (
	"slices"
	"strings"

	"github.com/gatehouse-ci/gatehouse/gates/report"
	"github.com/gatehouse-ci/gatehouse/internal/change"
	"github.com/gatehouse-ci/gatehouse/internal/evidence/logscan"
	"github.com/gatehouse-ci/gatehouse/internal/textfmt"
)

// A test is one that failed in a run.
type test struct {
	report.Case
	key change.TestKey
	// sharers counts that run's tests of its identity, and redSharers those of them that failed.
	sharers, redSharers int
}

// redTests returns the tests that failed.
func (r result) redTests() (red []test) {
	all, failed := map[string]int{}, map[string]int{}
	for key, c := range change.KeyedTests(r.Result) {
		if all[key.Identity]++; c.State.Red() {
			red = append(red, test{Case: c, key: key})
			failed[key.Identity]++
		}
	}
	for i, c := range red {
		red[i].sharers, red[i].redSharers = all[c.key.Identity], failed[c.key.Identity]
	}
	return red
}

func (r result) states() change.States { return change.StatesOf(r.Result) }

// keys returns those that the test may have in another run. A runner need not keep its order,
// so that is relied on only where several tests of one identity failed.
func (c test) keys() (keys []change.TestKey) {
	if c.redSharers > 1 {
		return []change.TestKey{c.key}
	}
	for n := range c.sharers {
		keys = append(keys, change.TestKey{Identity: c.key.Identity, N: n + 1})
	}
	return keys
}

// passesIn reports whether the test ran and passed in another run.
func (c test) passesIn(states change.States) bool {
	ran := slices.DeleteFunc(c.keys(), func(key change.TestKey) bool {
		_, ran := states[key]
		return !ran
	})
	return len(ran) > 0 && !slices.ContainsFunc(ran, func(key change.TestKey) bool { return !states[key] })
}

// failure says in a line how the test failed.
func (c test) failure() string {
	if len(c.Issues) == 0 {
		return string(c.State)
	}
	return strings.TrimSuffix(textfmt.Line(logscan.Cause(c.Issues[0]), 200), ".")
}
