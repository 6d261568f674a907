package manifest

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// A Single is one gate that stands in for a manifest. An empty field is a key that is not set.
type Single struct {
	Image, Network, Script string
	Argv, ResultsFrom      []string
	// MinTests is as it was typed.
	MinTests string
}

// singleGate is the name of that gate.
const singleGate = "exec"

// FromSingle checks one gate by the same rules as a manifest. No lock applies to it.
// The path of each error is the bare name of a setting, such as results-from.
func FromSingle(root string, s Single, opts Options) (*Manifest, error) {
	l, err := newLoader(root, opts)
	if err != nil {
		return nil, err
	}
	inline := mapOf(map[string]*yaml.Node{
		"image":   textOf(s.Image),
		"network": textOf(s.Network),
		"run":     textOf(s.Script),
		"argv":    listOf(s.Argv),
	})
	gate := mapOf(map[string]*yaml.Node{
		"name":         textOf(singleGate),
		"command":      inline,
		"results_from": listOf(s.ResultsFrom),
		"min_tests":    textOf(s.MinTests),
	})
	suites := mapOf(map[string]*yaml.Node{"gates": {Kind: yaml.SequenceNode, Content: []*yaml.Node{gate}}})
	l.suites(l.root(suites, "suites"))
	for i, e := range l.errs {
		setting, _, _ := strings.Cut(e.Path[strings.LastIndex(e.Path, ".")+1:], "[")
		l.errs[i].Path = strings.ReplaceAll(setting, "_", "-")
	}
	// It leaves the results of a manifest in the same folder as they are.
	l.m.SHA256, l.m.FirstGate = fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%#v", s))), ""
	if len(l.errs) == 0 && len(l.unpinned) > 0 {
		l.warn("Not pinned, so the next run may get another image: %s. "+
			"Add its digest, or write a manifest and run gatehouse pin.", l.unpinned[0])
		l.unpinned = nil
	}
	return l.result()
}

func textOf(text string) *yaml.Node {
	if text == "" {
		return nil
	}
	return &yaml.Node{Kind: yaml.ScalarNode, Value: text}
}

func listOf(texts []string) *yaml.Node {
	if len(texts) == 0 {
		return nil
	}
	list := &yaml.Node{Kind: yaml.SequenceNode}
	for _, text := range texts {
		list.Content = append(list.Content, &yaml.Node{Kind: yaml.ScalarNode, Value: text})
	}
	return list
}

// mapOf leaves out the entries that are nil.
func mapOf(entries map[string]*yaml.Node) *yaml.Node {
	node := &yaml.Node{Kind: yaml.MappingNode}
	for _, key := range slices.Sorted(maps.Keys(entries)) {
		if entries[key] != nil {
			node.Content = append(node.Content, textOf(key), entries[key])
		}
	}
	return node
}
