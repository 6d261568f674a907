package pipeline

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"path"
	"slices"
	"time"

	"github.com/gatehouse-ci/gatehouse/gates"
	"github.com/gatehouse-ci/gatehouse/internal/change"
	"github.com/gatehouse-ci/gatehouse/internal/executor"
	"github.com/gatehouse-ci/gatehouse/internal/git"
	"github.com/gatehouse-ci/gatehouse/internal/manifest"
	"github.com/gatehouse-ci/gatehouse/internal/pipeline/shard"
	"github.com/gatehouse-ci/gatehouse/internal/record"
	"github.com/gatehouse-ci/gatehouse/internal/store"
	"github.com/gatehouse-ci/gatehouse/internal/textfmt"
	"github.com/gatehouse-ci/gatehouse/internal/workspace"
)

// Run runs the gates and the checks, and takes the report step.
// An error is a refusal to begin; whatever else goes wrong is in the record.
func Run(ctx context.Context, s *Selection, env Env) (*record.Record, error) {
	m := s.Manifest
	if s.Notes {
		if problems := m.Releases.ValidatePaths(ctx, m.Root); len(problems) > 0 {
			return nil, fmt.Errorf("releases.paths: %s", problems[0].Message)
		}
	}
	rec := record.New(s.Rows()...)
	rec.Exploratory, rec.BaseRef, rec.Skip = s.Exploratory(), s.Base, s.Skip
	if s.partition != nil {
		rec.Shard = &record.Shard{
			Index: s.Shard.Index, Of: s.Shard.Of, Work: s.work, Partition: s.partition.Fingerprint(),
		}
	}
	c, err := begin(ctx, env, m, rec, !s.Failed && slices.Contains(s.work, m.FirstGate), verdictFiles(rec)...)
	if c == nil {
		return rec, err
	}
	defer c.end()
	c.session.OnHost, c.baseline = s.OnHost, s.Baseline
	rec.Dirty = rec.Commit != "" && git.Dirty(ctx, c.Site.Dir.Root, c.folder.Name)
	r := runCall{c, s}
	r.warn()
	for _, row := range s.Skipped {
		rec.Add(row)
	}
	c.writeRecord()

	bounded := ctx
	if s.Timeout > 0 {
		var cancel context.CancelFunc
		bounded, cancel = context.WithTimeout(ctx, s.Timeout)
		defer cancel()
	}
	r.useCache()
	c.checkCheckout(bounded)
	r.findChange(bounded)
	checks := c.checks()
	for _, k := range checks {
		k.adapt(bounded, s)
	}
	servesAsBase := r.servesAsBase(bounded)
	r.runGates(bounded)
	if servesAsBase {
		r.storeAsBase(bounded)
	}
	for _, k := range checks {
		started := time.Now()
		k.gather(bounded, s)
		c.addRow(bounded, k, []shard.Folder{{Record: rec}}, started)
	}
	c.finish(ctx, c.results.Begun(), c.writeVerdict)
	return rec, nil
}

// A runCall is a call that runs a selection.
type runCall struct {
	*call
	s *Selection
}

func (c runCall) warn() {
	if c.rec.Exploratory {
		c.Console.Warn(fmt.Sprintf("This run is exploratory: its results go to %s, "+
			"and the canonical ones stay as they are.", path.Join(c.folder.Name, c.m.Filtered)))
	}
	for _, name := range c.m.SecretsOf(c.s.Plan) {
		if os.Getenv(name) == "" {
			c.Console.Warn(fmt.Sprintf("The secret %s is empty or not set.", name))
		}
	}
	if !c.s.OnHost && manifest.ReachOf(c.s.Plan, nil).OnHost && git.HoldsToken(c.Site.Dir.Root) {
		c.rec.Warn("The checkout left a token in .git/config or a file that it names, " +
			"where every step on the host can read it; " +
			"check out with persist-credentials: false.")
	}
}

// useCache has the gates use the selection's cache folder. One that cannot be written costs time, and nothing else.
func (c runCall) useCache() {
	cache := c.s.Cache
	switch err := cache.Prepare(); {
	case err != nil && workspace.RealPath(cache.Dir) == "":
		c.Console.Warn(fmt.Sprintf("The cache folder %s cannot be written (%v), so it is not used.",
			cache.Dir, workspace.Cause(err)))
		c.s.Cache = store.Cache{}
	case err != nil:
		c.Console.Warn(fmt.Sprintf("The cache folder %s cannot be written (%v), so its caches are not used.",
			cache.Dir, workspace.Cause(err)))
		// Its passes can still be read, and it is still no part of the project.
		c.session.CacheDir, c.session.HideCache = cache.Dir, true
		c.Site.Dir.Cache = c.Site.Dir.Name(cache.Dir)
	case cache.Dir != "":
		c.session.CacheDir, c.session.Caches, c.session.HideCache = cache.Dir, cache.Caches(), cache.Caches() != ""
		c.Site.Dir = cache.Project(c.m.Root, c.m.Reports())
	}
}

// findChange finds the base and the change before any step runs, if this manifest needs them or the base's may.
func (c runCall) findChange(ctx context.Context) {
	s := c.s
	needed := s.NeedsChange() || c.m.Change != nil && !s.Exploratory()
	baseMayAsk := !s.Exploratory() && c.m.Path != "" && (s.Base != "" || c.Event.Kind == change.PullRequest)
	if !needed && !baseMayAsk {
		c.base = c.baseForSteps(ctx, s.Plan, s.Base)
		return
	}
	cacheDir := cmp.Or(s.Cache.Dir, c.folder.Path)
	c.base = c.findBase(ctx, s.Base)
	c.takeChange(ctx, c.base, needed, c.folder.Path, cacheDir)
	if !needed && c.noBase != nil && s.Base != "" {
		c.Console.Warn(fmt.Sprintf("The base's manifest was not read: %v.", c.noBase))
	}
}

func (c runCall) runGates(ctx context.Context) {
	job := executor.Job{Manifest: c.m, Plan: c.s.Plan, Mock: c.Site.Mock, Options: c.s.options(c.Site.Dir)}
	job.FailFast, job.Progress, job.Store = c.s.FailFast, c.Console.Progress, recording{c.results, c.call}
	job.Quiet = func(gate string) bool { return !c.Console.Folds() && c.m.Extras[gate].Announce == "" }
	job.Log = func(gate string) io.WriteCloser {
		log := c.logs("")(gate)
		if line := c.m.Extras[gate].Announce; line != "" {
			fmt.Fprintln(log, textfmt.Clean(line))
		}
		return log
	}
	if c.diff != nil {
		job.Change.Touches, job.Change.OnBase = c.diff.Touches, c.onBase
	} else if c.noBase != nil {
		job.Change = gates.Change{NoBase: c.noBase.Message, BaseRequired: c.noBase.Required}
	}
	job.Change.Base = c.base
	if _, err := c.Site.Execute(ctx, job); err != nil {
		c.rec.Raise(record.WriteError, fmt.Sprintf("No gate was run: %v.", err))
	}
}

// A recording is the results folder, with each result put in the record as well.
type recording struct {
	*store.Results
	call *call
}

func (r recording) End(result gates.Result) {
	if result.Modified != nil && r.call.Event.CI { // this tree is not the one that the user works in
		result.Modified.InTree = false
	}
	if result.HasNoParts() {
		r.call.rec.Deselect(result.Name)
		r.call.rec.Dirty = r.call.rec.Dirty || result.Dirty
		return
	}
	r.call.add(result)
}
