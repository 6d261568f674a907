package pipeline

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"sync"
	"time"

	"github.com/gatehouse-ci/gatehouse/gates"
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
	// InAction and NoEngine are as in [runner.Site].
	InAction bool
	NoEngine string
	// Runner, if set, stands in for the call's own runners.
	Runner func(gates.Gate) gates.Runner
}

// A call holds the reports folder, and keeps the record in it true.
type call struct {
	Env
	m       *manifest.Manifest
	rec     *record.Record
	folder  *store.Folder
	results *store.Results
	site    *runner.Site

	mu       sync.Mutex
	writeErr error // the first
}

// begin takes the reports folder. If that cannot be written, it returns no call and the record says why.
// An error is a refusal, with nothing changed. replaces is as in [store.Hold].
func begin(ctx context.Context, env Env, m *manifest.Manifest, rec *record.Record, clearing bool, replaces ...string) (*call, error) {
	rec.ID, rec.Commit, rec.Manifest, rec.Lock = cmp.Or(env.ID, rec.ID), git.Commit(context.WithoutCancel(ctx), m.Root), m.SHA256, m.LockSHA256
	c := &call{Env: env, m: m, rec: rec}
	var err error
	reports := m.Plan.Spec().Reports
	if c.folder, err = store.Hold(m.Root, reports, rec.ID, replaces...); err != nil {
		if _, refused := errors.AsType[store.Refusal](err); refused {
			return nil, err
		}
		rec.Raise(record.WriteError, fmt.Sprintf("The reports folder %s cannot be written (%v), so nothing was run.", reports, store.Cause(err)))
		rec.Conclude()
		return nil, nil
	}
	name := store.ResultsName
	if rec.Exploratory {
		name, clearing = m.Filtered, true
	}
	if c.results, err = c.folder.Results(name, rec.Commit, clearing); err != nil {
		c.folder.Release()
		return nil, err
	}
	c.site = &runner.Site{Project: m.Root, Scratch: c.folder.Scratch, InAction: env.InAction, NoEngine: env.NoEngine}
	if c.Runner == nil {
		c.Runner = func(g gates.Gate) gates.Runner { return c.site.Runner(m.Root, m.Extras[g.Name].Services) }
	}
	return c, nil
}

// verdictFiles names the files in which a run gives its verdict.
func verdictFiles(rec *record.Record) []string {
	return []string{record.FileName(rec.Exploratory), summary.FileName(rec.Exploratory)}
}

func (c *call) end() {
	c.site.Close()
	c.folder.Release()
}

// wrote takes note of a write that failed, and reports whether it went well. Any goroutine may call it.
func (c *call) wrote(name string, err error) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	if err != nil && c.writeErr == nil {
		c.writeErr = fmt.Errorf("%s could not be written (%w)", path.Join(c.folder.Name, name), store.Cause(err))
	}
	return err == nil
}

func (c *call) wroteResults(err error) bool { return c.wrote(filepath.Base(c.results.Path), err) }

// write replaces a file in the reports folder. If it cannot, the old one goes, for it may be green.
func (c *call) write(name string, content func(io.Writer) error) bool {
	file := filepath.Join(c.folder.Path, name)
	ok := c.wrote(name, workspace.Replace(file, content))
	if !ok {
		_ = os.Remove(file)
	}
	return ok
}

func (c *call) writeRecord() {
	c.write(record.FileName(c.rec.Exploratory), func(w io.Writer) error { return record.Encode(w, c.rec) })
}

// open replaces the last call's record and summary with the news that this one has not ended.
func (c *call) open() {
	_ = os.Remove(filepath.Join(c.folder.Path, summary.FileName(c.rec.Exploratory)))
	c.writeRecord()
}

func (c *call) conclude(ctx context.Context) {
	if c.writeErr != nil {
		c.rec.Raise(record.WriteError, c.writeErr.Error()+".")
	}
	if ctx.Err() != nil {
		c.rec.Raise(record.Interrupted, "The run was interrupted; what had finished is kept.")
	}
	c.rec.Conclude()
}

// publish writes the page and, unless it is the page alone, the summary and the record.
// A write that fails turns the run red, so they are then written once more to say so.
func (c *call) publish(ctx context.Context, pageAlone bool) {
	name := c.pageName()
	for range 2 {
		c.conclude(ctx)
		known := c.writeErr
		c.rec.Report.Page = name
		if !c.write(name, func(w io.Writer) error { return page.Write(w, c.rec) }) {
			c.rec.Report.Page = ""
		}
		if !pageAlone {
			c.write(summary.FileName(c.rec.Exploratory), func(w io.Writer) error {
				_, err := io.WriteString(w, summary.Run(c.rec, c.folder.Name, summary.Limit))
				return err
			})
			c.writeRecord()
		}
		if errors.Is(c.writeErr, known) {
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

func (c *call) keep(owner, name string, content io.Reader) string {
	kept, err := c.results.Keep(owner, name, content)
	c.wroteResults(err)
	return kept
}

// Declared names every row that the manifest has.
func Declared(m *manifest.Manifest) []string {
	return (&Selection{Plan: m.Plan, Notes: m.Releases != nil}).Rows()
}
