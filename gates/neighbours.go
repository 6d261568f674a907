package gates

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gatehouse-ci/gatehouse/internal/textfmt"
	"github.com/gatehouse-ci/gatehouse/internal/workspace"
)

// outputs lists the patterns of all that the gate says it writes in the root.
func (g Gate) outputs() []string {
	if len(g.Inputs) > 0 {
		return nil // it writes in its copy
	}
	return slices.Concat(g.evidenceFrom(), g.Artifacts)
}

// evidenceFrom lists the patterns of the root that the gate reads evidence from.
func (g Gate) evidenceFrom() []string {
	if g.Split != nil {
		return nil
	}
	return slices.Concat(g.ResultsFrom, g.FindingsFrom, g.CoverageFrom)
}

// neighbourWarnings names the gates that could have written the reports which this one passed on.
// Gates that declare the same place never run side by side, so it is only about those that did not declare it.
func (r *gateRun) neighbourWarnings() []string {
	entries, _ := workspace.SplitPatterns(r.gate.evidenceFrom())
	if r.result.Verdict != Passed || len(entries) == 0 || len(r.gate.Inputs) > 0 {
		return nil
	}
	var names []string
	for _, other := range r.neighbours {
		if len(other.Inputs) == 0 && other.mayWriteTo(entries) {
			names = append(names, other.Name)
		}
	}
	if len(names) == 0 {
		return nil
	}
	return []string{fmt.Sprintf("%s ran at the same time and could have written to %s, so it is not certain whose reports these are; "+
		"declare what each gate writes, or order them with needs.", textfmt.List(names, 3, ", "), textfmt.List(entries, 3, ", "))}
}

// mayWriteTo reports whether the gate does not say where it writes, or has a command that names one of the places.
func (g Gate) mayWriteTo(patterns []string) bool {
	if len(g.outputs()) == 0 && g.JUnit == "" && g.Split == nil {
		return true
	}
	var words []string
	for _, c := range []Command{g.Precondition, g.Preamble, g.Command} {
		if c != nil {
			words = append(words, strings.FieldsFunc(c.String(), func(r rune) bool { return strings.ContainsRune(" \t\n'\"=:;&|<>()", r) })...)
		}
	}
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		base := workspace.Base(pattern)
		return slices.ContainsFunc(words, func(word string) bool { return strings.Contains("/"+word+"/", "/"+base+"/") })
	})
}
