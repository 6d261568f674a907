package releasenotes

import (
	"cmp"
	"strings"
	"testing"
)

func TestOrderOfVersions(t *testing.T) {
	// Each string holds spellings of one version, and the versions rise.
	lines := []string{
		"0.9 0.9.0 v0.9.0.0", "1.0.dev1 1.0.0-dev.1", "1.0.0-1",
		"1.0.0-alpha", "1.0a1.dev2", "1.0a1 1.0.0-alpha.1 1.0.0.ALPHA1", "1.0a1.post1", "1.0.0-alpha.beta",
		"1.0b2 1.0.0-beta.2", "1.0.0-beta.11", "1.0.0-next.1", "1.0rc2 1.0c2 1.0.0-rc2 1.0.0.rc.2", "1.0.0rc10",
		"1.0 1.0.0+build.5 1.0+local", "1.0.post0", "1.0.post1.dev1", "1.0.post1 1.0.0.post1",
		"1.0.0.1", "1.0.0.10", "1.0.1", "1.10.0",
		"24.04 24.4.0", "2026.01.09 2026-01-09 20260109", "2026.1.9.1 2026-01-09.1", "2026.10", "1!0.1",
	}
	type ranked struct {
		parsedVersion
		rank int
	}
	var all []ranked
	for rank, line := range lines {
		for text := range strings.FieldsSeq(line) {
			s, ok := parseVersion(text)
			if again, _ := parseVersion(s.version.String()); !ok || again.version != s.version {
				t.Fatalf("%s is read as %q, and that as %q", text, s.version, again.version)
			}
			all = append(all, ranked{s, rank})
		}
	}
	for _, a := range all {
		for _, b := range all {
			got := a.version.compare(b.version)
			if got != cmp.Compare(a.rank, b.rank) || (got == 0) != (a.version == b.version) {
				t.Errorf("%s compared with %s gives %d", a.text, b.text, got)
			}
		}
	}
}

func TestWhatIsNoVersion(t *testing.T) {
	for _, text := range []string{
		"", "1", "1.x", "1.2.3.4.5", "1.1.1a", "5.3.0.Final", "1_2_0", "1.2.", "1.2.0-",
		"2026-13-01", "1.99999999999999999999",
	} {
		if s, ok := parseVersion(text); ok {
			t.Errorf("%q is read as %s", text, s.version)
		}
	}
}
