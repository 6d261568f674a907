package gates

import (
	"strings"
	"testing"

	"github.com/gatehouse-ci/gatehouse/gates/report"
	"github.com/gatehouse-ci/gatehouse/internal/evidence"
	"github.com/gatehouse-ci/gatehouse/internal/testbed"
)

func counted(n report.Counts) evidence.Evidence {
	n.Total = n.Passed + n.Failed + n.Errored + n.Skipped
	return evidence.Evidence{Counted: true, Counts: n}
}

// withCases returns the evidence of tests, of which those that start with ! failed.
func withCases(ids ...string) evidence.Evidence {
	e := evidence.Evidence{Counted: true}
	for _, id := range ids {
		c := report.Case{ID: strings.TrimPrefix(id, "!"), State: report.Passed}
		if c.ID != id {
			c.State = report.AssertError
		}
		e.Cases = append(e.Cases, c)
	}
	e.Counts = report.Count(e.Cases)
	return e
}

func exited(rc int) Outcome { return Outcome{RC: &rc} }

func ran(o Outcome, e evidence.Evidence) attempt {
	return attempt{Role: RoleRunner, Outcome: o, Found: e}
}

// A tableRow is what the judge gave, and what it should have.
type tableRow struct {
	name     string
	got      Result
	want     string // verdict/reason
	complete bool
	says     string
}

var (
	green, red = counted(report.Counts{Passed: 2}), counted(report.Counts{Passed: 1, Failed: 1})
	skipped    = counted(report.Counts{Skipped: 1})
	nothing    = evidence.Evidence{}
	cutOff     = evidence.Evidence{Counted: true, Counts: red.Counts, Broken: []report.File{
		{Path: "r.xml", Class: report.Malformed, Problem: "ends early"},
	}}
	stage = new("seed")
)

func under(g rules, attempts ...attempt) Result {
	g.Name = "unit"
	return judge(g, facts{Attempts: attempts})
}

func of(attempts ...attempt) Result { return under(rules{}, attempts...) }

func runner(o Outcome, e evidence.Evidence) Result { return of(ran(o, e)) }

func step(role Role, o Outcome) Result { return of(attempt{Role: role, Outcome: o}) }

func marked(a attempt) Result {
	a.Marker = stage
	return of(a)
}

func atLeast(n int) rules { return rules{Gate: Gate{MinTests: n}} }

// Each row also holds the facts of a later one where it can, so that the order of the rows is tested too.
func rowsBeforeEvidence() []tableRow {
	overran := Outcome{Stopped: ReasonTimeout, RC: new(0)}
	return []tableRow{
		{"needs", of(attempt{Hold: Hold{Needs: "unit", Ended: true}}), "not_run/needs", false, "needs unit"},
		{"never began", of(attempt{Hold: Hold{Ended: true, FirstRed: "a"}}), "not_run/interrupted", false, ""},
		{"fail fast", of(attempt{Hold: Hold{FirstRed: "lint", Missing: true}}), "not_run/fail_fast", false, "lint"},
		{"no account", of(attempt{Hold: Hold{Missing: true}}), "not_run/missing", false, ""},
		{"no inputs", of(attempt{BadInputs: "src matches no file"}), "setup_failed/inputs", false, "src matches"},

		{"no engine", runner(Outcome{Lacked: ReasonEngine, Cause: "gone"}, nothing),
			"setup_failed/engine", false, "gone"},
		{"no image for a hook", step(RolePrecondition, Outcome{Lacked: ReasonImage}),
			"setup_failed/image", false, "precondition"},
		{"no network", runner(Outcome{Lacked: ReasonNetwork}, nothing), "setup_failed/network", false, ""},
		{"no service", step(RolePreamble, Outcome{Lacked: ReasonService}), "setup_failed/service", false, ""},
		{"cannot start", runner(Outcome{Lacked: ReasonStart}, nothing), "setup_failed/start", false, ""},
		{"hook loses engine", step(RolePrecondition, Outcome{Stopped: ReasonEngine}), "setup_failed/engine", false, ""},
		{"precondition fails", step(RolePrecondition, exited(139)), "not_run/precondition", false, ""},
		{"precondition overran", step(RolePrecondition, overran), "not_run/precondition", false, "deadline"},
		{"preamble fails", step(RolePreamble, exited(2)), "setup_failed/preamble", false, "exited 2"},
		{"preamble is missing", step(RolePreamble, Outcome{Lacked: ReasonStart, Cause: "no make"}),
			"setup_failed/preamble", false, "no make"},
		{"preamble marks", marked(attempt{Role: RolePreamble, Outcome: exited(0)}), "setup_failed/marker", false, ""},
		{"discovery fails", step(RoleDiscovery, exited(1)), "setup_failed/discovery", false, ""},
		{"discovery repeats", of(attempt{Role: RoleDiscovery, Outcome: exited(0), BadList: "listed a twice"}),
			"setup_failed/discovery", false, "twice"},
		{"no part", of(attempt{Role: RoleDiscovery, EmptyList: true}), "failed/no_tests", true, ""},

		{"timeout with rc 0", marked(ran(overran, green)), "killed/timeout", false, ""},
		{"interrupted", runner(Outcome{Stopped: ReasonInterrupted}, green), "killed/interrupted", false, ""},
		{"run is overdue", of(attempt{Role: RolePreamble, Outcome: Outcome{Stopped: ReasonInterrupted}, Overdue: true}),
			"killed/timeout", false, "--timeout"},
		{"lost", runner(Outcome{Stopped: ReasonEngine}, green), "killed/engine", false, ""},
		{"out of memory", runner(Outcome{OutOfMemory: true, RC: new(137)}, red), "killed/out_of_memory", false, ""},
		{"a known signal", runner(Outcome{Signal: "SIGABRT", OnHost: true}, red),
			"killed/signal", false, "ended by SIGABRT"},
		{"rc 129", runner(exited(129), green), "killed/signal", false, "usual sign of SIGHUP"},
		{"rc 159", runner(exited(159), green), "killed/signal", false, "usual sign of SIGSYS"},
		{"rc 128", runner(exited(128), green), "failed/nonzero_exit", true, ""},
		{"rc 160", runner(exited(160), green), "failed/nonzero_exit", true, ""},
		{"rc 139 on the host", runner(Outcome{RC: new(139), OnHost: true}, green), "failed/nonzero_exit", true, ""},
		{"marker with rc 0", marked(ran(exited(0), cutOff)), "setup_failed/marker", false, `"seed"`},
		{"failed, service too", runner(Outcome{RC: new(1), DeadService: "db"}, cutOff),
			"setup_failed/service", false, "db"},
	}
}

