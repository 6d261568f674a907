// Package selftest shows that gates can go red. Each self-test is a call of the real pipeline on a broken copy
// of the product, and a mock is one more runner, so there is no second way to a verdict.
package selftest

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
	"github.com/gatehouse-ci/gatehouse/internal/evidence/mask"
	"github.com/gatehouse-ci/gatehouse/internal/git"
	"github.com/gatehouse-ci/gatehouse/internal/manifest"
	"github.com/gatehouse-ci/gatehouse/internal/pipeline"
	"github.com/gatehouse-ci/gatehouse/internal/record"
	"github.com/gatehouse-ci/gatehouse/internal/runner"
	"github.com/gatehouse-ci/gatehouse/internal/store"
	"github.com/gatehouse-ci/gatehouse/internal/workspace"
)

// keptName is the folder, beside the record, for what is too long to go in it.
const keptName = "selftest-files"

// A Request is what a user asks of a manifest's self-tests.
type Request struct {
	Manifest *manifest.Manifest
	// IDs names the self-tests to run. With none, it is all of them.
	IDs        []string
	RequireRed bool
}

// A call holds the real reports folder, and keeps the record in it true.
type call struct {
	env    pipeline.Env
	m      *manifest.Manifest
	rec    *record.SelfTests
	folder *store.Folder
	kept   *store.Results
	site   *pipeline.Site
	mask   *mask.Mask

	controls map[control]gates.Ruling
}

// Run runs self-tests in their declared order.
// An error is a refusal to begin; whatever else goes wrong is in the record.
func Run(ctx context.Context, req Request, env pipeline.Env) (*record.SelfTests, error) {
	m := req.Manifest
	tests, err := choose(m.SelfTests, req.IDs)
	if err != nil {
		return nil, err
	}
	c := &call{
		env: env, m: m, rec: newRecord(ctx, req, env.ID, tests),
		mask: mask.New(m.SecretValues()), controls: map[control]gates.Ruling{},
	}
	if err := c.begin(); err != nil {
		if _, refused := errors.AsType[store.Refusal](err); refused {
			return nil, err
		}
		c.note(err)
		for _, t := range c.rec.Cases {
			t.End(record.Error, "It was not begun.")
		}
		c.rec.Conclude(m.Plan.Names())
		return c.rec, nil
	}
	defer c.site.Close()

	for i, test := range tests {
		result := c.rec.Cases[i]
		if ctx.Err() != nil {
			result.End(record.Cancelled, "The call was interrupted before it began.")
			continue
		}
		result.State = record.Running
		c.write()
		c.newTestRun(test, result).try(ctx)
	}
	c.rec.Conclude(m.Plan.Names())
	if !c.write() {
		c.rec.Conclude(m.Plan.Names())
	}
	return c.rec, nil
}

func choose(declared []manifest.SelfTest, wanted []string) ([]manifest.SelfTest, error) {
	var ids []string
	var tests []manifest.SelfTest
	for _, test := range declared {
		if ids = append(ids, test.ID); len(wanted) == 0 || slices.Contains(wanted, test.ID) {
			tests = append(tests, test)
		}
	}
	for _, id := range wanted {
		if !slices.Contains(ids, id) {
			return nil, fmt.Errorf("there is no self-test named %q; the manifest declares: %s",
				id, cmp.Or(strings.Join(ids, ", "), "none"))
		}
	}
	return tests, nil
}

func newRecord(ctx context.Context, req Request, id string, tests []manifest.SelfTest) *record.SelfTests {
	m, rec := req.Manifest, record.NewSelfTests(id)
	rec.Commit, rec.Manifest, rec.Lock, rec.RequireRed = git.Commit(ctx, m.Root), m.SHA256, m.LockSHA256, req.RequireRed
	rec.File, _ = filepath.Rel(git.Top(m.Root), m.Path)
	for _, test := range tests {
		rec.Cases = append(rec.Cases, &record.SelfTest{
			ID: test.ID, Line: test.Line, State: record.Pending,
			Mocked: []string{}, ShownRed: []string{}, Assertions: []record.Assertion{},
		})
	}
	return rec
}

func (c *call) begin() (err error) {
	c.folder, err = store.Hold(store.Claim{
		Dir: pipeline.ProjectDir(c.m), Run: c.rec.ID, Results: keptName, Replaces: []string{record.SelfTestsName},
	})
	if err != nil {
		return err
	}
	c.kept = c.folder.Results(c.rec.Commit, false)
	workspace.RemoveAll(c.kept.Path)
	c.site = c.env.NewSite(c.m, c.folder, new(runner.Session))
	return nil
}

// write replaces the record, and reports whether it could.
func (c *call) write() bool {
	ok := c.folder.Write(record.SelfTestsName, func(w io.Writer) error { return record.Encode(w, c.rec) })
	c.note(errors.Unwrap(c.folder.Err()))
	return ok
}

// note puts the first write that failed in the record.
func (c *call) note(err error) {
	if err != nil && len(c.rec.Issues) == 0 {
		message := fmt.Sprintf("The reports folder %s cannot be written (%v).", c.m.Reports(), workspace.Cause(err))
		c.rec.Issues = append(c.rec.Issues, record.Issue{Kind: record.WriteError, Message: message})
	}
}

// keep stores content beside the record, and returns its path from the reports folder.
func (c *call) keep(owner, name, content string) string {
	kept := c.kept.Keep(owner, name, strings.NewReader(content))
	if c.note(errors.Unwrap(c.folder.Err())); kept == "" {
		return ""
	}
	return path.Join(keptName, kept)
}
