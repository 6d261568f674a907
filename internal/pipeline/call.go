package pipeline

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"

	"github.com/gatehouse-ci/gatehouse/gates"
	"github.com/gatehouse-ci/gatehouse/internal/change"
	"github.com/gatehouse-ci/gatehouse/internal/evidence"
	"github.com/gatehouse-ci/gatehouse/internal/evidence/mask"
	"github.com/gatehouse-ci/gatehouse/internal/executor"
	"github.com/gatehouse-ci/gatehouse/internal/git"
	"github.com/gatehouse-ci/gatehouse/internal/manifest"
	"github.com/gatehouse-ci/gatehouse/internal/record"
	"github.com/gatehouse-ci/gatehouse/internal/render/page"
	"github.com/gatehouse-ci/gatehouse/internal/render/summary"
	"github.com/gatehouse-ci/gatehouse/internal/runner"
	"github.com/gatehouse-ci/gatehouse/internal/store"
	"github.com/gatehouse-ci/gatehouse/internal/workspace"
)

// A Console is where a call talks while it runs.
type Console interface {
	// Section opens a stretch of log. One is open at a time.
	Section(title string) io.WriteCloser
	// Folds reports whether the reader sees a section only on opening it.
	Folds() bool
	Warn(text string)
	Progress(gates.Event)
}

// An Env is the world around a call.
type Env struct {
	Console Console
	// ID names the call. The default is a new one.
	ID string
	// PullRequest is the number that the CI event gives, or 0.
	PullRequest int
	// Event says where the change starts, in CI.
	Event change.Event
	// Repository, if set, returns the web address of the repository that has a commit, or "".
	Repository func(commit string) string
	// InAction and NoEngine are as in [runner.Session].
	InAction bool
	NoEngine string
	// Runners, if set, stands in for the engine and the host.
	Runners executor.Runners
	// Site, if set, is a copy for the call to run on, in place of the user's own folder.
	Site *Site
}

// A Site is a tree on disk, with the executor that runs gates on it.
type Site struct {
	executor.Executor
	Dir workspace.Dir
	// Mock is as in [executor.Job].
	Mock func(gates.Gate, gates.Runner) gates.Runner
}

// NewSite returns the user's own folder, for a call that holds its reports folder. It fills in the session.
func (env Env) NewSite(m *manifest.Manifest, folder *store.Folder, session *runner.Session) *Site {
	session.Project, session.Scratch = m.Root, folder.Scratch
	session.InAction, session.NoEngine = env.InAction, env.NoEngine
	runners := cmp.Or(env.Runners, executor.Runners(session))
	return &Site{Executor: executor.Executor{Project: m, Folder: folder, Runners: runners}, Dir: ProjectDir(m)}
}

// ProjectDir returns the user's own folder, with the default cache.
func ProjectDir(m *manifest.Manifest) workspace.Dir {
	return store.DefaultCache(m.Root).Project(m.Root, m.Reports())
}

// logs returns the function that opens the gates' logs, with a suffix after each title.
func (env Env) logs(suffix string) func(gate string) io.WriteCloser {
	return func(gate string) io.WriteCloser { return env.Console.Section(cmp.Or(gate, "precondition") + suffix) }
}

// A call holds the reports folder, and keeps the record in it true.
type call struct {
	Env
	m       *manifest.Manifest
	rec     *record.Record
	folder  *store.Folder
	results *store.Results
	session *runner.Session
	mask    *mask.Mask
	// end lets go of all that the call holds.
	end func()

	baseline *record.Record
	// base is the base's commit, if it was sought and found.
	base string
	// diff is nil if no change was needed, or if noBase says why there is none.
	diff   *change.Change
	noBase *change.NoBaseError

	saved savedRecord
}

// begin takes the reports folder. If that cannot be written, it returns no call and the record says why.
// An error is a refusal, with nothing changed. replaces is as in [store.Claim].
func begin(
	ctx context.Context, env Env, m *manifest.Manifest, rec *record.Record, clearing bool, replaces ...string,
) (*call, error) {
	rec.ID, rec.Manifest, rec.Lock = cmp.Or(env.ID, rec.ID), m.SHA256, m.LockSHA256
	claim := store.Claim{Dir: env.dirOf(m), Run: rec.ID, Results: store.ResultsName, Replaces: replaces}
	if rec.Exploratory {
		claim.Results, claim.Suffix, clearing = m.Filtered, "-filtered", true
	}
	folder, err := store.Hold(claim)
	if _, refused := errors.AsType[store.Refusal](err); refused {
		return nil, err
	}
	rec.Commit = git.Commit(context.WithoutCancel(ctx), claim.Root)
	if env.Repository != nil {
		rec.Repository = env.Repository(rec.Commit)
	}
	if m.Path != "" {
		rec.File, _ = filepath.Rel(git.Top(m.Root), m.Path)
	}
	rec.Reports = workspace.Dir{Root: m.Root}.FromTop(m.Reports())
	if err != nil {
		rec.Raise(record.WriteError, fmt.Sprintf("The reports folder %s cannot be written (%v), so nothing was run.",
			claim.Reports, workspace.Cause(err)))
		rec.Conclude()
		return nil, nil
	}
	c := &call{
		Env: env, m: m, rec: rec, folder: folder, results: folder.Results(rec.Commit, clearing),
		session: new(runner.Session), mask: mask.New(m.SecretValues()), end: folder.Release,
	}
	if c.Site == nil {
		c.Site = env.NewSite(m, folder, c.session)
		c.end = c.Site.Close
	}
	return c, nil
}

