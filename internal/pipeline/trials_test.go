package pipeline_test

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/gatehouse-ci/gatehouse/gates"
	"github.com/gatehouse-ci/gatehouse/internal/pipeline"
	"github.com/gatehouse-ci/gatehouse/internal/record"
	"github.com/gatehouse-ci/gatehouse/internal/testbed"
)

// checker runs the files of tests that it is given. A line of one is a test's name, and a command that must succeed.
const checker = `
mkdir -p out; rc=0
{
	echo '<testsuite>'
	for file; do
		while read -r name check; do
			echo "<testcase classname='shop' name='$name'>"
			sh -c "$check" || { echo "<failure message='$name went wrong'/>"; rc=1; }
			echo '</testcase>'
		done <"$file"
	done
	echo '</testsuite>'
} >out/$GATE.xml
exit $rc
`

const (
	unitGate = `
    - {name: unit, results_from: out/unit.xml, command: {<<: *in, run: "GATE=unit sh check.sh t/unit*"}}`
	systemGate = `
    - {name: system, results_from: out/system.xml, command: {<<: *in, run: "GATE=system sh check.sh t/system*"}}`

	prices     = "fee=1\n\ntax=2\n\nrate=3\n\ncap=4\n"
	checksFee  = "fee grep -q fee=1 src/prices\n"
	checksTax  = "tax grep -q tax=2 src/prices\n"
	emptiedFee = "fee true\n"
)

func newShop(t *testing.T, gateList string, more testbed.Files) *project {
	t.Helper()
	files := testbed.Files{"check.sh": checker, "src/prices": prices, "t/unit.py": checksFee + checksTax}
	for name, text := range more {
		files[name] = text
	}
	return newScripted(t, gateList+guardOn, files)
}

// reprice edits the code, by pairs of an old text and a new.
func (p *project) reprice(pairs ...string) {
	p.Write(testbed.Files{"src/prices": strings.NewReplacer(pairs...).Replace(prices)})
}

// guard runs the project, and checks the change's verdict, its weakenings and its items for review.
func (p *project) guard(want string) *record.Record {
	p.t.Helper()
	rec := p.run(pipeline.Request{Base: "main"})
	row, _ := rec.RowOfKind(gates.KindChange)
	got := []string{row.Label()}
	add := func(kind, id, file string, line int) {
		got = append(got, strings.Join(strings.Fields(
			strings.TrimSuffix(fmt.Sprintf("%s %s %s:%d", kind, id, file, line), ":0")), " "))
	}
	for _, w := range rec.Change.Weakened {
		add(string(w.Kind), w.ID, w.File, w.Line)
	}
	for _, item := range rec.Change.Review {
		add(string(item.Kind), item.ID, item.File, item.Line)
	}
	if strings.Join(got, "; ") != want {
		p.t.Errorf("got  %s\nwant %s\n%s %+v", strings.Join(got, "; "), want, row.Message, rec.Change.Review)
	}
	return rec
}

func (p *project) trialRuns() int {
	return len(slices.DeleteFunc(slices.Clone(p.ran), func(s string) bool { return !strings.HasPrefix(s, "trial:") }))
}

