package gates

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gatehouse-ci/gatehouse/gates/report"
	"github.com/gatehouse-ci/gatehouse/internal/evidence/logscan"
	"github.com/gatehouse-ci/gatehouse/internal/textfmt"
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
	switch o := a.Outcome; {
	case o.Lacked != "":
		return "could not start (" + o.Cause + ")"
	case o.Stopped == ReasonTimeout:
		return "ran past its deadline of " + textfmt.Duration(a.Timeout)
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
	return textfmt.Sentence(fmt.Sprintf("the %s could not start: %s", a.Role, a.Outcome.Cause))
}

func (a attempt) lost() string {
	return textfmt.Sentence(fmt.Sprintf("the %s was lost before it ended: %s", a.Role, a.Outcome.Cause))
}

func (a attempt) serviceDied() string {
	return fmt.Sprintf("The service %s died, and the %s %s; the end of the service's log is in the gate's.",
		a.Outcome.DeadService, a.Role, a.ending())
}

func (a attempt) setupFailed() string {
	if *a.Marker == "" {
		return fmt.Sprintf("The %s says that its setup failed, and names no stage.", a.Role)
	}
	return fmt.Sprintf("The %s says that its setup failed, at the stage %q.", a.Role, *a.Marker)
}

func (a attempt) brokenReport() string {
	first, others := a.Found.Broken[0], ""
	if n := len(a.Found.Broken) - 1; n > 0 {
		others = fmt.Sprintf(", like %d more", n)
	}
	if first.Class != report.Malformed {
		return fmt.Sprintf("%s cannot be read (%s)%s, so a report may be missing; "+
			"make it readable, or leave it out with a ! entry.", first.Path, first.Problem, others)
	}
	return fmt.Sprintf("The report %s is cut off or broken (%s)%s, so the results are unknown.",
		first.Path, first.Problem, others)
}

const whatRerunsHides = ", but if different tests have the same name, that would hide this failure"

func (t tries) failures(g rules) string {
	e := t.Found
	text := redCases(e.Cases, e.Counts)
	if text == "" {
		text = "a report holds an error outside any test (" + textfmt.Line(logscan.Cause(e.RunErrors[0]), 200) + ")"
	}
	if t.count > 1 {
		text += fmt.Sprintf(" after %d attempts", t.count)
	}
	switch {
	case len(t.unproven) > 0 && t.Outcome.succeeded():
		text += "; the last attempt exited 0, but skipped or lacks " + textfmt.List(t.unproven, 3, ", ")
	case g.filesOnly && e.Repeated:
		text += " and passed later on; if the runner repeats failed tests, add --reruns" + whatRerunsHides
	case t.Outcome.succeeded() && e.Repeated:
		text += " and passed later on; if this runner repeats failed tests, set reruns: true" + whatRerunsHides
	case t.Outcome.succeeded():
		text += ", though the runner exited 0"
	}
	return textfmt.Sentence(text)
}

// redCases says how many tests failed, how many ended in an error, and how many files did not load,
// or "" if none did.
func redCases(cases []report.Case, n report.Counts) string {
	files := 0
	for _, c := range cases {
		if c.Kind == report.NotLoaded {
			files++
		}
	}
	var facts []string
	switch errored, total := n.Errored-files, textfmt.Count(n.Total-files, "test"); {
	case n.Failed > 0 && errored > 0:
		facts = []string{fmt.Sprintf("%d of %s failed", n.Failed, total), fmt.Sprintf("%d errored", errored)}
	case n.Failed > 0:
		facts = []string{fmt.Sprintf("%d of %s failed", n.Failed, total)}
	case errored > 0:
		facts = []string{fmt.Sprintf("%d of %s errored", errored, total)}
	}
	if files > 0 {
		facts = append(facts, textfmt.Count(files, "test file")+" did not load")
	}
	return strings.Join(facts, ", and ")
}

func (a attempt) forbiddenFindings(g rules) string {
	text := "the tool reports " + findingsOf(a.Found.Findings).tally()
	if g.failOn() != FailOnError {
		text += ", and fail_on is " + string(g.FailOn)
	}
	return textfmt.Sentence(text + g.newFindings(a.Found.Findings.Items))
}

// aboutTests reports whether a reader would take the gate for one that runs tests.
func (g Gate) aboutTests() bool {
	level, _, _ := strings.Cut(g.Name, "-")
	return g.CountsTests() || slices.Contains([]string{"unit", "integration", "system", "acceptance"}, level)
}

