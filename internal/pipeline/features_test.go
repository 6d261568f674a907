package pipeline_test

import "github.com/gatehouse-ci/gatehouse/gates"

// A feature is something that a manifest may have.
type feature string

const (
	inputs        feature = "inputs"
	matrix        feature = "matrix"
	split         feature = "split"
	retries       feature = "retries"
	needsLint     feature = "unit needs lint"
	needsUnit     feature = "system needs unit"
	built         feature = "unit tests the outputs of build"
	optional      feature = "system is optional"
	twoLinters    feature = "two findings files"
	failOnChanged feature = "fail_on changed"
	quietLinter   feature = "the linter's command hides its findings"
	failOnNever   feature = "fail_on never"
	minCoverage   feature = "min_coverage"
	mutate        feature = "mutate"
	guard         feature = "guard"
	noSection     feature = "no change section"
)

// features says what each feature writes in the manifest. A later one overrides an earlier.
var features = []struct {
	feature
	// oneIn is how rarely it is drawn.
	oneIn int
	write func(*draft)
}{
	{inputs, 2, func(d *draft) {
		for _, gate := range []keys{d.lint, d.unit, d.system} {
			gate["inputs"] = []string{"src", "t"}
		}
	}},
	{matrix, 3, func(d *draft) {
		d.unit["matrix"], d.unit["command"] = keys{"v": []int{1, 2}}, contained("test unit ${{ matrix.v }}")
	}},
	{minCoverage, 2, func(d *draft) { d.unit["coverage_from"], d.change["min_coverage"] = "out/unit/lcov.info", 100 }},
	{split, 2, func(d *draft) {
		d.unit["split"] = keys{"files": "t/unit/*"}
		delete(d.unit, "results_from")
		if d.unit["coverage_from"] != nil {
			d.unit["coverage_from"] = "lcov.info"
		}
	}},
	{retries, 2, func(d *draft) { d.unit["retries"], d.system["retries"] = 1, 1 }},
	{needsLint, 4, func(d *draft) { d.unit["needs"] = []string{"lint"} }},
	{needsUnit, 4, func(d *draft) { d.system["needs"] = "unit" }},
	{built, 2, func(d *draft) {
		d.build = keys{"name": "build", "command": contained("build"), "inputs": "src", "outputs": "out/built"}
		needs, _ := d.unit["needs"].([]string)
		d.unit["needs"], d.unit["inputs"], d.system["inputs"] = append(needs, "build"), "t", []string{"src", "t"}
	}},
	{optional, 4, func(d *draft) { d.system["optional"] = true }},
	{twoLinters, 2, func(d *draft) { d.lint["findings_from"] = []string{"out/lint/errors.xml", "out/lint/style.xml"} }},
	{failOnChanged, 2, func(d *draft) { d.lint["fail_on"] = "changed" }},
	{failOnNever, 6, func(d *draft) { d.lint["fail_on"] = "never" }},
	{quietLinter, 0, func(d *draft) { d.lint["command"] = contained("lint quietly") }},
	{mutate, 0, func(d *draft) { d.change["mutate"] = "5m" }},
	{guard, 2, func(d *draft) { d.change["guard"] = true }},
	{noSection, 0, func(d *draft) { d.change = nil }},
}

// An edit is one thing that a change does. It notes in the scenario what the docs say must come of it.
type edit struct {
	name string
	// given is what the base's manifest must have, and lack, for the edit to matter.
	given featureSet
	apply func(*scenario)
}

// edits are applied in this order. Those of the manifest come first, since what the others do depends on it.
var edits = []edit{
	loosening("retries are raised", retries, true),
	loosening("fail_on becomes never", failOnNever, true),
	loosening("a findings file is left unread", twoLinters, false),
	loosening("a gate becomes optional", optional, true),
	loosening("min_coverage is removed", minCoverage, false),
	loosening("the change section is removed", noSection, true),
	{"a finding is hidden by the command", featureSet{guard: true, failOnNever: false}, func(s *scenario) {
		s.now[quietLinter] = true
		s.addCode("smells")
	}},
	{"covered lines are added", divided(minCoverage), func(s *scenario) {
		s.addCode("runs in t/unit/a", "runs in t/unit/b")
	}},
	{"an uncovered line is added", featureSet{minCoverage: true, noSection: false}, func(s *scenario) {
		s.addCode("runs in no test")
		s.uncovered = true
	}},
	{"unchecked lines are added", featureSet{mutate: true, minCoverage: false, noSection: false}, func(s *scenario) {
		s.addCode("a = n > 1", "b = n > 2", "c = n > 3")
	}},
	{"a line is not formatted", featureSet{inputs: true}, func(s *scenario) {
		s.addCode("# ugly")
		s.failed["lint"] = gates.ReasonModified
	}},
	{"a finding is added", featureSet{failOnChanged: true, failOnNever: false}, func(s *scenario) {
		if s.addCode("smells"); !s.now[failOnNever] && !s.now[quietLinter] {
			s.failed["lint"] = gates.ReasonFindings
		}
	}},
	{"an old line gets a finding", featureSet{failOnChanged: true, failOnNever: false}, func(s *scenario) {
		if s.addCode("# spreads"); !s.now[failOnNever] && !s.now[quietLinter] {
			s.failed["lint"] = gates.ReasonFindings
		}
	}},
	{"a test breaks", nil, func(s *scenario) {
		s.addCode("# breaks " + s.target + ".a.one")
		s.failed[s.target] = gates.ReasonTestsFailed
	}},
	{"a broken test is emptied", featureSet{guard: true}, func(s *scenario) {
		s.addCode("# breaks " + s.target + ".d.one")
		s.files["t/"+s.target+"/d"] = "empty:" + s.target + ".d.one " + s.target + ".d.two"
		s.emptied = s.target + ".d.one"
	}},
	{"a test turns flaky", nil, func(s *scenario) {
		if s.addCode("# shakes " + s.target + ".a.two"); !s.now[retries] {
			s.failed[s.target] = gates.ReasonTestsFailed
		}
	}},
	{"a file of tests is deleted", divided(guard), func(s *scenario) {
		delete(s.files, "t/unit/c")
		s.lost = append(s.lost, "unit.c.one", "unit.c.two")
	}},
	{"a test is marked as skipped", featureSet{guard: true}, func(s *scenario) {
		s.files["t/"+s.target+"/b"] = s.target + ".b.one skip:" + s.target + ".b.two"
		s.lost = append(s.lost, s.target+".b.two")
	}},
	{"the code skips a test", featureSet{guard: true}, func(s *scenario) {
		s.addCode("# skips " + s.target + ".b.one")
		s.lost = append(s.lost, s.target+".b.one")
	}},
	{"a weakening is accepted", featureSet{guard: true}, func(s *scenario) {
		s.files["t/system/c"] = "system.c.one"
		s.lost, s.accepted = append(s.lost, "system.c.two"), true
	}},
}

// loosening returns the edit that turns a feature on or off, where the guard must notice that.
func loosening(name string, f feature, on bool) edit {
	return edit{name, featureSet{guard: true, f: !on}, func(s *scenario) { s.now[f], s.loosened = on, true }}
}

// divided returns a feature with what it takes for shards to divide the parts of unit between them.
func divided(f feature) featureSet {
	return featureSet{f: true, split: true, needsLint: false, needsUnit: false}
}
