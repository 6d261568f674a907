package pipeline

import (
	"context"
	"encoding/json"
	"os"
	"runtime"
	"time"

	"github.com/gatehouse-ci/gatehouse/gates"
	"github.com/gatehouse-ci/gatehouse/gates/report"
	"github.com/gatehouse-ci/gatehouse/internal/change"
	"github.com/gatehouse-ci/gatehouse/internal/executor"
	"github.com/gatehouse-ci/gatehouse/internal/manifest"
	"github.com/gatehouse-ci/gatehouse/internal/store/passes"
	"github.com/gatehouse-ci/gatehouse/internal/version"
	"github.com/gatehouse-ci/gatehouse/internal/workspace"
)

// A storedBase is the place in the store of passes for one gate's tests or findings at a commit. They serve
// comparisons with that commit, and never a verdict. So any failure here is only a miss, as the zero value is.
type storedBase struct {
	store   passes.Store
	key     passes.Key
	commit  string
	noReuse bool
}

// storedTests returns the place for the tests of a manifest's gate, whose images are built in dir.
func (c runCall) storedTests(
	ctx context.Context, commit string, m *manifest.Manifest, dir workspace.Dir, gate string,
) storedBase {
	job := executor.Job{Manifest: m, Plan: m.Plan.Prepared(gate, isContained), Options: c.s.options(dir)}
	return c.stored(ctx, commit, job, gate+"@tests")
}

func (c runCall) storedFindings(ctx context.Context, commit string, q baseQuery) storedBase {
	job := executor.Job{Manifest: c.m, Plan: q.plan.Prepared(q.gate, isContained), Options: c.s.options(c.Site.Dir)}
	s := c.stored(ctx, commit, job, q.gate+"@findings")
	if s.store == nil || len(q.todays) == 0 {
		return s
	}
	var present []string
	for _, f := range q.todays {
		if s.key.Args = append(s.key.Args, f.Old); !f.Deleted {
			present = append(present, f.Path)
		}
	}
	var err error
	if s.key.Files, err = (workspace.Dir{Root: c.diff.Top, Mask: c.mask}).Sum(ctx, present); err != nil {
		return storedBase{}
	}
	return s
}

// selectingVariables can choose the tests of a runner on the host, which gets every variable.
var selectingVariables = []string{"GOFLAGS", "PYTEST_ADDOPTS", "NODE_OPTIONS", "MAVEN_ARGS", "GTEST_FILTER"}

func (c runCall) stored(ctx context.Context, commit string, job executor.Job, name string) storedBase {
	if job.Passes == nil {
		return storedBase{}
	}
	environment, err := c.Site.Environment(ctx, job)
	if err != nil {
		return storedBase{}
	}
	environment["the platform"] = runtime.GOOS + "/" + runtime.GOARCH
	if manifest.ReachOf(job.Plan, nil).OnHost {
		for _, name := range selectingVariables {
			environment[name] = os.Getenv(name)
		}
	}
	definition, _ := json.Marshal(job.Plan.WithFormer(nil).Spec().Gates)
	return storedBase{store: job.Passes, commit: commit, noReuse: job.NoReuse != "", key: passes.Key{
		Gate: name, Definition: string(definition), Version: version.Exact(), Folder: c.rec.File,
		Args: []string{name, commit}, Steps: environment, Mask: c.mask,
	}}
}

func (s storedBase) get(ctx context.Context) (row gates.Result, found bool) {
	if s.store == nil || s.noReuse {
		return row, false
	}
	err := s.store.Get(ctx, s.key, func(entry passes.Entry) error { return json.Unmarshal(entry.Facts, &row) })
	if row.Findings != nil {
		row.Findings.All = row.Findings.Items
	}
	return row, err == nil
}

// put stores what a comparison needs of a plain pass of a whole gate. A red may be chance, and may have cut it short.
func (s storedBase) put(ctx context.Context, row gates.Result) {
	if s.store == nil || !isWholePass(row) {
		return
	}
	kept := gates.Result{Name: row.Name, Ruling: row.Ruling, Listed: row.Listed}
	for _, c := range row.Cases {
		kept.Cases = append(kept.Cases, report.Case{ID: c.ID, State: c.State, Part: c.Part})
	}
	if row.Findings != nil {
		kept.Findings = &gates.Findings{Items: row.Findings.All}
	}
	if facts, err := json.Marshal(kept); err == nil {
		_ = s.store.Put(ctx, s.key, passes.Entry{Commit: s.commit, Started: time.Now(), Facts: facts})
	}
}

// isWholePass is false for a shard's part of a gate.
func isWholePass(row gates.Result) bool {
	return row.IsPlainPass() && len(row.Parts) == len(row.Listed)
}

// isOnlyItsCommit reports whether a copy has all the files of its commit, and took none from the working tree.
func isOnlyItsCommit(base *workspace.Copy) bool { return len(base.Missing)+len(base.Borrowed()) == 0 }

// servesAsBase reports whether the tree is a commit with nothing edited or added, which a later change may be
// compared with. It is asked before any step runs.
func (c runCall) servesAsBase(ctx context.Context) bool {
	if !c.m.Guards() && !c.m.JudgesFindingsByChange() ||
		c.s.options(c.Site.Dir).Passes == nil || c.rec.Commit == "" || c.rec.Dirty || c.Site.Dir.IsCopy() {
		return false
	}
	q := change.Query{LeaveOut: []string{c.folder.Path, c.s.Cache.Dir}}
	diff, err := change.Take(ctx, c.Site.Dir.Root, c.rec.Commit, q)
	return err == nil && len(diff.Files) == 0
}

// storeAsBase stores the tests and findings of the run's gates.
func (c runCall) storeAsBase(ctx context.Context) {
	for _, g := range c.s.Plan.Spec().Gates {
		row, ran := c.rec.Row(g.Name)
		if !ran || c.rec.Dirty || !isWholePass(row) {
			continue
		}
		if c.m.Guards() && g.GivesTests() {
			c.storedTests(ctx, c.rec.Commit, c.m, c.Site.Dir, g.Name).put(ctx, row)
		}
		if g.FailOn == gates.FailOnChanged && row.Findings != nil {
			c.storedFindings(ctx, c.rec.Commit, baseQuery{plan: c.s.Plan, gate: g.Name}).put(ctx, row)
		}
	}
}
