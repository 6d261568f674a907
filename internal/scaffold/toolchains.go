package scaffold

import (
	"fmt"
	"regexp"
	"slices"
)

// A toolchain is one kind of project, or a linter.
type toolchain struct {
	title, template string
	linter          bool
	// marker is a glob for the file that shows a project of this kind.
	marker string
	// fits, if set, is asked of each folder with a marker.
	fits func(*folder) bool
	// covers, if set, reports whether a project's gate also checks those of its kind below it.
	covers func(*folder) bool
	// builds, if set, reports whether a project's gate needs an image of its own, from the template's Dockerfile.
	builds func(Project) bool

	language *language
	// step matches a command or an action of a workflow that does what the gate does.
	step *regexp.Regexp
}

const (
	pythonMarker   = "{pyproject.toml,setup.py,setup.cfg,pytest.ini,tox.ini,requirements*.txt}"
	golangciMarker = ".golangci.{yml,yaml,toml,json}"
)

var (
	nodeTests = anyOf(
		`\b(?:jest|vitest)\b`,
		`^(?:npm|pnpm|yarn)(?: -\S+)*(?: run)? (?:t|test|coverage|test[:-](?:unit|ci|cov\w*))(?: |$)`,
	)
	dotnetTests = regexp.MustCompile(`^dotnet test\b`)
	ruffCheck   = regexp.MustCompile(`\bruff (?:check|\.)|/ruff-action@`)
	eslintRun   = regexp.MustCompile(`\beslint\b`)
)

// toolchains is in the order of a folder's gates. Rows with one template are ways to recognise one kind.
var toolchains = []toolchain{
	{
		title: "Go", template: "go", marker: "go.mod",
		language: golang, step: regexp.MustCompile(`\bgo test\b|\bgotestsum\b`),
	},
	{
		title: "Python", template: "python", marker: pythonMarker, fits: hasPythonTests, covers: always,
		language: python, step: regexp.MustCompile(`\bpy\.?test(?: |$)|-m unittest\b`),
	},
	{
		title: "Jest", template: "jest", marker: "package.json", fits: dependsOn("jest"), covers: isNodeWorkspace,
		language: node, step: nodeTests,
	},
	{
		title: "Vitest", template: "vitest", marker: "package.json", fits: dependsOn("vitest"), covers: isNodeWorkspace,
		language: node, step: nodeTests,
	},
	{
		title: "Maven", template: "maven", marker: "pom.xml", covers: always,
		language: java, step: regexp.MustCompile(`\bmvnw? (?:.* )?(?:test|package|verify|install)\b`),
	},
	{
		title: "Gradle", template: "gradle", marker: "{settings,build}.gradle{,.kts}",
		covers: always, builds: needsSecondJDK,
		language: java, step: regexp.MustCompile(`\bgradlew? (?:.* )?(?:test|check|build)\b`),
	},
	{
		title: ".NET", template: "dotnet", marker: "*.{sln,slnx}", covers: always, builds: needsRuntimes,
		language: dotnet, step: dotnetTests,
	},
	{
		title: ".NET", template: "dotnet", marker: dotnetProjects, fits: isDotnetTests, builds: needsRuntimes,
		language: dotnet, step: dotnetTests,
	},
	{
		title: "CMake", template: "cmake", marker: "CMakeLists.txt", covers: always, builds: hasNoImage,
		language: cpp, step: regexp.MustCompile(`^ctest\b`),
	},
	{
		title: "Rust", template: "rust", marker: "Cargo.toml", covers: isCargoWorkspace, builds: hasNoImage,
		language: rust, step: regexp.MustCompile(`^cargo (?:\+\S+ )?(?:test|nextest run)\b`),
	},

	{
		title: "golangci-lint", template: "golangci-lint", linter: true, marker: "go.mod", fits: hasGolangciSettings,
		language: golangciLint, step: regexp.MustCompile(`\bgolangci-lint(?:\S* run\b|-action@)`),
	},
	{
		title: "ruff", template: "ruff", linter: true, marker: "{,.}ruff.toml", covers: always,
		language: ruff, step: ruffCheck,
	},
	{
		title: "ruff", template: "ruff", linter: true, marker: "pyproject.toml", fits: hasRuffSettings, covers: always,
		language: ruff, step: ruffCheck,
	},
	{
		title: "ESLint", template: "eslint", linter: true, marker: "package.json",
		fits: hasESLint, covers: isNodeWorkspace,
		language: node, step: eslintRun,
	},
}

func always(*folder) bool { return true }

func hasNoImage(Project) bool { return true }

func isCargoWorkspace(f *folder) bool { return f.Find("Cargo.toml", `(?m)^(\[workspace)`) != "" }

func hasGolangciSettings(f *folder) bool { return f.Nearest(golangciMarker).Has(golangciMarker) }

// IsGolangciV2 reports whether the settings of golangci-lint are for its version 2, which reads no others.
func (f *folder) IsGolangciV2() bool {
	return f.Nearest(golangciMarker).Find(golangciMarker, `(?m)^[{\s]*"?version"? *[:=] *['"]?(2)\b`) != ""
}

// notesOn returns notes on the files of a folder that get no gate, or that its gate does not honour. kinds holds the
// templates whose gates check the folder.
func notesOn(f *folder, kinds []string) []string {
	var notes []string
	note := func(name, text string) { notes = append(notes, fmt.Sprintf("%s %s.", f.Path(name), text)) }
	hasPython := slices.Contains(kinds, "python")
	if markers := f.Files(pythonMarker); len(markers) > 0 && !hasPython && f.Dir != "docs" {
		note(markers[0], "gets no gate, since there is no test_*.py or *_test.py beside or below it")
	}
	if locks := f.Files("{pdm,Pipfile}.lock"); len(locks) > 0 && hasPython {
		note(locks[0], "is not read by pip; to test with its versions, change the gate's preamble")
	}
	hasNode := slices.Contains(kinds, "jest") || slices.Contains(kinds, "vitest")
	if f.Has("package.json") && !isNodeWorkspace(f) && !hasNode {
		note("package.json", "gets no gate, since it names neither Jest nor Vitest")
	}
	if framework := f.Find(dotnetProjects, windowsFramework); framework != "" && isDotnetTests(f) {
		note(f.Files(dotnetProjects)[0],
			"targets "+framework+", whose tests need Windows; give dotnet a --framework that Linux has")
	}
	return notes
}
