package pipeline_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/gatehouse-ci/gatehouse/gates"
	"github.com/gatehouse-ci/gatehouse/internal/record"
	"github.com/gatehouse-ci/gatehouse/internal/testbed"
)

// A trial is one fault in one job. run returns the record that has the last word, or nil for an error.
type trial struct {
	job string
	fault
	run func(*fault) *record.Record
}

func TestARedChangeStaysRedThroughAFailure(t *testing.T) {
	testbed.Slow(t, "it runs each change once for each failure")
	testbed.Examples(t, deals(edits, 1), func(t *testing.T, deal []*scenario) {
		deal = slices.DeleteFunc(deal, func(s *scenario) bool { return s.want().verdict == gates.Passed })
		stride := 1
		if !testbed.Searching() { // a change has hundreds of trials, and each is a whole run
			deal = slices.DeleteFunc(deal, func(s *scenario) bool { return len(s.failed) > 0 })
			deal, stride = deal[:1], 23
		}
		for _, s := range deal {
			t.Run(s.name(), func(t *testing.T) { staysRed(t, s, func(n int, _ trial) bool { return n%stride == 0 }) })
		}
	})
}

// staysRed holds the trials that are picked, by their number or otherwise.
func staysRed(t *testing.T, s *scenario, pick func(n int, _ trial) bool) {
	testbed.InOwnProcess(t, func() {
		p := s.project(t)
		saboteur := newSaboteur(p)
		held := 0
		all := slices.Concat(trialsOfARun(p, saboteur), trialsOfShards(p, saboteur))
		for n, trial := range all {
			if !pick(n, trial) {
				continue
			}
			held++
			if rec := trial.run(&trial.fault); rec != nil && green(rec) {
				t.Errorf("with %v in %s: %s\n%q", trial.fault, trial.job, verdicts(rec), warnings(rec))
			}
		}
		if t.Logf("%d of %d trials were held", held, len(all)); held == 0 {
			t.Fail()
		}
	})
}

// trialsOfARun follow the run with --failed, which must not be misled by the record or the passes that it left.
func trialsOfARun(p *project, s *saboteur) (trials []trial) {
	var rec *record.Record
	run := func() { rec = p.run(fullRun) }
	afresh := func() {
		p.Remove("tests/reports", "out")
		p.useNewCache()
	}
	afresh()
	for _, f := range s.faultsOf(run) {
		trials = append(trials, trial{"a full run", f, func(f *fault) *record.Record {
			afresh()
			if s.during(f, run); green(rec) {
				return rec
			}
			runs, err := p.runFailed()
			if err != nil {
				return nil
			}
			if len(runs) == 0 {
				p.t.Errorf("with %v, --failed found nothing to do after: %s", f, verdicts(rec))
				return rec
			}
			return runs[len(runs)-1]
		}})
	}
	return trials
}

// trialsOfShards have one shard or the merge go wrong, and the others well.
func trialsOfShards(p *project, s *saboteur) (trials []trial) {
	shards := twoShards("main")
	sound := make([]string, len(shards))
	for i, shard := range shards {
		run := func() { p.run(shard) }
		p.Remove("tests/reports", "out")
		p.useNewCache()
		for _, f := range s.faultsOf(run) {
			trials = append(trials, trial{fmt.Sprint("shard ", i+1), f, func(f *fault) *record.Record {
				p.Remove("tests/reports", "out")
				p.useNewCache()
				s.during(f, run)
				return p.mergeFolders(slices.Replace(slices.Clone(sound), i, i+1, p.takeReports()))
			}})
		}
		sound[i] = p.takeReports()
	}
	var rec *record.Record
	merge := func() { rec = p.mergeFolders(sound) }
	for _, f := range s.faultsOf(merge) {
		trials = append(trials, trial{"the merge", f, func(f *fault) *record.Record {
			p.Remove("tests/reports")
			s.during(f, merge)
			return rec
		}})
	}
	return trials
}

func warnings(rec *record.Record) []string {
	all := slices.Clone(rec.Warnings)
	for _, row := range rec.Gates {
		all = append(all, row.Warnings...)
	}
	return all
}
