package gates

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"sync"

	"github.com/gatehouse-ci/gatehouse/internal/evidence"
	"github.com/gatehouse-ci/gatehouse/internal/git"
	"github.com/gatehouse-ci/gatehouse/internal/workspace"
)

// Options says how to run a plan. Only Runner is required.
// With more than one job, the functions other than Log and Finished may be called at the same time.
type Options struct {
	// Runner returns the runner for one gate. For the plan's own precondition, the gate has no name.
	Runner func(Gate) Runner
	// Args go to each gate that takes arguments.
	Args []string
	// Jobs is how many gates or parts may run at once. The default is 1.
	Jobs int
	// FailFast starts no gate once one is red.
	FailFast bool
	// Change is for the gates with [FailOnChanged].
	Change Change
	// Secrets are masked in logs, results and all that the store is given.
	Secrets []string
	// Scratch is a folder below the root for the steps' own files. The default is a temporary one.
	Scratch string
	// Share picks the parts of a split gate that fall to this run. The default is all of them.
	Share func(gate string, parts []string) []string

	// Log opens a gate's log. One is open at a time: live with one job, else when the gate has ended.
	Log func(gate string) io.WriteCloser
	// Progress hears of each gate and part as it begins and ends.
	Progress func(Event)

	// Cache says where the passes of gates with inputs are stored. By default, none is.
	Cache Cache
	// Store keeps the gates' files and results.
	Store Store
	// Admitted, Keep and Finished stand in for a store's Begin, Keep and End where there is no Store.
	Admitted func(gate string)
	Keep     func(gate, path string, content io.Reader) string
	Finished func(Result)
}

// A Cache is a folder that holds passes for reuse. If it is below the root, it is left out of every search and copy.
type Cache struct {
	// Dir is absolute. Project names a folder for this project's passes, apart from those of others.
	Dir, Project string
	// Read lets a stored pass stand in for a run, and Write stores new ones.
	Read, Write bool
	// Commit is the commit that a stored pass is said to be from. The default is the root's HEAD.
	Commit string
}

// An Event is the beginning or the end of a gate, or of one of its parts.
type Event struct {
	Gate, Part string
	Done       bool
	// Parts is how many parts the gate has in this run, once that is known.
	Parts int
}

func (o *Options) fillDefaults() {
	o.Jobs = max(o.Jobs, 1)
	if o.Share == nil {
		o.Share = func(_ string, parts []string) []string { return parts }
	}
	if o.Log == nil {
		o.Log = func(string) io.WriteCloser { return nowhere{} }
	}
	if o.Progress == nil {
		o.Progress = func(Event) {}
	}
	if o.Store == nil {
		o.Store = callbacks{*o}
	}
}

// A run is what the gates of one call have in common.
type run struct {
	Options
	reader  evidence.Reader
	watcher *evidence.Watcher
	// slots holds a token for each gate or part that is running.
	slots  chan struct{}
	commit func() string
}

// Run runs the gates of the plan, and returns their results in the plan's order.
// When ctx ends, the running gates are killed and the rest are not run.
// The error is only for a run that could not begin.
func Run(ctx context.Context, plan *Plan, opts Options) ([]Result, error) {
	if opts.Runner == nil {
		return nil, errors.New("gates: Options.Runner is required")
	}
	opts.fillDefaults()
	root, err := filepath.EvalSymlinks(plan.spec.Root)
	if err != nil {
		return nil, err
	}
	if opts.Scratch == "" {
		if opts.Scratch, err = os.MkdirTemp(root, ".gatehouse-"); err != nil {
			return nil, err
		}
		defer os.RemoveAll(opts.Scratch)
		if err := os.Chmod(opts.Scratch, 0o755); err != nil {
			return nil, err
		}
	}
	tree := workspace.Tree{Root: root, Reports: plan.spec.Reports}
	if opts.Cache.Dir != "" {
		tree.Cache = tree.Name(opts.Cache.Dir)
	}
	r := &run{
		Options: opts, reader: evidence.NewReader(ctx, tree, opts.Secrets), watcher: evidence.NewWatcher(tree),
		slots: make(chan struct{}, opts.Jobs), commit: sync.OnceValue(func() string { return git.Commit(ctx, root) }),
	}
	return r.schedule(ctx, plan.Spec()), nil
}
