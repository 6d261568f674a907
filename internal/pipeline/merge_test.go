package pipeline_test

import (
	"strings"
	"sync/atomic"
	"testing"

	"github.com/gatehouse-ci/gatehouse/internal/testbed"
)

// The first shard has lint and some parts of unit. The second has what a merge could take for all of the base.
func TestAShardThatCouldNotReadTheBase(t *testing.T) {
	for _, edit := range []string{"a file of tests is deleted", "a findings file is left unread"} {
		t.Run(edit, func(t *testing.T) {
			p := newScenario(featureSet{split: true}, "unit", edit).project(t)
			var failed atomic.Bool
			testbed.InterceptGit(t, func(call string) bool {
				return strings.HasPrefix(call, "git checkout-index") && !failed.Swap(true)
			})
			row, _ := p.merge(twoShards("main")...).Row("change")
			p.expect("the change", row.Label(), "failed (not_compared)")
		})
	}
}

// The job that has system runs it on the base, which a full run does not while unit is held back.
func TestNoTestIsComparedWhileAGateIsUnfinished(t *testing.T) {
	s := newScenario(featureSet{needsLint: true}, "system", "a finding is added", "a test is marked as skipped")
	p := s.project(t)
	p.expect("two shards", outcomeOf(p.merge(twoShards("main")...)).String(), s.want().String())
}
