package fake

import (
	"context"
	"errors"

	"github.com/gatehouse-ci/gatehouse/gates"
	"github.com/gatehouse-ci/gatehouse/internal/manifest/command"
	"github.com/gatehouse-ci/gatehouse/internal/workspace"
)

// An Engine is [Runners] on an engine that can be lost.
type Engine struct {
	Runners
	// Fails is asked at each call to the engine. A call is fetch, start, wait or close, and then what it is for.
	Fails func(call string) bool
}

// Runner returns a runner that says of a lost engine what the real one does.
func (e Engine) Runner(dir workspace.Dir, services []command.Service) gates.Runner {
	return engineRunner{e.Runners.Runner(dir, services).(*fakeRunner), e.Fails}
}

type engineRunner struct {
	*fakeRunner
	fails func(call string) bool
}

const lost = "the engine does not answer"

func (r engineRunner) failsTo(verb string, step gates.Step) bool {
	return r.fails(verb + " " + r.dir.Scope.Name + ":" + step.Command.String() + " " + step.Part)
}

func (r engineRunner) Fetch(ctx context.Context, step gates.Step) (gates.Outcome, map[string]string) {
	if r.failsTo("fetch", step) {
		return gates.Outcome{Lacked: gates.ReasonEngine, Cause: lost}, nil
	}
	return r.fakeRunner.Fetch(ctx, step)
}

func (r engineRunner) Run(ctx context.Context, step gates.Step) gates.Outcome {
	if r.failsTo("start", step) {
		return gates.Outcome{Lacked: gates.ReasonEngine, Cause: lost}
	}
	outcome := r.fakeRunner.Run(ctx, step)
	if r.failsTo("wait", step) {
		outcome.RC, outcome.Stopped, outcome.Cause = nil, gates.ReasonEngine, lost
	}
	return outcome
}

func (r engineRunner) Close(context.Context) error {
	if r.fails("close " + r.dir.Scope.Name + ":") {
		return errors.New(lost)
	}
	return nil
}
