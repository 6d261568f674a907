package selftest

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/gatehouse-ci/gatehouse/internal/change"
	"github.com/gatehouse-ci/gatehouse/internal/manifest"
	"github.com/gatehouse-ci/gatehouse/internal/pipeline"
	"github.com/gatehouse-ci/gatehouse/internal/record"
	"github.com/gatehouse-ci/gatehouse/internal/textfmt"
	"github.com/gatehouse-ci/gatehouse/internal/workspace"
)

// A testRun takes one self-test from the copy to its verdict. Its steps run one at a time.
type testRun struct {
	*call
	test    manifest.SelfTest
	result  *record.SelfTest
	product *workspace.Copy

	mocked []manifest.Step
	// looked holds the gates whose files have been checked.
	looked map[string]bool
	// copies holds, by gate, where in the product a gate with inputs has its own copy.
	copies map[string]string
	// err is the first thing that kept the self-test from being tried.
	err error
}

func (c *call) newTestRun(test manifest.SelfTest, result *record.SelfTest) *testRun {
	return &testRun{call: c, test: test, result: result, looked: map[string]bool{}, copies: map[string]string{}}
}

func (t *testRun) try(ctx context.Context) {
	started := time.Now()
	t.fail(t.runGates(ctx))
	for _, step := range t.mocked {
		t.result.Mocked = append(t.result.Mocked, step.String())
	}
	t.judge(ctx)
	t.result.Seconds = record.SecondsSince(started)
}

func (t *testRun) fail(err error) {
	t.err = cmp.Or(t.err, err)
}

// runGates runs the gates on a copy, and makes the assertions.
func (t *testRun) runGates(ctx context.Context) error {
	selection, err := t.selection()
	if err != nil {
		return err
	}
	if err := t.layProduct(ctx, selection); err != nil {
		return fmt.Errorf("the copy of the product could not be made: %w", err)
	}
	defer t.product.Remove()
	files, err := t.product.SumAll(ctx)
	if err != nil {
		return err
	}
	t.result.Product = fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%#v", files)))

	env := t.env
	env.Console, env.ID, env.Event = console{env.Console, t.test.ID}, "", change.Event{}
	env.Site = &pipeline.Site{Executor: t.site.Executor, Dir: t.product.Dir, Mock: t.mock}
	if t.result.Run, err = pipeline.Run(ctx, selection, env); err != nil {
		return err
	}
	t.result.Run.Report = nil // its page goes with the copy
	if issues := t.result.Run.Issues; len(issues) > 0 {
		return fmt.Errorf("in the copy, %s", issues[0].Message)
	}
	for i, row := range t.result.Run.Gates {
		kept := &t.result.Run.Gates[i]
		kept.Log, kept.Patch, kept.Artifacts = "", "", nil // and so do these
		t.lookAtFiles(row.Name)                            // if it never ran
		t.compareProperties(row)
	}
	slices.SortStableFunc(t.result.Assertions, func(a, b record.Assertion) int { return a.Line - b.Line })
	return nil
}

// selection selects the gates that the self-test is about. Its edits are the change only if a verdict needs one.
func (t *testRun) selection() (*pipeline.Selection, error) {
	m := *t.m
	m.Report.Render = nil // it is no step of a gate, and nobody would see what it draws
	s, err := pipeline.Select(pipeline.Request{Manifest: &m, Gates: t.expected(), Jobs: 1, Base: "HEAD"})
	if err == nil && !s.NeedsChange() {
		m.Change, s.Base = nil, ""
	}
	return s, err
}

func (t *testRun) layProduct(ctx context.Context, s *pipeline.Selection) error {
	tree, err := t.treeOf(t.test.Product, s.NeedsChange())
	if err == nil {
		t.product, err = t.site.Lay(ctx, t.site.Dir, tree, manifest.ReachOf(s.Plan, t.test.Mocks))
	}
	return err
}

// expected names the gates that the self-test is about.
func (t *testRun) expected() (names []string) {
	for _, e := range t.test.Expect {
		names = append(names, e.Gates...)
	}
	return names
}

func (t *testRun) expectationsOf(gate string) []manifest.Expectation {
	return slices.DeleteFunc(slices.Clone(t.test.Expect), func(e manifest.Expectation) bool {
		return !slices.Contains(e.Gates, gate)
	})
}

func (t *testRun) judge(ctx context.Context) {
	r, misses := t.result, len(t.result.Misses())
	all := textfmt.Count(len(r.Assertions), "assertion")
	held := all + " held."
	if t.err == nil {
		t.err = t.accident()
	}
	if t.err == nil && misses == 0 && ctx.Err() == nil {
		if redAnyway := t.prove(ctx); len(redAnyway) > 0 {
			held += " But the copy is just as red without the edits, so this shows nothing of " +
				strings.Join(redAnyway, ", ") + "."
		}
	}
	switch {
	case ctx.Err() != nil:
		// They would speak of the interrupt, and not of the gates.
		r.Assertions, r.ShownRed = r.Assertions[:0], r.ShownRed[:0]
		r.End(record.Cancelled, "The call was interrupted while it ran.")
	case t.err != nil:
		r.ShownRed = r.ShownRed[:0]
		r.End(record.Error, t.mask.String(textfmt.Sentence(t.err.Error())))
	case misses > 0:
		r.End(record.Failed, fmt.Sprintf("%d of %s did not hold.", misses, all))
	default:
		r.End(record.Passed, held)
	}
}

// A console puts a self-test's id before the title of each log.
type console struct {
	pipeline.Console
	id string
}

func (c console) Section(title string) io.WriteCloser { return c.Console.Section(c.id + ": " + title) }
