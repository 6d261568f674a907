package pipeline

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"github.com/gatehouse-ci/gatehouse/gates"
	"github.com/gatehouse-ci/gatehouse/internal/change"
	"github.com/gatehouse-ci/gatehouse/internal/git"
	"github.com/gatehouse-ci/gatehouse/internal/manifest"
	"github.com/gatehouse-ci/gatehouse/internal/pipeline/shard"
	"github.com/gatehouse-ci/gatehouse/internal/record"
	"github.com/gatehouse-ci/gatehouse/internal/workspace"
)

// A baseGuard is the guard, with the copy of the base that its manifest was read from.
type baseGuard struct {
	change.Guard
	commit, top string
}

// findGuard turns the guard on if this manifest or the base's asks for it, and reads what it compares with.
func (c *call) findGuard(ctx context.Context) {
	diff := c.taken.change
	name := nameOnBase(diff, path.Join(diff.Dir, filepath.Base(c.m.Path)))
	text, missing := git.Content(ctx, diff.Top, diff.Base, name)
	if !asksForGuard(c.m) && !strings.Contains(strings.ReplaceAll(text, "\x00", ""), "guard") { // UTF-16 too
		return
	}
	g := &baseGuard{commit: diff.Base, Guard: change.Guard{Dir: path.Dir(name), AfterReview: c.Event.AfterReview()}}
	g.top = filepath.Join(c.folder.Scratch, "base", filepath.Base(diff.Top))
	if missing != nil {
		g.NoManifest = "the base has no " + name
	} else if err := c.readBase(ctx, g, name); err != nil {
		first, _, _ := strings.Cut(strings.ReplaceAll(err.Error(), g.top+"/", ""), "\n")
		g.Manifest, g.NoManifest = nil, "the base's manifest does not load ("+first+")"
	}
	switch {
	case asksForGuard(c.m) || asksForGuard(g.Manifest):
		c.taken.guard = g
	case g.Manifest == nil:
		c.warnf("It is not known whether the base asks for the guard, since %s.", g.NoManifest)
	}
}

// nameOnBase follows a manifest through a rename. One that was rewritten under its other usual name is no rename to git.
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

func (c *call) readBase(ctx context.Context, g *baseGuard, name string) (err error) {
	top := c.taken.change.Top
	if err := git.Export(ctx, top, g.commit, g.top, func(file string) bool { return workspace.Within(file, g.Dir) }); err != nil {
		return err
	}
	workspace.AdoptAll(filepath.Dir(g.top))
	if g.Manifest, err = c.m.LoadOther(filepath.Join(g.top, name)); err != nil {
		return err
	}
	var listErr error
	g.Files, listErr = git.Tracked(ctx, top)
	g.Messages, err = git.Messages(ctx, top, g.commit)
	return errors.Join(listErr, err)
}

// testGates names the base's gates that count tests.
func (g *baseGuard) testGates() []string {
	if g.Manifest == nil {
		return nil
	}
	return testGates(g.Manifest.Plan)
}

func testGates(plan *gates.Plan) (names []string) {
	for _, g := range plan.Spec().Gates {
		if change.CountsTests(g) {
			names = append(names, g.Name)
		}
	}
	return names
}

// takeFrom takes the tests of the named gates from results, and returns the names that have none there.
func (g *baseGuard) takeFrom(results []gates.Result, names []string) (left []string) {
	for _, name := range names {
		if i := slices.IndexFunc(results, func(row gates.Result) bool { return row.Name == name }); i >= 0 {
			g.Tests = append(g.Tests, change.TestsOf(results[i]))
		} else {
			left = append(left, name)
		}
	}
	return left
}

// trusted returns a baseline's results if it is a complete record of the base.
func (g *baseGuard) trusted(b *record.Record) []gates.Result {
	if b == nil || g.Manifest == nil || b.Commit != g.commit || b.Manifest != g.Manifest.SHA256 || !b.Complete || b.Dirty || b.Exploratory || b.Shard != nil {
		return nil
	}
	return b.Gates
}

func (g *baseGuard) unknown(names []string, why string) {
	for _, name := range names {
		g.Tests = append(g.Tests, record.GateTests{Gate: name, Ran: []string{}, Unknown: why})
	}
}

// findBaseTests gets the base's tests of the gates that this call ran.
// The base's gates that are no longer declared go with the first gate, so that one job of several runs them.
func (c *call) findBaseTests(ctx context.Context, s *Selection) {
	g, declared, selected := c.taken.guard, gateNames(c.m.Plan), gateNames(s.Plan)
	first := slices.Concat(testGates(c.m.Plan), declared)
	takesRemoved := len(first) == 0 || slices.Contains(selected, first[0])
	names := slices.DeleteFunc(g.testGates(), func(name string) bool {
		return !slices.Contains(selected, name) && (slices.Contains(declared, name) || !takesRemoved)
	})
	names = g.takeFrom(g.trusted(s.Baseline), names)
	if len(c.taken.change.Files) == 0 { // the gates have just run on the base
		names = g.takeFrom(c.rec.Gates, names)
	}
	// While a gate's own tests are not all known, the guard gives no verdict, so the base is not worth the wait.
	unfinished := slices.ContainsFunc(c.rec.Gates, func(row gates.Result) bool {
		return slices.Contains(testGates(s.Plan), row.Name) && change.TestsOf(row).Unknown != ""
	})
	if len(names) == 0 || unfinished {
		return
	}
	if results, err := c.runBase(ctx, s, names); err != nil {
		g.unknown(names, fmt.Sprintf("not run (%v)", err))
	} else {
		g.takeFrom(results, names)
	}
}

func (c *call) runBase(ctx context.Context, s *Selection, names []string) ([]gates.Result, error) {
	g := c.taken.guard
	run := copyRun{label: "on the base", top: g.top, m: g.Manifest, gates: names, jobs: s.Jobs, parts: s.ownParts}
	// A step on the host sees more than the root.
	if onHost, _ := manifest.Reach(g.Manifest.Plan.Spec(), nil); onHost {
		top, remove, err := c.newTop(g.Manifest)
		if err != nil {
			return nil, err
		}
		defer remove()
		if err := git.Export(ctx, c.m.Root, g.commit, top, func(string) bool { return true }); err != nil {
			return nil, err
		}
		if run.m, err = g.Manifest.Rooted(filepath.Join(top, g.Dir)); err != nil {
			return nil, err
		}
		run.top = top
	}
	run.cache, c.session.Base = c.cache, run.m.Root
	run.cache.Commit = g.commit
	return c.runCopy(ctx, run)
}

// gather takes the base's tests from shards. Each has its own parts of a split gate, or else all have the whole gate.
func (g *baseGuard) gather(shards []shard.Folder, baseline *record.Record) {
	for _, name := range g.takeFrom(g.trusted(baseline), g.testGates()) {
		var found []record.GateTests
		for _, s := range shards {
			if s.Record.Change == nil {
				continue
			}
			for _, tests := range s.Record.Change.BaseTests {
				if tests.Gate == name && !slices.ContainsFunc(found, func(other record.GateTests) bool { return reflect.DeepEqual(other, tests) }) {
					found = append(found, tests)
				}
			}
		}
		if g.Tests = append(g.Tests, found...); found == nil {
			g.unknown([]string{name}, "run by no shard")
		}
	}
}

func absolute(dirs []string) []string {
	paths := make([]string, len(dirs))
	for i, dir := range dirs {
		paths[i] = workspace.RealPath(dir)
	}
	return slices.DeleteFunc(paths, func(path string) bool { return path == "" })
}
