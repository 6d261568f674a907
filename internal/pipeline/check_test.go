package pipeline_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/gatehouse-ci/gatehouse/internal/pipeline"
	"github.com/gatehouse-ci/gatehouse/internal/record"
	"github.com/gatehouse-ci/gatehouse/internal/testbed"
)

const guarded = `suites:
  gates:
    - {name: unit, command: {<<: *in, run: t/unit}, results_from: out}
    - {name: system, inputs: [src, t], split: {files: t/system/*}, command: {<<: *in, run: part}}
change: {code: [src], tests: [t], guard: true}
`

var guardedTests = testbed.Files{
	"t/unit":     "cart.adds=1 cart.twin cart.twin item.of(Item@1a2b3c)",
	"t/system/a": "a.same a.own",
	"t/system/b": "a.same",
}

func TestARunAndAMergeGiveOneVerdict(t *testing.T) {
	for _, tc := range []struct {
		name  string
		edits testbed.Files
		want  string
	}{
		{
			"another address", testbed.Files{"t/unit": "cart.adds=1 cart.twin cart.twin item.of(Item@4d5e6f)"},
			"passed; unit passed 4; system passed 3; change passed",
		},
		{
			"one of two namesakes is deleted", testbed.Files{"t/unit": "cart.adds=1 cart.twin item.of(Item@1a2b3c)"},
			"failed; unit passed 3; system passed 3; change failed (weakened)",
		},
		{
			"a namesake in another part is deleted", testbed.Files{"t/system/a": "a.own"},
			"failed; unit passed 4; system passed 2; change failed (weakened)",
		},
		{
			"a bug", testbed.Files{"src/value": "2"},
			"failed; unit failed (tests_failed) 4; system passed 3; change passed",
		},
	} {
		t.Run(tc.name, func(t *testing.T) {
			t.Parallel()
			p := newProject(t, guarded, guardedTests)
			p.Commit("change", tc.edits)
			p.expect("a full run", verdicts(p.run(pipeline.Request{Base: "main"})), tc.want)
			p.expect("two shards", verdicts(p.merge(twoShards("main")...)), tc.want)
			p.expect("named gates", verdicts(p.merge(
				pipeline.Request{Base: "main", Gates: []string{"unit"}},
				pipeline.Request{Base: "main", Gates: []string{"system"}})), tc.want)
		})
	}
}

// Every shard then runs the whole gate on the base, and its tests must not be counted once for each.
func TestAGateThatIsNewlySplit(t *testing.T) {
	const manifest = "suites: {gates: [{name: unit, %s, command: {<<: *in, run: t/all}}]}\n" +
		"change: {code: [src], tests: [t], guard: true}"
	p := newProject(t, fmt.Sprintf(manifest, "results_from: out"), testbed.Files{"t/all": "a b"})
	p.Remove("t/all")
	p.Commit("split", testbed.Files{
		"gatehouse.yaml": inContainer + fmt.Sprintf(manifest, "split: {files: t/*}"), "t/1": "a", "t/2": "b",
	})
	p.expect("two shards", verdicts(p.merge(twoShards("main")...)), "passed; unit passed 2; change passed")
}

func TestShardsWithABaselineThatTheMergeLacks(t *testing.T) {
	p := newProject(t, guarded, guardedTests)
	jobs, baseline := twoShards("main"), p.run(pipeline.Request{Base: "main"})
	jobs[0].Baseline, jobs[1].Baseline = baseline, baseline
	p.Commit("docs", testbed.Files{"README.md": "text"})
	p.expect("the merge", verdicts(p.merge(jobs...)), "passed; unit passed 4; system passed 3; change passed")
}

func TestTheBaseRunsInItsOwnScopeAndIsReused(t *testing.T) {
	p := newProject(t, guarded, guardedTests)
	p.Write(testbed.Files{"t/system/b": "a.same b.new"})
	p.run(pipeline.Request{Base: "main"})
	p.expect("at first", strings.Join(p.ran, " "),
		":t/unit :t/system/a :t/system/b base:t/unit base:t/system/a base:t/system/b")
	p.run(pipeline.Request{Base: "main"})
	p.expect("again", strings.Join(p.ran, " "), ":t/unit")
}

func TestOnlyTheKeyTurnsTheBasesGuardOn(t *testing.T) {
	const gate = "suites: {gates: [{name: unit, impl: t/unit, results_from: out}]}\n"
	for section, want := range map[string]string{
		"# guard: true": "passed; unit passed 1",
		"change: {code: [src], guard: false}\nx-broken: {guard: true}": "passed; unit passed 1",
		`change: {code: [src], "gu\x61rd": true}`: "failed; unit passed 1; " +
			"change failed (weakened)",
	} {
		p := newProject(t, gate+section, testbed.Files{"t/unit": "a"})
		p.Write(testbed.Files{"gatehouse.yaml": gate})
		rec := p.run(pipeline.Request{Base: "main"})
		p.expect(section, verdicts(rec)+strings.Join(rec.Warnings, " "), want)
	}
}

