package scaffold

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
)

const (
	dotnetProjects   = "*.{cs,fs,vb}proj"
	windowsFramework = `<TargetFrameworks?>(?:[^<]*;)?\s*(net4\d+|net\d+\.\d+-windows)`
)

func isDotnetTests(f *folder) bool {
	return f.Find("*proj", `(?i)(Microsoft\.NET\.Test\.Sdk|MSTest|xunit|NUnit|TUnit)`) != ""
}

var (
	targetFrameworks = regexp.MustCompile(`<TargetFrameworks?(?:\s[^>]*)?>([^<]*)`)
	netVersion       = regexp.MustCompile(`\bnet(\d+\.\d+)`)
	majorMinor       = regexp.MustCompile(`^\d+\.\d+`)
)

// frameworks returns the versions of .NET that the folder's projects target, in their own files or in the nearest
// Directory.Build.props.
func (f *folder) frameworks() (versions []string) {
	text := ""
	for _, name := range f.Files(dotnetProjects) {
		text += f.read(name)
	}
	if text != "" && !targetFrameworks.MatchString(text) {
		text = f.Nearest("Directory.Build.props").read("Directory.Build.props")
	}
	for _, list := range targetFrameworks.FindAllStringSubmatch(text, -1) {
		for _, m := range netVersion.FindAllStringSubmatch(list[1], -1) {
			versions = append(versions, m[1])
		}
	}
	return versions
}

// DotnetSDK returns the tag of an SDK that global.json accepts and that can build every target.
func (f *folder) DotnetSDK() string {
	var targets []string
	for _, below := range f.all() {
		targets = append(targets, below.frameworks()...)
	}
	global := f.Nearest("global.json")
	version := global.Find("global.json", `"sdk"\s*:\s*\{[^}]*"version"\s*:\s*"(\d+\.\d+\.[\w.-]+)`)
	switch policy := strings.ToLower(global.Find("global.json", `"rollForward"\s*:\s*"(\w+)`)); {
	case version == "":
		return cmp.Or(newest(targets), dotnet.defaultVersion)
	case strings.HasSuffix(policy, "major"):
		return newest(append(targets, majorMinor.FindString(version)))
	case strings.HasSuffix(policy, "feature"), strings.HasSuffix(policy, "minor"):
		return majorMinor.FindString(version)
	}
	// Any other policy stays within the feature band, and the tag of two numbers has moved on to a later one.
	// A preview's tag ends with its number, and leaves out that of the build.
	return regexp.MustCompile(`(-\w+\.\d+)\..*`).ReplaceAllString(version, "$1")
}

// DotnetRuntimes returns the runtimes that tests run on and the SDK's image lacks, oldest first.
func (f *folder) DotnetRuntimes() (versions []string) {
	// Where no project names a test framework, shared settings do, and any of them may hold tests.
	named := slices.ContainsFunc(f.all(), isDotnetTests)
	for _, below := range f.all() {
		if !named || isDotnetTests(below) {
			versions = append(versions, below.frameworks()...)
		}
	}
	own := majorMinor.FindString(f.DotnetSDK())
	slices.SortFunc(versions, compareVersions)
	return slices.DeleteFunc(slices.Compact(versions), func(v string) bool { return v == own })
}

func needsRuntimes(p Project) bool { return len(p.DotnetRuntimes()) > 0 }
