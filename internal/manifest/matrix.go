package manifest

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/gatehouse-ci/gatehouse/gates"
)

const (
	maxCells = 256
	// suffixKey names a cell of a matrix that is written as a list.
	suffixKey = "name"
)

var (
	matrixKey       = regexp.MustCompile(`^[A-Za-z_][\w-]*$`)
	matrixReference = regexp.MustCompile(`\$\{\{\s*matrix\.([\w-]+)\s*\}\}`)
	expression      = regexp.MustCompile(`\$\{\{(?:[^{}\n]{0,60}\}\})?`)
	notInName       = regexp.MustCompile(`[^\w.-]`)
)

// A matrix makes several gates of one entry, which is read once for each cell.
type matrix struct {
	gate  string
	cells []*cell
	// keys are in their written order, and unused holds the place of each that no value has referred to yet.
	keys   []string
	unused map[string]value
	// invalid is set if the matrix has errors. It then has one cell with no values, so that the gate's other errors
	// are still found.
	invalid bool
}

// A cell is one combination of a matrix's values.
type cell struct {
	*matrix
	name   string
	values map[string]string
	at     value // where it is written
}

// readMatrix reads a mapping of lists, or a list of mappings.
func readMatrix(gate string, v value) *matrix {
	m, errsBefore := &matrix{gate: gate, unused: map[string]value{}}, len(v.l.errs)
	switch {
	case !v.is(yaml.MappingNode) && !v.is(yaml.SequenceNode):
		v.errorf(`must be a mapping of lists, such as {python: ["3.12", "3.13"]}, ` +
			"or a list with a mapping for each cell")
	case v.is(yaml.MappingNode):
		m.combine(v.mapping())
	case len(v.node.Content) > maxCells:
		v.errorf("has %d cells, and the limit is %d", len(v.node.Content), maxCells)
	default:
		m.list(v.items())
	}
	if len(m.cells) == 0 && len(v.l.errs) == errsBefore {
		v.errorf("is empty, so the gate would never run; give it values, or remove the key")
	}
	if len(v.l.errs) > errsBefore {
		m.invalid, m.unused, m.cells = true, nil, []*cell{{matrix: m, name: gate, at: v}}
	}
	return m
}

// combine makes a cell of every combination. The first key changes slowest.
func (m *matrix) combine(lists mapping) {
	cells := []*cell{{matrix: m, name: m.gate, values: map[string]string{}}}
	for _, key := range lists.keys {
		list := lists.get(key.Value)
		githubKey := key.Value == "include" || key.Value == "exclude"
		if githubKey && list.is(yaml.SequenceNode) && slices.ContainsFunc(list.node.Content, isMapping) {
			lists.atKey(key).errorf("is not supported; " +
				"to choose the cells, write the matrix as a list with a mapping for each")
			continue
		}
		m.addKey(lists, key)
		items := list.several()
		if len(items) == 0 && list.is(yaml.SequenceNode) {
			list.errorf("is empty, so the gate would never run; give it a value")
		}
		if max(len(cells), 1)*len(items) > maxCells {
			lists.errorf("has more than %d cells, which is the limit; shorten a list, or divide the gate", maxCells)
			return
		}
		cells = crossProduct(cells, key.Value, items)
	}
	if len(m.keys) > 0 {
		m.cells = cells
	}
}

func isMapping(node *yaml.Node) bool { return node.Kind == yaml.MappingNode }

// crossProduct returns each of the cells with each of a key's values.
func crossProduct(cells []*cell, key string, items []value) []*cell {
	texts := make([]string, len(items))
	for i, item := range items {
		if texts[i], _ = item.written(); texts[i] != "" && slices.Contains(texts[:i], texts[i]) {
			item.errorf("%q is in this list twice", texts[i])
		}
	}
	var crossed []*cell
	for _, c := range cells {
		for i, text := range texts {
			if !items[i].l.spend(1+len(c.values), len(c.name)+len(text)) {
				return nil
			}
			next := &cell{c.matrix, withSuffix(c.name, text), maps.Clone(c.values), items[i]}
			next.values[key] = text
			crossed = append(crossed, next)
		}
	}
	return crossed
}

// list makes a cell of each item.
func (m *matrix) list(items []value) {
	for _, item := range items {
		entry := item.mapping()
		c := &cell{m, m.gate, map[string]string{}, item}
		for _, key := range entry.keys {
			m.addKey(entry, key)
			c.values[key.Value], _ = entry.get(key.Value).written()
		}
		if len(entry.keys) == 0 && item.is(yaml.MappingNode) {
			item.errorf("is empty; give the cell its values")
		}
		suffixes := m.keys
		if entry.has(suffixKey) {
			suffixes = []string{suffixKey}
		}
		for _, key := range suffixes {
			if text, ok := c.values[key]; ok {
				c.name = withSuffix(c.name, text)
			}
		}
		m.cells = append(m.cells, c)
	}
	delete(m.unused, suffixKey)
}

func (m *matrix) addKey(in mapping, key *yaml.Node) {
	if !matrixKey.MatchString(key.Value) {
		in.atKey(key).errorf("is not a valid key for a matrix; use a letter or _, and then letters, digits, _ and -")
	}
	if _, known := m.unused[key.Value]; !known {
		m.keys, m.unused[key.Value] = append(m.keys, key.Value), in.atKey(key)
	}
}

func withSuffix(name, text string) string { return name + "-" + notInName.ReplaceAllString(text, "-") }

// checkUsed reports the keys that would only make the same gate run again. The cells must have been read.
func (m *matrix) checkUsed() {
	for key, at := range m.unused {
		at.errorf("is not used; write ${{ matrix.%s }} in a value of the gate, or remove the key", key)
	}
}

// expand puts the cell's values into a text. What it cannot replace stays, for [value.refuseExpression] to report.
func (c *cell) expand(text string) string {
	return matrixReference.ReplaceAllStringFunc(text, func(reference string) string {
		key := matrixReference.FindStringSubmatch(reference)[1]
		delete(c.unused, key)
		if replacement, ok := c.values[key]; ok && c.at.l.spend(0, len(replacement)) {
			return replacement
		}
		return reference
	})
}

// refuseExpression reports the first ${{ that is left in a scalar.
func (v value) refuseExpression() {
	found := expression.FindString(v.node.Value)
	reference := matrixReference.FindStringSubmatch(found)
	v.expanded = false // the mistake is in the text, whatever the cell
	switch {
	case reference == nil:
		v.errorf("holds %s, and only ${{ matrix.NAME }} is replaced; pass other values in with pass_env", found)
	case v.cell == nil:
		v.errorf("holds %s, which is replaced only in a gate that has a matrix, "+
			"and not in its name or the matrix itself", found)
	case v.cell.invalid:
	case slices.Contains(v.cell.keys, reference[1]):
		v.cell.at.errorf("has no value for %s, which the gate uses on line %d", reference[1], v.at.Line)
	default:
		v.errorf("holds %s, and the matrix has no such key; its keys are: %s", found, strings.Join(v.cell.keys, ", "))
	}
}

// forPlan returns the cell as a plan has it, or nil for a gate with no matrix.
func (c *cell) forPlan() *gates.Cell {
	if c == nil {
		return nil
	}
	keys := slices.DeleteFunc(slices.Clone(c.keys), func(key string) bool {
		_, has := c.values[key]
		return !has
	})
	return &gates.Cell{Gate: c.gate, Keys: keys, Values: c.values}
}
