package page

import "github.com/gatehouse-ci/gatehouse/internal/record"

// A guard is what a change weakened, and the tests that it only moved or renamed.
type guard struct {
	Base            string
	Accepted        []record.Acceptance
	Weakened, Moves excerpt[string]
}

// Guard returns nil if the guard found nothing to show.
func (r run) Guard() *guard {
	c := r.Change
	if c == nil || len(c.Weakened)+len(c.Moved)+len(c.Renamed) == 0 {
		return nil
	}
	return &guard{c.Base, c.Accepted, excerptOf(c.Weakenings()), excerptOf(c.Moves())}
}
