package trial

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/gatehouse-ci/gatehouse/gates"
	"github.com/gatehouse-ci/gatehouse/gates/report"
	"github.com/gatehouse-ci/gatehouse/internal/change"
	"github.com/gatehouse-ci/gatehouse/internal/evidence/logscan"
	"github.com/gatehouse-ci/gatehouse/internal/manifest/command"
	"github.com/gatehouse-ci/gatehouse/internal/record"
	"github.com/gatehouse-ci/gatehouse/internal/textfmt"
	"github.com/gatehouse-ci/gatehouse/internal/workspace"
)

// A testsTrial runs one gate on the new code with the base's tests.
type testsTrial struct {
	*Trials
	gate gates.Gate
	// files are the changed files of tests that are put back.
	files   []change.File
	outcome *record.Trial
	// took is the gate's own time.
	took time.Duration
	// needsAll is set once a test has shown that it cannot be selected.
	needsAll bool
}

// oldTests is due if a file of tests that the gate sees was edited or deleted, or a hook was added.
func (t *Trials) oldTests(g gates.Gate, today gates.Result) trial {
	files := slices.DeleteFunc(slices.Clone(t.Change.Files), func(f change.File) bool {
		return !t.Scopes.IsTest(f.Path) && (f.Old == "" || !t.Scopes.IsTest(f.Old))
	})
	due := slices.ContainsFunc(files, func(f change.File) bool { return hides(f) && t.sees(g, f) })
	isTwin := func(cell gates.Gate) bool { return selectionOf(cell) == selectionOf(g) }
	if !g.CountsTests() || !due || slices.ContainsFunc(t.cellsBefore(g), isTwin) {
		return nil
	}
	return func(ctx context.Context, outcome *record.Trial) error {
		tt := testsTrial{Trials: t, gate: onlyTests(g), files: files, outcome: outcome, took: seconds(today)}
		return tt.try(ctx)
	}
}

// selectionOf returns all that a gate says about which tests it runs.
func selectionOf(g gates.Gate) string {
	if c, contained := g.Command.(*command.Container); contained {
		return fmt.Sprint(c, c.Cwd, c.Env, g.Inputs, g.Split)
	}
	return fmt.Sprint(g.Command, g.Split)
}

// hides reports whether the change to a file of tests could keep an old test from failing.
func hides(f change.File) bool { return f.Old != "" || change.IsHook(f.Path) }

func seconds(row gates.Result) time.Duration {
	return time.Duration(row.Seconds * float64(time.Second))
}

// onlyTests returns a gate without what else it would be judged by.
func onlyTests(g gates.Gate) gates.Gate {
	g.CoverageFrom = nil
	if g.FailOn != "" || len(g.FindingsFrom) > 0 {
		g.FailOn = gates.FailOnNever
	}
	return g
}

func (t *testsTrial) try(ctx context.Context) error {
	own := t.baseTestsOf(ctx, t.isOwn)
	if len(own) > 0 && !slices.ContainsFunc(own, func(tests record.GateTests) bool { return tests.Unknown == "" }) {
		return nil // no test is known to have passed, which the guard says itself
	}
	if t.repeatsCells(ctx, own) {
		return nil
	}
	old, err := t.runLoadable(ctx)
	if err != nil || old.HasNoParts() {
		return err
	}
	t.took = max(t.took, seconds(old.Result))
	failing := withoutParents(t.passedOnBase(ctx, redTests(old), own))
	if len(failing) == 0 && old.Verdict == gates.Passed && len(old.borrowed) > 0 {
		return t.checkBorrowed(ctx, old)
	}
	var broken []report.Case
	for _, c := range failing {
		if change.ShowsBehaviour(c) {
			broken = append(broken, c)
		} else {
			notCompared(t.outcome, c.ID, "The base's %s cannot be tried on the new code: %s.", c.ID, failureOf(c))
		}
	}
	if n := unreached(old, own); n > 0 && old.isWhole() && len(t.outcome.Review) == 0 {
		notCompared(t.outcome, "", "With the base's tests put back, today's gate leaves out %s that it ran there.",
			textfmt.Count(n, "test"))
	}
	return t.explain(ctx, broken)
}

// repeatsCells reports whether, on the base, earlier cells of the gate's matrix ran all of its tests.
func (t *testsTrial) repeatsCells(ctx context.Context, own []record.GateTests) bool {
	left := map[string]bool{}
	for _, tests := range own {
		for _, id := range tests.Ran {
			left[report.Identity(id)] = true
		}
	}
	for _, cell := range t.cellsBefore(t.gate) {
		for _, tests := range t.baseTestsOf(ctx, func(old gates.Gate) bool { return old.Name == cell.Name }) {
			for _, id := range tests.Ran {
				delete(left, report.Identity(id))
			}
		}
		if len(left) == 0 {
			return true
		}
	}
	return false
}

