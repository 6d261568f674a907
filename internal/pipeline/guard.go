package pipeline

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gatehouse-ci/gatehouse/gates"
	"github.com/gatehouse-ci/gatehouse/gates/report"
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
}

// findGuard returns the guard if this manifest or the base's asks for it, and otherwise nil.
func findGuard(ctx context.Context, c *call) *guard {
	name := nameOnBase(c.diff, path.Join(c.diff.Dir, filepath.Base(c.m.Path)))
	text, missing := git.Content(ctx, c.diff.Top, c.diff.Base, name)
	baseAsks, unreadable := manifest.AsksForGuard([]byte(text))
	if !asksForGuard(c.m) && (missing != nil || !baseAsks && unreadable == nil) {
		return nil
	}
	g := &guard{call: c, Guard: change.Guard{Dir: path.Dir(name), AfterReview: c.Event.AfterReview()}}
	g.base = workspace.Tree{Scope: "base", Commit: c.diff.Base, Folder: g.Dir}
	if missing != nil {
		g.NoManifest = "the base has no " + name
	} else if err := g.read(ctx, name); err != nil {
		first, _, _ := strings.Cut(err.Error(), "\n")
		g.Manifest, g.NoManifest = nil, "the base's manifest does not load ("+first+")"
	}
	if asksForGuard(c.m) || asksForGuard(g.Manifest) {
		return g
	}
	g.close()
	c.rec.Warn("It is not known whether the base asks for the guard, since %s.", g.NoManifest)
	return nil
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

func asksForGuard(m *manifest.Manifest) bool { return m != nil && m.Change != nil && m.Change.Guard }

// read loads the base's manifest from a copy, since it refers to the lock and to Dockerfiles.
func (g *guard) read(ctx context.Context, name string) (err error) {
	if g.copy, err = g.Site.Lay(ctx, g.Site.Dir, g.base, manifest.Reach{InContainer: true}); err != nil {
		return err
	}
	if g.Manifest, err = g.m.LoadOther(g.copy.Path(path.Base(name))); err != nil {
		return errors.New(strings.ReplaceAll(g.copy.RealPaths(err.Error()), git.Top(g.m.Root)+"/", ""))
	}
	var listErr error
	g.Files, listErr = git.Tracked(ctx, g.diff.Top)
	g.Messages, err = git.Messages(ctx, g.diff.Top, g.diff.Base)
	return errors.Join(listErr, err)
}

// close removes the copy. The guard may be nil.
func (g *guard) close() {
	if g != nil && g.copy != nil {
		g.copy.Remove()
	}
}

// testGates returns the gates of a plan that count tests.
func testGates(plan *gates.Plan) []gates.Gate {
	return slices.DeleteFunc(plan.Spec().Gates, func(g gates.Gate) bool { return !g.CountsTests() })
}

func (g *guard) baseGates() []gates.Gate {
	if g.Manifest == nil {
		return nil
	}
	return testGates(g.Manifest.Plan)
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
func (g *guard) findTests(ctx context.Context, s *Selection) (found []record.GateTests) {
	declared, selected := g.m.Plan.Names(), s.Plan.Names()
	first := slices.Concat(testGates(g.m.Plan), g.m.Plan.Spec().Gates)
	takesRemoved := len(first) == 0 || slices.Contains(selected, first[0].Name)
	var toRun []string
	for _, gate := range g.baseGates() {
		row, known := g.inBaseline(gate.Name)
		if known && row.Listed != nil { // a job answers for its own parts alone
			own := slices.Sorted(slices.Values(s.ownParts(gate.Name, row.Listed)))
			row.Cases = slices.DeleteFunc(slices.Clone(row.Cases), func(c report.Case) bool {
				_, found := slices.BinarySearch(own, c.Part)
				return !found
			})
		}
		if !known && len(g.diff.Files) == 0 { // the gates have just run on the base
			row, known = g.rec.Row(gate.Name)
		}
		switch {
		case !slices.Contains(selected, gate.Name) && (slices.Contains(declared, gate.Name) || !takesRemoved):
		case known:
			found = append(found, change.TestsOf(row))
		default:
			toRun = append(toRun, gate.Name)
		}
	}
	// While a gate's own tests are not all known, the guard gives no verdict, so the base is not worth the wait.
	unfinished := slices.ContainsFunc(testGates(s.Plan), func(gate gates.Gate) bool {
		row, ran := g.rec.Row(gate.Name)
		return ran && change.TestsOf(row).Unknown != ""
	})
	if len(toRun) == 0 || unfinished {
		return found
	}
	results, err := g.run(ctx, s, toRun)
	for _, name := range toRun {
		if i := slices.IndexFunc(results, func(row gates.Result) bool { return row.Name == name }); i >= 0 {
			found = append(found, change.TestsOf(results[i]))
		} else {
			found = append(found, unknownTests(name, fmt.Sprintf("not run (%v)", err)))
		}
	}
	return found
}

func unknownTests(gate, why string) record.GateTests {
	return record.GateTests{Gate: gate, Ran: []string{}, Unknown: why}
}

// run runs some of the base's gates on the base.
func (g *guard) run(ctx context.Context, s *Selection, names []string) (_ []gates.Result, err error) {
	plan := g.Manifest.Plan.Select(func(gate gates.Gate) bool { return slices.Contains(names, gate.Name) })
	if reach := manifest.ReachOf(plan, nil); reach.OnHost { // the copy that is there suits only containers
		g.close()
		if g.copy, err = g.Site.Lay(ctx, g.Site.Dir, g.base, reach); err != nil {
			return nil, err
		}
	}
	job := executor.Job{Manifest: g.Manifest, Plan: plan, Options: s.options(g.copy.Dir)}
	job.Commit, job.Change, job.Log = g.diff.Base, noChange, g.logs(", on the base")
	return g.Site.Execute(ctx, job)
}

// noChange is what the gates are told of the change on a tree that is not the one under review.
var noChange = gates.Change{NoBase: "this is a copy"}

// testsIn returns the base's tests as the baseline or the jobs have them.
func (g *guard) testsIn(jobs []shard.Folder) (all []record.GateTests) {
	for _, gate := range g.baseGates() {
		var found []record.GateTests
		for _, job := range jobs {
			for _, tests := range cmp.Or(job.Record.Change, new(record.Change)).BaseTests {
				if tests.Gate == gate.Name {
					found = append(found, tests)
				}
			}
		}
		// Jobs have parts of their own only of a gate that is split on both sides. Of any other, each has all.
		inParts := gate.Split != nil && slices.ContainsFunc(g.m.Plan.Spec().Gates, func(now gates.Gate) bool {
			return now.Name == gate.Name && now.Split != nil
		})
		switch row, known := g.inBaseline(gate.Name); {
		case known:
			all = append(all, change.TestsOf(row))
		case found == nil:
			all = append(all, unknownTests(gate.Name, "run by no shard"))
		case inParts:
			all = append(all, found...)
		default:
			all = append(all, slices.MaxFunc(found, func(a, b record.GateTests) int { return len(a.Ran) - len(b.Ran) }))
		}
	}
	return all
}
