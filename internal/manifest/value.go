package manifest

import (
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/docker/go-units"
	"go.yaml.in/yaml/v3"
)

// A value is a place in the manifest. Reading one that is absent gives a zero and no error,
// and reading one of the wrong shape gives a zero and an error.
type value struct {
	l    *loader
	node *yaml.Node // nil if absent
	at   *yaml.Node // where its errors point
	path string
	// cell is the matrix cell that is being read, if any, and expanded says that node holds one of its values.
	cell     *cell
	expanded bool
}

// A place is where a value is. Each cell of a matrix has places of its own.
type place struct {
	cell *cell
	path string
}

func (l *loader) root(node *yaml.Node, path string) value { return value{l: l}.child(node, path) }

// child returns a value inside v, with its alias followed and the cell's values put in.
func (v value) child(node *yaml.Node, path string) value {
	child := value{l: v.l, at: node, path: path, cell: v.cell}
	if node.Kind == yaml.AliasNode {
		node = node.Alias
	}
	if !v.l.spend(1, len(path)+len(node.Value)) {
		return child
	}
	if v.cell != nil && node.Kind == yaml.ScalarNode && strings.Contains(node.Value, "${{") {
		expanded := *node
		expanded.Value = v.cell.expand(node.Value)
		node, child.expanded = &expanded, true
	}
	child.node = node
	v.l.seen[place{v.cell, path}] = child
	return child
}

func (v value) errorf(format string, args ...any) {
	if v.l.overLimit != "" {
		return
	}
	e := Error{File: v.l.file, Path: v.path, Message: fmt.Sprintf(format, args...)}
	if v.at != nil {
		e.Line, e.Column = v.at.Line, v.at.Column
	}
	if v.expanded {
		e.cell = v.cell.name
	}
	v.l.errs = append(v.l.errs, e)
}

func (v value) present() bool          { return v.node != nil }
func (v value) is(kind yaml.Kind) bool { return v.node != nil && v.node.Kind == kind }
func (v value) null() bool             { return v.is(yaml.ScalarNode) && v.node.Tag == "!!null" }

// written returns a scalar just as it was typed, so that 3.10 stays 3.10 and yes stays yes.
func (v value) written() (text string, ok bool) {
	switch {
	case !v.present():
	case v.null():
		v.errorf(`has no value; give it one, "" if it is meant to be empty, or remove the key`)
	case v.is(yaml.MappingNode):
		v.errorf("must be text, and is a mapping; quote it if it holds a colon or braces")
	case !v.is(yaml.ScalarNode):
		v.errorf("must be text, and is a list")
	case strings.HasPrefix(v.node.Tag, "!") && !strings.HasPrefix(v.node.Tag, "!!"),
		v.node.Style&yaml.TaggedStyle != 0 && v.node.Tag != "!!str":
		v.errorf("starts with %s, which YAML takes for a tag; put it in quotes", v.node.Tag)
	case strings.Contains(v.node.Value, "${{"):
		v.refuseExpression()
	case strings.ContainsRune(v.node.Value, 0):
		v.errorf("holds a NUL character")
	default:
		return v.node.Value, true
	}
	return "", false
}

// text returns a scalar that must not be blank.
func (v value) text() string {
	text, ok := v.written()
	if ok && strings.TrimSpace(text) == "" {
		v.errorf("is empty; give it a value, or remove the key")
		return ""
	}
	return text
}

// parsed returns a scalar as parse reads it. If parse refuses it, it reports that the text "is not" the hint, and
// returns the zero value.
func parsed[T any](v value, hint string, parse func(string) (T, bool)) (result T) {
	text := v.text()
	if text == "" {
		return result
	}
	got, ok := parse(strings.TrimSpace(text))
	if !ok {
		v.errorf("%q is not %s", text, hint)
		return result
	}
	return got
}

func (v value) oneOf(choices ...string) string {
	return parsed(v, "one of: "+strings.Join(choices, ", "), func(text string) (string, bool) {
		return text, slices.Contains(choices, text)
	})
}

// oneOf is [value.oneOf] for the constants of a string type.
func oneOf[T ~string](v value, choices ...T) T {
	texts := make([]string, len(choices))
	for i, choice := range choices {
		texts[i] = string(choice)
	}
	return T(v.oneOf(texts...))
}

func (v value) boolean() bool {
	return parsed(v, "true or false", func(text string) (bool, bool) {
		switch strings.ToLower(text) {
		case "true", "yes", "on":
			return true, true
		case "false", "no", "off":
			return false, true
		}
		return false, false
	})
}

func (v value) count() int {
	return parsed(v, "a whole number from 0 up", func(text string) (int, bool) {
		n, err := strconv.Atoi(text)
		return n, err == nil && n >= 0
	})
}

func (v value) duration() time.Duration {
	const hint = "a time above zero with its unit, such as 300s, 10m or 1h30m"
	return parsed(v, hint, func(text string) (time.Duration, bool) {
		d, err := time.ParseDuration(strings.ReplaceAll(text, " ", ""))
		return d, err == nil && d > 0
	})
}

func (v value) size() int64 {
	return parsed(v, "a size of a megabyte or more with its unit, such as 512m or 2g", func(text string) (int64, bool) {
		n, err := units.RAMInBytes(strings.TrimSuffix(text, "i"))
		return n, err == nil && n >= 1<<20
	})
}

// local returns a clean path that stays inside the root.
func (v value) local() string {
	return parsed(v, "a path inside the root, relative to it and with forward slashes", localPath)
}

func localPath(text string) (string, bool) {
	return path.Clean(text), filepath.IsLocal(text) && !strings.Contains(text, `\`)
}

// items returns the entries of a list.
func (v value) items() []value {
	if !v.is(yaml.SequenceNode) {
		if v.present() {
			v.errorf("must be a list; start each entry with a dash")
		}
		return nil
	}
	items := make([]value, len(v.node.Content))
	for i, node := range v.node.Content {
		items[i] = v.child(node, fmt.Sprintf("%s[%d]", v.path, i))
	}
	return items
}

// several returns the entries of a list, or a scalar as a list of one.
func (v value) several() []value {
	switch {
	case v.is(yaml.ScalarNode):
		return []value{v}
	case v.is(yaml.SequenceNode) && len(v.node.Content) == 0:
		return nil
	}
	return v.items()
}

// each reads every value with one function, and leaves out those that are wrong.
func each(values []value, read func(value) string) []string {
	var texts []string
	for _, v := range values {
		if text := read(v); text != "" {
			texts = append(texts, text)
		}
	}
	return texts
}

// words returns a list of arguments, which is not nil if it is present.
func (v value) words() []string {
	if v.is(yaml.ScalarNode) && !v.null() {
		v.errorf("must be a list, such as [make, check]; a shell line goes in run")
		return []string{}
	}
	if !v.present() {
		return nil
	}
	words := []string{}
	for _, item := range v.items() {
		word, _ := item.written()
		words = append(words, word)
	}
	return words
}
