package change

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/gatehouse-ci/gatehouse/gates"
	"github.com/gatehouse-ci/gatehouse/gates/report"
	"github.com/gatehouse-ci/gatehouse/internal/manifest"
	"github.com/gatehouse-ci/gatehouse/internal/record"
	"github.com/gatehouse-ci/gatehouse/internal/source"
	"github.com/gatehouse-ci/gatehouse/internal/textfmt"
)

// A Mutant is one of a file, which is named from the top of the repository.
type Mutant struct {
	File string
	source.Mutant
}

// Mutants returns those of the edited lines of code: the first of each file, then the second of each, and so on.
func (c *Change) Mutants(ctx context.Context, scopes Scopes) []Mutant {
	var rounds [][]Mutant
	outlines := c.outlines()
	for _, f := range c.Files {
		if outlines[f.Path] == nil || !scopes.IsCode(f.Path) {
			continue
		}
		f.Lines = outlines[f.Path].edits
		text, _ := readSource(os.DirFS(c.Top), f.Path)
		found, _ := source.Mutants(ctx, f.Path, text, f.Has) // it had an outline, so it can be read
		for i, m := range found {
			if i == len(rounds) {
				rounds = append(rounds, nil)
			}
			rounds[i] = append(rounds[i], Mutant{f.Path, m})
		}
	}
	return slices.Concat(rounds...)
}

// RanIn reports of each mutant whether its line ran in a gate. In one with no coverage, any may have.
func (c *Change) RanIn(row gates.Result, mutants []Mutant) []bool {
	ran, states := make([]bool, len(mutants)), map[string]report.Lines{}
	for i, m := range mutants {
		if _, known := states[m.File]; !known && row.Coverage != nil {
			states[m.File] = c.outlines()[m.File].statesOf(row.Coverage.Reports(m.File))
		}
		ran[i] = row.Coverage == nil || states[m.File].At(m.Line) == report.LineCovered
	}
	return ran
}

// GatesPassed reports whether no gate that decides is red.
func GatesPassed(rows []gates.Result) bool {
	return !slices.ContainsFunc(rows, func(r gates.Result) bool { return r.Kind == gates.KindGate && r.FailsRun() })
}

// leastUnnoticed is how many mutants of a file must survive, with none killed, to show that its tests check nothing.
const leastUnnoticed = 3

// judgeMutants joins what the jobs found.
func judgeMutants(f Facts, rec *record.Change) gates.Ruling {
	if !GatesPassed(f.Rows) {
		return gates.Ruling{Verdict: gates.NotRun, Reason: gates.ReasonNeeds,
			Message: "Mutants are tried once the gates have passed."}
	}
	var failure string
	seen := map[record.ReviewItem]bool{}
	for _, run := range f.MutantRuns {
		rec.Review, failure = appendNew(rec.Review, seen, run.Review), cmp.Or(failure, run.Failure)
	}
	all := joinMutants(f.MutantRuns)
	rec.Mutants, rec.Review = countMutants(all), append(rec.Review, unreachedFiles(all)...)
	rec.Review = append(rec.Review, f.withoutMutants()...)
	r := gates.Ruling{Verdict: gates.Passed, Message: mutantsSentence(rec.Mutants)}
	outOfTime := func(run record.MutantRun) bool { return run.OutOfTime }
	if slices.ContainsFunc(f.MutantRuns, outOfTime) && rec.Mutants.NotTried > 0 {
		r.Message += " The time in change.mutate ran out."
	}
	if failure != "" {
		r.Verdict, r.Reason = gates.Failed, gates.ReasonNotCompared
		r.Message = fmt.Sprintf("The mutants were cut short (%s). Fix that, and run again.", failure)
		return r
	}
	files := uncheckedFiles(all)
	if len(files) == 0 {
		return r
	}
	names := textfmt.List(files, 3, ", ")
	r.Message += " In " + names + ", mutants survived and none was killed, so its tests check nothing."
	if unasked := f.notAskedOfMutants(); len(unasked) > 0 {
		r.Message += " Mutants were not tried in " + textfmt.List(unasked, 3, ", ") + "."
	}
	if !f.excuse(rec, &r, "Tests check nothing of "+names+".") {
		r.Verdict, r.Reason = gates.Failed, gates.ReasonMutants
		r.Message += " " + f.howToAccept("Assert on what the code does")
	}
	return r
}

