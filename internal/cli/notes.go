package cli

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/gatehouse-ci/gatehouse/gates"
	"github.com/gatehouse-ci/gatehouse/internal/evidence/mask"
	"github.com/gatehouse-ci/gatehouse/internal/github"
	"github.com/gatehouse-ci/gatehouse/internal/manifest"
	"github.com/gatehouse-ci/gatehouse/internal/pipeline"
	"github.com/gatehouse-ci/gatehouse/internal/record"
	"github.com/gatehouse-ci/gatehouse/internal/workspace"
	"github.com/gatehouse-ci/gatehouse/releasenotes"
)

func (a *app) notesCommand() *cobra.Command {
	var given releasenotes.Config
	cmd := &cobra.Command{
		Use:   "release-notes",
		Short: "Check the release notes against git tags and history",
		Long: "release-notes takes its settings from the manifest's releases. " +
			"Flags override them, or stand in for the manifest.",
		Example: `  gatehouse release-notes
  gatehouse release-notes --page CHANGELOG.md --complete-from 1.4.0 --ignore 'dependabot[bot]'`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			dir, config, err := a.notesConfig(given)
			if err != nil {
				return err
			}
			started := time.Now()
			notes := releasenotes.Check(cmd.Context(), dir, config)
			if cmd.Context().Err() != nil {
				return errors.New("interrupted")
			}
			if notes.Reason == releasenotes.ReasonNothingToCheck {
				if err := settingsError(config.ValidatePaths(cmd.Context(), dir), given); err != nil {
					return err
				}
			}
			fmt.Fprint(a.console, notes)
			rec := record.New(record.NotesRow)
			rec.Started, rec.Notes = started, &notes
			rec.Add(pipeline.NotesRow(notes))
			rec.Conclude()
			a.publish(rec, "")
			return emit(a, struct {
				Verdict gates.Verdict `json:"verdict"`
				releasenotes.Report
			}{*rec.Verdict, notes})
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&given.Page, "page", "",
		"the page of release notes, from the current folder (default: the one file with a usual name)")
	flags.StringVar(&given.From, "from", "", "the first version that needs a section (default: the oldest on the page)")
	flags.StringVar(&given.CompleteFrom, "complete-from", "", "the first version whose section must name its tickets")
	flags.StringVar(&given.TagPrefix, "tag-prefix", "",
		"what comes before the version in a tag (default: v or nothing)")
	flags.StringVar(&given.TicketPattern, "ticket-pattern", "", `a regular expression for tickets, such as 'PROJ-\d+'`)
	flags.StringArrayVar(&given.IgnoreSubjects, "ignore", nil,
		"leave out commits whose subject or author matches; may be repeated")
	flags.StringArrayVar(&given.Paths, "path", nil,
		"a folder or glob whose changes need a mention, or with ! one to leave out; may be repeated")
	flags.StringVar((*string)(&given.Written), "written", "",
		"when entries are added: per-change (default) or at-release")
	flags.StringVar(&given.Fragments, "fragments", "",
		"the folder of unreleased entries, or none (default: towncrier's or changesets')")
	flags.StringArrayVar(&given.Except, "except", nil,
		"a version or ticket whose findings are dropped, such as 2.1.0 or '#1323'; may be repeated")
	return cmd
}

// notesConfig lays the flags over the manifest's settings, if there are any. Paths in flags are relative to
// the current folder, and those of the manifest to its root; the result's are relative to dir.
func (a *app) notesConfig(given releasenotes.Config) (dir string, c releasenotes.Config, err error) {
	here := workspace.RealPath(".")
	m, err := a.load(manifest.Options{IgnorePins: true})
	if err != nil && !errors.Is(err, manifest.ErrNotFound) {
		return "", c, err
	}
	root := here
	if m != nil && m.Releases != nil {
		c, root = *m.Releases, m.Root
	}
	if m != nil {
		c.Mask = mask.New(m.SecretValues()).Func()
	}
	switch {
	case given.Page == "" && c.Page == "":
		dir = here
		if c.Page, err = releasenotes.FindPage(here); err != nil {
			return "", c, fmt.Errorf("%w; name the page with --page, or with releases in the manifest", err)
		}
	case given.Page == "":
		dir = root
	case filepath.IsLocal(given.Page):
		dir, c.Page = here, given.Page
	default:
		dir, c.Page = workspace.RealPath(filepath.Dir(given.Page)), filepath.Base(given.Page)
	}

	c.From, c.CompleteFrom = cmp.Or(given.From, c.From), cmp.Or(given.CompleteFrom, c.CompleteFrom)
	c.Written = cmp.Or(given.Written, c.Written)
	c.TagPrefix, c.TicketPattern = cmp.Or(given.TagPrefix, c.TagPrefix), cmp.Or(given.TicketPattern, c.TicketPattern)
	if given.IgnoreSubjects != nil {
		c.IgnoreSubjects, c.IgnoreAuthors = given.IgnoreSubjects, given.IgnoreSubjects
	}
	if given.Except != nil {
		c.Except = given.Except
	}
	c.Paths, c.Fragments = movePaths(c.Paths, root, dir), moveFragments(c.Fragments, root, dir)
	if given.Paths != nil {
		c.Paths = movePaths(given.Paths, here, dir)
	}
	c.Fragments = cmp.Or(moveFragments(given.Fragments, here, dir), c.Fragments)
	c.PullRequest = github.PullRequest()
	return dir, c, settingsError(c.Validate(), given)
}

// movePaths makes entries of paths that are relative to one folder relative to another.
func movePaths(entries []string, from, to string) []string {
	moved := make([]string, len(entries))
	for i, entry := range entries {
		name := strings.TrimPrefix(entry, "!")
		moved[i] = strings.TrimSuffix(entry, name) + movePath(name, from, to)
	}
	return moved
}

func moveFragments(folder, from, to string) string {
	if folder == releasenotes.NoFragments {
		return folder
	}
	return movePath(folder, from, to)
}

func movePath(name, from, to string) string {
	if name == "" || from == to || filepath.IsAbs(name) {
		return name
	}
	return filepath.ToSlash(relative(to, filepath.Join(from, name)))
}

// settingsError names each invalid setting by its flag, or for paths from the manifest by its key.
func settingsError(problems []releasenotes.Fault, given releasenotes.Config) error {
	var errs []error
	for _, p := range problems {
		name := "--" + strings.ReplaceAll(p.Key, "_", "-")
		if p.Key == "paths" {
			name = "--path"
			if given.Paths == nil {
				name = "releases.paths"
			}
		}
		errs = append(errs, fmt.Errorf("%s: %s", name, p.Message))
	}
	return errors.Join(errs...)
}
