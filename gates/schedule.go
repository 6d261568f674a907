package gates

import (
	"cmp"
	"context"
	"slices"

	"github.com/gatehouse-ci/gatehouse/internal/workspace"
)

// A schedule decides which gate runs next. All its methods run on one goroutine.
type schedule struct {
	*run
	pending  []Gate
	running  []*gateRun
	results  map[string]Result
	ended    chan *gateRun
	firstRed string
}

func (r *run) schedule(ctx context.Context, spec Spec) []Result {
	s := &schedule{run: r, pending: slices.Clone(spec.Gates), results: map[string]Result{}, ended: make(chan *gateRun)}
	if spec.Precondition != nil && len(s.pending) > 0 && ctx.Err() == nil {
		s.runPrecondition(ctx, spec.Precondition)
	}
	s.runGates(ctx)

	results := make([]Result, len(spec.Gates))
	for i, g := range spec.Gates {
		results[i] = s.results[g.Name]
	}
	return results
}

// runPrecondition runs the plan's own precondition. If it fails, that is every gate's result.
func (s *schedule) runPrecondition(ctx context.Context, precondition Command) {
	r := s.newGateRun(Gate{Timeout: defaultTimeout})
	a, ok := r.hook(ctx, RolePrecondition, precondition, nil)
	r.closeRunner(ctx)
	var results []Result
	if !ok && ctx.Err() == nil {
		for _, g := range s.pending {
			result := r.conclude(rulesOf(g), a)
			result.Log = r.keepLog(g.Name)
			results = append(results, result)
		}
		s.pending = nil
	}
	r.log.deliver()
	for _, result := range results {
		s.finish(result)
	}
}

func (s *schedule) runGates(ctx context.Context) {
	for {
		s.holdBack(ctx)
		if len(s.pending)+len(s.running) == 0 {
			return
		}
		var slots chan<- struct{}
		next := slices.IndexFunc(s.pending, s.ready)
		if next >= 0 && len(s.running) < s.Jobs {
			slots = s.slots
		}
		select {
		case slots <- struct{}{}:
			s.start(ctx, next)
		case r := <-s.ended:
			<-s.slots // only now, so that no gate starts before this one's verdict is known
			s.running = slices.DeleteFunc(s.running, func(other *gateRun) bool { return other == r })
			r.log.deliver()
			r.result.Warnings = append(r.result.Warnings, r.neighbourWarnings()...)
			s.finish(r.result)
		}
	}
}

// holdBack gives a result to the pending gates that can no longer run.
func (s *schedule) holdBack(ctx context.Context) {
	s.pending = slices.DeleteFunc(s.pending, func(g Gate) bool {
		a := attempt{tooLate: ctx.Err() != nil}
		if s.FailFast {
			a.firstRed = s.firstRed
		}
		for _, need := range g.Needs {
			if result, known := s.results[need]; known && result.Verdict != Passed && result.Reason != ReasonFailFast {
				a.unmet = cmp.Or(a.unmet, need)
			}
		}
		if a.unmet == "" && a.firstRed == "" && !a.tooLate {
			return false
		}
		s.finish(judge(rulesOf(g), a))
		return true
	})
}

func (s *schedule) ready(g Gate) bool {
	waiting := slices.ContainsFunc(g.Needs, func(need string) bool { return s.results[need].Verdict != Passed })
	return !waiting && !slices.ContainsFunc(s.running, func(other *gateRun) bool {
		return workspace.MightOverlap(g.outputs(), other.gate.outputs())
	})
}

// start takes over the slot that the caller has taken.
func (s *schedule) start(ctx context.Context, i int) {
	if ctx.Err() != nil {
		<-s.slots
		return
	}
	r := s.newGateRun(s.pending[i])
	for _, other := range s.running {
		r.neighbours, other.neighbours = append(r.neighbours, other.gate), append(other.neighbours, r.gate)
	}
	s.pending, s.running = slices.Delete(s.pending, i, i+1), append(s.running, r)
	go func() {
		r.execute(ctx)
		s.ended <- r
	}()
}

func (s *schedule) finish(result Result) {
	maskResult(&result, s.reader.Mask)
	s.results[result.Name] = result
	if result.Verdict != Passed {
		s.firstRed = cmp.Or(s.firstRed, result.Name)
	}
	s.Store.End(result)
}
