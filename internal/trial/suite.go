package trial

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/gatehouse-ci/gatehouse/gates"
	"github.com/gatehouse-ci/gatehouse/internal/change"
	"github.com/gatehouse-ci/gatehouse/internal/manifest"
	"github.com/gatehouse-ci/gatehouse/internal/manifest/command"
	"github.com/gatehouse-ci/gatehouse/internal/record"
	"github.com/gatehouse-ci/gatehouse/internal/source"
	"github.com/gatehouse-ci/gatehouse/internal/textfmt"
	"github.com/gatehouse-ci/gatehouse/internal/workspace"
)

const (
	// A mutant may take limitTimes as long as the unmutated copy, and limitMore.
	limitTimes = 3
	limitMore  = 10 * time.Second
	// mutantMemory bounds a container that has no bound of its own.
	mutantMemory = 4 << 30
)

// A suite is one gate, made ready for mutants.
type suite struct {
	Job
	gate  gates.Gate
	today gates.Result
	// files names, from the root, all that have mutants. ran says of each mutant whether its line ran in the gate.
	files []string
	ran   []bool

	opened  sync.Once
	openErr error
	// original is the tree as the runner finds it, and twins has a copy of it for each worker, by its number.
	original *workspace.Copy
	twins    []*workspace.Copy
	// reaches says of each file, once that is known, whether the tests see an edit to it.
	reaches map[string]bool
	mu      sync.Mutex
	setup
	// first selects the change's own tests, if that is possible.
	first []string
}

// A setup is a way to run a suite's mutants, and what the unmutated copy showed of it.
type setup struct {
	// spec holds what runs for each mutant.
	spec gates.Spec
	// steady holds the tests that pass with no mutant, limit the time for one, and printed the size of its output.
	steady  change.States
	limit   time.Duration
	printed int64
	// lost names the tests that passed in the real run, and do not here.
	lost []string
}

// An unfit error says why a gate cannot tell anything about mutants.
type unfit string

func (u unfit) Error() string { return string(u) }

func isUnfit(err error) bool {
	_, is := errors.AsType[unfit](err)
	return is
}

// open prepares the tree, and finds the least that must run for an edit to reach the tests.
func (s *suite) open(ctx context.Context, worker int) error {
	whole := s.planOf(onlyTests(s.gate))
	prepares := len(whole.Gates) > 1 || s.gate.Preamble != nil
	if err := s.prepare(ctx, &whole); err != nil {
		return err
	}
	if prepares { // Python's bytecode is taken for that of any source from the same second
		workspace.AwaitSecond(ctx, time.Now().Unix()+1)
	}
	alone := whole
	alone.Gates = []gates.Gate{whole.Gates[len(whole.Gates)-1]}
	alone.Gates[0].Preamble, alone.Gates[0].Needs = nil, nil
	err := s.adopt(ctx, worker, alone)
	switch {
	case prepares && isUnfit(err):
		err = s.adopt(ctx, worker, whole)
	case prepares && err == nil:
		err = s.repeatIfNeeded(ctx, worker, whole)
	}
	if err != nil {
		return err
	}
	return s.selectOwnTests(ctx, worker)
}

// repeatIfNeeded adopts the spec with all the steps, if only that shows the tests an edit in some language,
// or lets more of them pass: they may need what a step leaves in HOME or a service.
func (s *suite) repeatIfNeeded(ctx context.Context, worker int, whole gates.Spec) error {
	byFamily := map[source.Family][]string{}
	for _, file := range s.files {
		byFamily[source.FamilyOf(file)] = append(byFamily[source.FamilyOf(file)], file)
	}
	var unseen []string
	for _, family := range slices.Sorted(maps.Keys(byFamily)) {
		if seen, err := s.seesBroken(ctx, worker, byFamily[family]); err != nil {
			return err
		} else if !seen {
			unseen = append(unseen, byFamily[family]...)
		}
	}
	if len(unseen)+len(s.lost) == 0 {
		return nil
	}
	quick := s.setup
	err := s.adopt(ctx, worker, whole)
	helps := err == nil && len(s.lost) < len(quick.lost)
	if err == nil && !helps && len(unseen) > 0 {
		helps, err = s.seesBroken(ctx, worker, unseen)
	}
	if !helps && (err == nil || isUnfit(err)) {
		s.setup, err = quick, nil
	}
	return err
}

