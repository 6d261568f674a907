package gates

import (
	"fmt"
	"strings"

	"github.com/gatehouse-ci/gatehouse/gates/report"
	"github.com/gatehouse-ci/gatehouse/internal/render/textfmt"
)

// linuxSignals is indexed by signal number. Containers run Linux, whatever this program runs on.
var linuxSignals = strings.Fields(`- HUP INT QUIT ILL TRAP ABRT BUS FPE KILL USR1 SEGV USR2 PIPE ALRM TERM
	STKFLT CHLD CONT STOP TSTP TTIN TTOU URG XCPU XFSZ VTALRM PROF WINCH IO PWR SYS`)

// usualSignal names the signal that a container's exit code suggests.
// It is no proof: a segmentation fault and exit(139) look the same from outside.
func usualSignal(o Outcome) string {
	if o.OnHost || o.RC == nil || *o.RC <= 128 || *o.RC >= 128+len(linuxSignals) {
		return ""
	}
	return "SIG" + linuxSignals[*o.RC-128]
}

// ending says how the step ended, to follow its name.
func (a attempt) ending() string {
	switch o := a.outcome; {
	case o.Lacked != "":
		return "could not start (" + o.Cause + ")"
	case o.Stopped == ReasonTimeout:
		return "ran past its deadline of " + textfmt.Duration(a.timeout)
	case o.Signal != "":
		return "was ended by " + o.Signal
	case o.RC == nil:
		return "gave no exit code"
	case o.OutOfMemory:
		return fmt.Sprintf("ran out of memory and exited %d", *o.RC)
	case usualSignal(o) != "":
		return fmt.Sprintf("exited %d, the usual sign of %s", *o.RC, usualSignal(o))
	default:
		return fmt.Sprintf("exited %d", *o.RC)
	}
}

func (a attempt) couldNotStart() string {
	return textfmt.Sentence(fmt.Sprintf("the %s could not start: %s", a.role, a.outcome.Cause))
}

func (a attempt) lost() string {
	return textfmt.Sentence(fmt.Sprintf("the %s was lost before it ended: %s", a.role, a.outcome.Cause))
}

func (a attempt) serviceDied() string {
	return fmt.Sprintf("The service %s died, and the %s %s; the end of the service's log is in the gate's.",
		a.outcome.DeadService, a.role, a.ending())
}

func (a attempt) setupFailed() string {
	if *a.marker == "" {
		return fmt.Sprintf("The %s says that its setup failed, and names no stage.", a.role)
	}
	return fmt.Sprintf("The %s says that its setup failed, at the stage %q.", a.role, *a.marker)
}

func (a attempt) brokenReport() string {
	first, others := a.found.Broken[0], ""
	if n := len(a.found.Broken) - 1; n > 0 {
		others = fmt.Sprintf(", like %d more", n)
	}
	if first.Class != report.Malformed {
		return fmt.Sprintf("%s cannot be read (%s)%s, so a report may be missing; make it readable, or leave it out with a ! entry.", first.Path, first.Problem, others)
	}
	return fmt.Sprintf("The report %s is cut off or broken (%s)%s, so the results are unknown.", first.Path, first.Problem, others)
}

const whatRerunsHides = ", but if different tests have the same name, that would hide this failure"

func (a attempt) failures(g rules) string {
	e := a.found
	var text string
	if red := e.Counts.Failed + e.Counts.Errored; red > 0 {
		text = fmt.Sprintf("%d of %s failed", red, textfmt.Count(e.Counts.Total, "test"))
	} else {
		text = fmt.Sprintf("a report holds an error outside any test (%s)", textfmt.Line(e.RunErrors[0].Message, 200))
	}
	switch {
	case g.filesOnly && e.Repeated:
		text += " and passed later on; if the runner repeats failed tests, add --reruns" + whatRerunsHides
	case a.outcome.succeeded() && e.Repeated:
		text += " and passed later on; if this runner repeats failed tests, set reruns: true" + whatRerunsHides
	case a.outcome.succeeded():
		text += ", though the runner exited 0"
	}
	return textfmt.Sentence(text)
}

func (a attempt) nonzero() string {
	switch e := a.found; {
	case !e.Counted:
		return fmt.Sprintf("The runner %s with no report to count, so it is unknown whether any test ran; read its log.", a.ending())
	case e.Counts.Total == 0:
		return fmt.Sprintf("The runner %s, and its report holds no test; read its log.", a.ending())
	default:
		return fmt.Sprintf("The runner %s, though its report shows no failure; read its log.", a.ending())
	}
}

func (a attempt) noResults() string {
	places := make([]string, len(a.found.Missing))
	for i, m := range a.found.Missing {
		places[i] = m.Source
		if len(m.Skipped) > 0 {
			places[i] += " (" + textfmt.List(m.Skipped, 3, "; ") + ")"
		}
	}
	return fmt.Sprintf("The runner exited 0 but left no report in %s; have it write its report there.", strings.Join(places, " or in "))
}

func (a attempt) tooFew(executed, least int) string {
	if kindOf(a.found) == Uncounted {
		return fmt.Sprintf("No file is of a format that gatehouse can count, and min_tests is %d; have the runner write JUnit XML.", least)
	}
	skipped := ""
	if n := a.found.Counts.Skipped; n > 0 {
		skipped = fmt.Sprintf(" (%d skipped)", n)
	}
	return fmt.Sprintf("Only %s ran%s, and min_tests is %d; find the others, or lower it.", textfmt.Count(executed, "test"), skipped, least)
}

func (a attempt) passed() string {
	switch n := a.found.Counts; {
	case kindOf(a.found) == Uncounted:
		return "The runner exited 0 and wrote files that could not be counted."
	case !a.found.Counted:
		return "The command exited 0, and no report was asked for."
	case n.Skipped > 0:
		return fmt.Sprintf("%s passed, and %d skipped.", textfmt.Count(n.Passed, "test"), n.Skipped)
	default:
		return textfmt.Count(n.Passed, "test") + " passed."
	}
}
