package trial

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/gatehouse-ci/gatehouse/gates"
	"github.com/gatehouse-ci/gatehouse/gates/report"
	"github.com/gatehouse-ci/gatehouse/internal/change"
	"github.com/gatehouse-ci/gatehouse/internal/manifest/command"
	"github.com/gatehouse-ci/gatehouse/internal/record"
)

// explain finds the hunks that broke some old tests, and asks of each whether today's tests look at it.
func (t *testsTrial) explain(ctx context.Context, broken []test) error {
	if len(broken) == 0 {
		return nil
	}
	causes, err := t.findCauses(ctx, broken)
	for _, c := range causes {
		if err == nil {
			err = t.judge(ctx, c)
		}
	}
	return err
}

func (t *testsTrial) judge(ctx context.Context, c cause) error {
	defer t.announce(t.gate.Name, "today's tests without the edit at "+c.String())()
	noticed, doubt, err := t.isNoticed(ctx, c)
	if err != nil {
		return err
	}
	var steady change.States
	if !noticed && doubt == "" {
		if steady, err = t.confirm(ctx, c); err != nil {
			return err
		}
	}
	place, together := c.hunks[0].Place(), ""
	if len(c.hunks) > 1 {
		together = fmt.Sprintf(", for this edit and %d more", len(c.hunks)-1)
	}
	for _, test := range c.tests {
		fails := fmt.Sprintf("The base's %s fails with the edit at %s (%s)", test.ID, c, test.failure())
		switch {
		case noticed:
			t.outcome.Review = append(t.outcome.Review, record.ReviewItem{
				Kind: record.Behaviour, Gate: t.gate.Name, ID: test.ID, File: place.File, Line: max(place.From, 1),
				Message: fmt.Sprintf("The base's %s now fails%s: %s.", test.ID, together, test.failure()),
			})
		case doubt != "":
			notCompared(t.outcome, test.ID, "%s, and it is unknown whether a test checks that edit: %s.", fails, doubt)
		case !steady[test.key]:
			notCompared(t.outcome, test.ID, "%s, but not each time, so it may be flaky.", fails)
		default:
			w := record.Weakening{
				Kind: record.Unchecked, Gate: t.gate.Name, ID: test.ID, File: place.File, Line: max(place.From, 1),
				Message: fails + ", and today's tests pass with or without it. Fix the code, or test what it does now.",
			}
			if len(test.Issues) > 0 && t.Scopes.IsTest(test.Issues[0].File) {
				w.TestFile, w.TestLine = test.Issues[0].File, test.Issues[0].Line
			}
			t.outcome.Weakened = append(t.outcome.Weakened, w)
		}
	}
	return nil
}

// isNoticed reports whether any of today's tests fails with some hunks taken back. If none does,
// doubt names a gate that could not be asked.
func (t *testsTrial) isNoticed(ctx context.Context, c cause) (noticed bool, doubt string, _ error) {
	without := run{title: "today's tests, without " + c.String(), logOf: t.gate.Name, edits: t.Change.TakeBack(c.hunks)}
	if args := t.selecting(c.tests); args != nil { // most often, the test that was updated is the one
		quick := without
		quick.gate, quick.Args = t.gate, args
		if r, err := t.run(ctx, quick); err != nil || failsAny(r, c.states()) {
			return err == nil, "", err
		}
	}
	if len(t.Skipped) > 0 {
		doubt = t.Skipped[0] + " is skipped"
	}
	for _, g := range t.witnesses() {
		without.gate = g
		noticed, why, err := t.ask(ctx, without, c)
		if noticed || err != nil {
			return noticed, "", err
		}
		doubt = cmp.Or(doubt, why)
	}
	return false, doubt, nil
}

