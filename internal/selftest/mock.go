package selftest

import (
	"context"
	"fmt"
	"io"
	"path"
	"slices"

	"github.com/gatehouse-ci/gatehouse/gates"
	"github.com/gatehouse-ci/gatehouse/internal/manifest"
	"github.com/gatehouse-ci/gatehouse/internal/manifest/command"
)

// A mocking runner stands in for the steps that have a mock, and leaves the others to the gate's own runner.
type mocking struct {
	gates.Runner
	gates.Resolver
	test *testRun
	gate string
}

func (t *testRun) mock(g gates.Gate, own gates.Runner) gates.Runner {
	return mocking{own, own.(gates.Resolver), t, g.Name}
}

// Fetch asks nothing of the engine for a step that has a mock.
func (r mocking) Fetch(ctx context.Context, step gates.Step) (gates.Outcome, map[string]string) {
	if _, ok := r.test.test.Mocks[manifest.Step{Gate: r.gate, Role: step.Role}]; ok {
		return gates.Outcome{}, nil
	}
	return r.Resolver.Fetch(ctx, step)
}

func (r mocking) Run(ctx context.Context, step gates.Step) gates.Outcome {
	t, name := r.test, manifest.Step{Gate: r.gate, Role: step.Role}
	if step.Root != "" {
		t.copies[r.gate] = t.product.Name(step.Root)
	}
	mock, ok := t.test.Mocks[name]
	if !ok {
		return r.Runner.Run(ctx, step)
	}
	if !slices.Contains(t.mocked, name) {
		t.mocked = append(t.mocked, name)
	}
	fmt.Fprintf(step.Stderr, "A mock stands in for %s, with exit code %d.\n", name, mock.RC)
	_, _ = io.WriteString(step.Stdout, mock.Stdout)
	for _, file := range mock.Files {
		if step.Part != "" { // a part has a folder of its own, whose name nobody could know
			file.Name = path.Join(t.product.Name(step.Results), file.Name)
		} else if step.Root != "" {
			file.Name = path.Join(t.copies[r.gate], file.Name)
		}
		if err := t.put(t.product, file); err != nil {
			t.fail(fmt.Errorf("the mock of %s could not write its files: %w", name, err))
			return gates.Outcome{Lacked: gates.ReasonStart, Cause: err.Error()}
		}
	}
	// An exit code and a stack trace are read as they would be if the real step had given them.
	if c, ok := step.Command.(*command.Container); ok {
		return gates.Outcome{RC: &mock.RC, Mount: c.Workdir, Cwd: c.Cwd}
	}
	return gates.Outcome{RC: &mock.RC, OnHost: true, Mount: t.product.Root}
}

// Close ends the gate, which is when its files are looked at: a later gate may write over them.
func (r mocking) Close(ctx context.Context) error {
	err := r.Runner.Close(ctx)
	r.test.lookAtFiles(r.gate)
	return err
}
