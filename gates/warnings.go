package gates

import (
	"fmt"
	"strings"

	"github.com/gatehouse-ci/gatehouse/internal/textfmt"
	"github.com/gatehouse-ci/gatehouse/internal/workspace"
)

// A warning is a fact that decides nothing, and that a reader should know. The judge puts it into words.
type warning struct {
	Kind warningKind
	// Subjects are the files, patterns or gates that it is about.
	Subjects []string
}

type warningKind string

const (
	unmatchedSplit    warningKind = "unmatched_split"    // a pattern of split that matches no file
	unseenParts       warningKind = "unseen_parts"       // files that split names and inputs leaves out
	repeatedTests     warningKind = "repeated_tests"     // tests that several parts returned
	unmatchedArtifact warningKind = "unmatched_artifact" // an entry of artifacts that matches no file
	leftOutArtifacts  warningKind = "left_out_artifacts" // files that were not kept, and why
	otherWriters      warningKind = "other_writers"      // gates that could have written this one's reports
	notCleanedUp      warningKind = "not_cleaned_up"     // the error of closing the runner
	oldOutputs        warningKind = "old_outputs"        // files that outputs matches, and the gate did not write
	replacedInputs    warningKind = "replaced_inputs"    // tracked inputs that lie where outputs are given
	baseNotChecked    warningKind = "base_not_checked"   // why the findings of the base are not known
	baseUnset         warningKind = "base_unset"         // why there is no base to give
	alsoModified      warningKind = "also_modified"      // tracked files that a runner changed, which is red anyway
	noPatch           warningKind = "no_patch"           // why that patch is not kept
	hookModified      warningKind = "hook_modified"      // tracked files that a hook changed
	hookUnwatched     warningKind = "hook_unwatched"     // why it is not known whether one did
	someoneModified   warningKind = "someone_modified"   // tracked files that changed while several gates ran
)

// makesDirty reports whether gates may have run on other files than the commit's.
func (w warning) makesDirty() bool {
	return w.Kind == hookModified || w.Kind == hookUnwatched || w.Kind == someoneModified
}

// warn adds a warning, if there is anything for it to be about.
func (f *facts) warn(kind warningKind, subjects ...string) {
	if len(subjects) > 0 {
		f.Warnings = append(f.Warnings, warning{kind, subjects})
	}
}

// sentences words a warning, or gives nothing where it does not matter under the gate's verdict.
func (w warning) sentences(g rules, verdict Verdict) (list sentences) {
	first := func(n int) string { return textfmt.List(w.Subjects, n, ", ") }
	places, _ := workspace.SplitPatterns(g.evidenceFrom())
	list.add(w.Kind == unmatchedSplit, "The pattern %s of split matches no file.", first(1))
	list.add(w.Kind == unseenParts, "Not run, since inputs leaves out what split names: %s. "+
		"Add that to inputs, or leave it out of split with a ! entry.", first(5))
	list.add(w.Kind == repeatedTests, "Returned by more than one part, and counted each time: %s. "+
		"Have each part run only its own tests.", first(3))
	list.add(w.Kind == unmatchedArtifact, "The entry %s of artifacts matches no file that this gate wrote.", first(1))
	list.add(w.Kind == leftOutArtifacts, "Left out of the artifacts: %s.", first(20))
	list.add(w.Kind == otherWriters && verdict == Passed, "%s ran at the same time and could have written to %s, "+
		"so it is not certain whose reports these are; declare what each gate writes, or order them with needs.",
		first(3), textfmt.List(places, 3, ", "))
	list.add(w.Kind == notCleanedUp, "Not everything could be cleaned up: %s.", strings.TrimSuffix(first(1), "."))
	list.add(w.Kind == oldOutputs, "Left out of the outputs, since the gate did not write them: %s.", first(5))
	list.add(w.Kind == replacedInputs, "Its copy lacks tracked files that inputs names, since they lie where it gets "+
		"outputs: %s. Narrow those outputs, or add the files to the inputs of the gate that makes them.", first(5))
	list.add(w.Kind == baseNotChecked, "The findings were not compared with the base's, since %s. "+
		"So all count that are in a changed file or cannot be placed, and no others.", first(1))
	list.add(w.Kind == baseUnset, "GATEHOUSE_BASE is not set, since there is no base: %s.", first(1))
	list.add(w.Kind == alsoModified, "The runner also changed tracked files: %s.", first(5))
	list.add(w.Kind == noPatch, "The patch is not kept, since %s.", first(1))
	list.add(w.Kind == hookModified, "A hook changed tracked files, so what ran is not the commit: %s. "+
		"Commit those edits, or keep the hook from making them.", first(10))
	list.add(w.Kind == hookUnwatched, "It is not known whether a hook changed tracked files: %s.", first(1))
	list.add(w.Kind == someoneModified, "This gate or one beside it changed tracked files, so what ran is not "+
		"the commit: %s. Give the gates inputs, or run them with one job, to see which.", first(10))
	return list
}

