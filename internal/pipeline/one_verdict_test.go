package pipeline_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/gatehouse-ci/gatehouse/gates"
	"github.com/gatehouse-ci/gatehouse/internal/pipeline"
	"github.com/gatehouse-ci/gatehouse/internal/record"
	"github.com/gatehouse-ci/gatehouse/internal/store"
	"github.com/gatehouse-ci/gatehouse/internal/testbed"
)

var fullRun = pipeline.Request{Base: "main"}

// ways are the ways to run a change. They take their turns on one project, so each meets what the last left behind.
var ways = []struct {
	name string
	run  func(*project, *scenario) outcome
}{
	{"a full run", func(p *project, _ *scenario) outcome { return outcomeOf(p.run(fullRun)) }},
	{"--failed", func(p *project, _ *scenario) outcome {
		last, lastErr := pipeline.LastRun(p.manifest())
		runs, err := p.runFailed()
		if lastErr != nil || err != nil {
			p.t.Fatal(lastErr, err)
		}
		if len(runs) == 0 && !green(last) {
			p.t.Error("--failed found nothing to do after a red run")
		}
		return outcomeOf(append([]*record.Record{last}, runs...)...)
	}},
	{"--jobs", func(p *project, _ *scenario) outcome {
		return outcomeOf(p.run(pipeline.Request{Base: "main", Jobs: 4}))
	}},
	{"shards", func(p *project, _ *scenario) outcome { return outcomeOf(p.merge(twoShards("main")...)) }},
	{"named gates", func(p *project, _ *scenario) outcome {
		var jobs []pipeline.Request
		for _, names := range p.selection(fullRun).Matrix {
			jobs = append(jobs, pipeline.Request{Base: "main", Gates: strings.Fields(names)})
		}
		return outcomeOf(p.merge(jobs...))
	}},
	{"the base's passes", func(p *project, _ *scenario) outcome {
		p.useNewCache()
		p.Git("switch", "main")
		if base := p.run(fullRun); !green(base) {
			p.t.Errorf("the base is not green: %s", verdicts(base))
		}
		p.Git("switch", "topic")
		return outcomeOf(p.run(fullRun))
	}},
	{"its own passes", func(p *project, s *scenario) outcome {
		rec := p.run(fullRun)
		if lint, _ := rec.Row("lint"); s.now[inputs] && s.want().rows["lint"] == passed && lint.Reused == nil {
			p.t.Error("the pass of lint was not reused")
		}
		return outcomeOf(rec)
	}},
}

func (p *project) useNewCache() { p.cache, _ = store.CacheOf(p.t.Context(), p.Dir, p.t.TempDir()) }

func TestOneVerdictHoweverItIsRun(t *testing.T) {
	testbed.Slow(t, "it runs each change a dozen times")
	t.Parallel()
	testbed.Examples(t, deals(edits, 4).Filter(worthRunning), func(t *testing.T, deal []*scenario) {
		for _, s := range deal {
			t.Run(s.name(), func(t *testing.T) {
				t.Parallel()
				runEveryWay(t, s)
			})
		}
	})
}

// worthRunning makes the most of a usual run's one deal.
// Every edit must matter, and some scenario be red by the change's row alone.
func worthRunning(deal []*scenario) bool {
	undone := func(s *scenario) bool { return s.undone }
	redByItsRow := func(s *scenario) bool { return len(s.failed) == 0 && s.want().verdict != gates.Passed }
	return testbed.Searching() || !slices.ContainsFunc(deal, undone) && slices.ContainsFunc(deal, redByItsRow)
}

func runEveryWay(t *testing.T, s *scenario) {
	p := s.project(t)
	for _, way := range ways {
		p.expect(way.name, way.run(p, s).String(), s.want().String())
	}
}
