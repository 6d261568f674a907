package scaffold

import (
	"cmp"
	"encoding/json"
	"regexp"
	"strconv"
)

// A packageFile is what init reads of a package.json.
type packageFile struct {
	Dependencies, DevDependencies, Scripts map[string]string
	PackageManager                         string
	ESLintConfig                           json.RawMessage
}

func (f *folder) packageFile() (pkg packageFile) {
	_ = json.Unmarshal([]byte(f.read("package.json")), &pkg) // of a broken file, npm will complain
	return pkg
}

func (pkg packageFile) wanted(module string) string {
	return cmp.Or(pkg.Dependencies[module], pkg.DevDependencies[module])
}

// DependsOn reports whether the folder's package.json asks for a module.
func (f *folder) DependsOn(module string) bool { return f.packageFile().wanted(module) != "" }

func dependsOn(module string) func(*folder) bool {
	return func(f *folder) bool { return f.DependsOn(module) }
}

func isNodeWorkspace(f *folder) bool {
	return f.Has("pnpm-workspace.yaml") || f.Find("package.json", `("workspaces")\s*:`) != ""
}

// NodeTop returns the folder with the lock file, where dependencies are installed.
func (f *folder) NodeTop() *folder {
	return f.Nearest("{package-lock.json,npm-shrinkwrap.json,pnpm-lock.yaml,yarn.lock}")
}

var pnpmVersion = regexp.MustCompile(`^pnpm@(\d+\.\d+\.\d+(?:-[\w.]+)?)`)

// Pnpm returns the version of pnpm that package.json or a workflow names, or else a major version that reads the
// lock file.
func (p Project) Pnpm() string {
	top := p.NodeTop()
	if m := pnpmVersion.FindStringSubmatch(top.packageFile().PackageManager); m != nil {
		return m[1]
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

var firstNumber = regexp.MustCompile(`^[~^]?(\d+)`)

// ESLintWritesCheckstyle reports whether the project's ESLint is older than version 9, which dropped that formatter.
func (f *folder) ESLintWritesCheckstyle() bool {
	m := firstNumber.FindStringSubmatch(f.packageFile().wanted("eslint"))
	if m == nil {
		return false
	}
	major, _ := strconv.Atoi(m[1]) // if it overflows, it is the highest number
	return major < 9
}

var (
	// eslintCall finds the arguments of ESLint in a script, if they hold nothing that a shell would act on.
	eslintCall = regexp.MustCompile(
		`(?:^|&& *)eslint((?: +(?:[\w./*,=@:-]+|"[\w./*,{}() -]+"|'[\w./*,{}() -]+'))*) *(?:$|&&)`)
	// eslintOwnFlags are those that change files or the output.
	eslintOwnFlags = regexp.MustCompile(` +(?:--fix|--cache|` +
		`(?:-f|--format|-o|--output-file|--fix-type|--cache-location|--cache-strategy)[= ]+\S+)( |$)`)
)

// ESLintArguments returns what the project's lint script gives to ESLint, as text for a shell with a space before it.
func (f *folder) ESLintArguments() string {
	scripts := f.packageFile().Scripts
	for _, name := range []string{"lint", "lint:js", "lint:eslint", "eslint"} {
		if m := eslintCall.FindStringSubmatch(scripts[name]); m != nil {
			args := m[1]
			for eslintOwnFlags.MatchString(args) {
				args = eslintOwnFlags.ReplaceAllString(args, "$1")
			}
			return cmp.Or(args, " .")
		}
	}
	return " ."
}
