package scaffold

import (
	"cmp"
	"regexp"
	"slices"
)

// A role is what a gate is for, and the stem of its name.
type role string

const (
	runsTests   role = "unit"
	lints       role = "lint"
	checksTypes role = "types"
	formats     role = "format"
)

// roles is in the order of the manifest's gates.
var roles = []role{runsTests, lints, checksTypes, formats}

// A toolchain is one kind of project, or a tool that checks one.
type toolchain struct {
	title, template string
	role            role
	language        *language
	// tool, if set, has an image of its own, in place of the language's.
	tool *language

	// marker is a glob for the file that shows this kind. section, if set, is a pattern that the file must have.
	marker, section string
	// fits, if set, is asked of each folder with a marker.
	fits func(*folder) bool
	// usedIn, if set, is a glob for a file beside which it is enough that the repository runs the tool.
	usedIn string
	// covers, if set, reports whether a project's gate also checks those of its kind below it.
	covers func(*folder) bool
	// builds, if set, reports whether a project's gate needs an image of its own, from the template's Dockerfile.
	builds func(Project) bool
	// finds is a glob for the files that it picks up by itself in any folder. The default is the language's sources.
	finds string

	// step matches a command or an action that does what the gate does, and more one of those that does more,
	// though it has no flag to show it.
	step, more *regexp.Regexp
	// call is set if the gate takes its arguments from such a command.
	call *call
}

func (t *toolchain) image() *language { return cmp.Or(t.tool, t.language) }

func (t *toolchain) isRunBy(command task) bool {
	return t.step.MatchString(command.text) && !skipsTests.MatchString(command.text) && !command.checksNothing()
}

const (
	pythonMarker   = "{pyproject.toml,setup.py,setup.cfg,pytest.ini,tox.ini,requirements*.txt}"
	golangciMarker = ".golangci.{yml,yaml,toml,json}"
	nodeTestFiles  = "{package.json,*.{test,spec}.*}"
	everyFile      = "*"
)

var (
	// workspaceTests matches a test script that was not expanded, since it may be that of each package.
	workspaceTests = `^(?:npm|pnpm|yarn)(?: -\S+)*(?: run)? (?:t|test|coverage|test[:-](?:unit|ci|cov\w*))(?: |$)`
	dotnetTests    = regexp.MustCompile(`^dotnet test\b`)
	ruffCheck      = regexp.MustCompile(`\bruff (?:check|\.)`)
)

// program matches a command that runs one of this name.
func program(name string) *regexp.Regexp {
	return regexp.MustCompile(`(?:^|[ /(])(?:` + name + `)(?: |$)`)
}

