package trial

import (
	"cmp"
	"context"
	"errors"
	"io"
	"regexp"
	"slices"
	"sync/atomic"
	"time"

	"github.com/gatehouse-ci/gatehouse/gates"
	"github.com/gatehouse-ci/gatehouse/gates/report"
	"github.com/gatehouse-ci/gatehouse/internal/change"
	"github.com/gatehouse-ci/gatehouse/internal/manifest"
	"github.com/gatehouse-ci/gatehouse/internal/record"
	"github.com/gatehouse-ci/gatehouse/internal/workspace"
)

// A mutant may print floodTimes as much as the unmutated copy, and floodMore.
const (
	floodTimes = 10
	floodMore  = 16 << 20
)

// try returns what the gate says of a mutant. The first to be tried has the suite opened.
func (s *suite) try(ctx context.Context, worker int, m change.Mutant) (record.MutantOutcome, error) {
	s.opened.Do(func() { s.openErr = s.open(ctx, worker) })
	if isUnfit(s.openErr) {
		return record.NotTried, nil
	} else if s.openErr != nil {
		return "", s.openErr
	}
	file := s.localName(m)
	s.mu.Lock()
	reaches, known := s.reaches[file]
	s.mu.Unlock()
	if known && !reaches {
		return record.Unreached, nil
	}
	outcome, err := s.runMutant(ctx, worker, m)
	if err != nil || known || outcome != record.Survived {
		return outcome, err
	}
	// A survivor says nothing unless the tests run this copy of its file.
	if reaches, err = s.seesBroken(ctx, worker, []string{file}); err != nil {
		return "", err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.reaches[file] = reaches; !reaches {
		return record.Unreached, nil
	}
	return record.Survived, nil
}

// runMutant runs the change's own tests and, unless those settle it, the whole gate.
func (s *suite) runMutant(ctx context.Context, worker int, m change.Mutant) (record.MutantOutcome, error) {
	r := run{edits: []workspace.Edit{workspace.Rewrite(m.File, func(_ context.Context, text string) (string, error) {
		return string(m.Apply([]byte(text))), nil
	})}}
	if s.first != nil {
		r.Args = s.first
		own, err := s.runEdited(ctx, worker, r)
		if outcome := s.outcomeOf(own, nil); err != nil || outcome != record.Survived {
			return outcome, err
		}
	}
	r.Args = nil
	all, err := s.runEdited(ctx, worker, r)
	return s.outcomeOf(all, s.steady), err
}

// A boundedResult is that of a run with limits.
type boundedResult struct {
	result
	overran bool
	printed int64
}

var errOverran = errors.New("it overran")

// runEdited runs the suite on a worker's tree, which is first put back and then edited.
func (s *suite) runEdited(ctx context.Context, worker int, r run) (boundedResult, error) {
	twin, err := s.twinOf(worker)
	if err != nil {
		return boundedResult{}, err
	}
	reset := func(ctx context.Context, c *workspace.Copy) error { return c.Reset(ctx, s.original) }
	edits := append([]workspace.Edit{reset}, r.edits...)
	if len(manifest.Caches(s.spec)) > 0 { // one may hold the build of an earlier mutant
		edits = append(edits, workspace.Touch(s.files))
	}
	for _, edit := range edits {
		if err := edit(ctx, twin); err != nil {
			return boundedResult{}, err
		}
	}
	bounded, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	output := &meter{stop: stop}
	if s.limit > 0 {
		output.most = floodTimes*s.printed + floodMore
		defer time.AfterFunc(s.limit, func() { stop(errOverran) }).Stop()
	}
	r.gate, r.Jobs, r.Share, r.Log = s.gate, 1, s.Share, func(string) io.WriteCloser { return output }
	spec := s.spec
	spec.Gates = slices.Clone(spec.Gates)
	ran, err := s.runIn(bounded, twin, spec, r)
	if errors.Is(context.Cause(bounded), errOverran) {
		return boundedResult{overran: true}, ctx.Err()
	}
	return boundedResult{result: ran, printed: output.size.Load()}, cmp.Or(ctx.Err(), err)
}

func (s *suite) twinOf(worker int) (_ *workspace.Copy, err error) {
	if s.twins[worker] == nil {
		s.twins[worker], err = s.Executor.Twin(s.original)
	}
	return s.twins[worker], err
}

// A meter counts what a run prints, and stops it past a limit, if there is one.
type meter struct {
	size atomic.Int64
	most int64
	stop context.CancelCauseFunc
}

func (m *meter) Write(p []byte) (int, error) {
	if size := m.size.Add(int64(len(p))); m.most > 0 && size > m.most {
		m.stop(errOverran)
	}
	return len(p), nil
}

func (m *meter) Close() error { return nil }

// outcomeOf says what a run shows of its mutant. To survive, it has to pass each of the wanted tests.
func (s *suite) outcomeOf(r boundedResult, wanted change.States) record.MutantOutcome {
	if r.overran || r.Reason == gates.ReasonTimeout || r.Reason == gates.ReasonOutOfMemory {
		return record.TimedOut
	}
	outcome := record.Survived
	for _, c := range r.redTests() {
		switch {
		case !s.steady[c.key]:
		case overran(c.Case):
			outcome = outcome.With(record.TimedOut)
		case change.LacksName(c.Case):
			outcome = outcome.With(record.NotBuilt)
		default:
			return record.Killed
		}
	}
	states := r.states()
	for id := range wanted {
		if !states[id] {
			return outcome.With(record.NotBuilt)
		}
	}
	if !r.isWhole() {
		return outcome.With(record.NotBuilt)
	}
	return outcome
}

// runnerLimit matches how runners and languages say that a test took too long, or too much memory.
var runnerLimit = regexp.MustCompile(`^(?:(?:java\.lang\.OutOf)?MemoryError|Failed: Timeout` +
	`|(?:Error: )?(?:thrown: "Exceeded timeout of|Timeout of \d+ms))`)

func overran(c report.Case) bool {
	return c.State == report.TimeoutError ||
		slices.ContainsFunc(c.Issues, func(issue report.Issue) bool { return runnerLimit.MatchString(issue.Message) })
}
