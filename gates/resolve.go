package gates

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"syscall"

	"github.com/gatehouse-ci/gatehouse/internal/evidence"
	"github.com/gatehouse-ci/gatehouse/internal/git"
	"github.com/gatehouse-ci/gatehouse/internal/store/passes"
	"github.com/gatehouse-ci/gatehouse/internal/version"
	"github.com/gatehouse-ci/gatehouse/internal/workspace"
)

// Resolved is what a gate would run on, as far as that is known without an engine.
type Resolved struct {
	// Inputs lists the files of its copy, unless Err says why it can have none.
	Inputs workspace.Inputs
	Err    error
	// Producers names the gates whose outputs it gets as well.
	Producers []string
	// NotReusable says why no pass of the gate is stored or reused, or is "" if one may be.
	NotReusable string

	caches []string
}

// Resolve takes the first stage of [Run] for each gate of a plan, as the tree is now. It runs and writes nothing.
func Resolve(ctx context.Context, plan *Plan, opts Options) ([]Resolved, error) {
	r, err := newRun(ctx, plan, opts)
	if err != nil {
		return nil, err
	}
	all := make([]Resolved, len(plan.spec.Gates))
	for i, g := range plan.spec.Gates {
		all[i] = r.describeGate(ctx, g, resolverOf(r.Runner(g)))
		all[i].NotReusable = cmp.Or(r.NoReuse, all[i].NotReusable)
	}
	return all, nil
}

func resolverOf(runner Runner) Resolver {
	if resolver, ok := runner.(Resolver); ok {
		return resolver
	}
	return opaque{}
}

// rolesInCopy lists the steps that can run in a copy of the inputs.
var rolesInCopy = []Role{RolePreamble, RoleDiscovery, RoleRunner}

// describeGate is the part of resolving that needs no engine.
func (r *run) describeGate(ctx context.Context, g Gate, resolver Resolver) (resolved Resolved) {
	query := workspace.InputQuery{Patterns: g.Inputs, Scratch: r.Dir.Name(r.Scratch), Given: r.given(g)}
	query.Memo = &r.memo
	resolved.Producers, resolved.NotReusable = namesOf(producersOf(r.gates, g)), r.whyOutputsStay(g)
	for _, role := range rolesInCopy {
		if command := g.commandOf(role); command != nil {
			step := resolver.Describe(Step{Role: role, Command: command})
			query.Whole, resolved.caches = append(query.Whole, step.Reads...), append(resolved.caches, step.Caches...)
			resolved.NotReusable = cmp.Or(step.NotReusable, resolved.NotReusable)
		}
	}
	if len(g.Inputs) == 0 {
		return Resolved{NotReusable: cmp.Or(resolved.NotReusable, "it declares no inputs")}
	}
	if resolved.Inputs, resolved.Err = r.Dir.Inputs(ctx, query); resolved.Err == nil {
		resolved.Err = r.checkOldBuilds(ctx, g, resolved.Inputs)
	}
	return resolved
}

// describe says how one of the gate's steps would run. Of a step that it does not have, nothing is true.
func (r *gateRun) describe(role Role) Description {
	if command := r.gate.commandOf(role); command != nil {
		return r.resolver.Describe(Step{Role: role, Command: command})
	}
	return Description{}
}

// resolve settles the files, parts and images of a gate with inputs, which its key is made of.
func (r *gateRun) resolve(ctx context.Context) bool {
	if !r.borrow(ctx, RoleRunner) {
		return false
	}
	var clash error
	r.resolved = r.describeGate(ctx, r.gate, r.resolver)
	r.delivered, clash = r.deliveredFiles()
	if err := cmp.Or(r.resolved.Err, clash, r.warnOfReplaced(ctx)); err != nil {
		return r.stopAtInputs(ctx, err)
	}
	// A split's files are sought among the inputs, so that a pass can be found before any step runs.
	if split := r.gate.Split; split != nil && split.Discover == nil {
		list := listFiles(r.Dir, split.Files)
		list.ids = slices.DeleteFunc(list.ids, func(name string) bool { return !r.resolved.Inputs.Has(name) })
		for _, f := range r.delivered {
			if f.Mode.IsRegular() && workspace.Selects(split.Files, f.Name) {
				list.ids = append(list.ids, f.Name)
			}
		}
		slices.Sort(list.ids)
		r.setParts(list)
	}
	for _, role := range rolesInCopy {
		if r.gate.commandOf(role) != nil && !r.fetch(ctx, role) {
			return false
		}
	}
	return true
}

