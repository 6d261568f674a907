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
	firstRed string // only under FailFast
	// outputs holds those of the gates that have ended, for as long as another is to get them.
	outputs map[string]workspace.Outputs
	// warnings are those of the plan's precondition, for the first result.
	warnings []warning
}

func (r *run) schedule(ctx context.Context, spec Spec) []Result {
	s := &schedule{run: r, pending: slices.Clone(spec.Gates), results: map[string]Result{}}
	s.ended, s.outputs = make(chan *gateRun), map[string]workspace.Outputs{}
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

// runPrecondition runs the plan's own precondition. If it fails, its facts are those of every gate.
func (s *schedule) runPrecondition(ctx context.Context, precondition Command) {
	r := s.newGateRun(Gate{Precondition: precondition, Timeout: defaultTimeout})
	defer r.log.deliver()
	ok := r.hook(ctx, RolePrecondition)
	r.closeRunner(ctx)
	r.cleanUp()
	if ok || ctx.Err() != nil {
		s.warnings = r.facts.Warnings
		return
	}
	r.log.show()
	for _, g := range s.pending {
		r.facts.log = r.keepLog(g.Name)
		s.finish(g, r.facts)
	}
	s.pending = nil
}

func (s *schedule) runGates(ctx context.Context) {
	for {
		s.holdBack(ctx)
		s.dropOutputs()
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
			r.facts.warn(otherWriters, r.gate.possibleWriters(r.neighbours)...)
			if s.finish(r.gate, r.facts) != Passed {
				r.log.show()
			}
			r.log.deliver()
			if r.outputs.Dir.Root != "" {
				s.outputs[r.gate.Name] = r.outputs
			}
		}
	}
}

// dropOutputs removes the outputs that no gate is still to get.
func (s *schedule) dropOutputs() {
	for name, outputs := range s.outputs {
		if !s.awaits(name, "") {
			workspace.RemoveAll(outputs.Dir.Root)
			delete(s.outputs, name)
		}
	}
}

// awaits reports whether a gate that has not ended, other than the one named except, gets the outputs of a producer.
func (s *schedule) awaits(producer, except string) bool {
	gets := map[string]bool{producer: true}
	return slices.ContainsFunc(s.gates, func(g Gate) bool {
		if !slices.ContainsFunc(g.Needs, func(need string) bool { return gets[need] }) {
			return false
		}
		gets[g.Name] = true
		return g.Name != except && s.results[g.Name].Verdict == ""
	})
}

// holdBack gives a result to the pending gates that can no longer run.
func (s *schedule) holdBack(ctx context.Context) {
	s.pending = slices.DeleteFunc(s.pending, func(g Gate) bool {
		hold := Hold{FirstRed: s.firstRed, Ended: ctx.Err() != nil}
		for _, need := range g.Needs {
			if result, known := s.results[need]; known && result.Verdict != Passed && result.Reason != ReasonFailFast {
				hold.Needs = cmp.Or(hold.Needs, need)
			}
		}
		if hold == (Hold{}) {
			return false
		}
		s.finish(g, only(attempt{Hold: hold}))
		return true
	})
}

func (s *schedule) ready(g Gate) bool {
	waiting := slices.ContainsFunc(g.Needs, func(need string) bool { return s.results[need].Verdict != Passed })
	return !waiting && !slices.ContainsFunc(s.running, func(other *gateRun) bool {
		return workspace.MightOverlap(g.writesTo(), other.gate.writesTo())
	})
}

// start takes over the slot that the caller has taken.
func (s *schedule) start(ctx context.Context, i int) {
	if ctx.Err() != nil {
		<-s.slots
		return
	}
	r := s.newGateRun(s.pending[i])
	for _, producer := range producersOf(s.gates, r.gate) {
		last := !s.awaits(producer.Name, r.gate.Name)
		r.deliveries = append(r.deliveries, delivery{producer.Name, s.outputs[producer.Name], last})
	}
	for _, other := range s.running {
		r.neighbours, other.neighbours = append(r.neighbours, other.gate), append(other.neighbours, r.gate)
	}
	s.pending, s.running = slices.Delete(s.pending, i, i+1), append(s.running, r)
	go func() {
		r.execute(ctx)
		s.ended <- r
	}()
}

// finish gives a gate its result, and returns the verdict.
func (s *schedule) finish(g Gate, f facts) Verdict {
	f.Warnings, s.warnings = append(s.warnings, f.Warnings...), nil
	f.mask(s.reader.Mask.Func())
	result := judge(s.rulesFor(g), f)
	s.results[result.Name] = result
	if result.FailsRun() && s.FailFast {
		s.firstRed = cmp.Or(s.firstRed, result.Name)
	}
	s.Store.End(result)
	return result.Verdict
}
