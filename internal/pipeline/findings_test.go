package pipeline_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/gatehouse-ci/gatehouse/gates"
	"github.com/gatehouse-ci/gatehouse/internal/pipeline"
	"github.com/gatehouse-ci/gatehouse/internal/testbed"
)

// linter prints an error for each line of src that has a word from .flake8, for each "use NAME" with no "def NAME"
// anywhere, and for each "odd" in .flake8 itself. It cannot run without the file src/value.
const linter = `
test -e src/value || exit 2
{
	grep -rHnwf .flake8 src | sed -E 's/^([^:]*:[0-9]+):(.*)/\1:1: E100 has \2/'
	grep -rHn '^use ' src | while IFS=: read -r file line text; do
		grep -rqx "def ${text#use }" src || echo "$file:$line:1: F821 undefined ${text#use }"
	done
	grep -Hn odd .flake8 | sed -E 's/^([^:]*:[0-9]+):.*/\1:1: E200 odd setting/'
	cat src/*.says 2>/dev/null
} | sort | grep . && exit 1
exit 0
`

func newLinted(t *testing.T, keys string, files testbed.Files) *project {
	t.Helper()
	files["lint.sh"], files[".flake8"] = linter, "todo\n"
	return newScripted(t, `
    - {name: lint, findings_from: stdout, fail_on: changed, `+keys+`command: {<<: *in, argv: [sh, lint.sh]}}
`, files)
}

// lint runs the project, and checks the verdict and then the place and age of each finding.
func (p *project) lint(want string, says ...string) gates.Result {
	p.t.Helper()
	row := p.row(p.run(pipeline.Request{Base: "main"}), "lint", says...)
	got := []string{row.Label()}
	for _, f := range row.Findings.Items {
		got = append(got, fmt.Sprintf("%s:%d %s", f.File, f.Line, f.Age))
	}
	p.expect("the findings", strings.Join(got, ", "), want)
	return row
}

func TestAFindingIsNewIfTheBaseLacksIt(t *testing.T) {
	p := newLinted(t, "", testbed.Files{"src/a.py": "def pay\n", "src/b.py": "todo\nuse pay\n"})
	p.Write(testbed.Files{"src/a.py": "def settle\n"})
	row := p.lint("failed (findings), src/b.py:2 new, src/b.py:1 old", "fix the 1 that is new")
	p.expect("the count of old ones", fmt.Sprint(row.Findings.Old), "1")
	p.expectRan(":sh base:sh")
}

func TestFindingsPairThroughRenamesAndMovedLines(t *testing.T) {
	const rest = "one\ntodo\ntwo\nthree\nuse pay\nfour\n"
	p := newLinted(t, "", testbed.Files{"src/a.py": rest})
	p.Remove("src/a.py")
	p.Write(testbed.Files{"src/b.py": "first\n" + rest})
	p.lint("passed, src/b.py:3 old, src/b.py:6 old", "no error or warning is new")
}

func TestOneOldFindingStandsForOne(t *testing.T) {
	const known = "src/a.py:1:1: C901 pay is too long\n"
	p := newLinted(t, "", testbed.Files{"src/a.py": "one\n", "src/x.says": known})
	p.Write(testbed.Files{"src/x.says": known + "src/a.py:1:1: C901 bill is too long\n"})
	if row := p.lint("failed (findings), src/a.py:1 new, src/a.py:1 old"); !strings.Contains(
		row.Findings.Items[0].Message, "bill") {
		t.Errorf("the new one is %+v", row.Findings.Items[0])
	}
}

func TestAFindingThatIsAlwaysOnTheFirstLine(t *testing.T) {
	p := newLinted(t, "", testbed.Files{"src/a.py": "one\ntwo\n", "src/x.says": "src/a.py:1:1: D100 no summary\n"})
	p.Write(testbed.Files{"src/a.py": "two\n"})
	p.lint("passed, src/a.py:1 old")
}

func TestAnotherFindingOnTheSameLineIsNew(t *testing.T) {
	for _, tc := range []struct{ name, was, is, code, want string }{
		{"with no rule", "src/a.go:2:1: a bad format", "src/a.go:2:1: undefined: Name", "1\n2\n3\n", "src/a.go:2"},
		{"that has moved up", "src/a.go:2:1: v is unused", "src/a.go:2:1: v is unused", "1\n3\n", "src/a.go:2"},
		{"a crash", "src/a.go:2:1: v is unused", "src/a.go:2:1: v is unused\nTraceback (most recent call last):",
			"1\n2\n3\n", ":0"},
	} {
		t.Run(tc.name, func(t *testing.T) {
			p := newLinted(t, "", testbed.Files{"src/a.go": "1\n2\n3\n", "src/x.says": tc.was + "\n"})
			p.Write(testbed.Files{"src/a.go": tc.code, "src/x.says": tc.is + "\n"})
			first := p.row(p.run(pipeline.Request{Base: "main"}), "lint", "fix the 1 that is new").Findings.Items[0]
			p.expect("the new one", fmt.Sprintf("%s:%d", first.File, first.Line), tc.want)
		})
	}
}

func TestABaseThatStopsAtAMissingFile(t *testing.T) {
	p := newScripted(t, `
    - name: lint
      findings_from: stdout
      fail_on: changed
      impl: "test -e dist && echo a.c:9:1: warning: odd || echo a.c:1:1: error: x.h: No such file or directory"
`, testbed.Files{"a.c": "x\n"})
	p.Write(testbed.Files{"dist/x.h": "", "README": "new"})
	p.lint("passed, a.c:9 not_compared", "lacked a file")
}

