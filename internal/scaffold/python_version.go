package scaffold

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
)

// pythons are the versions to try for a project that names none, the best first.
var pythons = []string{python.defaultVersion, "3.14", "3.12", "3.11", "3.10", "3.9", "3.8", "3.7", "3.6", "3.15"}

// PythonVersion returns the tag of the gate's image.
func (p Project) PythonVersion() string {
	stated := p.FindAbove(".python-version", `(?m)^(3\.\d+)`)
	if stated == "" && len(p.Versions) == 0 {
		exact := specifier.FindStringSubmatch(p.requiredPython())
		if i := slices.IndexFunc(pythons, p.allowsPython); i >= 0 {
			stated = pythons[i]
		} else if exact != nil { // it asks for one patch
			stated = exact[2]
		}
	}
	return p.Version(stated)
}

func (f *folder) requiredPython() string {
	return cmp.Or(
		f.Find("pyproject.toml", `(?m)^\s*requires-python\s*=\s*["']([^"']+)`),
		f.Find("pyproject.toml", `(?ms)^\[tool\.poetry\.dependencies\].*?^python\s*=\s*["']([^"']+)`),
		f.Find("setup.{cfg,py}", `python_requires\s*=\s*["']?([^"'\n]+)`))
}

var specifier = regexp.MustCompile(`([<>=!~^]*)\s*(\d+(?:\.\d+)*)(\.\*)?`)

// allowsPython reports whether the project can be installed on the latest patch of a version such as 3.12.
func (f *folder) allowsPython(version string) bool {
	version += ".99"
	for alternative := range strings.SplitSeq(f.requiredPython(), "||") {
		refuses := func(m []string) bool { return !meets(version, m[1], m[2], m[3] != "") }
		if !slices.ContainsFunc(specifier.FindAllStringSubmatch(alternative, -1), refuses) {
			return true
		}
	}
	return false
}

// meets compares by one of pip's operators or Poetry's.
func meets(version, operator, bound string, wildcard bool) bool {
	order, numbers := compareVersions(version, bound), strings.Split(bound, ".")
	sharesFirst := func(n int) bool {
		return strings.HasPrefix(version, strings.Join(numbers[:min(n, len(numbers))], ".")+".")
	}
	switch operator {
	case ">=", ">":
		return order > 0
	case "<=", "<":
		return order < 0
	case "!=":
		return !wildcard || !sharesFirst(len(numbers))
	case "~=":
		return order > 0 && sharesFirst(len(numbers)-1)
	case "~":
		return order > 0 && sharesFirst(2)
	case "^":
		return order > 0 && sharesFirst(1)
	}
	return wildcard && sharesFirst(len(numbers))
}
