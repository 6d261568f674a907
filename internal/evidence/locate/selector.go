package locate

import (
	"path"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/gatehouse-ci/gatehouse/gates/report"
	"github.com/gatehouse-ci/gatehouse/internal/evidence/logscan"
	"github.com/gatehouse-ci/gatehouse/internal/render/textfmt"
)

// selector returns the arguments, quoted for a shell, that make a runner run one red case from the folder it started in.
// A report does not say which runner wrote it, so each is told by a sign of its own. Without one there is no selector.
func (v *view) selector(c *report.Case, reportPath string) string {
	scope, name, ok := strings.Cut(c.ID, "::")
	if !ok || len(c.Issues) == 0 {
		return ""
	}
	var args []string
	switch issue := c.Issues[0]; {
	case logscan.DidNotLoad(*c):
		args = v.pytestArgs(name, "")
	case goTestName.MatchString(name) && len(v.goFolders(scope)) == 1:
		args = []string{v.goPackage(v.goFolders(scope)[0]), "-run", goPattern(name)}
	case pytestTrace.MatchString(issue.Detail):
		args = v.pytestArgs(scope, name)
	case gtestName.MatchString(c.ID) && gtestMessage.MatchString(issue.Message):
		args = []string{"--gtest_filter=" + scope + "." + name}
	case jvmClass.MatchString(scope) && jvmMethod.MatchString(name):
		args = jvmArgs(scope, jvmMethod.FindStringSubmatch(name)[1], reportPath)
	}
	return textfmt.Quote(args)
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

// pytestArgs makes a node id of a scope such as "tests.test_cart.TestTotal", whose start is a file.
func (v *view) pytestArgs(scope, name string) []string {
	parts := strings.Split(scope, ".")
	for n := len(parts); n > 0; n-- {
		if file := v.nearest(v.files().endingIn(path.Join(parts[:n]...) + ".py")); file != "" {
			id := append([]string{v.fromCwd(file)}, parts[n:]...)
			return []string{strings.TrimSuffix(strings.Join(append(id, name), "::"), "::")}
		}
	}
	return nil
}

// goFolders returns where the package with an import path may lie, in the innermost module that fits.
func (x *Index) goFolders(importPath string) (folders []string) {
	for module := importPath; module != "." && module != "/" && len(folders) == 0; module = path.Dir(module) {
		for _, dir := range x.goModules()[module] {
			folders = append(folders, path.Join(dir, strings.TrimPrefix(importPath, module)))
		}
	}
	return folders
}

func (v *view) goPackage(folder string) string {
	rel := v.fromCwd(folder)
	if rel == "." || !filepath.IsLocal(rel) {
		return rel
	}
	return "./" + rel
}

// goPattern matches one test or subtest. go test splits its pattern at each slash.
func goPattern(name string) string {
	return "^" + strings.ReplaceAll(regexp.QuoteMeta(name), "/", "$/^") + "$"
}

// jvmArgs tells Maven from Gradle by the folder of the report.
func jvmArgs(class, method, reportPath string) []string {
	switch reportPath = "/" + slashed(reportPath); {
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