// prepare lays the original, and runs in it all that comes before the runner, as the real run did.
func (s *suite) prepare(ctx context.Context, spec *gates.Spec) (err error) {
	tree := workspace.Tree{Scope: "mutants", Borrows: true, TodaysImages: true}
	reach := manifest.ReachOf(s.Plan.Prepared(s.gate.Name, func(gates.Gate) bool { return true }), nil)
	if s.original, err = s.Executor.Lay(ctx, s.Dir, tree, reach); err != nil {
		return err
	}
	// From here on they all work in the one tree, so that what they leave stays there for each mutant.
	var given workspace.Places
	for i, g := range spec.Gates {
		if err := s.original.Borrow(ctx, g.Inputs, nil, given); err != nil {
			return err
		}
		given = append(given, g.Outputs)
		spec.Gates[i].Inputs, spec.Gates[i].Outputs = nil, nil
	}
	steps := withoutRunner(*spec)
	if len(steps.Gates) == 0 {
		return nil
	}
	r := run{title: "preparing for mutants", logOf: s.gate.Name, gate: s.gate}
	prepared, err := s.runIn(ctx, s.original, steps, r)
	if err == nil && prepared.Verdict != gates.Passed {
		return unfit("the gate cannot be prepared in a copy: " + prepared.cause())
	}
	return err
}

// withoutRunner returns a spec that ends with the preamble of its last gate, or with the gate before that.
func withoutRunner(spec gates.Spec) gates.Spec {
	last := spec.Gates[len(spec.Gates)-1]
	spec.Gates = slices.Clone(spec.Gates[:len(spec.Gates)-1])
	if last.Preamble != nil {
		spec.Gates = append(spec.Gates, gates.Gate{
			Name: last.Name, Needs: last.Needs, Timeout: last.Timeout,
			Precondition: last.Precondition, Command: last.Preamble,
		})
	}
	return spec
}

// adopt has mutants run by a spec, if its tests pass as they are.
func (s *suite) adopt(ctx context.Context, worker int, spec gates.Spec) (err error) {
	s.setup = setup{}
	if s.spec, err = confined(spec); err != nil {
		return err
	}
	started := time.Now()
	plain, err := s.runEdited(ctx, worker, run{title: "with no mutant", logOf: s.gate.Name})
	if err != nil {
		return err
	}
	s.limit, s.printed, s.steady = limitTimes*time.Since(started)+limitMore, plain.printed, change.States{}
	today, here := change.StatesOf(s.today), plain.states()
	for key, c := range change.KeyedTests(s.today) {
		if today[key] && here[key] {
			s.steady[key] = true
		} else if today[key] {
			s.lost = append(s.lost, c.ID)
		}
	}
	if !plain.isWhole() || len(s.steady) == 0 {
		return unfit("with no network, and no mutant, its tests do not run in a copy: " + whyRed(plain.result))
	}
	return nil
}

// seesBroken reports whether the tests notice that some files are broken outright.
func (s *suite) seesBroken(ctx context.Context, worker int, files []string) (bool, error) {
	r := run{title: "with " + textfmt.List(files, 3, ", ") + " broken outright", logOf: s.gate.Name}
	r.edits = []workspace.Edit{workspace.Break(files)}
	broken, err := s.runEdited(ctx, worker, r)
	outcome := s.outcomeOf(broken, s.steady)
	return outcome == record.Killed || outcome == record.NotBuilt, err
}

// confined returns a spec in which no step has a network or runs on the host, and none is tried twice.
func confined(spec gates.Spec) (_ gates.Spec, err error) {
	confine := func(step gates.Command) gates.Command {
		c, contained := step.(*command.Container)
		if !contained {
			if step != nil {
				err = unfit("its runner does not work without a step on the host, where no mutant may run")
			}
			return step
		}
		closed := *c
		if !c.Closed() {
			closed.Network = "none"
		}
		closed.Memory = cmp.Or(c.Memory, mutantMemory)
		return &closed
	}
	spec.Precondition, spec.Gates = nil, slices.Clone(spec.Gates)
	for i := range spec.Gates {
		g := &spec.Gates[i]
		g.Precondition, g.Preamble, g.Command, g.Retries = nil, confine(g.Preamble), confine(g.Command), 0
		if g.Split != nil && g.Split.Discover != nil {
			g.Split = &gates.Split{Discover: confine(g.Split.Discover), Timeout: g.Split.Timeout}
		}
	}
	return spec, err
}

// review says what the gate could not tell about its mutants.
func (s *suite) review() []record.ReviewItem {
	item := record.ReviewItem{Kind: record.NotCompared, Gate: s.gate.Name}
	switch {
	case isUnfit(s.openErr):
		item.Message = fmt.Sprintf("This gate could try no mutant, so none is known to survive: %v.", s.openErr)
	case s.openErr == nil && len(s.lost) > 0:
		item.Message = fmt.Sprintf("%s did not pass in a copy with no mutant, and so could kill none: %s.",
			textfmt.Count(len(s.lost), "test"), textfmt.List(s.lost, 3, ", "))
	default:
		return nil
	}
	return []record.ReviewItem{item}
}

func (s *suite) close() {
	for _, twin := range s.twins {
		if twin != nil {
			twin.Remove()
		}
	}
	if s.original != nil {
		s.original.Remove()
	}
}
