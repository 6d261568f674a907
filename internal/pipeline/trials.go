package pipeline

import (
	"context"
	"io"
	"slices"

	"github.com/gatehouse-ci/gatehouse/gates"
	"github.com/gatehouse-ci/gatehouse/gates/report"
	"github.com/gatehouse-ci/gatehouse/internal/change"
	"github.com/gatehouse-ci/gatehouse/internal/record"
	"github.com/gatehouse-ci/gatehouse/internal/textfmt"
	"github.com/gatehouse-ci/gatehouse/internal/trial"
)

// runTrials tries the base's checks on the new code, for the gates that this job ran.
func (g *guard) runTrials(ctx context.Context, s *Selection) []record.Trial {
	if g.Manifest == nil || g.unfinished() {
		return nil
	}
	trials := trial.Trials{Job: g.trialJob(s, g.scopes()), Base: g.Manifest.Plan}
	for _, gate := range testGates(g.m.Plan) {
		if !slices.Contains(trials.Plan.Names(), gate.Name) {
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

// runMutants tries the mutants of the change in the gates that this job ran.
func (c *call) runMutants(ctx context.Context, s *Selection) *record.MutantRun {
	run := c.trialJob(s, change.ScopesOf(c.diff, c.m, nil, "")).Mutate(ctx, c.rec.Gates)
	shown := func(line string) string { return textfmt.Cut(c.mask.String(textfmt.Clean(line)), 240) }
	for i := range run.Mutants {
		m := &run.Mutants[i]
		m.From, m.To = shown(m.From), shown(m.To)
	}
	run.Failure = c.mask.String(run.Failure)
	maskFound(c.mask.String, nil, run.Review)
	return run
}

func (c *call) trialJob(s *Selection, scopes change.Scopes) trial.Job {
	plan, _ := c.m.Plan.Without(s.Skip)
	return trial.Job{
		Executor: c.Site.Executor, Dir: c.Site.Dir, Manifest: c.m, Plan: plan, Change: c.diff, Scopes: scopes,
		Jobs: s.Jobs, Share: s.ownParts, Progress: c.Console.Progress, AppendLog: c.results.AppendLog,
	}
}
