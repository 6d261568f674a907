package page

import (
	"github.com/gatehouse-ci/gatehouse/internal/record"
	"github.com/gatehouse-ci/gatehouse/internal/render/view"
)

// A guard is what a change weakened, and the tests that it only moved or renamed.
type guard struct {
	Base     string
	Accepted []record.Acceptance
	Weakened excerpt[view.Weakening]
	Moves    excerpt[string]
}

// newGuard returns nil if the guard found nothing to show.
func newGuard(g view.Guard) *guard {
	if len(g.Weakenings)+len(g.Moves) == 0 {
		return nil
	}
	return &guard{g.Base, g.Accepted, excerptOf(g.Weakenings), excerptOf(g.Moves)}
}
