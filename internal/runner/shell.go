package runner

import (
	"context"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/gatehouse-ci/gatehouse/container"
	"github.com/gatehouse-ci/gatehouse/gates"
	"github.com/gatehouse-ci/gatehouse/internal/manifest/command"
	"github.com/gatehouse-ci/gatehouse/internal/textfmt"
)

// Stdio is what a shell reads and writes, in place of its step's log.
type Stdio struct {
	Stdin          *os.File
	Stdout, Stderr io.Writer
}

// shell says what the gate would run, and gives its container to the user for as long as they like.
func (in *containers) shell(
	ctx context.Context, step gates.Step, own command.Container, cmd container.Command,
) (container.Exit, error) {
	if own.Entrypoint == nil {
		own.Entrypoint = cmd.Image.Entrypoint()
	}
	indented := strings.ReplaceAll(textfmt.Clean(own.String()), "\n", "\n  ")
	fmt.Fprintf(step.Stderr, "The gate's own command is:\n  %s\n", indented)
	if step.Root != "" {
		fmt.Fprintln(step.Stderr, "This is a copy of the gate's inputs. "+
			"What you change here is lost when you leave, and edits outside do not reach it.")
	}

	stdio := in.session.Stdio
	cmd.Timeout, cmd.Stdout, cmd.Stderr = 0, stdio.Stdout, stdio.Stderr
	return in.session.engine.Shell(ctx, cmd, stdio.Stdin)
}
