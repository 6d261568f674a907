package gates

import (
	"context"
	"fmt"
	"io"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gatehouse-ci/gatehouse/internal/evidence"
	"github.com/gatehouse-ci/gatehouse/internal/store/passes"
)

// A task is a runner's step, with where it writes its reports.
type task struct {
	step   Step
	reader evidence.Reader // of the tree that the sources lie in
	// sources are the gate's own, and former those of [Gate.Former].
	sources, former []evidence.Source
	before          evidence.Snapshot
}

// attempts runs a gate or a part until it passes or has no retry left. next gives the task for each attempt, from 1.
func (r *gateRun) attempts(ctx context.Context, to *log, next func(n int) task) (all []attempt) {
	for n := 1; ; n++ {
		t := next(n)
		a, cutOff := r.attempt(ctx, t, to)
		if n > r.gate.Retries || ctx.Err() != nil || !r.rules().worthRetrying(a) {
			return append(all, r.diagnose(a, to, cutOff))
		}
		all = append(all, a)
		if r.gate.Split == nil { // a retry may delete them, but other parts may still be writing theirs
			r.artifacts.collect(a.Outcome.origin())
		}
		to.beginStep(fmt.Sprintf("retry %d of %d", n, r.gate.Retries))
	}
}

// rules says what is asked of each attempt.
func (r *gateRun) rules() rules {
	return rules{Gate: r.gate, change: r.Change, part: r.gate.Split != nil}
}

// attempt runs a task once and collects what it wrote, for a whole gate and for a part alike.
// It also returns the absolute paths of the reports that are cut off.
func (r *gateRun) attempt(ctx context.Context, t task, to *log) (a attempt, cutOff []string) {
	var output captures
	if r.gate.printsFindings() || r.gate.Former != nil && r.gate.Former.printsFindings() {
		output = newCaptures(r.Temp)
		defer output.remove()
	}
	a = r.runStep(ctx, t.step, to, output...)
	if verdict, _, _ := decide(rules{}, tries{attempt: a}); verdict == SetupFailed || len(t.sources)+len(output) == 0 {
		return a, nil
	}
	a.Found = t.reader.Collect(evidence.Harvest{
		Sources: t.sources, Before: t.before, From: a.Outcome.origin(), Reruns: r.gate.Reruns,
	})
	// The gate's own folder would mean nothing to a reader.
	own := t.reader.Name(r.dir) + "/"
	shorten := func(name string) string { return strings.TrimPrefix(name, own) }
	for _, f := range a.Found.Files {
		file := passes.File{Kind: passes.Report, Name: shorten(f.Path), Open: t.reader.Opener(f.Path)}
		a.Files = append(a.Files, File{Path: file.Name, Class: f.Class, Format: f.Format, Copy: r.keepReport(file)})
		a.contents = append(a.contents, file)
	}
	for _, f := range a.Found.Broken {
		cutOff = append(cutOff, t.reader.Path(f.Path))
	}
	a.Unread = unread(t, a)
	evidence.Rewrite(shorten).All(a.Unread)
	switch printed, n := r.readPrinted(output, a.Outcome.origin()); {
	case r.gate.printsFindings():
		a.Found.AddFindings(printed)
		a.Printed = n
	case n > len(a.Found.Findings.Items): // only the former gate reads them, and no file has them all
		a.Unread = append(a.Unread, Stdout)
	}
	a.Found.Files = nil // they hold every case a second time
	a.Found.RewritePaths(shorten)
	return a, cutOff
}

// keepReport gives a harvested file to the store, and returns the name of its copy.
func (r *gateRun) keepReport(f passes.File) (name string) {
	f = r.masked(f)
	_ = f.Read(func(content io.Reader) error { // a file that cannot be opened is among the broken already
		name = r.Store.Keep(r.gate.Name, f.Name, content)
		return nil
	})
	return name
}

// masked returns a file as it is stored. Its name is valid UTF-8, and so the one that its facts have as JSON.
func (r *run) masked(f passes.File) passes.File {
	f.Name, f.Open = string([]rune(r.reader.Mask.String(f.Name))), r.reader.Masked(f.Open)
	return f
}

// sources lists where a gate that is not split writes its evidence.
func (g Gate) sources() []evidence.Source {
	return slices.Concat(
		evidence.Sources(evidence.TestReports, g.ResultsFrom),
		evidence.Sources(evidence.FindingsFiles, g.findingsFiles()),
		evidence.Sources(evidence.CoverageReports, g.CoverageFrom),
	)
}

// wholeGate returns the task of a gate that is not split.
func (r *gateRun) wholeGate(int) task {
	g := r.gate
	t := task{step: r.step(RoleRunner), reader: r.work, sources: g.sources()}
	if g.Former != nil && g.Former.Split == nil {
		t.former = g.Former.sources()
	}
	if g.JUnit != "" {
		junit := path.Join(r.Dir.Reports, g.JUnit)
		t.step.JUnit, t.step.Results = r.Dir.Path(junit), filepath.Join(r.dir, "results")
		t.sources = append(t.sources,
			evidence.Source{Pattern: junit, Name: junit},
			evidence.Source{Pattern: r.Dir.Name(t.step.Results), Optional: true})
	}
	if len(t.sources)+len(t.former) > 0 {
		t.before = r.workWatcher.Snapshot(slices.Concat(t.sources, t.former))
	}
	return t
}
