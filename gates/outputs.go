package gates

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gatehouse-ci/gatehouse/internal/store/passes"
	"github.com/gatehouse-ci/gatehouse/internal/workspace"
)

// A delivery is the outputs of one gate that has passed.
type delivery struct {
	from string
	workspace.Outputs
	// last is true if no other gate is still to get them.
	last bool
}

// given lists the places where a gate gets the outputs of others.
func (r *run) given(g Gate) (places workspace.Places) {
	for _, producer := range producersOf(r.gates, g) {
		places = append(places, producer.Outputs)
	}
	return places
}

// whyOutputsStay says why a gate's outputs may not be stored, or returns "".
// It does not go by their content, since an archive would hide a secret.
func (r *run) whyOutputsStay(g Gate) string {
	if !g.hasOutputs() {
		return ""
	}
	if g.HasSecrets {
		return "it has secrets, which its outputs may hold"
	}
	for _, producer := range producersOf(r.gates, g) {
		if producer.HasSecrets {
			return fmt.Sprintf("its outputs may hold the secrets of %s, whose outputs it gets", producer.Name)
		}
	}
	return ""
}

// checkOldBuilds refuses an untracked file among the inputs that a needed gate makes anew in its own copy.
func (r *run) checkOldBuilds(ctx context.Context, g Gate, in workspace.Inputs) error {
	for _, needed := range neededBy(r.gates, g) {
		if len(needed.Inputs) == 0 || len(needed.Artifacts) == 0 {
			continue
		}
		remade := slices.DeleteFunc(slices.Clone(in.Names), func(name string) bool {
			isItsSource := workspace.Selects(needed.Inputs, name) && !in.IsIgnored(name)
			return isItsSource || !workspace.Selects(needed.Artifacts, name)
		})
		tracked, err := r.Dir.Tracked(ctx, remade)
		if i := slices.IndexFunc(remade, func(name string) bool { return !slices.Contains(tracked, name) }); i >= 0 {
			return cmp.Or(err, errors.New(oldBuild(remade[i], needed.Name)))
		}
	}
	return nil
}

// warnOfReplaced names the tracked files that the gate asks for and lacks, since outputs take their place.
func (r *gateRun) warnOfReplaced(ctx context.Context) error {
	delivered := map[string]bool{}
	for _, f := range r.delivered {
		delivered[f.Name] = true
	}
	lacked, err := r.Dir.Tracked(ctx, slices.DeleteFunc(r.resolved.Inputs.Replaced, func(name string) bool {
		return delivered[name]
	}))
	r.unstored.warn(replacedInputs, lacked...)
	return err
}

// deliveredFiles lists the outputs that the gate gets. No two gates may have made the same file.
func (r *gateRun) deliveredFiles() (files []workspace.Summed, _ error) {
	makers := map[string]string{}
	for _, d := range r.deliveries {
		for _, f := range d.Files {
			other, taken := makers[f.Name]
			if taken && !f.Mode.IsDir() {
				return nil, fmt.Errorf("%s and %s both made %s; give each outputs of its own", other, d.from, f.Name)
			}
			if !taken {
				makers[f.Name], files = d.from, append(files, f)
			}
		}
	}
	return files, nil
}

// copyDeliveries puts the outputs that the gate gets in its copy.
func (r *gateRun) copyDeliveries(ctx context.Context) error {
	for _, d := range r.deliveries {
		handOver := d.CopyTo
		if d.last {
			handOver = d.MoveTo
		}
		if err := handOver(ctx, r.copy); err != nil {
			return fmt.Errorf("the outputs of %s cannot be handed over: %w", d.from, err)
		}
	}
	return nil
}

// collectOutputs finds the outputs of a gate that would otherwise pass.
func (r *gateRun) collectOutputs(ctx context.Context) {
	if !r.gate.hasOutputs() || r.facts.reused != nil || judge(r.rulesFor(r.gate), r.facts).Verdict != Passed {
		return
	}
	made, err := r.outputSearch.Find(r.origin.Mount)
	r.facts.unmatchedOutputs, r.facts.staleOutputs = made.Unmatched, made.Stale
	switch {
	case err != nil:
		r.facts.badOutputs = err.Error()
		return
	case len(made.Unmatched) > 0:
		return
	case r.copy == "" && !r.gate.reachesCopy:
	case r.copy != "" && !r.rootGateIntervenes():
		r.outputs, err = workspace.OutputsIn(ctx, r.work.Dir, made.Names)
	default:
		r.outputs, err = workspace.SetAside(ctx, r.work.Dir, made.Names, r.outputsFolder())
	}
	r.facts.warn(oldOutputs, made.Stale...)
	if err != nil {
		r.facts.badOutputs, r.facts.systemError = err.Error(), true
	}
}

// rootGateIntervenes reports whether a gate in the root comes between this one and the last that gets its outputs.
// It could take them for the project's files, if they stayed in the copy.
func (r *gateRun) rootGateIntervenes() bool {
	gets, rootGate := map[string]bool{}, false
	for _, g := range r.gates {
		needsIt := slices.ContainsFunc(g.Needs, func(need string) bool { return gets[need] })
		if needsIt && rootGate {
			return true
		}
		gets[g.Name] = needsIt || g.Name == r.gate.Name
		rootGate = rootGate || gets[r.gate.Name] && len(g.Inputs) == 0
	}
	return false
}

// outputsFolder is where the gate's outputs are out of every step's reach.
func (r *gateRun) outputsFolder() workspace.Dir {
	return workspace.Dir{Root: filepath.Join(r.Temp, "outputs-"+r.gate.Name), Mask: r.Dir.Mask}
}

// storedOutputs returns the outputs as files of a pass. They are never masked, so none may hold a secret.
func (r *gateRun) storedOutputs() (files []passes.File, _ error) {
	for _, f := range r.outputs.Files {
		if f.Secret || r.reader.Mask.String(f.Name) != f.Name {
			return nil, fmt.Errorf("its output %s holds a secret", f.Name)
		}
		open := func() (io.ReadCloser, error) { return r.outputs.Open(f) }
		files = append(files, passes.File{Kind: passes.Output, Name: f.Name, Mode: f.Mode, Open: open})
	}
	return files, nil
}

// restoreOutputs takes the outputs of a stored pass for the gate's own.
func (r *gateRun) restoreOutputs(ctx context.Context, files []passes.File) error {
	if !r.gate.hasOutputs() {
		return nil
	}
	dir := r.outputsFolder()
	writer, err := workspace.NewWriter(dir.Root)
	if err != nil {
		return err
	}
	defer writer.Close()
	var names []string
	for _, f := range files {
		if f.Kind == passes.Output && err == nil {
			names = append(names, f.Name)
			err = f.Read(func(content io.Reader) error { return writer.Restore(f.Name, f.Mode, content) })
		}
	}
	if err == nil {
		r.outputs, err = workspace.OutputsIn(ctx, dir, names)
	}
	if err != nil {
		workspace.RemoveAll(dir.Root)
		r.outputs = workspace.Outputs{}
	}
	return err
}

// withDelivered returns a gate's own input files with the outputs that it gets, in the order of their names.
func (r *gateRun) withDelivered(files []workspace.Summed) []workspace.Summed {
	all := slices.Concat(files, r.delivered)
	slices.SortStableFunc(all, func(a, b workspace.Summed) int { return strings.Compare(a.Name, b.Name) })
	return all
}
