package manifest

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/santhosh-tekuri/jsonschema/v6"
	"go.yaml.in/yaml/v3"

	"github.com/gatehouse-ci/gatehouse/gates"
	"github.com/gatehouse-ci/gatehouse/internal/testbed"
)

const schemaPath = "../../docs/gatehouse.schema.json"

func TestTheSchemaHasTheLoadersKeys(t *testing.T) {
	type object struct {
		Properties map[string]struct {
			Description string
			Ref         string `json:"$ref"`
		}
	}
	var schema struct {
		object
		Definitions map[string]object
	}
	if err := json.Unmarshal(contentOf(t, schemaPath), &schema); err != nil {
		t.Fatal(err)
	}
	schema.Definitions["top"] = schema.object
	keys := map[string][]string{
		"top": topKeys, "suites": suitesKeys, "report": reportKeys, "gate": gateKeys, "split": splitKeys,
		"settings": containerKeys, "container": containerKeys, "containerHook": containerKeys, "hostHook": {"host"},
		"service": serviceKeys, "build": buildKeys, "cache": cacheKeys, "group": groupKeys, "named": namedKeys,
		"releases": releasesKeys, "ignore": ignoreKeys, "change": changeKeys,
		"selftest": selfTestKeys, "product": productKeys, "file": fileKeys, "mock": mockKeys,
		"expectation": expectKeys, "property": propertyKeys, "fileCheck": fileCheckKeys,
	}
	for name, definition := range schema.Definitions {
		inLoader, inSchema := slices.Sorted(slices.Values(keys[name])), slices.Sorted(maps.Keys(definition.Properties))
		if diff := cmp.Diff(inLoader, inSchema); diff != "" {
			t.Errorf("%s (-loader +schema):\n%s", name, diff)
		}
		for key, property := range definition.Properties {
			if property.Description == "" && property.Ref == "" {
				t.Errorf("%s.%s has no description", name, key)
			}
		}
		delete(keys, name)
	}
	if len(keys) > 0 {
		t.Errorf("the schema does not define %v", slices.Collect(maps.Keys(keys)))
	}
}

// validators give a manifest to both the loader and the schema.
type validators struct {
	*testing.T
	schema *jsonschema.Schema
	dir    string
}

func newValidators(t *testing.T) validators {
	t.Helper()
	schema, err := jsonschema.NewCompiler().Compile(schemaPath)
	b := validators{t, schema, t.TempDir()}
	if err == nil {
		err = os.WriteFile(filepath.Join(b.dir, "Dockerfile"), []byte("FROM scratch\n"), 0o644)
	}
	if err != nil {
		t.Fatal(err)
	}
	return b
}

func (b validators) validate(content []byte) error {
	var document map[string]any // the form that the validator takes
	if err := yaml.Unmarshal(content, &document); err != nil {
		return err
	}
	return b.schema.Validate(document)
}

func (b validators) try(document *yaml.Node) (loaded, valid error) {
	content, err := yaml.Marshal(document)
	if err == nil {
		err = os.WriteFile(filepath.Join(b.dir, fileNames[0]), content, 0o644)
	}
	if err != nil {
		b.Fatal(err)
	}
	_, loaded = Load(b.dir, Options{})
	return loaded, b.validate(content)
}

func contentOf(t *testing.T, path string) []byte {
	t.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return content
}

func nodeOf(t *testing.T, text string) *yaml.Node {
	t.Helper()
	var document yaml.Node
	if err := yaml.Unmarshal([]byte(text), &document); err != nil {
		t.Fatal(err)
	}
	return document.Content[0]
}

// eachMapping visits the mappings in a document, with the keys that lead to them.
func eachMapping(node *yaml.Node, path string, visit func(mapping *yaml.Node, path string)) {
	if node.Kind == yaml.MappingNode {
		visit(node, path)
		for pair := range slices.Chunk(node.Content, 2) {
			eachMapping(pair[1], path+"/"+pair[0].Value, visit)
		}
		return
	}
	for _, item := range node.Content {
		eachMapping(item, path, visit)
	}
}

// An editor must never mark what the loader takes. It must mark an unknown key, and a value of the wrong shape.
func TestTheSchemaAndTheLoaderAgree(t *testing.T) {
	testbed.Slow(t, "it tries thousands of manifests")
	b := newValidators(t)
	document := nodeOf(t, string(contentOf(t, "testdata/every-key.yaml")))
	if loaded, valid := b.try(document); loaded != nil || valid != nil {
		t.Fatalf("the loader says %v, and the schema %v", loaded, valid)
	}
	// Each value says whether its shape is one that a schema can decide on, whatever its place.
	values := map[string]bool{
		"[[a]]": true, "{stranger: [a]}": true, "~": true,
		"word": false, "300": false, `"3"`: false, "3.10": false,
		"yes": false, "true": false, "[]": false, "[a]": false,
	}
	eachMapping(document, "", func(mapping *yaml.Node, path string) {
		original := mapping.Content
		compare := func(change string, content []*yaml.Node, evident bool) {
			mapping.Content = content
			loaded, valid := b.try(document)
			mapping.Content = original
			if loaded == nil && valid != nil {
				t.Errorf("%s, %s: only the schema refuses it: %v", path, change, valid)
			}
			// The schema cannot tell which named commands a gate reaches, or which keys of a matrix it uses.
			if evident && loaded != nil && valid == nil &&
				!strings.HasPrefix(path, "/groups") && !strings.Contains(loaded.Error(), "is not used") {
				t.Errorf("%s, %s: only the loader refuses it: %v", path, change, loaded)
			}
		}
		compare("with an unknown key", slices.Concat(original, nodeOf(t, "stranger: a").Content), true)
		for i := 0; i < len(original); i += 2 {
			key := original[i].Value
			compare("without "+key, slices.Concat(original[:i], original[i+2:]), false)
			for value, evident := range values {
				changed := slices.Concat(original[:i+1], []*yaml.Node{nodeOf(t, value)}, original[i+2:])
				compare(key+": "+value, changed, evident)
			}
		}
	})
}

