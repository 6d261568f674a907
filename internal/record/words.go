package record

import (
	"fmt"
	"strings"

	"github.com/gatehouse-ci/gatehouse/gates"
	"github.com/gatehouse-ci/gatehouse/gates/report"
	"github.com/gatehouse-ci/gatehouse/internal/render/textfmt"
)

// Label gives a verdict with its reason, as in "failed (no_tests)".
func Label(r gates.Ruling) string {
	if r.Reason == "" {
		return string(r.Verdict)
	}
	return fmt.Sprintf("%s (%s)", r.Verdict, r.Reason)
}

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

// Headline sums up a record that has been concluded. It counts each verdict, so that none hides another.
func (r *Record) Headline() (verdict, detail string) {
	verdict = string(*r.Verdict)
	if *r.ExitCode == ExitNothing {
		verdict = "nothing to rule on"
	}
	var tallies, parts []string
	for _, v := range []gates.Verdict{gates.Killed, gates.SetupFailed, gates.NotRun, gates.Failed, gates.Passed} {
		n := 0
		for _, row := range r.Gates {
			if row.Verdict == v {
				n++
			}
		}
		if n > 0 {
			tallies = append(tallies, fmt.Sprintf("%d %s", n, v))
		}
	}
	if r.Shard != nil {
		parts = append(parts, fmt.Sprintf("shard %d/%d", r.Shard.Index, r.Shard.Of))
	}
	if len(tallies) == 0 {
		tallies = []string{"none"}
	}
	parts = append(parts, "gates: "+strings.Join(tallies, ", "))
	if r.Counts.Total > 0 {
		parts = append(parts, "tests: "+Tally(r.Counts))
	}
	if !r.Complete {
		parts = append(parts, "incomplete")
	}
	return verdict, strings.Join(append(parts, textfmt.Seconds(r.Seconds)), " · ")
}

// Grounds says what a row's verdict rests on.
func Grounds(row gates.Result) string {
	var text string
	switch {
	case row.Name == NotesRow:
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
	case row.Evidence == gates.Uncounted:
		text = "uncounted: " + textfmt.Count(len(row.Files), "file")
	case ExitCodeDecided(row.Ruling):
		return fmt.Sprintf("none: exit code %d alone", *row.RC)
	default:
		text = "none"
	}
	if len(row.Parts) > 0 {
		text += " from " + textfmt.Count(len(row.Parts), "part")
	}
	if row.RC != nil {
		text += fmt.Sprintf(", exit code %d", *row.RC)
	}
	return text
}

// ExitCodeDecided reports whether a ruling with no evidence follows from the exit code, and not from
// a deadline, a marker, or a report that is missing or broken.
func ExitCodeDecided(r gates.Ruling) bool {
	return r.RC != nil && (r.Verdict == gates.Passed || r.Reason == gates.ReasonNonzeroExit || r.Reason == gates.ReasonSignal)
}

// Where says where a row ran, or "" if it never did.
func Where(row gates.Result) string {
	const shortDigest = len("sha256:") + 12
	switch name, _, _ := strings.Cut(row.ImageName, "@"); {
	case row.OnHost:
		return "on the host, unpinned and not isolated"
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
