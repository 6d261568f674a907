package gates

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/gatehouse-ci/gatehouse/internal/evidence/locate"
	"github.com/gatehouse-ci/gatehouse/internal/evidence/mask"
	"github.com/gatehouse-ci/gatehouse/internal/textfmt"
	"github.com/gatehouse-ci/gatehouse/internal/workspace"
)

// step returns one of the gate's steps.
func (r *gateRun) step(role Role) Step {
	step := Step{Role: role, Command: r.gate.commandOf(role), Timeout: r.gate.Timeout}
	step.Marker = filepath.Join(r.dir, string(role)+markerEnding)
	step.Base, step.ServiceLog = r.Change.Base, r.serviceLog
	if role == RoleRunner && r.gate.Args {
		step.Args = r.Args
	}
	if r.copy != "" && !r.describe(role).OnHost {
		step.Root = r.copy
	}
	return step
}

func (r *gateRun) serviceLog(name string) (stdout, stderr io.Writer) {
	r.hasServices.Store(true)
	return r.sideLogs.open("service " + name)
}

const markerEnding = ".setup-failed"

// runStep runs one step, and returns the facts of how it ended. Any captures get its output too.
func (r *gateRun) runStep(ctx context.Context, step Step, to *log, printed ...*capture) attempt {
	to.beginStep(r.reader.Mask.String(headingOf(step)))
	if err := errors.Join(openFolder(r.dir), openFolder(step.Results)); err != nil {
		return attempt{Role: step.Role, Outcome: Outcome{Lacked: ReasonStart, Cause: err.Error()}, SystemError: true}
	}
	a := r.observe(ctx, step, to, func(ctx context.Context, step Step) Outcome {
		step.Stdout, step.Stderr = captures(printed).tee(step.Stdout, step.Stderr)
		return r.runner.Run(ctx, step)
	})
	r.memo.Forget()
	_, err := os.Stat(r.dir)
	a.Marker, a.Wiped = readMarker(step.Marker, r.reader.Mask), err != nil
	return a
}

// observe calls one of a runner's methods, with its output masked.
func (r *run) observe(ctx context.Context, step Step, to *log, call func(context.Context, Step) Outcome) attempt {
	// Each stream is masked apart, since the other may break in halfway through a secret.
	stdout, stderr := r.reader.Mask.Writer(to), r.reader.Mask.Writer(to)
	step.Stdout, step.Stderr = cmp.Or(step.Stdout, io.Writer(stdout)), stderr
	outcome := call(ctx, step)
	_, _ = stdout.Close(), stderr.Close()
	return attempt{
		Role: step.Role, Timeout: step.Timeout, Outcome: outcome,
		Overdue: errors.Is(ctx.Err(), context.DeadlineExceeded), diagnosis: diagnosis{logTail: to.tail()},
	}
}

// succeeded reports whether a step exited 0, and did not say that its setup failed.
func (a attempt) succeeded() bool { return a.Outcome.succeeded() && a.Marker == nil }

// origin says how a step saw the root.
func (o Outcome) origin() locate.Origin { return locate.Origin{Mount: o.Mount, Cwd: o.Cwd} }

func headingOf(step Step) string {
	switch {
	case step.Part != "":
		return "part: " + step.Part
	case len(step.Args) > 0: // only the command knows where they go
		return fmt.Sprintf("%s with the arguments %s: %s", step.Role, textfmt.Quote(step.Args), step.Command)
	}
	return fmt.Sprintf("%s: %s", step.Role, step.Command)
}

// openFolder makes a folder that a step can write to, whatever user it runs as. It does nothing for "".
func openFolder(dir string) error {
	if dir == "" {
		return nil
	}
	return cmp.Or(workspace.MkdirAll(dir), os.Chmod(dir, 0o777))
}

// readMarker returns the stage that a setup marker names, or nil if there is no marker.
func readMarker(marker string, secrets *mask.Mask) *string {
	info, err := os.Lstat(marker)
	if err != nil {
		return nil
	}
	if !info.Mode().IsRegular() {
		return new("")
	}
	content, err := os.Open(marker)
	if err != nil {
		return new("")
	}
	defer content.Close()
	masked := secrets.Reader(content)
	defer masked.Close()
	line, _ := bufio.NewReader(io.LimitReader(masked, 64<<10)).ReadString('\n')
	return new(textfmt.Line(line, 200))
}
