package pipeline_test

import (
	"fmt"
	"strconv"
	"strings"
	"testing"

	"github.com/gatehouse-ci/gatehouse/gates"
	"github.com/gatehouse-ci/gatehouse/internal/change"
	"github.com/gatehouse-ci/gatehouse/internal/pipeline"
	"github.com/gatehouse-ci/gatehouse/internal/record"
	"github.com/gatehouse-ci/gatehouse/internal/testbed"
	"github.com/gatehouse-ci/gatehouse/internal/testbed/fake"
)

const guardOn = "\nchange: {code: [src], tests: [t], guard: true}\n"

// runIn is a run in another world than the project's usual one.
func (p *project) runIn(env pipeline.Env, req pipeline.Request) *record.Record {
	p.t.Helper()
	rec, err := pipeline.Run(p.t.Context(), p.selection(req), env)
	if err != nil {
		p.t.Fatal(err)
	}
	return rec
}

func (p *project) expectMessage(rec *record.Record, want string) {
	p.t.Helper()
	row, _ := rec.RowOfKind(gates.KindChange)
	if said := fmt.Sprint(row.Message, row.Warnings, rec.Change.Review); !strings.Contains(said, want) {
		p.t.Errorf("the change says %q, want %q", said, want)
	}
}

func TestABaseThatGivesNoCounts(t *testing.T) {
	const red, green = "failed; unit passed 1; change failed (not_compared)", "passed; unit passed 1; change passed"
	for _, tc := range []struct{ file, message, want string }{
		{"t/unit", "", red},
		{"pytest.ini", "", red},
		{"t/unit", "Weakens-Gates: this mends the base", green},
		{"src/value", "", green},
	} {
		p := newProject(t, "suites: {gates: [{name: unit, impl: t/unit, results_from: out}]}"+guardOn,
			testbed.Files{"t/unit": "a"})
		p.Commit("change\n\n"+tc.message, testbed.Files{tc.file: "b"})
		env := p.env()
		env.Runners = fake.Runners(func(s fake.Step) int {
			if s.Dir.IsCopy() {
				return 2
			}
			return p.step(s)
		})
		rec := p.runIn(env, pipeline.Request{Base: "main"})
		p.expect(tc.file+" "+tc.message, verdicts(rec), tc.want)
		p.expectMessage(rec, "on the base, unit was failed (nonzero_exit)")
	}
}

func TestABaseWhoseManifestDoesNotLoad(t *testing.T) {
	const manifest = "suites: {gates: [{name: unit, impl: t/unit, results_from: out%s}]}" + guardOn
	p := newProject(t, fmt.Sprintf(manifest, ", typo: 1"), testbed.Files{"t/unit": "a"})
	p.Commit("mend", testbed.Files{"gatehouse.yaml": fmt.Sprintf(manifest, "")})
	rec := p.run(pipeline.Request{Base: "main"})
	p.expect("mended", verdicts(rec), "failed; unit passed 1; change failed (not_compared)")
	p.expectMessage(rec, "typo")
	p.Commit("why\n\nWeakens-Gates: the base did not load", nil)
	p.expect("accepted", verdicts(p.run(pipeline.Request{Base: "main"})), "passed; unit passed 1; change passed")
}

func TestTheBaseGetsTheIgnoredFilesThatAGateNames(t *testing.T) {
	for _, keys := range []string{
		"inputs: [src, t, vendor], command: {<<: *in, run: t/unit}",
		"command: {<<: *in, run: t/unit, mounts: ['vendor/lib:/lib:ro']}",
	} {
		p := newProject(t, "suites: {gates: [{name: unit, results_from: out, "+keys+"}]}"+guardOn,
			testbed.Files{"t/unit": "a b", ".gitignore": "out\nreports\nvendor\n"})
		p.Write(testbed.Files{"vendor/lib": "installed", "t/unit": "a"})
		env := p.env()
		env.Runners = fake.Runners(func(s fake.Step) int {
			if s.Read("vendor/lib") == "" {
				return 2
			}
			return p.step(s)
		})
		p.expect(keys, verdicts(p.runIn(env, pipeline.Request{Base: "main"})),
			"failed; unit passed 1; change failed (weakened)")
	}
}

