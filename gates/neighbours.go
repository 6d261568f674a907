package gates

import (
	"slices"
	"strings"

	"github.com/gatehouse-ci/gatehouse/internal/workspace"
)

// writesTo lists the patterns of all that the gate says it writes in the root.
func (g Gate) writesTo() []string {
	if len(g.Inputs) > 0 {
		return nil // it writes in its copy
	}
	return slices.Concat(g.Writes()...)
}

// evidenceFrom lists the patterns of the root that the gate reads evidence from.
func (g Gate) evidenceFrom() []string {
	if g.Split != nil {
		return nil
	}
	return slices.Concat(g.ResultsFrom, g.findingsFiles(), g.CoverageFrom)
}

// possibleWriters names those of the gates that ran beside this one which could have written its reports.
// Gates that declare the same place never run side by side, so it is only about those that did not declare it.
func (g Gate) possibleWriters(neighbours []Gate) []string {
	entries, _ := workspace.SplitPatterns(g.evidenceFrom())
	if len(entries) == 0 || len(g.Inputs) > 0 {
		return nil
	}
	return namesOf(slices.DeleteFunc(neighbours, func(other Gate) bool {
		return len(other.Inputs) > 0 || !other.mayWriteTo(entries)
	}))
}

// mayWriteTo reports whether the gate does not say where it writes, or has a command that names one of the places.
func (g Gate) mayWriteTo(patterns []string) bool {
	if len(g.writesTo()) == 0 && g.JUnit == "" && g.Split == nil {
		return true
	}
	var words []string
	for _, c := range []Command{g.Precondition, g.Preamble, g.Command} {
		if c != nil {
			words = append(words, strings.FieldsFunc(c.String(), separatesWords)...)
		}
	}
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		base := "/" + workspace.Base(pattern) + "/"
		return slices.ContainsFunc(words, func(word string) bool { return strings.Contains("/"+word+"/", base) })
	})
}

func separatesWords(r rune) bool { return strings.ContainsRune(" \t\n'\"=:;&|<>()", r) }
