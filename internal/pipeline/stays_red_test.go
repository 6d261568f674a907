package pipeline_test

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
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
		if !testbed.Searching() { // a change has hundreds of trials, and each is a whole run
			hardest := slices.MaxFunc(deal, func(a, b *scenario) int { // to find: an emptied test, or else a lost one
				return cmp.Or(strings.Compare(a.emptied, b.emptied), len(a.lost)-len(b.lost))
			})
			deal = []*scenario{hardest}
		}
		for _, s := range deal {
			t.Run(s.name(), func(t *testing.T) { testbed.InOwnProcess(t, func() { staysRed(t, s) }) })
		}
	})
}

func staysRed(t *testing.T, s *scenario) {
	p := s.project(t)
	saboteur := newSaboteur(p)
	trials := slices.Concat(trialsOfShards(p, saboteur), trialsOfARun(p, saboteur))
	if !testbed.Searching() {
		trials = sample(trials)
	}
	t.Logf("%d trials", len(trials))
	for _, trial := range trials {
		if rec := trial.run(&trial.fault); rec != nil && green(rec) {
			t.Errorf("with %v in %s: %s\n%q", trial.fault, trial.job, verdicts(rec), warnings(rec))
		}
	}
}

// sample keeps the last failure of each kind of call, such as "git log", and a few of all the other trials.
func sample(trials []trial) (kept []trial) {
	seen := map[string]bool{}
	for i, trial := range slices.Backward(trials) {
		words := strings.Fields(trial.call)
		kind := words[0] + " " + strings.Split(words[1], ":")[0]
		if !trial.fullDisk && !seen[kind] {
			seen[kind], kept = true, append(kept, trial)
		} else if i%47 == 0 {
			kept = append(kept, trial)
		}
	}
	return kept
}

// trialsOfARun have a full run go wrong.
// In a search --failed follows it, and must not be misled by the record or the passes that it left.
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
			if s.during(f, run); green(rec) || !testbed.Searching() {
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
