package gates

import (
	"fmt"
	"slices"

	"github.com/gatehouse-ci/gatehouse/gates/report"
	"github.com/gatehouse-ci/gatehouse/internal/evidence"
	"github.com/gatehouse-ci/gatehouse/internal/textfmt"
)

// Judge gives the verdict on reports that no runner vouches for, as if one had written them and exited 0.
// Without a test among them it is never a pass. reruns is as in [Gate].
func Judge(name string, files []report.File, reruns bool) Result {
	a := attempt{role: RoleRunner, found: evidence.Of(files, reruns)}
	for _, f := range files {
		a.files = append(a.files, File{Path: f.Path, Class: f.Class, Format: f.Format})
	}
	return judge(rules{Gate: Gate{Name: name}, filesOnly: true}, a)
}

// rules says what is asked of the attempts at a gate.
type rules struct {
	Gate
	change    Change
	part      bool // a part is not asked for a number of cases: its gate is
	filesOnly bool // there is no runner, and so no exit code
}

func rulesOf(g Gate) rules { return rules{Gate: g} }

// judge is the only way to a verdict. It reads nothing but its arguments.
func judge(g rules, a attempt) Result {
	r := newResult(g.Gate)
	a.found.Findings.Items = g.markChanged(a.found.Findings.Items)
	r.Verdict, r.Reason, r.Message = decide(g, a)
	r.Evidence, r.Counts = kindOf(a.found), a.found.Counts
	r.Complete = !r.Verdict.Above(Failed) && len(a.found.Broken) == 0 && len(a.found.Missing) == 0 && r.Reason != ReasonNoBase
	r.RunErrors, r.Files, r.Findings, r.Attempts = a.found.RunErrors, a.files, findingsOf(a.found.Findings), a.attempts
	r.Coverage = a.found.Coverage
	if a.found.Cases != nil {
		r.Cases = a.found.Cases
	}
	for _, skipped := range a.found.Skipped {
		r.Ignored = append(r.Ignored, Ignored(skipped))
	}

	o := a.outcome
	if a.role == RoleRunner && o.Stopped == "" { // what a runner answers to being stopped is no exit code of its tests
		r.RC = o.RC
	}
	if a.role == RoleRunner || !o.OnHost {
		r.Image, r.ImageName, r.Network, r.OnHost = o.Image, o.ImageName, o.Network, o.OnHost
	}
	if aside := a.found.Findings.Aside; len(aside) > 0 {
		r.Warnings = append(r.Warnings, fmt.Sprintf("There are errors in %s, which decide nothing among test reports; name the file in findings_from to make them count.",
			textfmt.List(aside, 3, ", ")))
	}
	if r.Verdict == Passed {
		r.Warnings = append(r.Warnings, warningsOnPass(g, a)...)
		r.Warnings = append(r.Warnings, g.unjudgedFindings(a.found.Findings.Items)...)
	} else if r.Reason != ReasonTestsFailed && r.Reason != ReasonNoBase && (r.Reason != ReasonFindings || a.found.Findings.ToolFailure != "") {
		r.LogTail = a.logTail
	}
	return r
}

func newResult(g Gate) Result {
	r := Result{Name: g.Name, Kind: KindGate, Cases: []report.Case{}, Ruling: Ruling{Evidence: NoEvidence, Warnings: []string{}}}
	if g.Cell != nil {
		r.Matrix, r.MatrixGate, r.MatrixKeys = g.Cell.Values, g.Cell.Gate, g.Cell.Keys
	}
	return r
}

func kindOf(e evidence.Evidence) Evidence {
	switch {
	case e.Counted:
		return Counted
	case e.Findings.Read:
		return Linted
	case len(e.Unknown) > 0:
		return Uncounted
	}
	return NoEvidence
}