// Whatever can be written in a gate can come from its matrix, with the same result.
func TestEveryValueOfAGateCanComeFromTheMatrix(t *testing.T) {
	b := newValidators(t)
	document := nodeOf(t, string(contentOf(t, "testdata/every-key.yaml")))
	load := func() ([]gates.Gate, []Extra) {
		if loaded, valid := b.try(document); loaded != nil || valid != nil {
			t.Fatalf("the loader says %v, and the schema %v", loaded, valid)
		}
		m, _ := Load(b.dir, Options{})
		list := m.Plan.Spec().Gates
		var extras []Extra
		for i, g := range list {
			extras = append(extras, m.Extras[g.Name])
			list[i].Name, list[i].Cell, list[i].Needs = "", nil, make([]string, len(g.Needs))
		}
		return list, extras
	}
	wantGates, wantExtras := load()
	var moveValues func(node, cell *yaml.Node)
	moveValues = func(node, cell *yaml.Node) {
		if node.Kind == yaml.ScalarNode {
			key := fmt.Sprint("v", len(cell.Content))
			cell.Content = append(cell.Content, textOf(key), new(*node))
			*node = *textOf("${{ matrix." + key + " }}")
		}
		for i, child := range node.Content {
			if node.Kind == yaml.SequenceNode || i%2 == 1 && node.Content[i-1].Value != "name" {
				moveValues(child, cell)
			}
		}
	}
	eachMapping(document, "", func(gate *yaml.Node, path string) {
		if path == "/suites/gates" && gate.Content[2].Value != "matrix" {
			matrix := nodeOf(t, "matrix: [{name: one}]")
			moveValues(gate, matrix.Content[1].Content[0])
			gate.Content = append(gate.Content, matrix.Content...)
		}
	})
	gotGates, gotExtras := load()
	if !reflect.DeepEqual(wantGates, gotGates) || !reflect.DeepEqual(wantExtras, gotExtras) {
		t.Errorf("got %+v and %+v\nwant %+v and %+v", gotGates, gotExtras, wantGates, wantExtras)
	}
}

func TestTheSchemaRefusesCommonMistakes(t *testing.T) {
	b := newValidators(t)
	for _, gate := range []string{
		`{name: unit}`,
		`{name: unit test, impl: make}`,
		`{name: unit, impl: make, timeout: 300}`,
		`{name: unit, impl: make, preamble: {host: make}}`,
		`{name: .unit, impl: make}`,
		`{name: unit, impl: make, retries: 6}`,
		`{name: unit, impl: make, matrix: []}`,
		`{name: lint, impl: make, findings_from: out, fail_on: note}`,
		`{name: unit, suite: tests}`,
		`{name: unit, suite: /tests, junit: junit.xml}`,
		`{name: unit, command: {image: "gcc:14", run: make}}`,
		`{name: unit, command: {image: "gcc:14", network: none, argv: make check}}`,
		`{name: unit, command: {image: "gcc:14", network: none, argv: [make], run: make}}`,
		`{name: unit, command: {image: "gcc:14", network: none, run: "make ${{ inputs.target }}"}}`,
	} {
		if loaded, valid := b.try(nodeOf(t, "suites: {gates: ["+gate+"]}")); loaded == nil || valid == nil {
			t.Errorf("%s: the loader says %v, and the schema %v", gate, loaded, valid)
		}
	}
}

func TestTheRepositorysManifestsLoadAndFitTheSchema(t *testing.T) {
	b := newValidators(t)
	paths, _ := filepath.Glob("../../examples/*/gatehouse.yaml")
	for _, path := range append(paths, "../../gatehouse.yaml") {
		if _, err := Load(path, Options{Fixtures: true}); err != nil {
			t.Error(err)
		}
		if err := b.validate(contentOf(t, path)); err != nil {
			t.Errorf("%s: %v", path, err)
		}
	}
}

func TestTheGuardStatesARuleForEveryKey(t *testing.T) {
	page, err := os.ReadFile("../../docs/guard.md")
	if err != nil {
		t.Fatal(err)
	}
	_, rules, _ := strings.Cut(string(page), "## The manifest\n")
	rules, _, _ = strings.Cut(rules, "\n## ")
	for _, key := range slices.Concat(gateKeys, containerKeys, changeKeys) {
		if !strings.Contains(rules, "`"+key+"`") {
			t.Errorf("docs/guard.md says nothing of %s", key)
		}
	}
}
