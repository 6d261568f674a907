package gates

import (
	"context"
	"fmt"
	"path/filepath"
	"sync"
	"time"

	"github.com/gatehouse-ci/gatehouse/gates/report"
	"github.com/gatehouse-ci/gatehouse/internal/evidence"
	"github.com/gatehouse-ci/gatehouse/internal/workspace"
)

// runParts runs the parts that fall to this run.
func (r *gateRun) runParts(ctx context.Context, list partList) Result {
	g, ids := r.gate, list.own
	var before evidence.Snapshot
	if !r.replaying {
		before = r.workWatcher.Snapshot(nil)
	}
	parts := make([]Result, len(ids))
	gateLog := exclusive{r.log, new(sync.Mutex)}
	r.spread(len(ids), func(i int) {
		event := Event{Gate: g.Name, Part: r.reader.Mask.String(ids[i]), Parts: len(ids)}
		r.Progress(event)
		parts[i] = r.runPart(ctx, i, ids[i], before, gateLog)
		event.Done = true
		r.Progress(event)
	})
	result := joinParts(g, ids, parts, len(ids) == len(list.ids))
	result.Listed = list.ids
	for _, pattern := range list.unmatchedPatterns {
		result.Warnings = append(result.Warnings, fmt.Sprintf("The pattern %s of split matches no file.", pattern))
	}
	return result
}

// spread calls run for 0 to n-1, in the gate's own slot and in any other that is free.
func (r *gateRun) spread(n int, run func(i int)) {
	own := make(chan struct{}, 1)
	var running sync.WaitGroup
	for i := range n {
		slot := own
		select {
		case own <- struct{}{}:
		case r.slots <- struct{}{}:
			slot = r.slots
		}
		running.Go(func() {
			run(i)
			<-slot
		})
	}
	running.Wait()
}

// runPart runs one part, and returns a result of the gate that holds only that part.
func (r *gateRun) runPart(ctx context.Context, i int, id string, before evidence.Snapshot, gateLog exclusive) Result {
	rules := rules{Gate: r.gate, change: r.Change, part: true}
	if ctx.Err() != nil {
		return asPart(id, judge(rules, attempt{tooLate: true}))
	}
	started := time.Now()
	partLog := newLog(gateLog.open, r.Jobs > 1)
	defer partLog.deliver()
	var folders []string
	result := r.conclude(rules, r.attempts(ctx, rules, func(n int) task {
		name := fmt.Sprintf("part-%d", i+1)
		if n > 1 {
			name += fmt.Sprintf("-attempt-%d", n)
		}
		t := task{step: r.runnerStep(name, r.gate.Split.Timeout), log: partLog, reader: r.reader, before: before}
		t.step.Part, t.step.Results = id, filepath.Join(r.dir, name)
		if r.gate.JUnit != "" {
			t.step.JUnit = filepath.Join(t.step.Results, r.gate.JUnit)
		}
		t.sources = r.gate.partSources(r.reader.Name(t.step.Results))
		folders = append(folders, t.step.Results)
		return t
	}))
	if !r.mayReuse() { // else they are needed to store a pass
		for _, folder := range folders {
			workspace.RemoveAll(folder)
		}
	}
	result.Started, result.Seconds = started, secondsSince(started)
	return asPart(id, result)
}

// asPart labels a result as one part's. A part that overran or left no report gets a case
// that says so, for its tests would otherwise vanish from the record.
func asPart(id string, r Result) Result {
	var state report.State
	switch {
	case r.Reason == ReasonTimeout:
		state = report.TimeoutError
	case r.Evidence != Counted && r.Evidence != Linted && r.Verdict != Passed:
		state = report.SystemError
	}
	if state != "" {
		r.Cases = append(r.Cases, report.Case{
			ID: id, Kind: report.StandIn, State: state, Seconds: r.Seconds, Output: r.LogTail,
			Issues: []report.Issue{{Kind: state, Message: r.Message}},
		})
		r.Counts, r.LogTail = report.Count(r.Cases), ""
	}
	for i := range r.Cases {
		r.Cases[i].Part = id
	}
	r.Parts = []Part{{ID: id, Ruling: r.Ruling, Started: r.Started, Seconds: r.Seconds}}
	return r
}

// standsInForPart reports whether a case may be one that asPart made.
func standsInForPart(c report.Case) bool { return c.ID == c.Part && c.State.Red() && len(c.Issues) > 0 }