func (env Env) dirOf(m *manifest.Manifest) workspace.Dir {
	if env.Site != nil {
		return env.Site.Dir
	}
	return ProjectDir(m)
}

// verdictFiles names the files in which a run gives its verdict.
func verdictFiles(rec *record.Record) []string {
	return []string{record.FileName(rec.Exploratory), summary.FileName(rec.Exploratory)}
}

// maskRecord masks what the call itself says. Its rows were masked as they came.
func (c *call) maskRecord() {
	hide := evidence.Rewrite(c.mask.String)
	hide.All(c.rec.Warnings)
	hide.Each(&c.rec.BaseRef)
	for i := range c.rec.Issues {
		hide.Each(&c.rec.Issues[i].Message)
	}
	if c.rec.Change != nil {
		maskFound(hide, c.rec.Change.Weakened, c.rec.Change.Review)
		for i, trial := range c.rec.Change.Trials {
			hide.Each(&c.rec.Change.Trials[i].Failure)
			maskFound(hide, trial.Weakened, trial.Review)
		}
	}
	if c.rec.Report != nil {
		hide.All(c.rec.Report.Done)
	}
}

func maskFound(hide evidence.Rewrite, weakened []record.Weakening, review []record.ReviewItem) {
	for i := range weakened {
		hide.Each(&weakened[i].Message)
	}
	for i := range review {
		hide.Each(&review[i].Message)
	}
}

func (c *call) writeRecord() {
	c.maskRecord()
	c.folder.Write(record.FileName(c.rec.Exploratory), func(w io.Writer) error { return record.Encode(w, c.rec) })
	c.saved = savedRecord{sizeOf(c.rec), time.Now()}
}

// A savedRecord says how large the record was when it was last written, and when that was.
type savedRecord struct {
	size int
	at   time.Time
}

func sizeOf(rec *record.Record) int { return len(rec.Gates) + rec.Counts.Total }

// add puts a gate's result in the record and the store. The record on disk has no verdict until the call ends.
// Till then it is written again only when it has grown by a quarter, or is some seconds old,
// so that what a run writes grows with its results and not with their square.
func (c *call) add(result gates.Result) {
	c.rec.Add(result)
	c.results.End(result)
	if sizeOf(c.rec)*4 >= c.saved.size*5 || time.Since(c.saved.at) > 5*time.Second {
		c.writeRecord()
	}
}

// finish is the end of every call: the comparison with the baseline, the report step, the page, and what write writes.
func (c *call) finish(ctx context.Context, touched bool, write func()) {
	if c.baseline != nil {
		c.rec.Baseline = change.CompareBaseline(c.rec, c.baseline, c.m, c.diff)
	}
	reportStep{c}.run(ctx, touched)
	c.publish(ctx, write)
}

// writeVerdict writes the files that [verdictFiles] names.
func (c *call) writeVerdict() {
	c.folder.Write(summary.FileName(c.rec.Exploratory), func(w io.Writer) error {
		_, err := io.WriteString(w, summary.Run(c.rec, c.folder.Name, summary.Limit))
		return err
	})
	c.writeRecord()
}

func (c *call) conclude(ctx context.Context) {
	if err := c.folder.Err(); err != nil {
		c.rec.Raise(record.WriteError, err.Error()+".")
	}
	if ctx.Err() != nil {
		c.rec.Raise(record.Interrupted, "The run was interrupted; what had finished is kept.")
	}
	c.maskRecord()
	c.rec.Conclude()
}

// publish writes the page, and calls write.
// A write that fails turns the run red, so they are then written once more to say so.
func (c *call) publish(ctx context.Context, write func()) {
	name := c.pageName()
	for range 2 {
		c.conclude(ctx)
		known := c.folder.Err()
		c.rec.Report.Page = name
		if !c.folder.Write(name, func(w io.Writer) error { return page.Write(w, c.rec) }) {
			c.rec.Report.Page = ""
		}
		write()
		if errors.Is(c.folder.Err(), known) {
			return
		}
	}
}

// pageName returns a name that no archived page has.
func (c *call) pageName() string {
	stem := "report-"
	if c.rec.Exploratory {
		stem += "filtered-"
	}
	stem += time.Now().UTC().Format("20060102-150405")
	for name, n := stem+".html", 2; ; name, n = fmt.Sprintf("%s_%d.html", stem, n), n+1 {
		if _, err := os.Lstat(filepath.Join(c.folder.Path, name)); err != nil {
			return name
		}
	}
}

// Declared names every row that the manifest has.
func Declared(m *manifest.Manifest) []string {
	return (&Selection{Plan: m.Plan, Notes: m.Releases != nil, Change: m.Change != nil}).Rows()
}
