package pipeline_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gatehouse-ci/gatehouse/gates"
	"github.com/gatehouse-ci/gatehouse/internal/manifest"
	"github.com/gatehouse-ci/gatehouse/internal/pipeline"
	"github.com/gatehouse-ci/gatehouse/internal/record"
	"github.com/gatehouse-ci/gatehouse/internal/testbed"
)

// The build drops the library's comments.
const buildAndTest = `
    - {name: build, inputs: lib, outputs: dist, command: {<<: *in, run: "mkdir dist; grep -v '#' lib/v >dist/v"}}
    - {name: unit, needs: build, inputs: [app, dist], results_from: out, command: {<<: *in, run: . app/t}}
`

var library = testbed.Files{"lib/v": "good\n", "app/t": "test ! -e dist/old; grep -q good dist/v; tests a b"}

func TestADependentGetsTheNewBuildAndNothingOfTheOld(t *testing.T) {
	p := newScripted(t, buildAndTest, library)
	p.Write(testbed.Files{"dist/v": "good\n", "dist/old": "yesterday's"})
	p.expect("a good library", verdicts(p.run(pipeline.Request{})), "passed; build passed 0; unit passed 2")
	p.Write(testbed.Files{"lib/v": "broken\n"})
	p.expect("a broken library", verdicts(p.run(pipeline.Request{})),
		"failed; build passed 0; unit failed (nonzero_exit) 0")
	p.expect("the user's own build", p.read("dist/v")+p.read("dist/old"), "good\nyesterday's")
}

func TestOutputsComeBackOnReuseAndAreInTheDependentsKey(t *testing.T) {
	p := newScripted(t, buildAndTest, library)
	for _, step := range []struct {
		edit testbed.Files
		ran  string
	}{
		{nil, ":mkdir :."},
		{testbed.Files{"README": "docs"}, ""},
		{testbed.Files{"lib/v": "# a comment\ngood\n"}, ":mkdir"},
		{testbed.Files{"app/more": ""}, ":."},
		{testbed.Files{"lib/v": "good, and more\n"}, ":mkdir :."},
	} {
		p.Write(step.edit)
		p.expect(fmt.Sprint(step.edit), verdicts(p.run(pipeline.Request{})), "passed; build passed 0; unit passed 2")
		p.expectRan(step.ran)
	}
}

func TestADamagedOrEvictedOutputIsAMissOfItsGate(t *testing.T) {
	p := newScripted(t, strings.Replace(buildAndTest, "mkdir dist;", "mkdir dist; echo marked >dist/mark;", 1), library)
	for _, spoil := range []func(file, content string) error{
		func(file, _ string) error { return os.Remove(file) },
		func(file, content string) error {
			return os.WriteFile(file, []byte(strings.ReplaceAll(content, "good\n", "evil\n")), 0o644)
		},
	} {
		p.run(pipeline.Request{})
		entries, _ := filepath.Glob(p.cache.Dir + "/passes/*/*.zip")
		for _, file := range entries {
			if content, _ := os.ReadFile(file); strings.Contains(string(content), "output/dist/mark") {
				if err := spoil(file, string(content)); err != nil {
					t.Fatal(err)
				}
			}
		}
		p.expect("the run", verdicts(p.run(pipeline.Request{})), "passed; build passed 0; unit passed 2")
		p.expectRan(":mkdir")
	}
}

func TestOutputsKeepTheirKindsAndReachIndirectDependents(t *testing.T) {
	p := newScripted(t, `
    - {name: build, inputs: lib, outputs: [dist, "!dist/*.tmp"], command: {<<: *in, run: . lib/build}}
    - {name: lint, needs: build, inputs: lib, command: {<<: *in, run: "echo spoilt >dist/tool"}}
    - {name: smoke, needs: lint, inputs: app, command: {<<: *in, run: . app/t}}
`, testbed.Files{
		"lib/build": `mkdir -p dist/empty; chmod 700 dist/empty; echo 'echo works' >dist/tool
			chmod 750 dist/tool; ln -s tool dist/link
			touch dist/a.tmp "$(printf 'dist/odd\n\377')" left-behind`,
		"app/t": `test "$(dist/link)" = works; test -L dist/link; test "$(stat -c %a dist/empty)" = 700; ls dist/odd*
			test "$(stat -c %a dist/tool)" = 750; test ! -e dist/a.tmp; test ! -e left-behind`,
	})
	for _, ran := range []string{":. :echo :.", ":."} {
		p.Write(testbed.Files{"app/new": ran})
		rec := p.run(pipeline.Request{})
		p.expect(p.read("tests/reports/logs/smoke.log"), string(*rec.Verdict), "passed")
		p.expectRan(ran)
	}
}