// key returns all that the result of a gate with these input files depends on.
func (r *gateRun) key(files []workspace.Summed) passes.Key {
	g := r.gate
	g.Needs = nil // all that it has from those is in the files
	definition, _ := json.Marshal(g)
	folder, _ := filepath.Rel(git.Top(r.Dir.Root), r.Dir.Root)
	return passes.Key{
		Gate: r.gate.Name, Definition: string(definition), Version: version.Exact(), Folder: folder,
		Args: r.step(RoleRunner).Args, Parts: r.parts.ids, OwnParts: r.parts.own, Steps: r.dependsOn,
		Files: r.withDelivered(files), Mask: r.reader.Mask,
	}
}

// fetch gets what a step runs on.
func (r *gateRun) fetch(ctx context.Context, role Role) bool {
	r.log.beginStep("")
	a := r.observe(ctx, r.step(role), r.log, func(ctx context.Context, step Step) Outcome {
		outcome, dependsOn := r.resolver.Fetch(ctx, step)
		maps.Copy(r.dependsOn, dependsOn)
		return outcome
	})
	r.origin = a.Outcome.origin()
	return !a.Outcome.blocked() || r.stopAt(a)
}

// copyInputs makes the copy, and has the gate work in it. Failures are still placed in the repository.
func (r *gateRun) copyInputs(ctx context.Context) bool {
	r.copy = filepath.Join(r.Scratch, "copy-"+r.gate.Name)
	r.work.Dir = workspace.Dir{Root: r.copy, Reports: r.Dir.Reports, Mask: r.Dir.Mask}
	files, err := r.Dir.CopyTo(ctx, r.copy, r.resolved.Inputs.Names)
	if err == nil {
		err = r.copyDeliveries(ctx)
	}
	if err == nil && r.gate.writesBelow(r.Dir.Reports) { // in the root, a runner can count on that folder
		err = workspace.MkdirAll(r.work.Path(r.Dir.Reports))
	}
	if err != nil {
		return r.stopAtInputs(ctx, err)
	}
	// The cells of a matrix go by one name, since each builds the same files in a way of its own.
	key, cell := r.key(files), cmp.Or(r.gate.Cell, &Cell{Gate: r.gate.Name})
	done, err := r.Dir.SetTimes(ctx, r.copy, key.Files, workspace.Use{
		Caches: r.resolved.caches, Gate: cell.Gate, Settings: fmt.Sprint(key.Definition, key.Args, key.Steps),
		Given: r.given(r.gate),
	})
	if err != nil {
		return r.stopAtInputs(ctx, err)
	}
	r.copied, r.timesDone, r.workWatcher = files, done, evidence.NewWatcher(r.work.Dir)
	r.copyEdits = r.Dir.CopyWatcher(r.work.Dir, key.Files, r.resolved.Inputs.Others, r.Temp)
	r.watchWrites()
	return true
}

func (r *gateRun) stopAtInputs(ctx context.Context, err error) bool {
	_, ofGit := errors.AsType[*git.Error](err)
	_, ofDisk := errors.AsType[syscall.Errno](err)
	r.facts = only(attempt{Hold: Hold{Ended: ctx.Err() != nil}, BadInputs: err.Error(), SystemError: ofGit || ofDisk})
	return false
}

// borrow gets a copy of the repository the ignored files that the gate names, before its first step in a container.
// A hook on the host has had its turn to make them by then.
func (r *gateRun) borrow(ctx context.Context, role Role) bool {
	if r.borrowed || r.describe(role).OnHost {
		return true
	}
	r.borrowed = true
	var mounts []string
	for _, role := range append([]Role{RolePrecondition}, rolesInCopy...) {
		mounts = append(mounts, r.describe(role).Mounts...)
	}
	err := r.Dir.Borrow(ctx, r.gate.Inputs, mounts, r.given(r.gate))
	if r.Dir.IsCopy() {
		r.memo.Forget()
	}
	return err == nil || r.stopAtInputs(ctx, err)
}

// writesBelow reports whether the gate declares a report or an artifact inside a folder.
func (g Gate) writesBelow(folder string) bool {
	patterns, _ := workspace.SplitPatterns(slices.Concat(g.evidenceFrom(), g.Artifacts))
	return slices.ContainsFunc(patterns, func(pattern string) bool { return workspace.Within(pattern, folder) })
}

// partsAmong returns those of some files that the gate's split would make parts of.
func (g Gate) partsAmong(files []string) []string {
	if g.Split == nil {
		return nil
	}
	return slices.DeleteFunc(files, func(name string) bool { return !workspace.Selects(g.Split.Files, name) })
}
