package gates

import (
	"context"
	"io"
	"path"
	"path/filepath"
	"slices"
	"time"

	"github.com/gatehouse-ci/gatehouse/internal/evidence"
	"github.com/gatehouse-ci/gatehouse/internal/textfmt"
	"github.com/gatehouse-ci/gatehouse/internal/workspace"
)

// A gateRun takes one gate from its precondition to its result.
type gateRun struct {
	*run
	gate   Gate
	runner Runner
	log    *log
	dir    string // the gate's own scratch folder

	// work reads the tree in which the runner runs: the root, or a copy.
	work        evidence.Reader
	workWatcher *evidence.Watcher
	isolation
	// resolved is where the runner runs, once that is known.
	resolved  *Outcome
	parts     partList
	artifacts artifacts
	// replaying is set while the files of a stored pass stand in for attempts. soughtKey is the last key that had none.
	replaying bool
	soughtKey string

	result Result
	// neighbours are the gates that ran at the same time. Only the schedule's goroutine uses it.
	neighbours []Gate
}

func (r *run) newGateRun(g Gate) *gateRun {
	return &gateRun{
		run: r, gate: g, runner: r.Runner(g),
		log: newLog(func() io.WriteCloser { return r.Log(g.Name) }, r.Jobs > 1),
		dir: filepath.Join(r.Scratch, "gate-"+g.Name), work: r.reader, workWatcher: r.watcher,
	}
}

func (r *gateRun) execute(ctx context.Context) {
	started := time.Now()
	r.Progress(Event{Gate: r.gate.Name})
	r.result = r.steps(ctx)
	r.keepArtifacts(r.resolved.origin())
	r.result.Artifacts, r.result.Warnings = r.artifacts.names(), append(r.result.Warnings, r.artifacts.warnings()...)
	r.storePass(started)
	r.result.Warnings = append(r.result.Warnings, r.unseenPartsWarnings()...) // of today's tree, so never stored
	r.closeRunner(ctx)
	r.removeFiles()
	r.result.Log = r.keepLog(r.gate.Name)
	r.result.Started, r.result.Seconds = started, secondsSince(started)
	r.Progress(Event{Gate: r.gate.Name, Done: true})
}

func (r *gateRun) rules() rules { return rules{Gate: r.gate, change: r.Change} }

// steps is the way through one gate: hooks, resolve, attempts, judge.
func (r *gateRun) steps(ctx context.Context) Result {
	g, rules := r.gate, r.rules()
	if a, ok := r.hook(ctx, RolePrecondition, g.Precondition, nil); !ok {
		return r.conclude(rules, a)
	}
	r.Store.Begin(g.Name)
	if len(g.Inputs) > 0 {
		return r.stepsInCopy(ctx)
	}
	r.watchArtifacts()
	if a, ok := r.hook(ctx, RolePreamble, g.Preamble, nil); !ok {
		return r.conclude(rules, a)
	}
	return r.runRunner(ctx)
}

// runRunner is the rest of the way, once the hooks have run.
func (r *gateRun) runRunner(ctx context.Context) Result {
	g, rules := r.gate, r.rules()
	if g.Split != nil {
		list, a, ok := r.discover(ctx)
		if !ok {
			return r.conclude(rules, a)
		}
		list.own = r.Share(g.Name, slices.Clone(list.ids))
		r.parts = list
		if result, ok := r.reuse(ctx, r.files, list); ok {
			return result
		}
	}
	if r.resolved == nil && (g.Split == nil || len(r.parts.own) > 0) {
		if resolved, a := r.resolve(ctx, r.runnerStep("runner", g.Timeout)); resolved.blocked() {
			return r.conclude(rules, a)
		}
	}
	return r.runAttempts(ctx, r.parts)
}

func (r *gateRun) runAttempts(ctx context.Context, parts partList) Result {
	if r.gate.Split != nil {
		return r.runParts(ctx, parts)
	}
	rules := r.rules()
	return r.conclude(rules, r.attempts(ctx, rules, r.wholeGate))
}

// hook runs a hook, if there is one, and reports whether the gate may go on.
func (r *gateRun) hook(ctx context.Context, role Role, command Command, stdout io.Writer) (attempt, bool) {
	if command == nil {
		return attempt{}, true
	}
	step := Step{Role: role, Command: command, Timeout: r.gate.Timeout, Marker: r.marker(string(role)), Stdout: stdout}
	a := r.runStep(ctx, step, r.log)
	return a, a.outcome.succeeded() && a.marker == nil
}

// resolve has the runner settle what a step will run on. If it cannot, the attempt says so.
func (r *gateRun) resolve(ctx context.Context, step Step) (resolved Resolution, a attempt) {
	if resolver, ok := r.runner.(Resolver); ok {
		r.log.beginStep("")
		a = r.observe(ctx, func(ctx context.Context, step Step) Outcome {
			resolved = resolver.Resolve(ctx, step)
			return resolved.Outcome
		}, step, r.log)
	}
	if step.Role == RoleRunner {
		r.resolved = &resolved.Outcome
	}
	return resolved, a
}

// wholeGate returns the task of a gate that is not split.
func (r *gateRun) wholeGate(int) task {
	g := r.gate
	t := task{step: r.runnerStep("runner", g.Timeout), log: r.log, reader: r.work, sources: g.sources()}
	if g.JUnit != "" {
		junit := path.Join(r.reader.Reports, g.JUnit)
		t.step.JUnit, t.step.Results = r.reader.Path(junit), filepath.Join(r.dir, "results")
		t.sources = append(t.sources,
			evidence.Source{Pattern: junit, Name: junit}, evidence.Source{Pattern: r.reader.Name(t.step.Results), Optional: true})
	}
	t.before = r.snapshot(t.sources)
	return t
}

// sources lists where a gate that is not split writes its evidence.
func (g Gate) sources() []evidence.Source {
	return slices.Concat(evidence.Sources(evidence.TestReports, g.ResultsFrom), evidence.Sources(evidence.FindingsFiles, g.FindingsFrom),
		evidence.Sources(evidence.CoverageReports, g.CoverageFrom))
}

func (r *gateRun) runnerStep(name string, timeout time.Duration) Step {
	step := Step{Role: RoleRunner, Command: r.gate.Command, Timeout: timeout, Marker: r.marker(name)}
	if r.gate.Args {
		step.Args = r.Args
	}
	return step
}

func (r *gateRun) marker(name string) string { return filepath.Join(r.dir, name+".setup-failed") }

// snapshot notes the files that are not the next attempt's work. A gate that asks for no files needs none.
func (r *gateRun) snapshot(sources []evidence.Source) evidence.Snapshot {
	if len(sources) == 0 || r.replaying {
		return evidence.Snapshot{}
	}
	return r.workWatcher.Snapshot(sources)
}

// removeFiles removes the copy, and the parts' folders that were spared for storing. The run may be long.
func (r *gateRun) removeFiles() {
	if r.copy != "" {
		workspace.RemoveAll(r.copy)
		workspace.RemoveAll(r.dir)
	}
}

func (r *gateRun) keepLog(gate string) string {
	r.log.beginStep("")
	return r.Store.KeepLog(gate, r.log.kept.from(0))
}

func (r *gateRun) closeRunner(ctx context.Context) {
	if err := r.runner.Close(ctx); err != nil {
		r.result.Warnings = append(r.result.Warnings, textfmt.Sentence("not everything could be cleaned up: "+err.Error()))
	}
}

func secondsSince(start time.Time) float64 { return float64(time.Since(start).Milliseconds()) / 1000 }
