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
	// loosened, hidden and lost say what the guard found, since in a verdict one weakening stands in for another.
	loosened, hidden bool
	lost             []string
}

func (o outcome) String() string {
	lost := slices.Compact(slices.Sorted(slices.Values(o.lost))) // the cells of a matrix lose the same tests
	return fmt.Sprintf("%s %v, loosened: %t, hidden: %t, lost: %v", o.verdict, o.rows, o.loosened, o.hidden, lost)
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
		switch w.Kind {
		case record.ManifestRelaxed:
			o.loosened = true
		case record.SettingsRelaxed:
			o.hidden = true
		default:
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
	s.wantOfChange(&o, lint, unit, system)
	for name, row := range o.rows {
		if row.verdict == gates.Failed && s.decides(name) {
			o.verdict = gates.Failed
		}
	}
	return o
}

// changes reports whether a file of the base is edited or deleted whose name starts so.
func (s *scenario) changes(prefix string) bool {
	for name, text := range s.baseFiles {
		if strings.HasPrefix(name, prefix) && s.files[name] != text {
			return true
		}
	}
	return false
}

func (s *scenario) decides(name string) bool {
	return !s.now[optional] || !strings.HasPrefix(name, "system")
}

// wantOfChange adds to an outcome the row of the change, and what its guard finds.
func (s *scenario) wantOfChange(o *outcome, lint, unit, system ruling) {
	measured, guarded := s.now[minCoverage] && !s.now[noSection], s.base[guard]
	allTestsRan := unit != waits && (system != waits || !s.decides("system"))
	if guarded {
		s.wantOfGuard(o, lint, allTestsRan)
	}
	untried := s.now[quietLinter] && lint != passed ||
		s.changes(code) && s.changes("t/") && (unit != passed || system != passed && s.decides("system"))
	gatesPassed := lint == passed && unit == passed && (system == passed || !s.decides("system"))
	mutated := s.now[mutate] && !s.now[noSection]
	// Coverage keeps unit from trying them, since it does not list their lines.
	survive := mutated && gatesPassed && (!s.now[minCoverage] || s.decides("system"))
	switch {
	case measured && unit != waits && s.uncovered:
		o.rows[record.ChangeRow] = ruling{gates.Failed, gates.ReasonCoverage}
	case (o.loosened || o.hidden || len(o.lost) > 0) && !s.accepted:
		o.rows[record.ChangeRow] = ruling{gates.Failed, gates.ReasonWeakened}
	case survive && !s.accepted:
		o.rows[record.ChangeRow] = ruling{gates.Failed, gates.ReasonMutants}
	case measured && unit == waits, guarded && (!allTestsRan || untried), mutated && !gatesPassed:
		o.rows[record.ChangeRow] = waits
	default:
		o.rows[record.ChangeRow] = passed
	}
}

func (s *scenario) wantOfGuard(o *outcome, lint ruling, allTestsRan bool) {
	if o.loosened = s.loosened; allTestsRan {
		o.lost = slices.DeleteFunc(slices.Clone(s.lost), func(test string) bool { return !s.decides(test) })
		if s.emptied != "" && s.decides(s.emptied) && s.failed[s.target] == "" {
			o.lost = append(o.lost, s.emptied)
		}
		o.hidden = s.now[quietLinter] && lint == passed
	}
}
