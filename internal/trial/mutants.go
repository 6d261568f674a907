package trial

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/gatehouse-ci/gatehouse/gates"
	"github.com/gatehouse-ci/gatehouse/internal/change"
	"github.com/gatehouse-ci/gatehouse/internal/manifest"
	"github.com/gatehouse-ci/gatehouse/internal/record"
	"github.com/gatehouse-ci/gatehouse/internal/textfmt"
)

// A mutation is one job's run of the mutants of a change.
type mutation struct {
	Job
	mutants []change.Mutant
	// outcomes has "" for a mutant that no gate has had to try yet.
	outcomes []record.MutantOutcome
	review   []record.ReviewItem
}

// Mutate tries the change's mutants in the gates that gave these rows, each until a gate kills it or the time is up.
func (t Job) Mutate(ctx context.Context, rows []gates.Result) *record.MutantRun {
	bounded, cancel := context.WithTimeout(ctx, t.Manifest.Change.Mutate)
	defer cancel()
	m := &mutation{Job: t, mutants: t.Change.Mutants(ctx, t.Scopes)}
	m.outcomes = make([]record.MutantOutcome, len(m.mutants))
	run := &record.MutantRun{Mutants: []record.Mutant{}}
	for _, g := range t.Plan.Spec().Gates {
		at := slices.IndexFunc(rows, func(row gates.Result) bool { return row.Name == g.Name })
		if at < 0 || !manifest.RunsMutants(g) {
			continue
		}
		if err := m.inGate(bounded, g, rows[at]); err != nil && bounded.Err() == nil {
			run.Failure = strings.TrimSuffix(textfmt.Line(err.Error(), 300), ".")
			break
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
	run.Review = m.review
	return run
}

// inGate tries the mutants whose lines ran in a gate, and that no other has killed.
func (m *mutation) inGate(ctx context.Context, g gates.Gate, row gates.Result) error {
	var due []int
	var files []string
	for i, ran := range m.Change.RanIn(row, m.mutants) {
		if ran && m.outcomes[i] != record.Killed {
			due, files = append(due, i), append(files, m.mutants[i].File)
		}
	}
	if len(due) == 0 {
		return nil
	}
	slices.Sort(files)
	found := slices.Repeat([]record.MutantOutcome{record.NotTried}, len(due))
	err := ctx.Err()
	if err == nil {
		err = m.tryAll(ctx, &suite{Job: m.Job, gate: g, today: row, files: slices.Compact(files)}, due, found)
	}
	if why, cannot := errors.AsType[unfit](err); cannot {
		m.review = append(m.review, record.ReviewItem{
			Kind: record.NotCompared, Gate: g.Name, Message: fmt.Sprintf("No mutant could be tried, since %s.", why),
		})
		found, err = slices.Repeat([]record.MutantOutcome{record.NotTried}, len(due)), nil
	}
	for k, i := range due {
		m.outcomes[i] = m.outcomes[i].With(found[k])
	}
	return err
}

// An unfit error says why a gate cannot tell anything about mutants.
type unfit string

func (u unfit) Error() string { return string(u) }

// tryAll puts in found the outcome of each mutant that it reaches.
func (m *mutation) tryAll(ctx context.Context, s *suite, due []int, found []record.MutantOutcome) error {
	event := gates.Event{Gate: s.gate.Name, Trial: textfmt.Count(len(due), "mutant"), Parts: len(due)}
	event.Until, _ = ctx.Deadline()
	m.Progress(event)
	event.Done = true
	defer m.Progress(event)
	defer s.close()
	if err := s.open(ctx); err != nil {
		return err
	}
	next := make(chan int, len(due))
	for k := range due {
		next <- k
	}
	close(next)
	errs := make([]error, min(s.width(), len(due)))
	var workers sync.WaitGroup
	for n := range errs {
		w, err := s.worker(n)
		if errs[n] = err; err != nil {
			continue
		}
		workers.Go(func() {
			for k := range next {
				outcome, err := s.try(ctx, w, m.mutants[due[k]])
				if errs[n] = err; err != nil {
					return
				}
				step := event
				found[k], step.Part = outcome, fmt.Sprint(k)
				m.Progress(step)
			}
		})
	}
	workers.Wait()
	return errors.Join(errs...)
}
