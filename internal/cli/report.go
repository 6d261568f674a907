package cli

import (
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/gatehouse-ci/gatehouse/internal/manifest"
	"github.com/gatehouse-ci/gatehouse/internal/pipeline"
	"github.com/gatehouse-ci/gatehouse/internal/record"
	"github.com/gatehouse-ci/gatehouse/internal/render/view"
)

func (a *app) reportCommand() *cobra.Command {
	var baselinePath string
	cmd := &cobra.Command{
		Use:   "report",
		Short: "Write the page from the results of earlier runs at this commit, without running a gate",
		Long: `report reads report.merge, tags Allure results, runs report.render and writes the page.
It runs no gate and gives no verdict, so run.json stays as it is.

Exit codes: 0 written, 1 not written, 3 there were no results.`,
		Example: "  gatehouse run unit; gatehouse run system; gatehouse report",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			m, err := a.load(manifest.Options{})
			if err != nil {
				return err
			}
			baseline, err := readBaseline(baselinePath)
			if err != nil {
				return err
			}
			rec, err := pipeline.Report(cmd.Context(), m, baseline, a.env())
			if err != nil {
				return err
			}
			a.console.Outcome(rec, relative(".", reportsOf(m)))
			isWriteError := func(issue record.Issue) bool { return issue.Kind == record.WriteError }
			switch {
			case *rec.ExitCode == record.ExitInterrupted:
				a.code = record.ExitInterrupted
			case slices.ContainsFunc(rec.Issues, isWriteError):
				a.code = record.ExitRed
			case len(rec.Gates)+len(rec.Report.Merged) == 0:
				fmt.Fprintln(a.console, "There are no results from this commit; run a gate first.")
				a.code = record.ExitNothing
			default:
				fmt.Fprintln(a.console, "It shows", view.Of(rec).Headline.Detail)
			}
			return emit(a, rec)
		},
	}
	cmd.Flags().StringVar(&baselinePath, "baseline", "", "an earlier `run.json` to compare with")
	return cmd
}