func TestOutputsThatCannotBeHandedOver(t *testing.T) {
	for name, c := range map[string]struct{ outputs, run, label, says string }{
		"no match":       {"[dist, gone]", "touch dist/a", "no_results", "no file in gone"},
		"only a folder":  {"dist", "mkdir dist/a", "no_results", "no file in dist"},
		"a link out":     {"dist", "ln -s ../../x dist/a", "outputs", "dist/a is a link to ../../x, outside"},
		"absolute":       {"dist", "ln -s /etc/passwd dist/a", "outputs", "outside the root"},
		"out by two":     {"dist", "ln -s .. dist/up; ln -s up/.. dist/a", "outputs", "dist/a is a link"},
		"behind a link":  {"to/passwd", "ln -s /etc to", "outputs", "to/passwd lies behind a link"},
		"a pipe":         {"dist", "mkfifo dist/a", "outputs", "dist/a is a pipe, socket or device"},
		"past the limit": {"dist", "truncate -s 11G dist/a", "outputs", "past the limit"},
	} {
		t.Run(name, func(t *testing.T) {
			p := newScripted(t, fmt.Sprintf(`
    - {name: build, inputs: src, outputs: %s, command: {<<: *in, run: "mkdir dist; %s"}}
    - {name: smoke, needs: build, inputs: src, command: {<<: *in, run: "true"}}
`, c.outputs, c.run), nil)
			rec := p.run(pipeline.Request{})
			p.expect("the run", verdicts(rec), "failed; build failed ("+c.label+") 0; smoke not_run (needs) 0")
			p.row(rec, "build", c.says)
		})
	}
}

func TestAGateInTheRootHandsOverOnlyWhatItWrote(t *testing.T) {
	p := newScripted(t, `
    - {name: build, outputs: dist, command: {<<: *in, run: "test -e skip || cp lib/v dist/"}}
    - {name: tidy, needs: build, command: {<<: *in, run: "echo spoilt >dist/v"}}
    - {name: unit, needs: tidy, inputs: app, results_from: out, command: {<<: *in, run: . app/t}}
`, library)
	p.Write(testbed.Files{"dist/old": "yesterday's"})
	rec := p.run(pipeline.Request{})
	p.expect("a build", verdicts(rec), "passed; build passed 0; tidy passed 0; unit passed 2")
	p.row(rec, "build", "did not write them: dist/old")
	p.Write(testbed.Files{"skip": "", "dist/v": "good\n"})
	rec = p.run(pipeline.Request{})
	p.expect("no build", p.row(rec, "build", "dist/old, dist/v").Label(), "failed (no_results)")
}

func TestAGeneratorHandsOverItsInputsBesideWhatItMade(t *testing.T) {
	p := newScripted(t, `
    - {name: generate, inputs: lib, outputs: lib, command: {<<: *in, run: "cp lib/v lib/made"}}
    - {name: smoke, needs: generate, inputs: app, command: {<<: *in, run: "cmp lib/v lib/made"}}
    - {name: format, needs: generate, inputs: lib, command: {<<: *in, run: "echo neat >lib/v"}}
    - {name: old, inputs: lib, outputs: lib/v, command: {<<: *in, run: "true"}}
`, library)
	p.expect("the run", verdicts(p.run(pipeline.Request{})),
		"failed; generate passed 0; smoke passed 0; format failed (modified) 0; old failed (no_results) 0")
	p.Git("apply", patchFile)
	p.expect("the patched file", p.read("lib/v"), "neat\n")
}

func TestTrackedInputsThatOutputsHideAreNamed(t *testing.T) {
	p := newScripted(t, `
    - {name: generate, inputs: lib, outputs: app, command: {<<: *in, run: "mkdir app; touch app/made"}}
    - {name: smoke, needs: generate, inputs: app, command: {<<: *in, run: "test ! -e app/t"}}
`, library)
	p.row(p.run(pipeline.Request{}), "smoke", "exited 0", "since they lie where it gets outputs: app/t.")
}

func TestAnIncrementalBuildWithDependentsInTheRootMayWriteNothing(t *testing.T) {
	p := newScripted(t, strings.NewReplacer("mkdir dist;", "exit;", "inputs: lib, ", "", "inputs: [app, dist], ", "").
		Replace(buildAndTest), library)
	p.Write(testbed.Files{"dist/v": "good\n"})
	p.expect("the run", verdicts(p.run(pipeline.Request{})), "passed; build passed 0; unit passed 2")
}

