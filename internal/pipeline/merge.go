package pipeline

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"github.com/gatehouse-ci/gatehouse/gates"
	"github.com/gatehouse-ci/gatehouse/internal/git"
	"github.com/gatehouse-ci/gatehouse/internal/manifest"
	"github.com/gatehouse-ci/gatehouse/internal/pipeline/shard"
	"github.com/gatehouse-ci/gatehouse/internal/record"
	"github.com/gatehouse-ci/gatehouse/internal/store"
	"github.com/gatehouse-ci/gatehouse/internal/workspace"
)

// A MergeRequest names the folders to merge. The rest is as in [Request].
type MergeRequest struct {
	Dirs     []string
	Skip     []string
	Base     string
	Baseline *record.Record
}

// Merge gives the verdict on the whole manifest from the reports folders of shards, or of runs of named gates.
func Merge(ctx context.Context, m *manifest.Manifest, req MergeRequest, env Env) (*record.Record, error) {
	own := filepath.Join(m.Root, m.Reports())
	given := []string{own}
	for _, dir := range req.Dirs {
		resolved := workspace.RealPath(dir)
		if resolved != "" && resolved == workspace.RealPath(own) {
			return nil, store.Refusal(dir +
				" is where the merged result goes; copy that shard's results to a folder of its own first")
		}
		given = append(given, cmp.Or(resolved, own))
	}
	skip, err := matchGates(m, req.Skip)
	if err != nil {
		return nil, err
	}
	rec := record.New(Declared(m)...)
	c, err := begin(ctx, env, m, rec, true, verdictFiles(rec)...)
	if c == nil {
		return rec, err
	}
	defer c.end()
	c.baseline, rec.BaseRef, rec.Skip = req.Baseline, req.Base, skip
	if rec.Commit == "" && git.Exists(m.Root) { // a repository with no commit, or a failure
		if rec.Commit, err = git.Resolve(ctx, m.Root, "HEAD"); err != nil {
			c.badShares(fmt.Sprintf("The shards cannot be held to this checkout's commit: %v.", err))
		}
	}
	rec.Dirty = rec.Commit != "" && git.Dirty(ctx, m.Root, c.folder.Name)
	c.checkCheckout(ctx)
	c.writeRecord()

	shards, problems := shard.Gather(req.Dirs, own, rec)
	c.badShares(problems...)
	for _, s := range shards {
		takeWarnings(rec, s)
	}
	c.joinGates(shards)
	needed := m.Change != nil || slices.ContainsFunc(shards, judgesChange)
	c.takeChange(ctx, c.baseOfMerge(ctx, req.Base, shards, needed), needed, given...)
	for _, k := range c.checks() {
		c.addRow(ctx, k, shards, time.Now())
	}
	c.finish(ctx, true, c.writeVerdict)
	return rec, nil
}

// joinGates gives each gate its row from what the jobs say of it.
func (c *call) joinGates(jobs []shard.Folder) {
	plan, skipped := c.m.Plan.Without(c.rec.Skip)
	for _, row := range skipped {
		c.rec.Add(row)
		for _, job := range jobs {
			if ran, ok := job.Record.Row(row.Name); ok && ran.FailsRun() {
				c.rec.Warn("%s is left out here, though it was %s in %s.", row.Name, ran.Label(), job.Dir)
			}
		}
	}
	shared := gates.Shared(c.m.Plan.Spec().Gates)
	for _, g := range plan.Spec().Gates {
		rows, misfits := shard.Rows(jobs, g, slices.Contains(shared, g.Name))
		c.badShares(misfits...)
		skips := func(job shard.Folder) bool { return slices.Contains(job.Record.Skip, g.Name) }
		if i := slices.IndexFunc(jobs, skips); i >= 0 && len(rows) == 0 {
			c.rec.Warn("The job in %s left out %s; to merge without it, give merge the same --skip.",
				jobs[i].Dir, g.Name)
		}
		c.results.Begin(g.Name)
		c.add(gates.Join(g, importer{c.results, c.rec}.gate(rows)...))
	}
}

func judgesChange(job shard.Folder) bool {
	_, judged := job.Record.RowOfKind(gates.KindChange)
	return judged || leavesChange(job)
}

func (c *call) badShares(problems ...string) {
	for _, problem := range problems {
		c.rec.Raise(record.BadShare, problem)
	}
}

func takeWarnings(rec *record.Record, s shard.Folder) {
	for _, warning := range s.Record.Warnings {
		rec.Warn("%s", warning)
	}
	if s.Record.Dirty {
		rec.Dirty = true
		rec.Warn("The shard in %s ran with uncommitted changes, so its results may not be those of the commit.", s.Dir)
	}
}

// baseOfMerge returns the merge's own base, from ref or the event, and holds the shards to it.
// With none, it is the one that they recorded, if the change is needed.
func (c *call) baseOfMerge(ctx context.Context, ref string, shards []shard.Folder, needed bool) (base string) {
	recorded := c.baseOf(shards)
	if ref != "" || c.Event.HasBase() {
		base = c.findBase(ctx, ref)
	}
	if base == "" && (c.noBase == nil || !c.noBase.Required) {
		if needed {
			return c.findBase(ctx, recorded)
		}
		return ""
	}
	for _, s := range shards {
		switch own := cmp.Or(s.Record.Change, new(record.Change)).Base; {
		case !c.restsOnBase(s.Record):
		case base == "":
			c.badShares(fmt.Sprintf("The shards cannot be held to this merge's base: %v.", c.noBase))
		case own != base:
			c.badShares(fmt.Sprintf("The shard in %s was run against the base %.12s, and this merge's is %.12s; "+
				"give every job the same base and fetch-depth.", s.Dir, cmp.Or(own, "none"), base))
		}
	}
	return base
}

// restsOnBase reports whether a job's verdict depends on a base, whether or not it had one.
func (c *call) restsOnBase(job *record.Record) bool {
	judgedByChange := func(g gates.Gate) bool {
		row, ran := job.Row(g.Name)
		return ran && row.Reason != gates.ReasonSkipped && g.NeedsBase()
	}
	return job.Change != nil || c.m.Change != nil || slices.ContainsFunc(c.m.Plan.Spec().Gates, judgedByChange)
}

// baseOf returns the base that the shards have in common.
func (c *call) baseOf(shards []shard.Folder) (base string) {
	shards = slices.DeleteFunc(slices.Clone(shards), func(s shard.Folder) bool { return s.Record.Change == nil })
	for _, s := range shards {
		own, first := s.Record.Change.Base, shards[0].Record.Change.Base
		if base = cmp.Or(base, own); own != first {
			c.badShares(fmt.Sprintf("The shard in %s has another base (%.12s) than the one in %s (%.12s); "+
				"give every job the same base and fetch-depth.",
				s.Dir, cmp.Or(own, "none"), shards[0].Dir, cmp.Or(first, "none")))
		}
	}
	return base
}