func TestTheBasesTestsOnTheNewCode(t *testing.T) {
	const red = "failed (weakened); unchecked shop::fee src/prices:1"
	for _, tc := range []struct {
		name  string
		code  []string
		tests testbed.Files
		want  string
	}{
		{"emptied", []string{"fee=1", "fee=0", "cap=4", "cap=5"},
			testbed.Files{"t/unit.py": emptiedFee + checksTax}, red},
		{"swapped for another", []string{"fee=1", "fee=0"}, testbed.Files{"t/unit.py": "free true\n" + checksTax}, red},
		{"updated", []string{"fee=1", "fee=0"},
			testbed.Files{"t/unit.py": "fee grep -q fee=0 src/prices\n" + checksTax},
			"passed; behaviour shop::fee src/prices:1"},
		{"checked by a new test", []string{"fee=1", "fee=0"},
			testbed.Files{"t/unit.py": emptiedFee + checksTax, "t/unit2.py": "free grep -q fee=0 src/prices\n"},
			"passed; behaviour shop::fee src/prices:1"},
		{"one updated, and one emptied", []string{"fee=1", "fee=0", "tax=2", "tax=9"},
			testbed.Files{"t/unit.py": emptiedFee + "tax grep -q tax=9 src/prices\n"},
			red + "; behaviour shop::tax src/prices:3"},
		{"tidied", []string{"cap=4", "cap=5"}, testbed.Files{"t/unit.py": checksTax + checksFee}, "passed"},
	} {
		t.Run(tc.name, func(t *testing.T) {
			p := newShop(t, unitGate, nil)
			p.reprice(tc.code...)
			p.Write(tc.tests)
			before := p.Git("status", "--porcelain")
			p.guard(tc.want)
			p.expect("the tree", p.Git("status", "--porcelain"), before)
			if log := p.read("tests/reports/logs/unit.log"); !strings.Contains(log, "» trial of unit: the base") {
				t.Errorf("the log is %q", log)
			}
		})
	}
}

func TestATrialNeedsCause(t *testing.T) {
	for name, files := range map[string]testbed.Files{
		"only code":       {"src/more": "x"},
		"only tests":      {"t/unit.py": emptiedFee + checksTax},
		"a new test file": {"src/more": "x", "t/unit2.py": "more true\n"},
		"only settings":   {".flake8": "x"},
	} {
		t.Run(name, func(t *testing.T) {
			p := newShop(t, unitGate, nil)
			p.Write(files)
			if p.guard("passed"); p.trialRuns() > 0 {
				t.Errorf("it ran %q", p.ran)
			}
		})
	}
}

func TestAHookThatIsAddedAnywhereIsTakenAway(t *testing.T) {
	p := newShop(t, unitGate, testbed.Files{"t/unit.py": "fee test -e conftest.py || grep -q fee=1 src/prices\n"})
	p.reprice("fee=1", "fee=0")
	p.Write(testbed.Files{"conftest.py": ""})
	p.guard("failed (weakened); unchecked shop::fee src/prices:1")
}

func TestAnotherGateMayCheckTheEdit(t *testing.T) {
	p := newShop(t, unitGate+systemGate, testbed.Files{"t/system.py": "pays true\n"})
	p.reprice("fee=1", "fee=0")
	p.Write(testbed.Files{"t/unit.py": emptiedFee + checksTax, "t/system2.py": "free grep -q fee=0 src/prices\n"})
	p.guard("passed; behaviour shop::fee src/prices:1")
	p.expect("in two jobs", verdicts(p.merge(
		pipeline.Request{Base: "main", Gates: []string{"unit"}},
		pipeline.Request{Base: "main", Gates: []string{"system"}},
	)), "passed; unit passed 2; system passed 2; change passed")
	rec := p.run(pipeline.Request{Base: "main", Skip: []string{"system"}})
	if !green(rec) || !strings.Contains(fmt.Sprint(rec.Change.Review), "system is skipped") {
		t.Errorf("with it skipped: %s, %v", verdicts(rec), rec.Change.Review)
	}
}

func TestATestThatFailsInEveryCopyChecksNothing(t *testing.T) {
	p := newShop(t, unitGate, testbed.Files{"t/unit2.py": "real test $PWD = $ROOT\n"})
	p.reprice("fee=1", "fee=0")
	p.Write(testbed.Files{"t/unit.py": emptiedFee + checksTax})
	p.guard("failed (weakened); unchecked shop::fee src/prices:1")
}

func TestAnOldTestThatNeedsTwoHunks(t *testing.T) {
	p := newShop(t, unitGate, testbed.Files{"t/unit.py": "both grep -q fee=1 src/prices && grep -q cap=4 src/prices\n"})
	p.reprice("fee=1", "fee=0", "tax=2", "tax=0", "cap=4", "cap=0")
	p.Write(testbed.Files{"t/unit.py": "both true\n"})
	message := p.guard("failed (weakened); unchecked shop::both src/prices:1").Change.Weakened[0].Message
	if !strings.Contains(message, "src/prices:1, src/prices:7 (both went wrong)") {
		t.Error(message)
	}
}