func rowsOnEvidence() []tableRow {
	var (
		absent   = evidence.Evidence{Missing: []evidence.Missing{{Source: "out"}}}
		runError = evidence.Evidence{
			Counted: true, Tally: report.Tally{RunErrors: []report.Issue{{Message: "no class"}}},
		}
		unknown = evidence.Evidence{Unknown: []string{"results.txt"}}
		cached  = evidence.Evidence{Counted: true, Counts: green.Counts, Cached: true}
		noCase  = counted(report.Counts{})
		finding = evidence.Evidence{Findings: evidence.Findings{
			Read: true, Items: []report.Finding{{Level: report.LevelError, File: "a", Placed: true}},
		}}
		crashed = evidence.Evidence{Findings: evidence.Findings{Read: true, ToolFailure: "no such rule"}}
	)
	changed := func(c Change) Result {
		return under(rules{Gate: Gate{FailOn: FailOnChanged}, change: c}, ran(exited(0), finding))
	}
	return []tableRow{
		{"cut off", runner(exited(1), cutOff), "failed/bad_report", false, "r.xml"},
		{"a failure, rc 0", runner(exited(0), red), "failed/tests_failed", true, "1 of 2 tests failed"},
		{"an error", runner(exited(1), counted(report.Counts{Errored: 1})), "failed/tests_failed", true, ""},
		{"a run error", runner(exited(0), runError), "failed/tests_failed", true, "no class"},
		{"the linter failed", runner(exited(0), crashed), "failed/findings", true, "no such rule"},
		{"the base was not reached", judge(rules{Gate: Gate{FailOn: FailOnChanged}}, facts{
			Attempts: []attempt{ran(exited(0), finding)}, aftermath: aftermath{uncompared: "no space left"},
		}), "failed/not_compared", true, "no space left"},
		{"a finding, rc 1", runner(exited(1), finding), "failed/findings", true, "1 error"},
		{"a base is required", changed(Change{NoBase: "shallow", BaseRequired: true}),
			"failed/no_base", false, "shallow"},
		{"rc 8, green report", runner(exited(8), green), "failed/nonzero_exit", true, "shows no failure"},
		{"rc 8, no report", runner(exited(8), absent), "failed/nonzero_exit", false, "unknown whether any test ran"},
		{"no exit code at all", runner(Outcome{}, green), "failed/nonzero_exit", true, "no exit code"},
		{"no evidence", under(atLeast(1), ran(exited(0), absent)), "failed/no_results", false, "in out"},
		{"a retry drops a test", of(ran(exited(1), withCases("!a", "b")), ran(exited(0), withCases("a"))),
			"failed/too_few_tests", true, "lacks 1 test"},
		{"no case", under(atLeast(1), ran(exited(0), noCase)), "failed/no_tests", true, ""},
		{"skips do not count", under(atLeast(2), ran(exited(0), counted(report.Counts{Passed: 1, Skipped: 5}))),
			"failed/too_few_tests", true, ""},
		{"uncounted, minimum", under(atLeast(1), ran(exited(0), unknown)), "failed/too_few_tests", true, ""},

		{"just enough", under(atLeast(2), ran(exited(0), green)), "passed/", true, "2 tests passed"},
		{"a linter", runner(exited(0), nothing), "passed/", true, "The command exited 0."},
		{"an old finding", changed(Change{Touches: func(string, int) bool { return false }}),
			"passed/", true, "no error or warning is new"},
		{"a pass on a retry", of(ran(exited(1), withCases("!a")), ran(exited(0), withCases("a"))),
			"passed/", true, "only on attempt 2"},
		{"an empty part", under(rules{Gate: Gate{MinTests: 3}, part: true}, ran(exited(0), noCase)),
			"passed/", true, ""},
		{"uncounted", runner(exited(0), unknown), "passed/", true, "set min_tests"},
		{"all skipped", runner(exited(0), skipped), "failed/no_tests", true, "min_tests: 0"},
		{"all skipped, and allowed", under(rules{Gate: Gate{MaySkipAll: true}}, ran(exited(0), skipped)),
			"passed/", true, "Every test was skipped"},
		{"all of a part skipped", under(rules{part: true}, ran(exited(0), skipped)), "passed/", true, ""},
		{"137 failures", runner(exited(137), counted(report.Counts{Failed: 137})), "failed/tests_failed", true, ""},
		{"137 and fewer failures", runner(exited(137), red), "killed/signal", false, "incomplete"},
		{"cached", runner(exited(0), cached), "passed/", true, "-count=1"},
		{"out of memory, rc 0", runner(Outcome{RC: new(0), OutOfMemory: true}, green),
			"passed/", true, "ran out of memory"},
		{"service died, rc 0", runner(Outcome{RC: new(0), DeadService: "db"}, green), "passed/", true, "db died"},
	}
}

