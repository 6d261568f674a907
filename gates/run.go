package gates

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/gatehouse-ci/gatehouse/internal/evidence"
	"github.com/gatehouse-ci/gatehouse/internal/git"
	"github.com/gatehouse-ci/gatehouse/internal/store/passes"
	"github.com/gatehouse-ci/gatehouse/internal/version"
	"github.com/gatehouse-ci/gatehouse/internal/workspace"
)

// Options says how to run a plan. Only Runner is required.
// With more than one job, the functions other than Log may be called at the same time.
type Options struct {
	// Runner returns the runner for one gate. For the plan's own precondition, the gate has no name.
	Runner func(Gate) Runner
	// Dir is the tree to run on. The default is the plan's root.
	Dir workspace.Dir
	// Args go to each gate that takes arguments.
	Args []string
	// Jobs is how many gates or parts may run at once. The default is 1.
	Jobs int
	// FailFast starts no gate once one is red.
	FailFast bool
	// Change is for the gates with [FailOnChanged], and gives the steps their base.
	Change Change
	// AllowEdits lets runners change tracked files, where it is not the project's own verdict that is sought.
	AllowEdits bool
	// BeforeRunner, if set, may edit the folder that a gate works in, once its preamble has run there.
	BeforeRunner func(gate, root string) error
	// Secrets are masked in logs, results and all that the stores are given.
	Secrets []string
	// Scratch is a folder below the root for the steps' own files. The default is a temporary one.
	Scratch string
	// Temp is a folder for files that no step may see or remove. The default is a temporary one.
	Temp string
	// Share picks the parts of a split gate that fall to this run. The default is all of them.
	Share func(gate string, parts []string) []string

	// Log opens a gate's log. One is open at a time: live with one job, else when the gate has ended.
	Log func(gate string) io.WriteCloser
	// Quiet, if set, picks the gates whose logs are opened only if they print something, or do not pass.
	Quiet func(gate string) bool
	// Progress hears of each gate and part as it begins and ends.
	Progress func(Event)
	// Store keeps the gates' files and results.
	Store Store

	// Passes stores the passes of gates with inputs. By default, none is stored.
	Passes passes.Store
	// NoReuse, if set, says why no stored pass may stand in for a run.
	NoReuse string
	// Commit is the commit that a stored pass is said to be from. The default is the root's HEAD.
	Commit string
}

// An Event is the beginning or the end of a gate, or of one of its parts.
type Event struct {
	Gate, Part string
	Done       bool
	// Parts is how many parts the gate has in this run, once that is known.
	Parts int
	// Trial, if set, says what is being tried with a gate that has already ended.
	Trial string
	// Until, if set, is when the trial's time is up.
	Until time.Time
}

// A run is what the gates of one call have in common.
type run struct {
	Options
	gates     []Gate
	reader    evidence.Reader
	watcher   *evidence.Watcher
	rootEdits workspace.Watcher
	memo      workspace.Memo
	// slots holds a token for each gate or part that is running.
	slots chan struct{}
	head  func() string
}

func newRun(ctx context.Context, plan *Plan, o Options) (_ *run, err error) {
	if o.Runner == nil {
		return nil, errors.New("gates: Options.Runner is required")
	}
	if o.Dir.Root, err = filepath.EvalSymlinks(cmp.Or(o.Dir.Root, plan.spec.Root)); err != nil {
		return nil, err
	}
	o.Dir.Reports, o.Jobs = plan.spec.Reports, max(o.Jobs, 1)
	if o.Share == nil {
		o.Share = func(_ string, parts []string) []string { return parts }
	}
	if o.Log == nil {
		o.Log = func(string) io.WriteCloser { return nowhere{} }
	}
	if o.Progress == nil {
		o.Progress = func(Event) {}
	}
	o.Store = cmp.Or(o.Store, Discard)
	r := &run{Options: o, gates: plan.spec.Gates, watcher: evidence.NewWatcher(o.Dir)}
	r.slots = make(chan struct{}, o.Jobs)
	for _, g := range r.gates {
		r.memo.Entries = append(r.memo.Entries, g.Inputs...)
	}
	r.reader = evidence.NewReader(ctx, o.Dir, o.Secrets)
	r.Dir.Mask, r.Change.NoBase = r.reader.Mask, r.reader.Mask.String(o.Change.NoBase)
	r.head = sync.OnceValue(func() string { return git.Commit(ctx, o.Dir.Root) })
	return r, nil
}

// Run runs the gates of the plan, and returns their results in the plan's order.
// When ctx ends, the running gates are killed and the rest are not run.
// The error is only for a run that could not begin.
func Run(ctx context.Context, plan *Plan, opts Options) ([]Result, error) {
	r, err := newRun(ctx, plan, opts)
	if err != nil {
		return nil, err
	}
	if r.Scratch == "" {
		if r.Scratch, err = os.MkdirTemp(r.Dir.Root, ".gatehouse-"); err != nil {
			return nil, err
		}
		defer os.RemoveAll(r.Scratch)
		if err := os.Chmod(r.Scratch, 0o755); err != nil {
			return nil, err
		}
	}
	if r.Temp == "" {
		if r.Temp, err = os.MkdirTemp("", "gatehouse-"); err != nil {
			return nil, err
		}
		defer os.RemoveAll(r.Temp)
	}
	if len(r.memo.Entries) > 0 {
		go version.Exact() // the first key needs it, and it may have to read the whole program
	}
	r.Temp = workspace.RealPath(r.Temp)
	r.rootEdits = r.Dir.Watcher(r.Temp)
	return r.schedule(ctx, plan.Spec()), nil
}

// rulesFor says what is asked of a gate in this run.
func (r *run) rulesFor(g Gate) rules {
	return rules{Gate: g, change: r.Change, allowEdits: r.AllowEdits}
}
