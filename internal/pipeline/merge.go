package pipeline

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/gatehouse-ci/gatehouse/gates"
	"github.com/gatehouse-ci/gatehouse/internal/loose"
	"github.com/gatehouse-ci/gatehouse/internal/manifest"
	"github.com/gatehouse-ci/gatehouse/internal/pipeline/shard"
	"github.com/gatehouse-ci/gatehouse/internal/record"
	"github.com/gatehouse-ci/gatehouse/internal/store"
)

// Merge rules on the whole manifest from the reports folders of shards, or of runs of named gates.
func Merge(ctx context.Context, m *manifest.Manifest, dirs []string, baseline *record.Record, env Env) (*record.Record, error) {
	own := filepath.Join(m.Root, m.Plan.Spec().Reports)
	for _, dir := range dirs {
		if resolved := loose.Resolve(dir); resolved != "" && resolved == loose.Resolve(own) {
			return nil, store.Refusal(fmt.Sprintf("%s is where the merged result goes; copy that share to a folder of its own first", dir))
		}
	}
	rec := record.New(Declared(m)...)
	c, err := begin(ctx, env, m, rec, true, verdictFiles(rec)...)
	if c == nil {
		return rec, err
	}
	defer c.end()
	c.open()

	shares, problems := shard.Gather(dirs, own, rec)
	for _, g := range m.Plan.Spec().Gates {
		accounts, faults := shard.Accounts(shares, g)
		problems = append(problems, faults...)
		c.wroteResults(c.results.Begin(g.Name))
		var rows []gates.Result
		for _, a := range accounts {
			rows = append(rows, c.adopt(a))
		}
		c.finished(gates.Join(g, rows...))
	}
	if m.Releases != nil {
		notes := gates.Gate{Name: record.NotesRow}
		accounts, faults := shard.Accounts(shares, notes)
		problems = append(problems, faults...)
		var rows []gates.Result
		for _, a := range accounts {
			rows, rec.Notes = append(rows, a.Row), a.Record.Notes
		}
		rec.Add(gates.Join(notes, rows...))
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
func (c *call) adopt(a shard.Account) gates.Result {
	row := a.Row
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
			row.Files[i].Copy = c.keep(row.Name, file.Copy, content)
		}
		_ = content.Close()
	}
	if lost > 0 {
		c.doubt("%s lacks %d of the files that %s harvested; their cases are counted from its record.", a.Dir, lost, row.Name)
	}
	return row
}
