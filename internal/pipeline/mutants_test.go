package pipeline_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gatehouse-ci/gatehouse/gates"
	"github.com/gatehouse-ci/gatehouse/internal/executor"
	"github.com/gatehouse-ci/gatehouse/internal/manifest"
	"github.com/gatehouse-ci/gatehouse/internal/manifest/command"
	"github.com/gatehouse-ci/gatehouse/internal/pipeline"
	"github.com/gatehouse-ci/gatehouse/internal/record"
	"github.com/gatehouse-ci/gatehouse/internal/testbed"
	"github.com/gatehouse-ci/gatehouse/internal/testbed/fake"
)

const (
	mutateOn = "\nchange: {code: [src], tests: [t], mutate: 5m}"
	// limits has three lines with a mutant each.
	limits = "def check(n):\n    a = n > 1\n    b = n > 2\n    c = n > 3\n"
	// loads is a test that notices only that the code is broken outright.
	loads = "loads grep -q def src/limits.py\n"
)

// checks returns a test of the line that compares with a number.
func checks(n int) string { return fmt.Sprintf("over%d grep -q 'n > %[1]d' src/limits.py\n", n) }

func newMutated(t *testing.T, text string, tests testbed.Files) *project {
	t.Helper()
	p := newScripted(t, text, testbed.Files{"check.sh": checker})
	p.Write(tests)
	p.Write(testbed.Files{"src/limits.py": limits})
	return p
}

func (p *project) expectMutants(rec *record.Record, want string) {
	p.t.Helper()
	row, _ := rec.RowOfKind(gates.KindChange)
	got := row.Label()
	if m := rec.Change.Mutants; m != nil {
		got += fmt.Sprintf(", %d killed, %d overran, %d not built, %d not tried, survivors",
			m.Killed, m.TimedOut, m.NotBuilt, m.NotTried)
		for _, s := range m.Survivors {
			got += fmt.Sprint(" ", s.Line)
		}
	}
	if got != want {
		p.t.Errorf("got  %s\nwant %s\n%s %v", got, want, row.Message, rec.Change.Review)
	}
}

const (
	noneNoticed = "failed (mutants), 0 killed, 0 overran, 0 not built, 0 not tried, survivors 2 3 4"
	oneKilled   = "passed, 1 killed, 0 overran, 0 not built, 0 not tried, survivors 3 4"
	noneTried   = "passed, 0 killed, 0 overran, 0 not built, 3 not tried, survivors"
)

func TestTheOutcomesOfMutants(t *testing.T) {
	const onMutant = "grep -q 'n >= 1' src/limits.py"
	for name, tc := range map[string]struct{ tests, want string }{
		"nothing is checked": {loads, noneNoticed},
		"one line is":        {checks(1), oneKilled},
		"a flood": {loads + "floods ! " + onMutant + " || head -c 20000000 /dev/zero >&2\n",
			"passed, 0 killed, 1 overran, 0 not built, 0 not tried, survivors 3 4"},
		"a runner that dies": {loads + "dies ! " + onMutant + " || kill -9 $PPID\n",
			"passed, 0 killed, 0 overran, 1 not built, 0 not tried, survivors 3 4"},
		"a test that fails in any copy":  {loads + "real test $PWD = $ROOT\n", noneNoticed},
		"a test that leaves a file":      {loads + "once mkdir left\n", noneNoticed},
		"a test that fails by chance":    {loads + "odd ! " + onMutant + " || ! mkdir $ROOT/dist\n", noneNoticed},
		"tests that never load the code": {"none true\n", noneTried},
		"a chance kill of code that no test loads": {"odd ! " + onMutant + " || ! mkdir $ROOT/dist\n",
			"passed, 1 killed, 0 overran, 0 not built, 2 not tried, survivors"},
		"a kill that floods when it is tried again": {loads + "odd ! " + onMutant +
			" || { mkdir $ROOT/dist || head -c 20000000 /dev/zero >&2; false; }\n", oneKilled},
	} {
		t.Run(name, func(t *testing.T) {
			p := newMutated(t, unitGate+mutateOn, testbed.Files{"t/unit.py": tc.tests})
			p.expectMutants(p.run(pipeline.Request{Base: "main", Jobs: 2}), tc.want)
			p.expect("the code", p.read("src/limits.py"), limits)
		})
	}
}