func TestOutputsOfAGateWithSecretsAreNotStored(t *testing.T) {
	p := newScripted(t, `
    - {name: fetch, inputs: lib, outputs: got, command: {<<: *in, secrets: [HOME], run: "echo $HOME | gzip >got"}}
    - {name: pack, needs: fetch, inputs: lib, outputs: pack, command: {<<: *in, run: "cp got pack"}}
    - {name: leak, inputs: lib, outputs: plain, command: {<<: *in, run: "printenv HOME >plain"}}
    - {name: smoke, needs: leak, inputs: app, command: {<<: *in, run: "grep -qx $HOME plain"}}
`, library)
	p.expect("the run", string(*p.run(pipeline.Request{}).Verdict), "passed")
	p.run(pipeline.Request{})
	p.expectRan(":echo :cp :printenv")
}

func TestTwoGatesThatMakeOneFileAreFoundOut(t *testing.T) {
	p := newScripted(t, `
    - {name: a, inputs: lib, outputs: "dist/*.x", command: {<<: *in, run: "mkdir dist; touch dist/v.x"}}
    - {name: b, inputs: lib, outputs: "dist/v.*", command: {<<: *in, run: "mkdir dist; touch dist/v.x"}}
    - {name: smoke, needs: [a, b], inputs: app, command: {<<: *in, run: "true"}}
`, library)
	row := p.row(p.run(pipeline.Request{}), "smoke", "a and b both made dist/v.x")
	p.expect("smoke", row.Label(), "setup_failed (inputs)")
}

func TestAnOldBuildAmongTheInputsIsRefused(t *testing.T) {
	for name, takes := range map[string]string{
		"ignored":   "inputs: [app, dist], command: {<<: *in",
		"mounted":   "inputs: app, command: {<<: *in, mounts: 'dist:/d'",
		"untracked": "inputs: ., command: {<<: *in",
	} {
		t.Run(name, func(t *testing.T) {
			p := newScripted(t, `
    - {name: build, inputs: lib, artifacts: dist/v, command: {<<: *in, run: "mkdir dist; cp lib/v dist"}}
    - {name: smoke, needs: build, `+takes+`, run: "true"}}
`, library)
			p.Write(testbed.Files{"dist/v": "good\n"})
			if name == "untracked" {
				p.Remove(".git/info/exclude")
			}
			row := p.row(p.run(pipeline.Request{}), "smoke", "dist/v would come from the working tree")
			p.expect("smoke", row.Label(), "setup_failed (inputs)")
		})
	}
}

