package change

import (
	"slices"

	"github.com/gatehouse-ci/gatehouse/gates"
	"github.com/gatehouse-ci/gatehouse/gates/report"
	"github.com/gatehouse-ci/gatehouse/internal/manifest"
	"github.com/gatehouse-ci/gatehouse/internal/record"
)

// CompareBaseline says how a run of a manifest differs from an earlier one.
// The change, which may be nil, helps to tell which tests were renamed.
func CompareBaseline(rec, baseline *record.Record, m *manifest.Manifest, c *Change) *record.Changes {
	old, oldCases := casesOf(baseline)
	now, cases := casesOf(rec)
	var files testFiles
	if c != nil {
		files = indexTestFiles(c, ScopeOf(c, m))
	}
	none := []record.Test{}
	changes := &record.Changes{
		Commit: baseline.Commit, NewlyFailing: none, Fixed: none, NewlySkipped: none, Vanished: none,
	}
	sought, before := soughtIn(rec, m.Plan.Names()), make([]report.State, len(now))
	for i, j := range follow(old, now, files) {
		switch was := oldCases[i]; {
		case j >= 0 && now[j].key() == old[i].key():
			before[j] = was.State
		case j < 0 && was.Kind == report.Test && sought(old[i].Gate, was.Part):
			changes.Vanished = append(changes.Vanished, old[i].Test)
		}
	}
	for j, t := range now {
		switch is, was := cases[j].State, before[j]; {
		case is.Red() && (was == "" || !was.Red()):
			changes.NewlyFailing = append(changes.NewlyFailing, t.Test)
		case was == "":
		case is == report.Passed && was.Red():
			changes.Fixed = append(changes.Fixed, t.Test)
		case is == report.Skipped && was != report.Skipped:
			changes.NewlySkipped = append(changes.NewlySkipped, t.Test)
		}
	}
	return changes
}

func casesOf(rec *record.Record) (tests []test, cases []*report.Case) {
	for _, row := range rec.Gates {
		for i := range row.Cases {
			c := &row.Cases[i]
			ran := c.Kind == report.Test && c.State != report.Skipped
			tests, cases = append(tests, test{Test: record.Test{Gate: row.Name, ID: c.ID}, ran: ran}), append(cases, c)
		}
	}
	return tests, cases
}

// soughtIn returns a function that reports whether a run would have found a test of a gate's part, had it been there.
func soughtIn(rec *record.Record, declared []string) func(gate, part string) bool {
	ran, elsewhere := map[string]bool{}, map[record.Test]bool{}
	for _, row := range rec.Gates {
		ran[row.Name] = row.Verdict != gates.NotRun && row.Verdict != gates.SetupFailed
		for _, id := range row.Listed {
			elsewhere[record.Test{Gate: row.Name, ID: id}] = true
		}
		for _, part := range row.Parts {
			delete(elsewhere, record.Test{Gate: row.Name, ID: part.ID})
		}
	}
	return func(gate, part string) bool {
		return !rec.Exploratory &&
			(!slices.Contains(declared, gate) || ran[gate] && !elsewhere[record.Test{Gate: gate, ID: part}])
	}
}
