package gates

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/gatehouse-ci/gatehouse/internal/evidence"
	"github.com/gatehouse-ci/gatehouse/internal/evidence/locate"
	"github.com/gatehouse-ci/gatehouse/internal/textfmt"
	"github.com/gatehouse-ci/gatehouse/internal/workspace"
)

// An attempt is all that is known of one try at a gate or a part. It holds facts, and no judgement.
type attempt struct {
	// Why nothing was started, if so.
	unmet    string // a needed gate that did not pass
	firstRed string // the gate that stopped the run, under FailFast
	tooLate  bool   // the run had ended
	missing  bool   // no shard of a merge has it

	badInputs string // why its inputs could not be copied

	// The last step that ran: the runner, or the hook that barred its way.
	role    Role
	timeout time.Duration
	outcome Outcome
	marker  *string // the first line of the setup marker, if the step wrote one
	wiped   bool    // the step deleted the marker's folder
	overdue bool    // it was the whole run's deadline that ended the context
	logTail string
	log     *log // whose latest step this is

	badList   string // what is wrong with the list of parts
	emptyList bool

	found  evidence.Evidence
	files  []File   // found.Files, as they were stored
	cutOff []string // the absolute paths of found.Broken

	retried
}

// A task is a runner's step, with where its output goes and where it writes its reports.
type task struct {
	step    Step
	log     *log
	reader  evidence.Reader // of the tree that the sources lie in
	sources []evidence.Source
	before  evidence.Snapshot
}

// attempts runs a gate or a part until it passes or has no retry left. next gives the task for each attempt, from 1.
func (r *gateRun) attempts(ctx context.Context, g rules, next func(n int) task) attempt {
	var all attempt
	for n := 1; ; n++ {
		t := next(n)
		a := r.attempt(ctx, t)
		again := n <= g.Retries && ctx.Err() == nil && worthRetrying(g, a)
		if n > 1 {
			a = a.after(all)
		}
		if all = a; !again {
			return all
		}
		if !g.part { // other parts may be writing theirs
			r.keepArtifacts(a.outcome.origin())
		}
		t.log.beginStep(fmt.Sprintf("retry %d of %d", n, g.Retries))
	}
}

// attempt runs a task once and collects what it wrote, for a whole gate and for a part alike.
func (r *gateRun) attempt(ctx context.Context, t task) attempt {
	a := r.runStep(ctx, t.step, t.log)
	if a.outcome.Lacked == "" {
		a.attempts = 1
	}
	if verdict, _, _ := decide(rules{}, a); verdict == SetupFailed || len(t.sources) == 0 {
		return a
	}
	a.found = t.reader.Collect(evidence.Harvest{Sources: t.sources, Before: t.before, From: a.outcome.origin(), Reruns: r.gate.Reruns})
	copies := make([]string, len(a.found.Files))
	for i, f := range a.found.Files {
		// A file that cannot be opened is among the broken already.
		copies[i], _ = t.reader.Copy(f.Path, func(name string, content io.Reader) string { return r.Store.Keep(r.gate.Name, name, content) })
	}
	for _, f := range a.found.Broken {
		a.cutOff = append(a.cutOff, t.reader.Path(f.Path))
	}
	a.found.TrimPaths(t.reader.Name(r.dir))
	for i, f := range a.found.Files {
		a.files = append(a.files, File{f.Path, f.Class, f.Format, copies[i]})
	}
	return a
}

// origin says how a step saw the root. With no step, nothing is known.
func (o *Outcome) origin() locate.Origin {
	if o == nil {
		return locate.Origin{}
	}
	return locate.Origin{Mount: o.Mount, Cwd: o.Cwd}
}

// runStep runs one step, and returns the facts of how it ended.
func (r *gateRun) runStep(ctx context.Context, step Step, to *log) attempt {
	if r.replaying {
		a := attempt{role: step.Role, outcome: *r.resolved}
		a.outcome.RC = new(0)
		return a
	}
	if !r.onHost[step.Role] {
		step.Root = r.copy
	}
	to.beginStep(r.reader.Mask.String(headingOf(step)))
	if err := openFolders(r.dir, step.Results); err != nil {
		return attempt{role: step.Role, outcome: Outcome{Lacked: ReasonStart, Cause: err.Error()}}
	}
	a := r.observe(ctx, r.runner.Run, step, to)
	_, err := os.Stat(r.dir)
	a.marker, a.wiped = r.readMarker(step.Marker), err != nil
	return a
}

// observe calls one of a runner's methods, with its output masked.
func (r *gateRun) observe(ctx context.Context, call func(context.Context, Step) Outcome, step Step, to *log) attempt {
	// Each stream is masked apart, since the other may break in halfway through a secret.
	stdout, stderr := r.reader.Mask.Writer(to), r.reader.Mask.Writer(to)
	step.Stdout, step.Stderr = cmp.Or(step.Stdout, io.Writer(stdout)), stderr
	outcome := call(ctx, step)
	_, _ = stdout.Close(), stderr.Close()
	return attempt{
		role: step.Role, timeout: step.Timeout, outcome: outcome,
		overdue: errors.Is(ctx.Err(), context.DeadlineExceeded), logTail: to.tail(), log: to,
	}
}

func headingOf(step Step) string {
	switch {
	case step.Part != "":
		return "part: " + step.Part
	case len(step.Args) > 0: // only the command knows where they go
		return fmt.Sprintf("%s with the arguments %s: %s", step.Role, textfmt.Quote(step.Args), step.Command)
	}
	return fmt.Sprintf("%s: %s", step.Role, step.Command)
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
func (r *gateRun) readMarker(marker string) *string {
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
	masked := r.reader.Mask.Reader(content)
	defer masked.Close()
	line, _ := bufio.NewReader(io.LimitReader(masked, 64<<10)).ReadString('\n')
	return new(textfmt.Line(line, 200))
}
