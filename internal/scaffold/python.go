package scaffold

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/gatehouse-ci/gatehouse/internal/textfmt"
)

// What projects call the dependencies of their tests and of their type checks, the likeliest first.
var (
	testNames   = []string{"test", "tests", "testing", "dev"}
	typingNames = []string{"typing", "types", "type", "typecheck", "mypy", "lint", "dev"}
)

const (
	requirements    = "{requirements,requirements[-_]{dev,test,tests},{dev,test}[-_]requirements}.txt"
	pythonLocks     = "{uv,poetry}.lock"
	pythonPackaging = "{pyproject.toml,setup.py,setup.cfg}"
	dependencyFiles = "{pyproject.toml,setup.py,setup.cfg,tox.ini,*requirements*.txt}"
)

// HasPytestCov reports whether a Python project depends on pytest-cov.
func (f *folder) HasPytestCov() bool {
	return f.Find(dependencyFiles, `(?m)^[^#\n]*\b(pytest[-_]cov)\b`) != ""
}

// Packages returns what the gate's command needs, whether or not the project's dependencies name it.
func (p Project) Packages() []string {
	switch tool := p.kind.template; {
	case !p.RunsTests():
		return append([]string{strings.TrimSuffix(tool+"=="+p.ToolVersion(tool), "==")}, p.plugins(tool)...)
	case p.HasPytestCov():
		return []string{"pytest", "pytest-cov"}
	}
	return []string{"pytest"}
}

var flake8Plugin = regexp.MustCompile(`(?im)(?:^\s*|["'])((?:flake8-[\w-]+|pep8-naming)(?:==[\d.]+)?)`)

// plugins returns those of a tool that pre-commit's settings or, for flake8, the project's dependencies name.
func (p Project) plugins(tool string) (packages []string) {
	for _, h := range p.repo.hooks {
		if h.ID == tool && tool != "mypy" {
			return h.Dependencies
		}
	}
	for _, name := range p.Files(dependencyFiles) {
		for _, m := range flake8Plugin.FindAllStringSubmatch(p.read(name), -1) {
			if tool == "flake8" && !slices.Contains(packages, m[1]) {
				packages = append(packages, m[1])
			}
		}
	}
	return packages
}

