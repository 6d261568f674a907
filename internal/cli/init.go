package cli

import (
	"context"
	"fmt"
	"os"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/gatehouse-ci/gatehouse/internal/git"
	"github.com/gatehouse-ci/gatehouse/internal/manifest"
	"github.com/gatehouse-ci/gatehouse/internal/render/textfmt"
	"github.com/gatehouse-ci/gatehouse/internal/scaffold"
	"github.com/gatehouse-ci/gatehouse/releasenotes"
)

// An initiation is what init found and did. Written and Kept are paths from the current folder.
type initiation struct {
	Projects []scaffold.Project `json:"projects"`
	Written  []string           `json:"written"`
	Kept     []string           `json:"kept"`
	Notes    []string           `json:"notes"`

	next []string
}

func (a *app) initCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "init",
		Short: "Write a manifest and a workflow that fit this repository",
		Long: `init recognises Go, Python, Jest, Vitest, Maven, Gradle, .NET, CMake and Rust, here and in the
folders below, and gives each project a gate. It changes no file that exists.`,
		Example: "  gatehouse init\n  gatehouse init -f services/api    for that folder alone",
		Args:    cobra.NoArgs,
		RunE:    func(cmd *cobra.Command, _ []string) error { return a.initiate(cmd.Context()) },
	}
}

func (a *app) initiate(ctx context.Context) error {
	path, err := manifest.Place(a.file)
	if err != nil {
		return err
	}
	done := &initiation{Projects: []scaffold.Project{}, Written: []string{}, Kept: []string{}, Notes: []string{}}
	if _, err := os.Lstat(path); err == nil {
		done.Kept = append(done.Kept, relative(".", path))
	} else if err := done.writeManifest(path); err != nil {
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
		done.next = append(done.next, fmt.Sprintf("%s is red as it stands: %s says why.", m.Releases.Page, a.commandLine("release-notes")))
	}
	done.next = append(done.next,
		fmt.Sprintf("Have git ignore %s/ and out/.", m.Plan.Spec().Reports),
		fmt.Sprintf("See the plan with %s, and try it with %s.", a.commandLine("run", "--dry-run"), a.commandLine("run")),
		fmt.Sprintf("Fix the images with %s, and commit the lock with the files above.", a.commandLine("pin")))
	a.tell(done)
	return emit(a, done)
}

func (in *initiation) writeManifest(path string) error {
	draft, err := scaffold.Manifest(path)
	if err != nil {
		return err
	}
	in.Projects, in.Notes = append(in.Projects, draft.Projects...), append(in.Notes, draft.Notes...)
	if len(draft.Projects) == 0 {
		in.next = append(in.next, fmt.Sprintf("No toolchain was recognised, so give the gate in %s an image and a command.", relative(".", path)))
	}
	return in.create(draft.Files...)
}

func (in *initiation) writeWorkflow(ctx context.Context, m *manifest.Manifest) error {
	top := git.Top(m.Root)
	file, err := scaffold.Workflow{Top: top, Manifest: relative(top, m.Path), Reports: relative(top, reportsOf(m))}.File(ctx)
	if err != nil {
		return err
	}
	return in.create(file)
}

func (in *initiation) create(files ...scaffold.File) error {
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

func (a *app) tell(done *initiation) {
	table := tabwriter.NewWriter(a.console, 0, 0, 2, ' ', 0)
	for _, p := range done.Projects {
		fmt.Fprintf(table, "found\t%s\t%s\tgate %s\n", p.Toolchain, textfmt.Clean(p.Marker), p.Gate)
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
