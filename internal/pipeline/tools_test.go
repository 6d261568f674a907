package pipeline_test

import (
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/gatehouse-ci/gatehouse/internal/testbed/fake"
	"github.com/gatehouse-ci/gatehouse/internal/testbed/puppet"
)

// code is the one source file of a [scenario]. Each line says what it does:
//
//	runs in FILE    the tests of that file cover it
//	smells          the linter finds an error in it
//	# spreads       the linter finds an error in the first line
//	# ugly          the linter rewrites it
//	# breaks TEST   that test fails
//	# shakes TEST   that test fails at the first attempt of a run
//	# skips TEST    that test is skipped
const code = "src/app.py"

// builtCode is the copy of it that a build makes, and that tests then run.
const builtCode = "out/built/app.py"

// tools are the linter and the test runner of a scenario, for one call.
type tools struct{ attempted sync.Map }

func newTools() fake.Runners { return new(tools).run }

// run knows the commands "lint", "lint quietly", "build" and "test GATE".
// The tests are the words of the files in t/GATE, where "skip:" or "empty:" may stand before one.
func (t *tools) run(s fake.Step) (rc int) {
	words, lines := strings.Fields(s.Command.String()), strings.Split(cmp.Or(s.Read(builtCode), s.Read(code)), "\n")
	switch words[0] {
	case "build":
		s.Write(builtCode, s.Read(code))
		return 0
	case "lint":
		s.Write(code, strings.ReplaceAll(s.Read(code), "# ugly", "# neat"))
		if len(words) > 1 {
			lines = nil
		}
		s.Write("out/lint/errors.xml", findings(lines))
		s.Write("out/lint/style.xml", findings(nil))
		return 0
	}
	files, _ := fs.Glob(os.DirFS(s.Root), cmp.Or(s.Part, "t/"+words[1]+"/*"))
	_, again := t.attempted.LoadOrStore(fmt.Sprint(s.Dir.Scope.Name, words, s.Part), true)
	var cases []string
	for _, file := range files {
		for test := range strings.FieldsSeq(s.Read(file)) {
			name, marked := strings.CutPrefix(test, "skip:")
			switch name, empty := strings.CutPrefix(name, "empty:"); {
			case strings.HasPrefix(lines[0], ")"): // the code is broken outright
				cases, rc = append(cases, "fail:"+name), 1
			case empty:
				cases = append(cases, "pass:"+name)
			case marked || slices.Contains(lines, "# skips "+name):
				cases = append(cases, "skip:"+name)
			case slices.Contains(lines, "# breaks "+name), slices.Contains(lines, "# shakes "+name) && !again:
				cases, rc = append(cases, "fail:"+name), 1
			default:
				cases = append(cases, "pass:"+name)
			}
		}
	}
	out := cmp.Or(s.Results, "out/"+words[1])
	s.Write(path.Join(out, "junit.xml"), puppet.JUnit(cases...))
	s.Write(path.Join(out, "lcov.info"), coverage(lines, files))
	return rc
}

func findings(lines []string) string {
	var found strings.Builder
	for i, line := range lines {
		if line == "smells" {
			fmt.Fprintf(&found, `<error line="%d" severity="error" message="it smells"/>`, i+1)
		}
		if line == "# spreads" {
			found.WriteString(`<error line="1" severity="error" message="it has spread"/>`)
		}
	}
	return fmt.Sprintf(`<checkstyle><file name="%s">%s</file></checkstyle>`, code, &found)
}

func coverage(lines, testFiles []string) string {
	var counts strings.Builder
	for i, line := range lines {
		if file, measurable := strings.CutPrefix(line, "runs in "); slices.Contains(testFiles, file) {
			fmt.Fprintf(&counts, "DA:%d,1\n", i+1)
		} else if measurable {
			fmt.Fprintf(&counts, "DA:%d,0\n", i+1)
		}
	}
	return fmt.Sprintf("SF:%s\n%send_of_record\n", code, &counts)
}
