package pipeline

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/gatehouse-ci/gatehouse/gates"
	"github.com/gatehouse-ci/gatehouse/internal/change"
	"github.com/gatehouse-ci/gatehouse/internal/git"
	"github.com/gatehouse-ci/gatehouse/internal/manifest"
	"github.com/gatehouse-ci/gatehouse/internal/pipeline/shard"
	"github.com/gatehouse-ci/gatehouse/internal/record"
)

// queryOf says what a manifest's checks need of the change.
func queryOf(m *manifest.Manifest, leaveOut ...string) change.Query {
	q := change.Query{LeaveOut: leaveOut, Findings: m.JudgesFindingsByChange()}
	q.Source, q.Guard = m.Change != nil && len(m.CoverageGates()) > 0 || m.Mutates(), m.Guards()
	if q.Source || q.Guard {
		q.Code, q.Tests = m.Change.Code, m.Change.Tests
	}
	return q
}

// findBase finds the base, or notes why there is none. ref is the user's choice, or "".
func (c *call) findBase(ctx context.Context, ref string) (base string) {
	event := c.Event
	event.CI = event.CI && c.m.NeedsBase()
	base, c.noBase = change.FindBase(ctx, c.Site.Dir.Root, ref, event)
	return base
}

// baseForSteps returns the base if it is known and a step may want it, in a call whose verdict does not rest on one.
func (env Env) baseForSteps(ctx context.Context, plan *gates.Plan, ref string) (base string) {
	if manifest.ReachOf(plan, nil).OnHost || slices.ContainsFunc(plan.Spec().Gates, gates.Gate.NeedsBase) {
		base, _ = change.FindBase(ctx, env.Site.Dir.Root, ref, env.Event)
	}
	return base
}

// takeChange compares the tree with a base, if there is one. Unless the change is needed, it does so only where
// the base's manifest may ask for the guard.
func (c *call) takeChange(ctx context.Context, base string, needed bool, leaveOut ...string) {
	if base == "" {
		return
	}
	if !needed {
		text, found, _ := git.Content(ctx, c.m.Root, base, "./"+filepath.Base(c.m.Path))
		if asks, err := manifest.AsksForGuard([]byte(text)); found && err == nil && !asks {
			return
		}
	}
	var err error
	if c.diff, err = change.Take(ctx, c.Site.Dir.Root, base, queryOf(c.m, leaveOut...)); err != nil {
		c.noBase = change.Failure(err)
	}
}

// checkCheckout makes a call red that would pass the base off as a pull request.
func (c *call) checkCheckout(ctx context.Context) {
	switch lacks, err := change.LacksPullRequest(ctx, c.Site.Dir.Root, c.Event); {
	case ctx.Err() != nil:
	case err != nil:
		c.rec.Raise(record.WrongCheckout,
			fmt.Sprintf("It is not known whether the checkout holds the pull request: %v.", err))
	case lacks:
		c.rec.Raise(record.WrongCheckout, "The checkout holds nothing of the pull request, "+
			"so that was not checked; run this workflow on pull_request, with the default checkout.")
	}
}

// A changeCheck judges the working tree against its base. It needs every gate,
// so a job that has only some records what it knows of the base, and leaves the verdict to a merge.
type changeCheck struct {
	*call
	// guard is nil if the guard is off, and guardSought is true once that is known.
	guard       *guard
	guardSought bool
	leftToMerge bool
	hold        gates.Hold
}

// row steps aside for a gate of that name, which a manifest can have if only the base's asks for the guard.
func (k *changeCheck) row() (string, gates.Kind) {
	if slices.Contains(k.m.Plan.Names(), record.ChangeRow) {
		return record.ChangeRow + ".guard", gates.KindChange
	}
	return record.ChangeRow, gates.KindChange
}

// adapt begins to read the changed source, and has the gates name the reports that only the base's manifest reads.
func (k *changeCheck) adapt(ctx context.Context, s *Selection) {
	if k.diff == nil || s.Exploratory() {
		return
	}
	if s.Change {
		k.diff.ReadAhead()
	}
	if _, changed := k.diff.File(k.diff.PathOf(k.m)); !changed {
		return
	}
	k.findGuard(ctx)
	k.guard.close() // the gates would find the copy of the base in the root, and some would run its tests
	if k.guard != nil && k.guard.Manifest != nil {
		s.Plan = s.Plan.WithFormer(change.Formers(k.m.Plan.Spec().Gates, k.guard.Manifest.Plan.Spec().Gates))
	}
}

