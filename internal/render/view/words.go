package view

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/gatehouse-ci/gatehouse/gates"
	"github.com/gatehouse-ci/gatehouse/gates/report"
	"github.com/gatehouse-ci/gatehouse/internal/record"
	"github.com/gatehouse-ci/gatehouse/internal/textfmt"
)

// TallyRow is [record.Tally] for a row, with the files that did not load counted apart from the tests.
func TallyRow(row gates.Result) string { return tallyTests(row.Counts, NotLoaded(row), ", ") }

// NotLoaded counts the errored cases that are no tests, but files that the runner could not load.
func NotLoaded(rows ...gates.Result) (n int) {
	for _, row := range rows {
		for _, c := range row.Cases {
			if c.Kind == report.NotLoaded {
				n++
			}
		}
	}
	return n
}

// tallyTests is [record.Tally], where files of the errored cases are test files that did not load.
// Those follow the separator.
func tallyTests(n report.Counts, files int, separator string) string {
	n.Total, n.Errored = n.Total-files, n.Errored-files
	unloaded := textfmt.Count(files, "test file") + " did not load"
	switch {
	case files == 0:
		return record.Tally(n)
	case n.Passed+n.Failed+n.Errored+n.Skipped == 0:
		return unloaded
	}
	return record.Tally(n) + separator + unloaded
}

// tallyVerdicts counts each verdict, the highest first, so that none hides another.
func tallyVerdicts(verdicts []gates.Verdict) string {
	counts := map[gates.Verdict]int{}
	for _, v := range verdicts {
		counts[v]++
	}
	var tallies []string
	for _, v := range slices.Backward(gates.Verdicts()) {
		if counts[v] > 0 {
			tallies = append(tallies, fmt.Sprintf("%d %s", counts[v], v))
		}
	}
	return cmp.Or(strings.Join(tallies, ", "), "none")
}

// A Headline sums up a run.
type Headline struct {
	// Verdict is the run's verdict, or "nothing to judge".
	Verdict string
	// Exceptions says what did not pass and has no say in it, as in "1 optional gate failed". It goes with the verdict.
	Exceptions string
	// Detail has the counts and the time, as in "gates: 2 passed · tests: 40 passed · 9.0s".
	Detail string
}

// Title returns the verdict with its exceptions.
func (h Headline) Title() string { return strings.TrimSuffix(h.Verdict+" · "+h.Exceptions, " · ") }

func (v *View) exceptions() string {
	var parts []string
	if n := len(v.OptionalFailed); n > 0 {
		parts = append(parts, textfmt.Count(n, "optional gate")+" failed")
	}
	unselected := slices.DeleteFunc(slices.Clone(v.Skip), func(name string) bool {
		return slices.Contains(v.Skipped, name)
	})
	if skipped := slices.Concat(v.Skipped, unselected); len(skipped) > 0 {
		parts = append(parts, "skipped: "+textfmt.List(skipped, shownNames, ", "))
	}
	return strings.Join(parts, " · ")
}

// Incomplete reports whether something did not run to its end, other than what the headline's exceptions name.
func (v *View) Incomplete() bool {
	if v.Complete || len(v.OptionalFailed)+len(v.Skipped) == 0 {
		return !v.Complete
	}
	return len(v.Gates) < len(v.Selected) || len(v.Issues) > 0 ||
		slices.ContainsFunc(v.Gates, func(row gates.Result) bool { return row.Decides() && !row.Complete })
}