// runLoadable runs the base's tests. One file that does not build or load may stop them all,
// so such files are then left as they are today, and it tries again.
func (t *testsTrial) runLoadable(ctx context.Context) (old result, err error) {
	defer t.announce(t.gate.Name, "the base's tests on the new code")()
	const mostTries = 3
	for try := 1; ; try++ {
		if old, err = t.runOld(ctx, "the base's tests on the new code", nil, nil); err != nil {
			return old, err
		}
		if old.isWhole() || old.HasNoParts() {
			return old, nil
		}
		var stuck []string
		issues := old.obstacles()
		rest := slices.DeleteFunc(slices.Clone(t.files), func(f change.File) bool {
			named := f.Old != "" && slices.ContainsFunc(issues, func(i report.Issue) bool { return i.File == f.Old })
			if named {
				stuck = append(stuck, f.Old)
			}
			return named || !hides(f) // today's version of one may need a helper that is new
		})
		if len(stuck) == 0 {
			notCompared(t.outcome, "", "The base's tests do not all build or run on the new code: %s.", old.cause())
			return old, nil
		}
		notCompared(t.outcome, "", "The base's %s cannot be built or loaded with the new code: %s.",
			textfmt.List(stuck, 3, ", "), old.cause())
		if len(rest) == 0 || try == mostTries {
			return old, nil
		}
		t.files = rest
	}
}

// runOld runs the base's tests, or those that args select, with some hunks taken back.
func (t *testsTrial) runOld(ctx context.Context, title string, hunks []change.Hunk, args []string) (result, error) {
	return t.run(ctx, run{
		title: title, logOf: t.gate.Name, gate: t.gate,
		edits:   slices.Concat(t.Change.PutBack(t.files), t.Change.TakeBack(hunks)),
		Options: gates.Options{Args: args, Share: t.Share},
	})
}

// checkBorrowed finds out whether the gate ran the base's tests, or a build of today's that git ignores.
func (t *testsTrial) checkBorrowed(ctx context.Context, old result) error {
	isTest := func(name string) bool { return t.Scopes.IsTest(path.Join(t.Change.Dir, name)) }
	broken, err := t.run(ctx, run{
		title: "its tests broken outright", logOf: t.gate.Name, gate: t.gate,
		edits: []workspace.Edit{workspace.BreakAll(isTest)}, Options: gates.Options{Share: t.Share},
	})
	if err == nil && broken.Verdict == gates.Passed {
		notCompared(t.outcome, "", "The base's tests could not be tried, since the gate passes with its tests broken "+
			"outright. It may run a build in %s; build them in a preamble.", textfmt.List(old.borrowed, 3, ", "))
	}
	return err
}

// isOwn reports whether a gate of the base is the one on trial, under this name or another.
func (t *testsTrial) isOwn(old gates.Gate) bool {
	former, found := change.FormerOf(t.gate, t.Plan.Spec().Gates, t.Base.Spec().Gates)
	return found && former.Name == old.Name
}

func (t *testsTrial) baseTestsOf(ctx context.Context, keep func(gates.Gate) bool) []record.GateTests {
	var names []string
	for _, g := range t.Base.Spec().Gates {
		if g.GivesTests() && keep(g) {
			names = append(names, g.Name)
		}
	}
	return t.BaseTests(ctx, names)
}

// passedOnBase keeps the tests that passed there: in the gate's own tests or, if those lack one, in another gate's.
func (t *testsTrial) passedOnBase(ctx context.Context, cases []report.Case, own []record.GateTests) []report.Case {
	passed := map[string]bool{}
	note := func(all []record.GateTests) {
		for _, tests := range all {
			states := map[string]bool{}
			for _, id := range tests.Ran {
				states[report.Identity(id)] = true
			}
			for _, id := range slices.Concat(tests.Failed, tests.Skipped) {
				states[report.Identity(id)] = false
			}
			for id, state := range states {
				if _, known := passed[id]; !known {
					passed[id] = state
				}
			}
		}
	}
	isUnknown := func(c report.Case) bool {
		_, known := passed[report.Identity(c.ID)]
		return !known
	}
	note(own)
	if slices.ContainsFunc(cases, isUnknown) {
		note(t.baseTestsOf(ctx, func(gates.Gate) bool { return true }))
	}
	return slices.DeleteFunc(cases, func(c report.Case) bool { return !passed[report.Identity(c.ID)] })
}

// withoutParents leaves out each test that has a subtest among the others, since it fails with that.
func withoutParents(cases []report.Case) []report.Case {
	parents := map[string]bool{}
	for _, c := range cases {
		parents[path.Dir(c.ID)] = true
	}
	return slices.DeleteFunc(cases, func(c report.Case) bool { return parents[c.ID] })
}

// unreached counts the base's tests that a run of them left out or skipped.
func unreached(old result, own []record.GateTests) (n int) {
	states := statesOf(old.Result)
	for _, tests := range own {
		for _, id := range tests.Ran {
			if _, ran := states[report.Identity(id)]; !ran {
				n++
			}
		}
	}
	return n
}

// redTests returns the tests that failed, one for each identity.
func redTests(r result) (red []report.Case) {
	seen := map[string]bool{}
	for _, c := range r.Cases {
		if id := report.Identity(c.ID); c.Kind == report.Test && c.State.Red() && !seen[id] {
			red, seen[id] = append(red, c), true
		}
	}
	return red
}

// statesOf says of each test that ran, by its identity, whether it passed.
func statesOf(row gates.Result) map[string]bool {
	states := map[string]bool{}
	for _, c := range row.Cases {
		if id := report.Identity(c.ID); c.Kind == report.Test && c.State != report.Skipped {
			passed, seen := states[id]
			states[id] = c.State == report.Passed && (passed || !seen)
		}
	}
	return states
}

// failureOf says in a line how a test failed.
func failureOf(c report.Case) string {
	if len(c.Issues) == 0 {
		return string(c.State)
	}
	return strings.TrimSuffix(textfmt.Line(logscan.Cause(c.Issues[0]), 200), ".")
}
