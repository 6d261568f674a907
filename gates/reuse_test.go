package gates_test

import (
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/gatehouse-ci/gatehouse/gates"
	"github.com/gatehouse-ci/gatehouse/gates/report"
	"github.com/gatehouse-ci/gatehouse/internal/store/passes"
	"github.com/gatehouse-ci/gatehouse/internal/testbed"
)

// describing is a runner whose report says all that it can see: a test for each file, named for its mode and content.
func describing(text, variable string) fake {
	return fake{text, func(s scene) int {
		cases := []string{"pass:" + text + variable + s.Part}
		_ = filepath.WalkDir(s.dir, func(path string, entry fs.DirEntry, _ error) error {
			if info, _ := entry.Info(); !entry.IsDir() && s.Part == "" {
				content, _ := os.ReadFile(path)
				outcome := "pass"
				if string(content) == "bad" {
					outcome = "fail"
				}
				cases = append(cases, fmt.Sprintf("%s:%s-%v-%.4x",
					outcome, strings.TrimPrefix(path, s.dir), info.Mode(), sha256.Sum256(content)))
			}
			return nil
		})
		s.junit(filepath.Join(s.Results, "out/r.xml"), cases...)
		if s.Part != "" {
			s.junit(filepath.Join(s.Results, "r.xml"), "skip:"+s.Part)
		}
		s.write("shot.png", strings.Join(cases, ""))
		return 0
	}}
}

func passesIn(dir string) passes.Store { return passes.Open(filepath.Join(dir, "passes"), "p") }

// timeless leaves what must be equal in a reused result and a fresh one.
func timeless(r gates.Result, stored map[string]string) []any {
	r.Started, r.Seconds, r.Reused = time.Time{}, 0, nil
	for i := range r.Parts {
		r.Parts[i].Started, r.Parts[i].Seconds = time.Time{}, 0
	}
	maps.DeleteFunc(stored, func(name, _ string) bool { return strings.HasSuffix(name, ".log") })
	return []any{r, stored}
}

func TestAReusedResultEqualsAFreshOne(t *testing.T) {
	newFolder, hits := func() string { return tempRoot(t) }, 0
	testbed.Property(t, func(t *rapid.T) {
		dir := newFolder()
		root := scene{dir: filepath.Join(dir, "root")}
		root.write("src/keep", "")
		g, text, variable := gates.Gate{Name: "unit", Inputs: []string{"src"}, Artifacts: []string{"*.png"}}, "a", ""
		if g.ResultsFrom = []string{"out"}; rapid.Bool().Draw(t, "split") {
			g.ResultsFrom, g.Split = nil, &gates.Split{Files: []string{"src/*"}}
		}
		name := rapid.SampledFrom([]string{"src/a", "src/b", "src/sub/a", "docs/a"})
		edits := []func(){
			func() {},
			func() {
				contents := rapid.SampledFrom([]string{"", "one", "two", "bad"})
				root.write(name.Draw(t, "write"), contents.Draw(t, "content"))
			},
			func() { _ = os.Remove(filepath.Join(root.dir, name.Draw(t, "remove"))) },
			func() { _ = os.Chmod(filepath.Join(root.dir, name.Draw(t, "chmod")), 0o755) },
			func() {
				from, to := name.Draw(t, "from"), name.Draw(t, "to")
				_ = os.Rename(filepath.Join(root.dir, from), filepath.Join(root.dir, to))
			},
			func() { _ = os.Symlink("keep", filepath.Join(root.dir, "src/b")) },
			func() {
				g.Inputs = rapid.SampledFrom([][]string{{"src"}, {"."}, {"src", "!src/sub"}}).Draw(t, "inputs")
			},
			func() { g.MinTests = rapid.IntRange(0, 4).Draw(t, "min_tests") },
			func() { text = rapid.SampledFrom([]string{"a", "b"}).Draw(t, "command") },
			func() { variable = rapid.SampledFrom([]string{"", "x"}).Draw(t, "variable") },
		}
		for _, edit := range rapid.SliceOfN(rapid.IntRange(0, len(edits)-1), 2, 5).Draw(t, "edits") {
			edits[edit]()
			g.Command = describing(text, variable)
			opts := gates.Options{Runner: func(gates.Gate) gates.Runner {
				return inProcess{root.dir, map[string]string{"the variable": variable}}
			}}
			fresh, freshFiles := runGates(t, root.dir, opts, g)
			opts.Passes = passesIn(filepath.Join(dir, "cache"))
			got, gotFiles := runGates(t, root.dir, opts, g)
			if got[0].Reused != nil {
				hits++
			}
			if diff := cmp.Diff(timeless(fresh[0], freshFiles), timeless(got[0], gotFiles)); diff != "" {
				t.Fatalf("reused: %v\n%s", got[0].Reused != nil, diff)
			}
		}
	})
	if hits < 20 {
		t.Errorf("only %d results were reused", hits)
	}
}

