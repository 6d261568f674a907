package gates

import (
	"fmt"
	"time"

	"github.com/gatehouse-ci/gatehouse/gates/report"
	"github.com/gatehouse-ci/gatehouse/internal/render/textfmt"
)

// facts is all that a verdict may rest on.
type facts struct {
	unmet   string // a needed gate that did not pass
	unbegun bool   // the run ended before the gate's turn
	missing bool   // no share of a merge accounts for it

	// The last step that ran: the runner, or the hook that barred its way.
	role    Role
	timeout time.Duration
	outcome Outcome
	marker  *string // the first line of the setup marker, if the step wrote one
	wiped   bool    // the step deleted the marker's folder
	overdue bool    // it was the whole run's deadline that ended the context

	badList   string // what is wrong with the list of parts
	emptyList bool

	found    harvest
	part     bool // a part is not asked for a number of cases: its gate is
	minTests int
}

// decide is the table of verdicts. The first row that matches decides.
func decide(f facts) (Verdict, Reason, string) {
	o, hook := f.outcome, f.role != RoleRunner
	switch {
	case f.unmet != "":
		return NotRun, ReasonNeeds, fmt.Sprintf("It needs %s, which did not pass.", f.unmet)
	case f.unbegun:
		return NotRun, ReasonInterrupted, "The run ended before its turn came."
	case f.missing:
		return NotRun, ReasonMissing, "No share accounts for it; look at the job that was to run it."

	case o.Lacked != "" && (!hook || o.Lacked != ReasonStart):
		return SetupFailed, o.Lacked, f.lacked()
	case o.Stopped == ReasonInterrupted && f.overdue:
		return Killed, ReasonTimeout, fmt.Sprintf("The whole run's deadline stopped the %s; raise --timeout if it needs longer.", f.role)
	case o.Stopped == ReasonInterrupted:
		return Killed, ReasonInterrupted, fmt.Sprintf("The run was interrupted, and the %s was stopped.", f.role)
	case hook && o.Stopped == ReasonEngine:
		return SetupFailed, ReasonEngine, f.lost()
	case hook && !o.succeeded() && o.DeadService != "":
		return SetupFailed, ReasonService, f.serviceDied()
	case f.role == RolePrecondition && !o.succeeded():
		return NotRun, ReasonPrecondition, fmt.Sprintf("The precondition %s, so nothing was run.", f.ending())
	case f.role == RolePreamble && !o.succeeded():
		return SetupFailed, ReasonPreamble, fmt.Sprintf("The preamble %s, so no test was run; mend that first.", f.ending())
	case f.role == RoleDiscovery && !o.succeeded():
		return SetupFailed, ReasonDiscovery, fmt.Sprintf("Discovery %s, so its list is not trusted and no part was run.", f.ending())
	case f.badList != "":
		return SetupFailed, ReasonDiscovery, fmt.Sprintf("Discovery %s, so no part was run.", f.badList)

	case o.Stopped == ReasonTimeout:
		return Killed, ReasonTimeout, fmt.Sprintf("The runner %s and was stopped; look for a hang, or raise timeout.", f.ending())
	case o.Stopped != "":
		return Killed, o.Stopped, f.lost()
	case o.OutOfMemory && !o.succeeded():
		return Killed, ReasonOutOfMemory, fmt.Sprintf("The runner %s; give it more with memory, or find what grows.", f.ending())
	case o.Signal != "" || usualSignal(o) != "":
		return Killed, ReasonSignal, fmt.Sprintf("The runner %s, so its results are not whole.", f.ending())

	case f.marker != nil:
		return SetupFailed, ReasonMarker, f.claimed()
	case !o.succeeded() && o.DeadService != "":
		return SetupFailed, ReasonService, f.serviceDied()
	case f.emptyList:
		return Failed, ReasonNoTests, "Discovery found no part, so there was nothing to run; check split's files, or that its discover prints the ids."
	}
	return weigh(f)
}

// weigh is the rest of the table, for a runner that ended by itself.
func weigh(f facts) (Verdict, Reason, string) {
	h := f.found
	executed := h.counts.Total - h.counts.Skipped
	switch {
	case len(h.broken) > 0:
		return Failed, ReasonBadReport, f.brokenReport()
	case h.counts.Failed+h.counts.Errored > 0 || len(h.RunErrors) > 0:
		return Failed, ReasonTestsFailed, f.failures()
	case !f.outcome.succeeded():
		return Failed, ReasonNonzeroExit, f.nonzero()
	case len(h.gaps) > 0:
		return Failed, ReasonNoResults, f.noResults()
	case !f.part && h.evidence == Counted && h.counts.Total == 0:
		return Failed, ReasonNoTests, "The runner wrote a report that holds no test; check its filters and where it looks for tests."
	case !f.part && executed < f.minTests:
		return Failed, ReasonTooFewTests, f.tooFew(executed)
	}
	return Passed, "", f.passed()
}

// rule gives the verdict on the facts, with its grounds.
func rule(f facts) Ruling {
	r := Ruling{Evidence: NoEvidence, Warnings: []string{}}
	r.Verdict, r.Reason, r.Message = decide(f)
	if f.role == RoleRunner {
		r.RC = f.outcome.RC
	}
	if f.found.evidence != "" {
		r.Evidence, r.Counts = f.found.evidence, f.found.counts
	}
	r.Complete = !r.Verdict.Above(Failed) && len(f.found.broken) == 0 && len(f.found.gaps) == 0
	if r.Verdict == Passed {
		r.Warnings = append(r.Warnings, doubts(f)...)
	}
	return r
}

// doubts lists what a reader should know before trusting a pass.
func doubts(f facts) []string {
	var list []string
	if f.found.evidence == Uncounted {
		list = append(list, "The files are of no format that gatehouse can count, so it is unknown whether any test ran; "+
			"have the runner write JUnit XML, and set min_tests to insist on it.")
	}
	if !f.part && allSkipped(f.found.counts) {
		list = append(list, "Every test was skipped; set min_tests to make that red.")
	}
	if f.found.cached {
		list = append(list, "Some results are marked (cached), so those tests did not run this time; pass -count=1 to go test.")
	}
	if hollow := f.found.hollow; len(hollow) > 0 {
		list = append(list, fmt.Sprintf("Nothing was written into %s, so tests may be missing from the count.", textfmt.List(hollow, 3, ", ")))
	}
	if f.wiped {
		list = append(list, "The runner deleted the reports folder, as git clean does, so it could write no setup marker "+
			"and earlier gates' files are gone; have it spare that folder.")
	}
	if f.outcome.OutOfMemory {
		list = append(list, "A process in the container ran out of memory, though the runner exited 0.")
	}
	if f.outcome.DeadService != "" {
		list = append(list, textfmt.Sentence("the service "+f.outcome.DeadService+" died, though the runner exited 0"))
	}
	return list
}

func allSkipped(n report.Counts) bool { return n.Total > 0 && n.Skipped == n.Total }
