package pipeline_test

import (
	"fmt"
	"strings"
	"sync"
	"testing"

	"github.com/gatehouse-ci/gatehouse/internal/executor"
	"github.com/gatehouse-ci/gatehouse/internal/testbed"
	"github.com/gatehouse-ci/gatehouse/internal/testbed/fake"
)

// A fault is one thing that goes wrong in a job. Time is told by the job's calls to git and to the engine.
type fault struct {
	// nth counts the calls from 1, and call is that one's name. Call 0 is the job's start.
	nth  int
	call string
	// fullDisk lets the call go well, and has every write fail from then until the next call, that one's own included.
	fullDisk bool
}

func (f fault) String() string {
	if f.fullDisk {
		return fmt.Sprintf("a full disk after call %d (%s)", f.nth, f.call)
	}
	return fmt.Sprintf("a failure of call %d (%s)", f.nth, f.call)
}

// A saboteur stands between a project and its git, engine and disk. It needs [testbed.InOwnProcess].
type saboteur struct {
	t *testing.T

	mu       sync.Mutex
	planned  *fault
	calls    []string
	freeDisk func()
}

func newSaboteur(p *project) *saboteur {
	s := &saboteur{t: p.t, freeDisk: func() {}}
	testbed.InterceptGit(p.t, s.fails)
	p.runners = func() executor.Runners { return fake.Engine{Runners: newTools(), Fails: s.fails} }
	return s
}

func (s *saboteur) fails(call string) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.freeDisk()
	due := s.planned != nil && s.planned.nth == len(s.calls)
	s.calls = append(s.calls, call)
	if due && s.planned.fullDisk {
		s.freeDisk = testbed.FillDisk(s.t)
		return false
	}
	return due
}

// during runs a job with a fault, or with none, and returns the calls that it made.
func (s *saboteur) during(f *fault, job func()) []string {
	s.plan(f)
	s.fails("the start")
	defer s.plan(nil)
	job()
	s.mu.Lock()
	defer s.mu.Unlock()
	if f != nil && f.nth >= len(s.calls) {
		s.t.Errorf("the job ended before %v", f)
	}
	return s.calls
}

func (s *saboteur) plan(f *fault) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.freeDisk()
	s.planned, s.calls = f, nil
}

// faultsOf runs a job with nothing going wrong, and returns all that could have.
func (s *saboteur) faultsOf(job func()) (all []fault) {
	for nth, call := range s.during(nil, job) {
		if nth > 0 {
			all = append(all, fault{nth, call, false})
		}
		// What a step writes is the gate's own affair: to gatehouse, one that could not write has left no report.
		if !strings.HasPrefix(call, "start ") {
			all = append(all, fault{nth, call, true})
		}
	}
	return all
}
