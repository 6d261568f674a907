package scaffold

import (
	"cmp"
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strings"
)

// A packageFile is what init reads of a package.json.
type packageFile struct {
	Dependencies, DevDependencies, Scripts map[string]string
	PackageManager                         string
	// DevEngines has one manager, or a list.
	DevEngines             struct{ PackageManager json.RawMessage }
	ESLintConfig, Prettier json.RawMessage
}

func (f *folder) packageFile() (pkg packageFile) {
	_ = json.Unmarshal([]byte(f.read("package.json")), &pkg) // of a broken file, npm will complain
	return pkg
}

func (pkg packageFile) wanted(module string) string {
	return cmp.Or(pkg.Dependencies[module], pkg.DevDependencies[module])
}

// manager returns the name and the version of the package manager that the file asks for, if any.
func (pkg packageFile) manager() (name, version string) {
	if name, version, ok := strings.Cut(pkg.PackageManager, "@"); ok {
		version, _, _ = strings.Cut(version, "+")
		return name, version
	}
	managers := make([]struct{ Name, Version string }, 1)
	if json.Unmarshal(pkg.DevEngines.PackageManager, &managers[0]) != nil {
		_ = json.Unmarshal(pkg.DevEngines.PackageManager, &managers)
	}
	for _, m := range managers {
		return m.Name, m.Version
	}
	return "", ""
}

var scriptCall = regexp.MustCompile(`^(?:npm|pnpm|yarn)(?: run(?:-script)?)?(?: -s| --silent| --if-present)*` +
	` ([\w:-]+)(?: --if-present| --silent)*(?: --)?((?: .*)?)$`)

// expand returns the commands of the scripts that a command calls, or else the command. outer names its callers.
func (pkg packageFile) expand(command task, outer []string) (commands []task) {
	m := scriptCall.FindStringSubmatch(command.text)
	if m == nil || pkg.Scripts[m[1]] == "" || slices.Contains(outer, m[1]) || command.checksNothing() {
		return []task{command}
	}
	for _, script := range []string{pkg.Scripts["pre"+m[1]], pkg.Scripts[m[1]] + m[2], pkg.Scripts["post"+m[1]]} {
		for _, inner := range splitCommands(script) {
			inner.variables = slices.Concat(command.variables, inner.variables)
			commands = append(commands, pkg.expand(inner, append(slices.Clip(outer), m[1]))...)
		}
	}
	return commands
}

// script returns the commands of the scripts with these names.
func (pkg packageFile) script(names ...string) (commands []task) {
	for _, name := range names {
		if pkg.Scripts[name] != "" {
			commands = append(commands, pkg.expand(task{text: "npm run " + name}, nil)...)
		}
	}
	return commands
}

// commands returns those of all the scripts, the usual checks first.
func (pkg packageFile) commands() []task {
	return pkg.script(append([]string{"test", "lint", "format"}, slices.Sorted(maps.Keys(pkg.Scripts))...)...)
}

// calls reports whether a script has such a command.
func (pkg packageFile) calls(pattern *regexp.Regexp) bool { return anyMatches(pkg.commands(), pattern) }

var vitestTests = regexp.MustCompile(`\bvitest(?:$| (?:[^b]|b[^e]))`)

// testsWithVitest is false where it only runs benchmarks.
func testsWithVitest(f *folder) bool {
	pkg := f.packageFile()
	return f.DependsOn("vitest") && (pkg.calls(vitestTests) || !pkg.calls(program("vitest")))
}

// runsMochaForAll reports whether a workspace says where its tests are. Mocha does not look in its packages.
func runsMochaForAll(f *folder) bool {
	return isNodeWorkspace(f) && (f.Has(".mocharc*") || f.packageFile().calls(program("_?mocha")))
}

func testsWithMocha(f *folder) bool {
	return f.DependsOn("mocha") && (!isNodeWorkspace(f) || runsMochaForAll(f) || f.holds("test")) ||
		f.parent != nil && f.NodeTop().DependsOn("mocha") && f.packageFile().calls(program("_?mocha"))
}

// DependsOn reports whether the folder's package.json asks for a module.
func (f *folder) DependsOn(module string) bool { return f.packageFile().wanted(module) != "" }

func dependsOn(module string) func(*folder) bool {
	return func(f *folder) bool { return f.DependsOn(module) }
}

var leastVersion = regexp.MustCompile(`^[~^]?(\d+(?:\.\d+)?)`)

// DependsOnOlder reports whether the folder asks for a module in a version before this one.
func (f *folder) DependsOnOlder(module, than string) bool {
	m := leastVersion.FindStringSubmatch(f.packageFile().wanted(module))
	return m != nil && isBefore(m[1], than)
}

func isNodeWorkspace(f *folder) bool {
	return f.Has("pnpm-workspace.yaml") || f.Find("package.json", `("workspaces")\s*:`) != ""
}

// NodeTop returns the folder with the lock file, where dependencies are installed.
func (f *folder) NodeTop() *folder {
	return f.Nearest("{package-lock.json,npm-shrinkwrap.json,pnpm-lock.yaml,yarn.lock}")
}

// NodeManager returns "npm", "pnpm" or "yarn": the one that package.json names, or else that wrote the lock file.
func (f *folder) NodeManager() string {
	top := f.NodeTop()
	switch name, _ := top.packageFile().manager(); {
	case name == "pnpm" || name == "yarn":
		return name
	case top.Has("{package-lock,npm-shrinkwrap}.json"):
	case top.Has("pnpm-lock.yaml"):
		return "pnpm"
	case top.Has("yarn.lock"):
		return "yarn"
	}
	return "npm"
}

// NodePath returns the folders with the programs of the project's dependencies, for PATH.
func (f *folder) NodePath() string {
	const programs = "node_modules/.bin"
	if top := f.NodeTop(); top != f {
		return "$PWD/" + programs + ":$PWD/" + f.PathTo(top) + "/" + programs
	}
	return "$PWD/" + programs
}

// IsYarnClassic reports whether the project's Yarn is version 1.
func (f *folder) IsYarnClassic() bool {
	return !f.NodeTop().Has(".yarnrc.yml") && f.NodeTop().Find("yarn.lock", `(?m)^(__metadata):`) == ""
}

// Pnpm returns the version of pnpm that package.json or a workflow names, or else a major version that reads the
// lock file.
func (p Project) Pnpm() string {
	top := p.NodeTop()
	if name, version := top.packageFile().manager(); name == "pnpm" && version != "" {
		return version
	}
	if p.workflowPnpm != "" {
		return p.workflowPnpm
	}
	switch top.Find("pnpm-lock.yaml", `(?m)^lockfileVersion: ['"]?(\d+)`) {
	case "5":
		return "7"
	case "6":
		return "8"
	}
	return "10"
}

func hasESLint(f *folder) bool {
	return f.DependsOn("eslint") &&
		(f.Has("{eslint.config.*,.eslintrc,.eslintrc.*}") || f.packageFile().ESLintConfig != nil)
}

func hasPrettier(f *folder) bool {
	pkg := f.packageFile()
	return f.DependsOn("prettier") && (f.Has("{prettier.config.*,.prettierrc,.prettierrc.*}") || pkg.Prettier != nil ||
		pkg.calls(program("prettier")))
}