func (v *View) headline() Headline {
	if v.Verdict == nil {
		return Headline{}
	}
	verdict := string(*v.Verdict)
	if v.NothingToJudge {
		verdict = "nothing to judge"
	}
	var parts []string
	if v.Shard != nil {
		parts = append(parts, fmt.Sprintf("shard %d/%d", v.Shard.Index, v.Shard.Of))
	}
	verdicts := make([]gates.Verdict, len(v.Gates))
	for i, row := range v.Gates {
		verdicts[i] = row.Verdict
	}
	parts = append(parts, "gates: "+tallyVerdicts(verdicts))
	if v.ReusedCount > 0 {
		parts[len(parts)-1] += fmt.Sprintf(" (%d reused)", v.ReusedCount)
	}
	if files := v.NotLoaded; v.Counts.Total > files {
		parts = append(parts, "tests: "+tallyTests(v.Counts, files, " · "))
	} else if files > 0 {
		parts = append(parts, tallyTests(v.Counts, files, ""))
	}
	if v.FindingsTally != "" {
		parts = append(parts, "findings: "+v.FindingsTally)
	}
	if c := v.Coverage; c != nil && c.Lines > 0 {
		parts = append(parts, "coverage: "+textfmt.Percent(c.Covered, c.Lines)+"%")
	}
	if len(v.Review) > 0 {
		parts = append(parts, fmt.Sprintf("%d for review", len(v.Review)))
	}
	if v.Incomplete() {
		parts = append(parts, "incomplete")
	}
	if v.Dirty {
		parts = append(parts, "with uncommitted changes")
	}
	parts = append(parts, textfmt.Seconds(v.Seconds))
	return Headline{Verdict: verdict, Exceptions: v.exceptions(), Detail: strings.Join(parts, " · ")}
}

// Reused says which run a result comes from.
func Reused(from gates.Reuse) string {
	when := from.Started.UTC().Format("2006-01-02 15:04 MST")
	if from.Commit == "" {
		return "reused from a run on " + when
	}
	return fmt.Sprintf("reused from commit %.12s, run on %s", from.Commit, when)
}

// Attempts says how often a runner was run, or is "" if it was not retried.
func Attempts(r gates.Ruling) string {
	if r.Attempts < 2 {
		return ""
	}
	return textfmt.Count(r.Attempts, "attempt")
}

// EvidenceText says what a row's verdict rests on.
func EvidenceText(row gates.Result) string {
	if c, ok := checks[row.Kind]; ok {
		return c.evidence
	}
	var text string
	switch {
	case row.Evidence == gates.Counted:
		reports := 0
		for _, f := range row.Files {
			if f.Class == report.Whole {
				reports++
			}
		}
		text = "counted: " + textfmt.Count(reports, "report")
	case row.Evidence == gates.Linted:
		text = "findings: " + cmp.Or(TallyFindings(row), "none")
	case row.Evidence == gates.Uncounted:
		text = "uncounted: " + textfmt.Count(len(row.Files), "file")
	case ExitCodeDecided(row.Ruling):
		return strings.TrimSuffix(fmt.Sprintf("none: exit code %d alone, %s", *row.RC, Attempts(row.Ruling)), ", ")
	default:
		text = "none"
	}
	if len(row.Parts) > 0 {
		text += " from " + textfmt.Count(len(row.Parts), "part")
	}
	if row.RC != nil {
		text += fmt.Sprintf(", exit code %d", *row.RC)
	}
	return strings.TrimSuffix(text+", "+Attempts(row.Ruling), ", ")
}

// ExitCodeDecided reports whether a verdict with no evidence follows from the exit code, and not from
// a deadline, a marker, or a report that is missing or broken.
func ExitCodeDecided(r gates.Ruling) bool {
	if r.RC == nil {
		return false
	}
	return r.Verdict == gates.Passed || r.Reason == gates.ReasonNonzeroExit || r.Reason == gates.ReasonSignal
}

const onHost = "on the host, unpinned and not isolated"

// Where says where a row ran, or "" if it never did.
func Where(row gates.Result) string {
	const shortDigest = len("sha256:") + 12
	switch name, _, _ := strings.Cut(row.ImageName, "@"); {
	case row.OnHost:
		return onHost
	case row.Image == "":
		return ""
	default:
		return fmt.Sprintf("%s (%.*s), network %s", name, shortDigest, row.Image, row.Network)
	}
}

// A ChangeList is one kind of change from a baseline.
type ChangeList struct {
	Title string
	Tests []record.Test
}

// ChangeLists returns the four kinds of change, the most alarming first.
func ChangeLists(c *record.Changes) []ChangeList {
	return []ChangeList{
		{"newly failing", c.NewlyFailing},
		{"vanished", c.Vanished},
		{"newly skipped", c.NewlySkipped},
		{"fixed", c.Fixed},
	}
}
