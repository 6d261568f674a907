package change

import (
	"fmt"
	"slices"

	"github.com/gatehouse-ci/gatehouse/gates"
	"github.com/gatehouse-ci/gatehouse/internal/textfmt"
	"github.com/gatehouse-ci/gatehouse/internal/workspace"
)

// compareWrites names the tracked files that a gate may now change without being red for it.
// A new gate could repair them for the others, so it is compared with one that writes nothing.
func (r *relaxations) compareWrites(pairs []gatePair, base, now []gates.Gate, scope Scope, tracked []string) {
	paired, named := map[string]bool{}, byName(base)
	for _, p := range pairs {
		paired[p.now.Name] = true
	}
	for _, g := range filter(now, func(g gates.Gate) bool { return !paired[g.Name] }) {
		pair := gatePair{now: g}
		if old := named[g.Name]; old != nil { // it was optional
			pair.old = old[0]
		}
		pairs = append(pairs, pair)
	}
	found := map[string][]string{} // by the two lists, which the cells of a matrix tend to share
	for _, p := range pairs {
		was, is := workspace.Places(p.old.Writes()), workspace.Places(p.now.Writes())
		if slices.EqualFunc(was, is, slices.Equal) {
			continue
		}
		both := fmt.Sprintf("%q", []workspace.Places{was, is})
		if _, known := found[both]; !known {
			found[both] = filter(tracked, func(file string) bool {
				name, inside := scope.Local(file)
				return inside && is.Hold(name) && !was.Hold(name) && !workspace.IsPlaceholder(name)
			})
		}
		if files := found[both]; len(files) > 0 {
			r.add(p.now.Name, "%s now names tracked files among what it writes, so it may change them: %s.",
				p.now.Name, textfmt.List(files, 5, ", "))
		}
	}
}

// compareSkipped names the gates that are skipped only since they need more than they did.
func (r *relaxations) compareSkipped(base, now *gates.Plan, skip []string) {
	_, skipped := now.Without(skip)
	wouldRun, _ := base.Without(skip)
	named := byName(wouldRun.Spec().Gates)
	for _, row := range skipped {
		if old := named[row.Name]; old != nil && !old[0].Optional {
			r.add(row.Name, "%s is left out, since it now needs a gate that is skipped.", row.Name)
		}
	}
}
