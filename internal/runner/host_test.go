package runner_test

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/gatehouse-ci/gatehouse/gates"
	"github.com/gatehouse-ci/gatehouse/internal/manifest/command"
	"github.com/gatehouse-ci/gatehouse/internal/runner"
	"github.com/gatehouse-ci/gatehouse/internal/workspace"
)

func TestFactsOfAHostStep(t *testing.T) {
	t.Setenv("DOCKER_HOST", "unix:///no/engine.sock")
	contained := &command.Container{
		Workdir: "/work",
		Script:  `echo /work/a "$@" $MODE`,
		Env:     map[string]string{"MODE": "quick"},
	}
	for name, tc := range map[string]struct {
		command gates.Command
		onHost  bool
		timeout time.Duration
		want    string
	}{
		"exit code":       {command: command.Shell("echo $GATEHOUSE_PART; exit 3"), want: "rc 3, printed one"},
		"broken pipeline": {command: command.Shell("false | true; echo reached"), want: "rc 1, printed "},
		"signal":          {command: command.Shell("kill -SEGV $$"), want: "signal SIGSEGV, printed "},
		"overran": {
			command: command.Shell("sleep 60"), timeout: time.Millisecond, want: "stopped timeout, printed ",
		},
		"missing tool":      {command: command.Shell("no-such-tool --version"), want: "lacked start, printed "},
		"no engine":         {command: contained, want: "lacked engine, printed "},
		"container on host": {command: contained, onHost: true, want: "rc 0, printed ROOT/a -k quick"},
	} {
		t.Run(name, func(t *testing.T) {
			root := t.TempDir()
			session := &runner.Session{Project: root, Scratch: root, OnHost: tc.onHost}
			defer session.Close()
			r := session.Runner(workspace.Dir{Root: root}, nil)
			defer r.Close(context.Background())
			var out strings.Builder
			step := gates.Step{
				Role: gates.RoleRunner, Command: tc.command, Part: "one", Args: []string{"-k"}, Timeout: tc.timeout,
				Marker: filepath.Join(root, "marker"), Stdout: &out, Stderr: new(strings.Builder),
			}
			if step.Timeout == 0 {
				step.Timeout = time.Minute
			}
			outcome := describe(r.Run(t.Context(), step))
			got := outcome + ", printed " + strings.ReplaceAll(strings.TrimSpace(out.String()), root, "ROOT")
			if got != tc.want {
				t.Errorf("got %q, want %q", got, tc.want)
			}
		})
	}
}

func describe(o gates.Outcome) string {
	switch {
	case o.Lacked != "":
		return "lacked " + string(o.Lacked)
	case o.Stopped != "":
		return "stopped " + string(o.Stopped)
	case o.Signal != "":
		return "signal " + o.Signal
	}
	return fmt.Sprint("rc ", *o.RC)
}
