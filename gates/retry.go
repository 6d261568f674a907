package gates

import (
	"slices"

	"github.com/gatehouse-ci/gatehouse/gates/report"
)

// worthRetrying reports whether an attempt ended in one of the two ways that another attempt could make good.
func worthRetrying(g rules, a attempt) bool {
	_, reason, _ := decide(g, a)
	return reason == ReasonTestsFailed || reason == ReasonNonzeroExit
}

// A retried is what earlier attempts add to the facts of the last.
type retried struct {
	// attempts is 0 if no runner ran.
	attempts int
	// unproven names the tests that failed earlier, and that the last attempt skipped or lacks.
	unproven []string
	// dropped names the other tests that only earlier attempts have.
	dropped []string
}

// after returns the facts of an attempt together with those of the ones before it.
// A test that failed stays failed until an attempt runs it and it passes.
func (a attempt) after(earlier attempt) attempt {
	a.attempts, a.files = earlier.attempts+1, slices.Concat(earlier.files, a.files)
	a.unproven, a.dropped = nil, nil
	cases := slices.Clone(a.found.Cases)
	unmatched := map[string][]int{} // tests of one name pair off in their order
	for i, c := range cases {
		unmatched[c.ID] = append(unmatched[c.ID], i)
	}
	for _, old := range earlier.found.Cases {
		same := unmatched[old.ID]
		if len(same) == 0 {
			cases = append(cases, old)
			if old.State.Red() {
				a.unproven = append(a.unproven, old.ID)
			} else {
				a.dropped = append(a.dropped, old.ID)
			}
			continue
		}
		unmatched[old.ID] = same[1:]
		switch now := &cases[same[0]]; {
		case now.State == report.Skipped && old.State.Red():
			*now, a.unproven = old, append(a.unproven, old.ID)
		case now.State == report.Passed && (old.State.Red() || old.Flaky):
			now.Flaky, now.Issues, now.Output = true, slices.Concat(old.Issues, now.Issues), old.Output
		}
	}
	a.found.Cases, a.found.Counts = cases, report.Count(cases)
	a.found.Counted = a.found.Counted || earlier.found.Counted
	a.found.Coverage = report.JoinCoverage(earlier.found.Coverage, a.found.Coverage)
	return a
}