func TestNeedsThatCannotWorkDoNotLoad(t *testing.T) {
	const in = `command: {<<: *in, run: x}`
	for list, want := range map[string]string{
		"{name: a, inputs: s, outputs: d, %s}, {name: b, needs: a, inputs: s, %[1]s}, {name: c, needs: b, %[1]s}"://
		"a, which this gate needs directly or through another, makes its outputs in a copy",
		"{name: a, outputs: d, %s}, {name: b, outputs: d/x, %[1]s}, {name: c, needs: [a, b], %[1]s}"://
		"a and b both have the output d/x",
		"{name: a, matrix: {v: [1, 2]}, timeout: '${{ matrix.v }}m', outputs: d, %s}, {name: c, needs: a, %[1]s}"://
		"a-1 and a-2 both have the output d",
		"{name: a, inputs: s, artifacts: d, %s}, {name: b, needs: a, inputs: [s, d/x], %[1]s}"://
		"d/x would come from the working tree",
		"{name: a, inputs: s, artifacts: 'd/*.whl', %s}, {name: b, needs: a, inputs: d, %[1]s}"://
		"lists it only in artifacts",
		"{name: a, optional: true, %s}, {name: b, needs: a, %[1]s}":                                 "a is optional",
		"{name: a, inputs: s, artifacts: 's/*.log', %s}, {name: b, needs: a, inputs: s, %[1]s}":     "",
		"{name: a, outputs: d/x, %s}, {name: b, needs: a, outputs: [d, '!d/x'], %[1]s}":             "",
		"{name: a, outputs: d, %s}, {name: b, outputs: d, %[1]s}, {name: c, needs: b, %[1]s}":       "",
		"{name: a, optional: true, %s}, {name: b, needs: a, optional: true, outputs: d, %[1]s}":     "",
		"{name: a, inputs: s, artifacts: d, outputs: d, %s}, {name: b, needs: a, inputs: d, %[1]s}": "",
	} {
		file := filepath.Join(t.TempDir(), "gatehouse.yaml")
		text := inContainer + "suites: {gates: [" + fmt.Sprintf(list, in) + "]}"
		if err := os.WriteFile(file, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
		_, err := manifest.Load(file, manifest.Options{})
		if (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%s gave %v, want %q", list, err, want)
		}
	}
}

func TestDependentsOfABuildAreApartInJobs(t *testing.T) {
	p := newScripted(t, `
    - {name: lint, inputs: lib, command: {<<: *in, run: "true"}}
    - name: build
      needs: lint
      inputs: lib
      outputs: dist
      command: {<<: *in, run: "mkdir dist; cp lib/v dist/a; cp lib/v dist/b; test ! -e $ROOT/.git/breaks"}
    - {name: smoke, needs: build, inputs: app, command: {<<: *in, run: "test -e dist/a"}}
    - {name: unit, needs: build, inputs: app, split: {files: dist}, command: {<<: *in, run: tests $PART}}
`, library)
	jobs := p.selection(pipeline.Request{}).Matrix
	p.expect("the matrix", strings.Join(jobs, ", "), "lint build smoke, lint build unit")
	const whole = "passed; lint passed 0; build passed 0; smoke passed 0; unit passed 2"
	p.expect("shards", verdicts(p.merge(twoShards("")...)), whole)

	p.run(pipeline.Request{Gates: []string{"smoke"}})
	dirs := []string{p.takeReports()}
	p.Write(testbed.Files{".git/breaks": ""})
	p.run(pipeline.Request{Gates: []string{"unit"}, NoReuse: true})
	p.expect("a build that fails in one job", verdicts(p.mergeFolders(append(dirs, p.takeReports()))),
		"failed; lint passed 0; build failed (nonzero_exit) 0; smoke passed 0; unit not_run (needs) 0")
}

func TestEachCellGetsItsOwnCellsOutputs(t *testing.T) {
	p := newScripted(t, `
    - name: build
      matrix: {v: [1, 2]}
      inputs: lib
      outputs: dist
      command: {<<: *in, run: "mkdir dist; echo ${{ matrix.v }} >dist/v"}
    - name: smoke
      matrix: {v: [1, 2]}
      needs: build-${{ matrix.v }}
      inputs: app
      command: {<<: *in, run: "grep -x ${{ matrix.v }} dist/v"}
`, library)
	p.expect("the run", string(*p.run(pipeline.Request{Jobs: 4}).Verdict), "passed")
}

func TestAnInputThatAnEarlierGateMakesInTheRootIsFound(t *testing.T) {
	p := newScripted(t, `
    - {name: first, inputs: app, command: {<<: *in, run: "true"}}
    - {name: make, command: {<<: *in, run: "mkdir dist; touch dist/a app/new"}}
    - {name: smoke, needs: make, inputs: [app, dist], command: {<<: *in, run: "ls dist/a app/new"}}
`, library)
	p.expect("the run", verdicts(p.run(pipeline.Request{})), "passed; first passed 0; make passed 0; smoke passed 0")
}

func TestTheBaseAndProveBuildTheirOwnOutputs(t *testing.T) {
	p := newScripted(t, buildAndTest+"change: {code: [lib], tests: [app], guard: true}\n", testbed.Files{
		"lib/v": "a b\n", "app/t": "tests $(cat dist/v)",
	})
	p.Write(testbed.Files{"dist/v": "a\n", "lib/v": "a\n"})
	rec := p.run(fullRun)
	p.expect("the change", p.row(rec, record.ChangeRow, "1 test vanished").Label(), "failed (weakened)")
	p.expectRan(":mkdir :. base:mkdir base:.")

	p.Write(testbed.Files{"app/t": `tests a; grep -qx a dist/v || sed -i 's|/>|><failure/></testcase>|' out/*`})
	proof, err := pipeline.Prove(t.Context(), pipeline.ProveRequest{Manifest: p.manifest(), Base: "main"}, p.env())
	if err != nil || proof.Outcome != record.Proved {
		t.Errorf("prove gave %+v, %v", proof, err)
	}
}

func TestNoGateInTheRootSeesTheOutputsOfACopy(t *testing.T) {
	const walk = `{command: {<<: *in, run: "! find . -path '*/dist/v' | grep ."}, name: `
	p := newScripted(t, buildAndTest+`
    - `+walk+`after}
    - {name: again, inputs: lib, outputs: dist, command: {<<: *in, run: "mkdir dist; cp lib/v dist"}}
    - `+walk+`between}
    - {name: smoke, needs: again, inputs: app, command: {<<: *in, run: "test -e dist/v"}}
`, library)
	for _, row := range p.run(pipeline.Request{}).Gates {
		if row.Verdict != gates.Passed {
			t.Error(row.Name, row.Message, row.LogTail)
		}
	}
}