// A project is a root with one input, and a cache.
type project struct {
	t       *testing.T
	root    scene
	cache   string
	noReuse string
}

func (p project) options() gates.Options {
	return gates.Options{Passes: passesIn(p.cache), NoReuse: p.noReuse}
}

func newProject(t *testing.T) project {
	p := project{t: t, root: scene{dir: tempRoot(t)}, cache: tempRoot(t)}
	p.root.write("src/a", "good")
	return p
}

func (p project) run(retries int, command fake) gates.Result {
	results, _ := runGates(p.t, p.root.dir, p.options(),
		gates.Gate{
			Name: "unit", Inputs: []string{"src"}, ResultsFrom: []string{"r.xml"}, Retries: retries, Command: command,
		})
	return results[0]
}

var passing = does(func(s scene) int { s.junit("r.xml", "pass:a"); return 0 })

func (p project) expect(what string, reused bool) {
	p.t.Helper()
	if r := p.run(0, passing); r.Verdict != gates.Passed || (r.Reused != nil) != reused {
		p.t.Errorf("%s: %s, reused: %v", what, r.Verdict, r.Reused != nil)
	}
}

func TestAnEditDuringTheRunIsNotStoredAsPassed(t *testing.T) {
	p := newProject(t)
	p.run(0, does(func(s scene) int { p.root.write("src/a", "bad"); return passing.run(s) }))
	p.expect("the edited tree", false)
	p.root.write("src/a", "good")
	p.expect("the tree that ran", true)
}

func TestOnlyAPlainPassIsStored(t *testing.T) {
	p := newProject(t)
	flaky, _ := inTurns("1 fail:a", "0 pass:a", "0 pass:a")
	if first, second := p.run(1, flaky), p.run(1, flaky); first.Verdict != gates.Passed || second.Reused != nil {
		t.Errorf("a pass on a retry was %s, and then reused: %v", first.Verdict, second.Reused != nil)
	}

	p.expect("at first", false)
	p.expect("again", true)
	p.noReuse = "it is turned off"
	p.run(0, does(func(scene) int { return 1 }))
	p.noReuse = ""
	p.expect("after a red run on the same key", false)
}

func lints(name, severity string) fake {
	return does(func(s scene) int {
		s.write(name, `<checkstyle><file name="src/a">`+
			`<error line="1" severity="`+severity+`" message="m"/></file></checkstyle>`)
		return 0
	})
}

func TestAStoredArtifactIsNoEvidence(t *testing.T) {
	p := newProject(t)
	g := gates.Gate{
		Name: "lint", Inputs: []string{"src"}, FindingsFrom: []string{"out"}, Artifacts: []string{"out"},
		Preamble: lints("out/old.xml", "error"), Command: lints("out/new.xml", "info"),
	}
	runGates(t, p.root.dir, p.options(), g)
	results, _ := runGates(t, p.root.dir, p.options(), g)
	if r := results[0]; r.Verdict != gates.Passed || r.Reused == nil || len(r.Artifacts) != 2 {
		t.Errorf("%s, reused: %v, with the artifacts %q", verdictOf(r), r.Reused != nil, r.Artifacts)
	}
}

func allOnBase(_ context.Context, _ gates.Gate, findings []report.Finding, _ io.Writer) ([]bool, error) {
	return slices.Repeat([]bool{true}, len(findings)), nil
}

func TestAReusedPassIsJudgedOnThisChange(t *testing.T) {
	p := newProject(t)
	g := gates.Gate{
		Name:         "lint",
		Inputs:       []string{"src"},
		FindingsFrom: []string{"r.xml"},
		FailOn:       gates.FailOnChanged,
		Command:      lints("r.xml", "error"),
	}
	touches := func(all bool) gates.Change {
		return gates.Change{Touches: func(string, int) bool { return all }, OnBase: allOnBase}
	}
	for i, c := range []struct {
		change   gates.Change
		verdict  string
		warnings int
	}{
		{gates.Change{NoBase: "none"}, "passed/", 1},
		{touches(false), "passed/", 0},
		{touches(true), "failed/findings", 0},
		{gates.Change{NoBase: "none", BaseRequired: true}, "failed/no_base", 0},
	} {
		opts := p.options()
		opts.Change = c.change
		results, _ := runGates(t, p.root.dir, opts, g)
		if r := results[0]; verdictOf(r) != c.verdict || len(r.Warnings) != c.warnings || (r.Reused != nil) != (i > 0) {
			t.Errorf("run %d: %s, reused: %v, with the warnings %q", i, verdictOf(r), r.Reused != nil, r.Warnings)
		}
	}
}