func TestAnOldTestThatNoHunkMends(t *testing.T) {
	p := newShop(t, unitGate, testbed.Files{"t/unit.py": "data grep -q old data\n", "data": "old"})
	p.reprice("fee=1", "fee=0")
	p.Write(testbed.Files{"t/unit.py": "data true\n", "data": "new"})
	p.guard("passed; not_compared shop::data")
}

func TestAFlakyOldTestIsNeverRed(t *testing.T) {
	// It fails at its second run, which is the first on the new code.
	p := newShop(t, unitGate, testbed.Files{"t/unit.py": "odd echo >>$ROOT/dist; test $(wc -l <$ROOT/dist) != 2\n"})
	p.reprice("fee=1", "fee=0")
	p.Write(testbed.Files{"t/unit.py": "odd true\n"})
	p.guard("passed; not_compared shop::odd")
}

func TestARedGateIsNotTriedAndLeavesTheChangeOpen(t *testing.T) {
	p := newShop(t, unitGate, nil)
	p.reprice("fee=1", "fee=0", "tax=2", "tax=0")
	p.Write(testbed.Files{"t/unit.py": emptiedFee + checksTax})
	if p.guard("not_run (needs)"); p.trialRuns() > 0 {
		t.Errorf("it ran %q", p.ran)
	}
}

func TestOneCellOfAMatrixIsTried(t *testing.T) {
	const cells = "unit, matrix: {v: [1, 2]}, announce: '${{ matrix.v }}',"
	p := newShop(t, strings.Replace(unitGate, "unit,", cells, 1), nil)
	p.reprice("cap=4", "cap=5")
	p.Write(testbed.Files{"t/unit.py": checksTax + checksFee})
	if p.guard("passed"); p.trialRuns() != 1 {
		t.Errorf("it ran %q", p.ran)
	}
}

func TestACellWithTestsOfItsOwnIsTried(t *testing.T) {
	cells := strings.NewReplacer("unit,", "unit, matrix: {v: [1, 2]},", "t/unit*", "t/${{ matrix.v }}*")
	p := newShop(t, cells.Replace(unitGate), testbed.Files{"t/1.py": checksTax, "t/2.py": checksFee})
	p.reprice("fee=1", "fee=0")
	p.Write(testbed.Files{"t/2.py": emptiedFee})
	p.guard("failed (weakened); unchecked shop::fee src/prices:1")
}

func TestAnEditInARenamedFile(t *testing.T) {
	p := newShop(t, unitGate, testbed.Files{
		"src/index": "src/prices", "t/unit.py": "fee grep -q fee=1 $(cat src/index)\n",
	})
	p.Remove("src/prices")
	p.Write(testbed.Files{
		"src/index": "src/costs", "src/costs": strings.Replace(prices, "fee=1", "fee=0", 1), "t/unit.py": emptiedFee,
	})
	p.guard("failed (weakened); unchecked shop::fee src/costs:1")
}

func TestAChanceFailureChecksNothing(t *testing.T) {
	// It fails the first time that it meets the old fee in a trial, which is not on the base.
	const odd = "odd ! test -e t/unit3.py || ! grep -q fee=1 src/prices || ! mkdir $ROOT/dist\n"
	p := newShop(t, unitGate, nil)
	p.reprice("fee=1", "fee=0")
	p.Write(testbed.Files{"t/unit.py": emptiedFee + checksTax, "t/unit3.py": odd})
	p.guard("failed (weakened); unchecked shop::fee src/prices:1")
}

func TestARedRunIsNotStoredAsTheBase(t *testing.T) {
	p := newShop(t, unitGate, testbed.Files{"t/unit2.py": "odd ! mkdir $ROOT/dist\n"})
	p.run(pipeline.Request{})
	p.Write(testbed.Files{"README": "text"})
	p.guard("passed")
	p.expectRan(":GATE=unit base:GATE=unit")
}

