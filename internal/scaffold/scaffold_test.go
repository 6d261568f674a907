package scaffold_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"

	"github.com/gatehouse-ci/gatehouse/internal/manifest"
	"github.com/gatehouse-ci/gatehouse/internal/scaffold"
	"github.com/gatehouse-ci/gatehouse/internal/workspace"
)

type files = map[string]string

// draft drafts the manifest of a new folder that holds the files.
func draft(t *testing.T, content files) *scaffold.Draft {
	t.Helper()
	root, tree := t.TempDir(), fstest.MapFS{}
	for name, text := range content {
		tree[name] = &fstest.MapFile{Data: []byte(text)}
	}
	if err := os.CopyFS(root, tree); err != nil {
		t.Fatal(err)
	}
	d, err := scaffold.Manifest(t.Context(), filepath.Join(root, "gatehouse.yaml"))
	if err != nil {
		t.Fatal(err)
	}
	return d
}

func TestEachProjectGetsAGateThatLoads(t *testing.T) {
	const jest = `{"devDependencies": {"jest": "30"}}`
	for name, tc := range map[string]struct {
		files files
		want  []string
	}{
		"Go":     {files{"go.mod": "go 1.26\n"}, []string{"unit: Go"}},
		"Python": {files{"pyproject.toml": "[project]\n", "tests/test_cart.py": ""}, []string{"unit: Python"}},
		"Jest":   {files{"package.json": "\ufeff" + jest}, []string{"unit: Jest"}},
		"Vitest": {files{"package.json": `{"dependencies": {"vitest": "3"}}`}, []string{"unit: Vitest"}},
		"Mocha":  {files{"package.json": `{"devDependencies": {"mocha": "11"}}`}, []string{"unit: Mocha"}},
		"Maven":  {files{"pom.xml": "", "module/pom.xml": ""}, []string{"unit: Maven"}},
		"Gradle": {files{"build.gradle.kts": ""}, []string{"unit: Gradle"}},
		".NET":   {files{"src/Till.csproj": "", "tests/Tests.csproj": "xunit"}, []string{"unit: .NET"}},
		"CMake":  {files{"CMakeLists.txt": "", "src/CMakeLists.txt": ""}, []string{"unit: CMake"}},
		"Rust":   {files{"Cargo.toml": "[workspace]\n", "cart/Cargo.toml": ""}, []string{"unit: Rust"}},

		"two in one folder":  {files{"go.mod": "", "package.json": jest}, []string{"unit-go: Go", "unit-jest: Jest"}},
		"names that collide": {files{"a b/go.mod": "", "a_b/go.mod": ""}, []string{"unit-a-b: Go", "unit-a-b-2: Go"}},
		"an awkward folder":  {files{"café: [#1]/go.mod": ""}, []string{"unit: Go"}},
		"other people's code": {
			files{"go.mod": "", "vendor/go.mod": "", "lib/.git": "", "lib/go.mod": "", ".cache/go.mod": ""},
			[]string{"unit: Go"},
		},
		"Python's tools": {
			files{
				"pyproject.toml": "[tool.black]\n[tool.isort]\n[tool.mypy]\n[tool.ruff.format]\n",
				"tox.ini":        "[flake8]\n", "test_a.py": "",
			},
			[]string{
				"unit: Python", "lint-ruff: ruff", "lint-flake8: flake8", "types: mypy",
				"format-ruff: ruff format", "format-black: Black", "format-isort: isort",
			},
		},
		"formatters that a workflow runs": {
			files{
				"go.mod": "", "Cargo.toml": "",
				ci: "on: push\njobs: {a: {steps: [{run: 'test -z \"$(gofmt -l .)\"; cargo fmt --check'}]}}",
			},
			[]string{"unit-go: Go", "unit-rust: Rust", "format-gofmt: gofmt", "format-rustfmt: rustfmt"},
		},
		"a formatter's leftover settings": {
			files{
				"pyproject.toml": "[tool.black]\n", "test_a.py": "",
				".pre-commit-config.yaml": "repos: [{hooks: [{id: ruff-format}]}]",
			},
			[]string{"unit: Python", "format: ruff format"},
		},
		"Vitest for benchmarks": {
			files{"package.json": `{"devDependencies": {"mocha": "11", "vitest": "3"},
 "scripts": {"a": "vitest bench"}}`},
			[]string{"unit: Mocha"},
		},
		"Mocha in each package": {
			files{
				"package.json": `{"workspaces": ["*"], "devDependencies": {"mocha": "11"}}`, "package-lock.json": "",
				"a/package.json": `{"scripts": {"test": "mocha"}}`, "b/package.json": `{"scripts": {"test": "mocha"}}`,
			},
			[]string{"unit-a: Mocha", "unit-b: Mocha"},
		},
		"nothing that it knows": {files{"README": ""}, nil},
	} {
		t.Run(name, func(t *testing.T) {
			d := draft(t, tc.files)
			var got []string
			for _, p := range d.Projects {
				got = append(got, p.Gate+": "+p.Toolchain)
			}
			if diff := cmp.Diff(tc.want, got); diff != "" {
				t.Error(diff)
			}
			for _, f := range d.Files {
				if created, err := f.Create(); !created {
					t.Fatalf("%s was not written: %v", f.Path, err)
				}
			}
			m, err := manifest.Load(d.Files[0].Path, manifest.Options{})
			if err != nil {
				t.Fatal(err)
			}
			if gates := m.Plan.Spec().Gates; len(gates) != max(1, len(tc.want)) {
				t.Errorf("the manifest has %d gates", len(gates))
			}
			for _, g := range m.Plan.Spec().Gates {
				if !workspace.Selects(g.Inputs, "new/file") || workspace.Selects(g.Inputs, "README.md") {
					t.Errorf("the inputs of %s are %q", g.Name, g.Inputs)
				}
			}
		})
	}
}

