package pipeline_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/gatehouse-ci/gatehouse/internal/change"
	"github.com/gatehouse-ci/gatehouse/internal/pipeline"
	"github.com/gatehouse-ci/gatehouse/internal/record"
	"github.com/gatehouse-ci/gatehouse/internal/render/view"
	"github.com/gatehouse-ci/gatehouse/internal/testbed"
)

const threeLevels = `
    - {name: unit, results_from: out, command: {<<: *in, run: . t/unit}}
    - {name: system, results_from: out, command: {<<: *in, run: . t/system}}
    - {name: acceptance, needs: system, results_from: out, command: {<<: *in, run: tests e}}
change: {code: [src], tests: [t], guard: true}
`

var levels = testbed.Files{"t/unit": "tests a b", "t/system": "tests c d"}

func (p *project) editManifest(oldNew ...string) {
	p.Write(testbed.Files{"gatehouse.yaml": strings.NewReplacer(oldNew...).Replace(p.read("gatehouse.yaml"))})
}

func title(rec *record.Record) string {
	return fmt.Sprintf("%s, exit %d, complete %t", view.Of(rec).Headline.Title(), *rec.ExitCode, rec.Complete)
}

func TestAnOptionalGateDoesNotDecide(t *testing.T) {
	p := newScripted(t, `
    - name: unit
      matrix: [{name: next, next: true}, {name: now, next: false}]
      optional: ${{ matrix.next }}
      results_from: out
      command: {<<: *in, run: ". t/${{ matrix.name }}"}
change: {code: [src], tests: [t], guard: true}
`, testbed.Files{"t/now": "tests a b", "t/next": "tests a b c"})
	p.Commit("break the next toolchain", testbed.Files{"t/next": "exit 3"})
	const want = "passed · 1 optional gate failed, exit 0, complete false"
	rec := p.run(pipeline.Request{Base: "main", FailFast: true})
	p.expect("a run", title(rec), want)
	p.expect("its rows", verdicts(rec), "passed; unit-next failed (nonzero_exit) 0; unit-now passed 2; change passed")
	p.expectRan(":. :. base:.")
	p.expect("a merge", title(p.merge(twoShards("main")...)), want)

	p.Commit("leave a test to it", testbed.Files{"t/now": "tests a", "t/next": "tests a b c"})
	p.row(p.run(fullRun), record.ChangeRow, "1 test vanished")
}

func TestTurningOptionalOnIsOneWeakening(t *testing.T) {
	p := newScripted(t, threeLevels, levels)
	p.editManifest("name: unit,", "name: unit, optional: true,")
	rec := p.run(fullRun)
	p.expect("the weakenings", fmt.Sprint(weakenings(rec)),
		"[manifest unit : optional was turned on for unit, so it no longer decides.]")
	p.Git("commit", "--all", "--message", "optional")
	p.Git("branch", "--force", "main")
	p.editManifest("    - {name: unit", "    # {name: unit")
	p.expect("removing an optional gate", title(p.run(fullRun)), "passed, exit 0, complete true")
}

func TestSkippedGatesAreNamedAndTheRestDecides(t *testing.T) {
	p := newScripted(t, threeLevels, levels)
	p.Commit("it needs a secret", testbed.Files{"t/system": "exit 1"})
	skip := pipeline.Request{Base: "main", Skip: []string{"sys*"}}
	const want = "passed · skipped: system, acceptance, exit 0, complete false"
	rec := p.run(skip)
	p.expect("a run", title(rec), want)
	p.expect("its rows", verdicts(rec),
		"passed; unit passed 2; system not_run (skipped) 0; acceptance not_run (skipped) 0; change passed")
	p.expectRan(":. base:.")
	p.row(rec, "acceptance", "It needs system, which was left out")
	p.row(rec, record.ChangeRow, "2 tests all still run", "without what was skipped (system, acceptance)")
	p.expect("the matrix", fmt.Sprint(p.selection(skip).Matrix), "[unit]")
	left, _ := pipeline.NotPassed(p.manifest(), rec, nil, "")
	p.expect("what --failed has to do", fmt.Sprint(left), "[]")
	left, _ = pipeline.NotPassed(p.manifest(), rec, []string{"unit", "system"}, "")
	p.expect("what it has to do if they are named", fmt.Sprint(left), "[system]")

	var dirs []string
	for _, job := range twoShards("main") {
		job.Skip = skip.Skip
		p.expect("a shard", fmt.Sprint(*p.run(job).ExitCode), "0")
		dirs = append(dirs, p.takeReports())
	}
	told := pipeline.MergeRequest{Dirs: dirs, Skip: skip.Skip}
	merged, err := pipeline.Merge(t.Context(), p.manifest(), told, p.env())
	if err != nil {
		t.Fatal(err)
	}
	p.expect("a merge", title(merged), want)
	p.expect("a merge that was not told", p.row(p.mergeFolders(dirs), "system").Label(), "not_run (missing)")

	p.Commit("drop a test", testbed.Files{"t/unit": "tests a"})
	p.expect("a weakening among the rest", p.row(p.run(skip), record.ChangeRow).Label(), "failed (weakened)")
}

func TestANewNeedDoesNotGetAGateSkippedUnseen(t *testing.T) {
	p := newScripted(t, threeLevels, levels)
	p.editManifest("name: system,", "name: system, needs: unit,")
	rec := p.run(pipeline.Request{Base: "main", Skip: []string{"unit"}})
	p.expect("the change", p.row(rec, record.ChangeRow, "2 settings loosened").Label(), "failed (weakened)")
}

func TestSkippingEverythingOrACheckIsNoPass(t *testing.T) {
	p := newScripted(t, threeLevels, levels)
	p.expect("every gate", fmt.Sprint(*p.run(pipeline.Request{Base: "main", Skip: []string{"*"}}).ExitCode), "3")
	for word, want := range map[string]string{"change": "only a gate can be skipped", "typo": "no gate named"} {
		_, err := pipeline.Select(pipeline.Request{Manifest: p.manifest(), Skip: []string{word}})
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("--skip %s gave %v", word, err)
		}
	}
}

func TestAGateThatTakesTheBaseNeedsOneInCI(t *testing.T) {
	p := newScripted(t, `
    - {name: api, command: {<<: *in, pass_env: [GATEHOUSE_BASE], run: "echo base=$BASE"}}
`, nil)
	base := p.Git("rev-parse", "main")
	p.Commit("a change", testbed.Files{"src/value": "2"})
	p.run(fullRun)
	if log := p.read("tests/reports/logs/api.log"); !strings.Contains(log, "base="+base) {
		t.Errorf("the log has %q", log)
	}
	p.row(p.run(pipeline.Request{}), "api", "GATEHOUSE_BASE is not set")

	env := p.env()
	env.Event = change.Event{CI: true}
	rec, _ := pipeline.Run(t.Context(), p.selection(pipeline.Request{}), env)
	p.expect("in CI", verdicts(rec), "failed; api failed (no_base) 0")
	p.expectRan("")
}
