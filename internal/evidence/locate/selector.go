package locate

import (
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/gatehouse-ci/gatehouse/gates/report"
)

// selector returns the arguments that make a runner run one red case.
// A report does not say which runner wrote it, so each is told by a sign of its own. Without one there is no selector.
func (v *view) selector(c *report.Case, reportPath string) []string {
	scope, name, ok := strings.Cut(c.ID, "::")
	if !ok || len(c.Issues) == 0 {
		return nil
	}
	var args []string
	switch issue := c.Issues[0]; {
	case c.Kind == report.NotLoaded:
		args = v.pytestArgs(name, "", issue.Detail)
	case goTestName.MatchString(name) && v.isGoPackage(scope):
		args = []string{scope, "-run", goPattern(name)}
	case pytestTrace.MatchString(issue.Detail):
		args = v.pytestArgs(scope, name, issue.Detail)
	case gtestName.MatchString(c.ID) && gtestMessage.MatchString(issue.Message):
		args = []string{"--gtest_filter=" + scope + "." + name}
	case jvmClass.MatchString(scope) && jvmMethod.MatchString(name):
		args = jvmArgs(scope, jvmMethod.FindStringSubmatch(name)[1], reportPath)
	}
	return args
}

// Selecting returns the arguments that make one runner run several red cases, or nil if they are not known for each.
func Selecting(cases []report.Case) []string {
	var plain, goTests, listed []string
	var option string
	for _, c := range cases {
		switch {
		case len(c.Args) == 0:
			return nil
		case len(c.Args) == 3: // go test takes one pattern, so each subtest brings its whole test
			test, _, _ := strings.Cut(c.Args[2], "/")
			plain, goTests = append(plain, c.Args[0]), append(goTests, test)
		case len(c.Args) == 1 && strings.HasPrefix(c.Args[0], "-"):
			name, value, _ := strings.Cut(c.Args[0], "=")
			option, listed = name, append(listed, value)
		default:
			plain = append(plain, c.Args...)
		}
	}
	switch {
	case goTests != nil:
		slices.Sort(plain)
		slices.Sort(goTests)
		return append(slices.Compact(plain), "-run", strings.Join(slices.Compact(goTests), "|"))
	case option == "--gtest_filter":
		return []string{option + "=" + strings.Join(listed, ":")}
	case option != "":
		return []string{option + "=" + strings.Join(listed, ",")}
	}
	return plain
}

var (
	goTestName = regexp.MustCompile(`^(?:Test|Example|Fuzz)\S*$`)
	// pytestTrace matches the line that ends a frame of pytest's, or one that it marks as the error.
	pytestTrace  = regexp.MustCompile(`(?m)^\S+\.py:\d+: |^E {3}`)
	gtestName    = regexp.MustCompile(`^[\w/]+::[\w/]+$`)
	gtestMessage = regexp.MustCompile(`^\S+\.(?:cc|cpp|cxx):\d+\n`)
	jvmClass     = regexp.MustCompile(`^[\pL\w.$]+$`)
	// jvmMethod takes the method out of "adds(int)[1]". A display name is none.
	jvmMethod = regexp.MustCompile(`^([\pL_][\pL\w$]*)(?:[(\[{].*)?$`)
)

// pytestArgs returns the node id for a scope such as "tests.test_cart.TestTotal", or nil if its start names no file.
// The scope is from pytest's rootdir, which the trace shows to be the runner's folder if a script changed to it.
func (v *view) pytestArgs(scope, name, trace string) []string {
	parts := strings.Split(scope, ".")
	for n := len(parts); n > 0; n-- {
		spelled := path.Join(parts[:n]...) + ".py"
		file := v.nearest(v.files().endingIn(spelled))
		if file == "" {
			continue
		}
		if !strings.Contains("\n"+trace, "\n"+spelled+":") {
			spelled = v.fromCwd(file)
		}
		id := slices.Concat([]string{spelled}, parts[n:], []string{name})
		return []string{strings.TrimSuffix(strings.Join(id, "::"), "::")}
	}
	return nil
}

// isGoPackage reports whether an import path lies in one of the repository's modules.
func (x *Index) isGoPackage(importPath string) bool {
	for module := importPath; module != "." && module != "/"; module = path.Dir(module) {
		if len(x.goModules()[module]) > 0 {
			return true
		}
	}
	return false
}

// goPattern returns the -run pattern for one test or subtest. go test splits its pattern at each slash.
func goPattern(name string) string {
	return "^" + strings.ReplaceAll(regexp.QuoteMeta(name), "/", "$/^") + "$"
}

// jvmArgs returns the arguments for Maven or Gradle, by the folder of the report, or nil if that shows neither.
func jvmArgs(class, method, reportPath string) []string {
	switch reportPath = "/" + slashPath(reportPath); {
	case strings.Contains(reportPath, "/surefire-reports/"):
		return []string{"-Dtest=" + class + "#" + method}
	case strings.Contains(reportPath, "/failsafe-reports/"):
		return []string{"-Dit.test=" + class + "#" + method}
	case strings.Contains(reportPath, "/build/test-results/"):
		return []string{"--tests", class + "." + method}
	}
	return nil
}

func (v *view) fromCwd(file string) string {
	rel, err := filepath.Rel(v.cwd, file)
	if err != nil {
		return file
	}
	return filepath.ToSlash(rel)
}