func TestWhatPipInstalls(t *testing.T) {
	for want, content := range map[string]files{
		"pytest":      {"pytest.ini": ""},
		"pytest -e .": {"setup.py": ""},
		"pytest -e .[test]": {
			"pyproject.toml": "[project.optional-dependencies]\r\ndev = []\r\ntest = []\r\n",
		},
		"pytest -e .[tests]":   {"setup.py": `setup(extras_require={"docs": ["a"], "tests": ["b"]})`},
		"pytest -e .[testing]": {"setup.cfg": "[options.extras_require]\ntesting =\n  freezegun\n"},
		"pytest --group dev -e .": {
			"pyproject.toml": "[project]\n[dependency-groups]\ndev = []\n[tool.other]\ntest = 1\n",
		},
	} {
		content["test_cart.py"] = ""
		if got := strings.Join(draft(t, content).Projects[0].PipArguments(), " "); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestThePythonFitsTheProject(t *testing.T) {
	for requires, want := range map[string]string{
		">=3.9": "3.13", ">=3.14": "3.14", ">3.14": "3.14", ">=3.15": "3.15",
		">= 3.8, < 3.12": "3.11", "<=3.12": "3.11",
		"~=3.10": "3.13", "~=3.10.2": "3.10", "==3.12.*": "3.12", ">=3.13,!=3.13.*": "3.14", "==3.11.4": "3.11.4",
		"^3.14": "3.14", "~3.9": "3.9", "~3.9 || ~3.11": "3.11",
	} {
		for name, text := range map[string]string{
			"pyproject.toml": "[project]\nrequires-python = '%s'\n", "setup.py": `setup(python_requires="%s")`,
		} {
			d := draft(t, files{name: fmt.Sprintf(text, requires), "test_cart.py": ""})
			if got := d.Projects[0].PythonVersion(); got != want {
				t.Errorf("%s in %s: got %s, want %s", requires, name, got, want)
			}
		}
	}
}

func TestWhatGetsNoGateIsNamed(t *testing.T) {
	d := draft(t, files{
		"tool/setup.py": "", "web/package.json": "{}", "docs/requirements.txt": "", "docs/Changes.md": "",
	})
	if len(d.Notes) != 2 ||
		!strings.HasPrefix(d.Notes[0], "tool/setup.py gets no gate") ||
		!strings.HasPrefix(d.Notes[1], "web/package.json gets no gate") {
		t.Errorf("the notes are %q", d.Notes)
	}
	if d.Releases.Page != "docs/Changes.md" {
		t.Errorf("the changelog is %q", d.Releases.Page)
	}
}

func TestAFileThatExistsIsLeftAlone(t *testing.T) {
	f := draft(t, files{"gatehouse.yaml": "mine"}).Files[0]
	created, err := f.Create()
	if content, _ := os.ReadFile(f.Path); created || err != nil || string(content) != "mine" {
		t.Errorf("got %t and %v, and the file holds %q", created, err, content)
	}
}
