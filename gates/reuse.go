package gates

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/gatehouse-ci/gatehouse/internal/store/passes"
	"github.com/gatehouse-ci/gatehouse/internal/textfmt"
	"github.com/gatehouse-ci/gatehouse/internal/workspace"
)

// storesPasses reports whether there is a store, and the gate has a key for it.
func (r *gateRun) storesPasses() bool {
	return r.Passes != nil && len(r.gate.Inputs) > 0 && r.resolved.NotReusable == ""
}

// reuseUncopied is reuse by the inputs as they lie in the root, so that a hit needs no copy and no container.
func (r *gateRun) reuseUncopied(ctx context.Context) bool {
	if !r.storesPasses() || r.NoReuse != "" || r.gate.commandOf(RoleDiscovery) != nil {
		return false
	}
	files, err := r.Dir.Sum(ctx, r.resolved.Inputs.Names)
	return err == nil && r.reuse(ctx, files)
}

// reuse takes the facts and files of a stored pass for the gate's, and reports whether there was one.
func (r *gateRun) reuse(ctx context.Context, files []workspace.Summed) bool {
	if !r.storesPasses() || r.NoReuse != "" {
		return false
	}
	err := r.Passes.Get(ctx, r.key(files), func(entry passes.Entry) error { return r.restore(ctx, entry) })
	if errors.Is(err, passes.ErrNeverStored) {
		r.log.note(fmt.Sprintf("Not reused, since %v.", err))
	} else if err != nil {
		r.say("Not reused, since %v.", err)
	}
	return err == nil
}

func (r *gateRun) restore(ctx context.Context, entry passes.Entry) error {
	stored := facts{reused: &Reuse{entry.Commit, entry.Started}}
	if err := json.Unmarshal(entry.Facts, &stored); err != nil {
		return fmt.Errorf("its stored pass cannot be read (%w)", err)
	}
	if tracked, err := r.Dir.Tracked(ctx, stored.Unchecked); err != nil || len(tracked) > 0 {
		return cmp.Or(err, fmt.Errorf("it writes %s, which git tracks; keep that among its inputs",
			textfmt.List(tracked, 3, ", ")))
	}
	if err := r.restoreOutputs(ctx, entry.Files); err != nil {
		return fmt.Errorf("its stored outputs cannot be restored (%w)", workspace.Cause(err))
	}
	r.log.note(fmt.Sprintf("Reused: it passed with the same inputs at %s, so it was not run again.",
		entry.Started.UTC().Format("2006-01-02 15:04 UTC")))
	r.facts, r.artifacts = stored, r.newArtifacts(r.gate.Name)
	copies := map[string]string{}
	for _, f := range entry.Files {
		switch f.Kind {
		case passes.Report:
			copies[f.Name] = r.keepReport(f)
		case passes.Artifact:
			r.artifacts.keep(f)
		case passes.Log: // it is kept, and not shown
			_ = r.masked(f).Read(func(content io.Reader) error {
				fmt.Fprintln(&r.log.kept, "» the log of that run")
				_, err := io.Copy(&r.log.kept, content)
				return err
			})
		}
	}
	for _, a := range r.facts.allAttempts() {
		for i := range a.Files {
			a.Files[i].Copy = copies[a.Files[i].Path]
		}
	}
	return nil
}

// storePass stores the facts of a gate that ran in its copy, if they are those of a plain pass.
// Any others show that a pass under this key is not to be trusted.
func (r *gateRun) storePass(ctx context.Context, started time.Time) {
	if !r.storesPasses() || r.copied == nil || r.facts.reused != nil {
		return
	}
	r.facts.mask(r.reader.Mask.Func())
	key, result := r.key(r.copied), judge(rules{Gate: r.gate, change: r.Change}, r.facts)
	if !result.IsPlainPass() {
		if err := r.Passes.Remove(ctx, key); err != nil {
			r.say("Its stored pass could not be removed (%v).", workspace.Cause(err))
		}
		return
	}
	openLog := func() (io.ReadCloser, error) { return io.NopCloser(r.wholeLog()), nil }
	entry := passes.Entry{Commit: cmp.Or(r.Commit, r.head()), Started: started, Files: r.artifacts.files}
	entry.Files = append(entry.Files, passes.File{Kind: passes.Log, Name: "log", Open: openLog})
	for _, a := range r.facts.allAttempts() {
		for _, f := range a.contents {
			entry.Files = append(entry.Files, r.masked(f))
		}
	}
	outputs, err := r.storedOutputs()
	entry.Files = append(entry.Files, outputs...)
	if err == nil {
		entry.Facts, err = json.Marshal(r.facts)
	}
	if err == nil {
		err = r.Passes.Put(ctx, key, entry)
	}
	if err != nil {
		r.say("This pass could not be stored for reuse (%v).", workspace.Cause(err))
	}
}

// say writes a line of gatehouse's own in the gate's log.
func (r *gateRun) say(format string, args ...any) {
	r.log.beginStep("")
	fmt.Fprintln(r.log, textfmt.Clean(r.reader.Mask.String(fmt.Sprintf(format, args...))))
}
