package manifest

import (
	"encoding/json"
	"reflect"
	"slices"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"

	"github.com/gatehouse-ci/gatehouse/gates"
	"github.com/gatehouse-ci/gatehouse/internal/record"
)

var (
	expectKeys    = []string{"step", "verdict", "properties", "files"}
	propertyKeys  = []string{"name", "values", "exists", "eq", "ne", "lt", "le", "gt", "ge"}
	fileCheckKeys = []string{"name", "exists", "text", "normalize_newlines", "src"}
)

// An Expectation holds for each of its gates. Its verdict, if it states one, is its first property.
type Expectation struct {
	Gates      []string
	Properties []Property
	Files      []FileCheck
}

// A Comparison is how what was found is held against what was expected.
type Comparison string

// The comparisons, named as their keys are. The last two are for files alone.
const (
	Exists    Comparison = "exists"
	Equal     Comparison = "eq"
	NotEqual  Comparison = "ne"
	Less      Comparison = "lt"
	AtMost    Comparison = "le"
	Greater   Comparison = "gt"
	AtLeast   Comparison = "ge"
	SameText  Comparison = "text"
	SameBytes Comparison = "src"
)

// A Quantifier says how many of a repeated field's values must pass.
type Quantifier string

// The quantifiers. With One, there must be no second value either.
const (
	One Quantifier = "one"
	All Quantifier = "all"
	Any Quantifier = "any"
)

// A Property is one comparison of a field of a gate's record.
type Property struct {
	// Name is the path to the field, with dots between.
	Name       string
	Comparison Comparison
	// Value is null, a boolean, a number or a string.
	Value  json.RawMessage
	Values Quantifier
	Line   int
}

// A FileCheck is one comparison of a file in the copy. Its Comparison says which of the other fields counts.
type FileCheck struct {
	Name              string
	Comparison        Comparison
	Exists            bool
	Text, Src         string
	NormalizeNewlines bool
	Line              int
}

func (l *loader) expectations(v value, steps []choice) []Expectation {
	runners := slices.DeleteFunc(slices.Clone(steps), func(s choice) bool { return s.Role != gates.RoleRunner })
	if l.m.Change != nil {
		runners = append(runners, choice{Step{record.ChangeRow, gates.RoleRunner}, record.ChangeRow})
	}
	if v.is(yaml.SequenceNode) && len(v.node.Content) == 0 {
		v.errorf("is empty, so the self-test checks nothing")
	}
	var list []Expectation
	for _, item := range v.items() {
		m, errsBefore := item.fields(expectKeys...), len(l.errs)
		var e Expectation
		if verdict := m.get("verdict"); verdict.present() {
			name := oneOf(verdict, gates.Passed, gates.Failed, gates.NotRun, gates.SetupFailed, gates.Killed)
			wanted, _ := json.Marshal(string(name))
			e.Properties = []Property{
				{Name: "verdict", Comparison: Equal, Value: wanted, Values: One, Line: verdict.at.Line},
			}
		}
		for _, property := range m.get("properties").items() {
			e.Properties = append(e.Properties, property.properties()...)
		}
		for _, file := range m.get("files").items() {
			e.Files = append(e.Files, file.fileCheck())
		}
		if len(e.Properties)+len(e.Files) == 0 && len(l.errs) == errsBefore && m.is(yaml.MappingNode) {
			m.errorf("checks nothing; give it a verdict, properties or files")
		}
		for _, step := range m.require("step", "name the gate that it is about").steps(runners) {
			e.Gates = append(e.Gates, step.Gate)
		}
		list = append(list, e)
	}
	return list
}

// properties returns a property for each comparison that an entry makes.
func (v value) properties() []Property {
	m := v.fields(propertyKeys...)
	name := m.require("name", "name a field of the gate's record, such as counts.failed").recordField()
	values := oneOf(m.get("values"), One, All, Any)
	var list []Property
	for _, c := range []Comparison{Exists, Equal, NotEqual, Less, AtMost, Greater, AtLeast} {
		operand := m.get(string(c))
		if !operand.present() {
			continue
		}
		p := Property{Name: name, Comparison: c, Values: One, Line: operand.at.Line}
		if c != Exists {
			p.Value = operand.literal(c != Equal && c != NotEqual)
		} else if p.Value, p.Values = []byte("false"), All; operand.boolean() {
			p.Value, p.Values = []byte("true"), Any
		}
		if values != "" {
			p.Values = values
		}
		list = append(list, p)
	}
	if len(list) == 0 && m.is(yaml.MappingNode) {
		m.errorf("checks nothing; give it one of: %s", strings.Join(propertyKeys[2:], ", "))
	}
	return list
}

