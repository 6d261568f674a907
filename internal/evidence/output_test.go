package evidence_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gatehouse-ci/gatehouse/gates/report"
	"github.com/gatehouse-ci/gatehouse/internal/evidence"
	"github.com/gatehouse-ci/gatehouse/internal/evidence/locate"
	"github.com/gatehouse-ci/gatehouse/internal/testbed"
	"github.com/gatehouse-ci/gatehouse/internal/workspace"
)

const (
	printedSARIF = `{"$schema": "https://example.test/sarif.json", "version": "2.1.0",
  "runs": [{"results": [{"level": "error", "ruleId": "S1", "message": {"text": "hunter2"}, "locations": [
    {"physicalLocation": {"artifactLocation": {"uri": "src/a.py"}, "region": {"startLine": 2}}}]}]}]}`
	printedCheckstyle = `<?xml version="1.0"?>
<checkstyle><file name="/work/src/a.py"><error line="1" source="C1" message="no"/></file></checkstyle>`
)

// outputReader returns a function that reads a text as the output of a runner in a repository with src/a.py.
func outputReader(t *testing.T) func(text string) report.File {
	t.Helper()
	repo := testbed.NewRepo(t)
	repo.Write(testbed.Files{"src/a.py": "1\n2\n"})
	reader := evidence.NewReader(t.Context(), workspace.Dir{Root: repo.Dir, Reports: "reports"}, []string{"hunter2"})
	file := filepath.Join(t.TempDir(), "stdout")
	return func(text string) report.File {
		if err := os.WriteFile(file, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		return reader.ReadOutput("its output", file, locate.Origin{Mount: "/work"})
	}
}

func TestFindingsInOutputAreMaskedAndPlaced(t *testing.T) {
	const sarif, checkstyle = "src/a.py:2 S1 *** true;", "src/a.py:1 C1 no true;"
	read := outputReader(t)
	for name, c := range map[string]struct{ text, want string }{
		"nothing":         {"", ""},
		"a clean run":     {"Success: no issues found in 1 source file\n", ""},
		"lines":           {"./src/a.py:1:1: F1 hunter2\nb.py:3:1: E1 x", "src/a.py:1 F1 *** true;b.py:3 E1 x false;"},
		"after a banner":  {"\n> shop@1.0.0 lint\n> lint .\n\n" + printedSARIF + "\n1 problem\n", sarif},
		"after progress":  {"Checking..." + printedCheckstyle + "Audit done.", checkstyle},
		"several":         {printedSARIF + printedCheckstyle + "\n" + printedSARIF, sarif + checkstyle + sarif},
		"an empty root":   {"<checkstyle version=\"5\"/>\n" + printedCheckstyle, checkstyle},
		"two tools":       {printedSARIF + "\nsrc/a.py:1: error: no  [C1]\n", sarif + checkstyle},
		"other JSON":      {"{\"version\": \"2.1.0\"}\n{\"version\": oops\nsrc/a.py:1:1: C1 no\n", checkstyle},
		"quoted in lines": {"src/a.py:1:1: C1 no\n  |\n1 | x = '<checkstyle>'\n  |     ^\n", checkstyle},
	} {
		f := read(c.text)
		got := ""
		for _, item := range f.Findings {
			got += fmt.Sprintf("%s:%d %s %s %v;", item.File, item.Line, item.Rule, item.Message, item.Placed)
		}
		if f.Path != "its output" || f.Class != report.Findings || f.ToolFailure != "" || got != c.want {
			t.Errorf("%s: got %s from %+v", name, got, f)
		}
	}
}

func TestOutputWithACutDocumentIsMalformed(t *testing.T) {
	read := outputReader(t)
	for _, doc := range []string{printedSARIF, printedCheckstyle} {
		for size := len("<?xml "); size < len(doc); size++ {
			if f := read("banner\n" + doc[:size]); f.Class != report.Malformed {
				t.Errorf("%q is of class %s", doc[:size], f.Class)
			}
		}
	}
}

func TestOutputThatWouldLoseFindingsIsMalformed(t *testing.T) {
	read := outputReader(t)
	for name, text := range map[string]string{
		"a message amid SARIF":  strings.Replace(printedSARIF, "\n", "\nKilled\n", 1),
		"a prefix on each line": "web: {\nweb: " + printedSARIF[1:],
		"UTF-16":                "\xff\xfea\x00",
		"too much text":         strings.Repeat("a.c:1: error: "+strings.Repeat("x", 1000)+"\n", 70_000),
	} {
		if f := read(text); f.Class != report.Malformed || f.Problem == "" || f.Findings != nil {
			t.Errorf("%s: the class is %s, with %d findings", name, f.Class, len(f.Findings))
		}
	}
}

func TestAToolThatCheckedNothingHasFailed(t *testing.T) {
	f := outputReader(t)("cc1: fatal error: hunter2.c: No such file\n")
	if f.ToolFailure != "cc1: ***.c: No such file" {
		t.Errorf("got %+v", f)
	}
}
