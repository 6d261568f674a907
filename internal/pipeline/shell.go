package pipeline

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"

	"github.com/gatehouse-ci/gatehouse/gates"
	"github.com/gatehouse-ci/gatehouse/internal/change"
	"github.com/gatehouse-ci/gatehouse/internal/executor"
	"github.com/gatehouse-ci/gatehouse/internal/manifest"
	"github.com/gatehouse-ci/gatehouse/internal/manifest/command"
	"github.com/gatehouse-ci/gatehouse/internal/runner"
	"github.com/gatehouse-ci/gatehouse/internal/store"
	"github.com/gatehouse-ci/gatehouse/internal/textfmt"
	"github.com/gatehouse-ci/gatehouse/internal/workspace"
)

// A ShellRequest asks for a shell in the container of one gate.
type ShellRequest struct {
	Manifest *manifest.Manifest
	Gate     string
	// Argv runs in place of the image's shell.
	Argv    []string
	NoHooks bool
	runner.Stdio
}

// Shell runs the gates whose outputs a gate gets, that gate as far as its runner, and a shell in the runner's place.
// The result's RC is the shell's exit code; without one, its message says why. An error is a refusal to begin.
func Shell(ctx context.Context, req ShellRequest, env Env) (gates.Result, error) {
	m := req.Manifest
	gate, err := req.find()
	if err != nil {
		return gates.Result{}, err
	}
	spec := m.Plan.Alone(func(g gates.Gate) bool { return g.Name == gate.Name }).Spec()
	last := &spec.Gates[len(spec.Gates)-1]
	*last = withShell(*last, req.Argv)
	if req.NoHooks {
		spec.Precondition, last.Precondition, last.Preamble = nil, nil, nil
	}
	plan, err := gates.NewPlan(spec)
	if err != nil {
		return gates.Result{}, err
	}
	folder, err := store.HoldScratch(ProjectDir(m), env.ID)
	if err != nil {
		return gates.Result{}, fmt.Errorf("the reports folder %s cannot be used: %w", m.Reports(), workspace.Cause(err))
	}
	env.Site = env.NewSite(m, folder, &runner.Session{Stdio: req.Stdio})
	defer env.Site.Close()

	isRun := func(need string) bool { return slices.Contains(last.Needs, need) }
	if notRun := slices.DeleteFunc(gate.Needs, isRun); len(notRun) > 0 {
		env.Console.Warn(fmt.Sprintf("The gates that %s needs are not run first, unless they have outputs: %s.",
			gate.Name, textfmt.List(notRun, 10, ", ")))
	}
	if gate.Split != nil {
		env.Console.Warn("This gate is split. Set GATEHOUSE_PART to the part that its command is to run.")
	}
	opts := gates.Options{Dir: env.Site.Dir, Log: func(string) io.WriteCloser { return unclosed{req.Stderr} }}
	opts.AllowEdits, opts.Change.Base = true, env.baseForSteps(ctx, plan, "")
	if cache := store.DefaultCache(m.Root); cache.Dir != "" {
		opts.Passes = cache.Passes()
	}
	results, err := env.Site.Execute(ctx, executor.Job{Manifest: m, Plan: plan, Options: opts})
	if err != nil {
		return gates.Result{}, err
	}
	shell := results[len(results)-1]
	if red, _ := change.FirstRed(results); shell.Reason == gates.ReasonNeeds {
		shell.Message = fmt.Sprintf("%s needs the outputs of %s, which is %s. %s",
			gate.Name, red.Name, red.Label(), red.Message)
	}
	return shell, nil
}

// find returns the one gate that the request names, which must run in a container.
func (req ShellRequest) find() (gates.Gate, error) {
	names, err := Match(req.Manifest, []string{req.Gate})
	if err != nil {
		return gates.Gate{}, err
	}
	if len(names) > 1 {
		return gates.Gate{}, fmt.Errorf("%s stands for several gates; name one of: %s",
			req.Gate, textfmt.List(names, 50, ", "))
	}
	declared := req.Manifest.Plan.Spec().Gates
	i := slices.IndexFunc(declared, func(g gates.Gate) bool { return g.Name == names[0] })
	if i < 0 {
		return gates.Gate{}, errors.New(names[0] + " is checked by gatehouse itself, so it has no container to open")
	}
	if _, ok := declared[i].Command.(*command.Container); !ok {
		return gates.Gate{}, fmt.Errorf("%s runs on the host, so it has no container to open; its command is: %s",
			names[0], declared[i].Command)
	}
	return declared[i], nil
}

// withShell returns a gate that runs a shell once, and collects nothing.
func withShell(g gates.Gate, argv []string) gates.Gate {
	own := g.Command.(*command.Container)
	shell := *own
	shell.Script, shell.Entrypoint, shell.Argv, shell.InPlaceOf = "", nil, argv, own
	if g.Split != nil { // the gate's command needs a folder to write to
		shell.Env = map[string]string{"GATEHOUSE_RESULTS": command.Home}
		maps.Copy(shell.Env, own.Env)
	}
	g.Command, g.Outputs, g.Split, g.Retries = &shell, nil, nil, 0
	g.ResultsFrom, g.FindingsFrom, g.CoverageFrom, g.Artifacts = nil, nil, nil, nil
	g.MinTests, g.Reruns, g.FailOn = 0, false, ""
	return g
}

// InContainers names the gates that a shell can be opened for.
func InContainers(m *manifest.Manifest) []string {
	var names []string
	for _, g := range m.Plan.Spec().Gates {
		if _, ok := g.Command.(*command.Container); ok {
			names = append(names, g.Name)
		}
	}
	return names
}

type unclosed struct{ io.Writer }

func (unclosed) Close() error { return nil }
