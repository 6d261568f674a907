package gates

import (
	"fmt"
	"slices"

	"github.com/gatehouse-ci/gatehouse/gates/report"
	"github.com/gatehouse-ci/gatehouse/internal/evidence"
	"github.com/gatehouse-ci/gatehouse/internal/textfmt"
)

// Judge gives the verdict on reports that no runner vouches for, by what is in them alone.
// Without a test among them it is never a pass. reruns is as in [Gate].
func Judge(name string, files []report.File, reruns bool) Result {
	a := attempt{Found: evidence.Of(files, reruns)}
	for _, f := range files {
		a.Files = append(a.Files, File{Path: f.Path, Class: f.Class, Format: f.Format})
	}
	return judge(rules{Gate: Gate{Name: name}, filesOnly: true}, only(a))
}

// rules says what is asked of the attempts at a gate.
type rules struct {
	Gate
	change     Change
	part       bool // a part is not asked for a number of cases: its gate is
	filesOnly  bool // there is no runner, and so no exit code
	allowEdits bool
	// aftermath is as in facts, and is zero for a part.
	aftermath
}

// judge is the only way to a gate's verdict. It reads nothing but its arguments.
func judge(g rules, f facts) (r Result) {
	g.aftermath = f.aftermath
	if g.allowEdits {
		g.modified, g.unwatched = nil, ""
	}
	if f.Listed == nil {
		r = judgeAttempts(g, f.Attempts)
	} else {
		r = judgeSplit(g, f)
	}
	if g.modified != nil && r.Reason != ReasonModified {
		f.Warnings = append([]warning{{alsoModified, g.modified.Files}}, f.Warnings...)
	}
	for _, w := range f.Warnings {
		r.Warnings, r.Dirty = append(r.Warnings, w.sentences(g, r.Verdict)...), r.Dirty || w.makesDirty()
	}
	// An optional gate leaves the run green, though later gates see its edits.
	r.Dirty = r.Dirty || g.Optional && len(g.Inputs) == 0 && (g.modified != nil || g.unwatched != "")
	r.Modified, r.Patch = g.modified, f.patch
	r.Infrastructure = r.Infrastructure || r.Verdict != Passed && g.systemError
	r.Started, r.Seconds, r.Reused, r.Log, r.Artifacts = f.started, f.seconds, f.reused, f.log, f.artifacts
	return r
}

// tries is the attempts at a gate or a part taken together: the last, with the tests and files of all.
type tries struct {
	attempt
	// count is how many times the runner ran.
	count int
	// unproven and dropped are as in [report.Retry].
	unproven, dropped []string
}

func triesOf(attempts []attempt) (t tries) {
	for i, a := range attempts {
		if earlier, found := t.Found, &a.Found; i > 0 {
			found.Cases, t.unproven, t.dropped = report.Retry(earlier.Cases, found.Cases)
			found.Counts, found.Counted = report.Count(found.Cases), found.Counted || earlier.Counted
			found.Coverage = report.JoinCoverage(earlier.Coverage, found.Coverage)
			a.Files = slices.Concat(t.Files, a.Files)
		}
		if t.attempt = a; a.Role == RoleRunner && a.Outcome.Lacked == "" {
			t.count++
		}
	}
	return t
}

// worthRetrying reports whether an attempt ended in one of the two ways that another attempt could make good.
func (g rules) worthRetrying(a attempt) bool {
	if g.FailOn == FailOnChanged { // it is not known yet which findings are new
		g.FailOn = FailOnWarning
	}
	_, reason, _ := decide(g, tries{attempt: a})
	return reason == ReasonTestsFailed || reason == ReasonNonzeroExit
}

// judgeAttempts gives the result of a gate that is not split, or of one part.
func judgeAttempts(g rules, attempts []attempt) Result {
	t, r := triesOf(attempts), newResult(g.Gate)
	found, o := t.Found, t.Outcome
	verdict, reason, message := decide(g, t)
	r.Ruling = Ruling{
		Verdict: verdict, Reason: reason, Message: message + t.sentences(),
		Complete: !verdict.Above(Failed) && len(found.Broken)+len(found.Missing) == 0 && reason != ReasonNoBase,
		Evidence: evidenceOf(found), Counts: found.Counts, Attempts: t.count, Warnings: t.warnings(g, verdict),
		Infrastructure: t.SystemError || t.Overdue || reason == ReasonEngine || reason == ReasonInterrupted,
	}
	r.RunErrors, r.Files, r.Unread, r.LogErrors = found.RunErrors, t.Files, t.Unread, t.logErrors
	r.Findings, r.Coverage = findingsOf(found.Findings), found.Coverage
	if r.Findings != nil {
		r.Findings.FailOn = g.FailOn
	}
	if found.Cases != nil {
		r.Cases = found.Cases
	}
	for _, skipped := range found.Skipped {
		r.Ignored = append(r.Ignored, Ignored(skipped))
	}
	if t.Role == RoleRunner && o.Stopped == "" { // what a runner answers to being stopped is no exit code of its tests
		r.RC = o.RC
	}
	if t.Role == RoleRunner || !o.OnHost {
		r.Image, r.ImageName, r.Network, r.OnHost = o.Image, o.ImageName, o.Network, o.OnHost
	}
	reportsExplain := reason == ReasonTestsFailed || reason == ReasonNoBase || reason == ReasonOutputs ||
		reason == ReasonModified && o.succeeded() ||
		reason == ReasonFindings && found.Findings.ToolFailure == ""
	if verdict != Passed && !reportsExplain {
		r.LogTail = t.logTail
	}
	return r
}

