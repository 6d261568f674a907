package gates

import (
	"context"
	"fmt"
	"path"
	"path/filepath"
	"sync"
	"time"

	"github.com/gatehouse-ci/gatehouse/internal/evidence"
	"github.com/gatehouse-ci/gatehouse/internal/workspace"
)

// runParts makes the attempts at the parts with these ids.
func (r *gateRun) runParts(ctx context.Context, ids []string) []partFacts {
	before := r.workWatcher.Snapshot(nil)
	parts := make([]partFacts, len(ids))
	gateLog := exclusive{r.log, new(sync.Mutex)}
	r.spread(len(ids), func(i int) {
		event := Event{Gate: r.gate.Name, Part: r.reader.Mask.String(ids[i]), Parts: len(ids)}
		r.Progress(event)
		parts[i] = r.runPart(ctx, i, ids[i], before, gateLog)
		event.Done = true
		r.Progress(event)
	})
	return parts
}

// spread calls do for 0 to n-1, in the gate's own slot and in any other that is free.
func (r *run) spread(n int, do func(i int)) {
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
			do(i)
			<-slot
		})
	}
	running.Wait()
}

func (r *gateRun) runPart(ctx context.Context, i int, id string, before evidence.Snapshot, to exclusive) partFacts {
	if ctx.Err() != nil {
		return partFacts{ID: id, Attempts: []attempt{{Hold: Hold{Ended: true}}}}
	}
	started := time.Now()
	partLog := newLog(to.open, r.Jobs > 1, false)
	defer partLog.deliver()
	var folders []string
	attempts := r.attempts(ctx, partLog, func(n int) task {
		folder := filepath.Join(r.dir, fmt.Sprint("part-", i+1))
		if n > 1 {
			folder += fmt.Sprint("-attempt-", n)
		}
		step := r.step(RoleRunner)
		step.Part, step.Timeout, step.Results, step.Marker = id, r.gate.Split.Timeout, folder, folder+markerEnding
		if r.gate.JUnit != "" {
			step.JUnit = filepath.Join(folder, r.gate.JUnit)
		}
		folders = append(folders, folder)
		t := task{step: step, reader: r.reader, sources: r.gate.partSources(r.Dir.Name(folder)), before: before}
		if former := r.gate.Former; former != nil && former.Split != nil {
			t.former = former.partSources(r.Dir.Name(folder))
		}
		return t
	})
	if !r.storesPasses() { // which needs them
		for _, folder := range folders {
			workspace.RemoveAll(folder)
		}
	}
	return partFacts{id, attempts, spanSince(started)}
}

// partSources lists where a part writes its evidence. The entries of CoverageFrom start at the part's own folder.
func (g Gate) partSources(folder string) []evidence.Source {
	const variable = "GATEHOUSE_RESULTS"
	sources := []evidence.Source{{Pattern: folder, Name: variable}}
	for _, src := range evidence.Sources(evidence.CoverageReports, g.CoverageFrom) {
		excludes := src.Excludes
		src.Pattern, src.Name, src.Excludes = path.Join(folder, src.Pattern), path.Join(variable, src.Name), nil
		for _, pattern := range excludes {
			src.Excludes = append(src.Excludes, path.Join(folder, pattern))
		}
		sources = append(sources, src)
	}
	return sources
}
