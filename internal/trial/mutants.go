package trial

import (
	"context"
	"errors"
	"regexp"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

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
	suites []*suite

	mu       sync.Mutex
	outcomes []record.MutantOutcome
	// confirmed holds the files with a kill that was made twice, or is being tried again.
	confirmed map[string]bool
}

// Mutate tries the change's mutants in the gates that gave these rows, each until a gate kills it or the time is up.
func (t Job) Mutate(ctx context.Context, rows []gates.Result) *record.MutantRun {
	bounded, cancel := context.WithTimeout(ctx, t.Manifest.Change.Mutate)
	defer cancel()
	m := t.newMutation(ctx, rows)
	run := &record.MutantRun{Mutants: []record.Mutant{}}
	err := m.tryAll(bounded)
	if ctx.Err() != nil {
		err = errors.New("the run itself was ended")
	}
	if err != nil {
		run.Failure = strings.TrimSuffix(textfmt.Line(err.Error(), 300), ".")
	}
	run.OutOfTime = bounded.Err() != nil
	for _, s := range m.suites {
		s.close()
		run.Review = append(run.Review, s.review()...)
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
	m := &mutation{Job: t, mutants: t.Change.Mutants(ctx, t.Scopes), confirmed: map[string]bool{}}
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

// tryAll gives the mutants their outcomes until ctx ends, several at once if that is safe.
// Its error is that of git, the disk or the engine.
func (m *mutation) tryAll(ctx context.Context) error {
	due := make(chan int, len(m.mutants))
	for i, outcome := range m.outcomes {
		if outcome == record.NotTried {
			due <- i
		}
	}
	close(due)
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

	workers, ctx := errgroup.WithContext(ctx)
	for n := range min(m.width(), len(due)) {
		workers.Go(func() error {
			for i := range due {
				if err := m.settle(ctx, n, i); ctx.Err() != nil {
					break
				} else if err != nil {
					return err
				}
				m.Progress(step)
			}
			return nil
		})
	}
	return workers.Wait()
}

// settle tries a mutant, and then once more each kill that its outcome puts in doubt.
func (m *mutation) settle(ctx context.Context, worker, i int) error {
	outcome, err := m.try(ctx, worker, i)
	for err == nil {
		var doubtful bool
		if i, doubtful = m.note(i, outcome); !doubtful {
			break
		}
		// Only a pass of all the tests overturns a kill.
		if outcome, err = m.try(ctx, worker, i); outcome != record.Survived && outcome != record.Unreached {
			break
		}
	}
	return err
}

// note sets a mutant's outcome. It returns a kill to try again if one or two, which may be chance,
// are all that its file has against its survivors.
func (m *mutation) note(i int, outcome record.MutantOutcome) (kill int, doubtful bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	file := m.mutants[i].File
	if m.outcomes[i] == record.Killed { // it is overturned
		delete(m.confirmed, file)
	}
	m.outcomes[i] = outcome
	having := map[record.MutantOutcome][]int{}
	for j, other := range m.mutants {
		if other.File == file {
			having[m.outcomes[j]] = append(having[m.outcomes[j]], j)
		}
	}
	kills := having[record.Killed]
	if m.confirmed[file] || len(kills) == 0 || len(kills) > 2 || len(having[record.Survived]) == 0 {
		return 0, false
	}
	m.confirmed[file] = true
	return kills[0], true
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
	`|/(?:go-build|pkg/mod|pip|uv|pypoetry|pnpm|ccache|\.?yarn|\.m2|\.npm|\.gradle|\.nuget|\.?cargo/(?:registry|git))` +
	`(?:/|$)`)

// width returns how many mutants may run at once. They share caches, so a build folder in one allows only one.
func (m *mutation) width() int {
	for _, s := range m.suites {
		mayHoldBuild := func(c command.Cache) bool { return !sharedSafely.MatchString(c.Path) }
		if slices.ContainsFunc(manifest.Caches(m.planOf(s.gate)), mayHoldBuild) {
			return 1
		}
	}
	return max(m.Jobs, 1)
}