func rowsOnAftermath() []tableRow {
	left := func(g rules, a attempt, after aftermath) Result {
		return judge(g, facts{Attempts: []attempt{a}, aftermath: after})
	}
	fine, edits := ran(exited(0), green), aftermath{modified: &Modified{Count: 1, Files: []string{"a.go"}}}
	inParts := judge(rules{}, facts{
		Listed: []string{"x"}, aftermath: edits,
		Parts: []partFacts{{ID: "x", Attempts: []attempt{ran(exited(0), withCases("a"))}}},
	})
	return []tableRow{
		{"skipped", of(attempt{Hold: Hold{Skipped: "e2e"}}), "not_run/skipped", false, "needs e2e"},
		{"no base to give", of(attempt{LacksBase: true}), "failed/no_base", false, "GATEHOUSE_BASE"},
		{"modified", left(rules{}, fine, edits), "failed/modified", true, "1 tracked file (a.go)"},
		{"modified, rc 1", left(rules{}, ran(exited(1), nothing), edits), "failed/modified", true, "and exited 1"},
		{"modified, and a failure", left(rules{}, ran(exited(1), red), edits),
			"failed/tests_failed", true, "also changed tracked files: a.go"},
		{"modified, where that is allowed", left(rules{allowEdits: true}, fine, edits), "passed/", true, ""},
		{"modified by parts, after a merge", Join(Gate{}, inParts), "failed/modified", true, "a.go"},
		{"not watched", left(rules{}, fine, aftermath{unwatched: "git failed"}),
			"failed/not_compared", true, "git failed"},
		{"no output", left(rules{}, fine, aftermath{unmatchedOutputs: []string{"dist"}}),
			"failed/no_results", true, "no file in dist"},
		{"a bad output", left(rules{}, fine, aftermath{badOutputs: "a is a pipe"}), "failed/outputs", true, "a pipe"},
		{"too many artifacts", left(rules{}, fine, aftermath{tooManyArtifacts: "1 GiB"}),
			"failed/artifacts", true, "over the limit of 1 GiB"},
	}
}

