package pipeline

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"github.com/gatehouse-ci/gatehouse/gates"
	"github.com/gatehouse-ci/gatehouse/internal/manifest"
	"github.com/gatehouse-ci/gatehouse/internal/pipeline/shard"
	"github.com/gatehouse-ci/gatehouse/internal/record"
	"github.com/gatehouse-ci/gatehouse/internal/store"
	"github.com/gatehouse-ci/gatehouse/internal/workspace"
)

// A MergeRequest names the folders to merge. Base and Baseline are as in [Request].
type MergeRequest struct {
	Dirs     []string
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
	rec := record.New(Declared(m)...)
	c, err := begin(ctx, env, m, rec, true, verdictFiles(rec)...)
	if c == nil {
		return rec, err
	}
	defer c.end()
	c.baseline = req.Baseline
	c.writeRecord()

	shards, problems := shard.Gather(req.Dirs, own, rec)
	c.badShares(problems...)
	for _, s := range shards {
		takeWarnings(rec, s)
	}
	for _, g := range m.Plan.Spec().Gates {
		rows, misfits := shard.Rows(shards, g)
		c.badShares(misfits...)
		c.results.Begin(g.Name)
		c.add(gates.Join(g, importer{c.results, rec}.gate(rows)...))
	}
	// The change is taken against the base that the shards recorded.
	if recorded := c.baseOf(shards); m.Change != nil || slices.ContainsFunc(shards, judgesChange) {
		c.diff, c.noBase = findChange(ctx, m.Root, cmp.Or(req.Base, recorded), c.Event, given...)
		if c.diff != nil && recorded != "" && c.diff.Base != recorded {
			c.badShares(fmt.Sprintf("The shards were run against the base %.12s, and this merge's is %.12s.",
				recorded, c.diff.Base))
		}
	}
	for _, k := range c.checks() {
		c.addRow(ctx, k, shards, time.Now())
	}
	c.finish(ctx, true, false)
	return rec, nil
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
