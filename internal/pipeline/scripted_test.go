package pipeline_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/gatehouse-ci/gatehouse/gates"
	"github.com/gatehouse-ci/gatehouse/internal/executor"
	"github.com/gatehouse-ci/gatehouse/internal/record"
	"github.com/gatehouse-ci/gatehouse/internal/testbed"
	"github.com/gatehouse-ci/gatehouse/internal/testbed/fake"
)

// newScripted returns a project with these gates, whose commands are lines for this machine's shell.
// In them, "tests NAME..." writes a report of tests that pass. A step is listed by the first word of its line.
func newScripted(t *testing.T, gateList string, files testbed.Files) *project {
	t.Helper()
	t.Parallel()
	p := newProject(t, "suites:\n  gates:\n"+strings.TrimPrefix(gateList, "\n"), files)
	p.Write(testbed.Files{".git/info/exclude": "dist\n"})
	p.runners = func() executor.Runners { return fake.Runners(p.script) }
	return p
}

const writesTests = `tests() {
	to=${RESULTS:-out}; mkdir -p "$to"
	{ echo '<testsuite>'; printf '<testcase name="%s"/>' "$@"; echo '</testsuite>'; } >"$to/junit.xml"
}
`

func (p *project) script(s fake.Step) int {
	p.mu.Lock()
	p.ran = append(p.ran, s.Dir.Scope.Name+":"+strings.Fields(s.Command.String())[0])
	p.mu.Unlock()
	cmd := exec.Command("sh", "-ec", writesTests+s.Command.String())
	cmd.Dir, cmd.Stdout, cmd.Stderr = s.Root, s.Stdout, s.Stderr
	cmd.Env = append(os.Environ(), "PART="+s.Part, "RESULTS="+s.Results, "BASE="+s.Base, "ROOT="+p.Dir)
	_ = cmd.Run()
	return cmd.ProcessState.ExitCode()
}

// row returns a gate's row, after checking that its message and warnings have each of some texts.
func (p *project) row(rec *record.Record, name string, says ...string) gates.Result {
	p.t.Helper()
	row, _ := rec.Row(name)
	said := strings.Join(slices.Concat([]string{row.Message}, row.Warnings), "\n")
	for _, text := range says {
		if !strings.Contains(said, text) {
			p.t.Errorf("%s does not say %q, but: %s", name, text, said)
		}
	}
	return row
}

func (p *project) read(name string) string {
	content, _ := os.ReadFile(filepath.Join(p.Dir, name))
	return string(content)
}

func (p *project) expectRan(want string) {
	p.t.Helper()
	p.expect("what ran", strings.Join(p.ran, " "), want)
}
