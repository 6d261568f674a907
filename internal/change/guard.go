package change

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gatehouse-ci/gatehouse/gates"
	"github.com/gatehouse-ci/gatehouse/gates/report"
	"github.com/gatehouse-ci/gatehouse/internal/manifest"
	"github.com/gatehouse-ci/gatehouse/internal/record"
	"github.com/gatehouse-ci/gatehouse/internal/textfmt"
)

// A Guard is what the guard compares a change with.
type Guard struct {
	// Manifest is the base's, and Dir its folder as in [Change].
	// If Manifest is nil, the base has none, unless LoadError or Failure says why it could not be had.
	Manifest *manifest.Manifest
	Dir      string
	// LoadError is what is wrong with the base's manifest. Failure is what went wrong with git or the disk.
	LoadError, Failure error
	// Tests has an entry for each gate of the base that counts tests.
	Tests []record.GateTests
	// Trials has an entry for each trial that was due in each job. Suppressions is from [Change.Suppressions].
	Trials       []record.Trial
	Suppressions []record.ReviewItem
	// Files lists what git tracks.
	Files []string
}

// guard compares the tests and the manifest with the base's, and puts what it finds in the record.
func guard(f Facts, rec *record.Change) gates.Ruling {
	g := f.Guard
	failures, gaps := g.unknown()
	var unfinished, untried, cutShort []string
	if g.Manifest != nil {
		unfinished = compare(f, rec, len(failures)+len(gaps) == 0)
	}
	if len(unfinished) == 0 {
		untried, cutShort = addTrials(f, rec)
	}
	failures, rec.Review = append(failures, cutShort...), append(rec.Review, g.Suppressions...)
	// What the base itself kept from being compared matters only if the change touches a check.
	var touched []string
	if len(gaps) > 0 {
		touched = changedChecks(f)
	}
	weakened := "The change weakens the checks: " + tally(rec.Weakened) + "."
	notCompared := func(causes []string) string {
		return "The guard could not compare the change with its base: " + textfmt.List(causes, 3, "; ") + "."
	}
	var excuse gates.Ruling
	excused := len(rec.Weakened) > 0 && f.excuse(rec, &excuse, weakened) ||
		len(touched) > 0 && f.excuse(rec, &excuse, notCompared(causesOf(gaps)))

	r := gates.Ruling{Verdict: gates.Failed, Reason: gates.ReasonNotCompared}
	switch {
	case len(rec.Weakened) > 0 && !excused:
		r.Reason, r.Message = gates.ReasonWeakened, weakened+" "+f.howToAccept("Undo that")
	case len(unfinished) > 0: // the base may not have been run for that very reason
		return gates.Ruling{Verdict: gates.NotRun, Reason: gates.ReasonNeeds, Message: fmt.Sprintf(
			"The guard needs all the tests of %s, which did not get that far.", textfmt.List(unfinished, 5, ", "))}
	case len(failures) > 0:
		r.Message, failures = notCompared(failures)+" Fix that, and run again.", nil
	case len(touched) > 0 && !excused:
		r.Message = fmt.Sprintf("%s The change touches %s, so a check may be gone. %s", notCompared(causesOf(gaps)),
			textfmt.List(touched, 3, ", "), f.howToAccept("Make the base's gates work in a fresh checkout"))
		gaps = nil // the message has them
	case len(untried) > 0:
		return gates.Ruling{Verdict: gates.NotRun, Reason: gates.ReasonNeeds, Message: fmt.Sprintf(
			"The guard tries the base's checks on the new code once %s has passed.", textfmt.List(untried, 5, ", "))}
	case len(rec.Weakened) > 0:
		r = gates.Ruling{Verdict: gates.Passed, Message: weakened}
	default:
		r = gates.Ruling{Verdict: gates.Passed, Message: g.compared(len(gaps) == 0) + altered(rec.Review)}
	}
	if len(failures) > 0 {
		r.Warnings = append(r.Warnings, notCompared(failures))
	}
	for _, gap := range gaps {
		item := record.ReviewItem{Kind: record.NotCompared, Gate: gap.gate, Message: notCompared([]string{gap.cause})}
		if gap.gate == "" {
			item.File, item.Line = f.Change.PathOf(f.Manifest), 1
		}
		rec.Review = append(rec.Review, item)
	}
	if r.Verdict == gates.Passed {
		r.Message, r.Warnings = r.Message+excuse.Message, append(r.Warnings, excuse.Warnings...)
	}
	return r
}

// compare puts in the record how the tests and the manifest differ from the base's.
// It returns the gates whose present tests are not all known. whole is true if the base's are.
func compare(f Facts, rec *record.Change, whole bool) (unfinished []string) {
	g := f.Guard
	now, unfinished := presentTests(f)
	base, present := g.Manifest.Plan.Spec().Gates, f.Manifest.Plan.Spec().Gates
	var cells []string
	for _, gate := range filter(present, func(gate gates.Gate) bool { return gate.Cell != nil }) {
		cells = append(cells, gate.Name)
	}
	tests := compareTests(g.Tests, now, indexTestFiles(f.Change, f.scope()), cells...)
	var settings relaxations
	pairs := settings.compareGates(base, present, successors(g.Tests, tests), len(unfinished) == 0)
	settings.compareWrites(pairs, base, present, f.scope(), g.Files)
	settings.compareSkipped(g.Manifest.Plan, f.Manifest.Plan, f.Skip)
	settings.addUnread(f.Rows)
	settings.compareSections(g.Manifest, f.Manifest)
	if was := g.Manifest.Change; was != nil && f.Manifest.Change != nil {
		settings.compareCode(Scope{g.Dir, was.Code, was.Tests}, f.scope(), f.Change, g.Files)
	}
	rec.Weakened = append(rec.Weakened, slices.Concat(slices.Compact(settings), tests.weakened)...)
	rec.Moved, rec.Renamed = tests.moved, tests.renamed
	if whole && len(unfinished) == 0 {
		for _, t := range tests.bornSkipped {
			rec.Review = append(rec.Review, record.ReviewItem{Kind: record.ExpectedFailure, Gate: t.Gate, ID: t.ID,
				Message: t.ID + " is new, and is skipped or expected to fail."})
		}
	}
	return unfinished
}