// withoutMutants returns an item if code was edited in a language that has no mutants.
func (f Facts) withoutMutants() []record.ReviewItem {
	var names []string
	for _, file := range f.Change.Files {
		o := f.Change.outlines()[file.Path]
		if o != nil && o.editsCode() && f.scope().IsCode(file.Path) && !source.HasMutants(file.Path) {
			names = append(names, file.Path)
		}
	}
	if names == nil {
		return nil
	}
	return []record.ReviewItem{{Kind: record.NotCompared, File: names[0], Line: 1,
		Message: "There are no mutants for the language of " + textfmt.List(names, 3, ", ") + "."}}
}

// notAskedOfMutants names the gates with tests that were skipped, or that no mutant may run in.
func (f Facts) notAskedOfMutants() (names []string) {
	for _, g := range f.Manifest.Plan.Spec().Gates {
		skipped := func(row gates.Result) bool { return row.Name == g.Name && row.Reason == gates.ReasonSkipped }
		if g.CountsTests() && !g.Optional && (!manifest.RunsMutants(g) || slices.ContainsFunc(f.Rows, skipped)) {
			names = append(names, g.Name)
		}
	}
	return names
}

// joinMutants returns each mutant once, in the order of the files and their lines.
func joinMutants(runs []record.MutantRun) (all []record.Mutant) {
	at := map[record.LineRange]int{}
	for _, run := range runs {
		for _, m := range run.Mutants {
			place := record.LineRange{File: m.File, From: m.Line}
			if i, known := at[place]; known {
				all[i].Outcome = all[i].Outcome.With(m.Outcome)
			} else {
				at[place], all = len(all), append(all, m)
			}
		}
	}
	slices.SortFunc(all, func(a, b record.Mutant) int { return cmp.Or(strings.Compare(a.File, b.File), a.Line-b.Line) })
	return all
}

func countMutants(all []record.Mutant) *record.Mutants {
	counts, survivors := map[record.MutantOutcome]int{}, []record.Mutant{}
	for _, m := range all {
		if counts[m.Outcome]++; m.Outcome == record.Survived {
			survivors = append(survivors, record.Mutant{File: m.File, Line: m.Line, From: m.From, To: m.To})
		}
	}
	return &record.Mutants{
		Total: len(all), Killed: counts[record.Killed], Survived: len(survivors), TimedOut: counts[record.TimedOut],
		NotBuilt: counts[record.NotBuilt], NotTried: counts[record.NotTried] + counts[record.Unreached],
		Survivors: survivors,
	}
}

func unreachedFiles(all []record.Mutant) (items []record.ReviewItem) {
	for _, m := range all {
		if m.Outcome == record.Unreached && (items == nil || items[len(items)-1].File != m.File) {
			items = append(items, record.ReviewItem{Kind: record.NotCompared, File: m.File, Line: m.Line,
				Message: "No mutant was tried, since the tests pass with this file broken outright. " +
					"They never load it, or take it from the image, or from a build that is not repeated."})
		}
	}
	return items
}

// uncheckedFiles returns those whose tests check nothing. A few survivors do not show that of a file
// if the time did not reach most of its mutants.
func uncheckedFiles(all []record.Mutant) (files []string) {
	counts := map[string]map[record.MutantOutcome]int{}
	for _, m := range all {
		if counts[m.File] == nil {
			counts[m.File], files = map[record.MutantOutcome]int{}, append(files, m.File)
		}
		counts[m.File][m.Outcome]++
	}
	return filter(files, func(file string) bool {
		n := counts[file]
		return n[record.Killed] == 0 && n[record.Survived] >= max(leastUnnoticed, n[record.NotTried])
	})
}

func mutantsSentence(m *record.Mutants) string {
	if m.Total == 0 {
		return "No changed line that ran has a mutant."
	}
	var parts []string
	for _, part := range []struct {
		n    int
		what string
	}{
		{m.Killed, "killed"}, {m.Survived, "survived"}, {m.TimedOut, "timed out"},
		{m.NotBuilt, "did not build, load or find a name"}, {m.NotTried, "not tried"},
	} {
		if part.n > 0 {
			parts = append(parts, fmt.Sprint(part.n, " ", part.what))
		}
	}
	return fmt.Sprintf("Of %s: %s.", textfmt.Count(m.Total, "mutant"), strings.Join(parts, ", "))
}
