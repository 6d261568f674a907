package change

import (
	"os"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/gatehouse-ci/gatehouse/gates/report"
	"github.com/gatehouse-ci/gatehouse/internal/testbed"
	"github.com/gatehouse-ci/gatehouse/internal/workspace"
)

// Taken back one by one from the last, the hunks of a file give the base's text, whatever its last line ends in.
func TestUndoingEveryHunkGivesTheBase(t *testing.T) {
	text := rapid.Map(rapid.SliceOfN(rapid.SampledFrom([]string{"a", "b", "c", "d"}), 1, 8), func(l []string) string {
		return strings.Join(l, "\n")
	})
	ending := rapid.SampledFrom([]string{"\n", ""})
	r := testbed.NewRepo(t)
	pairs := rapid.Custom(func(t *rapid.T) [2]string {
		return [2]string{text.Draw(t, "old") + ending.Draw(t, "end"), text.Draw(t, "new") + ending.Draw(t, "end")}
	})
	testbed.Examples(t, rapid.SliceOfN(pairs, 26, 26), func(t *testing.T, pairs [][2]string) {
		before, after := testbed.Files{}, testbed.Files{}
		for i, pair := range pairs {
			name := "src/" + string(rune('a'+i))
			before[name], after[name] = pair[0], pair[1]
		}
		base := r.Commit("base", before)
		r.Write(after)
		c, err := Take(t.Context(), r.Dir, base, codeInSrc)
		if err != nil {
			t.Fatal(err)
		}
		for _, f := range c.Files {
			got := after[f.Path]
			for i := len(f.Hunks); i > 0; i-- {
				got = undo(f.Hunks[i-1:i], before[f.Path], got)
			}
			if strings.TrimSuffix(got, "\n") != strings.TrimSuffix(before[f.Path], "\n") {
				t.Errorf("%q became %q, and then %q", before[f.Path], after[f.Path], got)
			}
		}
	})
}

func TestTakeBack(t *testing.T) {
	r := testbed.NewRepo(t)
	base := r.Commit("base", testbed.Files{"src/a": "1\n2\n3\n", "src/gone": "gone\n"})
	r.Remove("src/gone")
	r.Write(testbed.Files{"src/a": "one\n2\nthree\n", "src/new/b": "b\n"})
	c, err := Take(t.Context(), r.Dir, base, codeInSrc)
	if err != nil {
		t.Fatal(err)
	}
	hunks := c.HunksOf(Scopes{{Dir: ".", Code: codeInSrc.Code}})
	dir, err := workspace.Dir{Root: r.Dir, Reports: "out"}.Lay(t.Context(),
		workspace.Tree{Edits: c.TakeBack(hunks[1:])}, t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	a, _ := os.ReadFile(dir.Path("src/a"))
	gone, _ := os.ReadFile(dir.Path("src/gone"))
	if _, err := os.Stat(dir.Path("src/new")); string(a)+string(gone) != "one\n2\n3\ngone\n" || err == nil {
		t.Errorf("with all but %v taken back: %q, %q, and of the new folder %v", hunks[0], a, gone, err)
	}
}

func TestIsCompileError(t *testing.T) {
	for line, want := range map[string]bool{
		"a.py|F821|undefined name 'FEE'":                    false,
		"a.py|arg-type|Argument 1 has an incompatible type": false,
		"a.go||fmt.Printf format %d has the wrong type":     false,
		"a.ts|TS7006|Parameter 'a' has an 'any' type":       false,
		"a.js|no-unused-vars|'a' is never used":             false,
		"a.c|-Wunused-variable|unused variable 'a'":         false,
		"a.rs||unneeded return statement":                   false,
		"a.py|import-not-found|Cannot find a stub":          true,
		"a.py|E302|expected 2 blank lines":                  false,
		"a.go||too many arguments in call to rate":          true,
		"a.py|E999|SyntaxError":                             true,
		"a.go||undefined: Total":                            true,
		"a.go|typecheck|not enough arguments":               true,
		"a.ts|TS2550|Property 'at' does not exist":          true,
		"a.js|import/no-unresolved|no such module":          true,
		"a.js||Parsing error: Unexpected token":             true,
		"a.c||unknown type name 'bool'":                     true,
		"a.rs|E0425|cannot find value":                      true,
	} {
		f := strings.Split(line, "|")
		if got := IsCompileError(report.Finding{File: f[0], Rule: f[1], Message: f[2]}); got != want {
			t.Errorf("%s: %v", line, got)
		}
	}
}
