package pipeline_test

import (
	"fmt"

	"github.com/gatehouse-ci/gatehouse/gates"
	"github.com/gatehouse-ci/gatehouse/internal/record"
)

// An outcome is what must not depend on how a change is run.
type outcome struct {
	verdict gates.Verdict
	rows    map[string]ruling
	// loosened and lostTests say what the guard found, since one weakening would hide the loss of another.
	loosened, lostTests bool
}

func (o outcome) String() string {
	return fmt.Sprintf("%s %v, loosened: %t, lost tests: %t", o.verdict, o.rows, o.loosened, o.lostTests)
}

type ruling struct {
	verdict gates.Verdict
	reason  gates.Reason
}

var (
	passed = ruling{verdict: gates.Passed}
	waits  = ruling{gates.NotRun, gates.ReasonNeeds}
)

// outcomeOf returns the last that some runs said of each thing.
func outcomeOf(runs ...*record.Record) outcome {
	o := outcome{rows: map[string]ruling{}}
	var weakened []record.Weakening
	for _, rec := range runs {
		o.verdict = *rec.Verdict
		for _, row := range rec.Gates {
			if o.rows[row.Name] = (ruling{row.Verdict, row.Reason}); row.Kind == gates.KindChange && rec.Change != nil {
				weakened = rec.Change.Weakened
			}
		}
	}
	for _, w := range weakened {
		o.loosened = o.loosened || w.Kind == record.ManifestRelaxed
		o.lostTests = o.lostTests || w.Kind != record.ManifestRelaxed
	}
	return o
}

func green(rec *record.Record) bool { return *rec.Verdict == gates.Passed }

// want works out the outcome from what was drawn, by the rules in the docs and with none of the product's code.
func (s *scenario) want() outcome {
	gate := func(name string, held bool) ruling {
		if held {
			return waits
		} else if reason, fails := s.failed[name]; fails {
			return ruling{gates.Failed, reason}
		}
		return passed
	}
	lint := gate("lint", false)
	unit := gate("unit", s.now[needsLint] && lint != passed)
	system := gate("system", s.now[needsUnit] && unit != passed)

	o := outcome{verdict: gates.Passed, rows: map[string]ruling{"lint": lint, "system": system}}
	if s.now[matrix] {
		o.rows["unit-1"], o.rows["unit-2"] = unit, unit
	} else {
		o.rows["unit"] = unit
	}
	measured, guarded := s.now[minCoverage] && !s.now[noSection], s.base[guard]
	allTestsRan := unit != waits && system != waits
	o.loosened, o.lostTests = guarded && s.loosened, guarded && s.lostTests && allTestsRan
	switch {
	case measured && unit != waits && s.uncovered:
		o.rows[record.ChangeRow] = ruling{gates.Failed, gates.ReasonCoverage}
	case (o.loosened || o.lostTests) && !s.accepted:
		o.rows[record.ChangeRow] = ruling{gates.Failed, gates.ReasonWeakened}
	case measured && unit == waits, guarded && !allTestsRan:
		o.rows[record.ChangeRow] = waits
	default:
		o.rows[record.ChangeRow] = passed
	}
	for _, row := range o.rows {
		if row.verdict == gates.Failed {
			o.verdict = gates.Failed
		}
	}
	return o
}
