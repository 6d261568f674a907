package gates

import (
	"cmp"
	"fmt"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/gatehouse-ci/gatehouse/internal/workspace"
)

// A Fault is one thing wrong with a [Spec].
type Fault struct {
	// Path leads to the wrong value, as in gates[2].needs[0].
	Path    string
	Message string
}

// Faults is the error of [NewPlan].
type Faults []Fault

func (f Faults) Error() string {
	lines := make([]string, len(f))
	for i, problem := range f {
		lines[i] = problem.Path + ": " + problem.Message
	}
	return strings.Join(lines, "\n")
}

var gateName = regexp.MustCompile(`^[A-Za-z0-9_-][A-Za-z0-9_.-]{0,99}$`)

// stepName matches what self-tests and logs call a step that is no gate.
var stepName = regexp.MustCompile(`\.(precondition|preamble|discover)$|^report\.(merge|render)$`)

const mostRetries = 5

type checker struct {
	spec     Spec
	problems Faults
	clashes  map[string][]clash // by gate
}

func (c *checker) problem(path, message string) {
	c.problems = append(c.problems, Fault{path, message})
}

func check(spec Spec) Faults {
	c := &checker{spec: spec, clashes: map[string][]clash{}}
	if !filepath.IsAbs(spec.Root) {
		c.problem("root", "must be an absolute path")
	}
	if spec.Reports == "." || !filepath.IsLocal(spec.Reports) {
		c.problem("reports", fmt.Sprintf("%q is not a folder below the root", spec.Reports))
	}
	for i, g := range spec.Gates {
		at := fmt.Sprintf("gates[%d]", i)
		c.gate(at, g)
		c.evidence(at, g)
		c.findings(at, g)
		c.searches(at+".artifacts", g.Artifacts)
		c.searches(at+".outputs", g.Outputs)
		c.patterns(at+".inputs", g.Inputs)
		c.among(at, g, spec.Gates[:i])
		c.needs(at, g, spec.Gates[:i])
	}
	return c.problems
}

func (c *checker) gate(at string, g Gate) {
	if !gateName.MatchString(g.Name) {
		c.problem(at+".name", fmt.Sprintf("%q is not a valid name for a gate; "+
			"use up to 100 letters, digits, - and _, and dots after the first", g.Name))
	}
	if stepName.MatchString(g.Name) {
		c.problem(at+".name",
			fmt.Sprintf("%q is how a step is named, as in unit.preamble; call the gate something else", g.Name))
	}
	if g.Retries < 0 || g.Retries > mostRetries {
		c.problem(at+".retries", fmt.Sprintf("must be from 0 to %d", mostRetries))
	}
	if g.Command == nil {
		c.problem(at, "has nothing to run")
	}
	if g.Timeout < 0 {
		c.problem(at+".timeout", "must be above zero")
	}
	if g.Split == nil {
		return
	}
	if (len(g.Split.Files) == 0) == (g.Split.Discover == nil) {
		c.problem(at+".split", "takes exactly one of files and discover")
	}
	if g.Split.Timeout < 0 {
		c.problem(at+".split.timeout", "must be above zero")
	}
	c.searches(at+".split.files", g.Split.Files)
}

func (c *checker) evidence(at string, g Gate) {
	c.searches(at+".results_from", g.ResultsFrom)
	c.searches(at+".coverage_from", g.CoverageFrom)
	if g.Split != nil && len(g.ResultsFrom) > 0 {
		c.problem(at+".results_from",
			"does not go with split; each part writes its report to the folder in GATEHOUSE_RESULTS")
	}
	if g.JUnit != "" && (path.Base(g.JUnit) != g.JUnit || path.Ext(g.JUnit) != ".xml") {
		c.problem(at+".junit",
			fmt.Sprintf("%q must be a bare file name that ends in .xml; it is written in %s", g.JUnit, c.spec.Reports))
	}
	const noReports = "has no effect without reports to count; add results_from"
	reports := g.CountsTests()
	if g.MinTests < 0 {
		c.problem(at+".min_tests", "must not be negative")
	}
	if g.MinTests > 0 && !reports {
		c.problem(at+".min_tests", noReports)
	}
	if g.Reruns && !reports {
		c.problem(at+".reruns", noReports)
	}
}

func (c *checker) findings(at string, g Gate) {
	c.searches(at+".findings_from", g.FindingsFrom)
	if g.Split != nil && len(g.FindingsFrom) > 0 {
		c.problem(at+".findings_from",
			"does not go with split; each part writes its findings to the folder in GATEHOUSE_RESULTS")
	}
	switch {
	case g.FailOn == "":
	case !slices.Contains([]FailOn{FailOnError, FailOnWarning, FailOnChanged, FailOnNever}, g.FailOn):
		c.problem(at+".fail_on", fmt.Sprintf("%q is not one of error, warning, changed and never", g.FailOn))
	case len(g.FindingsFrom)+len(g.ResultsFrom) == 0 && g.Split == nil:
		c.problem(at+".fail_on", "has no effect without findings to read; add findings_from")
	}
}

// among checks a gate against those declared before it.
func (c *checker) among(at string, g Gate, earlier []Gate) {
	names := namesOf(earlier)
	if slices.Contains(names, g.Name) {
		c.problem(at+".name", fmt.Sprintf("another gate is already named %q", g.Name))
	}
	for i, need := range g.Needs {
		if !slices.Contains(names, need) {
			c.problem(fmt.Sprintf("%s.needs[%d]", at, i), fmt.Sprintf("%q is not an earlier gate; those are: %s",
				need, cmp.Or(strings.Join(names, ", "), "none")))
		}
	}
	for _, other := range earlier {
		if g.JUnit != "" && g.JUnit == other.JUnit {
			c.problem(at+".junit",
				fmt.Sprintf("%s already writes %s; give each gate a file of its own", other.Name, g.JUnit))
		}
	}
}

// searches checks patterns that are sought in the tree as it is while gatehouse writes to it.
func (c *checker) searches(at string, patterns []string) {
	c.patterns(at, patterns)
	for i, pattern := range patterns {
		base := workspace.Base(pattern)
		if base == c.spec.Reports || workspace.Within(base, path.Join(c.spec.Reports, defaultResults)) {
			c.problem(fmt.Sprintf("%s[%d]", at, i), fmt.Sprintf("%q is where gatehouse itself writes; "+
				"have the runner write to a folder outside it", pattern))
		}
	}
}

func (c *checker) patterns(at string, patterns []string) {
	includes := 0
	for i, written := range patterns {
		at := fmt.Sprintf("%s[%d]", at, i)
		pattern, excludes := strings.CutPrefix(written, "!")
		if !excludes {
			includes++
		}
		switch {
		case !filepath.IsLocal(pattern):
			c.problem(at, fmt.Sprintf("%q must be a path inside the root, and relative to it", pattern))
		case !doublestar.ValidatePattern(pattern):
			c.problem(at, fmt.Sprintf("%q is not a valid glob; look for an unclosed [ or {", pattern))
		}
	}
	if len(patterns) > 0 && includes == 0 {
		c.problem(at, "only excludes; add a folder, file or glob to search")
	}
}
