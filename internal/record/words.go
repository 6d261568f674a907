package record

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/gatehouse-ci/gatehouse/gates"
	"github.com/gatehouse-ci/gatehouse/gates/report"
	"github.com/gatehouse-ci/gatehouse/internal/textfmt"
)

// Tally words counts, and leaves out those that are zero.
func Tally(n report.Counts) string {
	if n.Total == 0 {
		return "no tests"
	}
	var parts []string
	for _, part := range []struct {
		n    int
		word string
	}{{n.Passed, "passed"}, {n.Failed, "failed"}, {n.Errored, "errored"}, {n.Skipped, "skipped"}, {n.Flaky, "flaky"}} {
		if part.n > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", part.n, part.word))
		}
	}
	return strings.Join(parts, ", ")
}

// TallyRow is [Tally] for a row, and does not count as tests the files that did not load.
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

// tallyTests words counts of which so many errored cases are files that did not load.
func tallyTests(n report.Counts, files int, separator string) string {
	n.Total, n.Errored = n.Total-files, n.Errored-files
	unloaded := textfmt.Count(files, "test file") + " did not load"
	switch {
	case files == 0:
		return Tally(n)
	case n.Passed+n.Failed+n.Errored+n.Skipped == 0:
		return unloaded
	}
	return Tally(n) + separator + unloaded
}

// tallyVerdicts counts each verdict, the highest first, so that none hides another.
func tallyVerdicts(verdicts []gates.Verdict) string {
	counts := map[gates.Verdict]int{}
	for _, v := range verdicts {
		counts[v]++
	}
	var tallies []string
	for _, v := range []gates.Verdict{gates.Killed, gates.SetupFailed, gates.NotRun, gates.Failed, gates.Passed} {
		if counts[v] > 0 {
			tallies = append(tallies, fmt.Sprintf("%d %s", counts[v], v))
		}
	}
	return cmp.Or(strings.Join(tallies, ", "), "none")
}

// Headline sums up a record that has been concluded.
func (r *Record) Headline() (verdict, detail string) {
	verdict = string(*r.Verdict)
	if *r.ExitCode == ExitNothing {
		verdict = "nothing to judge"
	}
	var parts []string
	if r.Shard != nil {
		parts = append(parts, fmt.Sprintf("shard %d/%d", r.Shard.Index, r.Shard.Of))
	}
	verdicts := make([]gates.Verdict, len(r.Gates))
	for i, row := range r.Gates {
		verdicts[i] = row.Verdict
	}
	parts = append(parts, "gates: "+tallyVerdicts(verdicts))
	if n := r.CountReused(); n > 0 {
		parts[len(parts)-1] += fmt.Sprintf(" (%d reused)", n)
	}
	if files := NotLoaded(r.Gates...); r.Counts.Total > files {
		parts = append(parts, "tests: "+tallyTests(r.Counts, files, " · "))
	} else if files > 0 {
		parts = append(parts, tallyTests(r.Counts, files, ""))
	}
	if findings := TallyFindings(r.Gates...); findings != "" {
		parts = append(parts, "findings: "+findings)
	}
	if c := r.Coverage; c != nil && c.Lines > 0 {
		parts = append(parts, "coverage: "+textfmt.Percent(c.Covered, c.Lines)+"%")
	}
	if !r.Complete {
		parts = append(parts, "incomplete")
	}
	if r.Dirty {
		parts = append(parts, "with uncommitted changes")
	}
	return verdict, strings.Join(append(parts, textfmt.Seconds(r.Seconds)), " · ")
}

// IsGate reports whether a row is a gate of the manifest's, and not a check that gatehouse makes itself.
func IsGate(row gates.Result) bool { return row.Kind == gates.KindGate }

// CountReused returns how many gates did not run, since an earlier pass stood in.
func (r *Record) CountReused() (n int) {
	for _, row := range r.Gates {
		if row.Reused != nil {
			n++
		}
	}
	return n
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

// Grounds says what a row's verdict rests on.
func Grounds(row gates.Result) string {
	var text string
	switch {
	case row.Kind == gates.KindReleaseNotes:
		return "git tags and history"
	case row.Kind == gates.KindChange:
		return "the working tree against its base"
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
	return r.RC != nil && (r.Verdict == gates.Passed || r.Reason == gates.ReasonNonzeroExit || r.Reason == gates.ReasonSignal)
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
	Tests []Test
}

// Lists returns the four kinds of change, the most alarming first.
func (c *Changes) Lists() []ChangeList {
	return []ChangeList{{"newly failing", c.NewlyFailing}, {"vanished", c.Vanished}, {"newly skipped", c.NewlySkipped}, {"fixed", c.Fixed}}
}
