package plan_test

import (
	"strings"
	"testing"

	"github.com/gatehouse-ci/gatehouse/internal/manifest"
	"github.com/gatehouse-ci/gatehouse/internal/pipeline"
	"github.com/gatehouse-ci/gatehouse/internal/render/plan"
	"github.com/gatehouse-ci/gatehouse/internal/store"
	"github.com/gatehouse-ci/gatehouse/internal/testbed"
)

func TestThePlanSaysWhatEachGateTakesAndWhetherItIsReused(t *testing.T) {
	repo := testbed.NewRepo(t)
	repo.Write(testbed.Files{"src/a": "", "src/b": "", "gatehouse.yaml": `
x-in: &in {image: "example.test/tools:1", network: none, run: check}
suites:
  gates:
    - {name: lint, inputs: src, command: *in, findings_from: lint.sarif, retries: 2, artifacts: "*.log"}
    - {name: typo, inputs: scr, command: *in}
    - {name: all, command: *in}
    - {name: open, inputs: src, command: {<<: *in, network: bridge}}
    - {name: prepared, inputs: src, command: *in, preamble: {host: make}}
    - {name: host, impl: make}
    - {name: mounted, inputs: src/a, command: {<<: *in, mounts: ["src/b:/b"]}}
`})
	m, err := manifest.Load(repo.Dir, manifest.Options{})
	if err != nil {
		t.Fatal(err)
	}
	cache, _ := store.CacheOf(t.Context(), m.Root, t.TempDir())
	s, err := pipeline.Select(pipeline.Request{Manifest: m, Cache: cache})
	if err != nil {
		t.Fatal(err)
	}
	described, err := plan.Of(t.Context(), s)
	if err != nil {
		t.Fatal(err)
	}
	sections := strings.Split(described.String(), "\n\n")
	for i, lines := range [][]string{
		{
			"inputs a copy of 2 files, from src", "evidence findings from lint.sarif, with fail_on: error",
			"artifacts *.log", "retries 2", "reuse yes",
		},
		{"inputs as things are now, scr matches no file"},
		{"reuse no, since it declares no inputs"},
		{"reuse no, since its runner is on the network bridge"},
		{"reuse no, since its preamble runs on the host"},
		{"reuse no, since it runs on the host"},
		{"inputs a copy of 2 files, from src/a"},
	} {
		for _, line := range lines {
			if !strings.Contains(strings.Join(strings.Fields(sections[i]), " "), line) {
				t.Errorf("%q is not in:\n%s", line, sections[i])
			}
		}
	}
}
