package trial

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/gatehouse-ci/gatehouse/gates"
	"github.com/gatehouse-ci/gatehouse/gates/report"
	"github.com/gatehouse-ci/gatehouse/internal/change"
	"github.com/gatehouse-ci/gatehouse/internal/evidence/locate"
	"github.com/gatehouse-ci/gatehouse/internal/manifest/command"
	"github.com/gatehouse-ci/gatehouse/internal/textfmt"
)

const (
	// A search may take searchTimes the gate's own time, or leastSearch if that is more.
	searchTimes = 3
	leastSearch = 2 * time.Minute
	// mostSelected is how many tests are named on a command line.
	mostSelected = 100
)

// A cause is some hunks, and the old tests that pass once those are taken back.
type cause struct {
	hunks []change.Hunk
	tests []test
}

func (c cause) String() string {
	places := make([]string, len(c.hunks))
	for i, h := range c.hunks {
		places[i] = h.String()
	}
	return textfmt.List(places, 3, ", ")
}

// A search runs old tests that fail, with one set of hunks after another taken back. Its first error sticks.
type search struct {
	*testsTrial
	broken []test
	// tried holds, for each set, which tests passed.
	tried map[string]change.States
	err   error
}

// findCauses seeks the hunks that broke each test, and notes the tests for which it finds none.
func (t *testsTrial) findCauses(ctx context.Context, broken []test) (causes []cause, _ error) {
	defer t.announce(t.gate.Name, "seeking the edit that broke "+textfmt.Count(len(broken), "old test"))()
	limit := max(searchTimes*t.took, leastSearch)
	bounded, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	s := &search{testsTrial: t, broken: broken, tried: map[string]change.States{}}
	for _, c := range broken {
		hunks, found := s.causeOf(bounded, c)
		at := slices.IndexFunc(causes, func(known cause) bool { return slices.Equal(known.hunks, hunks) })
		switch {
		case found && at >= 0:
			causes[at].tests = append(causes[at].tests, c)
		case found:
			causes = append(causes, cause{hunks, []test{c}})
		case s.err == nil:
			notCompared(t.outcome, c.ID, "The base's %s fails, and not for an edit to code: %s.", c.ID, c.failure())
		case bounded.Err() != nil && ctx.Err() == nil:
			notCompared(t.outcome, c.ID, "The base's %s fails on the new code, and in %s it was not found why: %s.",
				c.ID, textfmt.Duration(limit), c.failure())
		default:
			return nil, s.err
		}
	}
	return causes, nil
}

// causeOf returns as few hunks as make a test pass when they are taken back.
func (s *search) causeOf(ctx context.Context, c test) (_ []change.Hunk, found bool) {
	unknown := false
	mends := func(set []int) bool {
		states, known := s.statesWithout(ctx, set)
		unknown = unknown || !known
		return c.passesIn(states)
	}
	all := make([]int, len(s.hunks))
	for i := range all {
		all[i] = i
	}
	if !mends(all) && s.err == nil && s.selecting(s.broken) != nil { // it may need a test that runs before it
		s.needsAll = true
		clear(s.tried)
	}
	if !mends(all) {
		return nil, false
	}
	set := smallest(nil, all, mends)
	if !mends(set) { // the hunks depend on each other in a way that halving cannot follow
		set = all
	}
	return s.pick(set), !unknown
}

// smallest returns a part of candidates that mends a test together with kept, given that all of them do.
func smallest(kept, candidates []int, mends func([]int) bool) []int {
	if len(candidates) == 1 {
		return candidates
	}
	a, b := candidates[:len(candidates)/2], candidates[len(candidates)/2:]
	for _, half := range [][]int{a, b} {
		if mends(slices.Concat(kept, half)) {
			return smallest(kept, half, mends)
		}
	}
	ofA := smallest(slices.Concat(kept, b), a, mends)
	return slices.Concat(ofA, smallest(slices.Concat(kept, ofA), b, mends))
}

func (s *search) pick(set []int) (hunks []change.Hunk) {
	for _, i := range slices.Sorted(slices.Values(set)) {
		hunks = append(hunks, s.hunks[i])
	}
	return hunks
}

// statesWithout returns which tests pass with a set of hunks taken back, unless an error keeps that from being known.
func (s *search) statesWithout(ctx context.Context, set []int) (_ change.States, known bool) {
	key := fmt.Sprint(slices.Sorted(slices.Values(set)))
	if states, known := s.tried[key]; known || s.err != nil {
		return states, known
	}
	hunks := s.pick(set)
	old, err := s.runOld(ctx, "the base's tests, without "+cause{hunks: hunks}.String(), hunks, s.selecting(s.broken))
	if err != nil {
		s.err = err
		return nil, false
	}
	s.tried[key] = old.states()
	return s.tried[key], true
}

// selecting returns the arguments that have the gate run only some tests, or nil if it has to run all.
func (t *testsTrial) selecting(tests []test) []string {
	sharesID := func(c test) bool { return c.sharers > 1 } // among fewer, it would have another key
	if t.needsAll || !takesSelectors(t.gate) || len(tests) > mostSelected || slices.ContainsFunc(tests, sharesID) {
		return nil
	}
	cases := make([]report.Case, len(tests))
	for i := range tests {
		cases[i] = tests[i].Case
	}
	return locate.Selecting(cases)
}

func takesSelectors(g gates.Gate) bool {
	takes := g.Args && g.Split == nil
	if c, contained := g.Command.(*command.Container); contained && takes {
		_, takes = c.ScriptWithArguments()
	}
	return takes
}