// ask is isNoticed for one gate.
func (t *testsTrial) ask(ctx context.Context, without run, c cause) (noticed bool, doubt string, _ error) {
	g := without.gate
	first, err := t.run(ctx, without)
	switch {
	case t.isNotEquipped(g, first):
		return false, fmt.Sprintf("%s cannot be run in this job (%v)", g.Name, err), nil
	case err != nil || !objects(g, first):
		return false, "", err
	case failsAny(first, c.states()):
		return true, "", nil
	}
	// It may fail in any copy, as for want of git's history, or by chance.
	plain, err := t.runUnedited(ctx, g)
	if err != nil || !g.CountsTests() {
		return err == nil && !objects(g, plain), "", err
	}
	passes, suspects, lacksName := change.States{}, change.States{}, !first.isWhole()
	for key, c := range change.KeyedTests(plain.Result) {
		passes[key] = c.State == report.Passed // even a flaky one, if it then fails twice
	}
	for _, test := range first.redTests() {
		if passes[test.key] && change.LacksName(test.Case) {
			lacksName = true
		} else if passes[test.key] {
			for _, key := range test.keys() {
				suspects[key] = true
			}
		}
	}
	if len(suspects) > 0 {
		if second, err := t.run(ctx, without); err != nil || failsAny(second, suspects) {
			return err == nil, "", err
		}
	}
	switch {
	case !plain.isWhole():
		doubt = fmt.Sprintf("%s does not run in a copy here (%s)", g.Name, plain.cause())
	case lacksName:
		doubt = fmt.Sprintf("without it, tests of %s do not build, load or find a name", g.Name)
	}
	return false, doubt, nil
}

// isNotEquipped reports whether another job's gate lacked its image here, or an engine that this job has no use for.
func (t *Trials) isNotEquipped(g gates.Gate, r result) bool {
	usesEngine := slices.ContainsFunc(t.Plan.Spec().Gates, func(g gates.Gate) bool {
		_, contained := g.Command.(*command.Container)
		return contained && slices.Contains(t.own, g.Name)
	})
	return r.Infrastructure && !slices.Contains(t.own, g.Name) &&
		(r.Reason == gates.ReasonImage || r.Reason == gates.ReasonEngine && !usesEngine)
}

// objects reports whether a gate's tests failed, or did not all run. What prints a linter's errors has no tests.
func objects(g gates.Gate, r result) bool {
	if g.CountsTests() {
		return !r.isWhole() || len(r.redTests()) > 0
	}
	return r.Reason == gates.ReasonNonzeroExit && len(r.LogErrors) == 0
}

// states holds the old tests, which are known to be able to pass in a copy.
func (c cause) states() change.States {
	states := change.States{}
	for _, test := range c.tests {
		states[test.key] = true
	}
	return states
}

// failsAny reports whether a test failed that is known to be able to pass, and not just for want of a name.
func failsAny(r result, passes change.States) bool {
	return slices.ContainsFunc(r.redTests(), func(c test) bool { return passes[c.key] && !change.LacksName(c.Case) })
}

// witnesses returns the gates that may have a test of a hunk, with the one on trial first.
// One that gives only an exit code may be a suite too.
func (t *testsTrial) witnesses() []gates.Gate {
	all := []gates.Gate{t.gate}
	for _, g := range t.Plan.Spec().Gates {
		mayTest := g.CountsTests() || command.IsClosed(g.Command) && len(g.FindingsFrom)+len(g.Outputs) == 0
		if g.Name != t.gate.Name && !g.Optional && mayTest {
			all = append(all, onlyTests(g))
		}
	}
	return all
}

func (t *testsTrial) runUnedited(ctx context.Context, g gates.Gate) (result, error) {
	if row, known := t.unedited[g.Name]; known {
		return result{Result: row}, nil
	}
	r, err := t.run(ctx, run{title: "today's tests, as they are", logOf: t.gate.Name, gate: g})
	if err == nil {
		t.unedited[g.Name] = r.Result
	}
	return r, err
}

// confirm runs the old tests once more on either side of their cause. It returns those that do the same again.
func (t *testsTrial) confirm(ctx context.Context, c cause) (steady change.States, _ error) {
	args := t.selecting(c.tests)
	with, err := t.runOld(ctx, "the base's tests on the new code, again", nil, args)
	if err != nil {
		return nil, err
	}
	without, err := t.runOld(ctx, "the base's tests, again without "+c.String(), c.hunks, args)
	steady, mended, red := change.States{}, without.states(), map[change.TestKey]bool{}
	for _, test := range with.redTests() {
		red[test.key] = true
	}
	for _, test := range c.tests {
		failsAgain := slices.ContainsFunc(test.keys(), func(key change.TestKey) bool { return red[key] })
		steady[test.key] = failsAgain && test.passesIn(mended)
	}
	return steady, err
}
