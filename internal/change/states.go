package change

import (
	"iter"

	"github.com/gatehouse-ci/gatehouse/gates"
	"github.com/gatehouse-ci/gatehouse/gates/report"
)

// A TestKey finds a test again in another run of its gate. N tells apart those that share an identity, by their order.
type TestKey struct {
	Identity string
	N        int
}

// KeyedTests yields the cases of a row that are tests.
func KeyedTests(row gates.Result) iter.Seq2[TestKey, report.Case] {
	return func(yield func(TestKey, report.Case) bool) {
		seen := map[string]int{}
		for _, c := range row.Cases {
			if c.Kind != report.Test {
				continue
			}
			id := report.Identity(c.ID)
			if seen[id]++; !yield(TestKey{id, seen[id]}, c) {
				return
			}
		}
	}
}

// States says of each test that ran whether it passed, and at its first attempt.
type States map[TestKey]bool

// StatesOf returns those of a row's tests.
func StatesOf(row gates.Result) States {
	states := States{}
	for key, c := range KeyedTests(row) {
		if c.State != report.Skipped {
			states[key] = c.State == report.Passed && !c.Flaky
		}
	}
	return states
}
