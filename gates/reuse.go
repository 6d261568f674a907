package gates

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gatehouse-ci/gatehouse/internal/store/reuse"
	"github.com/gatehouse-ci/gatehouse/internal/textfmt"
	"github.com/gatehouse-ci/gatehouse/internal/version"
	"github.com/gatehouse-ci/gatehouse/internal/workspace"
)

// The layout of a stored pass.
const (
	storedRoot      = "root"      // what was harvested from the copy
	storedSteps     = "steps"     // what was harvested from the parts' folders
	storedArtifacts = "artifacts" // apart, since one that was no evidence must not become any
	storedLog       = "log"
)

// mayReuse reports whether all that the gate depends on is known.
func (r *gateRun) mayReuse() bool { return r.dependsOn != nil && r.Cache.Dir != "" }

func (r *gateRun) passes() reuse.Store { return reuse.Open(r.Cache.Dir, r.Cache.Project) }

func (r *gateRun) key(files []workspace.Summed, parts partList) reuse.Key {
	facts := maps.Clone(r.dependsOn)
	definition, _ := json.Marshal(r.gate)
	facts["the gate's definition"], facts["the version of gatehouse"] = string(definition), version.Exact()
	if r.gate.Split != nil {
		facts["the list of parts"] = fmt.Sprintf("%q %q", parts.ids, parts.own)
	}
	if r.gate.Args {
		facts["the arguments"] = fmt.Sprintf("%q", r.Args)
	}
	return reuse.Key{Files: files, Facts: facts}
}

// reuseUncopied looks for a pass by the inputs as they lie in the root, so that a hit needs no copy and no container.
// A split's files are sought among the inputs. If a preamble adds some, no pass has that list, and discovery asks again.
func (r *gateRun) reuseUncopied(ctx context.Context) (Result, bool) {
	split := r.gate.Split
	if !r.mayReuse() || split != nil && split.Discover != nil {
		return Result{}, false
	}
	if split != nil { // also for the key of a run that goes red before discovery
		r.parts = listFiles(r.reader.Tree, split.Files)
		r.parts.ids = slices.DeleteFunc(r.parts.ids, func(name string) bool { return !r.Has(name) })
		r.parts.own = r.Share(r.gate.Name, slices.Clone(r.parts.ids))
	}
	if !r.Cache.Read {
		return Result{}, false
	}
	files, err := r.reader.Sum(ctx, r.Names)
	if err != nil {
		return Result{}, false
	}
	return r.reuse(ctx, files, r.parts)
}

// reuse takes the files of a stored pass for the work of this run's attempts, and reads and judges them anew.
func (r *gateRun) reuse(ctx context.Context, files []workspace.Summed, parts partList) (Result, bool) {
	if !r.mayReuse() || !r.Cache.Read {
		return Result{}, false
	}
	key := r.key(files, parts)
	if r.soughtKey == key.Sum() {
		return Result{}, false
	}
	r.soughtKey = key.Sum()
	dir := filepath.Join(r.Scratch, "reused-"+r.gate.Name)
	defer workspace.RemoveAll(dir)
	pass, err := r.passes().Get(r.gate.Name, key, dir)
	if err != nil {
		r.say("Not reused, since %v.", err)
		return Result{}, false
	}
	replay := *r
	replay.replaying, replay.dir = true, filepath.Join(dir, storedSteps)
	replay.workIn(filepath.Join(dir, storedArtifacts))
	replay.watchArtifacts()
	replay.workIn(filepath.Join(dir, storedRoot))
	result := replay.runAttempts(ctx, parts)
	// Only a finding can come out otherwise now, where the change decides which of them count.
	if result.Counts != pass.Counts || result.Verdict != Passed && result.Reason != ReasonFindings && result.Reason != ReasonNoBase {
		r.say("Not reused, since its stored reports no longer read as they did.")
		r.Store.Begin(r.gate.Name)
		return Result{}, false
	}
	replay.keepArtifacts(r.resolved.origin())
	r.artifacts = artifacts{kept: replay.artifacts.kept}
	result.Reused, result.Warnings, result.Ignored = &Reuse{pass.Commit, pass.Started}, appendNew(result.Warnings, pass.Warnings...), nil
	for _, skipped := range pass.Skipped {
		result.Ignored = append(result.Ignored, Ignored(skipped))
	}
	r.say("Reused: it passed with the same inputs at %s, so it was not run again.", pass.Started.UTC().Format("2006-01-02 15:04 UTC"))
	r.bringBackLog(filepath.Join(dir, storedLog))
	return result, true
}

