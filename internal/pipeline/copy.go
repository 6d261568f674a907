package pipeline

import (
	"cmp"
	"context"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gatehouse-ci/gatehouse/gates"
	"github.com/gatehouse-ci/gatehouse/internal/git"
	"github.com/gatehouse-ci/gatehouse/internal/manifest"
	"github.com/gatehouse-ci/gatehouse/internal/workspace"
)

// A copyRun is a run of gates on another version of the repository. Only their results are kept.
type copyRun struct {
	// label tells its logs from those of the real run.
	label string
	// top is the copy of the repository, and m is the manifest in it.
	top   string
	m     *manifest.Manifest
	gates []string
	jobs  int
	parts func(gate string, parts []string) []string
	cache gates.Cache
}

// newTop makes an empty place for a copy of the repository in which the gates of m can run, and returns how to remove it.
func (c *call) newTop(m *manifest.Manifest) (top string, remove func(), err error) {
	_, inContainer := manifest.Reach(m.Plan.Spec(), nil)
	place, err := workspace.NewPlace(c.m.Root, c.session.Scratch, inContainer)
	// Some tools name things after the project's folder.
	return filepath.Join(place, filepath.Base(git.Top(c.m.Root))), func() { workspace.RemoveAll(place) }, err
}

func (c *call) runCopy(ctx context.Context, r copyRun) ([]gates.Result, error) {
	plan, err := r.m.Plan.Select(r.gates...)
	if err != nil {
		return nil, err
	}
	// With no repository of its own, a step that calls git would find the real one above it.
	if err := git.Create(ctx, r.top); err != nil {
		return nil, err
	}
	scratch := filepath.Join(treeOf(r.m).Path(plan.Spec().Reports), filepath.Base(c.folder.Scratch))
	if err := workspace.MkdirAll(scratch); err != nil {
		return nil, err
	}
	workspace.AdoptAll(r.top)
	results, err := gates.Run(ctx, plan, gates.Options{
		Runner: func(g gates.Gate) gates.Runner {
			return cmp.Or(c.Session, c.session).Runner(r.m.Root, r.m.Extras[g.Name].Services)
		},
		Log: func(gate string) io.WriteCloser {
			return c.Console.Section(cmp.Or(gate, "precondition") + ", " + r.label)
		},
		Change: gates.Change{NoBase: "this is a copy"}, Cache: r.cache,
		Jobs: r.jobs, Share: r.parts, Scratch: scratch, Secrets: slices.Concat(c.m.SecretValues(), r.m.SecretValues()),
	})
	// Some runners put a file's whole path in an id, which on the host would tell a copy's tests from the same ones elsewhere.
	for _, row := range results {
		for i := range row.Cases {
			row.Cases[i].ID = strings.ReplaceAll(row.Cases[i].ID, r.top, c.taken.change.Top)
		}
	}
	return results, err
}
