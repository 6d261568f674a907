package pipeline

import (
	"context"
	"fmt"
	"io"
	"path/filepath"
	"slices"

	"github.com/gatehouse-ci/gatehouse/gates"
	"github.com/gatehouse-ci/gatehouse/internal/evidence"
	"github.com/gatehouse-ci/gatehouse/internal/evidence/locate"
	"github.com/gatehouse-ci/gatehouse/internal/executor"
	"github.com/gatehouse-ci/gatehouse/internal/manifest"
	"github.com/gatehouse-ci/gatehouse/internal/manifest/command"
	"github.com/gatehouse-ci/gatehouse/internal/record"
	"github.com/gatehouse-ci/gatehouse/internal/runner"
	"github.com/gatehouse-ci/gatehouse/internal/textfmt"
	"github.com/gatehouse-ci/gatehouse/internal/workspace"
)

// mergeOwner owns what report.merge takes in. No gate may have this name.
const mergeOwner = "report.merge"

// Report takes the report step alone, over all that is in the results folder. It runs nothing,
// so it leaves run.json as it is. The record that it returns is the one behind the page.
func Report(ctx context.Context, m *manifest.Manifest, baseline *record.Record, env Env) (*record.Record, error) {
	rec := record.New()
	c, err := begin(ctx, env, m, rec, false)
	if c == nil {
		return rec, err
	}
	defer c.end()
	c.baseline = baseline
	last, err := record.Read(filepath.Join(c.folder.Path, record.FileName(false)))
	if err != nil || last.Commit != rec.Commit {
		last = record.New()
	}
	rec.Notes, rec.Change, rec.Baseline = last.Notes, last.Change, last.Baseline
	rec.Shard, rec.Dirty, rec.Skip = last.Shard, last.Dirty, last.Skip
	for _, issue := range last.Issues {
		if issue.Kind == record.BadShare {
			rec.Raise(issue.Kind, issue.Message)
		}
	}
	names := Declared(m)
	if row, ok := last.RowOfKind(gates.KindChange); ok && m.Change == nil { // only the base asked for it
		names = append(names, row.Name)
	}
	for _, name := range names {
		if row, known := c.latest(name, last); known {
			rec.Selected = append(rec.Selected, name)
			rec.Add(row)
		}
	}
	c.finish(ctx, true, func() {})
	return rec, nil
}

// latest returns what is known of a row.
// What the last call said of it comes before any older results, even if it said nothing.
func (c *call) latest(name string, last *record.Record) (gates.Result, bool) {
	if row, ok := last.Row(name); ok {
		return row, true
	}
	// The record of a call that was killed may lack the last gates that it finished.
	selected := slices.Contains(last.Selected, name)
	if entry, ok := c.results.Of(name); ok && (!selected || entry.Run == last.ID) {
		return *entry.Result, true
	}
	kind := gates.KindGate
	for _, k := range c.checks() {
		if own, ownKind := k.row(); own == name {
			kind = ownKind
		}
	}
	return gates.JudgeCheck(name, kind, gates.Hold{Missing: true}), selected
}

// A reportStep completes the results folder.
type reportStep struct{ *call }

// run leaves the folder as it is if the call has not touched it.
func (c reportStep) run(ctx context.Context, touched bool) {
	c.rec.Report = &record.Report{Done: []string{}}
	if !touched || ctx.Err() != nil {
		return
	}
	for _, name := range c.m.Plan.Names() {
		if slices.Contains(c.rec.Selected, name) {
			continue
		}
		if entry, ok := c.results.Of(name); ok {
			c.rec.Report.Earlier = append(c.rec.Report.Earlier, *entry.Result)
		}
	}
	c.results.Begin(mergeOwner)
	for _, folder := range c.m.Report.Merge {
		c.takeIn(evidence.NewReader(ctx, c.Site.Dir, c.m.SecretValues()), folder)
	}
	c.results.EndFiles(mergeOwner)
	if suite := c.m.Report.ParentSuite; suite != "" {
		n := c.results.Label("parentSuite", suite)
		c.did("tagged %s with the parent suite %s", textfmt.Count(n, "Allure result"), suite)
	}
	if c.m.Report.Render != nil && !c.rec.Exploratory {
		c.render(ctx)
	}
}

