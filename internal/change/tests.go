package change

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/gatehouse-ci/gatehouse/gates"
	"github.com/gatehouse-ci/gatehouse/gates/report"
	"github.com/gatehouse-ci/gatehouse/internal/record"
	"github.com/gatehouse-ci/gatehouse/internal/textfmt"
)

// TestsOf returns the tests of a gate's result. If some may be missing from it, Unknown says why.
func TestsOf(row gates.Result) record.GateTests {
	tests := record.GateTests{Gate: row.Name, Ran: make([]string, 0, len(row.Cases))}
	whole := row.Complete && len(row.RunErrors) == 0 && (row.Reason != gates.ReasonNonzeroExit || len(row.Cases) > 0)
	for _, c := range row.Cases {
		switch {
		case c.Kind != report.Test:
			whole = false
		case c.State == report.Skipped:
			tests.Skipped = append(tests.Skipped, c.ID)
		default:
			if tests.Ran = append(tests.Ran, c.ID); c.State.Red() || c.Flaky {
				tests.Failed = append(tests.Failed, c.ID)
			}
		}
	}
	if !whole {
		tests.Unknown = row.Label()
	}
	return tests
}

// BaseTestsOf is [TestsOf] for a gate of the base. One that wrote only files of an unknown format gave no counts.
func BaseTestsOf(row gates.Result) record.GateTests {
	tests := TestsOf(row)
	switch {
	case tests.Unknown != "":
		tests.Unknown += ": " + strings.TrimSuffix(textfmt.Line(row.Message, 300), ".")
	case row.Evidence == gates.Uncounted:
		tests.Unknown = "not counted, since its reports are of an unknown format"
	}
	return tests
}

func listOf(all []record.GateTests) []test {
	size := 0
	for _, tests := range all {
		size += len(tests.Ran) + len(tests.Skipped)
	}
	list := make([]test, 0, size)
	for _, tests := range all {
		for i, id := range slices.Concat(tests.Ran, tests.Skipped) {
			list = append(list, test{Test: record.Test{Gate: tests.Gate, ID: id}, ran: i < len(tests.Ran)})
		}
	}
	return list
}

// A testDiff says what became of the tests that ran on the base.
type testDiff struct {
	weakened       []record.Weakening
	moved, renamed []record.Move
	// bornSkipped lists the new tests that no gate runs, or expects to pass.
	bornSkipped []record.Test
}

// compareTests follows each test that ran on the base. While a gate's present tests are not all known,
// any test may be among them, so none is called vanished. cells names today's gates that are cells of a matrix.
func compareTests(base, present []record.GateTests, files testFiles, cells ...string) (diff testDiff) {
	old, now := listOf(base), listOf(present)
	allKnown := !slices.ContainsFunc(present, func(tests record.GateTests) bool { return tests.Unknown != "" })
	listed := map[record.Weakening]bool{}
	weaken := func(kind record.WeakeningKind, t test, what string) {
		w := record.Weakening{Kind: kind, Gate: t.Gate, ID: t.ID, Message: t.ID + " " + what + "."}
		if !listed[w] {
			listed[w], diff.weakened = true, append(diff.weakened, w)
		}
	}
	var moved, renamed []int // in old
	next := follow(old, now, files)
	inOld, inNow := sync.OnceValue(keysOf(old)), sync.OnceValue(keysOf(now))
	for i, j := range next {
		switch was := old[i]; {
		case !was.ran, !allKnown && (j < 0 || now[j].key() != was.key()):
		case j < 0 && was.now > 0:
			weaken(record.TestVanished, was, fmt.Sprintf("is the id of %s on the base, and of only %d now",
				textfmt.Count(int(was.before), "test"), was.now))
		case j < 0 && isLastNumber(was, inOld(), inNow()):
			from, to, _ := numberOf(was.ID)
			was.ID = was.ID[:from] + "…" + was.ID[to:]
			weaken(record.TestVanished, was, "has a case fewer than on the base; only numbers tell its cases apart")
		case j < 0:
			weaken(record.TestVanished, was, "ran on the base, and has vanished")
		case !now[j].ran:
			weaken(record.TestSkipped, was, "ran on the base, and is now skipped")
		case now[j].Gate != was.Gate && slices.Contains(cells, was.Gate) &&
			inOld()[record.Test{Gate: now[j].Gate, ID: was.key().ID}]:
			weaken(record.TestVanished, was, "ran in this cell on the base, and now runs only in others")
		case now[j].key().ID != was.key().ID:
			renamed = append(renamed, i)
		case now[j].Gate != was.Gate:
			moved = append(moved, i)
		}
	}
	movesOf := func(indices []int) []record.Move {
		moves := slices.Grow([]record.Move(nil), len(indices)) // a renamed matrix moves every test of every cell
		for _, i := range indices {
			moves = append(moves, record.Move{From: old[i].Test, To: now[next[i]].Test})
		}
		return moves
	}
	diff.moved, diff.renamed = movesOf(moved), movesOf(renamed)
	diff.bornSkipped = bornSkipped(old, now, next)
	return diff
}

func keysOf(tests []test) func() map[record.Test]bool {
	return func() map[record.Test]bool {
		keys := make(map[record.Test]bool, len(tests))
		for _, t := range tests {
			keys[t.key()] = true
		}
		return keys
	}
}

// bornSkipped returns [testDiff.bornSkipped]. next is from [follow].
func bornSkipped(old, now []test, next []int) (found []record.Test) {
	isNew := map[string]bool{}
	for _, t := range now {
		if !t.ran && t.before == 0 {
			isNew[t.key().ID] = true
		}
	}
	if len(isNew) == 0 {
		return nil
	}
	for i, t := range old {
		if delete(isNew, t.key().ID); next[i] >= 0 {
			delete(isNew, now[next[i]].key().ID)
		}
	}
	for _, t := range now {
		if t.ran {
			delete(isNew, t.key().ID)
		}
	}
	for _, t := range now {
		if isNew[t.key().ID] {
			found, isNew[t.key().ID] = append(found, t.Test), false
		}
	}
	return found
}
