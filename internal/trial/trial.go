// Package trial runs gates on edited copies of a change, to learn what their passes are worth: with the base's tests,
// with the base's settings, and with mutants. The copies have caches of their own, and no pass is stored or reused.
package trial

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/gatehouse-ci/gatehouse/gates"
	"github.com/gatehouse-ci/gatehouse/gates/report"
	"github.com/gatehouse-ci/gatehouse/internal/change"
	"github.com/gatehouse-ci/gatehouse/internal/evidence/logscan"
	"github.com/gatehouse-ci/gatehouse/internal/executor"
	"github.com/gatehouse-ci/gatehouse/internal/manifest"
	"github.com/gatehouse-ci/gatehouse/internal/record"
	"github.com/gatehouse-ci/gatehouse/internal/textfmt"
	"github.com/gatehouse-ci/gatehouse/internal/workspace"
)

// A Job holds what the trials of one job share.
type Job struct {
	Executor executor.Executor
	// Dir is the tree under review, and Manifest its manifest. Plan holds all its gates that are not skipped.
	Dir      workspace.Dir
	Manifest *manifest.Manifest
	Plan     *gates.Plan
	Change   *change.Change
	Scopes   change.Scopes

	// Jobs, Share and Progress are as in [gates.Options].
	Jobs     int
	Share    func(gate string, parts []string) []string
	Progress func(gates.Event)
	// AppendLog adds to the log that is kept of a gate.
	AppendLog func(gate string, content io.Reader)
}

// planOf returns the plan that runs a gate, which stands in for today's of its name.
func (t Job) planOf(g gates.Gate) gates.Spec {
	spec := t.Plan.Prepared(g.Name, func(gates.Gate) bool { return true }).Spec()
	for i := range spec.Gates {
		spec.Gates[i].Args = false
	}
	last := &spec.Gates[len(spec.Gates)-1]
	g.Needs, g.Artifacts, g.Outputs, g.MinTests = last.Needs, nil, nil, 0
	*last = g
	return spec
}

// sees reports whether one of some changed files can reach a gate.
func (t Job) sees(g gates.Gate, files ...change.File) bool {
	scope := change.Scope{Dir: t.Change.Dir}
	return slices.ContainsFunc(t.planOf(g).Gates, func(g gates.Gate) bool {
		return slices.ContainsFunc(files, func(f change.File) bool { return scope.Sees(g, f) })
	})
}

// A run is one run of a gate on an edited copy of the working tree.
type run struct {
	// title heads its output in the log of the gate that logOf names, if any.
	title, logOf string
	gate         gates.Gate
	edits        []workspace.Edit
	// Options may have Args, Share, Jobs, Log, BeforeRunner and Change.
	gates.Options
}

// A result is that of a run's gate. If it was held back, it has the message of what did that.
type result struct {
	gates.Result
	// borrowed lists what its copy took from the ignored files of the working tree.
	borrowed []string
}

func (t Job) run(ctx context.Context, r run) (result, error) {
	spec := t.planOf(r.gate)
	plan, err := gates.NewPlan(spec)
	if err != nil {
		return refused(r.gate, err), nil
	}
	tree := workspace.Tree{Scope: "trial", Borrows: true, TodaysImages: true, Edits: r.edits}
	dir, err := t.Executor.Lay(ctx, t.Dir, tree, manifest.ReachOf(plan, nil))
	if err != nil {
		return result{}, err
	}
	defer dir.Remove()
	return t.runIn(ctx, dir, spec, r)
}

// runIn runs the gates of a spec on a copy that is there, for the result of the last.
func (t Job) runIn(ctx context.Context, dir *workspace.Copy, spec gates.Spec, r run) (_ result, err error) {
	job := executor.Job{Manifest: t.Manifest, Options: r.Options}
	if job.Plan, err = t.Change.PlanFor(dir.Dir, spec); err != nil {
		return refused(r.gate, err), nil
	}
	job.Change.Base, job.Store = t.Change.Base, logStore{gates.Discard, t, r}
	if len(spec.Gates) == 1 && job.Jobs == 0 {
		job.Jobs = t.Jobs
	}
	rows, err := t.Executor.ExecuteOn(ctx, dir, job)
	if err != nil {
		return result{}, err
	}
	own, err := change.LastOf(rows)
	return result{own, dir.Borrowed()}, err
}

// refused is the result of a gate whose keys, some from either side of the change, do not go together.
func refused(g gates.Gate, err error) result {
	return result{Result: gates.Result{Name: g.Name, Ruling: gates.Ruling{Verdict: gates.NotRun, Message: err.Error()}}}
}

// isWhole reports whether all of the gate's tests were built, loaded and run.
func (r result) isWhole() bool { return change.TestsOf(r.Result).Unknown == "" }

// obstacles returns what kept tests from running.
func (r result) obstacles() []report.Issue {
	issues := slices.Concat(r.LogErrors, r.RunErrors)
	for _, c := range r.Cases {
		if c.Kind != report.Test {
			issues = append(issues, c.Issues...)
		}
	}
	return issues
}

// cause says in a line why the gate is red.
func (r result) cause() string {
	cause := r.Message
	if issues := r.obstacles(); len(issues) > 0 {
		cause = logscan.Cause(issues[0])
	}
	return strings.TrimSuffix(textfmt.Line(cause, 300), ".")
}

// announce says what is being tried, until the function that it returns is called.
func (t Job) announce(gate, what string) (done func()) {
	t.Progress(gates.Event{Gate: gate, Trial: what})
	return func() { t.Progress(gates.Event{Gate: gate, Trial: what, Done: true}) }
}

func notCompared(outcome *record.Trial, id, format string, args ...any) {
	outcome.Review = append(outcome.Review,
		record.ReviewItem{Kind: record.NotCompared, Gate: outcome.Gate, ID: id, Message: fmt.Sprintf(format, args...)})
}

// keptLogBytes bounds what one run adds to a gate's log.
const keptLogBytes = 4 << 20

// A logStore keeps nothing of a run but its output.
type logStore struct {
	gates.Store
	job Job
	run run
}

func (s logStore) KeepLog(gate string, content io.Reader) string {
	if s.run.logOf == "" {
		return ""
	}
	heading := strings.NewReader(fmt.Sprintf("\n» trial of %s: %s\n", gate, textfmt.Line(s.run.title, 300)))
	s.job.AppendLog(s.run.logOf, io.MultiReader(heading, io.LimitReader(content, keptLogBytes)))
	return ""
}
