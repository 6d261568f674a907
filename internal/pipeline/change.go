package pipeline

import (
	"context"
	"errors"
	"slices"

	"github.com/gatehouse-ci/gatehouse/gates"
	"github.com/gatehouse-ci/gatehouse/internal/change"
	"github.com/gatehouse-ci/gatehouse/internal/git"
	"github.com/gatehouse-ci/gatehouse/internal/pipeline/shard"
	"github.com/gatehouse-ci/gatehouse/internal/record"
)

// findChange compares a tree with its base, or says why it cannot. ref is the user's choice of a base, or "".
func findChange(
	ctx context.Context, root, ref string, event change.Event, leaveOut ...string,
) (diff *change.Change, _ *change.NoBaseError) {
	base, err := change.FindBase(ctx, root, ref, event)
	if err == nil {
		diff, err = change.Take(ctx, root, base, leaveOut...)
	}
	if noBase, ok := errors.AsType[*change.NoBaseError](err); ok || err == nil {
		return diff, noBase
	}
	// There is a base, so to judge nothing would be to pass a change unseen.
	return nil, &change.NoBaseError{Message: err.Error(), Required: true}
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

func (k *changeCheck) gather(ctx context.Context, s *Selection) {
	// Not before the gates: they would find the copy of the base in the root, and some would run its tests.
	if !s.Exploratory() {
		k.findGuard(ctx)
	}
	pending := k.m.Change != nil || k.guard != nil
	if pending || k.diff != nil && s.NeedsChange() {
		k.rec.Change = k.diff.Record()
		k.rec.Change.Pending = pending
	}
	lacksBase := k.noBase != nil && k.noBase.Required && !s.Exploratory() // which any job says at once
	k.leftToMerge = !s.full() && !lacksBase
	if red, anyRed := change.FirstRed(k.rec.Gates); s.FailFast && anyRed {
		k.hold.FirstRed = red.Name
	} else if k.guard != nil {
		k.rec.Change.BaseTests = k.guard.findTests(ctx, s)
	}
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
	if k.leftToMerge || k.m.Change == nil && !slices.ContainsFunc(jobs, leavesChange) {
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
	facts := change.Facts{Change: k.diff, NoBase: k.noBase, Manifest: k.m, Rows: k.rec.Gates}
	if k.diff == nil {
		return facts
	}
	if k.m.Change != nil {
		facts.Files, _ = git.Files(ctx, k.diff.Top) // without the list, no entry is said to match nothing
	}
	if k.Event.Kind == change.PullRequest && len(k.diff.Files) == 0 {
		k.rec.Warn("Nothing differs from the base, so no change was judged; " +
			"check out the pull request, which pull_request_target does not by default.")
	}
	if k.findGuard(ctx); k.guard != nil {
		k.guard.Tests = k.guard.testsIn(jobs)
		facts.Guard = &k.guard.Guard
	}
	return facts
}
