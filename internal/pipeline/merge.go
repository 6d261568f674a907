package pipeline

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"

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
	own := filepath.Join(m.Root, m.Plan.Spec().Reports)
	for _, dir := range req.Dirs {
		if resolved := workspace.RealPath(dir); resolved != "" && resolved == workspace.RealPath(own) {
			return nil, store.Refusal(fmt.Sprintf("%s is where the merged result goes; copy that shard's results to a folder of its own first", dir))
		}
	}
	rec := record.New(Declared(m)...)
	c, err := begin(ctx, env, m, rec, true, verdictFiles(rec)...)
	if c == nil {
		return rec, err
	}
	defer c.end()
	c.writeRecord()

	shards, problems := shard.Gather(req.Dirs, own, rec)
	for _, s := range shards {
		c.takeWarnings(s)
	}
	for _, g := range m.Plan.Spec().Gates {
		rows, misfits := shard.Rows(shards, g)
		problems = append(problems, misfits...)
		c.results.Begin(g.Name)
		c.add(gates.Join(g, c.adopt(rows)...))
	}
	if m.Releases != nil {
		rows, misfits := shard.Rows(shards, gates.Gate{Name: record.NotesRow})
		problems = append(problems, misfits...)
		result := record.MissingRow(record.NotesRow, gates.KindReleaseNotes)
		for _, row := range rows {
			result, rec.Notes = row.Result, row.Record.Notes
		}
		rec.Add(result)
		c.printNotes()
	}
	for _, problem := range problems {
		rec.Raise(record.BadShare, problem)
	}
	c.mergeChange(ctx, shards, req)
	if req.Baseline != nil {
		rec.Compare(req.Baseline, Declared(m))
	}
	c.reportStep(ctx, true)
	c.publish(ctx, false)
	return rec, nil
}

func (c *call) takeWarnings(s shard.Folder) {
	for _, warning := range s.Record.Warnings {
		if !slices.Contains(c.rec.Warnings, warning) {
			c.rec.Warnings = append(c.rec.Warnings, warning)
		}
	}
	if s.Record.Dirty {
		c.rec.Dirty = true
		c.warnf("The shard in %s ran with uncommitted changes, so its results may not be those of the commit.", s.Dir)
	}
}
