package pipeline

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gatehouse-ci/gatehouse/gates"
	"github.com/gatehouse-ci/gatehouse/gates/report"
	"github.com/gatehouse-ci/gatehouse/internal/evidence/mask"
	"github.com/gatehouse-ci/gatehouse/internal/loose"
	"github.com/gatehouse-ci/gatehouse/internal/manifest"
	"github.com/gatehouse-ci/gatehouse/internal/manifest/command"
	"github.com/gatehouse-ci/gatehouse/internal/record"
	"github.com/gatehouse-ci/gatehouse/internal/render/textfmt"
	"github.com/gatehouse-ci/gatehouse/internal/runner"
	"github.com/gatehouse-ci/gatehouse/internal/store"
)

// mergedShare owns what report.merge takes in. No gate can have a dot in its name.
const mergedShare = "report.merge"

// Report takes the report step alone, over every share in the results folder. It runs nothing,
// so it leaves run.json as it is. The record that it returns is the one behind the page.
func Report(ctx context.Context, m *manifest.Manifest, baseline *record.Record, env Env) (*record.Record, error) {
	rec := record.New()
	c, err := begin(ctx, env, m, rec, false)
	if c == nil {
		return rec, err
	}
	defer c.end()
	last, err := record.Read(filepath.Join(c.folder.Path, record.FileName(false)))
	if err != nil || last.Commit != rec.Commit {
		last = record.New()
	}
	rec.Notes, rec.Baseline, rec.Shard = last.Notes, last.Baseline, last.Shard
	for _, issue := range last.Issues {
		if issue.Kind == record.BadShare {
			rec.Raise(issue.Kind, issue.Message)
		}
	}
	for _, name := range Declared(m) {
		// What the last call said of a gate comes before any older share of it, even if it said nothing.
		row, known := c.results.Share(name)
		if i := slices.IndexFunc(last.Gates, func(row gates.Result) bool { return row.Name == name }); i >= 0 {
			row, known = last.Gates[i], true
		} else if slices.Contains(last.Selected, name) {
			row, known = gates.Join(gates.Gate{Name: name}), true
		}
		if known {
			rec.Selected = append(rec.Selected, name)
			rec.Add(row)
		}
	}
	if baseline != nil {
		rec.Compare(baseline, Declared(m))
	}
	c.reportStep(ctx, true)
	c.publish(ctx, true)
	return rec, nil
}

// reportStep completes the results folder. If this call has not touched the folder, it stays so.
func (c *call) reportStep(ctx context.Context, touched bool) {
	c.rec.Report = &record.Report{Done: []string{}}
	if !touched || ctx.Err() != nil {
		return
	}
	for _, name := range gateNames(c.m.Plan) {
		if slices.Contains(c.rec.Selected, name) {
			continue
		}
		if row, ok := c.results.Share(name); ok {
			c.rec.Report.Earlier = append(c.rec.Report.Earlier, row)
		}
	}
	if c.wroteResults(c.results.Begin(mergedShare)) {
		for _, folder := range c.m.Report.Merge {
			c.takeIn(folder)
		}
		c.wroteResults(c.results.End(mergedShare, nil))
	}
	if suite := c.m.Report.ParentSuite; suite != "" {
		n, err := c.results.Label("parentSuite", suite)
		c.wroteResults(err)
		c.did("tagged %s with the parent suite %s", textfmt.Count(n, "Allure result"), suite)
	}
	if c.m.Report.Render != nil && !c.rec.Exploratory {
		c.render(ctx)
	}
}

func (c *call) did(format string, args ...any) {
	c.rec.Report.Done = append(c.rec.Report.Done, fmt.Sprintf(format, args...))
}

func (c *call) doubt(format string, args ...any) {
	c.rec.Warnings = append(c.rec.Warnings, fmt.Sprintf(format, args...))
}

// takeIn archives one folder of report.merge.
func (c *call) takeIn(folder string) {
	full := filepath.Join(c.m.Root, folder)
	paths, ignored, err := loose.List(c.m.Root, full)
	if err == nil && !loose.Inside(c.m.Root, full) {
		err = fmt.Errorf("%s is a link out of the root", folder)
	}
	if err != nil {
		c.doubt("Nothing was taken in from %s, which report.merge names: %v.", folder, store.Cause(err))
		return
	}
	secrets := mask.New(c.m.SecretValues())
	shown := func(path string) string { return secrets.String(strings.TrimPrefix(path, c.m.Root+"/")) }
	for _, item := range ignored {
		c.doubt("%s %s, and was not taken in.", shown(item.Path), item.Why)
	}
	var copies []string
	for _, path := range paths {
		content, err := os.Open(path)
		if err != nil {
			c.doubt("%s was not taken in: %v.", shown(path), store.Cause(err))
			continue
		}
		masked := secrets.Reader(content)
		copies = append(copies, filepath.Join(c.results.Path, c.keep(mergedShare, shown(path), masked)))
		_, _ = masked.Close(), content.Close()
	}
	files := loose.Read(copies, report.Read)
	for _, f := range files {
		if f.Class == report.Malformed {
			c.doubt("%s from %s is cut off or broken (%s).", filepath.Base(f.Path), folder, f.Problem)
		}
	}
	cases := report.Combine(files, false).Cases
	merged := record.Merged{Folder: folder, Counts: report.Count(cases), Cases: cases}
	c.rec.Report.Merged = append(c.rec.Report.Merged, merged)
	c.did("took in %s from %s (%s), with no say in any verdict", textfmt.Count(len(copies), "file"), folder, record.Tally(merged.Counts))
}

// render runs the hook as a gate of its own, which is how any command is run and ruled on.
func (c *call) render(ctx context.Context) {
	hook := c.m.Report.Render
	if line, ok := hook.(command.Shell); ok {
		if tool := runner.MissingTool(line); tool != "" {
			c.did("left out report.render, since %s is not installed; install it, or run it in a container", tool)
			return
		}
	}
	plan, err := gates.NewPlan(gates.Spec{Root: c.m.Root, Reports: c.folder.Name, Gates: []gates.Gate{{Name: "render", Command: hook}}})
	var results []gates.Result
	if err == nil {
		results, err = gates.Run(ctx, plan, gates.Options{
			Runner:  func(gates.Gate) gates.Runner { return c.Runner(gates.Gate{}) },
			Log:     func(string) io.WriteCloser { return c.Console.Section("report.render") },
			Secrets: c.m.SecretValues(), Scratch: filepath.Join(c.folder.Scratch, "report"),
		})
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