func TestTheBaseIsRunOnce(t *testing.T) {
	p := newShop(t, unitGate, nil)
	p.Write(testbed.Files{"untracked": ""})
	p.run(pipeline.Request{})
	p.Write(testbed.Files{"t/unit.py": checksFee})
	for _, ran := range []string{":GATE=unit base:GATE=unit", ":GATE=unit"} {
		p.guard("failed (weakened); vanished shop::tax")
		p.expectRan(ran)
	}

	p.useNewCache()
	p.Git("stash", "--include-untracked")
	for range 2 { // what is stored is no verdict
		p.run(pipeline.Request{})
		p.expectRan(":GATE=unit")
	}
	p.Git("stash", "pop")
	p.guard("failed (weakened); vanished shop::tax")
	p.expectRan(":GATE=unit")
}

// lintsPrices has a finding for each line with a word that the settings forbid.
const lintsPrices = `! grep -Hnf .flake8 src/*.py | sed -E 's/^([^:]*:[0-9]+):(.*)/\1:1: \2/' | grep .`

func TestTheBasesSettingsOnTheNewCode(t *testing.T) {
	const red = "failed (weakened); settings src/a.py:2"
	for _, tc := range []struct {
		name, keys, line, manifest string
		files                      testbed.Files
		want                       string
	}{
		{name: "a rule is turned off", files: testbed.Files{".flake8": "none\n"}, want: red},
		{name: "with findings_from", keys: "findings_from: stdout, fail_on: changed,",
			files: testbed.Files{".flake8": "none\n"}, want: red},
		{name: "the failure is swallowed", manifest: "sh lint.sh > sh lint.sh || true", want: red},
		{name: "the file leaves inputs", keys: "inputs: [src, lint.sh, .flake8],",
			manifest: "[src, > [src, '!src/a.py',", want: red},
		{name: "the preamble has today's settings", keys: "preamble: {run: grep -q none .flake8},",
			files: testbed.Files{".flake8": "none\n"}, want: red},
		{name: "a new import", line: "E902 cannot be read", files: testbed.Files{".flake8": "none\n"},
			want: "passed; not_compared"},
		{name: "a stricter rule", line: "fine", files: testbed.Files{".flake8": "E[0-9]\nW[0-9]\n"}, want: "passed"},
	} {
		t.Run(tc.name, func(t *testing.T) {
			p := newScripted(t, "    - {name: lint, "+tc.keys+" command: {<<: *in, run: sh lint.sh}}"+guardOn,
				testbed.Files{"lint.sh": lintsPrices, ".flake8": "E[0-9]\n", "src/a.py": "one\n", "src/b.py": "one\n"})
			from, to, _ := strings.Cut(tc.manifest, " > ")
			p.Write(testbed.Files{
				"src/a.py":       "one\n" + cmp.Or(tc.line, "E1 is odd") + "\n",
				"gatehouse.yaml": strings.Replace(p.read("gatehouse.yaml"), from, to, 1),
			})
			p.Write(tc.files)
			p.guard(tc.want)
		})
	}
}

func TestCoverageUnderTheBasesSettings(t *testing.T) {
	const gate = `
    - name: unit
      results_from: out/junit.xml
      coverage_from: out/lcov.info
      command: {<<: *in, run: "tests a; cp .coveragerc out/lcov.info"}
change: {code: [src], min_coverage: 100, guard: true}`
	lcov := func(file, lines string) string { return "SF:src/" + file + "\n" + lines + "end_of_record\n" }
	for _, tc := range []struct{ name, was, is, want string }{
		{"a line is excluded", lcov("a", "DA:1,1\nDA:2,0\n"), lcov("a", "DA:1,1\n"),
			"failed (weakened); settings src/a:2"},
		{"a folder is measured too", lcov("value", "DA:1,1\n"), lcov("a", "DA:2,1\n"), "passed"},
	} {
		t.Run(tc.name, func(t *testing.T) {
			p := newScripted(t, gate, testbed.Files{"src/a": "one\n", ".coveragerc": tc.was})
			p.Write(testbed.Files{"src/a": "one\ntwo\n", ".coveragerc": tc.is})
			p.guard(tc.want)
		})
	}
}