func (a attempt) nonzero(g rules) string {
	switch e := a.Found; {
	case a.Printed > 0:
		return fmt.Sprintf("The command %s, and only 0 and 1 say that it ran to its end; read its log.", a.ending())
	case g.printsFindings() && !e.Counted:
		return fmt.Sprintf("The command %s, and printed no finding that gatehouse can read; read its log.", a.ending())
	case !e.Counted && len(e.Findings.Items) > 0:
		return fmt.Sprintf("The command %s, though fail_on: %s allows what it reports (%s); "+
			"if it exits so on any finding, pass its exit-zero flag, "+
			"such as --exit-zero for ruff or --issues-exit-code=0 for golangci-lint.",
			a.ending(), g.failOn(), findingsOf(e.Findings).tally())
	case !e.Counted && (e.Findings.Read || !g.aboutTests()):
		return fmt.Sprintf("The command %s; read its log.", a.ending())
	case !e.Counted:
		return fmt.Sprintf("The runner %s with no report to count, so it is unknown whether any test ran; "+
			"read its log.", a.ending())
	case e.Counts.Total == 0:
		return fmt.Sprintf("The runner %s, and its report holds no test; read its log.", a.ending())
	default:
		return fmt.Sprintf("The runner %s, though its report shows no failure; read its log.", a.ending())
	}
}

func (a attempt) noResults() string {
	places := make([]string, len(a.Found.Missing))
	for i, m := range a.Found.Missing {
		places[i] = fmt.Sprintf("no %v in %s", m.Kind, m.Source)
		if len(m.Skipped) > 0 {
			places[i] += " (" + textfmt.List(m.Skipped, 3, "; ") + ")"
		}
	}
	return fmt.Sprintf("The runner exited 0 but left %s; have it write its report there.",
		strings.Join(places, " and "))
}

func (t tries) lacksEarlierTests() string {
	return fmt.Sprintf("The last attempt lacks %s of an earlier one (%s), so it does not stand for the gate; "+
		"have a retry run every test.", textfmt.Count(len(t.dropped), "test"), textfmt.List(t.dropped, 3, ", "))
}

func (h Hold) skipped(gate string) string {
	if h.Skipped == gate {
		return "It was left out with --skip."
	}
	return fmt.Sprintf("It needs %s, which was left out with --skip.", h.Skipped)
}

// sentence puts ending, which may be empty, after what the runner did.
func (m *Modified) sentence(ending string) string {
	return fmt.Sprintf("The runner changed %s (%s)%s; commit those edits.",
		textfmt.Count(m.Count, "tracked file"), textfmt.List(m.Files, 3, ", "), ending)
}

func (a aftermath) noOutputs() string {
	text := "The gate wrote no file in " + textfmt.List(a.unmatchedOutputs, 3, " or ") + ", which outputs names"
	if len(a.staleOutputs) == 0 {
		return text + "; have it write there, or fix the entry."
	}
	return fmt.Sprintf("%s. What was there before it began (%s) does not count; "+
		"give it inputs, so that it builds in a clean copy.", text, textfmt.List(a.staleOutputs, 3, ", "))
}

func (t totals) tooFew(least int) string {
	if t.evidence == Uncounted {
		return fmt.Sprintf("No file is of a format that gatehouse can count, and min_tests is %d; "+
			"have the runner write JUnit XML.", least)
	}
	skipped := ""
	if n := t.counts.Skipped; n > 0 {
		skipped = fmt.Sprintf(" (%d skipped)", n)
	}
	return fmt.Sprintf("Only %s ran%s, and min_tests is %d; find the others, or lower it.",
		textfmt.Count(t.counts.Total-t.counts.Skipped, "test"), skipped, least)
}

func (t totals) passed() string {
	switch n := t.counts; {
	case t.evidence == Uncounted:
		return "The runner exited 0 and wrote files that could not be counted."
	case t.evidence == Linted:
		return textfmt.Sentence("the tool reports " + t.findings.tally() + t.findingsNote)
	case t.evidence == NoEvidence && t.coverage != nil:
		return "The command exited 0, and wrote coverage."
	case t.evidence == NoEvidence:
		return "The command exited 0."
	case n.Skipped > 0:
		return fmt.Sprintf("%s passed, and %d skipped.", textfmt.Count(n.Passed, "test"), n.Skipped)
	default:
		return textfmt.Count(n.Passed, "test") + " passed."
	}
}

// sentences gives those that follow a red verdict's own, each after a space.
func (d diagnosis) sentences() (text string) {
	if len(d.logErrors) > 0 {
		first := d.logErrors[0]
		text += " " + textfmt.Sentence(fmt.Sprintf("the first error is at %s:%d: %s",
			first.File, first.Line, textfmt.Line(first.Message, 200)))
	}
	if d.runningTest != "" {
		text += fmt.Sprintf(" The test %s was running.", textfmt.Line(d.runningTest, 300))
	}
	return text
}
