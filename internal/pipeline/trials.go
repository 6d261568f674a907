package pipeline

import (
	"context"
	"io"
	"slices"

	"github.com/gatehouse-ci/gatehouse/gates"
	"github.com/gatehouse-ci/gatehouse/gates/report"
	"github.com/gatehouse-ci/gatehouse/internal/change"
	"github.com/gatehouse-ci/gatehouse/internal/record"
	"github.com/gatehouse-ci/gatehouse/internal/trial"
)

// runTrials tries the base's checks on the new code, for the gates that this job ran.
func (g *guard) runTrials(ctx context.Context, s *Selection) []record.Trial {
	if g.Manifest == nil || g.unfinished() {
		return nil
	}
	plan, _ := g.m.Plan.Without(s.Skip)
	trials := trial.Trials{
		Executor: g.Site.Executor, Dir: g.Site.Dir, Manifest: g.m, Plan: plan,
		Base: g.Manifest.Plan, Change: g.diff, Scopes: g.scopes(),
		Jobs: s.Jobs, Share: s.ownParts, Progress: g.Console.Progress, AppendLog: g.results.AppendLog,
	}
	for _, gate := range testGates(g.m.Plan) {
		if !slices.Contains(plan.Names(), gate.Name) {
			trials.Skipped = append(trials.Skipped, gate.Name)
		}
	}
	trials.BaseTests = func(ctx context.Context, names []string) []record.GateTests { return g.testsOf(ctx, s, names) }
	trials.OnBase = func(
		ctx context.Context, plan *gates.Plan, gate string, findings []report.Finding, log io.Writer,
	) ([]bool, error) {
		return runCall{g.call, s}.seekOnBase(ctx, baseQuery{plan: plan, gate: gate}, findings, log)
	}
	return trials.Run(ctx, s.Plan.Names(), g.rec.Row)
}

func (g *guard) scopes() change.Scopes { return change.ScopesOf(g.diff, g.m, g.Manifest, g.Dir) }
