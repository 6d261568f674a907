package gates

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"time"
)

const (
	defaultReports     = "tests/reports"
	defaultResults     = "allure-results"
	defaultTimeout     = 60 * time.Minute
	defaultPartTimeout = 300 * time.Second
)

// A Command is something that a [Runner] can run. It describes itself in one line.
type Command interface{ fmt.Stringer }

// A Gate is one suite of tests, or any other check, with what it takes to run it.
// Paths are relative to the root, with forward slashes.
type Gate struct {
	Name string
	// Precondition says whether the gate may run at all, and Preamble prepares for it. Either may be nil.
	Precondition, Preamble Command
	Command                Command
	// Inputs, if set, lists the only files that the gate may read, as ResultsFrom does. It then runs in a copy
	// that holds those, and a pass of it can be reused.
	Inputs []string
	// ResultsFrom lists the folders, files and globs where the runner writes. Each must yield evidence.
	// An entry that starts with ! excludes.
	ResultsFrom []string
	// JUnit names a report that the runner is told to write in the reports folder.
	JUnit string
	// MinTests is the fewest executed cases that may pass.
	MinTests int
	// MaySkipAll lets the gate pass though every test was skipped.
	MaySkipAll bool
	// FindingsFrom lists where a linter writes SARIF or Checkstyle XML, as ResultsFrom does for tests.
	// The entry [Stdout] stands for what the runner prints.
	FindingsFrom []string
	// FailOn says which findings make the gate red. The default is [FailOnError].
	FailOn FailOn
	// CoverageFrom lists where the runner writes coverage reports, as ResultsFrom does for tests.
	// For a split gate, the entries start at each part's [Step.Results].
	CoverageFrom []string
	// Artifacts lists the files to keep whatever the verdict, as ResultsFrom does. They are never evidence.
	Artifacts []string
	// Outputs lists the files that a pass hands to the gates that need this one, directly or not.
	Outputs []string
	// Optional keeps the gate's verdict out of the run's.
	Optional bool
	// UsesBase says that a step is given the base's commit, and HasSecrets that one is given a secret.
	UsesBase, HasSecrets bool
	// Retries is how many more times the runner, or a part, is run after failing tests or a nonzero exit.
	Retries int
	// Reruns says that the runner repeats failed tests, so that the last attempt decides.
	Reruns bool
	// Args says that the gate takes [Options.Args].
	Args bool
	// Timeout bounds the runner and each hook, from its own start. The default is an hour.
	Timeout time.Duration
	// Needs names earlier gates that must have passed.
	Needs []string
	Split *Split
	// Cell is set if the gate is one cell of a matrix.
	Cell *Cell
	// Former, if set, is the gate as it was before a change. The result names reports that only it would read.
	Former *Gate

	// reachesCopy is true if the gate has inputs, or one that has needs it, directly or not.
	reachesCopy bool
}

// CountsTests reports whether the gate is asked for reports of tests.
func (g Gate) CountsTests() bool { return len(g.ResultsFrom) > 0 || g.JUnit != "" || g.Split != nil }

// GivesTests reports whether the gate has tests that a change is judged by.
func (g Gate) GivesTests() bool { return g.CountsTests() && !g.Optional }

// NeedsBase reports whether the gate's verdict depends on the base.
func (g Gate) NeedsBase() bool { return g.FailOn == FailOnChanged || g.UsesBase }

// Writes lists the places that the gate says it writes to, key by key.
func (g Gate) Writes() [][]string {
	if g.Split != nil { // its reports go to the parts' own folders
		return [][]string{g.Artifacts, g.Outputs}
	}
	return [][]string{g.ResultsFrom, g.findingsFiles(), g.CoverageFrom, g.Artifacts, g.Outputs}
}

// commandOf returns the command of one of the gate's steps, or nil if it has no such step.
func (g Gate) commandOf(role Role) Command {
	switch {
	case role == RolePrecondition:
		return g.Precondition
	case role == RolePreamble:
		return g.Preamble
	case role == RoleRunner:
		return g.Command
	case g.Split != nil:
		return g.Split.Discover
	}
	return nil
}

