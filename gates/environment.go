package gates

import (
	"context"
	"errors"
	"io"
	"os"
	"strconv"
	"strings"
)

// Among what [Resolver.Fetch] says that a step depends on, these start the names of its variables and mounts.
const (
	OnVariable = "the variable "
	OnMount    = "the source of the mount "
)

// Environment returns what the gates of a plan depend on, whatever the tree: their images and platform, and which of
// their variables are set. It fetches images, and runs nothing.
func Environment(ctx context.Context, plan *Plan, runnerOf func(Gate) Runner) (map[string]string, error) {
	all := map[string]string{}
	for _, g := range plan.spec.Gates {
		runner := runnerOf(g)
		if err := errors.Join(addEnvironment(ctx, all, g, resolverOf(runner)), runner.Close(ctx)); err != nil {
			return nil, err
		}
	}
	return all, nil
}

func addEnvironment(ctx context.Context, all map[string]string, g Gate, resolver Resolver) error {
	for _, role := range rolesInCopy {
		step := Step{Role: role, Command: g.commandOf(role), Timeout: g.Timeout, Stdout: io.Discard, Stderr: io.Discard}
		if step.Command == nil {
			continue
		}
		outcome, dependsOn := resolver.Fetch(ctx, step)
		if outcome.blocked() {
			return errors.New(outcome.Cause)
		}
		for name, value := range dependsOn {
			if variable, is := strings.CutPrefix(name, OnVariable); is { // a fork gets its secrets empty
				value = strconv.FormatBool(os.Getenv(variable) != "")
			}
			if !strings.HasPrefix(name, OnMount) {
				all[g.Name+": "+name] = value
			}
		}
	}
	return nil
}
