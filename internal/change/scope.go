package change

import (
	"strings"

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
