package cli

import (
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/gatehouse-ci/gatehouse/gates"
	"github.com/gatehouse-ci/gatehouse/internal/manifest"
	"github.com/gatehouse-ci/gatehouse/internal/pipeline"
	"github.com/gatehouse-ci/gatehouse/internal/record"
)

// A gateLog names a gate's log, from the reports folder.
type gateLog struct {
	Gate string `json:"gate"`
	Log  string `json:"log"`
}

func (a *app) logsCommand() *cobra.Command {
	return &cobra.Command{
		Use:               "logs [GATE...]",
		Short:             "Print the whole logs of the named gates, or of those that were red in the last run",
		Example:           "  gatehouse logs\n  gatehouse logs unit | less",
		ValidArgsFunction: a.completeFrom(pipeline.Names),
		RunE: func(_ *cobra.Command, words []string) error {
			m, err := a.load(manifest.Options{IgnorePins: true})
			if err != nil {
				return err
			}
			last, err := pipeline.LastRun(m)
			if err != nil {
				return err
			}
			logs, err := chooseLogs(m, last, words)
			if err != nil {
				return err
			}
			if len(logs) == 0 {
				fmt.Fprintln(a.console, "No gate of the last run is red and has a log; name a gate to see its log.")
			}
			for _, log := range logs {
				if err := a.printLog(reportsOf(m), log); err != nil {
					return failure{fmt.Errorf("the log of %s cannot be read: %w", log.Gate, err)}
				}
			}
			return emit(a, logs)
		},
	}
}

// chooseLogs picks the logs of the gates that words select, from the last run or an earlier one at its commit.
// With no words, it picks those of the last run's red gates.
func chooseLogs(m *manifest.Manifest, last *record.Record, words []string) ([]gateLog, error) {
	rows, wanted := last.Gates, func(row gates.Result) bool { return row.Verdict != gates.Passed }
	if len(words) > 0 {
		names, err := pipeline.Match(m, words)
		if err != nil {
			return nil, err
		}
		wanted = func(row gates.Result) bool { return slices.Contains(names, row.Name) }
		if last.Report != nil {
			rows = slices.Concat(rows, last.Report.Earlier)
		}
	}
	logs := []gateLog{}
	for _, row := range rows {
		if row.Log != "" && wanted(row) {
			logs = append(logs, gateLog{row.Name, row.Log})
		}
	}
	if len(words) > 0 && len(logs) == 0 {
		return nil, fmt.Errorf("there is no log of %s from the last run; run it first", words[0])
	}
	return logs, nil
}

func (a *app) printLog(reports string, log gateLog) error {
	content, err := os.OpenInRoot(reports, log.Log)
	if err != nil {
		return err
	}
	defer content.Close()
	section := a.console.Section(log.Gate)
	defer section.Close()
	_, err = io.Copy(section, content)
	return err
}
