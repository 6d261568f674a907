package gates_test

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gatehouse-ci/gatehouse/gates"
)

// A run on the base has no store for files, and a store on a full disk keeps none.
func TestAStoredPassHasFilesThatNobodyKept(t *testing.T) {
	p := newProject(t)
	g := gates.Gate{Name: "unit", Inputs: []string{"src"}, ResultsFrom: []string{"r.xml"}, Artifacts: []string{"app*"}}
	g.Command = does(func(s scene) int {
		s.write("app\xe9.bin", "built")
		return passing.run(s)
	})
	plan, err := gates.NewPlan(gates.Spec{Root: p.root.dir, Gates: []gates.Gate{g}})
	if err != nil {
		t.Fatal(err)
	}
	opts := p.options()
	opts.Runner = func(gates.Gate) gates.Runner { return inProcess{root: p.root.dir} }
	if _, err := gates.Run(t.Context(), plan, opts); err != nil {
		t.Fatal(err)
	}
	results, files := runGates(t, p.root.dir, p.options(), g)
	if results[0].Reused == nil || files["artifacts/unit/app\xe9.bin"] != "built" || files["unit/r.xml"] == "" {
		t.Errorf("reused: %v, with the files %q", results[0].Reused, files)
	}
}

func TestASecretInAPathDoesNotMoveAStoredFinding(t *testing.T) {
	p := newProject(t)
	g := gates.Gate{
		Name: "lint", Inputs: []string{"src"}, FindingsFrom: []string{"r.xml"}, FailOn: gates.FailOnChanged,
		Command: lints("r.xml", "error"),
	}
	for _, changed := range []string{"elsewhere", "src/a"} {
		opts := p.options()
		opts.Secrets, opts.Change.OnBase = []string{"src"}, allOnBase
		opts.Change.Touches = func(file string, _ int) bool { return file == changed }
		results, _ := runGates(t, p.root.dir, opts, g)
		r, isNew := results[0], changed == "src/a"
		if (r.Reason == gates.ReasonFindings) != isNew || (r.Reused != nil) != isNew {
			t.Errorf("with %s changed it is %s, reused: %v", changed, verdictOf(r), r.Reused != nil)
		}
	}
}

func TestAStoredPassIsMaskedForTodaysSecrets(t *testing.T) {
	const secret = "hunter2"
	p := newProject(t)
	g := gates.Gate{Name: "unit", Inputs: []string{"src"}, Artifacts: []string{"*.txt"}}
	g.Split = &gates.Split{Discover: does(func(s scene) int {
		fmt.Fprintln(s.Stdout, "part")
		return 0
	})}
	g.Command = does(func(s scene) int {
		fmt.Fprintln(s.Stdout, secret)
		s.write("shot.txt", secret)
		s.write(filepath.Join(s.Results, secret+".json"), "{}")
		s.junit(filepath.Join(s.Results, "r.xml"), "pass:"+secret)
		return 0
	})
	runGates(t, p.root.dir, p.options(), g)
	opts := p.options()
	opts.Secrets = []string{secret}
	results, files := runGates(t, p.root.dir, opts, g)
	all, _ := json.Marshal(results)
	if results[0].Reused == nil || strings.Contains(fmt.Sprint(string(all), files), secret) {
		t.Errorf("got %s and %q", all, files)
	}
}

func TestARetryGoesByIdentity(t *testing.T) {
	command, _ := inTurns("1 fail:pays pass:adds(Item@40256d59)", "0 pass:pays pass:adds(Item@7a1ebcd8)")
	if r := newProject(t).run(1, command); r.Verdict != gates.Passed || r.Counts.Total != 2 || r.Counts.Flaky != 1 {
		t.Errorf("%s with %+v", verdictOf(r), r.Counts)
	}
}
