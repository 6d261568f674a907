package pipeline

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/gatehouse-ci/gatehouse/gates"
	"github.com/gatehouse-ci/gatehouse/internal/change"
	"github.com/gatehouse-ci/gatehouse/internal/git"
	"github.com/gatehouse-ci/gatehouse/internal/pipeline/shard"
	"github.com/gatehouse-ci/gatehouse/internal/record"
)

// A taken change is what a call found out about the change before any step ran.
type taken struct {
	// change is nil if none was needed, or if noBase says why there is none.
	change *change.Change
	noBase *change.NoBaseError
	// guard is nil if the guard is off.
	guard *baseGuard
}

func (t taken) forGates() gates.Change {
	switch {
	case t.change != nil:
		return gates.Change{Touches: t.change.Touches}
	case t.noBase != nil:
		return gates.Change{NoBase: t.noBase.Message, BaseRequired: t.noBase.Required}
	}
	return gates.Change{}
}

// NeedsChange reports whether a verdict of this run depends on the change.
func (s *Selection) NeedsChange() bool {
	return s.Change || slices.ContainsFunc(s.Plan.Spec().Gates, func(g gates.Gate) bool { return g.FailOn == gates.FailOnChanged })
}

// takeChange finds the base and the change, if this manifest needs them or the base's may.
func (c *call) takeChange(ctx context.Context, s *Selection) {
	needed := s.NeedsChange() || c.m.Change != nil && !s.Exploratory()
	baseMayAsk := !s.Exploratory() && c.m.Path != "" && (s.Base != "" || c.Event.Kind == change.PullRequest)
	if s.IgnoreChange || !needed && !baseMayAsk {
		return
	}
	c.take(ctx, s.Base, cmp.Or(s.Cache.Dir(), c.folder.Path))
	if !needed && c.taken.noBase != nil && s.Base != "" {
		c.Console.Warn(fmt.Sprintf("The base's manifest was not read: %v.", c.taken.noBase))
	}
}

func (c *call) take(ctx context.Context, ref string, leaveOut ...string) {
	base, err := change.FindBase(ctx, c.m.Root, ref, c.Event)
	if err == nil {
		c.taken.change, err = change.Take(ctx, c.m.Root, base, append(leaveOut, c.folder.Path)...)
	}
	if noBase, ok := errors.AsType[*change.NoBaseError](err); ok {
		c.taken.noBase = noBase
	} else if err != nil { // there is a base, so to judge nothing would be to pass a change unseen
		c.taken = taken{noBase: &change.NoBaseError{Message: err.Error(), Required: true}}
	}
}

// judgeChange follows the gates. A full run gets the row of the change, and any other records what a merge will need.
func (c *call) judgeChange(ctx context.Context, s *Selection) {
	started := time.Now()
	if c.taken.change != nil && s.NeedsChange() {
		c.rec.Change = c.taken.change.Record()
	}
	// Not before the gates: they would find the copy of the base in the root, and some would run its tests.
	if c.taken.change != nil && !s.Exploratory() {
		c.findGuard(ctx)
	}
	if s.IgnoreChange || c.m.Change == nil && c.taken.guard == nil {
		return
	}
	red, anyRed := change.FirstRed(c.rec.Gates)
	switch stopped := s.FailFast && anyRed; {
	case stopped && s.full():
		c.putChangeRow(record.Row(c.changeRowName(), gates.KindChange, gates.NotRun, gates.ReasonFailFast,
			fmt.Sprintf("It was not judged, since %s was red and --fail-fast is set.", red.Name)))
		return
	case !stopped && c.taken.guard != nil:
		c.findBaseTests(ctx, s)
	}
	if s.full() || c.taken.noBase != nil && c.taken.noBase.Required && !s.Exploratory() {
		c.addChangeRow(ctx, started)
		return
	}
	c.rec.Change = cmp.Or(c.taken.change, new(change.Change)).Record()
	c.rec.Change.Pending = true
	if c.taken.guard != nil {
		c.rec.Change.BaseTests = c.taken.guard.Tests
	}
}

// changeRowName steps aside for a gate of that name, which a manifest can have if only the base's asks for the guard.
func (c *call) changeRowName() string {
	if slices.Contains(gateNames(c.m.Plan), record.ChangeRow) {
		return record.ChangeRow + ".guard"
	}
	return record.ChangeRow
}

