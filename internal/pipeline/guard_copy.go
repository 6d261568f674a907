package pipeline

import (
	"context"
	"fmt"
	"slices"

	"github.com/gatehouse-ci/gatehouse/gates"
	"github.com/gatehouse-ci/gatehouse/internal/change"
	"github.com/gatehouse-ci/gatehouse/internal/executor"
	"github.com/gatehouse-ci/gatehouse/internal/git"
	"github.com/gatehouse-ci/gatehouse/internal/manifest"
	"github.com/gatehouse-ci/gatehouse/internal/record"
	"github.com/gatehouse-ci/gatehouse/internal/textfmt"
	"github.com/gatehouse-ci/gatehouse/internal/workspace"
)

// doubt sets Unknown for the tests that were found in a copy which may not stand for the base.
func (g *guard) doubt(ctx context.Context, s *Selection, found []record.GateTests) {
	scope := change.Scope{Dir: g.Dir}
	if g.Manifest.Change != nil {
		scope.Code, scope.Tests = g.Manifest.Change.Code, g.Manifest.Change.Tests
	}
	lacked := slices.IndexFunc(g.copy.Missing, func(m git.Missing) bool {
		return m.Submodule || scope.MayBeTest(m.Name)
	})
	editsTests := slices.ContainsFunc(g.diff.Files, func(f change.File) bool {
		return f.Old != "" && scope.MayBeTest(f.Old)
	})
	// What was borrowed may be a build of the change, and then the base has run the change's tests.
	var broken []gates.Result
	var err error
	borrowed := g.copy.Borrowed()
	if lacked < 0 && editsTests && len(borrowed) > 0 {
		broken, err = g.runOnBrokenTests(ctx, s, found, scope)
	}
	for i, tests := range found {
		at := slices.IndexFunc(broken, func(row gates.Result) bool { return row.Name == tests.Gate })
		switch {
		case tests.Unknown != "":
		case lacked >= 0:
			found[i].Unknown = "run without " + g.copy.Missing[lacked].String()
		case err != nil || at >= 0 && broken[at].Infrastructure:
			found[i].Unknown, found[i].Infrastructure = "run, but could not be shown to run the base's tests", true
		case at >= 0 && broken[at].Complete && slices.Equal(change.TestsOf(broken[at]).Ran, tests.Ran) &&
			broken[at].Verdict == gates.Passed:
			found[i].Unknown = fmt.Sprintf("run with %s from the working tree, and passes with its own tests broken",
				textfmt.List(borrowed, 3, ", "))
		}
	}
}

// runOnBrokenTests runs gates on a copy of the base whose test files are broken outright.
func (g *guard) runOnBrokenTests(
	ctx context.Context, s *Selection, of []record.GateTests, scope change.Scope,
) ([]gates.Result, error) {
	plan := g.Manifest.Plan.Alone(func(gate gates.Gate) bool {
		return slices.ContainsFunc(of, func(tests record.GateTests) bool { return tests.Gate == gate.Name })
	})
	tree := g.base
	tree.Scope = "prove" // the base's own caches stay as they are
	isTest := g.scopes().IsTest
	if !slices.ContainsFunc(g.Files, isTest) { // a last resort, since a gate fails on a broken build file too
		isTest = scope.MayBeTest
	}
	tree.Edits = []workspace.Edit{change.BreakAll(g.Dir, isTest)}
	broken, err := g.Site.Lay(ctx, g.Site.Dir, tree, manifest.ReachOf(plan, nil))
	if err != nil {
		return nil, err
	}
	defer broken.Remove()
	job := executor.Job{Manifest: g.Manifest, Plan: plan, Options: s.options(broken.Dir)}
	job.Passes, job.Change.Base, job.Log = nil, g.diff.Base, g.logs(", on the base with its tests broken")
	return g.Site.ExecuteOn(ctx, broken, job)
}
