package cli

import (
	"context"
	"fmt"
	"os"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/gatehouse-ci/gatehouse/internal/git"
	"github.com/gatehouse-ci/gatehouse/internal/manifest"
	"github.com/gatehouse-ci/gatehouse/internal/scaffold"
	"github.com/gatehouse-ci/gatehouse/internal/textfmt"
	"github.com/gatehouse-ci/gatehouse/internal/version"
	"github.com/gatehouse-ci/gatehouse/releasenotes"
)

// An initResult is what init found and did. Written and Kept are paths from the current folder.
type initResult struct {
	Projects []scaffold.Project `json:"projects"`
	Written  []string           `json:"written"`
	Kept     []string           `json:"kept"`
	Notes    []string           `json:"notes"`
	LeftOut  []scaffold.LeftOut `json:"not_carried_over"`

	next []string
}

func (a *app) initCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "init",
		Short: "Write a manifest and a workflow that fit this repository",
		Long: `init recognises Go, Python, Jest, Vitest, Mocha, Maven, Gradle, .NET, CMake and Rust, here and in
the folders below, and gives each project a gate, as it does the usual linters, type checkers and
formatters. It takes versions from the repository's workflows, and lists the checks that no gate
does. It changes no file that exists.`,
		Example: "  gatehouse init\n  gatehouse init -f services/api    for that folder alone",
		Args:    cobra.NoArgs,
		RunE:    func(cmd *cobra.Command, _ []string) error { return a.runInit(cmd.Context()) },
	}
}

func (a *app) runInit(ctx context.Context) error {
	path, err := manifest.Place(a.file)
	if err != nil {
		return err
	}
	done := &initResult{
		Projects: []scaffold.Project{},
		Written:  []string{},
		Kept:     []string{},
		Notes:    []string{},
		LeftOut:  []scaffold.LeftOut{},
	}
	if _, err := os.Lstat(path); err == nil {
		done.Kept = append(done.Kept, relative(".", path))
	} else if err := done.writeManifest(ctx, path); err != nil {
		return failure{err}
	}
	// The workflow follows the manifest as it is, which may be the user's own.
	m, err := manifest.Load(relative(".", path), manifest.Options{IgnorePins: true})
	if err != nil {
		return err
	}
	if err := done.writeWorkflow(ctx, m); err != nil {
		return failure{err}
	}
	if m.Releases != nil && !releasenotes.Check(ctx, m.Root, *m.Releases).Passed() {
		done.next = append(done.next,
			fmt.Sprintf("%s is red as it stands: %s says why.", m.Releases.Page, a.commandLine("release-notes")))
	}
	done.next = append(done.next,
		fmt.Sprintf("Have git ignore %s/.", m.Plan.Spec().Reports),
		fmt.Sprintf("See the plan with %s, and try it with %s.",
			a.commandLine("run", "--dry-run"), a.commandLine("run")),
		fmt.Sprintf("Pin the images with %s, and commit the lock with the files above.", a.commandLine("pin")))
	a.printInit(done)
	return emit(a, done)
}

func (in *initResult) writeManifest(ctx context.Context, path string) error {
	draft, err := scaffold.Manifest(ctx, path)
	if err != nil {
		return err
	}
	in.Projects, in.Notes = append(in.Projects, draft.Projects...), append(in.Notes, draft.Notes...)
	in.LeftOut = append(in.LeftOut, draft.LeftOut...)
	if !draft.HasTests() {
		in.next = append(in.next, fmt.Sprintf(
			"No toolchain was recognised, so give the gate unit in %s an image and a command.", relative(".", path)))
	}
	return in.create(draft.Files...)
}

func (in *initResult) writeWorkflow(ctx context.Context, m *manifest.Manifest) error {
	top := git.Top(m.Root)
	workflow := scaffold.Workflow{
		Top: top, Manifest: relative(top, m.Path), Reports: relative(top, reportsOf(m)),
		Release: version.Release(),
	}
	file, err := workflow.File(ctx)
	if err != nil {
		return err
	}
	return in.create(file)
}

func (in *initResult) create(files ...scaffold.File) error {
	for _, file := range files {
		switch created, err := file.Create(); {
		case err != nil:
			return err
		case created:
			in.Written = append(in.Written, relative(".", file.Path))
		default:
			in.Kept = append(in.Kept, relative(".", file.Path))
		}
	}
	return nil
}

func (a *app) printInit(done *initResult) {
	table := tabwriter.NewWriter(a.console, 0, 0, 2, ' ', 0)
	for _, p := range done.Projects {
		gate := p.Gate
		if p.HasMatrix() {
			gate += ", on " + strings.Join(p.Versions, ", ")
		}
		fmt.Fprintf(table, "found\t%s\t%s\tgate %s\n", p.Toolchain, textfmt.Clean(p.Marker), gate)
	}
	_ = table.Flush()
	for _, path := range done.Written {
		fmt.Fprintf(a.console, "wrote  %s\n", textfmt.Clean(path))
	}
	for _, path := range done.Kept {
		fmt.Fprintf(a.console, "kept   %s, which was there already\n", textfmt.Clean(path))
	}
	for _, note := range done.Notes {
		a.console.Warn(note)
	}
	if len(done.Written) == 0 {
		fmt.Fprintln(a.console, "\nNothing was written. To have a file drafted again, move it away first.")
		return
	}
	if len(done.LeftOut) > 0 {
		fmt.Fprintln(a.console, "\nNot carried over, so keep these checks or give them gates:")
	}
	for _, job := range done.LeftOut {
		fmt.Fprintf(a.console, "  %s\n", textfmt.Line(job.String(), 10_000))
	}
	fmt.Fprintln(a.console, "\nNext:")
	for i, step := range done.next {
		fmt.Fprintf(a.console, "  %d. %s\n", i+1, step)
	}
}

// commandLine writes a call of gatehouse on the same manifest, for the user to copy.
func (a *app) commandLine(words ...string) string {
	if a.file != "" {
		words = append(words, "-f", a.file)
	}
	return "`gatehouse " + textfmt.Quote(words) + "`"
}