func TestTheBaseMayBorrowABuildOfTheChange(t *testing.T) {
	const manifest = "suites: {gates: [{name: unit, inputs: [t, dist], results_from: out, " +
		"command: {<<: *in, run: %s}}]}"
	for file, want := range map[string]string{
		"dist/unit": "failed; unit passed 2; change failed (not_compared)",
		"t/unit":    "passed; unit passed 2; change passed",
	} {
		p := newProject(t, fmt.Sprintf(manifest, file)+guardOn,
			testbed.Files{"t/unit": "a", ".gitignore": "out\nreports\ndist\n"})
		p.Write(testbed.Files{"t/unit": "a b", "dist/unit": "a b"})
		p.expect(file, verdicts(p.run(pipeline.Request{Base: "main"})), want)
	}
}

func TestTestsInASubmodule(t *testing.T) {
	module := testbed.NewRepo(t)
	module.Commit("tests", testbed.Files{"unit": "a b"})
	const manifest = "suites: {gates: [{name: unit, impl: t/%s/unit, results_from: out}]}" + guardOn
	p := newProject(t, fmt.Sprintf(manifest, "one"), nil)
	p.Git("submodule", "add", module.Dir, "t/one")
	p.Commit("a submodule", nil)
	p.Write(testbed.Files{"t/one/unit": "a"})
	p.expect("edited", verdicts(p.run(pipeline.Request{Base: "HEAD"})),
		"failed; unit passed 1; change failed (weakened)")
	p.Git("mv", "t/one", "t/two")
	p.Write(testbed.Files{"gatehouse.yaml": fmt.Sprintf(manifest, "two")})
	rec := p.run(pipeline.Request{Base: "HEAD", NoReuse: true})
	p.expect("moved", verdicts(rec), "failed; unit passed 1; change failed (not_compared)")
	p.expectMessage(rec, "without the submodule t/one")
}

func TestTestsWhoseLFSContentTheCloneLacks(t *testing.T) {
	pointer := "version https://git-lfs.github.com/spec/v1\noid sha256:" + strings.Repeat("a", 64) + "\nsize 3\n"
	for file, want := range map[string]string{"t/data": "failed (not_compared)", "src/data": "passed"} {
		p := newProject(t, "suites: {gates: [{name: unit, impl: t/unit, results_from: out}]}"+guardOn,
			testbed.Files{"t/unit": "a", ".gitattributes": "data filter=lfs\n", file: pointer})
		p.Write(testbed.Files{file: "new content", "t/unit": "a b"})
		_, got, _ := strings.Cut(verdicts(p.run(pipeline.Request{Base: "main"})), "; change ")
		p.expect(file, got, want)
	}
}

func TestAnEntryThatIsDroppedWhileItsReportIsWritten(t *testing.T) {
	const manifest = "suites: {gates: [{name: lint, impl: lint, findings_from: [%s]}]}" + guardOn
	for written, want := range map[string]string{
		"out/a.xml out/b.xml": "failed; lint passed 0; change failed (weakened)",
		"out/a.xml":           "passed; lint passed 0; change passed",
	} {
		p := newProject(t, fmt.Sprintf(manifest, "out/a.xml, out/b.xml"), nil)
		p.Write(testbed.Files{"gatehouse.yaml": fmt.Sprintf(manifest, "out/a.xml")})
		env := p.env()
		env.Runners = fake.Runners(func(s fake.Step) int {
			for name := range strings.FieldsSeq(written) {
				s.Write(name, `<checkstyle version="8"></checkstyle>`)
			}
			return 0
		})
		p.expect(written, verdicts(p.runIn(env, pipeline.Request{Base: "main"})), want)
	}
}

func TestNoBaseInCI(t *testing.T) {
	const gatesPass = "; unit passed 4; system passed 3"
	p := newProject(t, guarded, guardedTests)
	in := func(event change.Event, base string) string {
		env := p.env()
		env.Event = event
		env.Event.CI = true
		return verdicts(p.runIn(env, pipeline.Request{Base: base}))
	}
	p.expect("the first commit", in(change.Event{}, ""), "passed"+gatesPass)
	p.Commit("second", nil)
	p.expect("a later commit", in(change.Event{}, ""), "failed"+gatesPass+"; change failed (no_base)")
	p.expect("a schedule", in(change.Event{Kind: change.NoChange}, ""), "passed"+gatesPass)
	p.expect("--base HEAD", in(change.Event{}, "HEAD"), "passed"+gatesPass+"; change passed")

	p.Repo = p.Clone("--depth=1")
	p.expect("the default branch", in(change.Event{}, ""), "failed"+gatesPass+"; change failed (no_base)")
	p.Git("remote", "remove", "origin")
	p.Git("symbolic-ref", "refs/remotes/origin/HEAD", "refs/remotes/origin/gone")
	p.expect("a shallow clone", in(change.Event{}, ""), "failed"+gatesPass+"; change failed (no_base)")
}

