// Package fake stands in for the engine and the host, for tests of all that lies above them.
package fake

import (
	"cmp"
	"context"
	"io"
	"os"
	"path/filepath"

	"github.com/gatehouse-ci/gatehouse/gates"
	"github.com/gatehouse-ci/gatehouse/internal/manifest/command"
	"github.com/gatehouse-ci/gatehouse/internal/runner"
	"github.com/gatehouse-ci/gatehouse/internal/testbed/puppet"
	"github.com/gatehouse-ci/gatehouse/internal/workspace"
)

// Runners runs every step by calling the function, which returns the exit code.
type Runners func(Step) int

// A Step is one step, on one tree. Its Root is always set, and is what the step sees.
type Step struct {
	gates.Step
	Dir workspace.Dir
}

// Read returns the text of a file that the step sees, or "" if there is none.
func (s Step) Read(name string) string {
	content, _ := os.ReadFile(filepath.Join(s.Root, name))
	return string(content)
}

// Write writes a new file. Its name is from the root, or absolute.
func (s Step) Write(name, content string) {
	if !filepath.IsAbs(name) {
		name = filepath.Join(s.Root, name)
	}
	_ = os.MkdirAll(filepath.Dir(name), 0o755)
	_ = workspace.WriteFile(name, []byte(content)) // the gate is then red, for want of the file
}

// Report writes cases, as for [puppet.JUnit], to out/junit.xml or to a part's own folder.
func (s Step) Report(cases ...string) {
	s.Write(filepath.Join(cmp.Or(s.Results, "out"), "junit.xml"), puppet.JUnit(cases...))
}

// Runner returns a runner that describes steps as the real one does.
func (run Runners) Runner(dir workspace.Dir, services []command.Service) gates.Runner {
	return &fakeRunner{new(runner.Session).Runner(dir, services).(gates.Resolver), run, dir}
}

// Close does nothing.
func (Runners) Close() {}

type fakeRunner struct {
	gates.Resolver
	run Runners
	dir workspace.Dir
}

func (*fakeRunner) Fetch(context.Context, gates.Step) (gates.Outcome, map[string]string) {
	return gates.Outcome{}, nil
}

func (r *fakeRunner) Run(_ context.Context, step gates.Step) gates.Outcome {
	step.Root = cmp.Or(step.Root, r.dir.Root)
	return gates.Outcome{RC: new(r.run(Step{step, r.dir})), Mount: step.Root, OnHost: r.Describe(step).OnHost}
}

func (*fakeRunner) Close(context.Context) error { return nil }

// Console shows nothing.
type Console struct{}

// Section returns a log that goes nowhere.
func (Console) Section(string) io.WriteCloser { return nowhere{io.Discard} }

// Warn does nothing.
func (Console) Warn(string) {}

// Progress does nothing.
func (Console) Progress(gates.Event) {}

type nowhere struct{ io.Writer }

func (nowhere) Close() error { return nil }

// Folds is true, so that every log is opened.
func (Console) Folds() bool { return true }