// A Cell is one combination of the values of a matrix.
type Cell struct {
	// Gate is the name that all the cells share, and Keys are the keys of Values in their written order.
	Gate   string
	Keys   []string
	Values map[string]string
}

// FailOn is the mildest finding that makes a gate red.
type FailOn string

// The choices.
const (
	FailOnError   FailOn = "error"
	FailOnWarning FailOn = "warning"
	FailOnChanged FailOn = "changed" // an error or a warning that is new, by [Options.Change]
	FailOnNever   FailOn = "never"
)

// A Split divides a gate into parts that run apart. It has Files or Discover.
type Split struct {
	// Files makes a part of each file that the patterns find.
	Files []string
	// Discover prints one part's id on each line.
	Discover Command
	// Timeout bounds each part. The default is five minutes, or the gate's Timeout if that is less.
	Timeout time.Duration
}

// A Spec is a plan before it is checked.
type Spec struct {
	// Root is the absolute path of the project's folder.
	Root string
	// Reports is the folder below the root that the caller writes to, and is never searched for evidence.
	// The default is tests/reports.
	Reports string
	// Precondition, if it fails, holds back every gate.
	Precondition Command
	Gates        []Gate
}

// A Plan is a [Spec] that holds no contradiction.
type Plan struct{ spec Spec }

// NewPlan checks a spec and fills in its defaults. The error is a [Faults] that lists everything wrong.
func NewPlan(spec Spec) (*Plan, error) {
	spec = spec.clone()
	spec.Reports = path.Clean(cmp.Or(spec.Reports, defaultReports))
	reaching := map[string]bool{}
	for _, g := range withNeeds(spec.Gates, func(g Gate) bool { return len(g.Inputs) > 0 }) {
		reaching[g.Name] = true
	}
	for i := range spec.Gates {
		g := &spec.Gates[i]
		g.reachesCopy = reaching[g.Name]
		g.Timeout = cmp.Or(g.Timeout, defaultTimeout)
		if g.Split != nil {
			g.Split.Timeout = cmp.Or(g.Split.Timeout, min(defaultPartTimeout, g.Timeout))
		}
	}
	if problems := check(spec); len(problems) > 0 {
		return nil, problems
	}
	return &Plan{spec}, nil
}

// Spec returns what the plan was made from, with the defaults filled in.
func (p *Plan) Spec() Spec { return p.spec.clone() }

// Names lists the plan's gates.
func (p *Plan) Names() []string { return namesOf(p.spec.Gates) }

// clone returns a spec that shares nothing with s but its commands.
func (s Spec) clone() Spec {
	s.Gates = slices.Clone(s.Gates)
	for i := range s.Gates {
		g := &s.Gates[i]
		for _, list := range []*[]string{
			&g.Inputs, &g.ResultsFrom, &g.FindingsFrom, &g.CoverageFrom, &g.Artifacts, &g.Outputs, &g.Needs,
		} {
			*list = slices.Clone(*list)
		}
		if g.Split != nil {
			g.Split = &Split{slices.Clone(g.Split.Files), g.Split.Discover, g.Split.Timeout}
		}
		if g.Cell != nil {
			g.Cell = &Cell{g.Cell.Gate, slices.Clone(g.Cell.Keys), maps.Clone(g.Cell.Values)}
		}
	}
	return s
}

// WithFormer returns the plan with [Gate.Former] set, by the gates' names.
func (p *Plan) WithFormer(formers map[string]*Gate) *Plan {
	spec := p.Spec()
	for i, g := range spec.Gates {
		spec.Gates[i].Former = formers[g.Name]
	}
	return &Plan{spec}
}

func namesOf(gates []Gate) []string {
	names := make([]string, len(gates))
	for i, g := range gates {
		names[i] = g.Name
	}
	return names
}
