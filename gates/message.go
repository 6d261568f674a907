package gates

import (
	"fmt"
	"strings"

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
func (f facts) ending() string {
	switch o := f.outcome; {
	case o.Lacked != "":
		return "could not start (" + o.Cause + ")"
	case o.Stopped == ReasonTimeout:
		return "ran past its deadline of " + textfmt.Duration(f.timeout)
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

func (f facts) lacked() string {
	return textfmt.Sentence(fmt.Sprintf("the %s could not start: %s", f.role, f.outcome.Cause))
}

func (f facts) lost() string {
	return textfmt.Sentence(fmt.Sprintf("the %s was lost before it ended: %s", f.role, f.outcome.Cause))
}

func (f facts) serviceDied() string {
	return fmt.Sprintf("The service %s died, and the %s %s; the end of the service's log is in the gate's.",
		f.outcome.DeadService, f.role, f.ending())
}

func (f facts) claimed() string {
	if *f.marker == "" {
		return fmt.Sprintf("The %s says that its setup failed, and names no stage.", f.role)
	}
	return fmt.Sprintf("The %s says that its setup failed, at the stage %q.", f.role, *f.marker)
}

func (f facts) brokenReport() string {
	first, others := f.found.broken[0], ""
	if n := len(f.found.broken) - 1; n > 0 {
		others = fmt.Sprintf(", like %d more", n)
	}
	return fmt.Sprintf("The report %s is cut off or broken (%s)%s, so the results are unknown.", first.Path, first.Problem, others)
}

func (f facts) failures() string {
	h := f.found
	var text string
	if red := h.counts.Failed + h.counts.Errored; red > 0 {
		text = fmt.Sprintf("%d of %s failed", red, textfmt.Count(h.counts.Total, "test"))
	} else {
		text = fmt.Sprintf("a report holds an error outside any test (%s)", textfmt.Line(h.RunErrors[0].Message, 200))
	}
	switch {
	case f.outcome.succeeded() && h.Repeated:
		text += " and passed later on; if this runner repeats failed tests, set reruns: true"
	case f.outcome.succeeded():
		text += ", though the runner exited 0"
	}
	return textfmt.Sentence(text)
}

func (f facts) nonzero() string {
	switch h := f.found; {
	case h.evidence != Counted:
		return fmt.Sprintf("The runner %s with no report to count, so it is unknown whether any test ran; read its log.", f.ending())
	case h.counts.Total == 0:
		return fmt.Sprintf("The runner %s, and its report holds no test; read its log.", f.ending())
	default:
		return fmt.Sprintf("The runner %s, though its report shows no failure; read its log.", f.ending())
	}
}

func (f facts) noResults() string {
	gaps := make([]string, len(f.found.gaps))
	for i, g := range f.found.gaps {
		gaps[i] = g.entry
		if len(g.passedOver) > 0 {
			gaps[i] += " (" + textfmt.List(g.passedOver, 3, "; ") + ")"
		}
	}
	return fmt.Sprintf("The runner exited 0 but left no evidence in %s; have it write its report there.", strings.Join(gaps, " or in "))
}

func (f facts) tooFew(executed int) string {
	if f.found.evidence == Uncounted {
		return fmt.Sprintf("No file is of a format that gatehouse can count, and min_tests is %d; have the runner write JUnit XML.", f.minTests)
	}
	skipped := ""
	if n := f.found.counts.Skipped; n > 0 {
		skipped = fmt.Sprintf(" (%d skipped)", n)
	}
	return fmt.Sprintf("Only %s ran%s, and min_tests is %d; find the others, or lower it.", textfmt.Count(executed, "test"), skipped, f.minTests)
}

func (f facts) passed() string {
	switch n := f.found.counts; {
	case f.found.evidence == Uncounted:
		return "The runner exited 0 and wrote files that could not be counted."
	case f.found.evidence != Counted:
		return "The command exited 0, and no report was asked for."
	case n.Skipped > 0:
		return fmt.Sprintf("%s passed, and %d skipped.", textfmt.Count(n.Passed, "test"), n.Skipped)
	default:
		return textfmt.Count(n.Passed, "test") + " passed."
	}
}
