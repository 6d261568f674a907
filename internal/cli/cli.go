// Package cli is the command line, with a file for each command.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gatehouse-ci/gatehouse/gates"
	"github.com/gatehouse-ci/gatehouse/internal/git"
	"github.com/gatehouse-ci/gatehouse/internal/github"
	"github.com/gatehouse-ci/gatehouse/internal/manifest"
	"github.com/gatehouse-ci/gatehouse/internal/record"
	"github.com/gatehouse-ci/gatehouse/internal/render/summary"
	"github.com/gatehouse-ci/gatehouse/internal/render/terminal"
	"github.com/gatehouse-ci/gatehouse/internal/textfmt"
	"github.com/gatehouse-ci/gatehouse/internal/version"
	"github.com/gatehouse-ci/gatehouse/internal/workspace"
)

// postName is the program's name when it is the Action's post step, to which the runner passes no arguments.
const postName = "gatehouse-post"

// An app is one call of the program.
type app struct {
	stdout, stderr io.Writer
	file           string
	json           bool

	// console is for people: standard output, or standard error when the first holds JSON.
	console *terminal.Console
	// step is nil outside a workflow.
	step     *github.Step
	inAction bool
	id       string
	code     int

	// commenting is true while a comment is still to be written.
	commenting bool
	comment    github.Comment
}

// A failure is an error that the user did not cause. It gives exit code 1; any other error gives 2.
type failure struct{ error }

// Main runs the program, and returns its exit code. args starts with the program's name.
func Main(ctx context.Context, args []string, stdout, stderr io.Writer) int {
	a := &app{stdout: stdout, stderr: stderr, id: record.NewID()}
	root := a.root()
	root.SetArgs(args[1:])
	if filepath.Base(args[0]) == postName {
		root.SetArgs([]string{"action", "--post"})
	}
	err := root.ExecuteContext(ctx)
	if err == nil && a.step != nil && a.step.Err() != nil {
		err = failure{a.step.Err()}
	}
	if err == nil {
		return a.code
	}
	a.printError(ctx, err)
	switch _, failed := errors.AsType[failure](err); {
	case ctx.Err() != nil:
		return record.ExitInterrupted
	case failed:
		return record.ExitRed
	}
	return record.ExitUsage
}

func (a *app) root() *cobra.Command {
	root := &cobra.Command{
		Use:   "gatehouse",
		Short: "Run test gates in pinned containers, and judge what they really did",
		Long: `gatehouse runs each test gate in a pinned container on a stated network, counts the
reports that the runner wrote, and checks release notes against git tags.

Exit codes: 0 passed, 1 red, 2 invalid manifest or usage, 3 nothing to judge, 130 interrupted.`,
		Example: `  gatehouse init             write a manifest and a workflow for this repository
  gatehouse run --dry-run    see what would run
  gatehouse run              run every gate, and check the release notes`,
		Version:       version.String(),
		SilenceErrors: true, SilenceUsage: true,
		PersistentPreRun: func(cmd *cobra.Command, _ []string) { a.open(cmd.Name() == "action") },
		RunE: func(cmd *cobra.Command, _ []string) error {
			a.code = record.ExitUsage // nothing was asked for, which must not look like a pass
			return cmd.Help()
		},
	}
	root.SetOut(a.stdout)
	root.SetErr(a.stderr)
	root.SetVersionTemplate("gatehouse {{.Version}}\n")
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w; see %s --help", err, cmd.CommandPath())
	})
	root.PersistentFlags().StringVarP(&a.file, "file", "f", "", "the manifest (default: gatehouse.yaml here or above)")
	root.PersistentFlags().BoolVar(&a.json, "json", false,
		"one JSON document on standard output, and all else on standard error")
	_ = root.MarkPersistentFlagFilename("file", "yaml", "yml")
	root.AddCommand(
		a.runCommand(), a.logsCommand(), a.shellCommand(), a.execCommand(), a.countCommand(),
		a.notesCommand(), a.reportCommand(), a.mergeCommand(), a.pinCommand(), a.initCommand(),
		a.selfTestCommand(), a.proveCommand(), a.cleanCommand(), a.actionCommand(),
	)
	addCompletion(root)
	return root
}