func (c reportStep) did(format string, args ...any) {
	c.rec.Report.Done = append(c.rec.Report.Done, fmt.Sprintf(format, args...))
}

// takeIn archives one folder of report.merge.
func (c reportStep) takeIn(reader evidence.Reader, folder string) {
	full := reader.Path(folder)
	paths, skipped, err := evidence.List(reader.Root, full)
	if err == nil && !workspace.Inside(reader.Root, full) {
		err = fmt.Errorf("%s is a link out of the root", folder)
	}
	if err != nil {
		c.rec.Warn("Nothing was taken in from %s, which report.merge names: %v.", folder, workspace.Cause(err))
		return
	}
	for _, item := range skipped {
		c.rec.Warn("%s %s, and was not taken in.", reader.Mask.String(reader.Name(item.Path)), item.Why)
	}
	var kept []string
	for _, path := range paths {
		name := reader.Name(path)
		content, err := reader.Masked(reader.Opener(name))()
		if err != nil {
			c.rec.Warn("%s was not taken in: %v.", reader.Mask.String(name), workspace.Cause(err))
			continue
		}
		c.results.Keep(mergeOwner, reader.Mask.String(name), content)
		_, kept = content.Close(), append(kept, name)
	}
	found := evidence.Of(reader.Read(kept, locate.Origin{Mount: reader.Root}), false)
	for _, f := range found.Broken {
		c.rec.Warn("%s from %s is cut off or broken (%s).",
			reader.Mask.String(filepath.Base(f.Path)), folder, f.Problem)
	}
	c.rec.Report.Merged = append(c.rec.Report.Merged,
		record.Merged{Folder: folder, Counts: found.Counts, Cases: found.Cases})
	c.did("took in %s from %s (%s), with no say in any verdict",
		textfmt.Count(len(kept), "file"), folder, record.Tally(found.Counts))
}

// render runs the hook as a gate of its own, which is how any command is run and judged.
func (c reportStep) render(ctx context.Context) {
	hook := c.m.Report.Render
	if line, ok := hook.(command.Shell); ok {
		if tool := runner.MissingTool(line); tool != "" {
			c.did("left out report.render, since %s is not installed; install it, or run it in a container", tool)
			return
		}
	}
	plan, err := gates.NewPlan(gates.Spec{
		Root: c.m.Root, Reports: c.folder.Name, Gates: []gates.Gate{{Name: "render", Command: hook, UsesBase: true}},
	})
	var results []gates.Result
	if err == nil {
		// The manifest is an empty one, since a gate of the real one may have that name, and services.
		job := executor.Job{Manifest: new(manifest.Manifest), Plan: plan}
		job.Dir, job.Log = c.Site.Dir, func(string) io.WriteCloser { return c.Console.Section("report.render") }
		job.AllowEdits, job.Change.Base = true, c.base
		if c.base == "" {
			job.Change.Base = c.baseForSteps(ctx, plan, c.rec.BaseRef)
		}
		results, err = c.Site.Execute(ctx, job)
	}
	switch {
	case err != nil:
		c.rec.Raise(record.WriteError, fmt.Sprintf("report.render failed: %v.", err))
	case results[0].Reason == gates.ReasonNonzeroExit:
		c.rec.Raise(record.WriteError, fmt.Sprintf("report.render exited %d; read its log.", *results[0].RC))
	case results[0].Verdict != gates.Passed:
		c.rec.Raise(record.WriteError, "report.render failed. "+results[0].Message)
	default:
		c.did("rendered with %s", textfmt.Line(hook.String(), 200))
	}
}
