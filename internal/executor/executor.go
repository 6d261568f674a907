// Package executor runs a plan's gates on any tree of a project: the user's own, the base, the old code under
// prove, or a self-test's broken copy. It is the only caller of [gates.Run].
package executor

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/gatehouse-ci/gatehouse/gates"
	"github.com/gatehouse-ci/gatehouse/gates/report"
	"github.com/gatehouse-ci/gatehouse/internal/evidence"
	"github.com/gatehouse-ci/gatehouse/internal/evidence/mask"
	"github.com/gatehouse-ci/gatehouse/internal/manifest"
	"github.com/gatehouse-ci/gatehouse/internal/manifest/command"
	"github.com/gatehouse-ci/gatehouse/internal/store"
	"github.com/gatehouse-ci/gatehouse/internal/workspace"
)

// Runners makes the runner for a gate on a tree. The session of package runner does, and so does a test's fake.
type Runners interface {
	Runner(dir workspace.Dir, services []command.Service) gates.Runner
	Close()
}

// An Executor holds what all the runs of one call share, whatever their trees.
type Executor struct {
	// Project is the user's manifest, and Folder its reports folder, which the call holds. Only Resolve needs none.
	Project *manifest.Manifest
	Folder  *store.Folder
	Runners Runners
}

// Close ends the runners, and releases the reports folder.
func (e Executor) Close() {
	e.Runners.Close()
	e.Folder.Release()
}

// A Job is one run of a plan on one tree.
type Job struct {
	// Manifest is the one that the plan comes from.
	Manifest *manifest.Manifest
	Plan     *gates.Plan
	// Mock, if set, may put another runner around a gate's own.
	Mock func(gates.Gate, gates.Runner) gates.Runner
	// Options must have a Dir. Its Runner, Secrets, Scratch and Temp are the executor's to set.
	gates.Options
}

// Lay copies a tree of the project in dir to where steps of that reach can run on it. The caller removes the copy.
func (e Executor) Lay(
	ctx context.Context, dir workspace.Dir, tree workspace.Tree, reach manifest.Reach,
) (*workspace.Copy, error) {
	place, err := e.Folder.NewPlace(reach.InContainer)
	if err != nil {
		return nil, err
	}
	tree.Whole = reach.OnHost
	return dir.Lay(ctx, tree, place)
}

// Twin is [workspace.Copy.Twin], for steps in containers. The caller removes the twin.
func (e Executor) Twin(of *workspace.Copy) (*workspace.Copy, error) {
	place, err := e.Folder.NewPlace(true)
	if err != nil {
		return nil, err
	}
	return of.Twin(place)
}

// Execute runs a job, and returns the results in the plan's order. The error is for a job that could not begin.
func (e Executor) Execute(ctx context.Context, job Job) ([]gates.Result, error) {
	opts, spec := e.options(job), job.Plan.Spec()
	definition, _ := json.Marshal(spec.Gates)
	job.Dir.Mask = mask.New(opts.Secrets)
	done, err := job.Dir.Prepare(ctx, workspace.Use{Caches: volumesOf(spec), Settings: string(definition)})
	if err != nil {
		return nil, err
	}
	defer done()
	// A container finds the steps' own files through the root, so each tree has its own folder for them.
	opts.Scratch = filepath.Join(job.Dir.Path(spec.Reports), filepath.Base(e.Folder.Scratch))
	if err := workspace.MkdirAll(opts.Scratch); err != nil {
		return nil, err
	}
	if opts.Temp, err = e.Folder.NewPlace(false); err != nil {
		return nil, fmt.Errorf("the temporary folder %s cannot be used: %w", os.TempDir(), workspace.Cause(err))
	}
	defer workspace.RemoveAll(opts.Temp)
	return gates.Run(ctx, job.Plan, opts)
}

// ExecuteOn is Execute on a copy, which its gates may edit. What a tool on the host says of the copy's paths,
// the results say of the project's.
func (e Executor) ExecuteOn(ctx context.Context, dir *workspace.Copy, job Job) ([]gates.Result, error) {
	job.Dir, job.AllowEdits = dir.Dir, true
	if job.Change.Touches == nil {
		job.Change.NoBase = "this is a copy"
	}
	rows, err := e.Execute(ctx, job)
	for i := range rows {
		rewriteMessages(&rows[i], dir.RealPaths)
	}
	return rows, err
}

func rewriteMessages(row *gates.Result, rewrite evidence.Rewrite) {
	rewrite.Each(&row.Message)
	lists := [][]report.Issue{row.RunErrors, row.LogErrors}
	for _, c := range row.Cases {
		lists = append(lists, c.Issues)
	}
	for _, issues := range lists {
		for i := range issues {
			rewrite.Each(&issues[i].Message)
		}
	}
	if row.Findings == nil {
		return
	}
	for _, findings := range [][]report.Finding{row.Findings.Items, row.Findings.All} {
		for i := range findings {
			rewrite.Each(&findings[i].File, &findings[i].Message)
		}
	}
}

// Resolve says what the gates of a job would run on, and runs nothing.
func (e Executor) Resolve(ctx context.Context, job Job) ([]gates.Resolved, error) {
	return gates.Resolve(ctx, job.Plan, e.options(job))
}

// Environment is [gates.Environment] for the gates of a job.
func (e Executor) Environment(ctx context.Context, job Job) (map[string]string, error) {
	return gates.Environment(ctx, job.Plan, e.options(job).Runner)
}

func (e Executor) options(job Job) gates.Options {
	opts := job.Options
	opts.Secrets = slices.Concat(e.Project.SecretValues(), job.Manifest.SecretValues())
	opts.Runner = func(g gates.Gate) gates.Runner {
		own := e.Runners.Runner(job.Dir, job.Manifest.Extras[g.Name].Services)
		if job.Mock != nil {
			return job.Mock(g, own)
		}
		return own
	}
	return opts
}

// volumesOf names the caches that the steps of a plan use.
func volumesOf(spec gates.Spec) (names []string) {
	for _, cache := range manifest.Caches(spec) {
		names = append(names, cache.Volume)
	}
	slices.Sort(names)
	return slices.Compact(names)
}
