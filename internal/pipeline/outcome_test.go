package pipeline_test

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gatehouse-ci/gatehouse/gates"
	"github.com/gatehouse-ci/gatehouse/internal/record"
)

// An outcome is what must not depend on how a change is run.
type outcome struct {
	verdict gates.Verdict
	rows    map[string]ruling
	// loosened and lost say what the guard found, since in a verdict one weakening stands in for another.
	loosened bool
	lost     []string
}

func (o outcome) String() string {
	lost := slices.Compact(slices.Sorted(slices.Values(o.lost))) // the cells of a matrix lose the same tests
	return fmt.Sprintf("%s %v, loosened: %t, lost: %v", o.verdict, o.rows, o.loosened, lost)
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
		if w.Kind == record.ManifestRelaxed {
			o.loosened = true
		} else {
			o.lost = append(o.lost, w.ID)
		}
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
	if s.now[built] {
		o.rows["build"] = passed
	}
	decides := func(name string) bool { return !s.now[optional] || !strings.HasPrefix(name, "system") }
	measured, guarded := s.now[minCoverage] && !s.now[noSection], s.base[guard]
	allTestsRan := unit != waits && (system != waits || !decides("system"))
	if o.loosened = guarded && s.loosened; guarded && allTestsRan {
		o.lost = slices.DeleteFunc(slices.Clone(s.lost), func(test string) bool { return !decides(test) })
	}
	switch {
	case measured && unit != waits && s.uncovered:
		o.rows[record.ChangeRow] = ruling{gates.Failed, gates.ReasonCoverage}
	case (o.loosened || len(o.lost) > 0) && !s.accepted:
		o.rows[record.ChangeRow] = ruling{gates.Failed, gates.ReasonWeakened}
	case measured && unit == waits, guarded && !allTestsRan:
		o.rows[record.ChangeRow] = waits
	default:
		o.rows[record.ChangeRow] = passed
	}
	for name, row := range o.rows {
		if row.verdict == gates.Failed && decides(name) {
			o.verdict = gates.Failed
		}
	}
	return o
}
