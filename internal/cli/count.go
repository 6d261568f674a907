package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/gatehouse-ci/gatehouse/gates"
	"github.com/gatehouse-ci/gatehouse/gates/report"
	"github.com/gatehouse-ci/gatehouse/internal/evidence"
	"github.com/gatehouse-ci/gatehouse/internal/evidence/locate"
	"github.com/gatehouse-ci/gatehouse/internal/git"
	"github.com/gatehouse-ci/gatehouse/internal/record"
	"github.com/gatehouse-ci/gatehouse/internal/render/terminal"
	"github.com/gatehouse-ci/gatehouse/internal/textfmt"
	"github.com/gatehouse-ci/gatehouse/internal/workspace"
)

// A count is what some files hold, whoever wrote them and whenever.
type count struct {
	Counts    report.Counts        `json:"counts"`
	Files     []report.File        `json:"files"`
	Ignored   []gates.Ignored      `json:"ignored,omitempty"`
	RunErrors []report.Issue       `json:"run_errors"`
	Cases     []report.Case        `json:"cases"`
	Findings  *gates.Findings      `json:"findings,omitempty"`
	Coverage  *report.LineCoverage `json:"coverage,omitempty"`

	row gates.Result
}

func (a *app) countCommand() *cobra.Command {
	var reruns bool
	cmd := &cobra.Command{
		Use:   "count PATH...",
		Short: "Count the tests in report files, whatever their format",
		Long: "count reads report files, and folders to any depth. " +
			`It cannot know whether they are fresh, as a gate does.

Exit codes: 0 green, 1 red or broken, 3 no test.`,
		Example: "  gatehouse count build/test-results\n  gatehouse count --json junit.xml | jq .counts",
		Args:    cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, paths []string) error {
			c, err := countFiles(cmd.Context(), paths, reruns)
			if err != nil {
				return err
			}
			rec := record.New(c.row.Name)
			rec.Add(c.row)
			rec.Conclude()
			c.Coverage = rec.Coverage
			a.printCount(c, rec)
			a.publish(rec, "")
			if c.row.Reason == gates.ReasonNoTests {
				a.code = record.ExitNothing
			}
			return emit(a, c)
		},
	}
	cmd.Flags().BoolVar(&reruns, "reruns", false,
		"a test that is repeated after a failure is one test, and its last attempt decides")
	return cmd
}

func countFiles(ctx context.Context, paths []string, reruns bool) (count, error) {
	here := workspace.RealPath(".")
	var c count
	var names []string
	seen := map[string]bool{}
	for _, path := range paths {
		found, skipped, err := evidence.List(git.Top(here), path)
		if err != nil {
			return c, fmt.Errorf("there is nothing to count: %w", err)
		}
		for _, item := range skipped {
			c.Ignored = append(c.Ignored, gates.Ignored(item))
		}
		for _, name := range found {
			if resolved := workspace.RealPath(name); !seen[resolved] {
				seen[resolved], names = true, append(names, name)
			}
		}
	}
	c.Files = evidence.NewReader(ctx, workspace.Dir{Root: here}, nil).Read(names, locate.Origin{Mount: here})
	c.row = gates.Judge("count", c.Files, reruns)
	c.row.Ignored = c.Ignored
	c.Counts, c.Cases, c.Findings = c.row.Counts, c.row.Cases, c.row.Findings
	c.RunErrors = append([]report.Issue{}, c.row.RunErrors...)
	return c, nil
}

func (a *app) printCount(c count, rec *record.Record) {
	const shown = 30
	hidden := 0
	for i, f := range c.Files {
		what := fmt.Sprintf("%s, %s", f.Format, record.Tally(report.Count(f.Cases)))
		switch {
		case f.Class == report.Malformed:
			what = fmt.Sprintf("%s, cut off or broken: %s", f.Format, f.Problem)
			what = a.console.Paint(terminal.Red, textfmt.Line(what, 500))
		case i >= shown:
			hidden++
			continue
		case f.Class == report.Coverage:
			lines, files := textfmt.Count(f.Coverage.Lines, "line"), textfmt.Count(f.Coverage.Files, "file")
			what = fmt.Sprintf("%s, %d of %s covered in %s", f.Format, f.Coverage.Covered, lines, files)
		case f.Class == report.Other:
			what = "no report of a format that can be counted"
		}
		fmt.Fprintf(a.console, "%s: %s\n", textfmt.Line(f.Path, 500), what)
	}
	if hidden > 0 {
		fmt.Fprintln(a.console, "… and", textfmt.Count(hidden, "more file"))
	}
	for _, item := range c.Ignored {
		a.console.Warn(item.Path + " " + item.Why + ", and was skipped.")
	}
	fmt.Fprintln(a.console)
	a.console.Problems(rec)
	a.console.Ruling(rec.Gates[0].Ruling)
}
