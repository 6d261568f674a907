package change

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// settingsFiles holds the names of the files that tell test runners, linters and coverage tools what to check.
var settingsFiles = []string{
	// Python
	"pyproject.toml", "setup.cfg", "tox.ini", "noxfile.py", "{,.}pytest.{ini,toml}", "conftest.py", ".coveragerc",
	".flake8", "{,.}mypy.ini", "{,.}ruff.toml", "{,.}pylintrc", "pyrightconfig.json", ".bandit",
	".isort.cfg", ".pycodestyle", ".pydocstyle", "{,.}ty.toml", "pyrefly.toml",
	// JavaScript and TypeScript
	"package.json", "{eslint,jest,vitest,vite,playwright,cypress,nyc,stylelint}.config.*", "karma.conf.*",
	".{eslint,mocha,nyc,c8,stylelint}rc{,.*}", ".eslintignore", "{t,j}sconfig{,.*}.json", "{biome,deno}.json{,c}",
	".oxlintrc.json", ".stylelintignore", "tslint.json", ".jshintrc",
	// Go and Rust
	".golangci.{yml,yaml,toml,json}", "staticcheck.conf", "{,.}revive.toml",
	"Cargo.toml", "{,.}clippy.toml", "nextest.toml",
	// Java, Kotlin and Scala
	"pom.xml", "{build,settings}.gradle{,.kts}", "build.sbt", "junit-platform.properties", "testng.xml",
	"checkstyle*.xml", "detekt*.yml", "{pmd,spotbugs}*.xml", ".scalafix.conf",
	// C, C++ and C#
	"CMakeLists.txt", "CMakePresets.json", ".clang-tidy", "gcovr.cfg", "*.runsettings", "Directory.Build.props",
	".editorconfig", "*.{globalconfig,ruleset}",
	// Ruby, PHP, Swift, Dart and shell
	".rspec", ".rubocop*.yml", ".simplecov", "{phpunit,psalm,phpcs}.xml{,.dist}", "phpstan.neon{,.dist}",
	".swiftlint.yml", "analysis_options.yaml", "dart_test.yaml", ".shellcheckrc",
	// Others
	".hadolint.{yml,yaml}", ".yamllint{,.yml,.yaml}", ".markdownlint*", ".tflint.hcl", ".semgrep{.yml,ignore}",
}

// lockFiles say which version of a checker is installed. Some must agree with a settings file, or nothing is.
var lockFiles = []string{
	"package-lock.json", "npm-shrinkwrap.json", "yarn.lock", "pnpm-lock.yaml", "bun.lock{,b}", "deno.lock",
	"{uv,poetry,pdm}.lock", "*requirements*.txt", "Cargo.lock",
}

// hooks holds the names of the files that a test runner loads though nothing names them.
var hooks = []string{
	"conftest.py", "{site,user}customize.py", "{jest,vitest}.setup.*", "setupTests.*", "{spec,test}_helper.rb",
}

// IsHook reports whether a file is one that a test runner loads by itself, wherever it lies.
func IsHook(file string) bool {
	return isNamed(hooks, file) || strings.Contains("/"+file, "/__mocks__/")
}

func isSettingsFile(file string) bool { return isNamed(settingsFiles, file) }

// IsSettings reports whether the file holds a checker's settings, or did.
func (f File) IsSettings() bool { return isSettingsFile(f.Path) || isSettingsFile(f.Old) }

func isNamed(patterns []string, file string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		return doublestar.MatchUnvalidated(pattern, path.Base(file))
	})
}

// Settings returns the changed files that set up a checker: its settings, and the locks that go with those.
func (c *Change) Settings() []File {
	return filter(c.Files, func(f File) bool { return f.IsSettings() || isNamed(lockFiles, f.Path) })
}

var (
	namedLikeATest = regexp.MustCompile(`(?i)(^|[/._-])(test|spec)s?([/._-]|$)|Tests?\.\w+$`)
	prose          = []string{".md", ".markdown", ".rst", ".adoc"}
)

// MayBeTest is IsTest where the manifest lists its tests.
// Where it does not, any file may be one but prose, and code that is not named like a test.
func (s Scope) MayBeTest(file string) bool {
	if len(s.Tests) > 0 {
		return s.IsTest(file)
	}
	return namedLikeATest.MatchString(file) || !s.IsCode(file) && !slices.Contains(prose, path.Ext(file))
}

// changedChecks names the changed files that say what is checked: tests, checkers' settings and the manifest.
func changedChecks(f Facts) (files []string) {
	scopes := f.scopes()
	checks := func(file string) bool {
		return file != "" && (file == f.Change.PathOf(f.Manifest) || isSettingsFile(file) ||
			slices.ContainsFunc(scopes, func(s Scope) bool { return s.MayBeTest(file) }))
	}
	for _, file := range f.Change.Files {
		if checks(file.Path) || checks(file.Old) {
			files = append(files, file.Path)
		}
	}
	return files
}
