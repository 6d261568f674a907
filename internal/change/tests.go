package change

import (
	"fmt"
	"slices"

	"github.com/gatehouse-ci/gatehouse/gates"
	"github.com/gatehouse-ci/gatehouse/gates/report"
	"github.com/gatehouse-ci/gatehouse/internal/record"
	"github.com/gatehouse-ci/gatehouse/internal/textfmt"
)

// TestsOf returns the tests of a gate's result. If some may be missing from it, Unknown says why.
func TestsOf(row gates.Result) record.GateTests {
	tests := record.GateTests{Gate: row.Name, Ran: []string{}}
	whole := row.Complete && len(row.RunErrors) == 0 && (row.Reason != gates.ReasonNonzeroExit || len(row.Cases) > 0)
	for _, c := range row.Cases {
		switch {
		case c.Kind != report.Test:
			whole = false
		case c.State == report.Skipped:
			tests.Skipped = append(tests.Skipped, c.ID)
		default:
			tests.Ran = append(tests.Ran, c.ID)
		}
	}
	if !whole {
		tests.Unknown = row.Label()
	}
	return tests
}

func listOf(all []record.GateTests) (list []test) {
	for _, tests := range all {
		for i, id := range slices.Concat(tests.Ran, tests.Skipped) {
			list = append(list, test{record.Test{Gate: tests.Gate, ID: id}, i < len(tests.Ran)})
		}
	}
	return list
}

// A testDiff says what became of the tests that ran on the base.
type testDiff struct {
	weakened       []record.Weakening
	moved, renamed []record.Move
}

// compareTests follows each test that ran on the base. While a gate's present tests are not all known,
// any test may be among them, so none is called vanished.
func compareTests(base, present []record.GateTests, files testFiles) (diff testDiff) {
	old, now := listOf(base), listOf(present)
	oldCounts, nowCounts := countsOf(old), countsOf(now)
	allKnown := !slices.ContainsFunc(present, func(tests record.GateTests) bool { return tests.Unknown != "" })
	listed := map[record.Weakening]bool{}
	weaken := func(kind record.WeakeningKind, t test, what string) {
		w := record.Weakening{Kind: kind, Gate: t.Gate, ID: t.ID, Message: t.ID + " " + what + "."}
		if !listed[w] {
			listed[w], diff.weakened = true, append(diff.weakened, w)
		}
	}
	for i, j := range follow(old, now, files) {
		switch was := old[i]; {
		case !was.ran, !allKnown && (j < 0 || now[j].key() != was.key()):
		case j < 0 && nowCounts[was.key()] > 0:
			weaken(record.TestVanished, was, fmt.Sprintf("is the id of %s on the base, and of only %d now",
				textfmt.Count(oldCounts[was.key()], "test"), nowCounts[was.key()]))
		case j < 0:
			weaken(record.TestVanished, was, "ran on the base, and has vanished")
		case !now[j].ran:
			weaken(record.TestSkipped, was, "ran on the base, and is now skipped")
		case now[j].key().ID != was.key().ID:
			diff.renamed = append(diff.renamed, record.Move{From: was.Test, To: now[j].Test})
		case now[j].Gate != was.Gate:
			diff.moved = append(diff.moved, record.Move{From: was.Test, To: now[j].Test})
		}
	}
	return diff
}
