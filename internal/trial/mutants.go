package trial

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/gatehouse-ci/gatehouse/gates"
	"github.com/gatehouse-ci/gatehouse/internal/change"
	"github.com/gatehouse-ci/gatehouse/internal/manifest"
	"github.com/gatehouse-ci/gatehouse/internal/manifest/command"
	"github.com/gatehouse-ci/gatehouse/internal/record"
	"github.com/gatehouse-ci/gatehouse/internal/textfmt"
	"github.com/gatehouse-ci/gatehouse/internal/workspace"
)

// A mutation is one job's run of the mutants of a change.
type mutation struct {
	Job
	mutants []change.Mutant
	// suites has the gates that run mutants, and outcomes has "" for a mutant whose line ran in none.
	suites   []*suite
	outcomes []record.MutantOutcome
}

// Mutate tries the change's mutants in the gates that gave these rows, each until a gate kills it or the time is up.
func (t Job) Mutate(ctx context.Context, rows []gates.Result) *record.MutantRun {
	bounded, cancel := context.WithTimeout(ctx, t.Manifest.Change.Mutate)
	defer cancel()
	m := t.newMutation(ctx, rows)
	run := &record.MutantRun{Mutants: []record.Mutant{}}
	if err := m.tryAll(bounded); err != nil && bounded.Err() == nil {
		run.Failure = strings.TrimSuffix(textfmt.Line(err.Error(), 300), ".")
	}
	for _, s := range m.suites {
		s.close()
		if isUnfit(s.openErr) {
			run.Review = append(run.Review, record.ReviewItem{Kind: record.NotCompared, Gate: s.gate.Name,
				Message: fmt.Sprintf("This gate could try no mutant, so none is known to survive: %v.", s.openErr)})
		}
	}
	for i, mutant := range m.mutants {
		if m.outcomes[i] != "" {
			run.Mutants = append(run.Mutants, record.Mutant{
				File: mutant.File, Line: mutant.Line, Outcome: m.outcomes[i],
				From: strings.TrimSpace(mutant.From), To: strings.TrimSpace(mutant.To),
			})
		}
	}
	return run
}

func (t Job) newMutation(ctx context.Context, rows []gates.Result) *mutation {
	m := &mutation{Job: t, mutants: t.Change.Mutants(ctx, t.Scopes)}
	m.outcomes = make([]record.MutantOutcome, len(m.mutants))
	var files []string
	for _, mutant := range m.mutants {
		files = append(files, t.localName(mutant))
	}
	files = slices.Compact(slices.Sorted(slices.Values(files)))
	for _, g := range t.Plan.Spec().Gates {
		at := slices.IndexFunc(rows, func(row gates.Result) bool { return row.Name == g.Name })
		if at < 0 || !manifest.RunsMutants(g) {
			continue
		}
		s := &suite{Job: t, gate: g, today: rows[at], files: files, ran: t.Change.RanIn(rows[at], m.mutants)}
		s.twins, s.reaches = make([]*workspace.Copy, max(t.Jobs, 1)), map[string]bool{}
		m.suites = append(m.suites, s)
		for i, ran := range s.ran {
			if ran {
				m.outcomes[i] = record.NotTried
			}
		}
	}
	return m
}

// localName returns the path of a mutant's file from the root.
func (t Job) localName(m change.Mutant) string {
	name, _ := change.Scope{Dir: t.Change.Dir}.Local(m.File)
	return name
}

func (m *mutation) tryAll(ctx context.Context) error {
	due := m.withOutcome(record.NotTried)
	if len(due) == 0 {
		return nil
	}
	event := gates.Event{Gate: record.ChangeRow, Trial: textfmt.Count(len(due), "mutant"), Parts: len(due)}
	event.Until, _ = ctx.Deadline()
	m.Progress(event)
	event.Done = true
	defer m.Progress(event)
	step := event
	step.Part = "mutant"
	if err := m.tryEach(ctx, due, func() { m.Progress(step) }); err != nil {
		return err
	}
	return m.tryEach(ctx, m.decidingKills(), func() {})
}

func (m *mutation) withOutcome(outcome record.MutantOutcome) (found []int) {
	for i := range m.mutants {
		if m.outcomes[i] == outcome {
			found = append(found, i)
		}
	}
	return found
}

// decidingKills returns the one or two kills that alone keep a file from being red, since they may be chance.
func (m *mutation) decidingKills() []int {
	survived, killed := map[string]int{}, map[string]int{}
	for _, i := range m.withOutcome(record.Survived) {
		survived[m.mutants[i].File]++
	}
	kills := m.withOutcome(record.Killed)
	for _, i := range kills {
		killed[m.mutants[i].File]++
	}
	return slices.DeleteFunc(kills, func(i int) bool {
		file := m.mutants[i].File
		return killed[file] > 2 || survived[file]+killed[file] < change.LeastUnnoticed
	})
}

// tryEach gives each of some mutants its outcome, several at once if that is safe.
func (m *mutation) tryEach(ctx context.Context, due []int, done func()) error {
	next := make(chan int, len(due))
	for _, i := range due {
		next <- i
	}
	close(next)
	errs := make([]error, min(m.width(), len(due)))
	var workers sync.WaitGroup
	for n := range errs {
		workers.Go(func() {
			for i := range next {
				outcome, err := m.try(ctx, n, i)
				if err != nil {
					errs[n] = err
					return
				}
				m.outcomes[i] = outcome
				done()
			}
		})
	}
	workers.Wait()
	return errors.Join(errs...)
}

// try has a worker take a mutant through the gates in which its line ran, until one kills it.
func (m *mutation) try(ctx context.Context, worker, i int) (outcome record.MutantOutcome, _ error) {
	for _, s := range m.suites {
		if !s.ran[i] || outcome == record.Killed {
			continue
		}
		found, err := s.try(ctx, worker, m.mutants[i])
		if err != nil {
			return "", err
		}
		outcome = outcome.With(found)
	}
	return outcome, nil
}

// sharedSafely matches the usual caches of downloads, and of builds that go by content.
var sharedSafely = regexp.MustCompile(`/(?:\.cache|go)$` +
	`|/(?:go-build|pkg/mod|pip|uv|yarn|ccache|\.m2|\.npm|\.yarn|\.gradle|\.nuget|\.cargo/registry)(?:/|$)`)

// width returns how many mutants may run at once. They share caches, so a build folder in one allows only one.
func (m *mutation) width() int {
	for _, s := range m.suites {
		mayHoldBuild := func(c command.Cache) bool { return !sharedSafely.MatchString(c.Path) }
		if slices.ContainsFunc(cachesOf(m.planOf(s.gate)), mayHoldBuild) {
			return 1
		}
	}
	return max(m.Jobs, 1)
}

func cachesOf(spec gates.Spec) (caches []command.Cache) {
	for _, step := range manifest.Steps(spec) {
		if c, contained := step.(*command.Container); contained {
			caches = append(caches, c.Caches...)
		}
	}
	return caches
}