func TestACopyHasTheReportsFolderForAGateThatWritesThere(t *testing.T) {
	g := gates.Gate{
		Name: "unit", Inputs: []string{"src"}, ResultsFrom: []string{"tests/reports/r.xml"},
		Command: does(func(s scene) int {
			if _, err := os.Stat(filepath.Join(s.dir, "tests/reports")); err == nil {
				s.junit("tests/reports/r.xml", "pass:a")
			}
			return 0
		}),
	}
	if results, _ := runGates(t, newProject(t).root.dir, gates.Options{}, g); results[0].Verdict != gates.Passed {
		t.Error(results[0].Message)
	}
}

func TestAnIgnoredFileThatARedGateLackedIsNamed(t *testing.T) {
	repo := testbed.NewRepo(t)
	repo.Write(testbed.Files{".gitignore": "*.gen", "src/a": "", "src/table.gen": ""})
	g := gates.Gate{Name: "unit", Inputs: []string{"src"}, Command: does(func(s scene) int {
		fmt.Fprintln(s.Stdout, "cannot open src/table.gen, nor src/absent.gen")
		return 1
	})}
	results, _ := runGates(t, repo.Dir, gates.Options{}, g)
	if said := strings.Join(results[0].Warnings, " "); !strings.Contains(said, "names src/table.gen, which") {
		t.Errorf("it warns %q", said)
	}
}

func TestArtifactsPastTheLimitAreRefusedUnread(t *testing.T) {
	g := gates.Gate{Name: "unit", Artifacts: []string{"*.bin"}, Command: does(func(s scene) int {
		s.write("sparse.bin", "")
		if err := os.Truncate(filepath.Join(s.dir, "sparse.bin"), 11<<30); err != nil {
			t.Error(err)
		}
		return 0
	})}
	results, _ := runGates(t, t.TempDir(), gates.Options{}, g)
	if r := results[0]; r.Reason != gates.ReasonArtifacts || len(r.Artifacts) > 0 {
		t.Errorf("it is %s with %v: %s", verdictOf(r), r.Artifacts, r.Message)
	}
}

func TestABrokenStoreIsAMiss(t *testing.T) {
	for name, damage := range map[string]func([]byte) []byte{
		"empty":       func([]byte) []byte { return nil },
		"cut off":     func(b []byte) []byte { return b[:len(b)/2] },
		"other tests": func(b []byte) []byte { return []byte(strings.Replace(string(b), `name="a"`, `name="b"`, 1)) },
	} {
		p := newProject(t)
		p.expect("at first", false)
		entries, _ := filepath.Glob(filepath.Join(p.cache, "*", "p", "*.zip"))
		content, _ := os.ReadFile(entries[0])
		p.root.write(entries[0], string(damage(content)))
		p.expect(name, false)
		p.expect("after "+name, true)
	}

	p := newProject(t)
	p.root.write(filepath.Join(p.cache, "passes"), "a file where a folder must go")
	p.expect("with no room", false)
	p.expect("with no room again", false)
}

func TestRunsShareAStore(t *testing.T) {
	cache := tempRoot(t)
	var running sync.WaitGroup
	for range 6 {
		p := newProject(t)
		p.cache = cache
		running.Go(func() {
			for range 5 {
				if r := p.run(0, passing); r.Verdict != gates.Passed || r.Counts.Passed != 1 {
					t.Errorf("%s with %+v", r.Verdict, r.Counts)
				}
			}
		})
	}
	running.Wait()
}

func TestASplitGateWithInputs(t *testing.T) {
	p := newProject(t)
	code := 0
	run := func() gates.Result {
		results, _ := runGates(t, p.root.dir, p.options(), gates.Gate{
			Name: "unit", Inputs: []string{"src"}, Split: &gates.Split{Files: []string{"*/a"}},
			Preamble: does(func(scene) int { return code }),
			Command:  does(func(s scene) int { s.junit(filepath.Join(s.Results, "r.xml"), "pass:a"); return 0 }),
		})
		return results[0]
	}
	run()
	p.root.write("other/a", "")
	if r := run(); r.Reused == nil || len(r.Warnings) != 1 || !strings.Contains(r.Warnings[0], "split names: other/a") {
		t.Errorf("with a part outside the inputs, reused is %v and the warnings are %q", r.Reused, r.Warnings)
	}
	p.noReuse, code = "it is turned off", 1
	run()
	if p.noReuse = ""; run().Reused != nil {
		t.Error("the pass outlived a run whose preamble failed")
	}
}
