package gates

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"strings"
	"time"

	"github.com/gatehouse-ci/gatehouse/gates/report"
	"github.com/gatehouse-ci/gatehouse/internal/evidence/locate"
	"github.com/gatehouse-ci/gatehouse/internal/render/textfmt"
	"github.com/gatehouse-ci/gatehouse/internal/workspace"
)

// A turn takes one gate from its precondition to its result.
type turn struct {
	*run
	gate   Gate
	runner Runner
	log    *log
	dir    string // the gate's own scratch folder
	result Result
	// barren holds the patterns of a split that matched no file.
	barren []string
}

func (r *run) newTurn(g Gate) *turn {
	return &turn{
		run: r, gate: g, runner: r.Runner(g),
		log: newLog(func() io.WriteCloser { return r.Log(g.Name) }, r.Jobs > 1),
		dir: filepath.Join(r.Scratch, "gate-"+g.Name),
	}
}

func (t *turn) play(ctx context.Context) {
	started := time.Now()
	t.Progress(Event{Gate: t.gate.Name})
	t.result = t.steps(ctx)
	if t.result.Verdict != Passed && t.result.Reason != ReasonTestsFailed && t.result.LogTail == "" {
		t.result.LogTail = t.log.tail()
	}
	t.closeRunner(ctx)
	t.result.Started, t.result.Seconds = started, secondsSince(started)
	t.Progress(Event{Gate: t.gate.Name, Done: true})
}

func (t *turn) steps(ctx context.Context) Result {
	g := t.gate
	if f, ok := t.hook(ctx, RolePrecondition, g.Precondition, nil); !ok {
		return resultOf(g.Name, f)
	}
	t.Admitted(g.Name)
	if f, ok := t.hook(ctx, RolePreamble, g.Preamble, nil); !ok {
		return resultOf(g.Name, f)
	}
	if g.Split != nil {
		return t.playParts(ctx)
	}

	step := t.runnerStep("runner", g.Timeout)
	includes, excludes := sortPatterns(g.ResultsFrom)
	var sources []source
	for _, pattern := range includes {
		sources = append(sources, source{pattern: pattern, label: pattern})
	}
	if g.JUnit != "" {
		junit := path.Join(t.reports, g.JUnit)
		step.JUnit, step.Results = filepath.Join(t.root, junit), filepath.Join(t.dir, "results")
		sources = append(sources, source{pattern: junit, label: junit}, source{pattern: t.relative(step.Results), optional: true})
	}
	var before snapshot
	if len(sources) > 0 {
		before = takeSnapshot(t.root)
	}
	return t.runAndHarvest(ctx, step, t.log, before, sources, excludes)
}

func (t *turn) runnerStep(name string, timeout time.Duration) Step {
	step := Step{Role: RoleRunner, Command: t.gate.Command, Timeout: timeout, Marker: t.marker(name)}
	if t.gate.Args {
		step.Args = t.Args
	}
	return step
}

func (t *turn) marker(name string) string { return filepath.Join(t.dir, name+".setup-failed") }

func (t *turn) relative(full string) string {
	name, _ := filepath.Rel(t.root, full)
	return name
}

// hook runs a hook, if there is one, and reports whether the gate may go on.
func (t *turn) hook(ctx context.Context, role Role, command Command, stdout io.Writer) (facts, bool) {
	if command == nil {
		return facts{}, true
	}
	f := t.do(ctx, Step{Role: role, Command: command, Timeout: t.gate.Timeout, Marker: t.marker(string(role)), Stdout: stdout}, t.log)
	return f, f.outcome.succeeded() && f.marker == nil
}

