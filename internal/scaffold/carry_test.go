package scaffold_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

const ci = ".github/workflows/ci.yml"

func TestWhatIsTakenFromWorkflows(t *testing.T) {
	for name, tc := range map[string]struct {
		files      files
		jobs, want string
		left       []string
	}{
		"a matrix, as typed": {pythonProject, `
  test:
    runs-on: ${{ matrix.os }}
    strategy:
      matrix:
        py: [3.10, '3.9', pypy3.10]
        os: [ubuntu-latest, macos-15]
        include: [{py: 3.13.2}]
    services: {db: {image: 'postgres:17'}}
    steps:
      - uses: actions/checkout@v7
      - {uses: actions/setup-python@v6, with: {python-version: '${{ matrix.py }}', check-latest: true}}
      - run: |
          pip install pytest \
            mypy
          CI=1 pytest -q && pylint src
  docs:
    steps:
      - {uses: actions/setup-python@v6, with: {python-version: '3.8'}}
      - run: mkdocs build
  shared: {uses: ./.github/workflows/other.yml}
  gates: {steps: [{uses: gatehouse-ci/gatehouse@main}]}`,
			`matrix: {python: ["3.9", "3.10", "3.13"]}` + "\nimage: python:${{ matrix.python }}",
			[]string{"test, in part: macos-15, the service db, version pypy3.10, `pylint src`", "docs", "shared"}},

		"one version": {pythonProject, `
  test: {container: 'python:3.11-slim', steps: [{run: python -m pytest}]}`, "image: python:3.11\n!matrix", nil},

		"a task runner": {pythonProject, `
  test: {steps: [{uses: actions/setup-python@v6, with: {python-version: "3.11\n3.12"}}, {run: tox}]}`,
			`["3.11", "3.12"]`, []string{"test, in part: `tox`"}},

		"a matrix that is computed": {pythonProject, `
  test:
    strategy: {matrix: '${{ fromJSON(needs.a.outputs.m) }}'}
    steps: [{uses: actions/setup-python@v6, with: {python-version: '${{ matrix.v }}'}}, {run: pytest}]`,
			"image: python:3.13", []string{"test, in part: version ${{ matrix.v }}"}},

		"Go that is too old for go.mod": {files{"go.mod": "go 1.24\n", ".golangci.yml": "version: '2'"}, `
  test:
    strategy: {matrix: {go: [23, 24, 25]}}
    steps: [{uses: actions/setup-go@v6, with: {go-version: '1.${{ matrix.go }}.x'}}, {run: go test ./...}]
  lint: {steps: [{uses: golangci/golangci-lint-action@v9, with: {version: v2.6, only-new-issues: true}}]}`,
			`{go: ["1.24", "1.25"]}` + "\ngolangci-lint:v2.6\n--issues-exit-code=0\nfail_on: changed",
			[]string{"test, in part: version 1.23.x"}},

		"scripts of package.json": {
			with(eslint("9", "eslint ."),
				"pnpm-lock.yaml", "",
				"package.json", `{"devDependencies": {"jest": "30", "eslint": "9"}, "scripts": {"lint": "eslint ."}}`,
			), `
  test:
    strategy: {matrix: {include: [{node: {v: 22.x}}, {node: {v: lts/*}}]}}
    steps:
      - {uses: pnpm/action-setup@v4, with: {version: 9}}
      - {uses: actions/setup-node@v6, with: {node-version: '${{ matrix.node.v }}'}}
      - run: pnpm install; pnpm lint; pnpm test`,
			`{node: ["22", "24"]}` + "\nimage: node:24\npnpm@9)\n!pnpm@10",
			nil},

		"a script that does more": {
			files{"package.json": `{"devDependencies": {"jest": "30"},
				"scripts": {"pretest": "tsc --noEmit", "test": "npm run unit && publint", "unit": "jest"}}`}, `
  test: {steps: [{run: npm ci}, {run: npm test}]}`, "jest", []string{"test, in part: `tsc --noEmit`, `publint`"}},

		"a linter's arguments": {with(pythonProject, "src/a.py", ""), `
  lint:
    steps:
      - run: |
          if [ -f requirements.txt ]; then pip install -r requirements.txt; fi
          flake8 src --count --select=E9,F63 # stop on these
          flake8 . --exit-zero
          mypy --strict src
          mypy --python-version 3.9 src
          black --check --diff src`,
			"flake8 src --select=E9,F63\nmypy --strict src\nblack --quiet src",
			[]string{"lint, in part: `mypy --python-version 3.9 src`"}},

		"every part": {files{"go.mod": ""}, `
  test:
    steps:
      - run: |
          go build ./... && go test -race ./... && go vet ./...
          GOOS=windows go build ./...
          if [ -n "$(goimports -l .)" ]; then exit 1; fi
          staticcheck ./...; govulncheck ./...; git diff --exit-code`, "go test",
			[]string{"test, in part: `go test -race ./...`, `go vet ./...`, `GOOS=windows go build ./...`, " +
				"`[ -n \"$(goimports -l .)\" ]`, `staticcheck ./...`, `govulncheck ./...`, `git diff --exit-code`"}},

		"flags, variables and pipes": {files{"go.mod": ""}, `
  test:
    env: {FORCE_COLOR: 1}
    steps:
      - {run: go test -v -count=1 -coverprofile=c.out ./... | tee log, env: {GOFLAGS: -tags=slow}}
      - run: |
          GOFLAGS=-race go test ./...
          go test -short ./... && go build -tags purego ./...
          ls docs/*.md | xargs codespell
          echo "| a | b |" | tee out
      - {uses: slackapi/slack-github-action@v2}`, "go test",
			[]string{"test, in part: the variable GOFLAGS, `GOFLAGS=-race go test ./...`, `go test -short ./...`, " +
				"`go build -tags purego ./...`, `ls docs/*.md | xargs codespell`"}},

		"Go that is too old for the gate": {files{"go.mod": "go 1.12\n"}, `
  test: {steps: [{uses: actions/setup-go@v6, with: {go-version: "1.12\n1.22"}}, {run: go test ./...}]}`,
			"image: golang:1.22", []string{"test, in part: version 1.12"}},

		"Python that is too old for groups": {with(pythonProject, "pyproject.toml", "[dependency-groups]\ndev = []"), `
  test: {steps: [{uses: actions/setup-python@v6, with: {python-version: "3.8\n3.9"}}, {run: pytest}]}`,
			"image: python:3.9", []string{"test, in part: version 3.8"}},

		"jobs that check nothing": {files{"go.mod": ""}, `
  all-green: {needs: [a], steps: [{uses: re-actors/alls-green@release/v1}, {run: echo done}]}
  label: {steps: [{uses: actions/labeler@v6}]}
  site: {steps: [{run: mkdocs build}, {uses: actions/deploy-pages@v4}]}
  upload: {if: "startsWith(github.ref, 'refs/tags/')", steps: [{run: go test ./...}, {run: ./upload.sh}]}
  ship: {environment: production, steps: [{run: ./ship.sh}]}
  codeql: {steps: [{uses: github/codeql-action/analyze@v4}]}
  cross: {steps: [{run: go build ./...}]}`, "go test", []string{"codeql", "cross"}},

		"each folder has its own versions": {files{"a/pom.xml": "", "b/pom.xml": ""}, `
  a:
    defaults: {run: {working-directory: a}}
    strategy: {matrix: {java: [17, 21]}}
    steps: [{uses: actions/setup-java@v5, with: {java-version: '${{ matrix.java }}'}}, {run: mvn -B verify}]
  b: {steps: [{uses: actions/setup-java@v5, with: {java-version: 11}}, {run: cd b && ./mvnw test}]}
  jar: {steps: [{run: mvn package -DskipTests}]}`,
			`{java: ["17", "21"]}` + "\ntemurin-11", []string{"a, in part: `mvn -B verify`", "jar"}},

		"Gradle": {gradle("9.2", "JavaLanguageVersion.of(17)"), `
  test:
    strategy: {matrix: {java: [11, 21, 25]}}
    steps: [{uses: actions/setup-java@v5, with: {java-version: '${{ matrix.java }}'}}, {run: ./gradlew check}]`,
			`{java: ["21", "25"]}` + "\n" + `JAVA: "${{ matrix.java }}"`,
			[]string{"test, in part: version 11, `./gradlew check`"}},

		"Rust": {files{"Cargo.toml": ""}, `
  test:
    strategy: {matrix: {rust: [stable, nightly, 1.80.0]}}
    steps: [{uses: dtolnay/rust-toolchain@master, with: {toolchain: '${{ matrix.rust }}'}}, {run: cargo test}]`,
			`{rust: ["1.80.0", "1.95"]}` + "\nFROM rust:${RUST}",
			[]string{"test, in part: version nightly, `cargo test`"}},
	} {
		t.Run(name, func(t *testing.T) {
			d := draft(t, with(tc.files, ci, "\ufeffon: [push]\r\njobs:"+strings.ReplaceAll(tc.jobs, "\n", "\r\n")))
			checkText(t, written(t, d), tc.want)
			var left []string
			for _, job := range d.LeftOut {
				left = append(left, strings.TrimPrefix(job.String(), ci+": "))
			}
			if diff := cmp.Diff(tc.left, left); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestOnlyChecksOfChangesAreCarriedOver(t *testing.T) {
	const nightly = "on: {schedule: []}\njobs: {nightly: {container: 'python:3.15', steps: [{run: pytest}]}}"
	d := draft(t, with(pythonProject, ci, nightly))
	if len(d.Projects[0].Versions) > 0 || len(d.LeftOut) != 1 || len(d.LeftOut[0].Parts) > 0 {
		t.Errorf("got the versions %q, and left out %v", d.Projects[0].Versions, d.LeftOut)
	}
}

func TestOtherWorkflowsAreNotListed(t *testing.T) {
	for _, workflow := range []string{
		"on: {push: {tags: [v*]}}\njobs: {a: {steps: [{run: pytest}, {run: python -m build}]}}",
		"on: [release, workflow_dispatch]\njobs: {a: {steps: [{run: make}]}}",
		"on: {schedule: []}\njobs: {a: {steps: [{uses: actions/stale@v10}]}}",
	} {
		if d := draft(t, with(pythonProject, ci, workflow)); len(d.LeftOut) > 0 {
			t.Errorf("%s\nleaves out %v", workflow, d.LeftOut)
		}
	}
}

func TestABrokenWorkflowIsNamed(t *testing.T) {
	d := draft(t, with(pythonProject, ci, "jobs: ["))
	if len(d.Notes) != 1 || !strings.HasPrefix(d.Notes[0], ci+" cannot be read") {
		t.Errorf("the notes are %q", d.Notes)
	}
}

func TestAJobOfPullRequestsKeepsItsChecksThoughItPublishes(t *testing.T) {
	d := draft(t, with(pythonProject, ci, `
on: [push, pull_request]
jobs:
  docs: {steps: [{run: sphinx-build -W docs out}, {uses: actions/upload-pages-artifact@v4}]}
  site: {if: "github.ref == 'refs/heads/main'", steps: [{run: mkdocs build}, {uses: actions/deploy-pages@v4}]}
  label: {steps: [{uses: actions/labeler@v6}]}`))
	if len(d.LeftOut) != 1 || d.LeftOut[0].Job != "docs" {
		t.Errorf("left out %v", d.LeftOut)
	}
}

func TestWhatAGateLacksOfAScriptOrAHookIsNamed(t *testing.T) {
	mocha := func(script string) files {
		return files{"package.json": `{"devDependencies": {"mocha": "11"}, "scripts": {"test": "` + script + `"}}`}
	}
	hook := func(hook string) files {
		return with(pythonProject, ".pre-commit-config.yaml", "repos: [{hooks: ["+hook+"]}]")
	}
	for want, content := range map[string]files{
		"":                               mocha("TZ=UTC mocha test/**/*.[jt]s"),
		"`mocha test/system`":            mocha("mocha test/unit && mocha test/system"),
		"`mocha $(find spec)`":           mocha("mocha $(find spec)"),
		"pre-commit's hook black":        hook("{id: black, exclude: ^data/}"),
		"`ruff format --line-length=99`": hook("{id: ruff-format, args: [--line-length=99]}"),
	} {
		notes := strings.Join(draft(t, content).Notes, "\n")
		if !strings.Contains(notes, want) || (want == "") != (notes == "") {
			t.Errorf("want %q in the notes %q", want, notes)
		}
	}
}
