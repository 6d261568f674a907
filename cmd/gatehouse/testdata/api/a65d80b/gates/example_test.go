package gates_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"os/exec"

	"github.com/gatehouse-ci/gatehouse/gates"
)

// A script is a command for a shell.
type script string

func (s script) String() string { return string(s) }

// A shell runs scripts on this machine, in the root.
type shell struct{ root string }

func (s shell) Run(ctx context.Context, step gates.Step) gates.Outcome {
	limited, cancel := context.WithTimeout(ctx, step.Timeout)
	defer cancel()
	cmd := exec.CommandContext(limited, "sh", "-c", step.Command.String())
	cmd.Dir, cmd.Stdout, cmd.Stderr = s.root, step.Stdout, step.Stderr
	outcome := gates.Outcome{OnHost: true}
	switch err := cmd.Run(); {
	case ctx.Err() != nil:
		outcome.Stopped = gates.ReasonInterrupted
	case limited.Err() != nil:
		outcome.Stopped = gates.ReasonTimeout
	case cmd.ProcessState == nil:
		outcome.Lacked, outcome.Cause = gates.ReasonStart, err.Error()
	default:
		outcome.RC = new(cmd.ProcessState.ExitCode())
	}
	return outcome
}

func (shell) Close(context.Context) error { return nil }

// All three runners exit 0, and only one has shown that its tests pass.
func ExampleRun() {
	root, err := os.MkdirTemp("", "shop")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(root)

	const (
		green = script(`echo '<testsuite><testcase name="total"/></testsuite>' >report.xml`)
		red   = script(`echo '<testsuite><testcase name="pay"><failure/></testcase></testsuite>' >report.xml`)
	)
	plan, err := gates.NewPlan(gates.Spec{Root: root, Gates: []gates.Gate{
		{Name: "unit", Command: green, ResultsFrom: []string{"report.xml"}},
		{Name: "integration", Command: script("true"), ResultsFrom: []string{"report.xml"}},
		{Name: "system", Command: red, ResultsFrom: []string{"report.xml"}},
	}})
	if err != nil {
		fmt.Println(err)
		return
	}
	results, err := gates.Run(context.Background(), plan, gates.Options{
		Runner: func(gates.Gate) gates.Runner { return shell{root} },
	})
	if err != nil {
		fmt.Println(err)
		return
	}
	for _, r := range results {
		fmt.Printf("%s: exit code %d, verdict %s, reason %q\n", r.Name, *r.RC, r.Verdict, r.Reason)
	}
	// Output:
	// unit: exit code 0, verdict passed, reason ""
	// integration: exit code 0, verdict failed, reason "no_results"
	// system: exit code 0, verdict failed, reason "tests_failed"
}

func ExampleNewPlan() {
	_, err := gates.NewPlan(gates.Spec{Root: "/shop", Gates: []gates.Gate{
		{Name: "unit", Command: script("make check"), MinTests: 1},
		{Name: "system", Command: script("make system"), Needs: []string{"build"}},
	}})
	fmt.Println(err)
	// Output:
	// gates[0].min_tests: has no effect without reports to count; add results_from
	// gates[1].needs[0]: "build" is not an earlier gate; those are: unit
}