// say writes a line of gatehouse's own in the gate's log.
func (r *gateRun) say(format string, args ...any) {
	r.log.beginStep("")
	fmt.Fprintln(r.log, textfmt.Clean(r.reader.Mask.String(fmt.Sprintf(format, args...))))
}

// bringBackLog adds a stored log to the one that is kept, and does not show it.
func (r *gateRun) bringBackLog(name string) {
	if stored, err := os.Open(name); err == nil {
		defer stored.Close()
		fmt.Fprintln(&r.log.kept, "» the log of that run")
		masked := r.reader.Mask.Writer(&r.log.kept)
		defer masked.Close()
		_, _ = io.Copy(masked, stored)
	}
}

// storePass stores the gate's result if it is a plain pass. Any other result shows that a pass under this key is not to be trusted.
func (r *gateRun) storePass(started time.Time) {
	result := r.result
	if !r.mayReuse() || !r.Cache.Write || r.files == nil || result.Reused != nil {
		return
	}
	key := r.key(r.files, r.parts)
	if result.Verdict != Passed || !result.Complete || result.Attempts > 1 || result.Counts.Flaky > 0 {
		if err := r.passes().Remove(key); err != nil {
			r.say("Its stored pass could not be removed (%v).", workspace.Cause(err))
		}
		return
	}
	pass := reuse.Pass{Commit: cmp.Or(r.Cache.Commit, r.commit()), Started: started, Counts: result.Counts}
	for _, warning := range slices.DeleteFunc(slices.Clone(result.Warnings), isUnjudgedWarning) {
		pass.Warnings = append(pass.Warnings, r.reader.Mask.String(warning))
	}
	for _, ignored := range result.Ignored {
		pass.Skipped = append(pass.Skipped, workspace.Skipped{Path: r.reader.Mask.String(ignored.Path), Why: ignored.Why})
	}
	if err := r.passes().Put(r.gate.Name, key, pass, r.filesToStore()); err != nil {
		r.say("This pass could not be stored for reuse (%v).", workspace.Cause(err))
	}
}

func (r *gateRun) filesToStore() []reuse.File {
	files := []reuse.File{{Name: storedLog, Mode: 0o644, Open: func() (io.ReadCloser, error) { return io.NopCloser(r.log.kept.from(0)), nil }}}
	add := func(folder, dir, name string) {
		full := filepath.Join(dir, name)
		file := reuse.File{Name: path.Join(folder, r.reader.Mask.String(name)), Mode: 0o644, Open: func() (io.ReadCloser, error) { return r.reader.OpenMasked(full) }}
		if info, err := os.Stat(full); err == nil {
			file.Mode = info.Mode().Perm()
		}
		files = append(files, file)
	}
	for _, f := range r.result.Files {
		if r.gate.Split != nil {
			add(storedSteps, r.dir, f.Path)
		} else {
			add(storedRoot, r.copy, f.Path)
		}
	}
	for _, name := range r.artifacts.paths {
		add(storedArtifacts, r.copy, name)
	}
	slices.SortStableFunc(files, func(a, b reuse.File) int { return strings.Compare(a.Name, b.Name) })
	return slices.CompactFunc(files, func(a, b reuse.File) bool { return a.Name == b.Name })
}