func (k *changeCheck) gather(ctx context.Context, s *Selection) {
	if !s.Exploratory() {
		k.findGuard(ctx)
	}
	pending := k.isAskedFor()
	if pending || k.diff != nil && s.NeedsChange() {
		k.rec.Change = k.diff.Record()
		k.rec.Change.Pending = pending
		k.rec.Change.Review = append(k.rec.Change.Review, change.NotCompared(k.rec.Gates)...)
	}
	// Any job says this at once, since a merge that has the base cannot tell what the job missed without it.
	lacksBase := k.noBase != nil && k.noBase.Required && !s.Exploratory() || k.guard != nil && k.guard.Failure != nil
	k.leftToMerge = !s.full() && !lacksBase
	if red := slices.IndexFunc(k.rec.Gates, gates.Result.FailsRun); s.FailFast && red >= 0 {
		k.hold.FirstRed = k.rec.Gates[red].Name
		return
	}
	if k.guard != nil {
		k.rec.Change.BaseTests = k.guard.findTests(ctx, s)
		k.rec.Change.Trials = k.guard.runTrials(ctx, s)
	}
	if k.m.Mutates() && k.diff != nil && !s.Exploratory() && change.GatesPassed(k.rec.Gates) {
		k.rec.Change.MutantRun = k.runMutants(ctx, s)
	}
}

// isAskedFor reports whether a manifest asks for the check, or a failure hides whether the base's does.
func (k *changeCheck) isAskedFor() bool {
	return k.m.Change != nil || k.guard != nil || k.noBase != nil && k.noBase.Failed
}

func (k *changeCheck) findGuard(ctx context.Context) {
	if k.diff != nil && !k.guardSought {
		k.guard, k.guardSought = findGuard(ctx, k.call), true
	}
}

func (k *changeCheck) judge(ctx context.Context, jobs []shard.Folder) (_ gates.Result, due bool) {
	defer func() { k.guard.close() }()
	name, kind := k.row()
	for _, job := range jobs {
		if row, judged := job.Record.RowOfKind(kind); judged { // by a full run, or by one that lacked its base
			k.rec.Change = job.Record.Change
			return row, true
		}
	}
	if k.leftToMerge {
		return gates.Result{}, false
	}
	if k.findGuard(ctx); !k.isAskedFor() && !slices.ContainsFunc(jobs, leavesChange) {
		return gates.Result{}, false
	}
	var rulings []gates.Ruling
	switch k.hold.Ended = ctx.Err() != nil; {
	case k.hold != gates.Hold{} && k.diff != nil:
		k.rec.Change = k.diff.Record()
	case k.hold != gates.Hold{}:
		k.rec.Change = nil
	case k.noBase != nil && !k.noBase.Required:
		k.rec.Change = nil
		k.rec.Warn("The change was not judged, since there is no base: %v.", k.noBase)
		return gates.Result{}, false
	default:
		rulings, k.rec.Change = change.Judge(k.facts(ctx, jobs))
	}
	return gates.JudgeCheck(name, kind, k.hold, rulings...), true
}

func leavesChange(job shard.Folder) bool { return job.Record.ChangeLeftOut() }

func (k *changeCheck) facts(ctx context.Context, jobs []shard.Folder) change.Facts {
	facts := change.Facts{Change: k.diff, NoBase: k.noBase, Manifest: k.m, Rows: k.rec.Gates, Skip: k.rec.Skip}
	if k.diff == nil {
		return facts
	}
	var err error
	if facts.Files, err = git.Files(ctx, k.diff.Top); err != nil {
		return change.Facts{NoBase: change.Failure(err)}
	}
	if k.guard != nil || k.m.Mutates() {
		if facts.Messages, err = git.Messages(ctx, k.diff.Top, k.diff.Base); err != nil {
			return change.Facts{NoBase: change.Failure(err)}
		}
	}
	for i := range facts.Messages { // before a reason in one is cut short
		facts.Messages[i].Text = k.mask.String(facts.Messages[i].Text)
	}
	facts.AfterReview = k.Event.AfterReview()
	var trials []record.Trial
	for _, job := range jobs {
		found := cmp.Or(job.Record.Change, new(record.Change))
		if trials = append(trials, found.Trials...); found.MutantRun != nil {
			facts.MutantRuns = append(facts.MutantRuns, *found.MutantRun)
		}
	}
	if g := k.guard; g != nil {
		g.Tests, g.Trials, g.Suppressions = g.testsIn(jobs), trials, k.diff.Suppressions(ctx, g.scopes())
		facts.Guard = &g.Guard
	}
	return facts
}