func TestACheckoutThatHoldsNothingOfThePullRequest(t *testing.T) {
	p := newProject(t, "suites: {gates: [{name: unit, impl: t/unit}]}", nil)
	base := p.Git("rev-parse", "HEAD")
	env := p.env()
	head := p.Commit("change", testbed.Files{"t/unit": "a"})
	env.Event = change.Event{Kind: change.PullRequest, Base: base, Target: base, Head: head}
	p.expect("its head", verdicts(p.runIn(env, pipeline.Request{})), "passed; unit passed 0")

	p.Git("switch", "main")
	rec := p.runIn(env, pipeline.Request{})
	p.expect("its base", fmt.Sprint(verdicts(rec), "; ", len(rec.Issues)), "failed; unit passed 0; 1")

	p.Write(testbed.Files{"src/value": "2"})
	p.expect("its base, with another edit", verdicts(p.runIn(env, pipeline.Request{})), "failed; unit passed 0")
	p.Commit("another branch", nil)
	p.expect("another branch", verdicts(p.runIn(env, pipeline.Request{})), "failed; unit passed 0")
	p.Git("checkout", "topic", "--", "t/unit")
	p.expect("with its files", verdicts(p.runIn(env, pipeline.Request{})), "passed; unit passed 0")

	other := newProject(t, "suites: {gates: [{name: other, impl: t/unit}]}", nil)
	other.expect("another repository", verdicts(other.runIn(env, pipeline.Request{})), "passed; other passed 0")
}

func TestFailedJudgesAChangeThatWasHeldBack(t *testing.T) {
	p := newProject(t, guarded, guardedTests)
	p.Write(testbed.Files{"src/value": "2", "t/system/a": "a.own"})
	last := p.run(pipeline.Request{Base: "main", FailFast: true})
	p.Write(testbed.Files{"src/value": "1"})
	names, err := pipeline.NotPassed(p.manifest(), last, nil, "")
	if err != nil || len(names) == 0 {
		t.Fatalf("after %s, it leaves %q to do: %v", verdicts(last), names, err)
	}
	last = p.run(pipeline.Request{Base: "main", Gates: names})
	p.expect("at last", verdicts(last), "failed; unit passed 4; system passed 2; change failed (weakened)")
}

func TestProveWhereTestsRunTheCodeAndCheckTooLittle(t *testing.T) {
	p := newProject(t, guarded, nil)
	p.Write(testbed.Files{"src/value": "2"})
	env := p.env()
	env.Runners = fake.Runners(func(s fake.Step) int {
		if _, err := strconv.Atoi(s.Read("src/value")); err != nil {
			return 2
		}
		s.Report("pass:is_a_number")
		return 0
	})
	req := pipeline.ProveRequest{Manifest: p.manifest(), Gates: []string{"unit"}, Base: "main"}
	if proof, err := pipeline.Prove(t.Context(), req, env); err != nil || proof.Outcome != record.Unproved {
		t.Errorf("got %+v and %v", proof, err)
	}
}

func TestProveWhereTheGateRunsOtherCode(t *testing.T) {
	p := newProject(t, "suites: {gates: [{name: lint, impl: lint}, "+
		"{name: unit, needs: lint, impl: t/unit, results_from: out}]}"+guardOn, testbed.Files{"t/unit": "adds=1"})
	p.Write(testbed.Files{"src/value": "2", "t/unit": "adds=2"})
	env := p.env()
	env.Runners = fake.Runners(func(s fake.Step) int {
		if s.Command.String() == "lint" { // which does notice a broken file
			return min(len(s.Read("src/value"))-1, 1)
		}
		s.Report("pass:adds") // of the user's own src/value, on whichever tree it runs
		return 0
	})
	req := pipeline.ProveRequest{Manifest: p.manifest(), Gates: []string{"unit"}, Base: "main"}
	proof, err := pipeline.Prove(t.Context(), req, env)
	if err != nil || proof.Outcome != record.Inconclusive || !strings.Contains(proof.Message, "src/value broken") {
		t.Errorf("got %+v and %v", proof, err)
	}
}
