package pipeline

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gatehouse-ci/gatehouse/gates"
	"github.com/gatehouse-ci/gatehouse/internal/change"
	"github.com/gatehouse-ci/gatehouse/internal/git"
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
func Provable(m *manifest.Manifest) []string { return testGates(m.Plan) }

// Prove runs gates in two copies, one with the code put back to the base, and writes only [record.ProofName].
func Prove(ctx context.Context, req ProveRequest, env Env) (*record.Proof, error) {
	m := req.Manifest
	names, err := req.choose()
	if err != nil {
		return nil, err
	}
	folder, err := store.Hold(store.Claim{Tree: treeOf(m), Run: env.ID, Results: store.ResultsName, Replaces: []string{record.ProofName}})
	if _, refused := errors.AsType[store.Refusal](err); refused {
		return nil, err
	} else if err != nil {
		return nil, ProveError{fmt.Errorf("the reports folder %s cannot be written: %w", treeOf(m).Reports, workspace.Cause(err))}
	}
	c := &call{Env: env, m: m, folder: folder, session: &runner.Session{Project: m.Root, Scratch: folder.Scratch, InAction: env.InAction}}
	defer c.end()

	if c.take(ctx, req.Base); c.taken.noBase != nil {
		if err = fmt.Errorf("%s: %w", gates.ReasonNoBase, c.taken.noBase); c.taken.noBase.Required {
			err = ProveError{err}
		}
		return nil, err
	}
	proof, err := c.prove(ctx, copyRun{gates: names, jobs: req.Jobs})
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

func (req ProveRequest) choose() ([]string, error) {
	if req.Manifest.Change == nil {
		return nil, errors.New("prove needs to know which files are the product's; add them to the manifest, as in change: {code: [src], tests: [tests]}")
	}
	s, err := Select(Request{Manifest: req.Manifest, Gates: req.Gates})
	if err != nil {
		return nil, err
	}
	names := testGates(s.Plan)
	if len(names) == 0 {
		return nil, fmt.Errorf("prove needs a gate that counts tests, such as one with results_from; the manifest has: %s", cmp.Or(strings.Join(Provable(req.Manifest), ", "), "none"))
	}
	return names, nil
}

func (c *call) prove(ctx context.Context, run copyRun) (*record.Proof, error) {
	diff := c.taken.change
	proof := &record.Proof{Schema: record.Schema, Base: diff.Base, Tests: []record.Test{}}
	leaveOut, putBack := change.OldCode(diff, change.ScopeOf(diff, c.m))
	if len(leaveOut)+len(putBack) == 0 {
		proof.Outcome, proof.Message = record.NothingToProve, "No file of change.code differs from the base."
		return proof, nil
	}
	// Both copies are made before any step, so that an edit made meanwhile is in neither.
	now, old := run, run
	now.label, old.label = "as it is", "on the old code"
	removeNow, err := c.copyTree(ctx, &now, nil)
	defer removeNow()
	if err != nil {
		return nil, err
	}
	removeOld, err := c.copyTree(ctx, &old, leaveOut)
	defer removeOld()
	if err != nil {
		return nil, err
	}
	if err := git.Export(ctx, diff.Top, diff.Base, old.top, func(name string) bool { return putBack[name] }); err != nil {
		return nil, err
	}

	var oldResults []gates.Result
	results, err := c.runCopy(ctx, now)
	if _, red := change.FirstRed(results); err == nil && !red {
		oldResults, err = c.runCopy(ctx, old)
	}
	outcome, tests, message := change.Prove(results, oldResults)
	proof.Outcome, proof.Tests, proof.Message = outcome, append(proof.Tests, tests...), message
	return proof, err
}

// copyTree copies the working tree for a run, less what git ignores. A container sees the root alone,
// so the rest of the repository is copied only for the host.
func (c *call) copyTree(ctx context.Context, run *copyRun, leaveOut map[string]bool) (remove func(), err error) {
	diff := c.taken.change
	if run.top, remove, err = c.newTop(c.m); err != nil {
		return remove, err
	}
	if run.m, err = c.m.Rooted(filepath.Join(run.top, diff.Dir)); err != nil {
		return remove, err
	}
	tree, err := workspace.NewCopy(diff.Top, run.top)
	if err != nil {
		return remove, err
	}
	defer tree.Close()
	from, reports := diff.Dir, path.Join(diff.Dir, c.folder.Name)
	if onHost, _ := manifest.Reach(c.m.Plan.Spec(), nil); onHost {
		from = "."
	}
	names, err := workspace.List(ctx, diff.Top, from, func(name string) bool { return workspace.Within(name, reports) }, true)
	names = slices.DeleteFunc(names, func(name string) bool { return leaveOut[name] })
	return remove, errors.Join(err, tree.AddAll(ctx, ".", names))
}
