package gates

import (
	"strings"
	"testing"

	"github.com/gatehouse-ci/gatehouse/gates/report"
	"github.com/gatehouse-ci/gatehouse/internal/evidence"
)

// facts is one row's input to the judge.
type facts struct {
	attempt
	rules rules
}

func counted(n report.Counts) evidence.Evidence {
	n.Total = n.Passed + n.Failed + n.Errored + n.Skipped
	return evidence.Evidence{Counted: true, Counts: n}
}

func exited(rc int) Outcome { return Outcome{RC: &rc} }

// Each case also holds the facts of a later row where it can, so that the order of the rows is tested too.
func TestVerdictTable(t *testing.T) {
	var (
		green, red = counted(report.Counts{Passed: 2}), counted(report.Counts{Passed: 1, Failed: 1})
		cutOff     = evidence.Evidence{Counted: true, Counts: red.Counts, Broken: []report.File{{Path: "r.xml", Class: report.Malformed, Problem: "ends early"}}}
		absent     = evidence.Evidence{Missing: []evidence.Missing{{Source: "out"}}}
		runError   = evidence.Evidence{Counted: true, Tally: report.Tally{RunErrors: []report.Issue{{Message: "no class"}}}}
		unknown    = evidence.Evidence{Unknown: []string{"results.txt"}}
		cached     = evidence.Evidence{Counted: true, Counts: green.Counts, Cached: true}
		stage      = new("seed")
	)
	runner := func(o Outcome, h evidence.Evidence) facts {
		return facts{attempt{role: RoleRunner, outcome: o, found: h}, rulesOf(Gate{Name: "unit"})}
	}
	with := func(f facts, change func(*facts)) facts { change(&f); return f }
	marked := func(f *facts) { f.marker = stage }
	atLeast := func(n int) func(*facts) { return func(f *facts) { f.rules.MinTests = n } }

	for name, tc := range map[string]struct {
		facts    facts
		want     string // verdict/reason
		complete bool
		says     string
	}{
		"needs":       {facts{attempt: attempt{unmet: "unit", tooLate: true}}, "not_run/needs", false, "needs unit"},
		"never began": {facts{attempt: attempt{tooLate: true}}, "not_run/interrupted", false, ""},
		"no account":  {facts{attempt: attempt{missing: true}}, "not_run/missing", false, ""},

		"no engine":            {runner(Outcome{Lacked: ReasonEngine, Cause: "gone"}, evidence.Evidence{}), "setup_failed/engine", false, "gone"},
		"no image for a hook":  {facts{attempt: attempt{role: RolePrecondition, outcome: Outcome{Lacked: ReasonImage}}}, "setup_failed/image", false, "precondition"},
		"no network":           {runner(Outcome{Lacked: ReasonNetwork}, evidence.Evidence{}), "setup_failed/network", false, ""},
		"no service":           {facts{attempt: attempt{role: RolePreamble, outcome: Outcome{Lacked: ReasonService}}}, "setup_failed/service", false, ""},
		"cannot start":         {runner(Outcome{Lacked: ReasonStart}, evidence.Evidence{}), "setup_failed/start", false, ""},
		"hook loses engine":    {facts{attempt: attempt{role: RolePrecondition, outcome: Outcome{Stopped: ReasonEngine}}}, "setup_failed/engine", false, ""},
		"precondition fails":   {facts{attempt: attempt{role: RolePrecondition, outcome: exited(139)}}, "not_run/precondition", false, ""},
		"precondition overran": {facts{attempt: attempt{role: RolePrecondition, outcome: Outcome{Stopped: ReasonTimeout, RC: new(0)}}}, "not_run/precondition", false, "deadline"},
		"preamble fails":       {facts{attempt: attempt{role: RolePreamble, outcome: exited(2)}}, "setup_failed/preamble", false, "exited 2"},
		"preamble is missing":  {facts{attempt: attempt{role: RolePreamble, outcome: Outcome{Lacked: ReasonStart, Cause: "no make"}}}, "setup_failed/preamble", false, "no make"},
		"preamble marks":       {facts{attempt: attempt{role: RolePreamble, outcome: exited(0), marker: stage}}, "setup_failed/marker", false, ""},
		"discovery fails":      {facts{attempt: attempt{role: RoleDiscovery, outcome: exited(1)}}, "setup_failed/discovery", false, ""},
		"discovery repeats":    {facts{attempt: attempt{role: RoleDiscovery, outcome: exited(0), badList: "listed a twice"}}, "setup_failed/discovery", false, "twice"},

		"timeout with rc 0":   {with(runner(Outcome{Stopped: ReasonTimeout, RC: new(0)}, green), marked), "killed/timeout", false, ""},
		"interrupted":         {runner(Outcome{Stopped: ReasonInterrupted}, green), "killed/interrupted", false, ""},
		"run is overdue":      {facts{attempt: attempt{role: RolePreamble, outcome: Outcome{Stopped: ReasonInterrupted}, overdue: true}}, "killed/timeout", false, "--timeout"},
		"lost":                {runner(Outcome{Stopped: ReasonEngine}, green), "killed/engine", false, ""},
		"out of memory":       {runner(Outcome{OutOfMemory: true, RC: new(137)}, red), "killed/out_of_memory", false, ""},
		"a known signal":      {runner(Outcome{Signal: "SIGABRT", OnHost: true}, red), "killed/signal", false, "ended by SIGABRT"},
		"rc 129":              {runner(exited(129), green), "killed/signal", false, "usual sign of SIGHUP"},
		"rc 159":              {runner(exited(159), green), "killed/signal", false, "usual sign of SIGSYS"},
		"rc 128":              {runner(exited(128), green), "failed/nonzero_exit", true, ""},
		"rc 160":              {runner(exited(160), green), "failed/nonzero_exit", true, ""},
		"rc 139 on the host":  {runner(Outcome{RC: new(139), OnHost: true}, green), "failed/nonzero_exit", true, ""},
		"marker with rc 0":    {with(runner(exited(0), cutOff), marked), "setup_failed/marker", false, `"seed"`},
		"failed, service too": {runner(Outcome{RC: new(1), DeadService: "db"}, cutOff), "setup_failed/service", false, "db"},

		"cut off":             {runner(exited(1), cutOff), "failed/bad_report", false, "r.xml"},
		"a failure, rc 0":     {runner(exited(0), red), "failed/tests_failed", true, "1 of 2 tests failed"},
		"an error":            {runner(exited(1), counted(report.Counts{Errored: 1})), "failed/tests_failed", true, ""},
		"a run error":         {runner(exited(0), runError), "failed/tests_failed", true, "no class"},
		"rc 8, green report":  {runner(exited(8), green), "failed/nonzero_exit", true, "shows no failure"},
		"rc 8, no report":     {runner(exited(8), absent), "failed/nonzero_exit", false, "unknown whether any test ran"},
		"no exit code at all": {runner(Outcome{}, green), "failed/nonzero_exit", true, "no exit code"},
		"no evidence":         {with(runner(exited(0), absent), atLeast(1)), "failed/no_results", false, "in out"},
		"no case":             {with(runner(exited(0), counted(report.Counts{})), atLeast(1)), "failed/no_tests", true, ""},
		"no part":             {facts{attempt: attempt{role: RoleDiscovery, outcome: exited(0), emptyList: true}}, "failed/no_tests", true, ""},
		"skips do not count":  {with(runner(exited(0), counted(report.Counts{Passed: 1, Skipped: 5})), atLeast(2)), "failed/too_few_tests", true, ""},
		"uncounted, minimum":  {with(runner(exited(0), unknown), atLeast(1)), "failed/too_few_tests", true, ""},

		"just enough":         {with(runner(exited(0), green), atLeast(2)), "passed/", true, "2 tests passed"},
		"a linter":            {runner(exited(0), evidence.Evidence{}), "passed/", true, "no report was asked for"},
		"an empty part":       {with(runner(exited(0), counted(report.Counts{})), func(f *facts) { f.rules.part, f.rules.MinTests = true, 3 }), "passed/", true, ""},
		"uncounted":           {runner(exited(0), unknown), "passed/", true, "set min_tests"},
		"all skipped":         {runner(exited(0), counted(report.Counts{Skipped: 1})), "passed/", true, "Every test was skipped"},
		"cached":              {runner(exited(0), cached), "passed/", true, "-count=1"},
		"out of memory, rc 0": {runner(Outcome{RC: new(0), OutOfMemory: true}, green), "passed/", true, "ran out of memory"},
		"service died, rc 0":  {runner(Outcome{RC: new(0), DeadService: "db"}, green), "passed/", true, "db died"},
	} {
		t.Run(name, func(t *testing.T) {
			r := judge(tc.facts.rules, tc.facts.attempt)
			if got := string(r.Verdict) + "/" + string(r.Reason); got != tc.want || r.Complete != tc.complete {
				t.Errorf("got %s, complete %t; want %s, complete %t", got, r.Complete, tc.want, tc.complete)
			}
			if said := r.Message + strings.Join(r.Warnings, " "); !strings.Contains(said, tc.says) || !strings.HasSuffix(r.Message, ".") {
				t.Errorf("it says %q, want a sentence with %q", said, tc.says)
			}
		})
	}
}