// altered ends a message with how many of the base's tests fail on the new code, if any do.
func altered(review []record.ReviewItem) string {
	n := len(filter(review, func(item record.ReviewItem) bool { return item.Kind == record.Behaviour }))
	if n == 0 {
		return ""
	}
	return fmt.Sprintf(" Behaviour changed: %s of the base would now fail.", textfmt.Count(n, "test"))
}

// A gap is something that the base itself kept from being compared: the tests of one gate, or else all of it.
type gap struct{ gate, cause string }

func causesOf(gaps []gap) (causes []string) {
	for _, gap := range gaps {
		causes = append(causes, gap.cause)
	}
	return causes
}

// unknown says what is not known of the base: through a failure of gatehouse's, and through the base's own state.
func (g *Guard) unknown() (failures []string, gaps []gap) {
	if g.Failure != nil {
		failures = append(failures, g.Failure.Error())
	}
	if g.LoadError != nil {
		gaps = append(gaps, gap{cause: fmt.Sprintf("the base's manifest does not load (%v)", g.LoadError)})
	}
	for _, tests := range g.Tests {
		switch cause := fmt.Sprintf("on the base, %s was %s", tests.Gate, tests.Unknown); {
		case tests.Unknown == "":
		case tests.Infrastructure:
			failures = append(failures, cause)
		default:
			gaps = append(gaps, gap{tests.Gate, cause})
		}
	}
	return failures, gaps
}

// compared says what was compared, where nothing was found. whole is true if all of the base was known.
func (g *Guard) compared(whole bool) string {
	tests := 0
	for _, base := range g.Tests {
		tests += len(base.Ran)
	}
	const manifest = "the manifest asks for no less than the base's"
	switch {
	case g.Manifest == nil && whole:
		return "The base has no manifest, so the guard had nothing to compare with."
	case g.Manifest == nil:
		return "The guard had nothing to compare with."
	case tests == 0:
		return textfmt.Sentence(manifest + ", and no test of the base was compared")
	case !whole:
		return fmt.Sprintf("What is known of the base, %s, still runs, and %s.", textfmt.Count(tests, "test"), manifest)
	case tests == 1:
		return "The base's 1 test still runs, and " + manifest + "."
	}
	return fmt.Sprintf("The base's %d tests all still run, and %s.", tests, manifest)
}

// presentTests also names the gates whose tests are not all known.
func presentTests(f Facts) (all []record.GateTests, unfinished []string) {
	rows := map[string]*gates.Result{}
	for i := range f.Rows {
		rows[f.Rows[i].Name] = &f.Rows[i]
	}
	plan, _ := f.Manifest.Plan.Without(f.Skip)
	for _, g := range filter(plan.Spec().Gates, gates.Gate.GivesTests) {
		tests := record.GateTests{Gate: g.Name, Unknown: string(gates.NotRun)}
		if row, ran := rows[g.Name]; ran {
			tests = TestsOf(*row)
		}
		if all = append(all, tests); tests.Unknown != "" {
			unfinished = append(unfinished, g.Name)
		}
	}
	return all, unfinished
}

// successors names, for each gate of the base, the gates that took over its tests.
// A gate has none if a test went to one that ran it already, as when a matrix loses a cell.
func successors(base []record.GateTests, diff testDiff) map[string][]string {
	had := map[string]map[string]bool{} // by gate, and filled when it is asked for
	ranAlready := func(gate, id string) bool {
		if had[gate] == nil {
			had[gate] = map[string]bool{}
			for _, t := range listOf(filter(base, func(tests record.GateTests) bool { return tests.Gate == gate })) {
				had[gate][t.key().ID] = true
			}
		}
		return had[gate][report.Identity(id)]
	}
	found, absorbed := map[string][]string{}, map[string]bool{}
	for _, moves := range [][]record.Move{diff.moved, diff.renamed} {
		for _, move := range moves {
			switch from, to := move.From.Gate, move.To.Gate; {
			case from == to || ranAlready(to, move.From.ID):
				absorbed[from] = true
			case !slices.Contains(found[from], to):
				found[from] = append(found[from], to)
			}
		}
	}
	for gate := range absorbed {
		delete(found, gate)
	}
	return found
}

// tally counts a test once, however many gates ran it.
func tally(weakened []record.Weakening) string {
	var parts []string
	for _, kind := range []struct {
		record.WeakeningKind
		noun, verb string
	}{
		{record.Unchecked, "failing test", "no longer checked"},
		{record.SettingsRelaxed, "failure", "hidden by new settings"},
		{record.TestVanished, "test", "vanished"},
		{record.TestSkipped, "test", "skipped"},
		{record.ManifestRelaxed, "setting", "loosened"},
	} {
		distinct := map[string]bool{}
		for _, w := range weakened {
			if w.Kind == kind.WeakeningKind {
				distinct[w.Message] = true
			}
		}
		if len(distinct) > 0 {
			parts = append(parts, textfmt.Count(len(distinct), kind.noun)+" "+kind.verb)
		}
	}
	return strings.Join(parts, ", ")
}