func TestAChangeThatIsNotJudged(t *testing.T) {
	p := newProject(t, guarded, guardedTests)
	p.expect("with no such base", verdicts(p.run(pipeline.Request{Base: "typo"})),
		"failed; unit passed 4; system passed 3; change failed (no_base)")
	p.expect("with no base at all", verdicts(p.run(pipeline.Request{})), "passed; unit passed 4; system passed 3")
	p.Write(testbed.Files{"src/value": "2"})
	p.expect("under --fail-fast", verdicts(p.run(pipeline.Request{Base: "main", FailFast: true})),
		"failed; unit failed (tests_failed) 4; system not_run (fail_fast) 0; change not_run (fail_fast)")
	p.expect("the steps under --fail-fast", strings.Join(p.ran, " "), ":t/unit")
}

func TestTheNotesAreCheckedByOneJob(t *testing.T) {
	p := newProject(t, "suites: {gates: [{name: unit, impl: t}]}\nreleases: {page: NEWS.md}",
		testbed.Files{"NEWS.md": "## 1.0.0\n\n- The first.\n"})
	p.Git("tag", "v1.0.0")
	p.Commit("next", nil)
	p.Git("tag", "v1.1.0")
	const want = "failed; unit passed 0; release-notes failed (notes)"
	p.expect("a full run", verdicts(p.run(pipeline.Request{})), want)
	p.expect("two shards", verdicts(p.merge(twoShards("")...)), want)
	p.expect("with no job for them", verdicts(p.merge(pipeline.Request{Gates: []string{"unit"}})),
		"not_run; unit passed 0; release-notes not_run (missing)")
}

func TestTheBaselineAndTheGuardAgree(t *testing.T) {
	p := newProject(t, guarded, guardedTests)
	baseline := p.run(pipeline.Request{Base: "main"})
	p.Write(testbed.Files{"t/unit": "cart.sums=1 cart.twin item.of(Item@4d5e6f)"})
	rec := p.run(pipeline.Request{Base: "main", Baseline: baseline})
	p.expect("the baseline", fmt.Sprint(rec.Baseline.Vanished), "[{unit cart.twin}]")
	p.expect("the guard", fmt.Sprint(weakenings(rec), rec.Change.Renamed),
		"[vanished unit cart.twin: cart.twin is the id of 2 tests on the base, and of only 1 now.] "+
			"[{{unit cart.adds} {unit cart.sums}}]")
	p.expect("the steps", strings.Join(p.ran, " "), ":t/unit :t/system/a :t/system/b")
}

func TestProve(t *testing.T) {
	for want, edits := range map[record.ProofOutcome]testbed.Files{
		record.Proved:         {"src/value": "2", "t/unit": "adds=2"},
		record.Inconclusive:   {"src/value": "2", "t/unit": "adds"},
		record.RedNow:         {"src/value": "2"},
		record.NothingToProve: {"t/unit": "adds"},
	} {
		p := newProject(t, guarded, testbed.Files{"t/unit": "adds=1"})
		p.Write(edits)
		req := pipeline.ProveRequest{Manifest: p.manifest(), Gates: []string{"unit"}, Base: "main"}
		if proof, err := pipeline.Prove(t.Context(), req, p.env()); err != nil || proof.Outcome != want {
			t.Errorf("got %+v and %v, want %s", proof, err, want)
		}
		if len(p.ran) > 0 && p.ran[0] != "prove:t/unit" {
			t.Errorf("it ran %q", p.ran)
		}
	}
}

func TestProveWhenAFolderBecameAFile(t *testing.T) {
	p := newProject(t, guarded, testbed.Files{"t/unit": "adds"})
	p.Remove("src/value")
	p.Git("switch", "main")
	p.Commit("a folder", testbed.Files{"src/value/main": "1"})
	p.Remove("src/value")
	p.Write(testbed.Files{"src/value": "2", "t/unit": "adds=2"})
	req := pipeline.ProveRequest{Manifest: p.manifest(), Gates: []string{"unit"}, Base: "main"}
	if proof, err := pipeline.Prove(t.Context(), req, p.env()); err != nil || proof.Outcome != record.Proved {
		t.Errorf("got %+v and %v", proof, err)
	}
}

func TestATestNamedLikeItsPartIsATest(t *testing.T) {
	p := newProject(t, guarded, testbed.Files{"t/unit": "a", "t/system/a": "t/system/a=0", "t/system/b": "b"})
	p.Remove("t/system/a")
	p.expect("a run", verdicts(p.run(pipeline.Request{Base: "main"})),
		"failed; unit passed 1; system passed 1; change failed (weakened)")
}

func weakenings(rec *record.Record) (all []string) {
	for _, w := range rec.Change.Weakened {
		all = append(all, fmt.Sprintf("%s %s %s: %s", w.Kind, w.Gate, w.ID, w.Message))
	}
	return all
}
