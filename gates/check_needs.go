package gates

import (
	"fmt"
	"slices"

	"github.com/gatehouse-ci/gatehouse/internal/workspace"
)

// needs checks a gate against the earlier ones that it needs, directly or not.
func (c *checker) needs(at string, g Gate, earlier []Gate) {
	gets := map[string]bool{}
	for _, needed := range neededBy(earlier, g) {
		switch {
		case needed.Optional && !g.Optional && slices.Contains(g.Needs, needed.Name):
			c.problem(at+".needs", fmt.Sprintf("%s is optional, so it must not hold back a gate that is not; "+
				"make both optional, or neither", needed.Name))
		case len(g.Inputs) == 0 && len(needed.Inputs) > 0 && needed.hasOutputs():
			c.problem(at+".needs", fmt.Sprintf("%s, which this gate needs directly or through another, makes its "+
				"outputs in a copy, and they are never written into the working tree; "+
				"give this gate inputs, so that it has a copy to get them in", needed.Name))
		}
		for _, clash := range c.clashes[needed.Name] {
			if gets[clash.gate] {
				c.problem(at+".needs", fmt.Sprintf("%s and %s both have the output %s, so it is not clear whose "+
					"this gate should get; give each a path of its own", clash.gate, needed.Name, clash.output))
				return
			}
		}
		gets[needed.Name] = true
		c.artifactsAsInputs(at, g, needed)
	}
	for _, other := range earlier {
		if output := sameOutput(other, g); output != "" {
			c.clashes[g.Name] = append(c.clashes[g.Name], clash{other.Name, output})
		}
	}
}

// A clash is an output that an earlier gate has too.
type clash struct{ gate, output string }

// sameOutput returns an entry of one gate's outputs that the other's are sure to take in, or "".
func sameOutput(a, b Gate) string {
	if !a.hasOutputs() || !b.hasOutputs() {
		return ""
	}
	for _, pair := range [][2][]string{{a.Outputs, b.Outputs}, {b.Outputs, a.Outputs}} {
		entries, _ := workspace.SplitPatterns(pair[0])
		taken := workspace.Places{pair[1]}.Hold
		if i := slices.IndexFunc(entries, taken); i >= 0 {
			return entries[i]
		}
	}
	return ""
}

// artifactsAsInputs refuses inputs that would be an old build, where a needed gate keeps the new one to itself.
func (c *checker) artifactsAsInputs(at string, g, needed Gate) {
	if len(needed.Inputs) == 0 {
		return
	}
	artifacts, _ := workspace.SplitPatterns(needed.Artifacts)
	for i, written := range g.Inputs {
		entries, _ := workspace.SplitPatterns([]string{written})
		if len(entries) == 0 {
			continue
		}
		isItsFolder := func(artifact string) bool { return entries[0] != "." && workspace.Base(artifact) == entries[0] }
		named := workspace.Selects(needed.Artifacts, entries[0]) ||
			slices.ContainsFunc(artifacts, isItsFolder) && !workspace.MightOverlap(entries, needed.Inputs)
		if named && !workspace.MightOverlap(entries, needed.Outputs) {
			c.problem(fmt.Sprintf("%s.inputs[%d]", at, i), oldBuild(written, needed.Name))
		}
	}
}

func oldBuild(name, producer string) string {
	return fmt.Sprintf("%s would come from the working tree, and not from %s, which lists it only in artifacts; "+
		"list it in the outputs of %[2]s", name, producer)
}
