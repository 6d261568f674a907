package gates

import (
	"context"
	"io"
	"path/filepath"
	"slices"
	"sync/atomic"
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
	sideLogs sideLogs
	// hasServices is set once a step has started one.
	hasServices atomic.Bool
	dir         string // the gate's own scratch folder

	// resolved, dependsOn and parts are what the gate runs on, as far as that is known yet.
	resolved  Resolved
	dependsOn map[string]string
	parts     partList
	borrowed  bool
	// deliveries are the outputs of the gates that it needs, and delivered lists their files.
	deliveries []delivery
	delivered  []workspace.Summed
	// copy is the copy of its inputs once that is made, and copied holds the sums of what went into it.
	copy      string
	copied    []workspace.Summed
	copyEdits workspace.Watcher
	timesDone func()
	// work reads the tree that the runner works in, which is the root or the copy. origin is how the runner sees it.
	work        evidence.Reader
	workWatcher *evidence.Watcher
	origin      locate.Origin

	artifacts    artifacts
	outputSearch workspace.OutputSearch
	outputs      workspace.Outputs
	// unstored holds the warnings that are about today's run and tree, and join the facts once those are stored.
	facts, unstored facts
	// neighbours are the gates that ran at the same time. Only the schedule's goroutine uses it.
	neighbours []Gate
}

func (r *run) newGateRun(g Gate) *gateRun {
	runner := r.Runner(g)
	return &gateRun{
		run: r, gate: g, runner: runner, resolver: resolverOf(runner),
		log: newLog(func() io.WriteCloser { return r.Log(g.Name) }, r.Jobs > 1, r.Quiet != nil && r.Quiet(g.Name)),
		dir: filepath.Join(r.Scratch, "gate-"+g.Name), work: r.reader, workWatcher: r.watcher,
		artifacts: r.newArtifacts(g.Name), dependsOn: map[string]string{}, timesDone: func() {},
		sideLogs: sideLogs{mask: r.reader.Mask},
	}
}

// execute is the way through one gate.
func (r *gateRun) execute(ctx context.Context) {
	started := time.Now()
	r.Progress(Event{Gate: r.gate.Name})
	if r.hasBase() && r.hook(ctx, RolePrecondition) {
		r.Store.Begin(r.gate.Name)
		if r.prepare(ctx) && r.borrow(ctx, RoleRunner) && r.edit(ctx) {
			r.runRunner(ctx)
		}
	}
	r.artifacts.collect(r.origin)
	r.artifacts.addTo(&r.facts)
	r.unstored.warn(unseenParts, r.gate.partsAmong(r.resolved.Inputs.Others)...)
	r.closeRunner(ctx)
	r.ageFindings(ctx)
	if r.hasServices.Load() && judge(r.rulesFor(r.gate), r.facts).Verdict != Passed {
		r.say("What its services printed is kept with this log; read it with gatehouse logs %s.", r.gate.Name)
	}
	r.collectOutputs(ctx)
	r.storePass(ctx, started)
	r.cleanUp()
	r.facts.log, r.facts.span = r.keepLog(r.gate.Name), spanSince(started)
	r.sideLogs.close()
	r.Progress(Event{Gate: r.gate.Name, Done: true})
}

// hasBase stops a gate that is to be given the base's commit, where there must be one and is none.
func (r *gateRun) hasBase() bool {
	switch {
	case !r.gate.UsesBase || r.Change.Base != "":
	case r.Change.BaseRequired:
		r.facts = only(attempt{LacksBase: true})
		return false
	case r.Change.NoBase != "":
		r.unstored.warn(baseUnset, r.Change.NoBase)
	}
	return true
}

// prepare gets the tree ready for the runner.
func (r *gateRun) prepare(ctx context.Context) bool {
	switch {
	case len(r.gate.Inputs) == 0:
		r.watchWrites()
		return r.hook(ctx, RolePreamble)
	case r.describe(RolePreamble).OnHost: // it sees the real root, where it may make inputs and images
		return r.hook(ctx, RolePreamble) && r.resolve(ctx) && r.copyInputs(ctx)
	}
	if !r.resolve(ctx) || r.reuseUncopied(ctx) {
		return false
	}
	return r.copyInputs(ctx) && r.hook(ctx, RolePreamble)
}

// edit calls [Options.BeforeRunner].
func (r *gateRun) edit(ctx context.Context) bool {
	if r.BeforeRunner == nil {
		return true
	}
	err := r.BeforeRunner(r.gate.Name, r.work.Root)
	return err == nil || r.stopAtInputs(ctx, err)
}

// watchWrites notes what is in the tree that the gate works in, before it writes its artifacts and outputs there.
func (r *gateRun) watchWrites() {
	r.artifacts.watch(r.work, r.workWatcher, r.gate.Artifacts)
	r.outputSearch = r.work.SearchOutputs(r.gate.Outputs, r.resolved.Inputs)
	if r.gate.reachesCopy { // a dependent in the root sees the old files anyway, and a build may rightly keep them
		r.outputSearch.OnlyNew()
	}
}

// runRunner makes the attempts, at the whole gate or at its parts.
func (r *gateRun) runRunner(ctx context.Context) {
	if r.gate.Split == nil {
		if r.fetch(ctx, RoleRunner) {
			r.watched(ctx, RoleRunner, func() { r.facts.Attempts = r.attempts(ctx, r.log, r.wholeGate) })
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
		r.facts.Listed = slices.Clone(r.parts.ids)
		r.watched(ctx, RoleRunner, func() { r.facts.Parts = r.runParts(ctx, r.parts.own) })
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
	var a attempt
	r.watched(ctx, role, func() { a = r.runStep(ctx, r.step(role), r.log) })
	return a.succeeded() || r.stopAt(a)
}

// stopAt makes the attempt that kept the runner from starting the gate's only one, and returns false.
func (r *gateRun) stopAt(a attempt) bool {
	r.facts.Attempts = []attempt{r.diagnose(a, r.log, nil)}
	return false
}

// wholeLog returns the gate's log, and then the side logs.
func (r *gateRun) wholeLog() io.Reader {
	r.log.beginStep("")
	return io.MultiReader(r.log.kept.from(0), r.sideLogs.all())
}

func (r *gateRun) keepLog(gate string) string { return r.Store.KeepLog(gate, r.wholeLog()) }

func (r *gateRun) closeRunner(ctx context.Context) {
	if err := r.runner.Close(ctx); err != nil {
		r.unstored.warn(notCleanedUp, err.Error())
	}
}

// cleanUp completes the facts. It removes all the gate's files but its outputs at once, since the run may be long.
func (r *gateRun) cleanUp() {
	r.facts.Warnings = append(r.facts.Warnings, r.unstored.Warnings...)
	r.timesDone()
	workspace.RemoveAll(r.dir)
	if r.copy != "" && r.outputs.Dir.Root == r.copy {
		r.outputs.Prune()
	} else {
		workspace.RemoveAll(r.copy)
	}
}
