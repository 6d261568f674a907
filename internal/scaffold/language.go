package scaffold

import (
	"regexp"
	"slices"
)

// A language is what a gate's image has a version of.
type language struct {
	name string
	// defaultVersion is the version of a project that states none.
	defaultVersion string

	// action matches the actions that set it up, and input is their input for the version.
	action *regexp.Regexp
	input  string
	// images are the names of the images in which a job may run instead.
	images []string
	// version finds the tag of an image in what a workflow asks for. aliases holds those that have a name.
	version *regexp.Regexp
	aliases map[string]string

	// code and tests are globs from a project's folder. fallbackCode is used if none of code matches.
	code, fallbackCode, tests []string
	// sources and buildFiles are globs for the names of its files, in any folder.
	// A packaging file is a build file that also names much that a build does not read.
	sources, buildFiles, packaging string
}

var (
	golang = &language{
		name:           "go",
		defaultVersion: "1.26",
		action:         regexp.MustCompile(`/setup-go@`),
		input:          "go-version",
		images:         []string{"golang"},
		version:        regexp.MustCompile(`^[~^]?(1\.\d+)(?:\.[\dx]+)?$`),
		aliases:        map[string]string{"stable": "1.26", "1.x": "1.26", "oldstable": "1.25"},
		code:           []string{"**/*.go"},
		tests:          []string{"**/*_test.go"},
		sources:        "*.go",
		buildFiles:     "go.{mod,work}",
	}
	python = &language{
		name:           "python",
		defaultVersion: "3.13",
		action:         regexp.MustCompile(`/setup-(?:python|uv|pdm|miniconda)@`),
		input:          "python-version",
		images:         []string{"python"},
		version:        regexp.MustCompile(`^(3\.\d+)(?:\.[\dx]+)?$`),
		aliases:        map[string]string{"3": "3.13", "3.x": "3.13"},
		code:           []string{"src"},
		fallbackCode:   []string{"**/*.py"},
		tests: []string{
			"**/tests", "test", "testing", "**/test_*.py", "**/*_test.py", "**/tests.py", "**/conftest.py",
		},
		sources:   "*.{py,pyi,ipynb}",
		packaging: pythonPackaging,
	}
	node = &language{
		name:           "node",
		defaultVersion: "24",
		action:         regexp.MustCompile(`/setup-node@`),
		input:          "node-version",
		images:         []string{"node"},
		version:        regexp.MustCompile(`^[v~^]?(\d+)(?:\.[\dx]+)*$`),
		aliases:        map[string]string{"lts/*": "24", "lts/-1": "22"},
		code:           []string{"src", "lib", "packages/*/src"},
		fallbackCode:   []string{"**/*.{js,jsx,mjs,cjs,ts,tsx}"},
		tests:          []string{"test", "tests", "**/__tests__", "**/*.test.*", "**/*.spec.*"},
		sources:        "*.{js,jsx,mjs,cjs,ts,tsx,mts,cts,vue,svelte}",
		buildFiles:     "{.mocharc*,tsconfig*.json,jest.config.json}",
		packaging:      "package.json",
	}
	java = &language{
		name:           "java",
		defaultVersion: "21",
		action:         regexp.MustCompile(`/setup-java@`),
		input:          "java-version",
		images:         []string{"eclipse-temurin"},
		// Only the releases with long-term support have images.
		version:    regexp.MustCompile(`^(?:1\.)?(8|11|17|21|25)(?:\.[\dx]+)*$`),
		code:       []string{"**/src/main"},
		tests:      []string{"**/src/test"},
		sources:    "*.{java,kt,scala,groovy}",
		buildFiles: "{pom.xml,*.gradle,*.gradle.kts,*.versions.toml}",
	}
	rust = &language{
		name:           "rust",
		defaultVersion: "1.95",
		action:         regexp.MustCompile(`toolchain@`),
		input:          "toolchain",
		images:         []string{"rust"},
		version:        regexp.MustCompile(`^(1\.\d+(?:\.\d+)?)$`),
		aliases:        map[string]string{"stable": "1.95"},
		code:           []string{"**/src/**/*.rs"},
		tests:          []string{"**/tests"},
		sources:        "*.rs",
		buildFiles:     "build.rs",
		packaging:      "Cargo.toml",
	}
	dotnet = &language{
		name:           "dotnet",
		defaultVersion: "10.0",
		code:           []string{"**/*.cs", "**/*.fs", "**/*.vb"},
		tests:          []string{"test", "tests", "**/*Tests"},
		sources:        "*.{cs,fs,vb}",
		buildFiles:     "*.{sln,slnx,csproj,fsproj,vbproj,props,targets}",
	}
	cpp = &language{
		code:         []string{"src", "lib", "include"},
		fallbackCode: []string{"**/*.{c,cc,cpp,h,hpp}"},
		tests:        []string{"test", "tests", "**/*_test.*"},
		sources:      "*.{c,cc,cpp,cxx,h,hpp}",
		buildFiles:   "{CMakeLists.txt,*.cmake}",
	}

	golangciLint = &language{
		action:  regexp.MustCompile(`/golangci-lint-action@`),
		input:   "version",
		version: regexp.MustCompile(`^v?(\d+\.\d+(?:\.\d+)?)$`),
	}
	ruff = &language{
		defaultVersion: "0.14.0",
		action:         regexp.MustCompile(`/ruff-action@`),
		input:          "version",
		version:        regexp.MustCompile(`^(\d+\.\d+\.\d+)$`),
	}
)

// tag returns the version of an image that stands for what a workflow asks for, or "" if there is none.
func (l *language) tag(requested string) string {
	if m := l.version.FindStringSubmatch(requested); m != nil {
		return m[1]
	}
	return l.aliases[requested]
}

// GoMinimum returns the version of Go that a module needs, or "".
func (f *folder) GoMinimum() string { return f.Find("go.mod", `(?m)^go\s+(\d+\.\d+)`) }

// RustVersion returns the version that a project's toolchain file names, or "".
func (f *folder) RustVersion() string {
	const file = "rust-toolchain{,.toml}"
	return f.Nearest(file).Find(file, `(?m)^(?:channel\s*=\s*")?(1\.\d+(?:\.\d+)?)`)
}

// runsOn reports whether a project's gate can work with a version of its language.
func (p Project) runsOn(version string) bool {
	switch image := p.kind.image(); {
	case image == golang: // the images fetch no other toolchain, as setup-go's may, and -modcacherw came with 1.14
		return !isBefore(version, p.GoMinimum()) && !isBefore(version, "1.14")
	case image == python: // a pip that knows groups needs 3.9
		return p.allowsPython(version) &&
			(p.PythonInstaller() != "pip" || p.Groups() == nil || !isBefore(version, "3.9"))
	case p.kind.template == "gradle":
		return slices.Contains(p.gradleJDKs(), version)
	}
	return true
}
