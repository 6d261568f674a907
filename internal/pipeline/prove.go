package pipeline

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/gatehouse-ci/gatehouse/gates"
	"github.com/gatehouse-ci/gatehouse/internal/change"
	"github.com/gatehouse-ci/gatehouse/internal/executor"
	"github.com/gatehouse-ci/gatehouse/internal/manifest"
	"github.com/gatehouse-ci/gatehouse/internal/record"
	"github.com/gatehouse-ci/gatehouse/internal/runner"
	"github.com/gatehouse-ci/gatehouse/internal/store"
	"github.com/gatehouse-ci/gatehouse/internal/workspace"
)

// A ProveRequest asks whether the tests of a change would have caught the bug that it fixes.
type ProveRequest struct {
	Manifest *manifest.Manifest
	// Gates names what to run. With no names, it is every gate that counts tests.
	Gates []string
	Base  string
	Jobs  int
}

// A ProveError kept prove from an outcome, and is no mistake of usage.
type ProveError struct{ error }

// Provable names the gates that [Prove] can run.
func Provable(m *manifest.Manifest) (names []string) {
	for _, g := range testGates(m.Plan) {
		names = append(names, g.Name)
	}
	return names
}

// Prove runs gates in two copies, one with the code put back to the base, and writes only [record.ProofName].
func Prove(ctx context.Context, req ProveRequest, env Env) (*record.Proof, error) {
	m := req.Manifest
	plan, err := req.plan()
	if err != nil {
		return nil, err
	}
	folder, err := store.Hold(store.Claim{
		Dir: ProjectDir(m), Run: env.ID, Results: store.ResultsName, Replaces: []string{record.ProofName},
	})
	if _, refused := errors.AsType[store.Refusal](err); refused {
		return nil, err
	} else if err != nil {
		err = fmt.Errorf("the reports folder %s cannot be written: %w", m.Reports(), workspace.Cause(err))
		return nil, ProveError{err}
	}
	env.Site = env.NewSite(m, folder, new(runner.Session))
	defer env.Site.Close()

	env.Event.CI = false // prove gives no verdict that a missing base could turn green
	base, noBase := change.FindBase(ctx, m.Root, req.Base, env.Event)
	if noBase != nil {
		if err = fmt.Errorf("%s: %w", gates.ReasonNoBase, noBase); noBase.Required {
			err = ProveError{err}
		}
		return nil, err
	}
	diff, err := change.Take(ctx, m.Root, base, change.Query{LeaveOut: []string{folder.Path}})
	if err != nil {
		return nil, ProveError{err}
	}
	job := executor.Job{Manifest: m, Plan: plan}
	job.Jobs, job.Change.Base = req.Jobs, base
	proof, err := prove(ctx, env, diff, job)
	if ctx.Err() != nil {
		err = errors.New("prove was interrupted, so there is no outcome")
	}
	if err == nil && !folder.Write(record.ProofName, func(w io.Writer) error { return record.Encode(w, proof) }) {
		err = folder.Err()
	}
	if err != nil {
		return nil, ProveError{err}
	}
	return proof, nil
}

func (req ProveRequest) plan() (*gates.Plan, error) {
	if req.Manifest.Change == nil {
		return nil, errors.New("prove needs to know which files are the product's; " +
			"add them to the manifest, as in change: {code: [src], tests: [tests]}")
	}
	s, err := Select(Request{Manifest: req.Manifest, Gates: req.Gates})
	if err != nil {
		return nil, err
	}
	if len(testGates(s.Plan)) == 0 {
		return nil, fmt.Errorf("prove needs a gate that counts tests, such as one with results_from, "+
			"and is not optional; the manifest has: %s", cmp.Or(strings.Join(Provable(req.Manifest), ", "), "none"))
	}
	return s.Plan.Select(gates.Gate.GivesTests), nil
}

func prove(ctx context.Context, env Env, diff *change.Change, job executor.Job) (*record.Proof, error) {
	proof := &record.Proof{Schema: record.Schema, Base: diff.Base, Tests: []record.Test{}}
	code := change.CodeFiles(diff, change.ScopeOf(diff, job.Manifest))
	if len(code) == 0 {
		proof.Outcome, proof.Message = record.NothingToProve, "No file of change.code differs from the base."
		return proof, nil
	}
	// Both copies are made before any step, so that an edit made meanwhile is in neither.
	site, reach, tree := env.Site, manifest.ReachOf(job.Plan, nil), workspace.Tree{Scope: "prove", Borrows: true}
	now, err := site.Lay(ctx, site.Dir, tree, reach)
	if err != nil {
		return nil, err
	}
	defer now.Remove()
	tree.Edits = diff.PutBack(code)
	old, err := site.Lay(ctx, site.Dir, tree, reach)
	if err != nil {
		return nil, err
	}
	defer old.Remove()

	var oldResults []gates.Result
	job.Log = env.logs(", as it is")
	results, err := site.ExecuteOn(ctx, now, job)
	if _, red := change.FirstRed(results); err == nil && !red {
		job.Log = env.logs(", on the old code")
		oldResults, err = site.ExecuteOn(ctx, old, job)
	}
	if err != nil {
		return nil, err
	}
	outcome, tests, message := change.Prove(results, oldResults)
	if outcome == record.Unproved { // which says nothing unless the gates ran that copy's code
		names := change.FilesToBreak(diff, code)
		tree.Edits = append(tree.Edits, workspace.Break(names))
		broken, err := site.Lay(ctx, site.Dir, tree, reach)
		if err != nil {
			return nil, err
		}
		defer broken.Remove()
		job.Plan, job.Log = job.Plan.Alone(gates.Gate.GivesTests), env.logs(", on broken code")
		if results, err = site.ExecuteOn(ctx, broken, job); err != nil {
			return nil, err
		}
		outcome, message = change.ConfirmUnproved(results, names, message)
	}
	proof.Outcome, proof.Tests, proof.Message = outcome, append(proof.Tests, tests...), message
	return proof, nil
}
