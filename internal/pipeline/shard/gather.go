package shard

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gatehouse-ci/gatehouse/gates"
	"github.com/gatehouse-ci/gatehouse/gates/report"
	"github.com/gatehouse-ci/gatehouse/internal/record"
	"github.com/gatehouse-ci/gatehouse/internal/textfmt"
	"github.com/gatehouse-ci/gatehouse/internal/workspace"
)

// A Folder is the reports folder of one shard, or of one run of some gates.
type Folder struct {
	Dir    string
	Record *record.Record
}

type gathering struct {
	shards   []Folder
	problems []string
}

func (g *gathering) problem(dir, format string, args ...any) {
	g.problems = append(g.problems, fmt.Sprintf("The shard in %s ", dir)+fmt.Sprintf(format, args...)+".")
}

// Gather reads the shards at or below each folder, leaving out the folder own. It returns those
// that belong to the run that like describes, and a sentence for everything that is wrong or missing.
func Gather(dirs []string, own string, like *record.Record) ([]Folder, []string) {
	var g gathering
	for _, dir := range dirs {
		found := foldersBelow(dir, workspace.RealPath(own))
		if len(found) == 0 {
			g.problem(dir, "is missing: there is no %s in it or below it", record.FileName(false))
		}
		for _, dir := range found {
			g.read(dir, like)
		}
	}
	g.checkPartitions()
	return g.shards, g.problems
}

func foldersBelow(top, own string) []string {
	var found []string
	_ = filepath.WalkDir(top+string(filepath.Separator), func(dir string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.IsDir() {
			return nil
		}
		if workspace.RealPath(dir) == own {
			return filepath.SkipDir
		}
		for _, exploratory := range []bool{false, true} {
			if _, err := os.Stat(filepath.Join(dir, record.FileName(exploratory))); err == nil {
				found = append(found, filepath.Clean(dir))
				return filepath.SkipDir
			}
		}
		return nil
	})
	return found
}

func (g *gathering) read(dir string, like *record.Record) {
	rec, err := record.Read(filepath.Join(dir, record.FileName(false)))
	if err == nil && like.Commit == "" {
		like.Commit = rec.Commit // there is no checkout to ask, so the shards need only agree
	}
	switch {
	case errors.Is(err, fs.ErrNotExist) || err == nil && rec.Exploratory:
		g.problem(dir, "is from an exploratory run, which proves nothing")
	case err != nil:
		g.problem(dir, "has a record that %v", err)
	case slices.ContainsFunc(rec.Gates, inconsistent):
		g.problem(dir, "has a record that is corrupt: a gate's verdict, counts and cases do not agree")
	case rec.Commit != like.Commit:
		g.problem(dir, "is from another commit (%.12s, and this is %.12s)", cmp.Or(rec.Commit, "none"), like.Commit)
	case rec.Manifest != like.Manifest:
		g.problem(dir, "was run with another manifest")
	case rec.Lock != like.Lock:
		g.problem(dir, "was run with another lock")
	default:
		g.admit(Folder{dir, rec})
	}
}

func inconsistent(row gates.Result) bool {
	counts := report.Count(row.Cases)
	return !row.Verdict.Above("") || counts != row.Counts ||
		row.Verdict == gates.Passed && counts.Failed+counts.Errored > 0
}

func (g *gathering) admit(s Folder) {
	for _, other := range g.shards {
		a, b := s.Record.Shard, other.Record.Shard
		if s.Record.ID == other.Record.ID || samePartition(a, b) && a.Index == b.Index {
			g.problem(s.Dir, "is given twice: it repeats %s", other.Dir)
			return
		}
	}
	// The gates that an unfinished run did finish keep their rows.
	if s.Record.Verdict == nil {
		g.problem(s.Dir, "is unfinished: its run was killed before the end")
	}
	for _, issue := range s.Record.Issues {
		g.problem(s.Dir, "did not end well: %s", strings.TrimSuffix(issue.Message, "."))
	}
	g.shards = append(g.shards, s)
}

// checkPartitions holds the shards of the same work to one partition, the commonest, and to all of it.
func (g *gathering) checkPartitions() {
	members := map[string][]Folder{}
	for _, s := range g.shards {
		if s.Record.Shard != nil {
			members[s.Record.Shard.Partition] = append(members[s.Record.Shard.Partition], s)
		}
	}
	leading := map[string][]Folder{}
	for _, s := range g.shards {
		if shard := s.Record.Shard; shard != nil && len(members[shard.Partition]) > len(leading[workOf(s)]) {
			leading[workOf(s)] = members[shard.Partition]
		}
	}
	g.shards = slices.DeleteFunc(g.shards, func(s Folder) bool {
		if s.Record.Shard == nil {
			return false
		}
		group := leading[workOf(s)]
		if group[0].Record.Shard.Partition != s.Record.Shard.Partition {
			g.problem(s.Dir, "is from another partition than %s; "+
				"give every shard the same count and the same baseline", group[0].Dir)
			return true
		}
		if s.Record == group[0].Record {
			g.checkWhole(group)
		}
		return false
	})
}

func workOf(s Folder) string { return strings.Join(s.Record.Shard.Work, " ") }

func (g *gathering) checkWhole(group []Folder) {
	of := min(group[0].Record.Shard.Of, mostShards)
	var missing []string
	for index := 1; index <= of; index++ {
		if !slices.ContainsFunc(group, func(s Folder) bool { return s.Record.Shard.Index == index }) {
			missing = append(missing, fmt.Sprintf("%d/%d", index, of))
		}
	}
	if len(missing) > 0 {
		g.problems = append(g.problems, fmt.Sprintf(
			"Missing: shard %s; its job may have been cancelled, or uploaded nothing.",
			textfmt.List(missing, 20, ", ")))
	}
}

// A Row is what one shard says of one gate.
type Row struct {
	Folder
	Result gates.Result
}

// Rows returns what the shards say of a gate, and a sentence for each that cannot be joined to the first.
// Of a gate that is shared, as in [gates.Shared], it returns the worst alone.
func Rows(shards []Folder, gate gates.Gate, shared bool) ([]Row, []string) {
	var g gathering
	var rows []Row
	var listed []string
	for _, s := range shards {
		result, ok := s.Record.Row(gate.Name)
		if !ok {
			continue
		}
		a := Row{s, result}
		parts := slices.Sorted(slices.Values(a.Result.Listed))
		switch {
		case result.Reason == gates.ReasonSkipped: // it takes a --skip of the merge's own to leave a gate out
		case len(rows) > 0 && shared:
			if result.Verdict.Above(rows[0].Result.Verdict) && !result.HeldBack() || rows[0].Result.HeldBack() {
				rows[0] = a
			}
		case len(rows) > 0 && (gate.Split == nil || !samePartition(rows[0].Record.Shard, s.Record.Shard)):
			g.problem(s.Dir, "repeats %s, which %s also ran; it was %s there",
				gate.Name, rows[0].Dir, a.Result.Verdict)
		case listed != nil && parts != nil && !slices.Equal(listed, parts):
			g.problem(s.Dir, "found other parts for %s than the shards before it, so they do not fit together",
				gate.Name)
		default:
			rows = append(rows, a)
			if listed == nil {
				listed = parts
			}
		}
	}
	return rows, g.problems
}

func samePartition(a, b *record.Shard) bool {
	return a != nil && b != nil && a.Partition == b.Partition
}
