package gates

import (
	"context"
	"io"
	"path/filepath"
	"slices"
	"time"

	"github.com/gatehouse-ci/gatehouse/internal/evidence"
	"github.com/gatehouse-ci/gatehouse/internal/evidence/locate"
	"github.com/gatehouse-ci/gatehouse/internal/workspace"
)

// A gateRun finds out the facts of one gate. Its methods that return a bool report whether the gate goes on.
// If it does not, the facts hold what stopped it, or those of a stored pass.
type gateRun struct {
	*run
	gate     Gate
	runner   Runner
	resolver Resolver
	log      *log
	dir      string // the gate's own scratch folder

	// resolved, dependsOn and parts are what the gate runs on, as far as that is known yet.
	resolved  Resolved
	dependsOn map[string]string
	parts     partList
	borrowed  bool
	// copy is the copy of its inputs once that is made, and copied holds the sums of what went into it.
	copy      string
	copied    []workspace.Summed
	timesDone func()
	// work reads the tree that the runner works in, which is the root or the copy. origin is how the runner sees it.
	work        evidence.Reader
	workWatcher *evidence.Watcher
	origin      locate.Origin

	artifacts artifacts
	facts     facts
	// neighbours are the gates that ran at the same time. Only the schedule's goroutine uses it.
	neighbours []Gate
}

func (r *run) newGateRun(g Gate) *gateRun {
	runner := r.Runner(g)
	return &gateRun{
		run: r, gate: g, runner: runner, resolver: resolverOf(runner),
		log: newLog(func() io.WriteCloser { return r.Log(g.Name) }, r.Jobs > 1),
		dir: filepath.Join(r.Scratch, "gate-"+g.Name), work: r.reader, workWatcher: r.watcher,
		artifacts: r.newArtifacts(g.Name), dependsOn: map[string]string{}, timesDone: func() {},
	}
}

// execute is the way through one gate.
func (r *gateRun) execute(ctx context.Context) {
	started := time.Now()
	r.Progress(Event{Gate: r.gate.Name})
	if r.hook(ctx, RolePrecondition) {
		r.Store.Begin(r.gate.Name)
		if r.prepare(ctx) && r.borrow(ctx, RoleRunner) {
			r.runRunner(ctx)
		}
	}
	r.artifacts.collect(r.origin)
	r.artifacts.addTo(&r.facts)
	r.storePass(ctx, started)

	// What follows is about today's run and tree, and so is never stored.
	r.facts.warn(unseenParts, r.gate.partsAmong(r.resolved.Inputs.Others)...)
	r.close(ctx)
	r.facts.log, r.facts.span = r.keepLog(r.gate.Name), spanSince(started)
	r.Progress(Event{Gate: r.gate.Name, Done: true})
}

// prepare gets the tree ready for the runner.
func (r *gateRun) prepare(ctx context.Context) bool {
	switch {
	case len(r.gate.Inputs) == 0:
		r.artifacts.watch(r.work, r.workWatcher, r.gate.Artifacts)
		return r.hook(ctx, RolePreamble)
	case r.describe(RolePreamble).OnHost: // it sees the real root, where it may make inputs and images
		return r.hook(ctx, RolePreamble) && r.resolve(ctx) && r.copyInputs(ctx)
	}
	if !r.resolve(ctx) || r.reuseUncopied(ctx) {
		return false
	}
	return r.copyInputs(ctx) && r.hook(ctx, RolePreamble)
}

// runRunner makes the attempts, at the whole gate or at its parts.
func (r *gateRun) runRunner(ctx context.Context) {
	if r.gate.Split == nil {
		if r.fetch(ctx, RoleRunner) {
			r.facts.Attempts = r.attempts(ctx, r.log, r.wholeGate)
		}
		return
	}
	expected := r.parts.ids
	if !r.discover(ctx) {
		return
	}
	// The list is part of the key. If the inputs alone did not give it, the store has not been asked for this key yet.
	if !slices.Equal(r.parts.ids, expected) && r.reuse(ctx, r.copied) {
		return
	}
	if len(r.parts.own) == 0 || r.fetch(ctx, RoleRunner) {
		r.facts.Listed, r.facts.Parts = slices.Clone(r.parts.ids), r.runParts(ctx, r.parts.own)
		for _, pattern := range r.parts.unmatchedPatterns {
			r.facts.warn(unmatchedSplit, pattern)
		}
	}
}

// hook runs a hook, if there is one.
func (r *gateRun) hook(ctx context.Context, role Role) bool {
	if r.gate.commandOf(role) == nil {
		return true
	}
	if !r.borrow(ctx, role) {
		return false
	}
	a := r.runStep(ctx, r.step(role), r.log)
	return a.succeeded() || r.stopAt(a)
}

// stopAt makes the attempt that kept the runner from starting the gate's only one, and returns false.
func (r *gateRun) stopAt(a attempt) bool {
	r.facts.Attempts = []attempt{r.diagnose(a, r.log, nil)}
	return false
}

func (r *gateRun) keepLog(gate string) string {
	r.log.beginStep("")
	return r.Store.KeepLog(gate, r.log.kept.from(0))
}

// close ends the runner, and removes the gate's files at once, since the run may be long.
func (r *gateRun) close(ctx context.Context) {
	if err := r.runner.Close(ctx); err != nil {
		r.facts.warn(notCleanedUp, err.Error())
	}
	r.timesDone()
	workspace.RemoveAll(r.copy)
	workspace.RemoveAll(r.dir)
}
