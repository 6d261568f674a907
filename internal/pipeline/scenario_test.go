package pipeline_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/gatehouse-ci/gatehouse/gates"
	"github.com/gatehouse-ci/gatehouse/internal/executor"
	"github.com/gatehouse-ci/gatehouse/internal/store"
	"github.com/gatehouse-ci/gatehouse/internal/testbed"
)

// A scenario is a base that is green, with the gates lint, unit and system, and a change to it.
type scenario struct {
	// base and now are the two manifests, and baseFiles and files the rest of the two trees.
	base, now        featureSet
	baseFiles, files testbed.Files
	edits            []string
	// target is the gate whose tests the edits aim at.
	target string
	// undone is true if one edit took away what another needs to matter.
	undone bool

	// The rest is what the edits say that they did.
	// failed has the gates that fail if they run, and lost the tests that no longer run.
	failed                        map[string]gates.Reason
	lost                          []string
	uncovered, loosened, accepted bool
	// emptied is the test, if any, that passes only since it checks nothing.
	emptied string
}

type featureSet map[feature]bool

// deals draws scenarios that between them have each of some edits once, and each a few of them.
func deals(deck []edit, few int) *rapid.Generator[[]*scenario] {
	return rapid.Custom(func(t *rapid.T) (all []*scenario) {
		// rapid's own numbers lean towards the small, which suits many examples better than a few.
		dice := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), rapid.Uint64().Draw(t, "stream")))
		for hand := range slices.Chunk(dice.Perm(len(deck)), few) {
			var names []string
			for _, i := range hand {
				names = append(names, deck[i].name)
			}
			base := featureSet{}
			for _, f := range features {
				base[f.feature] = f.oneIn > 0 && dice.IntN(f.oneIn) == 0
			}
			all = append(all, newScenario(base, []string{"unit", "system"}[dice.IntN(2)], names...))
		}
		return all
	})
}

// newScenario applies the named edits to a base with these features, and with those that the edits need.
func newScenario(base featureSet, target string, names ...string) *scenario {
	chosen := slices.DeleteFunc(slices.Clone(edits), func(e edit) bool { return !slices.Contains(names, e.name) })
	for _, e := range slices.Backward(chosen) { // those of the manifest have the last word
		maps.Copy(base, e.given)
	}
	s := &scenario{base: base, now: maps.Clone(base), target: target, failed: map[string]gates.Reason{}}
	s.files = testbed.Files{code: "runs in t/unit/a\nruns in no test, and never did\n"}
	if base[failOnChanged] {
		s.addCode("smells", "# and has for long")
	}
	for _, gate := range []string{"unit", "system"} {
		for _, file := range []string{"a", "b", "c", "d"} {
			s.files["t/"+gate+"/"+file] = fmt.Sprintf("%s.%s.one %[1]s.%[2]s.two", gate, file)
		}
	}
	s.baseFiles = maps.Clone(s.files)
	for _, e := range chosen {
		for f, needed := range e.given {
			s.undone = s.undone || s.now[f] != needed
		}
		e.apply(s)
		s.edits = append(s.edits, e.name)
	}
	return s
}

func (s *scenario) name() string { return strings.Join(s.edits, ", ") }

func (s *scenario) addCode(lines ...string) { s.files[code] += strings.Join(lines, "\n") + "\n" }

// project commits the base on main, and the change on topic. It has no cache.
func (s *scenario) project(t *testing.T) *project {
	t.Helper()
	t.Logf("the edits aim at %s, and the base has\n%s", s.target, s.base.manifest())
	p := newProject(t, s.base.manifest(), s.baseFiles)
	p.cache, p.runners = store.Cache{}, func() executor.Runners { return newTools() }
	p.Remove("t")
	p.Write(testbed.Files{"gatehouse.yaml": inContainer + s.now.manifest()})
	message := "The change"
	if s.accepted {
		message += "\n\nWeakens-Gates: on purpose"
	}
	p.Commit(message, s.files)
	return p
}

// A draft is a manifest that features are written into.
type draft struct{ lint, build, unit, system, change keys }

type keys map[string]any

func contained(run string) keys {
	return keys{"image": "example.test/tools:1", "network": "none", "run": run}
}

func (has featureSet) manifest() string {
	d := draft{
		lint:   keys{"name": "lint", "command": contained("lint"), "findings_from": "out/lint/errors.xml"},
		unit:   keys{"name": "unit", "command": contained("test unit"), "results_from": "out/unit/junit.xml"},
		system: keys{"name": "system", "command": contained("test system"), "results_from": "out/system/junit.xml"},
		change: keys{"code": []string{"src"}, "tests": []string{"t"}},
	}
	for _, f := range features {
		if has[f.feature] {
			f.write(&d)
		}
	}
	text := "suites:\n  gates:\n"
	for _, gate := range []keys{d.lint, d.build, d.unit, d.system} {
		if gate != nil {
			text += fmt.Sprintf("    - %s\n", gate)
		}
	}
	if d.change != nil {
		text += fmt.Sprintf("change: %s\n", d.change)
	}
	return text
}

func (k keys) String() string {
	text, _ := json.Marshal(k)
	return string(text)
}
