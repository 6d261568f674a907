package manifest

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/gatehouse-ci/gatehouse/gates"
	"github.com/gatehouse-ci/gatehouse/internal/record"
)

var levels = []string{"unit", "integration", "system", "acceptance"}

// gateNames holds the names that have been declared so far.
type gateNames struct {
	// written leaves out the cells.
	written []string
	// meaning has the gates that each name stands for: itself, or all the cells of its matrix.
	meaning    map[string][]string
	matrixKeys map[string]bool
}

func (n *gateNames) String() string { return cmp.Or(strings.Join(n.written, ", "), "none") }

// declare adds the name of an entry, and those of its cells if it has a matrix.
func (n *gateNames) declare(name string, at value, m *matrix) {
	if name == "" {
		return
	}
	if problem := n.conflict(name); problem != "" {
		at.errorf("%q %s", name, problem)
		return
	}
	n.written, n.meaning[name] = append(n.written, name), []string{name}
	if m == nil {
		return
	}
	// The plan sees only the cells' names.
	if hook := path.Ext(name); slices.Contains(slices.Collect(maps.Values(stepSuffixes)), hook) {
		at.errorf("%q ends in %s, as the name of a hook does; call the gate something else", name, hook)
	}
	for _, key := range m.keys {
		n.matrixKeys[key] = true
	}
	if m.invalid {
		return
	}
	n.meaning[name] = nil
	for _, c := range m.cells {
		if problem := n.conflict(c.name); problem != "" {
			c.at.errorf("makes a cell named %q, which %s; in a matrix that is a list, each cell can have a name",
				c.name, problem)
			at.l.seen[place{c, at.path}] = c.at // so that the plan does not report it again
		}
		n.meaning[name], n.meaning[c.name] = append(n.meaning[name], c.name), []string{c.name}
	}
}

// conflict says why a name is not free, if it is not.
func (n *gateNames) conflict(name string) string {
	if name == record.NotesRow {
		return "is reserved for the check of the release notes"
	}
	if _, taken := n.meaning[name]; taken {
		return "is already the name of another gate or cell"
	}
	return ""
}

// needs reads the gates that a gate needs. The name of a matrix stands for all its cells.
func (l *loader) needs(v value) []string {
	var needs []string
	listed := map[string]bool{}
	for _, item := range v.several() {
		name := item.text()
		meant, ok := l.names.meaning[name]
		if name != "" && !ok {
			item.errorf("%q is not an earlier gate; those are: %s", name, &l.names)
		}
		if !l.spend(len(meant)/8, 0) { // a name costs far less than a value that is read
			break
		}
		for _, gate := range meant {
			if !listed[gate] {
				needs, listed[gate] = append(needs, gate), true
			}
		}
	}
	return needs
}

// writtenName returns the name that a gate has in the manifest, which the cells of a matrix share.
func writtenName(g gates.Gate) string {
	if g.Cell != nil {
		return g.Cell.Gate
	}
	return g.Name
}

// LevelWarning names the selected gates that count tests and are not named after a test level, or is "".
func (m *Manifest) LevelWarning(selected *gates.Plan) string {
	if m.Path == "" { // the user did not choose the name
		return ""
	}
	var names []string
	for _, g := range selected.Spec().Gates {
		first, _, _ := strings.Cut(strings.ReplaceAll(g.Name, ".", "-"), "-")
		// Linters write JUnit XML too.
		if g.CountsTests() && first != "lint" && !slices.Contains(levels, first) {
			names = append(names, writtenName(g))
		}
	}
	if names = slices.Compact(names); len(names) == 0 {
		return ""
	}
	warning := fmt.Sprintf("Gate %[1]q counts tests but is not named after a test level (%[2]s), such as unit-%[1]s.",
		names[0], strings.Join(levels, ", "))
	if len(names) > 1 {
		warning += " The same goes for " + strings.Join(names[1:], ", ") + "."
	}
	return warning
}
