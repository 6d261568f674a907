package change

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/gatehouse-ci/gatehouse/gates"
	"github.com/gatehouse-ci/gatehouse/gates/report"
	"github.com/gatehouse-ci/gatehouse/internal/git"
	"github.com/gatehouse-ci/gatehouse/internal/manifest"
	"github.com/gatehouse-ci/gatehouse/internal/record"
	"github.com/gatehouse-ci/gatehouse/internal/textfmt"
)

// A Guard is what the guard compares a change with.
type Guard struct {
	// Manifest is the base's, and Dir its folder as in [Change]. If Manifest is nil, NoManifest says why.
	Manifest        *manifest.Manifest
	Dir, NoManifest string
	// Tests has an entry for each gate of the base that counts tests.
	Tests []record.GateTests
	// Files lists what git tracks.
	Files []string
	// Messages are those of the change's commits.
	Messages []git.Message
	// AfterReview is as in [Event]. A weakening is then only a warning.
	AfterReview bool
}

// guard compares the tests and the manifest with the base's, and puts what it finds in the record.
func guard(f Facts, rec *record.Change) gates.Ruling {
	g := f.Guard
	if g.Manifest == nil {
		return gates.Ruling{
			Verdict: gates.Passed,
			Message: "The guard had nothing to compare with.",
			Warnings: []string{
				fmt.Sprintf("The guard could compare neither the tests nor the manifest: %s.", g.NoManifest),
			},
		}
	}
	now, unfinished := presentTests(f)
	tests := compareTests(g.Tests, now, indexTestFiles(f.Change, f.scope()))
	var settings relaxations
	settings.compareGates(
		g.Manifest.Plan.Spec().Gates, f.Manifest.Plan.Spec().Gates, successors(g.Tests, tests), len(unfinished) == 0)
	settings.compareSections(g.Manifest, f.Manifest)
	if was := g.Manifest.Change; was != nil && f.Manifest.Change != nil {
		settings.compareCode(Scope{g.Dir, was.Code, was.Tests}, f.scope(), f.Change, g.Files)
	}
	rec.Weakened = append(rec.Weakened, slices.Concat(slices.Compact(settings), tests.weakened)...)
	rec.Moved, rec.Renamed = tests.moved, tests.renamed
	if len(rec.Weakened) > 0 {
		rec.Accepted = acceptances(g.Messages)
	}

	o := g.decide(rec, unfinished)
	for _, base := range g.Tests {
		if base.Unknown == "" || len(unfinished) > 0 { // the base may not have been run for that very reason
			continue
		}
		what := "its tests"
		if len(base.Ran) > 0 {
			what = "all of its tests"
		}
		o.Warnings = append(o.Warnings, fmt.Sprintf("On the base, %s was %s, so the guard could not compare %s.",
			base.Gate, base.Unknown, what))
	}
	return o
}

// presentTests also names the gates whose tests are not all known.
func presentTests(f Facts) (all []record.GateTests, unfinished []string) {
	for _, g := range filter(f.Manifest.Plan.Spec().Gates, gates.Gate.CountsTests) {
		tests := record.GateTests{Gate: g.Name, Unknown: string(gates.NotRun)}
		if i := slices.IndexFunc(f.Rows, func(row gates.Result) bool { return row.Name == g.Name }); i >= 0 {
			tests = TestsOf(f.Rows[i])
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
	then, found, absorbed := countsOf(listOf(base)), map[string][]string{}, map[string]bool{}
	for _, move := range slices.Concat(diff.moved, diff.renamed) {
		from, to := move.From.Gate, move.To.Gate
		if then[record.Test{Gate: to, ID: report.Identity(move.From.ID)}] > 0 {
			absorbed[from] = true
		} else if !slices.Contains(found[from], to) {
			found[from] = append(found[from], to)
		}
	}
	for gate := range absorbed {
		delete(found, gate)
	}
	return found
}

var weakensGates = regexp.MustCompile(`(?im)^[ \t]*Weakens-Gates:[ \t]*(\S.*)$`)

func acceptances(messages []git.Message) (found []record.Acceptance) {
	for _, message := range messages {
		for _, line := range weakensGates.FindAllStringSubmatch(message.Text, -1) {
			found = append(found, record.Acceptance{Commit: message.Commit, Reason: textfmt.Line(line[1], 500)})
		}
	}
	return found
}

func (g *Guard) decide(rec *record.Change, unfinished []string) gates.Ruling {
	weakened := "The change weakens the checks: " + tally(rec.Weakened)
	switch {
	case len(rec.Weakened) > 0 && len(rec.Accepted) == 0 && !g.AfterReview:
		return gates.Ruling{Verdict: gates.Failed, Reason: gates.ReasonWeakened,
			Message: weakened + ". " + g.howToAccept()}
	case len(unfinished) > 0:
		return gates.Ruling{Verdict: gates.NotRun, Reason: gates.ReasonNeeds, Message: fmt.Sprintf(
			"The guard needs all the tests of %s, which did not get that far.", textfmt.List(unfinished, 5, ", "))}
	case len(rec.Accepted) > 0:
		return gates.Ruling{Verdict: gates.Passed, Message: weakened + ". A commit gives the reason."}
	case len(rec.Weakened) > 0:
		return gates.Ruling{Verdict: gates.Passed, Message: weakened + ".", Warnings: []string{
			weakened + ". No commit has a Weakens-Gates line, but a squash may have lost it, so here that is not red.",
		}}
	}
	compared := 0
	for _, tests := range g.Tests {
		compared += len(tests.Ran)
	}
	if compared == 0 {
		return gates.Ruling{Verdict: gates.Passed,
			Message: "The manifest is not weakened, and no test of the base was compared."}
	}
	return gates.Ruling{
		Verdict: gates.Passed,
		Message: fmt.Sprintf("Nothing is weakened, in the manifest or in the base's %s.",
			textfmt.Count(compared, "test")),
	}
}

func (g *Guard) howToAccept() string {
	const advice = `Undo that, or accept it with a line "Weakens-Gates: <reason>" in a commit message.`
	if slices.ContainsFunc(g.Messages, func(m git.Message) bool { return m.First }) {
		return advice + " This clone may lack the earlier commits of the change; fetch-depth: 0 brings them."
	}
	return advice
}

// tally counts a test once, however many gates ran it.
func tally(weakened []record.Weakening) string {
	var parts []string
	for _, kind := range []struct {
		record.WeakeningKind
		noun, verb string
	}{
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
