package change

import (
	"cmp"
	"fmt"
	"path"
	"path/filepath"
	"slices"

	"github.com/gatehouse-ci/gatehouse/gates"
	"github.com/gatehouse-ci/gatehouse/internal/git"
	"github.com/gatehouse-ci/gatehouse/internal/manifest"
	"github.com/gatehouse-ci/gatehouse/internal/record"
	"github.com/gatehouse-ci/gatehouse/internal/textfmt"
)

// Facts is all that the verdict on a change rests on.
type Facts struct {
	// Change is nil if NoBase says why there is none.
	Change *Change
	NoBase *NoBaseError
	// Manifest has no Change section if only the base's manifest asks for the guard.
	Manifest *manifest.Manifest
	// Rows holds the results of the gates.
	Rows []gates.Result
	// Skip names the gates that the call was told to leave out.
	Skip []string
	// Files lists the repository's files.
	Files []string
	// Guard is nil if the guard is off.
	Guard *Guard
	// MutantRuns has what each job found, if the manifest asks for mutants.
	MutantRuns []record.MutantRun
	// Messages are those of the change's commits, if there may be something to accept.
	Messages []git.Message
	// AfterReview is as in [Event]. What a commit could accept is then only a warning.
	AfterReview bool
}

func (f Facts) scope() Scope { return ScopeOf(f.Change, f.Manifest) }

func (f Facts) scopes() Scopes { return ScopesOf(f.Change, f.Manifest, f.Guard.Manifest, f.Guard.Dir) }

// WithoutSay returns the gates that give nothing to the change: the optional ones, and those that skip leaves out.
func WithoutSay(m *manifest.Manifest, skip []string) map[string]bool {
	names := map[string]bool{}
	plan, skipped := m.Plan.Without(skip)
	for _, row := range skipped {
		names[row.Name] = true
	}
	for _, g := range filter(plan.Spec().Gates, func(g gates.Gate) bool { return g.Optional }) {
		names[g.Name] = true
	}
	return names
}

// PathOf returns the path of a manifest in the change's folder.
func (c *Change) PathOf(m *manifest.Manifest) string { return path.Join(c.Dir, filepath.Base(m.Path)) }

// ScopeOf returns what a manifest calls code and tests.
func ScopeOf(c *Change, m *manifest.Manifest) Scope {
	if m.Change == nil {
		return Scope{Dir: c.Dir}
	}
	return Scope{c.Dir, m.Change.Code, m.Change.Tests}
}

// Record returns what any run knows of a change before it is judged. With no change, it has no base.
func (c *Change) Record() *record.Change {
	c = cmp.Or(c, new(Change))
	return &record.Change{Base: c.Base, Files: len(c.Files), Weakened: []record.Weakening{},
		Review:          []record.ReviewItem{},
		ChangedCoverage: record.ChangedCoverage{Missed: []record.LineRange{}, Unmeasured: []string{}}}
}

// Judge returns the ruling of each rule that applies to a change, for [gates.JudgeCheck], and the detail behind them.
func Judge(f Facts) (rulings []gates.Ruling, _ *record.Change) {
	if f.Change == nil {
		ruling := gates.Ruling{Verdict: gates.Failed, Reason: gates.ReasonNoBase}
		if ruling.Message = fmt.Sprintf("The change cannot be judged: %v.", f.NoBase); f.NoBase.Failed {
			ruling.Reason = gates.ReasonNotCompared
		}
		return []gates.Ruling{ruling}, nil
	}
	rec, asked := f.Change.Record(), f.Manifest.Change
	rec.Review = append(rec.Review, NotCompared(f.Rows)...)
	if asked != nil && len(f.Manifest.CoverageGates()) > 0 {
		rulings = append(rulings, coverage(f, rec))
	}
	if asked != nil && asked.MinCoverage != nil && !slices.ContainsFunc(f.Files, f.scope().IsCode) {
		rulings = append(rulings, gates.Ruling{Verdict: gates.Failed, Reason: gates.ReasonCoverage,
			Message: "No file is in change.code and outside change.tests, " +
				"so min_coverage could never fail; check those paths."})
	}
	if f.Guard != nil {
		rulings = append(rulings, guard(f, rec))
	}
	if f.Manifest.Mutates() {
		rulings = append(rulings, judgeMutants(f, rec))
	}
	if len(rulings) == 0 {
		rulings = []gates.Ruling{{Verdict: gates.Passed, Message: textfmt.Count(rec.Files, "file") +
			" changed. Nothing was checked; guard and min_coverage ask for that."}}
	}
	sortReview(rec.Review)
	for i := range rulings {
		rulings[i].Complete = rulings[i].Verdict != gates.NotRun && rulings[i].Reason != gates.ReasonNotCompared
	}
	last := &rulings[len(rulings)-1]
	if _, skipped := f.Manifest.Plan.Without(f.Skip); len(skipped) > 0 {
		names := make([]string, len(skipped))
		for i, row := range skipped {
			names[i] = row.Name
		}
		last.Message += fmt.Sprintf(" It was judged without what was skipped (%s).", textfmt.List(names, 5, ", "))
	}
	last.Warnings = slices.Concat(last.Warnings, unmatchedWarnings(f), unseenWarnings(f))
	return rulings, rec
}

// sortReview puts first what a reviewer most needs to know.
func sortReview(items []record.ReviewItem) {
	order := []record.ReviewKind{
		record.Behaviour, record.Suppression, record.ExpectedFailure, record.NotMeasured, record.NotCompared,
	}
	slices.SortStableFunc(items, func(a, b record.ReviewItem) int {
		return slices.Index(order, a.Kind) - slices.Index(order, b.Kind)
	})
}