// ToolVersion returns the version of a Python tool that the project has fixed, or "".
func (f *folder) ToolVersion(tool string) string {
	const (
		version = `(\d+\.\d+(?:\.\d+)?)`
		hookRev = `(?:-pre-commit(?:-mirror)?)?(?:\.git)?['"]?\s+(?:#.*\s+)*rev: *(?:\w+ +# frozen: )?['"]?v?`
	)
	return cmp.Or(
		f.FindAbove(pythonLocks, `(?m)^name = "`+tool+`"\nversion = "`+version),
		f.FindAbove(dependencyFiles, `(?m)(?:^|[\s"'])`+tool+` *== *`+version),
		f.FindAbove(".pre-commit-config.yaml", `(?:/|mirrors-)`+tool+hookRev+version))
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

// Requirements returns the files for pip. Each needs a call of its own, since one hash makes pip want them for all.
func (f *folder) Requirements() []string {
	files := f.Files(requirements)
	for _, name := range testNames {
		if file := "requirements/" + name + ".txt"; f.holds(file) {
			return append(files, file)
		}
	}
	return files
}

// PipArguments returns what else pip must be given to install a Python project and what the gate needs.
func (p Project) PipArguments() []string {
	args := p.Packages()
	for _, group := range p.Groups() {
		args = append(args, "--group", group)
	}
	if extras := p.Extras(); extras != nil {
		return append(args, "-e", ".["+strings.Join(extras, ",")+"]")
	}
	if p.Has("setup.py") || p.Find("{pyproject.toml,setup.cfg}", `(?m)^\[(project|tool\.poetry|build-system)\]`) != "" {
		return append(args, "-e", ".")
	}
	return args
}

// Groups returns the dependency groups that the gate needs.
func (p Project) Groups() []string {
	return p.needed(func(name string) bool {
		return p.hasKey("dependency-groups", name) || p.PythonInstaller() == "poetry" &&
			p.Find("pyproject.toml", `(?m)^(\[tool\.poetry\.group\.`+name+`)[.\]]`) != ""
	})
}

// Extras returns those of the project that the gate needs.
func (p Project) Extras() []string {
	return p.needed(func(name string) bool {
		return p.hasKey("project.optional-dependencies", name) || p.hasKey("tool.poetry.extras", name) ||
			p.hasKey("options.extras_require", name) ||
			p.Find("setup.py", `(?s)extras_require\s*=\s*(?:\{|dict\()[^}]*?\b(`+name+`)(?:["']\s*:|\s*=)`) != ""
	})
}

// needed returns the first of testNames that exists and, for a type check, the first of typingNames too.
func (p Project) needed(exists func(name string) bool) (found []string) {
	lists := [][]string{testNames}
	if p.kind.role == checksTypes {
		lists = append(lists, typingNames)
	}
	for _, list := range lists {
		if i := slices.IndexFunc(list, exists); i >= 0 {
			found = append(found, list[i])
		}
	}
	return slices.Compact(found)
}

// hasKey looks in a table of pyproject.toml or setup.cfg.
func (f *folder) hasKey(table, key string) bool {
	body := f.Find("{pyproject.toml,setup.cfg}", `(?ms)^\[`+regexp.QuoteMeta(table)+`\](.*?)(?:^\[|\z)`)
	return regexp.MustCompile(`(?m)^"?` + key + `"?\s*=`).MatchString(body)
}

// MypyTargets returns what mypy is to check, or "" if its settings or the project's command say so.
func (p Project) MypyTargets() string {
	const targets = `(?m)^\[(?:tool\.)?mypy\]\n(?:[^\[\n].*\n|\n)*?(files|packages|modules) *=`
	byName := regexp.MustCompile(` (?:-[pm]|--package|--module)\b`)
	switch packages := pythonPackages(p.folder); {
	case p.Find(p.kind.marker, targets) != "", byName.MatchString(p.Arguments("")):
		return ""
	case p.child("src") != nil:
		return "src"
	case packages != nil:
		return textfmt.Quote(packages)
	}
	return "."
}

var (
	// pathSetting matches the settings by which pytest or a build reads a file, or looks for some.
	pathSetting = regexp.MustCompile(`(?m)^\s*(?:testpaths|addopts|[\w-]*path|force-include) *=` +
		`(?: *\[[^\]]*\]|.*(?:\n[ \t]+.*)*)|^\s*(?:readme|long_description) *=.*/.*`)
	setupFile  = regexp.MustCompile(`["'][\w./-]+\.(?:md|rst|txt)["']`)
	takesApart = regexp.MustCompile(`\.index\(|\.(?:split|partition)\(.*\)\[`)
)

// pathsInPythonSettings returns the parts of a folder's settings that name files whose content matters.
// That of a README does not, unless setup.py takes it apart.
func (f *folder) pathsInPythonSettings() string {
	var parts []string
	for _, name := range f.Files("{pyproject.toml,setup.cfg,pytest.ini,tox.ini}") {
		parts = append(parts, pathSetting.FindAllString(f.read(name), -1)...)
	}
	setup := f.read("setup.py")
	for _, name := range setupFile.FindAllString(setup, -1) {
		if !strings.HasPrefix(name[1:], "README") || takesApart.MatchString(setup) {
			parts = append(parts, name)
		}
	}
	return strings.Join(parts, " ")
}

func hasPythonTests(f *folder) bool { return f.hasBelow("{test_*,*_test,tests}.py") }

// pythonPackages returns the packages that lie directly in a project's folder.
func pythonPackages(f *folder) (names []string) {
	for _, child := range f.children {
		if name := path.Base(child.Dir); child.Has("__init__.py") && !slices.Contains(testNames, name) {
			names = append(names, literal(name))
		}
	}
	return names
}
