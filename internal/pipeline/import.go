package pipeline

import (
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/gatehouse-ci/gatehouse/gates"
	"github.com/gatehouse-ci/gatehouse/internal/pipeline/shard"
	"github.com/gatehouse-ci/gatehouse/internal/record"
	"github.com/gatehouse-ci/gatehouse/internal/store"
)

// An importer copies what shards kept into the reports folder of a merge.
type importer struct {
	results *store.Results
	rec     *record.Record
}

// gate copies the files of one gate, and returns the shards' results with the new names.
func (in importer) gate(rows []shard.Row) []gates.Result {
	results := make([]gates.Result, len(rows))
	log, used := in.logs(rows), map[string]bool{}
	modified, patch := in.patch(rows)
	for i, row := range rows {
		results[i] = row.Result
		results[i].Log, results[i].Files, results[i].Artifacts = log, in.reports(row), in.artifacts(row, i+1, used)
		results[i].Modified, results[i].Patch = modified, patch
	}
	return results
}

// openKept opens a file that a shard's record names. The record is not trusted to stay within its folder.
func openKept(row shard.Row, name string) (*os.File, fs.FileMode, bool) {
	file, err := os.OpenInRoot(row.Dir, name)
	if err != nil {
		return nil, 0, false
	}
	info, err := file.Stat()
	if err != nil || !info.Mode().IsRegular() {
		_ = file.Close()
		return nil, 0, false
	}
	return file, info.Mode().Perm(), true
}

func (in importer) reports(row shard.Row) []gates.File {
	files, lost := slices.Clone(row.Result.Files), 0
	for i, f := range files {
		content, _, ok := openKept(row, path.Join(store.ResultsName, f.Copy))
		if files[i].Copy = ""; !ok {
			lost++
			continue
		}
		files[i].Copy = in.results.Keep(row.Result.Name, f.Copy, content)
		_ = content.Close()
	}
	if lost > 0 {
		in.rec.Warn("%s lacks %d of the files that %s harvested; their cases are counted from its record.",
			row.Dir, lost, row.Result.Name)
	}
	return files
}

// logs keeps the logs of all shards as one.
func (in importer) logs(rows []shard.Row) string {
	var pieces []io.Reader
	for _, row := range rows {
		content, _, ok := openKept(row, row.Result.Log)
		if !ok {
			if row.Result.Log != "" {
				in.rec.Warn("%s lacks the log of %s.", row.Dir, row.Result.Name)
			}
			continue
		}
		defer content.Close()
		if s := row.Record.Shard; len(rows) > 1 && s != nil {
			pieces = append(pieces, strings.NewReader(fmt.Sprintf("» shard %d/%d\n", s.Index, s.Of)))
		}
		pieces = append(pieces, content)
	}
	if len(pieces) == 0 {
		return ""
	}
	return in.results.KeepLog(rows[0].Result.Name, io.MultiReader(pieces...))
}

// patch keeps the edits of the first shard that made any. Those of another may not apply after them.
func (in importer) patch(rows []shard.Row) (_ *gates.Modified, name string) {
	i := slices.IndexFunc(rows, func(row shard.Row) bool { return row.Result.Modified != nil })
	if i < 0 {
		return nil, ""
	}
	row := rows[i]
	if content, _, ok := openKept(row, row.Result.Patch); ok {
		defer content.Close()
		name = in.results.KeepPatch(row.Result.Name, content)
	} else if row.Result.Patch != "" {
		in.rec.Warn("%s lacks the patch of %s.", row.Dir, row.Result.Name)
	}
	modified := *row.Result.Modified
	modified.InTree = false
	return &modified, name
}

// artifacts keeps the artifacts of the nth shard.
// One whose path another shard has used goes in a folder of its own.
func (in importer) artifacts(row shard.Row, nth int, used map[string]bool) (kept []string) {
	gate, lost := row.Result.Name, 0
	for _, stored := range row.Result.Artifacts {
		name, inFolder := strings.CutPrefix(path.Clean(stored), in.results.ArtifactsOf(gate)+"/")
		content, mode, ok := openKept(row, stored)
		if !ok {
			lost++
			continue
		}
		if used[name] {
			name = path.Join(fmt.Sprintf("shard-%d", nth), name)
		}
		if used[name] = true; inFolder {
			kept = append(kept, in.results.KeepArtifact(gate, name, mode, content))
		}
		_ = content.Close()
	}
	if lost > 0 {
		in.rec.Warn("%s lacks %d of the artifacts of %s.", row.Dir, lost, gate)
	}
	return slices.DeleteFunc(kept, func(name string) bool { return name == "" })
}
