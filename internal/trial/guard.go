package trial

import (
	"context"
	"io"
	"slices"
	"strings"

	"github.com/gatehouse-ci/gatehouse/gates"
	"github.com/gatehouse-ci/gatehouse/gates/report"
	"github.com/gatehouse-ci/gatehouse/internal/change"
	"github.com/gatehouse-ci/gatehouse/internal/manifest/command"
	"github.com/gatehouse-ci/gatehouse/internal/record"
	"github.com/gatehouse-ci/gatehouse/internal/textfmt"
)

// Trials runs the base's checks on the new code. What they find there, the change has hidden from today's gates.
type Trials struct {
	Job
	// Base is the base's plan, and Skipped names today's gates with tests that are left out.
	Base    *gates.Plan
	Skipped []string
	// BaseTests returns the base's tests of some of its gates.
	BaseTests func(ctx context.Context, names []string) []record.GateTests
	// OnBase is [gates.Change.OnBase] for a plan's gate, with the base's own settings files.
	OnBase func(ctx context.Context, plan *gates.Plan, gate string, of []report.Finding, log io.Writer) ([]bool, error)

	hunks []change.Hunk
	// own names the job's gates.
	own []string
	// unedited holds the results of today's gates on a copy with no edit.
	unedited map[string]gates.Result
}

// Run makes the trials that are due for a job's gates, which have ended with these rows.
// A gate that did not pass is not tried, and gets an empty entry.
func (t *Trials) Run(ctx context.Context, names []string, rowOf func(string) (gates.Result, bool)) []record.Trial {
	var all []record.Trial
	t.hunks, t.own, t.unedited = t.Change.HunksOf(t.Scopes), names, map[string]gates.Result{}
	if len(t.hunks) == 0 {
		return nil
	}
	for _, g := range t.triedGates() {
		if !slices.Contains(names, g.Name) {
			continue
		}
		today, ran := rowOf(g.Name) // a shard has no row of a gate whose parts all fell to others
		former := t.formerOf(ctx, g, today)
		for _, try := range []trial{t.oldTests(g, former, today), t.oldSettings(g, former, today)} {
			if try == nil {
				continue
			}
			outcome := record.Trial{Gate: g.Name}
			if !ran || today.Verdict == gates.Passed {
				if err := try(ctx, &outcome); err != nil {
					outcome.Failure = strings.TrimSuffix(textfmt.Line(err.Error(), 300), ".")
				}
			}
			all = append(all, outcome)
		}
	}
	return all
}

// formerOf returns what a gate was on the base, or nil. Where the manifests do not show that,
// it is a gate that is gone, and whose tests this one took over.
func (t *Trials) formerOf(ctx context.Context, g gates.Gate, today gates.Result) *gates.Gate {
	base, names := t.Base.Spec().Gates, t.Manifest.Plan.Names()
	if old, found := change.FormerOf(g, t.Manifest.Plan.Spec().Gates, base); found {
		return &old
	}
	if !g.CountsTests() {
		return nil
	}
	ran := countByIdentity(report.IDs(today.Cases))
	for _, tests := range t.baseTestsOf(ctx, func(old gates.Gate) bool { return !slices.Contains(names, old.Name) }) {
		if slices.ContainsFunc(tests.Ran, func(id string) bool { return ran[report.Identity(id)] > 0 }) {
			return &base[slices.IndexFunc(base, func(old gates.Gate) bool { return old.Name == tests.Gate })]
		}
	}
	return nil
}

// A trial notes what it finds. Its error is a failure of git, the disk or the engine. It is nil where none is due.
type trial func(context.Context, *record.Trial) error

// triedGates returns the gates that can be run again to no harm.
func (t *Trials) triedGates() []gates.Gate {
	return slices.DeleteFunc(t.Plan.Spec().Gates, func(g gates.Gate) bool {
		return g.Optional || !g.CountsTests() && len(g.FindingsFrom) == 0 && !command.IsClosed(g.Command)
	})
}

// cellsBefore returns the cells of a gate's matrix that come before it. The first is tried for all that are like it.
func (t *Trials) cellsBefore(g gates.Gate) (cells []gates.Gate) {
	if g.Cell == nil {
		return nil
	}
	for _, other := range t.triedGates() {
		if other.Name == g.Name {
			break
		}
		if other.Cell != nil && other.Cell.Gate == g.Cell.Gate {
			cells = append(cells, other)
		}
	}
	return cells
}