func TestACommitAcceptsTestsThatCheckNothing(t *testing.T) {
	p := newMutated(t, unitGate+mutateOn, testbed.Files{"t/unit.py": loads})
	p.Commit("limits\n\nWeakens-Gates: they are tested by hand", nil)
	rec := p.run(fullRun)
	p.expectMutants(rec, strings.Replace(noneNoticed, "failed (mutants)", "passed", 1))
	p.expect("the survivor", fmt.Sprint(rec.Change.Mutants.Survivors[0]), "{src/limits.py 2 a = n > 1 a = n >= 1 }")
}

func TestMutantsWaitForTheGates(t *testing.T) {
	p := newMutated(t, unitGate+mutateOn, testbed.Files{"t/unit.py": "red false\n"})
	p.expectMutants(p.run(fullRun), "not_run (needs)")
	p.expectRan(":GATE=unit")
}

func TestTheTimeForMutantsRunsOut(t *testing.T) {
	p := newMutated(t, unitGate+strings.Replace(mutateOn, "5m", "1ns", 1), testbed.Files{"t/unit.py": loads})
	rec := p.run(fullRun)
	p.expectMutants(rec, noneTried)
	p.expect("the message", rec.Gates[1].Message, "Of 3 mutants: 3 not tried. The time in change.mutate ran out.")
}

func TestAJobThatIsEndedAmongItsMutantsDoesNotMergeGreen(t *testing.T) {
	testbed.Slow(t, "it waits for a deadline")
	hangs := "hangs grep -q 'n > 1' src/limits.py || sleep 5\n"
	p := newMutated(t, unitGate+mutateOn, testbed.Files{"t/unit.py": hangs})
	job := pipeline.Request{Base: "main", Gates: []string{"unit"}, Timeout: 3 * time.Second}
	row, _ := p.merge(job).RowOfKind(gates.KindChange)
	p.expect("the change", row.Label(), "failed (not_compared)")
}

func TestATestThatFailsInACopyIsForReview(t *testing.T) {
	p := newMutated(t, unitGate+mutateOn, testbed.Files{"t/unit.py": checks(1) + "real test $PWD = $ROOT\n"})
	if review := p.run(fullRun).Change.Review; len(review) != 1 || !strings.Contains(review[0].Message, "real") {
		t.Errorf("for review: %v", review)
	}
}

func TestASkippedGateIsNamedBesideUnnoticedMutants(t *testing.T) {
	p := newMutated(t, unitGate+systemGate+mutateOn, testbed.Files{"t/unit.py": loads, "t/system.py": checks(2)})
	row, _ := p.run(pipeline.Request{Base: "main", Skip: []string{"system"}}).RowOfKind(gates.KindChange)
	if !strings.Contains(row.Message, "Mutants were not tried in system.") {
		t.Errorf("the message is %q", row.Message)
	}
}

func TestOnlyLinesThatRanHaveMutants(t *testing.T) {
	gate := strings.NewReplacer("unit,", "unit, coverage_from: out/lcov.info,",
		"t/unit*", "t/unit*; cp lcov out/lcov.info")
	p := newMutated(t, gate.Replace(unitGate)+mutateOn, testbed.Files{
		"t/unit.py": loads, "lcov": "SF:src/limits.py\nDA:2,0\nDA:3,1\nDA:4,0\nend_of_record\n",
	})
	p.expectMutants(p.run(fullRun), "passed, 0 killed, 0 overran, 0 not built, 0 not tried, survivors 3")
}

func TestJobsJoinTheirMutants(t *testing.T) {
	const want = "passed, 2 killed, 0 overran, 0 not built, 0 not tried, survivors 4"
	p := newMutated(t, unitGate+systemGate+mutateOn, testbed.Files{"t/unit.py": checks(1), "t/system.py": checks(2)})
	p.expectMutants(p.run(fullRun), want)
	p.expectMutants(p.merge(twoShards("main")...), want)
}

func TestShardsOfASplitGateJoinTheirMutants(t *testing.T) {
	const gate = `
    - name: unit
      split: {files: t/*.py}
      command: {<<: *in, run: "GATE=$$ sh check.sh $PART || true; mv out/$$.xml $RESULTS"}`
	p := newMutated(t, gate+mutateOn, testbed.Files{"t/a.py": checks(1), "t/b.py": "idle true\n"})
	p.expectMutants(p.run(fullRun), oneKilled)
	p.expectMutants(p.merge(twoShards("main")...), oneKilled)
}