// runAndHarvest is the one path from a runner to a ruling, for a whole gate and for a part alike.
func (t *turn) runAndHarvest(ctx context.Context, step Step, to *log, before snapshot, sources []source, excludes []string) Result {
	f := t.do(ctx, step, to)
	f.part, f.minTests = step.Part != "", t.gate.MinTests
	h := harvester{t.root, t.reports, t.relative(t.dir), before, t.index, t.gate.Reruns}
	if verdict, _, _ := decide(f); verdict != SetupFailed && len(sources) > 0 {
		f.found = h.gather(sources, excludes, locate.Origin{Mount: f.outcome.Mount, Cwd: f.outcome.Cwd})
	}
	result := resultOf(t.gate.Name, f)
	for _, file := range f.found.files {
		result.Files = append(result.Files, File{h.shown(file.Path), file.Class, file.Format, t.keep(file.Path)})
	}
	return result
}

// do runs one step, with its output masked, and returns the facts of how it ended.
func (t *turn) do(ctx context.Context, step Step, to *log) facts {
	f := facts{role: step.Role, timeout: step.Timeout}
	to.heading(t.mask.String(headingOf(step)))
	if err := openFolders(t.dir, step.Results); err != nil {
		f.outcome = Outcome{Lacked: ReasonStart, Cause: err.Error()}
		return f
	}
	// Each stream is masked apart, since the other may break in halfway through a secret.
	stdout, stderr := t.mask.Writer(to), t.mask.Writer(to)
	step.Stdout, step.Stderr = cmp.Or(step.Stdout, io.Writer(stdout)), stderr
	f.outcome = t.runner.Run(ctx, step)
	_, _ = stdout.Close(), stderr.Close()
	f.overdue = errors.Is(ctx.Err(), context.DeadlineExceeded)
	_, err := os.Stat(t.dir)
	f.marker, f.wiped = t.readMarker(step.Marker), err != nil
	return f
}

func headingOf(step Step) string {
	if step.Part != "" {
		return "part: " + step.Part
	}
	return strings.TrimSpace(fmt.Sprintf("%s: %s %s", step.Role, step.Command, textfmt.Quote(step.Args)))
}

// openFolders makes folders that a step can write to, whatever user it runs as.
func openFolders(folders ...string) error {
	for _, dir := range folders {
		if dir == "" {
			continue
		}
		if err := workspace.MkdirAll(dir); err != nil {
			return err
		}
		if err := os.Chmod(dir, 0o777); err != nil {
			return err
		}
	}
	return nil
}

// readMarker returns the stage that a setup marker names, or nil if there is no marker.
func (t *turn) readMarker(marker string) *string {
	info, err := os.Lstat(marker)
	if err != nil {
		return nil
	}
	if !info.Mode().IsRegular() {
		return new("")
	}
	content, err := os.Open(marker)
	if err != nil {
		return new("")
	}
	defer content.Close()
	line, _ := bufio.NewReader(io.LimitReader(content, 64<<10)).ReadString('\n')
	return new(textfmt.Line(t.mask.String(line), 200))
}

// keep hands a masked copy of a harvested file to the caller.
func (t *turn) keep(name string) string {
	if t.Keep == nil {
		return ""
	}
	content, err := os.Open(filepath.Join(t.root, name))
	if err != nil {
		return "" // the harvest has already called it broken
	}
	defer content.Close()
	masked := t.mask.Reader(content)
	defer masked.Close()
	return t.Keep(t.gate.Name, t.mask.String(name), masked)
}

func (t *turn) closeRunner(ctx context.Context) {
	if err := t.runner.Close(ctx); err != nil {
		t.result.Warnings = append(t.result.Warnings, textfmt.Sentence("not everything could be cleaned up: "+err.Error()))
	}
}

func resultOf(name string, f facts) Result {
	o := f.outcome
	result := Result{Name: name, Ruling: rule(f), Cases: f.found.Cases, RunErrors: f.found.RunErrors, Ignored: f.found.ignored}
	if f.role == RoleRunner || !o.OnHost {
		result.Image, result.ImageName, result.Network, result.OnHost = o.Image, o.ImageName, o.Network, o.OnHost
	}
	if result.Cases == nil {
		result.Cases = []report.Case{}
	}
	return result
}

func secondsSince(start time.Time) float64 { return float64(time.Since(start).Milliseconds()) / 1000 }
