package trial

import (
	"context"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/gatehouse-ci/gatehouse/gates"
	"github.com/gatehouse-ci/gatehouse/internal/change"
	"github.com/gatehouse-ci/gatehouse/internal/manifest/command"
	"github.com/gatehouse-ci/gatehouse/internal/record"
	"github.com/gatehouse-ci/gatehouse/internal/source"
)

// selectOwnTests has the tests that the change edited or added go first. The arguments for that are a guess,
// so they are used only if they make the runner pass some of its tests, and not all.
func (s *suite) selectOwnTests(ctx context.Context, worker int) error {
	args := s.ownTests()
	if !takesSelectors(s.gate) || len(args) == 0 || len(args) > mostSelected {
		return nil
	}
	r := run{title: "the change's own tests, with no mutant", logOf: s.gate.Name}
	r.Args = args
	own, err := s.runEdited(ctx, worker, r)
	if ran := len(own.states()); s.outcomeOf(own, nil) == record.Survived && ran > 0 && ran < len(s.steady) {
		s.first = args
	}
	return err
}

var goTest = regexp.MustCompile(`(?m)^func ((?:Test|Example|Fuzz)\w*)\(`)

// ownTests returns the arguments with which the usual runner of their language runs the changed files of tests.
func (s *suite) ownTests() []string {
	var paths, goTests, classes []string
	cwd := path.Join(".", s.gate.Command.(*command.Container).Cwd)
	for _, f := range s.Change.Files {
		name, inside := change.Scope{Dir: s.Change.Dir}.Local(f.Path)
		stem := strings.TrimSuffix(path.Base(name), path.Ext(name))
		if !inside || f.Deleted || !s.Scopes.IsTest(f.Path) || !hasTests(name, stem) {
			continue
		}
		fromCwd, _ := filepath.Rel(cwd, name)
		switch source.FamilyOf(name) {
		case source.Go:
			text, _ := s.original.Files.ReadFile(name)
			for _, found := range goTest.FindAllSubmatch(text, -1) {
				goTests = append(goTests, string(found[1]))
			}
			paths = append(paths, "./"+path.Dir(fromCwd))
		case source.JVM:
			classes = append(classes, stem)
		case source.Python, source.JavaScript:
			paths = append(paths, "./"+fromCwd)
		}
	}
	fromGradle := func(f gates.File) bool { return strings.Contains(f.Path, "build/test-results/") }
	switch {
	case goTests != nil:
		return append(slices.Compact(paths), "-run", "^("+strings.Join(goTests, "|")+")$")
	case classes != nil && slices.ContainsFunc(s.today.Files, fromGradle):
		return strings.Fields("--tests " + strings.Join(classes, " --tests "))
	case classes != nil:
		return []string{"-Dtest=" + strings.Join(classes, ",")}
	}
	return paths
}

var namedAsTests = regexp.MustCompile(`^test_|_test$|\.(?:test|spec)$|Tests?$|^Test`)

// hasTests tells a file with tests from a helper or a fixture, which a runner would refuse.
func hasTests(name, stem string) bool {
	return namedAsTests.MatchString(stem) || source.FamilyOf(name) == source.JavaScript
}
