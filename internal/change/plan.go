package change

import (
	"path"
	"slices"

	"github.com/gatehouse-ci/gatehouse/gates"
	"github.com/gatehouse-ci/gatehouse/internal/workspace"
)

// PlanFor makes a plan of gates that were written for one side of the change, to run on a tree with files of the other.
// It drops the entries of inputs that match only what the change added or deleted, unless that leaves none.
func (c *Change) PlanFor(tree workspace.Dir, spec gates.Spec) (*gates.Plan, error) {
	isEmpty := func(entry string) bool {
		scope := Scope{Dir: c.Dir, Code: []string{entry}}
		return slices.ContainsFunc(c.Files, func(f File) bool { return scope.IsCode(f.Path) || scope.IsCode(f.Old) }) &&
			len(tree.Find(workspace.Query{Pattern: path.Clean(entry)}).Matches) == 0
	}
	for i, g := range spec.Gates {
		kept := slices.DeleteFunc(slices.Clone(g.Inputs), isEmpty)
		if includes, _ := workspace.SplitPatterns(kept); len(includes) > 0 {
			spec.Gates[i].Inputs = kept
		}
		spec.Gates[i].Former = nil
	}
	return gates.NewPlan(spec)
}