func rowsOnParts() []tableRow {
	part := func(id string, o Outcome, cases ...string) partFacts {
		return partFacts{ID: id, Attempts: []attempt{ran(o, withCases(cases...))}}
	}
	split := func(g rules, parts ...partFacts) Result {
		return judge(g, facts{Listed: []string{"x", "y"}, Parts: parts})
	}
	x, y := part("x", exited(0), "a"), part("y", exited(0), "b")
	return []tableRow{
		{"parts pass", split(atLeast(2), x, y), "passed/", true, "2 tests passed"},
		{"too few in all parts", split(atLeast(3), x, y), "failed/too_few_tests", true, "Only 2 tests"},
		{"a shard's parts are not all", split(atLeast(3), x), "passed/", true, "1 test passed"},
		{"the worst part", split(rules{}, part("x", exited(1), "!a"), part("y", exited(139))),
			"killed/signal", false, "2 of 2 parts did not pass, such as y"},
		{"the same tests", split(rules{}, part("x", exited(1), "!a"), part("y", exited(1), "!a")),
			"failed/bad_report", false, "ignored its part"},
		{"shards pass", Join(atLeast(2).Gate, split(rules{}, y), split(rules{}, x)), "passed/", true, "2 tests passed"},
		{"a part in no shard", Join(Gate{}, split(rules{}, x)), "not_run/missing", false, "such as y"},
		{"a shard with no parts", Join(Gate{}, split(rules{}, x), step(RolePreamble, exited(2))),
			"setup_failed/preamble", false, "exited 2"},
		{"masking made two ids equal", judge(rules{}, facts{
			Listed: []string{"***", "***"},
			Parts:  []partFacts{part("***", exited(1), "!a"), part("***", exited(0), "b")},
		}), "failed/tests_failed", true, "1 of 2 parts"},
	}
}

func rowsOnChecks() []tableRow {
	blind := Ruling{Verdict: Failed, Reason: ReasonNotCompared, Message: "No."}
	var (
		passed   = Ruling{Verdict: Passed, Message: "All is well.", Complete: true}
		waiting  = Ruling{Verdict: NotRun, Reason: ReasonNeeds, Message: "It waits."}
		short    = Ruling{Verdict: Failed, Reason: ReasonCoverage, Message: "Too little ran.", Complete: true}
		survived = Ruling{Verdict: Failed, Reason: ReasonMutants, Message: "None was killed.", Complete: true}
		weakened = Ruling{Verdict: Failed, Reason: ReasonWeakened, Message: "A test is gone.", Complete: true}
	)
	check := func(hold Hold, rulings ...Ruling) Result { return JudgeCheck("change", KindChange, hold, rulings...) }
	return []tableRow{
		{"mutants that survive", check(Hold{}, passed, survived), "failed/mutants", true, "None was killed"},
		{"a check that is held back", check(Hold{Ended: true}, passed), "not_run/interrupted", false, ""},
		{"a check with no ruling", check(Hold{}), "not_run/missing", false, ""},
		{"a failed rule comes first", check(Hold{}, waiting, weakened), "failed/weakened", false, "gone. It waits."},
		{"the first failed rule", check(Hold{}, passed, short, weakened), "failed/coverage", true, "ran. A test"},
		{"a rule that could not compare", check(Hold{}, passed, blind), "failed/not_compared", false, "No."},
		{"a rule that waits", check(Hold{}, passed, waiting), "not_run/needs", false, ""},
		{"every rule passes", check(Hold{}, passed, passed), "passed/", true, "All is well."},
	}
}

func TestVerdictTable(t *testing.T) {
	tested := map[string]bool{}
	for _, rows := range [][]tableRow{
		rowsBeforeEvidence(), rowsOnEvidence(), rowsOnAftermath(), rowsOnParts(), rowsOnChecks(),
	} {
		for _, row := range rows {
			r := row.got
			tested[string(r.Reason)] = true
			if got := string(r.Verdict) + "/" + string(r.Reason); got != row.want || r.Complete != row.complete {
				t.Errorf("%s: got %s, complete %t; want %s, %t", row.name, got, r.Complete, row.want, row.complete)
			}
			said := r.Message + strings.Join(r.Warnings, " ")
			if !strings.Contains(said, row.says) || !strings.HasSuffix(r.Message, ".") {
				t.Errorf("%s: it says %q, want a sentence with %q", row.name, said, row.says)
			}
		}
	}
	for _, reason := range testbed.Reasons(t, ".") {
		if !tested[reason] {
			t.Errorf("no row has the reason %s", reason)
		}
	}
}