func (c *call) addChangeRow(ctx context.Context, started time.Time) {
	row := record.Row(c.changeRowName(), gates.KindChange, gates.NotRun, gates.ReasonInterrupted, "The run ended before the change was judged.")
	switch t := c.taken; {
	case ctx.Err() != nil:
	case t.noBase != nil && !t.noBase.Required:
		c.warnf("The change was not judged, since there is no base: %v.", t.noBase)
		c.rec.Selected = slices.DeleteFunc(c.rec.Selected, func(name string) bool { return name == row.Name })
		return
	case t.noBase != nil:
		row.Verdict, row.Reason, row.Message = gates.Failed, gates.ReasonNoBase, fmt.Sprintf("The change cannot be judged: %v.", t.noBase)
	default:
		facts := change.Facts{Change: t.change, Manifest: c.m, Rows: c.rec.Gates}
		if c.m.Change != nil {
			facts.Files, _ = git.Files(ctx, t.change.Top) // without the list, no entry is said to match nothing
		}
		if c.Event.Kind == change.PullRequest && len(t.change.Files) == 0 {
			c.warnf("Nothing differs from the base, so no change was judged; check out the pull request, which pull_request_target does not by default.")
		}
		if t.guard != nil {
			facts.Guard = &t.guard.Guard
		}
		row.Ruling, c.rec.Change = change.Judge(facts)
	}
	row.Started, row.Seconds = started, record.SecondsSince(started)
	c.putChangeRow(row)
}

func isChangeRow(row gates.Result) bool { return row.Kind == gates.KindChange }

func (c *call) putChangeRow(row gates.Result) {
	if !slices.Contains(c.rec.Selected, row.Name) {
		c.rec.Selected = append(c.rec.Selected, row.Name)
	}
	c.rec.Add(row)
}

// mergeChange judges the change from what the shards recorded, and runs nothing.
func (c *call) mergeChange(ctx context.Context, shards []shard.Folder, req MergeRequest) {
	started := time.Now()
	recorded := c.baseOf(shards)
	for _, s := range shards { // a full run has judged it, and one that lacked its base has said so
		if i := slices.IndexFunc(s.Record.Gates, isChangeRow); i >= 0 {
			if req.Base != "" {
				c.takeLikeShards(ctx, req, recorded)
			}
			c.rec.Change = s.Record.Change
			c.putChangeRow(s.Record.Gates[i])
			return
		}
	}
	if c.m.Change == nil && !slices.ContainsFunc(shards, func(s shard.Folder) bool { return s.Record.ChangeLeftOut() }) {
		return
	}
	if c.takeLikeShards(ctx, req, recorded); c.taken.change != nil {
		c.findGuard(ctx)
	}
	if g := c.taken.guard; g != nil {
		g.gather(shards, req.Baseline)
	}
	c.addChangeRow(ctx, started)
}

// takeLikeShards takes the change for a merge, whose base must be the one that the shards recorded.
func (c *call) takeLikeShards(ctx context.Context, req MergeRequest, recorded string) {
	c.take(ctx, cmp.Or(req.Base, recorded), absolute(req.Dirs)...)
	if t := c.taken.change; t != nil && recorded != "" && t.Base != recorded {
		c.rec.Raise(record.BadShare, fmt.Sprintf("The shards were run against the base %.12s, and this merge's is %.12s.", recorded, t.Base))
	}
}

// baseOf returns the base that the shards have in common.
func (c *call) baseOf(shards []shard.Folder) (base string) {
	var first *shard.Folder
	for _, s := range shards {
		switch own := s.Record.Change; {
		case own == nil:
		case first == nil:
			first, base = &s, own.Base
		case own.Base != first.Record.Change.Base:
			c.rec.Raise(record.BadShare, fmt.Sprintf("The shard in %s has another base (%.12s) than the one in %s (%.12s); give every job the same base and fetch-depth.",
				s.Dir, cmp.Or(own.Base, "none"), first.Dir, cmp.Or(first.Record.Change.Base, "none")))
			base = cmp.Or(base, own.Base)
		}
	}
	return base
}
