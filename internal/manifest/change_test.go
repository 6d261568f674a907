package manifest

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// A manifest may have had a section or a gate called change before gatehouse gave that name a meaning.
func TestAnotherToolsChangeSectionIsIgnored(t *testing.T) {
	for _, section := range []string{"{owner: a, owner: b}", "[code]", "text", "~", "{}"} {
		file := filepath.Join(t.TempDir(), "gatehouse.yaml")
		text := "suites: {gates: [{name: change, impl: make}]}\nchange: " + section
		if err := os.WriteFile(file, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
		m, err := Load(file, Options{})
		if err != nil {
			t.Fatalf("%s: %v", section, err)
		}
		warned := slices.ContainsFunc(m.Warnings, func(w string) bool {
			return strings.HasSuffix(w, "ignored: change.")
		})
		if m.Change != nil || !warned {
			t.Errorf("%s: got %+v and %q", section, m.Change, m.Warnings)
		}
	}
}
