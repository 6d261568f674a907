package pipeline

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/gatehouse-ci/gatehouse/gates"
	"github.com/gatehouse-ci/gatehouse/internal/change"
	"github.com/gatehouse-ci/gatehouse/internal/executor"
	"github.com/gatehouse-ci/gatehouse/internal/git"
	"github.com/gatehouse-ci/gatehouse/internal/manifest"
	"github.com/gatehouse-ci/gatehouse/internal/pipeline/shard"
	"github.com/gatehouse-ci/gatehouse/internal/record"
	"github.com/gatehouse-ci/gatehouse/internal/workspace"
)

// A guard finds out what the base checked, for a change to be compared with.
type guard struct {
	change.Guard
	*call
	// base is the base as a tree, and copy is where its manifest was read.
	base workspace.Tree
	copy *workspace.Copy
	// found holds the base's tests of the gates that this job has asked for.
	found map[string]record.GateTests
}

// findGuard returns the guard if this manifest or the base's asks for it, or if it is not known that neither does.
func findGuard(ctx context.Context, c *call) *guard {
	name := nameOnBase(c.diff, c.diff.PathOf(c.m))
	text, found, err := git.Content(ctx, c.diff.Top, c.diff.Base, name)
	if err == nil && !c.m.Guards() {
		// A manifest that cannot even be read for that key has guarded nothing.
		asks, unreadable := manifest.AsksForGuard([]byte(text))
		if found && unreadable != nil {
			c.rec.Warn("It is not known whether the base asks for the guard, since its manifest does not load (%s).",
				firstLine(unreadable))
		}
		if !asks {
			return nil
		}
	}
	g := &guard{call: c, Guard: change.Guard{Dir: path.Dir(name), Failure: err}}
	g.found = map[string]record.GateTests{}
	g.base = workspace.Tree{Scope: "base", Commit: c.diff.Base, Folder: g.Dir, Borrows: true}
	if found {
		g.Failure = g.read(ctx, name)
	}
	return g
}

func firstLine(err error) string {
	first, _, _ := strings.Cut(err.Error(), "\n")
	return first
}

// nameOnBase follows a manifest through a rename.
// One that was rewritten under its other usual name is no rename to git.
func nameOnBase(diff *change.Change, name string) string {
	f, changed := diff.File(name)
	if !changed || f.Old != "" {
		return cmp.Or(f.Old, name)
	}
	for _, usual := range manifest.FileNames() {
		if other, _ := diff.File(path.Join(diff.Dir, usual)); other.Deleted {
			return other.Old
		}
	}
	return name
}

// read loads the base's manifest from a copy, since it refers to the lock and to Dockerfiles.
// Its error is a failure of git or the disk, and no fault of the manifest.
func (g *guard) read(ctx context.Context, name string) (err error) {
	if g.Files, err = git.Tracked(ctx, g.diff.Top); err != nil {
		return err
	}
	if g.copy, err = g.Site.Lay(ctx, g.Site.Dir, g.base, manifest.Reach{InContainer: true}); err != nil {
		return fmt.Errorf("its copy could not be made (%w)", err)
	}
	g.Manifest, err = g.m.LoadOther(g.copy.Path(path.Base(name)))
	if _, wrong := errors.AsType[manifest.Errors](err); wrong {
		g.LoadError = errors.New(strings.ReplaceAll(g.copy.RealPaths(firstLine(err)), git.Top(g.m.Root)+"/", ""))
		return nil
	}
	return err
}

// close removes the copy. The guard may be nil.
func (g *guard) close() {
	if g != nil && g.copy != nil {
		g.copy.Remove()
		g.copy = nil
	}
}

// testGates returns the gates of a plan that give their tests to the change.
func testGates(plan *gates.Plan) []gates.Gate {
	return slices.DeleteFunc(plan.Spec().Gates, func(g gates.Gate) bool { return !g.GivesTests() })
}

// baseGates returns the gates whose tests are compared. One that is now optional or skipped has none to compare with.
func (g *guard) baseGates() []gates.Gate {
	if g.Manifest == nil {
		return nil
	}
	left := change.WithoutSay(g.m, g.rec.Skip)
	return slices.DeleteFunc(testGates(g.Manifest.Plan), func(gate gates.Gate) bool { return left[gate.Name] })
}

// inBaseline returns a gate's result if the baseline is a complete record of the base, and has one.
func (g *guard) inBaseline(name string) (gates.Result, bool) {
	b := g.baseline
	if b == nil || b.Commit != g.diff.Base || b.Manifest != g.Manifest.SHA256 ||
		!b.Complete || b.Dirty || b.Exploratory || b.Shard != nil {
		return gates.Result{}, false
	}
	return b.Row(name)
}

// findTests returns the base's tests of the gates that this job ran.
// The base's gates that are no longer declared go with the first gate, so that one job of several runs them.
func (g *guard) findTests(ctx context.Context, s *Selection) []record.GateTests {
	declared, selected := g.m.Plan.Names(), s.Plan.Names()
	rest, _ := g.m.Plan.Without(s.Skip)
	first := slices.Concat(testGates(rest), rest.Spec().Gates)
	takesRemoved := len(first) == 0 || slices.Contains(selected, first[0].Name)
	var names []string
	for _, gate := range g.baseGates() {
		if slices.Contains(selected, gate.Name) || takesRemoved && !slices.Contains(declared, gate.Name) {
			names = append(names, gate.Name)
		}
	}
	if g.unfinished() { // the guard then gives no verdict, so the base is not worth the wait
		return nil
	}
	return g.testsOf(ctx, s, names)
}

