package pipeline

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"

	"github.com/gatehouse-ci/gatehouse/gates"
	"github.com/gatehouse-ci/gatehouse/gates/report"
	"github.com/gatehouse-ci/gatehouse/internal/change"
	"github.com/gatehouse-ci/gatehouse/internal/executor"
	"github.com/gatehouse-ci/gatehouse/internal/manifest"
	"github.com/gatehouse-ci/gatehouse/internal/manifest/command"
	"github.com/gatehouse-ci/gatehouse/internal/textfmt"
	"github.com/gatehouse-ci/gatehouse/internal/workspace"
)

// onBase is [gates.Change.OnBase]. The base gets today's settings, so that a new rule does not make old code red.
// That would hide a new finding in a settings file, so such findings are sought with the base's own version of it.
func (c runCall) onBase(ctx context.Context, g gates.Gate, findings []report.Finding, log io.Writer) ([]bool, error) {
	settings := c.diff.Settings()
	var elsewhere, inSettings []int
	for i, f := range findings {
		if slices.ContainsFunc(settings, func(file change.File) bool { return holds(file, f) }) {
			inSettings = append(inSettings, i)
		} else {
			elsewhere = append(elsewhere, i)
		}
	}
	withoutFindings := slices.DeleteFunc(slices.Clone(settings), func(file change.File) bool {
		return slices.ContainsFunc(inSettings, func(i int) bool { return holds(file, findings[i]) })
	})
	old := make([]bool, len(findings))
	seek := func(at []int, todays []change.File) error {
		sought := make([]report.Finding, len(at))
		for k, i := range at {
			sought[k] = findings[i]
		}
		found, err := c.seekOnBase(ctx, baseQuery{c.s.Plan, g.Name, todays}, sought, log)
		for k, isOld := range found {
			old[at[k]] = isOld
		}
		return err
	}
	return old, errors.Join(seek(elsewhere, settings), seek(inSettings, withoutFindings))
}

// A baseQuery asks for the findings of a plan's gate on the base's files, with some of today's in their place.
type baseQuery struct {
	plan   *gates.Plan
	gate   string
	todays []change.File
}

// seekOnBase is [gates.Change.OnBase] for one version of the base.
func (c runCall) seekOnBase(ctx context.Context, q baseQuery, sought []report.Finding, log io.Writer) ([]bool, error) {
	if len(sought) == 0 {
		return nil, nil
	}
	stored := c.storedFindings(ctx, c.diff.Base, q)
	if row, found := stored.get(ctx); found && row.Findings != nil {
		// A linter that is not in the image may be newer by now, so only a run can show that a finding is new.
		old, _ := c.diff.PairFindings(sought, row.Findings.All)
		if !slices.Contains(old, false) || isPinned(q.plan.Prepared(q.gate, isContained)) {
			fmt.Fprintln(log, "Its findings were stored by an earlier run.")
			return old, nil
		}
	}
	base, err := c.baseFindings(ctx, q, stored, log)
	if err != nil {
		return nil, err
	}
	old, rest := c.diff.PairFindings(sought, base)
	for _, f := range rest { // a tool may stop at what it cannot import, and that may be a file which git ignores
		if _, changed := c.diff.File(f.File); !changed && change.IsUnresolved(f) && slices.Contains(old, false) {
			return old, fmt.Errorf("on the base, %s lacked a file: %s", q.gate, textfmt.Line(f.Message, 300))
		}
	}
	return old, nil
}

// holds reports whether a finding is in a file or, not being placed, may be about it.
func holds(file change.File, f report.Finding) bool {
	return f.File == file.Path || !f.Placed && (f.File == "" || path.Base(f.File) == path.Base(file.Path))
}

// isPinned reports whether all the steps of a plan run in containers that can download nothing.
func isPinned(plan *gates.Plan) bool {
	for _, step := range manifest.Steps(plan.Spec()) {
		if !command.IsClosed(step) {
			return false
		}
	}
	return true
}

// baseFindings answers a query by a run on a copy, and stores the answer.
func (c runCall) baseFindings(
	ctx context.Context, q baseQuery, stored storedBase, log io.Writer,
) ([]report.Finding, error) {
	tree := workspace.Tree{
		Scope: "base", Commit: c.diff.Base, Folder: path.Dir(nameOnBase(c.diff, c.diff.PathOf(c.m))),
		Borrows: true, TodaysImages: true,
	}
	for _, f := range q.todays {
		if f.Deleted {
			f.Path = ""
		}
		tree.Edits = append(tree.Edits, workspace.FromWorkingTree(f.Path, f.Old, c.diff.Dir))
	}
	plan := q.plan.Prepared(q.gate, isContained)
	base, err := c.Site.Lay(ctx, c.Site.Dir, tree, manifest.ReachOf(plan, nil))
	if err != nil {
		return nil, fmt.Errorf("%w (%w)", gates.ErrInfrastructure, err)
	}
	defer base.Remove()
	own, err := c.runForFindings(ctx, base, plan, log)
	switch {
	case err != nil:
		return nil, fmt.Errorf("%w (%w)", gates.ErrInfrastructure, err)
	case own.Findings != nil && own.Complete && (own.Verdict == gates.Passed || own.Reason == gates.ReasonTestsFailed):
		if isOnlyItsCommit(base) {
			stored.put(ctx, own)
		}
		return own.Findings.All, nil
	case own.Verdict != gates.Passed:
		return nil, fmt.Errorf("on the base, %s was %s: %s",
			own.Name, own.Label(), strings.TrimSuffix(textfmt.Line(own.Message, 300), "."))
	}
	return nil, errors.New("on the base, the gate wrote no findings")
}

// isContained is true of a gate that cannot install the base's code where the real gates, which go on, would find it.
func isContained(g gates.Gate) bool {
	_, contained := g.Command.(*command.Container)
	return contained
}

// runForFindings runs a plan of today's gates on a version of the base, for the findings of the last.
func (c runCall) runForFindings(
	ctx context.Context, base *workspace.Copy, plan *gates.Plan, log io.Writer,
) (gates.Result, error) {
	spec := plan.Spec()
	last := &spec.Gates[len(spec.Gates)-1]
	last.FailOn, last.MinTests, last.CoverageFrom, last.Artifacts, last.Outputs = gates.FailOnNever, 0, nil, nil, nil
	plan, err := c.diff.PlanFor(base.Dir, spec)
	if err != nil {
		return gates.Result{}, err
	}
	job := executor.Job{Manifest: c.m, Plan: plan, Options: c.s.options(base.Dir)}
	job.Commit, job.Change.Base, job.Jobs, job.Share = c.diff.Base, c.diff.Base, 1, nil
	job.Log = func(string) io.WriteCloser { return unclosed{log} }
	results, err := c.Site.ExecuteOn(ctx, base, job)
	if err != nil {
		return gates.Result{}, err
	}
	return change.LastOf(results)
}
