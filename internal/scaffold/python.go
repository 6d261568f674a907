package scaffold

import (
	"cmp"
	"path"
	"regexp"
	"slices"
)

// testNames are what projects call the dependencies of their tests, the likeliest first.
var testNames = []string{"test", "tests", "testing", "dev"}

const (
	requirements = "{requirements,requirements[-_]{dev,test,tests},{dev,test}[-_]requirements}.txt"
	pythonLocks  = "{uv,poetry}.lock"
)

// HasPytestCov reports whether a Python project depends on pytest-cov.
func (f *folder) HasPytestCov() bool {
	const dependencyFiles = "{pyproject.toml,setup.py,setup.cfg,tox.ini,*requirements*.txt}"
	return f.Find(dependencyFiles, `(?m)^[^#\n]*\b(pytest[-_]cov)\b`) != ""
}

// PytestPackages returns what the gate's command needs, whether or not the dependencies that are installed name it.
func (f *folder) PytestPackages() []string {
	if f.HasPytestCov() {
		return []string{"pytest", "pytest-cov"}
	}
	return []string{"pytest"}
}

// PythonInstaller returns "uv" or "poetry" if the project has that tool's lock file, or else "pip". In a workspace,
// uv's is at the top.
func (f *folder) PythonInstaller() string {
	switch top := f.Nearest("uv.lock"); {
	case f.Has("uv.lock"), top.Has("uv.lock") && f.Has("pyproject.toml") && top.IsUVWorkspace():
		return "uv"
	case f.Has("poetry.lock"):
		return "poetry"
	}
	return "pip"
}

// IsUVWorkspace reports whether the folder's project has others as its members.
func (f *folder) IsUVWorkspace() bool {
	return f.Find("pyproject.toml", `(?m)^(\[tool\.uv\.workspace\])`) != ""
}

// PoetryGroup returns Poetry's own dependency group of the tests, or else the standard one, or "".
func (f *folder) PoetryGroup() string {
	for _, name := range testNames {
		if f.Find("pyproject.toml", `(?m)^(\[tool\.poetry\.group\.`+name+`)[.\]]`) != "" {
			return name
		}
	}
	return f.TestGroup()
}

// TestExtra returns the extra that a Python project's tests need, or "".
func (f *folder) TestExtra() string {
	return cmp.Or(f.testKey("project.optional-dependencies"), f.testKey("tool.poetry.extras"))
}

// RuffVersion returns the version of ruff that the project has fixed, or "".
func (f *folder) RuffVersion() string {
	const (
		version = `(\d+\.\d+\.\d+)`
		hookRev = `ruff-pre-commit['"]?\s+(?:#.*\s+)*rev: *(?:\w+ +# frozen: )?['"]?v?`
	)
	return cmp.Or(
		f.FindAbove(pythonLocks, `(?m)^name = "ruff"\nversion = "`+version),
		f.FindAbove("{pyproject.toml,*requirements*.txt}", `\bruff *== *`+version),
		f.FindAbove(".pre-commit-config.yaml", hookRev+version))
}

func hasPythonTests(f *folder) bool {
	return slices.ContainsFunc(f.all(), func(below *folder) bool { return below.Has("{test_*,*_test,tests}.py") })
}

func hasRuffSettings(f *folder) bool {
	return f.Find("pyproject.toml", `(?m)^(\[tool\.ruff)[.\]]`) != ""
}

// pythonPackages returns the packages that lie directly in a project's folder.
func pythonPackages(f *folder) (names []string) {
	for _, child := range f.children {
		if name := path.Base(child.Dir); child.Has("__init__.py") && !slices.Contains(testNames, name) {
			names = append(names, globSyntax.ReplaceAllString(name, `\$0`))
		}
	}
	return names
}

// PipArguments returns what pip must be given to install a Python project and what its tests need.
func (f *folder) PipArguments() []string {
	args := f.PytestPackages()
	for _, name := range f.Files(requirements) {
		args = append(args, "-r", name)
	}
	if group := f.TestGroup(); group != "" {
		args = append(args, "--group", group)
	}
	if extra := f.TestExtra(); extra != "" {
		return append(args, "-e", ".["+extra+"]")
	}
	if f.Has("setup.py") || f.Find("pyproject.toml", `(?m)^\[(project|tool\.poetry)\]`) != "" {
		return append(args, "-e", ".")
	}
	return args
}

// TestGroup returns the dependency group of a Python project's tests, or "".
func (f *folder) TestGroup() string { return f.testKey("dependency-groups") }

// testKey returns the first of testNames that a table of pyproject.toml has.
func (f *folder) testKey(table string) string {
	body := f.Find("pyproject.toml", `(?ms)^\[`+regexp.QuoteMeta(table)+`\](.*?)(?:^\[|\z)`)
	i := slices.IndexFunc(testNames, func(name string) bool {
		return regexp.MustCompile(`(?m)^"?` + name + `"?\s*=`).MatchString(body)
	})
	if i < 0 {
		return ""
	}
	return testNames[i]
}
