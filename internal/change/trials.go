package change

import (
	"fmt"
	"slices"

	"github.com/gatehouse-ci/gatehouse/gates"
	"github.com/gatehouse-ci/gatehouse/gates/report"
	"github.com/gatehouse-ci/gatehouse/internal/record"
	"github.com/gatehouse-ci/gatehouse/internal/textfmt"
)

// addTrials puts in the record what the jobs' trials found. A gate is tried only once it passes, so it returns the
// gates that are due and did not, and then what kept a trial from its end.
func addTrials(f Facts, rec *record.Change) (untried, failures []string) {
	measured := map[string]*report.LineCoverage{}
	weakened, review := map[record.Weakening]bool{}, map[record.ReviewItem]bool{}
	for _, trial := range f.Guard.Trials {
		isRed := func(row gates.Result) bool { return row.Name == trial.Gate && row.FailsRun() }
		if slices.ContainsFunc(f.Rows, isRed) {
			untried = append(untried, trial.Gate)
			continue
		}
		if trial.Failure != "" {
			failures = append(failures, fmt.Sprintf("a trial of %s was cut short (%s)", trial.Gate, trial.Failure))
		}
		if trial.Coverage != nil {
			measured[trial.Gate] = report.JoinCoverage(measured[trial.Gate], trial.Coverage)
		}
		rec.Weakened = appendNew(rec.Weakened, weakened, trial.Weakened)
		rec.Review = appendNew(rec.Review, review, trial.Review)
	}
	rec.Weakened = append(rec.Weakened, shortfall(f, measured)...)
	slices.Sort(untried)
	return slices.Compact(untried), failures
}

// appendNew leaves out what has been seen, since each shard of a split gate may say the same.
func appendNew[T comparable](list []T, seen map[T]bool, items []T) []T {
	for _, item := range items {
		if !seen[item] {
			list, seen[item] = append(list, item), true
		}
	}
	return list
}

// shortfall judges coverage again, with what some gates measure under the base's settings in place of today's.
func shortfall(f Facts, measured map[string]*report.LineCoverage) []record.Weakening {
	if len(measured) == 0 || f.Manifest.Change == nil || coverage(f, new(record.Change)).Verdict != gates.Passed {
		return nil
	}
	var names []string
	f.Rows = slices.Clone(f.Rows)
	for i, row := range f.Rows {
		if measured[row.Name] != nil {
			f.Rows[i].Coverage, names = measured[row.Name], append(names, row.Name)
		}
	}
	var then record.Change
	ruling := coverage(f, &then)
	if ruling.Verdict != gates.Failed {
		return nil
	}
	w := record.Weakening{Kind: record.SettingsRelaxed, Message: fmt.Sprintf(
		"With the base's settings of %s, coverage falls short. %s", textfmt.List(names, 3, ", "), ruling.Message)}
	if len(then.Missed) > 0 {
		w.File, w.Line = then.Missed[0].File, then.Missed[0].From
	}
	return []record.Weakening{w}
}
