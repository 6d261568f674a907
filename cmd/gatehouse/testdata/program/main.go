// Program runs one gate in a container and checks the release notes, with gatehouse's public packages alone.
//
//	program IMAGE ARG...
package main

import (
	"context"
	"fmt"
	"log"
	"os"
	"strings"

	"github.com/gatehouse-ci/gatehouse/container"
	"github.com/gatehouse-ci/gatehouse/gates"
	"github.com/gatehouse-ci/gatehouse/releasenotes"
)

// argv is the one kind of command that this program has.
type argv []string

func (a argv) String() string { return strings.Join(a, " ") }

// A runner runs each step in a container of one image, with the root at /work and no network.
type runner struct {
	engine     *container.Engine
	image      container.Image
	root, user string
}

func (r runner) Run(ctx context.Context, step gates.Step) gates.Outcome {
	outcome := gates.Outcome{Image: r.image.Digest(), Network: "none", Mount: "/work"}
	exit, err := r.engine.Run(ctx, container.Command{
		Image: r.image, Network: outcome.Network, Args: step.Command.(argv), User: r.user,
		Dir: outcome.Mount, Mounts: []container.Mount{{Source: r.root, Target: outcome.Mount}},
		Timeout: step.Timeout, Stdout: step.Stdout, Stderr: step.Stderr,
	})
	if err != nil {
		outcome.Stopped, outcome.Cause = gates.ReasonEngine, err.Error()
		return outcome
	}
	outcome.RC, outcome.OutOfMemory = &exit.Code, exit.OutOfMemory
	if exit.TimedOut {
		outcome.Stopped = gates.ReasonTimeout
	}
	return outcome
}

func (runner) Close(context.Context) error { return nil }

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

func main() {
	ctx, root := context.Background(), must(os.Getwd())
	engine := must(container.Connect(ctx))
	defer engine.Close()
	image := must(engine.Pull(ctx, must(container.ParseReference(os.Args[1])), container.Platform{}, os.Stderr))
	r := runner{engine, image, root, must(engine.Owner(root))}

	plan := must(gates.NewPlan(gates.Spec{Root: root, Gates: []gates.Gate{
		{Name: "unit", Command: argv(os.Args[2:]), ResultsFrom: []string{"out"}},
	}}))
	for _, g := range must(gates.Run(ctx, plan, gates.Options{Runner: func(gates.Gate) gates.Runner { return r }})) {
		fmt.Printf("%s: %s (%s), %d of %d passed, on the network %s\n",
			g.Name, g.Verdict, g.Reason, g.Counts.Passed, g.Counts.Total, g.Network)
	}
	for _, finding := range releasenotes.Check(ctx, root, releasenotes.Config{Page: "CHANGELOG.md"}).Findings {
		fmt.Println("release notes:", finding.Kind, finding.Version)
	}
}