// toolchains is in the order of a folder's gates. Rows with one template are ways to recognise one kind.
var toolchains = []toolchain{
	{
		title: "Go", template: "go", role: runsTests, language: golang, marker: "go.mod",
		step: regexp.MustCompile(`\bgo test\b|\bgotestsum\b`),
	},
	{
		title: "Python", template: "python", role: runsTests, language: python,
		marker: pythonMarker, fits: hasPythonTests, covers: always, finds: "{test_*,*_test}.py",
		step: regexp.MustCompile(`\bpy\.?test(?: |$)|-m unittest\b`),
		more: regexp.MustCompile(` --cov-fail-under|test .*(?:-[mco] |\.py\b)`),
	},
	{
		title: "Jest", template: "jest", role: runsTests, language: node,
		marker: "package.json", fits: dependsOn("jest"), covers: isNodeWorkspace, finds: nodeTestFiles,
		step: anyOf(`\bjest\b`, workspaceTests), more: regexp.MustCompile(` (?:-c|--coverageThreshold)\b`),
	},
	{
		title: "Vitest", template: "vitest", role: runsTests, language: node,
		marker: "package.json", fits: testsWithVitest, covers: isNodeWorkspace, finds: nodeTestFiles,
		step: anyOf(`\bvitest\b`, workspaceTests), more: regexp.MustCompile(` (?:-c|bench|--coverage\.thresholds)\b`),
	},
	{
		title: "Mocha", template: "mocha", role: runsTests, language: node,
		marker: "package.json", fits: testsWithMocha, covers: runsMochaForAll, finds: nodeTestFiles,
		step: program("_?mocha"), more: regexp.MustCompile(`--check-coverage|--100\b`),
		call: callOf("_?mocha", "--|-b|--bail|-w|--watch|-c|--colors?|--forbid-only", "-R|-O|--reporter(?:-options?)?"),
	},
	{
		title: "Maven", template: "maven", role: runsTests, language: java, marker: "pom.xml", covers: always,
		step: regexp.MustCompile(`\bmvnw? (?:.* )?(?:test|package|verify|install)\b`),
		more: regexp.MustCompile(` (?:verify|install|site|integration-test|[\w.-]+:[\w:.-]+)(?: |$)`),
	},
	{
		title: "Gradle", template: "gradle", role: runsTests, language: java,
		marker: "{settings,build}.gradle{,.kts}", covers: always, builds: needsSecondJDK,
		step: regexp.MustCompile(`\bgradlew? (?:.* )?(?:test|check|build)\b`),
		more: regexp.MustCompile(` (?:check|build|detekt|\w*(?:Test|Check|Verification)|\w*[lL]int\w*)(?: |$)`),
	},
	{
		title: ".NET", template: "dotnet", role: runsTests, language: dotnet,
		marker: "*.{sln,slnx}", covers: always, builds: needsRuntimes, step: dotnetTests,
	},
	{
		title: ".NET", template: "dotnet", role: runsTests, language: dotnet,
		marker: dotnetProjects, fits: isDotnetTests, builds: needsRuntimes, step: dotnetTests,
	},
	{
		title: "CMake", template: "cmake", role: runsTests, language: cpp,
		marker: "CMakeLists.txt", covers: always, builds: hasNoImage, step: regexp.MustCompile(`^ctest\b`),
	},
	{
		title: "Rust", template: "rust", role: runsTests, language: rust,
		marker: "Cargo.toml", covers: isCargoWorkspace, builds: hasNoImage,
		step: regexp.MustCompile(`^cargo (?:\+\S+ )?(?:test|nextest run)\b`),
		more: regexp.MustCompile(` test\b`), // nextest runs no doctests
	},

	{
		title: "golangci-lint", template: "golangci-lint", role: lints, language: golang, tool: golangciLint,
		marker: "go.mod", fits: hasGolangciSettings,
		step: regexp.MustCompile(`\bgolangci-lint(?:\S* run\b|-action@)`),
	},
	{
		title: "ruff", template: "ruff", role: lints, language: python, tool: ruff,
		marker: "{,.}ruff.toml", covers: always, step: ruffCheck,
	},
	{
		title: "ruff", template: "ruff", role: lints, language: python, tool: ruff,
		marker: "pyproject.toml", section: `^\[tool\.ruff[.\]]`, usedIn: pythonMarker, covers: always, step: ruffCheck,
	},
	{
		title: "flake8", template: "flake8", role: lints, language: python,
		marker: "{.flake8,setup.cfg,tox.ini}", section: `^\[flake8\]`, usedIn: pythonMarker, covers: always,
		step: program("flake8"),
		call: callOf("flake8", "--count|--statistics|--show-source|-q|-v", "--format|--output-file"),
	},
	{
		title: "ESLint", template: "eslint", role: lints, language: node,
		marker: "package.json", fits: hasESLint, covers: isNodeWorkspace, step: program("eslint"),
		call: callOf("eslint", "--fix|--cache",
			"-f|--format|-o|--output-file|--fix-type|--cache-(?:location|strategy)"),
	},
	{
		title: "mypy", template: "mypy", role: checksTypes, language: python,
		marker: "{{,.}mypy.ini,pyproject.toml,setup.cfg}", section: `^\[(?:tool\.)?mypy\]`, usedIn: pythonMarker,
		covers: always, step: program("mypy"),
		call: callOf("mypy", "--install-types|--non-interactive", "--junit-xml|--\\w+-report|-O|--output"),
	},

	{
		title: "gofmt", template: "gofmt", role: formats, language: golang,
		usedIn: "go.mod", step: program("gofmt|go fmt"),
	},
	{
		title: "ruff format", template: "ruff-format", role: formats, language: python, tool: ruff,
		marker: "{{,.}ruff.toml,pyproject.toml}", section: `^\[(?:tool\.ruff\.)?format\]`, usedIn: pythonMarker,
		covers: always, step: program("ruff format"),
	},
	{
		title: "Black", template: "black", role: formats, language: python,
		marker: "pyproject.toml", section: `^\[tool\.black\]`, usedIn: pythonMarker, covers: always,
		step: regexp.MustCompile(`(?:^|/|-m |run |uvx )black(?: |$)`),
		call: callOf("black", "--check|--diff|--color|-q|--quiet|-v|--verbose", "--required-version"),
	},
	{
		title: "isort", template: "isort", role: formats, language: python,
		marker: "{.isort.cfg,pyproject.toml,setup.cfg,tox.ini}", section: `^\[(?:(?:tool[.:])?isort|settings)\]`,
		usedIn: pythonMarker, covers: always, step: program("isort"),
		call: callOf("isort", "-c|--check(?:-only)?|--diff|--df|--color|-q|--quiet", "--format-error"),
	},
	{
		title: "Prettier", template: "prettier", role: formats, language: node,
		marker: "package.json", fits: hasPrettier, covers: isNodeWorkspace, finds: everyFile, step: program("prettier"),
		call: callOf("prettier", "-c|--check|-l|--list-different|-w|--write|--cache", "--log-?level|--cache-location"),
	},
	{
		title: "rustfmt", template: "rustfmt", role: formats, language: rust,
		marker: "{,.}rustfmt.toml", usedIn: "Cargo.toml", covers: always, builds: hasNoImage,
		step: regexp.MustCompile(`^cargo fmt\b`),
	},
}

// markerIn returns the file by which a folder shows the toolchain, or "".
func (t *toolchain) markerIn(f *folder, repo *repository) string {
	isRun := func(t toolchain) bool { return repo.command(&t, f).text != "" }
	isRival := func(other toolchain) bool {
		return other.role == formats && other.language == t.language && isRun(other)
	}
	if t.role == formats && !isRun(*t) && slices.ContainsFunc(toolchains, isRival) {
		return "" // its settings are left over, and it might undo the other's work
	}
	for _, name := range f.Files(t.marker) {
		if regexp.MustCompile("(?m)"+t.section).MatchString(f.read(name)) && (t.fits == nil || t.fits(f)) {
			return name
		}
	}
	if names := f.Files(t.usedIn); len(names) > 0 && isRun(*t) {
		return names[0]
	}
	return ""
}

func always(*folder) bool { return true }

func hasNoImage(Project) bool { return true }

func isCargoWorkspace(f *folder) bool { return f.Find("Cargo.toml", `(?m)^(\[workspace)`) != "" }

func hasGolangciSettings(f *folder) bool { return f.Nearest(golangciMarker).Has(golangciMarker) }

// IsGolangciV2 reports whether the settings of golangci-lint are for its version 2, which reads no others.
func (f *folder) IsGolangciV2() bool {
	return f.Nearest(golangciMarker).Find(golangciMarker, `(?m)^[{\s]*"?version"? *[:=] *['"]?(2)\b`) != ""
}
