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
	"github.com/gatehouse-ci/gatehouse/internal/textfmt"
	"github.com/gatehouse-ci/gatehouse/internal/workspace"
)

// onBase is [gates.Change.OnBase]. The base gets today's settings, so that a new rule does not make old code red.
// That would hide a new finding in a settings file, so such findings are sought with the base's own version of it.
func (c runCall) onBase(ctx context.Context, g gates.Gate, findings []report.Finding, log io.Writer) ([]bool, error) {
	settings := c.diff.Settings()
	inSettings := func(f report.Finding) bool {
		return slices.ContainsFunc(settings, func(file change.File) bool { return holds(file, f) })
	}
	withFindings := func(file change.File) bool {
		return slices.ContainsFunc(findings, func(f report.Finding) bool { return holds(file, f) })
	}
	old := make([]bool, len(findings))
	for _, ofSettings := range []bool{false, true} {
		var sought []report.Finding
		var at []int
		for i, f := range findings {
			if inSettings(f) == ofSettings {
				sought, at = append(sought, f), append(at, i)
			}
		}
		if len(sought) == 0 {
			continue
		}
		todays := settings
		if ofSettings {
			todays = slices.DeleteFunc(slices.Clone(settings), withFindings)
		}
		base, err := c.baseFindings(ctx, g, todays, log)
		if err != nil {
			return nil, err
		}
		for i, found := range c.diff.PairFindings(sought, base) {
			old[at[i]] = found
		}
	}
	return old, nil
}

// holds reports whether a finding is in a file or, not being placed, may be about it.
func holds(file change.File, f report.Finding) bool {
	return f.File == file.Path || !f.Placed && (f.File == "" || path.Base(f.File) == path.Base(file.Path))
}

// baseFindings runs today's gate on the base's files, with some of today's.
func (c runCall) baseFindings(
	ctx context.Context, g gates.Gate, todays []change.File, log io.Writer,
) ([]report.Finding, error) {
	tree := workspace.Tree{
		Scope: "base", Commit: c.diff.Base, Folder: path.Dir(nameOnBase(c.diff, c.diff.PathOf(c.m))),
		Borrows: true, TodaysImages: true,
	}
	for _, f := range todays {
		if f.Deleted {
			f.Path = ""
		}
		tree.Edits = append(tree.Edits, workspace.FromWorkingTree(f.Path, f.Old, c.diff.Dir))
	}
	plan := c.s.Plan.SelectWith(func(other gates.Gate) bool { return other.Name == g.Name }, preparesFiles)
	results, err := c.runOnBase(ctx, tree, plan, log)
	if err != nil {
		return nil, fmt.Errorf("%w (%w)", gates.ErrInfrastructure, err)
	}
	own := results[len(results)-1]
	red, anyRed := change.FirstRed(results)
	switch {
	case slices.ContainsFunc(results, func(row gates.Result) bool { return row.Infrastructure }):
		return nil, fmt.Errorf("%w (%s)", gates.ErrInfrastructure, strings.TrimSuffix(red.Message, "."))
	case own.Findings != nil && own.Complete && (!anyRed || own.Reason == gates.ReasonTestsFailed):
	case anyRed:
		return nil, fmt.Errorf("on the base, %s was %s: %s",
			red.Name, red.Label(), strings.TrimSuffix(textfmt.Line(red.Message, 300), "."))
	default:
		return nil, errors.New("on the base, the gate wrote no findings")
	}
	return own.Findings.All, nil
}

// preparesFiles reports whether a gate may be needed for the files that it leaves, and not only to be green.
func preparesFiles(g gates.Gate) bool {
	return len(g.Outputs) > 0 || len(g.Inputs)+len(g.FindingsFrom) == 0 && !g.CountsTests()
}

// runOnBase runs a plan of today's gates on a version of the base, for the findings of the last.
func (c runCall) runOnBase(
	ctx context.Context, tree workspace.Tree, plan *gates.Plan, log io.Writer,
) ([]gates.Result, error) {
	base, err := c.Site.Lay(ctx, c.Site.Dir, tree, manifest.ReachOf(plan, nil))
	if err != nil {
		return nil, err
	}
	defer base.Remove()
	spec := plan.Spec()
	last := &spec.Gates[len(spec.Gates)-1]
	last.FailOn, last.MinTests, last.CoverageFrom, last.Artifacts, last.Outputs = gates.FailOnNever, 0, nil, nil, nil
	for i := range spec.Gates {
		spec.Gates[i].Former = nil
		spec.Gates[i].Inputs = withoutNewEntries(spec.Gates[i].Inputs, c.diff, base.Dir)
	}
	if plan, err = gates.NewPlan(spec); err != nil {
		return nil, err
	}
	job := executor.Job{Manifest: c.m, Plan: plan, Options: onCopy(c.s.options(base.Dir), c.diff.Base)}
	job.Commit, job.Jobs, job.Share = c.diff.Base, 1, nil
	job.Log = func(string) io.WriteCloser { return unclosed{log} }
	results, err := c.Site.Execute(ctx, job)
	for _, row := range results {
		for i := range findingsOf(row) { // on the host, a tool may name the copy
			f := &row.Findings.All[i]
			f.File, f.Message = base.RealPaths(f.File), base.RealPaths(f.Message)
		}
	}
	return results, err
}

func findingsOf(row gates.Result) []report.Finding {
	if row.Findings == nil {
		return nil
	}
	return row.Findings.All
}

// withoutNewEntries drops the entries of inputs that match only what the change added, unless that leaves none.
func withoutNewEntries(inputs []string, diff *change.Change, base workspace.Dir) []string {
	scope := change.Scope{Dir: diff.Dir}
	kept := slices.DeleteFunc(slices.Clone(inputs), func(entry string) bool {
		scope.Code = []string{entry}
		added := slices.ContainsFunc(diff.Files, func(f change.File) bool { return !f.Deleted && scope.IsCode(f.Path) })
		return added && len(base.Find(workspace.Query{Pattern: path.Clean(entry)}).Matches) == 0
	})
	if includes, _ := workspace.SplitPatterns(kept); len(includes) == 0 {
		return inputs
	}
	return kept
}