func TestWhatIsRepeatedForEachMutant(t *testing.T) {
	const builds = "mkdir -p dist; cp src/limits.py dist"
	built := strings.ReplaceAll(checks(1), "src/", "dist/")
	for name, tc := range map[string]struct {
		gates, tests, want string
		prepared           int
	}{
		"an install": {strings.Replace(unitGate, "unit,", "unit, preamble: {run: mkdir -p dist},", 1),
			checks(1) + "installed test -e dist\n", oneKilled, 1},
		"a build": {strings.Replace(unitGate, "unit,", "unit, preamble: {run: "+builds+"},", 1), built, oneKilled, 8},
		"a build on the host": {strings.Replace(unitGate, "unit,", "unit, preamble: {host: "+builds+"},", 1),
			built, noneTried, 1},
		"outputs": {`
    - {name: build, inputs: src, outputs: dist, command: {<<: *in, run: ` + builds + `}}` +
			strings.Replace(unitGate, "unit,", "unit, needs: build, inputs: [t, check.sh],", 1), built, oneKilled, 8},
	} {
		t.Run(name, func(t *testing.T) {
			p := newMutated(t, tc.gates+mutateOn, testbed.Files{"t/unit.py": tc.tests})
			p.expectMutants(p.run(fullRun), tc.want)
			prepared := slices.DeleteFunc(p.ran, func(step string) bool { return step != "mutants:mkdir" })
			p.expect("how often it was prepared", fmt.Sprint(len(prepared)), fmt.Sprint(tc.prepared))
		})
	}
}

func TestMutantsNeedAContainerWithNoNetwork(t *testing.T) {
	p := newMutated(t, unitGate+mutateOn, nil)
	p.editManifest("network: none", "network: bridge")
	_, err := manifest.Load(p.Dir, manifest.Options{})
	if err == nil || !strings.Contains(err.Error(), "change.mutate") {
		t.Errorf("the error is %v", err)
	}
}

func TestRemovingMutateIsAWeakening(t *testing.T) {
	p := newShop(t, unitGate, nil)
	p.editManifest("guard: true", "guard: true, mutate: 1m")
	p.Commit("mutants", nil)
	p.Git("branch", "--force", "main")
	p.editManifest(", mutate: 1m", "")
	p.guard("failed (weakened); manifest")
}

func TestAFileThatNoTestLoadsIsNotRed(t *testing.T) {
	p := newMutated(t, unitGate+mutateOn, testbed.Files{"t/unit.py": checks(1), "src/tool.py": limits})
	rec := p.run(fullRun)
	p.expectMutants(rec, strings.Replace(oneKilled, "0 not tried", "3 not tried", 1))
	p.expect("for review", rec.Change.Review[0].File, "src/tool.py")
}

func TestCodeOfALanguageWithNoMutantsIsForReview(t *testing.T) {
	p := newMutated(t, unitGate+mutateOn, testbed.Files{"t/unit.py": checks(1), "src/a.rb": "puts 1 > 2\n"})
	if review := p.run(fullRun).Change.Review; len(review) != 1 || review[0].File != "src/a.rb" {
		t.Errorf("for review: %v", review)
	}
}

func TestARepeatedPreambleHasNoNetwork(t *testing.T) {
	const preamble = "unit, preamble: {network: bridge, run: mkdir -p dist; cp src/limits.py dist},"
	p := newMutated(t, strings.Replace(unitGate, "unit,", preamble, 1)+mutateOn,
		testbed.Files{"t/unit.py": strings.ReplaceAll(checks(1), "src/", "dist/")})
	p.runners = func() executor.Runners {
		return fake.Runners(func(s fake.Step) int {
			if s.Read("src/limits.py") != limits && !command.IsClosed(s.Command) {
				t.Errorf("%s ran on edited code with a network", s.Command)
			}
			return p.script(s)
		})
	}
	p.expectMutants(p.run(fullRun), oneKilled)
}

func TestTheFirstMutantsSpreadOverTheFiles(t *testing.T) {
	p := newMutated(t, unitGate+mutateOn, testbed.Files{"t/unit.py": loads, "src/more.py": limits})
	var files []string
	for _, m := range p.run(pipeline.Request{Base: "main", Gates: []string{"unit"}}).Change.MutantRun.Mutants {
		files = append(files, m.File)
	}
	p.expect("their order", strings.Join(files[:3], " "), "src/limits.py src/more.py src/limits.py")
}
