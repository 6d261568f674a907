package gates_test

import (
	"context"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/gatehouse-ci/gatehouse/gates"
	"github.com/gatehouse-ci/gatehouse/internal/testbed/puppet"
)

// A fake is a command that runs in the test's own process. It returns the exit code.
type fake struct {
	Text string
	run  func(s scene) int
}

func (s fake) String() string { return s.Text }

func does(run func(s scene) int) fake { return fake{"fake", run} }

// A scene is what a fake is given: its step, and the tree that it sees.
type scene struct {
	gates.Step
	dir string
}

func (s scene) write(name, content string) {
	if !filepath.IsAbs(name) {
		name = filepath.Join(s.dir, name)
	}
	_ = os.MkdirAll(filepath.Dir(name), 0o755)
	_ = os.Remove(name)
	_ = os.WriteFile(name, []byte(content), 0o644)
}

func (s scene) junit(name string, cases ...string) { s.write(name, puppet.JUnit(cases...)) }

type inProcess struct {
	root      string
	dependsOn map[string]string
}

func (r inProcess) Run(_ context.Context, step gates.Step) gates.Outcome {
	s := scene{step, step.Root}
	if s.dir == "" {
		s.dir = r.root
	}
	return gates.Outcome{RC: new(step.Command.(fake).run(s)), Mount: "/work"}
}

func (inProcess) Describe(gates.Step) gates.Description { return gates.Description{} }

func (r inProcess) Fetch(context.Context, gates.Step) (gates.Outcome, map[string]string) {
	return gates.Outcome{Mount: "/work"}, r.dependsOn
}

func (inProcess) Close(context.Context) error { return nil }

// A memory is a store that keeps the text of each file.
type memory struct {
	mu    sync.Mutex
	files map[string]string
}

func (m *memory) keep(name string, content io.Reader) string {
	text, _ := io.ReadAll(content)
	m.mu.Lock()
	defer m.mu.Unlock()
	m.files[name] = string(text)
	return name
}

func (*memory) Begin(string)     {}
func (*memory) End(gates.Result) {}

func (m *memory) Keep(gate, path string, content io.Reader) string {
	return m.keep(gate+"/"+path[max(0, strings.Index(path, "part-")):], content)
}

func (m *memory) KeepLog(gate string, content io.Reader) string { return m.keep(gate+".log", content) }

func (m *memory) KeepArtifact(gate, path string, _ fs.FileMode, content io.Reader) string {
	return m.keep("artifacts/"+gate+"/"+path, content)
}

func (m *memory) KeepPatch(gate string, content io.Reader) string {
	return m.keep(gate+".patch", content)
}

type failer interface{ Fatal(args ...any) }

// runGates runs gates in a root, and returns their results and what was stored.
func runGates(t failer, root string, opts gates.Options, list ...gates.Gate) ([]gates.Result, map[string]string) {
	plan, err := gates.NewPlan(gates.Spec{Root: root, Gates: list})
	if err != nil {
		t.Fatal(err)
	}
	store := &memory{files: map[string]string{}}
	if opts.Store = store; opts.Runner == nil {
		opts.Runner = func(gates.Gate) gates.Runner { return inProcess{root, map[string]string{}} }
	}
	results, err := gates.Run(context.Background(), plan, opts)
	if err != nil {
		t.Fatal(err)
	}
	return results, store.files
}

func verdictOf(r gates.Result) string { return string(r.Verdict) + "/" + string(r.Reason) }

func tempRoot(t *testing.T) string {
	t.Helper()
	dir, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	return dir
}
