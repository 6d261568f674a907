package cli

import (
	"context"
	"fmt"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"github.com/gatehouse-ci/gatehouse/gates"
	"github.com/gatehouse-ci/gatehouse/gates/report"
	"github.com/gatehouse-ci/gatehouse/internal/evidence/locate"
	"github.com/gatehouse-ci/gatehouse/internal/git"
	"github.com/gatehouse-ci/gatehouse/internal/loose"
	"github.com/gatehouse-ci/gatehouse/internal/record"
	"github.com/gatehouse-ci/gatehouse/internal/render/terminal"
	"github.com/gatehouse-ci/gatehouse/internal/render/textfmt"
)

// A count is what some files hold, whoever wrote them and whenever.
type count struct {
	Counts    report.Counts   `json:"counts"`
	Files     []report.File   `json:"files"`
	Ignored   []gates.Ignored `json:"ignored,omitempty"`
	RunErrors []report.Issue  `json:"run_errors"`
	Cases     []report.Case   `json:"cases"`
}

func (a *app) countCommand() *cobra.Command {
	var reruns bool
	cmd := &cobra.Command{
		Use:   "count PATH...",
		Short: "Count the tests in report files, whatever their format",
		Long: `count reads report files, and folders to any depth. It cannot know whether they are fresh, as a gate does.

Exit codes: 0 green, 1 red or broken, 3 no test.`,
		Example: "  gatehouse count build/test-results\n  gatehouse count --json junit.xml | jq .counts",
		Args:    cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, paths []string) error {
			c, err := countFiles(cmd.Context(), paths, reruns)
			if err != nil {
				return err
			}
			rec := c.record()
			a.printCount(c, rec)
			a.publish(rec, "")
			if rec.Gates[0].Reason == gates.ReasonNoTests {
				a.code = record.ExitNothing
			}
			return emit(a, c)
		},
	}
	cmd.Flags().BoolVar(&reruns, "reruns", false, "a test that is repeated after a failure is one test, and its last attempt decides")
	return cmd
}

func countFiles(ctx context.Context, paths []string, reruns bool) (count, error) {
	here := loose.Resolve(".")
	top := git.Top(here)
	var c count
	var files []string
	seen := map[string]bool{}
	for _, path := range paths {
		found, ignored, err := loose.List(top, path)
		if err != nil {
			return c, fmt.Errorf("there is nothing to count: %w", err)
		}
		c.Ignored = append(c.Ignored, ignored...)
		for _, file := range found {
			if resolved := loose.Resolve(file); !seen[resolved] {
				seen[resolved], files = true, append(files, file)
			}
		}
	}
	index := locate.New(ctx, top, here)
	c.Files = loose.Read(files, func(path string, content io.Reader) report.File {
		f := report.Read(path, content)
		index.File(&f, locate.Origin{Mount: here})
		return f
	})
	tally := report.Combine(c.Files, reruns)
	c.Counts, c.Cases, c.RunErrors = report.Count(tally.Cases), tally.Cases, append([]report.Issue{}, tally.RunErrors...)
	if c.Cases == nil {
		c.Cases = []report.Case{}
	}
	return c, nil
}

// record makes the count a row, to be drawn as any other.
func (c count) record() *record.Record {
	row := gates.Result{Name: "count", Cases: c.Cases, RunErrors: c.RunErrors, Ignored: c.Ignored, Ruling: gates.Ruling{
		Verdict: gates.Failed, Message: textfmt.Sentence(record.Tally(c.Counts)), Complete: true, Evidence: gates.Counted, Counts: c.Counts,
	}}
	for _, f := range c.Files {
		row.Files = append(row.Files, gates.File{Path: f.Path, Class: f.Class, Format: f.Format})
	}
	switch broken := slices.IndexFunc(c.Files, func(f report.File) bool { return f.Class == report.Malformed }); {
	case broken >= 0:
		row.Reason, row.Complete = gates.ReasonBadReport, false
		row.Message = fmt.Sprintf("%s is cut off or broken, so the results are unknown.", c.Files[broken].Path)
	case c.Counts.Failed+c.Counts.Errored > 0:
		row.Reason = gates.ReasonTestsFailed
	case len(c.RunErrors) > 0:
		row.Reason, row.Message = gates.ReasonTestsFailed, row.Message+" A report holds an error outside any test."
	case c.Counts.Total == 0:
		row.Reason = gates.ReasonNoTests
	default:
		row.Verdict = gates.Passed
	}
	rec := record.New(row.Name)
	rec.Add(row)
	rec.Conclude()
	return rec
}

func (a *app) printCount(c count, rec *record.Record) {
	const shown = 30
	hidden := 0
	for i, f := range c.Files {
		what := fmt.Sprintf("%s, %s", f.Format, record.Tally(report.Count(f.Cases)))
		switch {
		case f.Class == report.Malformed:
			what = a.console.Paint(terminal.Red, textfmt.Line(fmt.Sprintf("%s, cut off or broken: %s", f.Format, f.Problem), 500))
		case i >= shown:
			hidden++
			continue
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
	a.console.Failures(rec.Findings())
	a.console.Ruling(rec.Gates[0].Ruling)
}
