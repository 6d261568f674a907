package change

import (
	"fmt"
	"slices"

	"github.com/gatehouse-ci/gatehouse/gates"
	"github.com/gatehouse-ci/gatehouse/internal/manifest/command"
	"github.com/gatehouse-ci/gatehouse/internal/textfmt"
	"github.com/gatehouse-ci/gatehouse/internal/workspace"
)

// unmatchedWarnings names the entries of code that match no file. A misspelt one would leave its code unjudged for
// good.
func unmatchedWarnings(f Facts) (warnings []string) {
	scope := f.scope()
	includes, _ := workspace.SplitPatterns(scope.Code)
	for _, entry := range includes {
		matches := func(file string) bool { return scope.lists([]string{entry}, file) }
		if !slices.ContainsFunc(f.Files, matches) {
			warnings = append(warnings,
				fmt.Sprintf("%q in change.code matches no file; paths start at the manifest's folder.", entry))
		}
	}
	return warnings
}

// unseenWarnings names the changed code and tests that are in no gate's copy. A runner may not miss a test that is
// absent.
func unseenWarnings(f Facts) []string {
	scope, all := f.scope(), f.Manifest.Plan.Spec().Gates
	var unseen []string
	for _, file := range f.Change.Files {
		judged := !file.Deleted && (scope.IsCode(file.Path) || scope.IsTest(file.Path))
		sees := func(g gates.Gate) bool { return scope.Sees(g, File{Path: file.Path}) }
		if judged && !slices.ContainsFunc(all, sees) {
			unseen = append(unseen, file.Path)
		}
	}
	if len(unseen) == 0 {
		return nil
	}
	return []string{
		fmt.Sprintf("No gate can see %s, which changed; add it to the inputs of the gate that should.",
			textfmt.List(unseen, 5, ", ")),
	}
}

// Sees reports whether a gate has a file, under its name or its old one.
func (s Scope) Sees(g gates.Gate, f File) bool {
	c, contained := g.Command.(*command.Container)
	if !contained || len(g.Inputs) == 0 {
		return true
	}
	takes := func(entries ...string) bool {
		return s.lists(entries, f.Path) || f.Old != "" && s.lists(entries, f.Old)
	}
	return takes(g.Inputs...) || slices.ContainsFunc(c.Mounts, func(m command.Mount) bool { return takes(m.Source) })
}