// literal returns a scalar as JSON, with the type that YAML gives it.
func (v value) literal(numeric bool) json.RawMessage {
	var encoded []byte
	var number float64
	switch tag := v.node.ShortTag(); {
	case tag == "!!int" || tag == "!!float":
		if v.node.Decode(&number) == nil {
			encoded, _ = json.Marshal(number)
		}
		if encoded == nil {
			v.errorf("%s is not a number that a record can hold", v.node.Value)
		}
	case numeric:
		v.errorf("must be a number, without quotes")
	case !v.is(yaml.ScalarNode):
		v.errorf("must be a single value; for a repeated field, say with values how many must match it")
	case tag == "!!null" && v.node.Value != "":
		encoded = []byte("null")
	case tag == "!!bool":
		encoded, _ = json.Marshal(v.boolean())
	default:
		text, _ := v.written()
		encoded, _ = json.Marshal(text)
	}
	return encoded
}

// recordField returns a path to a field, and reports an error if no gate's record can have it: a check of such a
// path could never fail.
func (v value) recordField() string {
	name, at := v.text(), reflect.TypeFor[gates.Result]()
	if name == "" {
		return ""
	}
	for key := range strings.SplitSeq(name, ".") {
		if at.Kind() == reflect.Map { // the values of a matrix cell
			if !v.l.names.matrixKeys[key] {
				v.errorf("%q is not a field of a gate's record: no matrix has the key %q", name, key)
			}
			at = at.Elem()
			continue
		}
		keys, types := jsonFields(at)
		i := slices.Index(keys, key)
		switch {
		case len(keys) == 0:
			v.errorf("%q is not a field of a gate's record: what comes before %q is a single value", name, key)
			return name
		case i < 0:
			v.errorf("%q is not a field of a gate's record; in place of %q, use one of: %s",
				name, key, strings.Join(keys, ", "))
			return name
		}
		at = types[i]
	}
	return name
}

// jsonFields lists the keys that a type has in JSON, or that its entries have if it is a list.
func jsonFields(t reflect.Type) (keys []string, types []reflect.Type) {
	if t.Kind() == reflect.Slice || t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	if t.Kind() != reflect.Struct || t == reflect.TypeFor[time.Time]() {
		return nil, nil
	}
	for _, field := range reflect.VisibleFields(t) {
		if key, _, _ := strings.Cut(field.Tag.Get("json"), ","); key != "" && key != "-" {
			keys, types = append(keys, key), append(types, field.Type)
		}
	}
	return keys, types
}

func (v value) fileCheck() FileCheck {
	m := v.fields(fileCheckKeys...)
	c := FileCheck{
		Name:   m.require("name", "name the file to look at").local(),
		Exists: m.get("exists").boolean(),
		Src:    m.get("src").source(),
	}
	c.Text, _ = m.get("text").written()
	switch {
	case m.has("text"):
		c.Comparison, c.NormalizeNewlines = SameText, m.get("normalize_newlines").boolean()
		m.refuse("src", "does not go with text; keep one of the two")
	case m.has("src"):
		if c.Comparison = SameBytes; v.l.isKind(c.Src, true) {
			m.get("src").errorf("%q is a folder, and only a file can be compared", c.Src)
		}
	case m.has("exists"):
		c.Comparison = Exists
	case m.is(yaml.MappingNode):
		m.errorf("checks nothing; give it one of: exists, text, src")
	}
	if c.Comparison != SameText {
		m.refuse("normalize_newlines", "goes only with text")
	}
	if c.Comparison != Exists && !c.Exists {
		m.refuse("exists", "cannot be false for a file whose content is checked")
	}
	c.Line = m.get(string(c.Comparison)).at.Line
	return c
}