// decide is the table of verdicts. The first row that matches decides.
func decide(g rules, a attempt) (Verdict, Reason, string) {
	o, hook := a.outcome, a.role != RoleRunner
	switch {
	case a.unmet != "":
		return NotRun, ReasonNeeds, fmt.Sprintf("It needs %s, which did not pass.", a.unmet)
	case a.tooLate:
		return NotRun, ReasonInterrupted, "The run ended before it could start."
	case a.firstRed != "":
		return NotRun, ReasonFailFast, fmt.Sprintf("It was not started, since %s was red and --fail-fast is set.", a.firstRed)
	case a.missing:
		return NotRun, ReasonMissing, "There is no result for it; look at the job that was to run it."

	case a.badInputs != "":
		return SetupFailed, ReasonInputs, textfmt.Sentence("in its inputs, " + a.badInputs)
	case o.Lacked != "" && (!hook || o.Lacked != ReasonStart):
		return SetupFailed, o.Lacked, a.couldNotStart()
	case o.Stopped == ReasonInterrupted && a.overdue:
		return Killed, ReasonTimeout, fmt.Sprintf("The whole run's deadline stopped the %s; raise --timeout if it needs longer.", a.role)
	case o.Stopped == ReasonInterrupted:
		return Killed, ReasonInterrupted, fmt.Sprintf("The run was interrupted, and the %s was stopped.", a.role)
	case hook && o.Stopped == ReasonEngine:
		return SetupFailed, ReasonEngine, a.lost()
	case hook && !o.succeeded() && o.DeadService != "":
		return SetupFailed, ReasonService, a.serviceDied()
	case a.role == RolePrecondition && !o.succeeded():
		return NotRun, ReasonPrecondition, fmt.Sprintf("The precondition %s, so nothing was run.", a.ending())
	case a.role == RolePreamble && !o.succeeded():
		return SetupFailed, ReasonPreamble, fmt.Sprintf("The preamble %s, so the gate's command was not run; fix that first.", a.ending())
	case a.role == RoleDiscovery && !o.succeeded():
		return SetupFailed, ReasonDiscovery, fmt.Sprintf("Discovery %s, so its list is not trusted and no part was run.", a.ending())
	case a.badList != "":
		return SetupFailed, ReasonDiscovery, fmt.Sprintf("Discovery %s, so no part was run.", a.badList)

	case o.Stopped == ReasonTimeout:
		return Killed, ReasonTimeout, fmt.Sprintf("The runner %s and was stopped; look for a hang, or raise timeout.", a.ending())
	case o.Stopped != "":
		return Killed, o.Stopped, a.lost()
	case o.OutOfMemory && !o.succeeded():
		return Killed, ReasonOutOfMemory, fmt.Sprintf("The runner %s; give it more with memory, or find what grows.", a.ending())
	case o.Signal != "" || usualSignal(o) != "":
		return Killed, ReasonSignal, fmt.Sprintf("The runner %s, so its results are incomplete.", a.ending())

	case a.marker != nil:
		return SetupFailed, ReasonMarker, a.setupFailed()
	case !o.succeeded() && o.DeadService != "":
		return SetupFailed, ReasonService, a.serviceDied()
	case a.emptyList:
		return Failed, ReasonNoTests, "Discovery found no part, so there was nothing to run; check split's files, or that its discover prints the ids."
	}
	return decideOnEvidence(g, a)
}

// decideOnEvidence is the rest of the table, for a runner that ended by itself.
func decideOnEvidence(g rules, a attempt) (Verdict, Reason, string) {
	e := a.found
	executed := e.Counts.Total - e.Counts.Skipped
	findingsDecide := !g.filesOnly || !e.Counted
	switch {
	case len(e.Broken) > 0:
		return Failed, ReasonBadReport, a.brokenReport()
	case e.Counts.Failed+e.Counts.Errored > 0 || len(e.RunErrors) > 0:
		return Failed, ReasonTestsFailed, a.failures(g)
	case findingsDecide && e.Findings.ToolFailure != "":
		return Failed, ReasonFindings, textfmt.Sentence("the tool says that its own run failed, so findings may be missing: " + textfmt.Line(e.Findings.ToolFailure, 300))
	case g.lacksBase() && g.change.BaseRequired:
		return Failed, ReasonNoBase, fmt.Sprintf("fail_on is changed, and there is no base: %s.", g.change.NoBase)
	case findingsDecide && slices.ContainsFunc(e.Findings.Items, g.forbids):
		return Failed, ReasonFindings, a.forbiddenFindings(g)
	case g.filesOnly && e.Counts.Total == 0:
		return Failed, ReasonNoTests, "There is no test in these files."
	case !g.filesOnly && !a.outcome.succeeded():
		return Failed, ReasonNonzeroExit, a.nonzero(g)
	case len(e.Missing) > 0:
		return Failed, ReasonNoResults, a.noResults()
	case len(a.dropped) > 0:
		return Failed, ReasonTooFewTests, fmt.Sprintf("The last attempt lacks %s of an earlier one (%s), so it does not stand for the gate; have a retry run every test.",
			textfmt.Count(len(a.dropped), "test"), textfmt.List(a.dropped, 3, ", "))
	case !g.part && e.Counted && e.Counts.Total == 0:
		return Failed, ReasonNoTests, "The runner wrote a report that holds no test; check its filters and where it looks for tests."
	case !g.part && executed < g.MinTests:
		return Failed, ReasonTooFewTests, a.tooFew(executed, g.MinTests)
	}
	return Passed, "", a.passed(g)
}