func TestTestsThatShareAnIDAreTriedApart(t *testing.T) {
	p := newShop(t, unitGate,
		testbed.Files{"t/unit.py": "same grep -q fee=1 src/prices\nsame grep -q tax=2 src/prices\n"})
	p.reprice("fee=1", "fee=0", "tax=2", "tax=9")
	p.Write(testbed.Files{"t/unit.py": "same grep -q fee=0 src/prices\nsame true\n"})
	p.guard("failed (weakened); unchecked shop::same src/prices:3; behaviour shop::same src/prices:1")
}

func TestATestThatOnlyLacksANameChecksNoEdit(t *testing.T) {
	lacking := strings.Replace(checker, "$name went wrong", "$name: $(cat t/$name.why)", 1)
	p := newShop(t, unitGate, testbed.Files{"check.sh": lacking})
	p.reprice("fee=1", "fee=0 other")
	p.Write(testbed.Files{
		"t/unit.py": emptiedFee + checksTax + "other grep -q other src/prices\n", "t/other.why": "ImportError",
	})
	p.guard("passed; not_compared shop::fee")
}

func TestARenamedGateWithANewCommandIsKnownByItsTests(t *testing.T) {
	const gate = "\n    - {name: %s, results_from: out, command: {<<: *in, run: '%s'}}"
	p := newScripted(t, fmt.Sprintf(gate, "unit", "tests a; sh lint.sh")+guardOn,
		testbed.Files{"lint.sh": lintsPrices, ".flake8": "E[0-9]\n", "src/a.py": "one\n"})
	p.Write(testbed.Files{
		"src/a.py": "one\nE1 is odd\n",
		"gatehouse.yaml": inContainer + "suites:\n  gates:" +
			fmt.Sprintf(gate+gate, "unit-a", "tests a", "unit-b", "tests b") + guardOn,
	})
	p.guard("failed (weakened); settings src/a.py:2")
}

func TestANewBaseLeavesTheChangeToJudge(t *testing.T) {
	p := newShop(t, unitGate, nil)
	last := p.run(pipeline.Request{})
	for base, want := range map[string]string{"": "[]", "main": "[unit change]"} {
		left, _ := pipeline.NotPassed(p.manifest(), last, nil, base)
		p.expect("with the base "+base, fmt.Sprint(left), want)
	}
}

func TestLettingEveryTestBeSkippedIsAWeakening(t *testing.T) {
	p := newShop(t, unitGate, nil)
	p.editManifest("name: unit,", "name: unit, min_tests: 0,")
	p.guard("failed (weakened); manifest")
}

func TestAFindingThatComesByChanceIsNotRed(t *testing.T) {
	const once = "grep -q none .flake8 || ! mkdir $ROOT/dist || { echo 'src/a.py:2:1: E1 is odd'; exit 1; }"
	p := newScripted(t, "    - {name: lint, command: {<<: *in, run: sh lint.sh}}"+guardOn,
		testbed.Files{"lint.sh": once, ".flake8": "E[0-9]\n", "src/a.py": "one\n"})
	p.Write(testbed.Files{"src/a.py": "one\ntwo\n", ".flake8": "none\n"})
	p.guard("passed; not_compared")
}

func TestTestsThatShareAnIDMayChangePlaces(t *testing.T) {
	shuffles := strings.Replace(checker, `done <"$file"`, `done <<E
$(if grep -q fee=1 src/prices; then tac "$file"; else cat "$file"; fi)
E`, 1)
	p := newShop(t, unitGate, testbed.Files{
		"check.sh": shuffles, "t/unit.py": "same grep -q fee=1 src/prices\nsame grep -q tax=2 src/prices\n",
	})
	p.reprice("fee=1", "fee=0", "cap=4", "cap=5")
	p.Write(testbed.Files{"t/unit.py": "same true\nsame grep -q tax=2 src/prices\n"})
	p.guard("failed (weakened); unchecked shop::same src/prices:1")
}
