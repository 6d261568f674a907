package cli

import (
	"context"
	"errors"
	"io"
	"os"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/gatehouse-ci/gatehouse/gates"
	"github.com/gatehouse-ci/gatehouse/internal/evidence/mask"
	"github.com/gatehouse-ci/gatehouse/internal/github"
	"github.com/gatehouse-ci/gatehouse/internal/manifest"
	"github.com/gatehouse-ci/gatehouse/internal/pipeline"
	"github.com/gatehouse-ci/gatehouse/internal/render/terminal"
	"github.com/gatehouse-ci/gatehouse/internal/runner"
)

func (a *app) shellCommand() *cobra.Command {
	var req pipeline.ShellRequest
	cmd := &cobra.Command{
		Use:   "shell GATE [-- ARGV]",
		Short: "Open a shell in a gate's container",
		Long: `shell runs a gate's hooks and starts its services, and then opens a shell where the gate's
command would run: same image, network, user, mounts and environment. It writes no record,
and exits with the shell's code.`,
		Example: `  gatehouse shell unit
  gatehouse shell unit --no-hooks                 skip the precondition and the preamble
  gatehouse shell unit -- python -m pytest --pdb  run a program in place of the shell`,
		ValidArgsFunction: func(cmd *cobra.Command, given []string, typed string) ([]string, cobra.ShellCompDirective) {
			if len(given) > 0 {
				return nil, cobra.ShellCompDirectiveNoFileComp
			}
			return a.completeFrom(pipeline.InContainers)(cmd, given, typed)
		},
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			if dash := cmd.ArgsLenAtDash(); dash >= 0 {
				args, req.Argv = args[:dash], args[dash:]
			}
			switch {
			case len(args) != 1:
				return errors.New("name one gate, and put any program to run after --, " +
					"as in: gatehouse shell unit -- ls -l")
			case a.json:
				return errors.New("--json does not go with shell, whose output is the shell's")
			}
			// Standard output is the shell's alone, so that it can be redirected.
			a.console = terminal.New(a.defused(a.stderr))
			if req.Manifest, err = a.load(manifest.Options{}); err != nil {
				return err
			}
			req.Gate = args[0]
			return a.shell(cmd.Context(), req)
		},
	}
	cmd.Flags().BoolVar(&req.NoHooks, "no-hooks", false, "skip the preconditions and the preamble")
	return cmd
}

func (a *app) shell(ctx context.Context, req pipeline.ShellRequest) error {
	secrets := mask.New(req.Manifest.SecretValues())
	stdout, flushStdout := a.shellOutput(a.stdout, secrets)
	stderr, flushStderr := a.shellOutput(a.stderr, secrets)
	req.Stdio = runner.Stdio{Stdin: os.Stdin, Stdout: stdout, Stderr: stderr}
	result, err := pipeline.Shell(ctx, req, a.env())
	_, _ = flushStdout(), flushStderr()
	if err != nil {
		return err
	}
	for _, warning := range result.Warnings {
		a.console.Warn(warning)
	}
	switch {
	case result.RC != nil:
		a.code = *result.RC
		return nil
	case ctx.Err() != nil:
		return errors.New("the shell was interrupted")
	case result.Reason == gates.ReasonPrecondition || result.Reason == gates.ReasonPreamble:
		return failure{errors.New(result.Message + "\nTo open the shell anyway, add --no-hooks.")}
	}
	return failure{errors.New(result.Message)}
}

// shellOutput masks a stream, unless it is a terminal: there, a key that could begin a secret would get no echo.
func (a *app) shellOutput(w io.Writer, secrets *mask.Mask) (_ io.Writer, flush func() error) {
	if file, ok := w.(*os.File); ok && term.IsTerminal(int(file.Fd())) {
		return w, func() error { return nil }
	}
	masked := secrets.Writer(a.defused(w))
	return masked, masked.Close
}

// defused keeps text from issuing commands, if this is a workflow.
func (a *app) defused(w io.Writer) io.Writer {
	if a.step == nil {
		return w
	}
	return github.Defuse(w)
}
