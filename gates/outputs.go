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

// checkOldBuilds refuses an ignored file among the inputs that a needed gate has just made anew in its own copy.
func (r *run) checkOldBuilds(g Gate, in workspace.Inputs) error {
	for _, needed := range neededBy(r.gates, g) {
		remade := func(name string) bool { return workspace.Selects(needed.Artifacts, name) }
		if i := slices.IndexFunc(in.Ignored, remade); i >= 0 && len(needed.Inputs) > 0 {
			return errors.New(oldBuild(in.Ignored[i], needed.Name))
		}
	}
	return nil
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
			if makers[f.Name] = d.from; !taken {
				files = append(files, f)
			}
		}
	}
	return files, nil
}

// copyDeliveries puts the outputs that the gate gets in its copy.
func (r *gateRun) copyDeliveries(ctx context.Context) error {
	for _, d := range r.deliveries {
		if err := d.CopyTo(ctx, r.copy); err != nil {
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
	case r.copy != "":
		r.outputs.Dir = r.work.Dir
		r.outputs.Files, err = r.work.Sum(ctx, made.Names)
	default: // the next gate in the root could change them
		r.outputs.Dir = r.outputsFolder()
		r.outputs.Files, err = r.Dir.CopyTo(ctx, r.outputs.Dir.Root, made.Names)
	}
	if r.facts.warn(oldOutputs, made.Stale...); err != nil {
		r.facts.badOutputs, r.facts.systemError = err.Error(), true
	}
}

func (r *gateRun) outputsFolder() workspace.Dir {
	return workspace.Dir{Root: filepath.Join(r.Scratch, "outputs-"+r.gate.Name), Mask: r.Dir.Mask}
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
	sums, sumErr := dir.Sum(ctx, names)
	if err = cmp.Or(err, sumErr); err != nil {
		workspace.RemoveAll(dir.Root)
		return err
	}
	r.outputs = workspace.Outputs{Dir: dir, Files: sums}
	return nil
}

// withDelivered returns a gate's own input files with the outputs that it gets, in the order of their names.
func (r *gateRun) withDelivered(files []workspace.Summed) []workspace.Summed {
	all := slices.Concat(files, r.delivered)
	slices.SortStableFunc(all, func(a, b workspace.Summed) int { return strings.Compare(a.Name, b.Name) })
	return all
}
