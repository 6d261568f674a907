package change

import (
	"path"
	"slices"
	"strings"

	"github.com/gatehouse-ci/gatehouse/internal/manifest"
	"github.com/gatehouse-ci/gatehouse/internal/workspace"
)

// A Scope tells the product's files from the tests' and from the rest. Its methods take paths from the top of the
// repository.
type Scope struct {
	// Dir is the manifest's folder, as in [Change]. Code and Tests are the manifest's entries, which start there.
	Dir         string
	Code, Tests []string
}

// IsCode reports whether a file is the product's.
func (s Scope) IsCode(file string) bool { return s.lists(s.Code, file) && !s.IsTest(file) }

// IsTest reports whether a file is a test or a fixture.
func (s Scope) IsTest(file string) bool { return s.lists(s.Tests, file) }

// Local returns a file's path as the manifest would write it, and whether it lies in the manifest's folder at all.
func (s Scope) Local(file string) (string, bool) {
	if s.Dir == "." {
		return file, true
	}
	return strings.CutPrefix(file, s.Dir+"/")
}

func (s Scope) lists(entries []string, file string) bool {
	name, inside := s.Local(file)
	return inside && workspace.Selects(entries, name)
}

// Scopes holds today's scope and the base's, so that a change cannot free a file from a trial by its own entries.
type Scopes []Scope

// ScopesOf returns the scopes of today's manifest and, if there is one, of the base's, which lay in a folder.
func ScopesOf(c *Change, now, base *manifest.Manifest, baseDir string) Scopes {
	scopes := Scopes{ScopeOf(c, now)}
	if base != nil && base.Change != nil {
		scopes = append(scopes, Scope{baseDir, base.Change.Code, base.Change.Tests})
	}
	return scopes
}

// IsTest reports whether a file is a test, a fixture or a runner's hook. Without tests, its name has to show that.
func (all Scopes) IsTest(file string) bool {
	return IsHook(file) || slices.ContainsFunc(all, func(s Scope) bool {
		name, inside := s.Local(file)
		return s.IsTest(file) || len(s.Tests) == 0 && inside && namedLikeATest.MatchString(name)
	})
}

// IsCode reports whether a file is the product's.
func (all Scopes) IsCode(file string) bool {
	return slices.ContainsFunc(all, func(s Scope) bool { return s.IsCode(file) }) && !all.IsTest(file)
}

// BreakAll returns the edit that breaks some of the repository's files outright, in a copy whose root is at dir.
func BreakAll(dir string, picks func(file string) bool) workspace.Edit {
	return workspace.BreakAll(func(name string) bool { return picks(path.Join(dir, name)) })
}
