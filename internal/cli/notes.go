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
	"github.com/gatehouse-ci/gatehouse/internal/github"
	"github.com/gatehouse-ci/gatehouse/internal/manifest"
	"github.com/gatehouse-ci/gatehouse/internal/record"
	"github.com/gatehouse-ci/gatehouse/internal/workspace"
	"github.com/gatehouse-ci/gatehouse/releasenotes"
)

func (a *app) notesCommand() *cobra.Command {
	var given releasenotes.Config
	cmd := &cobra.Command{
		Use:   "release-notes",
		Short: "Check the release notes against git tags and history",
		Long:  "release-notes takes its settings from the manifest's releases. Flags override them, or stand in for the manifest.",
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
			fmt.Fprint(a.console, notes)
			rec := record.New(record.NotesRow)
			rec.AddNotes(notes, started)
			rec.Conclude()
			a.publish(rec, "")
			return emit(a, struct {
				Verdict gates.Verdict `json:"verdict"`
				releasenotes.Report
			}{*rec.Verdict, notes})
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&given.Page, "page", "", "the page of release notes, from the current folder (default: the one file with a usual name)")
	flags.StringVar(&given.From, "from", "", "the first version that needs a section (default: the oldest on the page)")
	flags.StringVar(&given.CompleteFrom, "complete-from", "", "the first version whose section must name its tickets")
	flags.StringVar(&given.TagPrefix, "tag-prefix", "", "what comes before the version in a tag (default: v or nothing)")
	flags.StringVar(&given.TicketPattern, "ticket-pattern", "", `a regular expression for tickets, such as 'PROJ-\d+'`)
	flags.StringArrayVar(&given.IgnoreSubjects, "ignore", nil, "leave out commits whose subject or author matches; may be repeated")
	flags.StringArrayVar(&given.Paths, "path", nil, "a folder or glob whose changes need a mention, or with ! one to leave out; may be repeated")
	flags.StringVar((*string)(&given.Written), "written", "", "when entries are added: per-change (default) or at-release")
	flags.StringVar(&given.Fragments, "fragments", "", "the folder of unreleased entries, or none (default: towncrier's or changesets')")
	flags.StringArrayVar(&given.Except, "except", nil, "a version or ticket whose findings are dropped, such as 2.1.0 or '#1323'; may be repeated")
	return cmd
}

// notesConfig lays the flags over the manifest's settings, if there are any.
func (a *app) notesConfig(given releasenotes.Config) (dir string, c releasenotes.Config, err error) {
	dir = workspace.RealPath(".")
	m, err := a.load(manifest.Options{IgnorePins: true})
	if err != nil && !errors.Is(err, manifest.ErrNotFound) {
		return "", c, err
	}
	if m != nil && m.Releases != nil {
		c = *m.Releases
		if given.Page == "" {
			dir = m.Root
		}
	}
	c.Page, c.From, c.CompleteFrom = cmp.Or(given.Page, c.Page), cmp.Or(given.From, c.From), cmp.Or(given.CompleteFrom, c.CompleteFrom)
	c.TagPrefix, c.TicketPattern = cmp.Or(given.TagPrefix, c.TagPrefix), cmp.Or(given.TicketPattern, c.TicketPattern)
	if given.IgnoreSubjects != nil {
		c.IgnoreSubjects, c.IgnoreAuthors = given.IgnoreSubjects, given.IgnoreSubjects
	}
	if given.Page != "" && !filepath.IsLocal(given.Page) {
		dir, c.Page = filepath.Split(given.Page)
	}
	c.PullRequest = github.PullRequest()
	if c.Page == "" {
		return "", c, errors.New("there is no page to check; name it with --page, or with releases in the manifest")
	}
	var errs []error
	for _, f := range c.Validate() {
		errs = append(errs, fmt.Errorf("--%s: %s", strings.ReplaceAll(f.Key, "_", "-"), f.Message))
	}
	return dir, c, errors.Join(errs...)
}