// testsOf returns the base's tests of some of its gates, in the parts that fall to this job.
// It runs the gates of which nothing else tells.
func (g *guard) testsOf(ctx context.Context, s *Selection, names []string) (all []record.GateTests) {
	var toRun []string
	for _, name := range names {
		if _, found := g.found[name]; found {
			continue
		}
		if row, known := g.recall(ctx, s, name); known {
			g.found[name] = change.BaseTestsOf(s.ownCases(row))
		} else {
			toRun = append(toRun, name)
		}
	}
	if len(toRun) > 0 {
		for _, tests := range g.testsOfRun(ctx, s, toRun) {
			g.found[tests.Gate] = tests
		}
	}
	for _, name := range names {
		all = append(all, g.found[name])
	}
	return all
}

// recall returns a gate's result on the base, if the baseline, this run or the store has it.
func (g *guard) recall(ctx context.Context, s *Selection, name string) (gates.Result, bool) {
	if row, known := g.inBaseline(name); known {
		return row, true
	}
	now, ran := g.rec.Row(name)
	if ran && len(g.diff.Files) == 0 && !g.rec.Dirty { // the gates have just run on the base
		return now, true
	}
	if g.layBase(ctx, manifest.Reach{InContainer: true}) != nil {
		return gates.Result{}, false
	}
	row, found := g.stored(ctx, s, name).get(ctx)
	// No key can say what a step on the host has, and for want of a tool or a variable it may skip a test.
	return row, found && (!now.OnHost || now.Counts.Skipped <= row.Counts.Skipped)
}

func (g *guard) stored(ctx context.Context, s *Selection, name string) storedBase {
	return runCall{g.call, s}.storedTests(ctx, g.diff.Base, g.Manifest, g.copy.Dir, name)
}

// layBase sees to it that there is a copy of the base for steps of some reach. One that is there suits containers.
func (g *guard) layBase(ctx context.Context, reach manifest.Reach) (err error) {
	if reach.OnHost || g.copy == nil {
		g.close()
		g.copy, err = g.Site.Lay(ctx, g.Site.Dir, g.base, reach)
	}
	return err
}

// unfinished reports whether the record has a gate whose own tests are not all known.
func (g *guard) unfinished() bool {
	return slices.ContainsFunc(testGates(g.m.Plan), func(gate gates.Gate) bool {
		row, ran := g.rec.Row(gate.Name)
		return ran && row.Decides() && change.TestsOf(row).Unknown != ""
	})
}

func (g *guard) testsOfRun(ctx context.Context, s *Selection, names []string) (found []record.GateTests) {
	results, err := g.run(ctx, s, names)
	if err != nil {
		for _, name := range names {
			found = append(found, lostTests(name, fmt.Sprintf("not run (%v)", err)))
		}
		return found
	}
	// A gate may have lacked what another, which it needs, could not make.
	failed := slices.ContainsFunc(results, func(row gates.Result) bool { return row.Infrastructure })
	for _, row := range results {
		tests := change.BaseTestsOf(row)
		tests.Infrastructure = failed && tests.Unknown != ""
		if slices.Contains(names, row.Name) {
			found = append(found, tests)
		}
	}
	g.doubt(ctx, s, found)
	for _, row := range results {
		if slices.Contains(names, row.Name) && isOnlyItsCommit(g.copy) {
			g.stored(ctx, s, row.Name).put(ctx, row)
		}
	}
	return found
}

// lostTests stands for the tests of a gate that gatehouse failed to run on the base.
func lostTests(gate, why string) record.GateTests {
	return record.GateTests{Gate: gate, Ran: []string{}, Unknown: why, Infrastructure: true}
}

// run runs some of the base's gates on the base.
func (g *guard) run(ctx context.Context, s *Selection, names []string) ([]gates.Result, error) {
	plan := g.Manifest.Plan.Select(func(gate gates.Gate) bool { return slices.Contains(names, gate.Name) })
	if err := g.layBase(ctx, manifest.ReachOf(plan, nil)); err != nil {
		return nil, err
	}
	job := executor.Job{Manifest: g.Manifest, Plan: plan, Options: s.options(g.copy.Dir)}
	job.Commit, job.Change.Base, job.Log = g.diff.Base, g.diff.Base, g.logs(", on the base")
	job.Quiet = func(string) bool { return !g.Console.Folds() }
	return g.Site.ExecuteOn(ctx, g.copy, job)
}

// testsIn returns the base's tests as the baseline or the jobs have them.
func (g *guard) testsIn(jobs []shard.Folder) (all []record.GateTests) {
	if g.unfinished() { // which jobs ran the base then depends on how the gates fell to them
		jobs = nil
	}
	shared := gates.Shared(g.m.Plan.Spec().Gates)
	for _, gate := range g.baseGates() {
		var found []record.GateTests
		for _, job := range jobs {
			for _, tests := range cmp.Or(job.Record.Change, new(record.Change)).BaseTests {
				if tests.Gate == gate.Name {
					found = append(found, tests)
				}
			}
		}
		// Jobs have parts of their own only of a gate that is split on both sides, and not shared.
		inParts := gate.Split != nil && slices.ContainsFunc(g.m.Plan.Spec().Gates, func(now gates.Gate) bool {
			return now.Name == gate.Name && now.Split != nil && !slices.Contains(shared, now.Name)
		})
		switch row, known := g.inBaseline(gate.Name); {
		case known:
			all = append(all, change.BaseTestsOf(row))
		case found == nil:
			all = append(all, lostTests(gate.Name, "run by no shard"))
		case inParts:
			all = append(all, found...)
		default:
			all = append(all, slices.MaxFunc(found, func(a, b record.GateTests) int { return len(a.Ran) - len(b.Ran) }))
		}
	}
	return all
}
