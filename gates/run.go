package gates

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/gatehouse-ci/gatehouse/internal/evidence/locate"
	"github.com/gatehouse-ci/gatehouse/internal/evidence/mask"
	"github.com/gatehouse-ci/gatehouse/internal/git"
)

// Options says how to run a plan. Only Runner is required.
// With more than one job, the functions other than Log and Finished may be called at the same time.
type Options struct {
	// Runner returns the runner for one gate. For the plan's own precondition, the gate has no name.
	Runner func(Gate) Runner
	// Args go to the gate that takes arguments.
	Args []string
	// Jobs is how many gates or parts may run at once. The default is 1.
	Jobs int
	// Secrets are masked in logs, results and all that Keep is given.
	Secrets []string
	// Scratch is a folder below the root for the steps' own files. The default is a temporary one.
	Scratch string
	// Share picks the parts of a split gate that fall to this run. The default is all of them.
	Share func(gate string, parts []string) []string

	// Log opens a gate's log. One is open at a time: live with one job, else when the gate has ended.
	Log func(gate string) io.WriteCloser
	// Progress hears of each gate and part as it begins and ends.
	Progress func(Event)
	// Admitted is called when a gate has got past its precondition.
	Admitted func(gate string)
	// Keep stores a copy of a harvested file, and returns the name that it gave the copy.
	Keep func(gate, path string, content io.Reader) string
	// Finished is given each result as soon as it is known.
	Finished func(Result)
}

// An Event is the beginning or the end of a gate, or of one of its parts.
type Event struct {
	Gate, Part string
	Done       bool
	// Parts is how many parts the gate has in this run, once that is known.
	Parts int
}

func (o *Options) fillDefaults() {
	o.Jobs = max(o.Jobs, 1)
	if o.Share == nil {
		o.Share = func(_ string, parts []string) []string { return parts }
	}
	if o.Log == nil {
		o.Log = func(string) io.WriteCloser { return nowhere{} }
	}
	if o.Progress == nil {
		o.Progress = func(Event) {}
	}
	if o.Admitted == nil {
		o.Admitted = func(string) {}
	}
	if o.Finished == nil {
		o.Finished = func(Result) {}
	}
}

// A run is what the gates of one call share.
type run struct {
	Options
	root, reports string
	mask          *mask.Mask
	index         *locate.Index
	// slots holds a token for each gate or part that is running.
	slots chan struct{}
}

// Run gives every gate of the plan its turn, and returns their results in the plan's order.
// When ctx ends, the running gates are killed and the rest are not run.
// The error is only for a run that could not begin.
func Run(ctx context.Context, plan *Plan, opts Options) ([]Result, error) {
	if opts.Runner == nil {
		return nil, errors.New("gates: Options.Runner is required")
	}
	opts.fillDefaults()
	root, err := filepath.EvalSymlinks(plan.spec.Root)
	if err != nil {
		return nil, err
	}
	if opts.Scratch == "" {
		if opts.Scratch, err = os.MkdirTemp(root, ".gatehouse-"); err != nil {
			return nil, err
		}
		defer os.RemoveAll(opts.Scratch)
		if err := os.Chmod(opts.Scratch, 0o755); err != nil {
			return nil, err
		}
	}
	r := &run{
		Options: opts, root: root, reports: plan.spec.Reports,
		mask: mask.New(opts.Secrets), index: locate.New(ctx, git.Top(root), root),
		slots: make(chan struct{}, opts.Jobs),
	}
	s := &schedule{run: r, pending: slices.Clone(plan.spec.Gates), results: map[string]Result{}, ended: make(chan *turn)}
	if plan.spec.Precondition != nil && len(s.pending) > 0 && ctx.Err() == nil {
		s.askPrecondition(ctx, plan.spec.Precondition)
	}
	s.play(ctx)

	results := make([]Result, len(plan.spec.Gates))
	for i, g := range plan.spec.Gates {
		results[i] = s.results[g.Name]
	}
	return results, nil
}

// A schedule decides whose turn it is. All its methods run on one goroutine.
type schedule struct {
	*run
	pending, running []Gate
	results          map[string]Result
	ended            chan *turn
}

// askPrecondition runs the plan's own precondition, and rules on every gate if it bars the way.
func (s *schedule) askPrecondition(ctx context.Context, precondition Command) {
	t := s.newTurn(Gate{Timeout: defaultTimeout})
	f, ok := t.hook(ctx, RolePrecondition, precondition, nil)
	t.closeRunner(ctx)
	t.log.deliver()
	if ok || ctx.Err() != nil {
		return
	}
	for _, g := range s.pending {
		result := resultOf(g.Name, f)
		result.LogTail = t.log.tail()
		s.finish(result)
	}
	s.pending = nil
}

func (s *schedule) play(ctx context.Context) {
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
		case t := <-s.ended:
			s.running = slices.DeleteFunc(s.running, func(g Gate) bool { return g.Name == t.gate.Name })
			t.log.deliver()
			s.finish(t.result)
		}
	}
}

// holdBack rules on the pending gates that can no longer run.
func (s *schedule) holdBack(ctx context.Context) {
	s.pending = slices.DeleteFunc(s.pending, func(g Gate) bool {
		f := facts{unbegun: ctx.Err() != nil}
		for _, need := range g.Needs {
			if result, known := s.results[need]; known && result.Verdict != Passed {
				f.unmet = cmp.Or(f.unmet, need)
			}
		}
		if f.unmet == "" && !f.unbegun {
			return false
		}
		s.finish(resultOf(g.Name, f))
		return true
	})
}

func (s *schedule) ready(g Gate) bool {
	waiting := slices.ContainsFunc(g.Needs, func(need string) bool { return s.results[need].Verdict != Passed })
	return !waiting && !slices.ContainsFunc(s.running, func(other Gate) bool { return mightOverlap(g.ResultsFrom, other.ResultsFrom) })
}

// start takes over the slot that the caller has taken.
func (s *schedule) start(ctx context.Context, i int) {
	if ctx.Err() != nil {
		<-s.slots
		return
	}
	t := s.newTurn(s.pending[i])
	s.pending = slices.Delete(s.pending, i, i+1)
	s.running = append(s.running, t.gate)
	go func() {
		t.play(ctx)
		<-s.slots
		s.ended <- t
	}()
}

func (s *schedule) finish(result Result) {
	conceal(&result, s.mask)
	s.results[result.Name] = result
	s.Finished(result)
}
