package manifest

import (
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

const maxMergeDepth = 20

// A mapping is a value with its merge keys resolved.
type mapping struct {
	value
	keys    []*yaml.Node
	entries map[string]*yaml.Node
}

// mapping reads a mapping with any keys.
func (v value) mapping() mapping {
	m := mapping{value: v, entries: map[string]*yaml.Node{}}
	switch {
	case v.is(yaml.MappingNode):
		m.addKeys(v.node, 0)
	case v.null():
		v.errorf("is empty; fill it in, or remove the key")
	case v.present():
		v.errorf("must be a mapping of keys to values")
	}
	return m
}

// addKeys adds the keys that m lacks: first the node's own, and then those that it merges in with <<.
func (m *mapping) addKeys(node *yaml.Node, depth int) {
	if node.Kind == yaml.AliasNode {
		node = node.Alias
	}
	if !m.l.spend(1, 0) {
		return
	}
	if node.Kind != yaml.MappingNode || depth > maxMergeDepth {
		m.errorf("has a << that leads to no mapping, or back to itself")
		return
	}
	var merged []*yaml.Node
	own := map[string]*yaml.Node{}
	for pair := range slices.Chunk(node.Content, 2) {
		key, entry := pair[0], pair[1]
		if !m.l.spend(1, len(key.Value)) {
			return
		}
		switch first := own[key.Value]; {
		case key.Kind != yaml.ScalarNode:
			m.atKey(key).errorf("has a key that is not plain text")
		case key.Tag == "!!merge" && entry.Kind == yaml.SequenceNode:
			merged = append(merged, entry.Content...)
		case key.Tag == "!!merge":
			merged = append(merged, entry)
		case first != nil:
			m.atKey(key).errorf("is repeated; it is already set on line %d", first.Line)
		case m.entries[key.Value] == nil:
			m.keys, m.entries[key.Value] = append(m.keys, key), entry
			fallthrough
		default:
			own[key.Value] = key
		}
	}
	for _, source := range merged {
		m.addKeys(source, depth+1)
	}
}

// fields reads a mapping that may have only the given keys.
func (v value) fields(known ...string) mapping {
	m := v.mapping()
	for _, key := range m.keys {
		if !slices.Contains(known, key.Value) {
			m.atKey(key).errorf("unknown key; the keys here are: %s", strings.Join(known, ", "))
			delete(m.entries, key.Value)
		}
	}
	return m
}

func (m mapping) pathTo(key string) string { return strings.TrimPrefix(m.path+"."+key, ".") }

// atKey returns a value whose errors point at the key itself.
func (m mapping) atKey(key *yaml.Node) value {
	return value{l: m.l, at: key, path: m.pathTo(key.Value)}
}

func (m mapping) has(key string) bool { return m.entries[key] != nil }

// get returns a key's value. The errors of one that is absent point at the mapping.
func (m mapping) get(key string) value {
	if !m.has(key) {
		return value{l: m.l, at: m.at, path: m.pathTo(key)}
	}
	return m.child(m.entries[key], m.pathTo(key))
}

// require is get for a key that must be there. The hint follows the error.
func (m mapping) require(key, hint string) value {
	v := m.get(key)
	if !m.has(key) && m.is(yaml.MappingNode) {
		v.errorf("is required; %s", hint)
	}
	return v
}

// refuse reports a key that is there but would have no effect.
func (m mapping) refuse(key, why string) {
	if i := slices.IndexFunc(m.keys, func(k *yaml.Node) bool { return k.Value == key }); i >= 0 && m.has(key) {
		m.atKey(m.keys[i]).errorf("%s", why)
		delete(m.entries, key)
	}
}

// texts reads a mapping of names to values, each as it was typed.
func (m mapping) texts() map[string]string {
	texts := map[string]string{}
	for _, key := range m.keys {
		if key.Value == "" || strings.ContainsAny(key.Value, "=\x00") || strings.Contains(key.Value, "${{") {
			m.atKey(key).errorf("is not a valid name for a variable")
		}
		texts[key.Value], _ = m.get(key.Value).written()
	}
	return texts
}
