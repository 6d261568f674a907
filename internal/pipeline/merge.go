package pipeline

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/gatehouse-ci/gatehouse/gates"
	"github.com/gatehouse-ci/gatehouse/internal/manifest"
	"github.com/gatehouse-ci/gatehouse/internal/pipeline/shard"
	"github.com/gatehouse-ci/gatehouse/internal/record"
	"github.com/gatehouse-ci/gatehouse/internal/store"
	"github.com/gatehouse-ci/gatehouse/internal/workspace"
)

// Merge gives the verdict on the whole manifest from the reports folders of shards, or of runs of named gates.
func Merge(ctx context.Context, m *manifest.Manifest, dirs []string, baseline *record.Record, env Env) (*record.Record, error) {
	own := filepath.Join(m.Root, m.Plan.Spec().Reports)
	for _, dir := range dirs {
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

	shards, problems := shard.Gather(dirs, own, rec)
	for _, s := range shards {
		for _, warning := range s.Record.Warnings {
			if !slices.Contains(rec.Warnings, warning) {
				rec.Warnings = append(rec.Warnings, warning)
			}
		}
	}
	for _, g := range m.Plan.Spec().Gates {
		rows, misfits := shard.Rows(shards, g)
		problems = append(problems, misfits...)
		c.results.Begin(g.Name)
		var results []gates.Result
		for _, row := range rows {
			results = append(results, c.adopt(row))
		}
		c.add(gates.Join(g, results...))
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
	if baseline != nil {
		rec.Compare(baseline, Declared(m))
	}
	c.reportStep(ctx, true)
	c.publish(ctx, false)
	return rec, nil
}

// adopt copies a row's files into this results folder, and returns the row with their new names.
func (c *call) adopt(a shard.Row) gates.Result {
	row := a.Result
	row.Files = slices.Clone(row.Files)
	lost := 0
	for i, file := range row.Files {
		row.Files[i].Copy = ""
		content, err := os.OpenInRoot(a.Dir, filepath.Join(store.ResultsName, file.Copy))
		if err != nil {
			lost++
			continue
		}
		if info, err := content.Stat(); err == nil && info.Mode().IsRegular() {
			row.Files[i].Copy = c.results.Keep(row.Name, file.Copy, content)
		}
		_ = content.Close()
	}
	if lost > 0 {
		c.warnf("%s lacks %d of the files that %s harvested; their cases are counted from its record.", a.Dir, lost, row.Name)
	}
	return row
}