type sentences []string

func (s *sentences) add(applies bool, format string, args ...any) {
	if applies {
		*s = append(*s, fmt.Sprintf(format, args...))
	}
}

// warnings lists what the attempts leave open. For a pass, that is what to know before trusting it.
func (t tries) warnings(g rules, verdict Verdict) []string {
	e, o, list := t.Found, t.Outcome, sentences{}
	list.add(len(e.Findings.Aside) > 0, "There are errors in %s, which decide nothing among test reports; "+
		"name the file in findings_from to make them count.", textfmt.List(e.Findings.Aside, 3, ", "))
	list.add(len(t.unseen) > 0, "Its output names %s, which the repository has and the gate cannot see; "+
		"add to inputs what it reads.", textfmt.List(t.unseen, 5, ", "))
	if verdict != Passed {
		return list
	}
	list.add(!e.Counted && len(e.Unknown) > 0, "The files are of no format that gatehouse can count, "+
		"so it is unknown whether any test ran; have the runner write JUnit XML, and set min_tests to insist on it.")
	list.add(e.Counted && len(e.Unknown) > 0, "Not counted, since the format is unknown: %s. "+
		"If there are tests in there, their failures are not seen; if not, leave the files out with a ! entry.",
		textfmt.List(e.Unknown, 3, ", "))
	list.add(t.count > 1, "It passed only on attempt %d, so something in it is flaky; "+
		"the log has the earlier attempts.", t.count)
	list.add(e.Cached, "Some results are marked (cached), so those tests did not run this time; "+
		"pass -count=1 to go test.")
	list.add(len(e.Empty) > 0, "Nothing was written into %s, so tests may be missing from the count.",
		textfmt.List(e.Empty, 3, ", "))
	list.add(t.Wiped, "The runner deleted the reports folder, as git clean does, so it could write no setup marker "+
		"and earlier gates' files are gone; have it spare that folder.")
	list.add(o.OutOfMemory, "A process in the container ran out of memory, though the runner exited 0.")
	list.add(o.DeadService != "", "The service %s died, though the runner exited 0.", o.DeadService)
	list = append(list, totals{counts: e.Counts, coverage: e.Coverage}.warnings(g, verdict)...)
	list.add(g.lacksBase(), "No finding was judged, since fail_on is changed and there is no base: %s.",
		g.change.NoBase)
	return list
}

// warnings is for a whole gate that passed. One part may well skip all its tests, or run none of the product.
func (t totals) warnings(g rules, verdict Verdict) (list sentences) {
	if verdict != Passed || g.part {
		return nil
	}
	list.add(t.allSkipped(), "Every test was skipped.")
	if c := t.coverage; c != nil && len(c.ByFile) == 0 && !g.filesOnly {
		list.add(len(c.Unmatched) == 0,
			"Its coverage reports list no line; check which files the tool is told to measure.")
		list.add(len(c.Unmatched) > 0, "No path in its coverage reports leads to a file of the repository (%s); "+
			"have the tool write paths from the root.", textfmt.List(c.Unmatched, 2, ", "))
	}
	return list
}