func TestOnlyWhatPreparesFilesRunsOnTheBase(t *testing.T) {
	p := newScripted(t, `
    - {name: install, impl: install-nothing || true}
    - {name: spell, command: {<<: *in, run: "test ! -e typo"}}
    - name: lint
      needs: [install, spell]
      findings_from: stdout
      fail_on: changed
      command: {<<: *in, run: "echo a.py:1:1: E1 odd"}
`, testbed.Files{"a.py": "x\n", "typo": ""})
	p.Remove("typo")
	p.lint("passed, a.py:1 old")
	p.expectRan(":install-nothing :test :echo base:test base:echo")
}

func TestTheFindingsOfTheBaseAreStored(t *testing.T) {
	p := newLinted(t, "", testbed.Files{"src/a.py": "todo\nfixme\n"})
	p.run(pipeline.Request{})
	p.Write(testbed.Files{"src/b.py": "one\n"})
	p.lint("passed, src/a.py:1 old")
	p.expectRan(":sh")

	p.Write(testbed.Files{".flake8": "todo\nfixme\n"})
	for _, ran := range []string{":sh base:sh", ":sh"} {
		p.lint("passed, src/a.py:1 old, src/a.py:2 old")
		p.expectRan(ran)
	}
	p.run(pipeline.Request{Base: "main", NoReuse: true})
	p.expectRan(":sh base:sh")
}

func TestAFindingThatCannotBePlacedIsCompared(t *testing.T) {
	const lost = "/opt/gen/a.py:3:1: E300 lost\n"
	p := newLinted(t, "", testbed.Files{"src/x.says": lost})
	p.Write(testbed.Files{"src/a.py": "one\n"})
	p.lint("passed, /opt/gen/a.py:3 old")
	p.Write(testbed.Files{"src/y.says": "/opt/gen/b.py:3:1: E300 lost\n"})
	p.lint("failed (findings), /opt/gen/b.py:3 new, /opt/gen/a.py:3 old")
}

func TestTheBaseIsRunOnlyForFindingsOffTheChangedLines(t *testing.T) {
	p := newLinted(t, "", testbed.Files{"src/a.py": "one\n"})
	p.Write(testbed.Files{"src/a.py": "one\ntwo\n"})
	p.lint("passed")
	p.expectRan(":sh")
	p.Write(testbed.Files{"src/a.py": "one\ntodo\n"})
	p.lint("failed (findings), src/a.py:2 new")
	p.expectRan(":sh")
}

func TestANewRuleDoesNotMakeOldCodeRed(t *testing.T) {
	p := newLinted(t, "inputs: [src, lint.sh, .flake8], ", testbed.Files{"src/a.py": "fixme\n"})
	p.Write(testbed.Files{".flake8": "todo\nfixme\n"})
	p.lint("passed, src/a.py:1 old")
}

func TestAFindingInASettingsFileIsSoughtInTheBasesVersion(t *testing.T) {
	p := newScripted(t, `
    - name: lint
      findings_from: stdout
      fail_on: changed
      command: {<<: *in, run: "grep -q name pyproject.toml || echo pyproject.toml:1:1: E1 no name"}
`, testbed.Files{"pyproject.toml": "[project]\nname = 1\n"})
	p.Write(testbed.Files{"pyproject.toml": "[project]\n"})
	p.lint("failed (findings), pyproject.toml:1 new")
}

func TestABaseThatCannotBeChecked(t *testing.T) {
	p := newLinted(t, "", testbed.Files{"src/a.py": "todo\n", "src/b.py": "todo\n"})
	p.Remove("src/value")
	p.Commit("the linter cannot run", nil)
	p.Git("branch", "--force", "main")
	p.Write(testbed.Files{"src/value": "1"})
	p.lint("passed, src/a.py:1 not_compared, src/b.py:1 not_compared", "on the base, lint was failed")
	p.expect("for review", fmt.Sprint(p.run(pipeline.Request{Base: "main"}).Change.Review[0].Kind), "not_compared")
	p.Write(testbed.Files{"src/b.py": "todo\nmore\n"})
	p.lint("failed (findings), src/b.py:1 new, src/a.py:1 not_compared")
}

func TestWhatARunnerPrintsAndHowItExits(t *testing.T) {
	const finding = "echo src/a.py:1:1: E1 bad"
	for script, want := range map[string]string{
		"true":                       "passed",
		"echo All is well":           "passed",
		"echo It broke; exit 1":      "failed (nonzero_exit)",
		finding:                      "passed",
		finding + "; exit 1":         "passed",
		finding + " >&2; exit 1":     "passed",
		"echo x.py:0:1: E902 gone":   "failed (findings)",
		finding + "; exit 2":         "failed (nonzero_exit)",
		`echo '<checkstyle><file n'`: "failed (bad_report)",
	} {
		t.Run(script, func(t *testing.T) {
			p := newScripted(t, fmt.Sprintf(`
    - {name: lint, findings_from: stdout, fail_on: never, command: {<<: *in, run: %q}}
`, script), testbed.Files{"src/a.py": "one\n"})
			row := p.row(p.run(pipeline.Request{}), "lint")
			p.expect("the verdict", row.Label(), want)
			if strings.HasPrefix(script, finding) && row.Findings.Errors != 1 {
				t.Errorf("the findings are %+v", row.Findings)
			}
		})
	}
}
