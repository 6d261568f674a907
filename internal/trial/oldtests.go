package trial

import (
	"context"
	"fmt"
	"maps"
	"path"
	"slices"
	"time"

	"github.com/gatehouse-ci/gatehouse/gates"
	"github.com/gatehouse-ci/gatehouse/gates/report"
	"github.com/gatehouse-ci/gatehouse/internal/change"
	"github.com/gatehouse-ci/gatehouse/internal/manifest/command"
	"github.com/gatehouse-ci/gatehouse/internal/record"
	"github.com/gatehouse-ci/gatehouse/internal/textfmt"
	"github.com/gatehouse-ci/gatehouse/internal/workspace"
)

// A testsTrial runs one gate on the new code with the base's tests.
type testsTrial struct {
	*Trials
	gate gates.Gate
	// former is what the gate was on the base, if anything.
	former *gates.Gate
	// files are the changed files of tests that are put back.
	files   []change.File
	outcome *record.Trial
	// took is the gate's own time.
	took time.Duration
	// needsAll is set once a test has shown that it cannot be selected.
	needsAll bool
}

// oldTests is due if a file of tests that the gate sees was edited or deleted, or a hook was added.
func (t *Trials) oldTests(g gates.Gate, former *gates.Gate, today gates.Result) trial {
	files := slices.DeleteFunc(slices.Clone(t.Change.Files), func(f change.File) bool {
		return !t.Scopes.IsTest(f.Path) && (f.Old == "" || !t.Scopes.IsTest(f.Old))
	})
	due := t.sees(g, slices.DeleteFunc(slices.Clone(files), func(f change.File) bool { return !hides(f) })...)
	isTwin := func(cell gates.Gate) bool { return selectionOf(cell) == selectionOf(g) }
	if !g.CountsTests() || !due || slices.ContainsFunc(t.cellsBefore(g), isTwin) {
		return nil
	}
	return func(ctx context.Context, outcome *record.Trial) error {
		tt := testsTrial{
			Trials: t, gate: onlyTests(g), former: former, files: files, outcome: outcome, took: seconds(today),
		}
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
	own := t.baseTestsOf(ctx, func(old gates.Gate) bool { return t.former != nil && old.Name == t.former.Name })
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
	failing := withoutParents(t.passedOnBase(ctx, old.redTests(), own))
	if len(failing) == 0 && old.Verdict == gates.Passed && len(old.borrowed) > 0 {
		return t.checkBorrowed(ctx, old)
	}
	var broken []test
	for _, c := range failing {
		if change.ShowsBehaviour(c.Case) {
			broken = append(broken, c)
		} else {
			notCompared(t.outcome, c.ID, "The base's %s cannot be tried on the new code: %s.", c.ID, c.failure())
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
	broken, err := t.run(ctx, run{
		title: "its tests broken outright", logOf: t.gate.Name, gate: t.gate,
		edits:   []workspace.Edit{change.BreakAll(t.Change.Dir, t.Scopes.IsTest)},
		Options: gates.Options{Share: t.Share},
	})
	if err == nil && broken.Verdict == gates.Passed {
		notCompared(t.outcome, "", "The base's tests could not be tried, since the gate passes with its tests broken "+
			"outright. It may run a build in %s; build them in a preamble.", textfmt.List(old.borrowed, 3, ", "))
	}
	return err
}

func (t *Trials) baseTestsOf(ctx context.Context, keep func(gates.Gate) bool) []record.GateTests {
	var names []string
	for _, g := range t.Base.Spec().Gates {
		if g.GivesTests() && keep(g) {
			names = append(names, g.Name)
		}
	}
	return t.BaseTests(ctx, names)
}

// passedOnBase keeps the tests that passed there: in the gate's own tests or, if those lack one, in another gate's.
// Of several with one identity, it is enough that one did.
func (t *testsTrial) passedOnBase(ctx context.Context, failing []test, own []record.GateTests) []test {
	passes := map[string]int{}
	note := func(all []record.GateTests) {
		for _, tests := range all {
			counts := countByIdentity(tests.Ran)
			for _, id := range tests.Failed {
				counts[report.Identity(id)]--
			}
			for _, id := range tests.Skipped {
				counts[report.Identity(id)] += 0 // it is known, and did not pass
			}
			maps.Copy(counts, passes)
			passes = counts
		}
	}
	isUnknown := func(c test) bool {
		_, known := passes[c.key.Identity]
		return !known
	}
	note(own)
	if slices.ContainsFunc(failing, isUnknown) {
		note(t.baseTestsOf(ctx, func(gates.Gate) bool { return true }))
	}
	return slices.DeleteFunc(failing, func(c test) bool { return passes[c.key.Identity] == 0 })
}

func countByIdentity(ids []string) map[string]int {
	counts := map[string]int{}
	for _, id := range ids {
		counts[report.Identity(id)]++
	}
	return counts
}

// withoutParents leaves out each test that has a subtest among the others, since it fails with that.
func withoutParents(cases []test) []test {
	parents := map[string]bool{}
	for _, c := range cases {
		parents[path.Dir(c.ID)] = true
	}
	return slices.DeleteFunc(cases, func(c test) bool { return parents[c.ID] })
}

// unreached counts the base's tests that a run of them left out or skipped.
func unreached(old result, own []record.GateTests) (n int) {
	ran := map[string]int{}
	for key := range old.states() {
		ran[key.Identity]++
	}
	for _, tests := range own {
		for id, count := range countByIdentity(tests.Ran) {
			n += max(count-ran[id], 0)
		}
	}
	return n
}
