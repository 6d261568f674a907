package scaffold_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gatehouse-ci/gatehouse/internal/scaffold"
	"github.com/gatehouse-ci/gatehouse/internal/testbed"
	"github.com/gatehouse-ci/gatehouse/internal/workspace"
)

// checkInputs looks for each name among a project's inputs. One that starts with "!" must be left out.
func checkInputs(t *testing.T, p scaffold.Project, want string) {
	t.Helper()
	for word := range strings.FieldsSeq(want) {
		if name, absent := strings.CutPrefix(word, "!"); workspace.Selects(p.Inputs, name) == absent {
			t.Errorf("want %s of %q", word, p.Inputs)
		}
	}
}

func TestWhatTheLastGateMayRead(t *testing.T) {
	docs := files{"README.md": "", "NEWS.rst": "", "docs/index.md": "", "docs/conf.py": "", "docs/a.json": ""}
	python := with(docs, "pyproject.toml", "[project]\nreadme = 'README.md'\n", "tests/test_a.py", "")
	for name, tc := range map[string]struct {
		files files
		want  string
	}{
		"no docs": {python, "src/new.py tests/data/a.md LICENSE !README.md !NEW.md !docs/conf.py !.github/a.yml"},
		"a test that opens the README": {
			with(python, "tests/test_a.py", `open(ROOT / "README.md")`), "README.md !NEWS.rst !docs/index.md",
		},
		"a test that opens the docs": {
			with(python, "tests/test_a.py", `load('../docs/a.json')`), "docs/a.json !README.md",
		},
		"a test that seeks all prose": {with(python, "tests/test_a.py", `rglob("*.md")`), "README.md docs/index.md"},
		"an address and a comment": {
			with(python, "tests/test_a.py", "get('https://a.test/docs/')\n# see \"README.md\""),
			"!docs/a.json !README.md",
		},
		"doctests": {
			with(python, "pytest.ini", "[pytest]\ntestpaths =\n  tests\n  README.md\n"), "README.md !NEWS.rst",
		},
		"tests among the docs":  {with(python, "docs/test_b.py", ""), "docs/test_b.py docs/a.json !docs/index.md"},
		"a linter":              {with(python, ".flake8", "[flake8]"), "docs/conf.py !docs/index.md !README.md"},
		"a version in the news": {with(python, "setup.py", `version(open("NEWS.rst"))`), "NEWS.rst !README.md"},
		"what Go embeds":        {with(docs, "go.mod", "", "a.go", "//go:embed docs/*.json"), "docs/a.json !README.md"},
		"what Rust includes": {
			with(docs, "Cargo.toml", "", "src/lib.rs", `#![doc = include_str!("../README.md")]`),
			"README.md !docs/a.json",
		},
		"what CMake configures": {
			with(docs, "CMakeLists.txt", "configure_file(docs/a.json b)"), "docs/a.json !README.md",
		},
		"a sample among the docs": {
			with(docs, "go.mod", "", "docs/examples/a.go", ""), "docs/examples/a.go !docs/index.md",
		},
		"a script of a workflow": {with(python, ".flake8", "[flake8]", ".github/a/b.py", ""), ".github/a/b.py"},
		"doctests in modules": {
			with(python, "pytest.ini", "[pytest]\naddopts = --doctest-modules\n"), "docs/conf.py !docs/index.md",
		},
		"a raw string": {with(docs, "go.mod", "", "a.go", "open(`docs/a.json`)"), "docs/a.json !README.md"},
		"Mocha's settings": {
			with(docs, "package.json", `{"devDependencies": {"mocha": "11"}}`, ".mocharc.yml", "require: docs/a.json"),
			"docs/a.json !README.md",
		},
		"a linter of prose": {
			with(docs, "eslint.config.js", "",
				"package.json", `{"devDependencies": {"eslint": "9", "@eslint/markdown": "7"}}`),
			"README.md docs/index.md",
		},
		"other projects": {
			files{
				"api/go.mod": "", "proto/go.mod": "", "schema/a.json": "", "web/README.md": "",
				"web/package.json": jestProject["package.json"], "web/a.js": `require("../proto/a.json")`,
			},
			"schema/a.json proto/a.json !api/go.mod !web/README.md",
		},
	} {
		t.Run(name, func(t *testing.T) {
			all := draft(t, tc.files).Projects
			checkInputs(t, all[len(all)-1], tc.want)
		})
	}
}

func TestABuildGetsAnEmptyReadme(t *testing.T) {
	d := draft(t, with(pythonProject, "pyproject.toml", `readme = "README.md"`, "README.md", "", "NEWS.md", ""))
	checkText(t, written(t, d), "touch README.md #")
}

func TestNoLinkLeadsOutOfTheInputs(t *testing.T) {
	r := testbed.NewRepo(t)
	r.Write(testbed.Files{"go.mod": "", "README.md": "", "NEWS.md": "", "docs/logo.svg": "", "ui/a.go": ""})
	for link, target := range map[string]string{
		"ui/logo.svg": "../docs/logo.svg", "docs/index.md": "../README.md", "result": "/nowhere",
	} {
		if err := os.Symlink(target, filepath.Join(r.Dir, link)); err != nil {
			t.Fatal(err)
		}
	}
	r.Commit("First", nil)
	d, err := scaffold.Manifest(t.Context(), filepath.Join(r.Dir, "gatehouse.yaml"))
	if err != nil {
		t.Fatal(err)
	}
	checkInputs(t, d.Projects[0], "docs/logo.svg README.md !NEWS.md !result")
	query := workspace.InputQuery{Patterns: d.Projects[0].Inputs}
	if _, err := (workspace.Dir{Root: r.Dir, Reports: "tests/reports"}).Inputs(t.Context(), query); err != nil {
		t.Error(err)
	}
}