func newResult(g Gate) Result {
	r := Result{Name: g.Name, Kind: KindGate, Optional: g.Optional, Cases: []report.Case{}}
	if g.Cell != nil {
		r.Matrix, r.MatrixGate, r.MatrixKeys = g.Cell.Values, g.Cell.Gate, g.Cell.Keys
	}
	return r
}

func evidenceOf(e evidence.Evidence) Evidence {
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
func decide(g rules, t tries) (Verdict, Reason, string) {
	o, hook := t.Outcome, t.Role != RoleRunner
	switch {
	case t.Hold.Skipped != "":
		return NotRun, ReasonSkipped, t.Hold.skipped(g.Name)
	case t.Hold.Needs != "":
		return NotRun, ReasonNeeds, fmt.Sprintf("It needs %s, which did not pass.", t.Hold.Needs)
	case t.Hold.Ended:
		return NotRun, ReasonInterrupted, "The run ended before it could start."
	case t.Hold.FirstRed != "":
		return NotRun, ReasonFailFast,
			fmt.Sprintf("It was not started, since %s was red and --fail-fast is set.", t.Hold.FirstRed)
	case t.Hold.Missing:
		return NotRun, ReasonMissing, "There is no result for it; look at the job that was to run it."

	case t.LacksBase:
		return Failed, ReasonNoBase, fmt.Sprintf("It takes GATEHOUSE_BASE, and there is no base: %s.", g.change.NoBase)
	case t.BadInputs != "":
		return SetupFailed, ReasonInputs, textfmt.Sentence("in its inputs, " + t.BadInputs)
	case t.BadList != "":
		return SetupFailed, ReasonDiscovery, fmt.Sprintf("Discovery %s, so no part was run.", t.BadList)
	case t.EmptyList:
		return Failed, ReasonNoTests, "Discovery found no part, so there was nothing to run; " +
			"check split's files, or that its discover prints the ids."

	case o.Lacked != "" && (!hook || o.Lacked != ReasonStart):
		return SetupFailed, o.Lacked, t.couldNotStart()
	case o.Stopped == ReasonInterrupted && t.Overdue:
		return Killed, ReasonTimeout,
			fmt.Sprintf("The whole run's deadline stopped the %s; raise --timeout if it needs longer.", t.Role)
	case o.Stopped == ReasonInterrupted:
		return Killed, ReasonInterrupted, fmt.Sprintf("The run was interrupted, and the %s was stopped.", t.Role)
	case hook && o.Stopped == ReasonEngine:
		return SetupFailed, ReasonEngine, t.lost()
	case hook && !o.succeeded() && o.DeadService != "":
		return SetupFailed, ReasonService, t.serviceDied()
	case t.Role == RolePrecondition && !o.succeeded():
		return NotRun, ReasonPrecondition, fmt.Sprintf("The precondition %s, so nothing was run.", t.ending())
	case t.Role == RolePreamble && !o.succeeded():
		return SetupFailed, ReasonPreamble,
			fmt.Sprintf("The preamble %s, so the gate's command was not run; fix that first.", t.ending())
	case t.Role == RoleDiscovery && !o.succeeded():
		return SetupFailed, ReasonDiscovery,
			fmt.Sprintf("Discovery %s, so its list is not trusted and no part was run.", t.ending())

	case o.Stopped == ReasonTimeout:
		return Killed, ReasonTimeout,
			fmt.Sprintf("The runner %s and was stopped; look for a hang, or raise timeout.", t.ending())
	case o.Stopped != "":
		return Killed, o.Stopped, t.lost()
	case o.OutOfMemory && !o.succeeded():
		return Killed, ReasonOutOfMemory,
			fmt.Sprintf("The runner %s; give it more with memory, or find what grows.", t.ending())
	case o.Signal != "" || usualSignal(o) != "" && !t.exitsWithFailures():
		return Killed, ReasonSignal, fmt.Sprintf("The runner %s, so its results are incomplete.", t.ending())

	case t.Marker != nil:
		return SetupFailed, ReasonMarker, t.setupFailed()
	case !o.succeeded() && o.DeadService != "":
		return SetupFailed, ReasonService, t.serviceDied()
	}
	return decideOnEvidence(g, t)
}

// decideOnEvidence goes on with the table, for a runner that ended by itself.
func decideOnEvidence(g rules, t tries) (Verdict, Reason, string) {
	e := t.Found
	findingsDecide := !g.filesOnly || !e.Counted
	switch {
	case len(e.Broken) > 0:
		return Failed, ReasonBadReport, t.brokenReport()
	case e.Counts.Failed+e.Counts.Errored > 0 || len(e.RunErrors) > 0:
		return Failed, ReasonTestsFailed, t.failures(g)
	case findingsDecide && e.Findings.ToolFailure != "":
		return Failed, ReasonFindings, textfmt.Sentence("the tool says that its own run failed, " +
			"so findings may be missing: " + textfmt.Line(e.Findings.ToolFailure, 300))
	case g.lacksBase() && g.change.BaseRequired:
		return Failed, ReasonNoBase, fmt.Sprintf("fail_on is changed, and there is no base: %s.", g.change.NoBase)
	case findingsDecide && slices.ContainsFunc(e.Findings.Items, g.FailOn.Forbids):
		return Failed, ReasonFindings, t.forbiddenFindings(g)
	case g.filesOnly && e.Counts.Total == 0:
		return Failed, ReasonNoTests, "There is no test in these files."
	case g.modified != nil && !g.exitIsClean(t.attempt): // many a formatter exits 1 to say so
		return Failed, ReasonModified, g.modified.sentence(" and " + t.ending())
	case !g.filesOnly && !g.exitIsClean(t.attempt):
		return Failed, ReasonNonzeroExit, t.nonzero(g)
	case len(e.Missing) > 0:
		return Failed, ReasonNoResults, t.noResults()
	case len(t.dropped) > 0:
		return Failed, ReasonTooFewTests, t.lacksEarlierTests()
	}
	return decideOnTotals(g, totals{
		evidenceOf(e), e.Counts, findingsOf(e.Findings), e.Coverage, g.newFindings(e.Findings.Items),
	})
}

// totals is what a gate amounts to, whether it ran whole or in parts.
type totals struct {
	evidence Evidence
	counts   report.Counts
	findings *Findings
	coverage *report.LineCoverage
	// findingsNote ends the sentence about the findings.
	findingsNote string
}

func (t totals) allSkipped() bool { return t.counts.Total > 0 && t.counts.Skipped == t.counts.Total }

// exitIsClean reports whether the runner exited 0, or 1 to say that it has printed findings.
func (g rules) exitIsClean(a attempt) bool {
	return a.Outcome.succeeded() || g.printsFindings() && a.Printed > 0 && a.Outcome.RC != nil && *a.Outcome.RC == 1
}

// exitsWithFailures reports whether the exit code is the number of failures in whole reports, as Mocha's is.
func (a attempt) exitsWithFailures() bool {
	return len(a.Found.Broken) == 0 && *a.Outcome.RC == a.Found.Counts.Failed+a.Found.Counts.Errored
}

// decideOnTotals ends the table, for a gate in which nothing failed.
func decideOnTotals(g rules, t totals) (Verdict, Reason, string) {
	switch {
	case !g.part && t.evidence == Counted && t.counts.Total == 0:
		return Failed, ReasonNoTests,
			"The runner wrote a report that holds no test; check its filters and where it looks for tests."
	case !g.part && !g.filesOnly && !g.MaySkipAll && t.allSkipped():
		return Failed, ReasonNoTests, fmt.Sprintf("Every test was skipped (%d), so nothing was tested; "+
			"fix what skips them, or allow that with min_tests: 0.", t.counts.Total)
	case !g.part && t.counts.Total-t.counts.Skipped < g.MinTests:
		return Failed, ReasonTooFewTests, t.tooFew(g.MinTests)
	case g.modified != nil:
		return Failed, ReasonModified, g.modified.sentence("")
	case g.unwatched != "":
		return Failed, ReasonNotCompared,
			textfmt.Sentence("it is not known whether the runner changed tracked files: " + g.unwatched)
	case g.uncompared != "":
		return Failed, ReasonNotCompared,
			textfmt.Sentence("it is not known which findings the base has: " + g.uncompared)
	case len(g.unmatchedOutputs) > 0:
		return Failed, ReasonNoResults, g.noOutputs()
	case g.badOutputs != "":
		return Failed, ReasonOutputs, textfmt.Sentence("in its outputs, " + g.badOutputs)
	case g.tooManyArtifacts != "":
		return Failed, ReasonArtifacts, fmt.Sprintf("Its artifacts are over the limit of %s, so they were not kept; "+
			"name fewer files in artifacts.", g.tooManyArtifacts)
	}
	return Passed, "", t.passed()
}