// open sets up the console and, in a workflow, the step.
func (a *app) open(inAction bool) {
	out := a.stdout
	if a.json {
		out = a.stderr
	}
	if a.inAction = inAction; !inAction && !github.Active() {
		a.console = terminal.New(out)
		a.console.File = func(*record.Record) string { return a.file } // the reader is where the call was made
		return
	}
	a.step = github.New(out)
	a.step.PrintMissingFiles = inAction
	a.console = terminal.New(a.step.Log())
	a.console.Group = a.step.Group
}

// printError prints an error and, in a workflow, annotates it.
func (a *app) printError(ctx context.Context, err error) {
	text := "gatehouse: " + strings.ReplaceAll(strings.TrimSpace(textfmt.Clean(err.Error())), "\n", "\n  ")
	annotations := []github.Annotation{{Title: "gatehouse", Message: err.Error()}}
	if errs, ok := errors.AsType[manifest.Errors](err); ok {
		text = fmt.Sprintf("%v\ngatehouse: %s, so nothing was run", errs, textfmt.Count(len(errs), "error"))
		annotations = nil
		for _, e := range errs {
			annotations = append(annotations, github.Annotation{
				Title:   "gatehouse",
				Message: e.Text(),
				File:    inRepository(e.File),
				Line:    e.Line,
				Column:  e.Column,
			})
		}
	}
	if a.step == nil {
		fmt.Fprintln(a.stderr, text)
		return
	}
	fmt.Fprintln(github.Defuse(a.stderr), text)
	a.step.Errors(annotations)
	a.step.Summarize(func(int) string { return summary.NoVerdict(text) })
	a.postComment(ctx, func() error { return a.comment.PostError(ctx, text) })
	a.step.Output("verdict", string(gates.NotRun))
	a.step.Output("complete", "false")
}

// emit writes the call's JSON document, if one was asked for.
func emit[T any](a *app, document T) error {
	if !a.json {
		return nil
	}
	if err := record.Encode(a.stdout, document); err != nil {
		return failure{err}
	}
	return nil
}

// load reads the manifest that was named, or else the nearest one, and prints its warnings.
func (a *app) load(opts manifest.Options) (*manifest.Manifest, error) {
	path, err := a.manifestPath()
	if err != nil {
		return nil, err
	}
	return a.afterLoad(manifest.Load(path, opts))
}

func (a *app) manifestPath() (string, error) {
	if a.file != "" {
		return a.file, nil
	}
	return manifest.Find(workspace.RealPath("."))
}

// loginDepth is how far below the root other checkouts are searched for tokens to mask. Every command pays for that.
const loginDepth = 2

// afterLoad gives a loaded manifest the tokens to mask, and prints its warnings. It returns its arguments.
func (a *app) afterLoad(m *manifest.Manifest, err error) (*manifest.Manifest, error) {
	if err == nil {
		m.Token = a.comment.Token
		for _, file := range git.FindLogins(git.Checkouts(m.Root, loginDepth)...) {
			m.Logins = append(m.Logins, file.Secrets...)
		}
		for _, warning := range m.Warnings {
			a.console.Warn(warning)
		}
	}
	return m, err
}

// relative returns path relative to the folder from, or unchanged if that is not possible.
func relative(from, path string) string {
	if rel, err := filepath.Rel(workspace.RealPath(from), path); err == nil {
		return rel
	}
	return path
}

// inRepository returns a file's path from the top of its repository, as an annotation needs it.
func inRepository(file string) string {
	resolved := workspace.RealPath(file)
	if file == "" || resolved == "" {
		return ""
	}
	top := git.Top(filepath.Dir(resolved))
	if !git.Exists(top) {
		top = os.Getenv("GITHUB_WORKSPACE")
	}
	return relative(top, resolved)
}
