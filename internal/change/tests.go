package change

import (
	"cmp"
	"slices"

	"github.com/gatehouse-ci/gatehouse/gates"
	"github.com/gatehouse-ci/gatehouse/gates/report"
	"github.com/gatehouse-ci/gatehouse/internal/record"
)

// CountsTests reports whether a gate is asked for reports of tests.
func CountsTests(g gates.Gate) bool { return len(g.ResultsFrom) > 0 || g.JUnit != "" || g.Split != nil }

// TestsOf returns the tests of a gate's result. If some may be missing from it, Unknown says why.
func TestsOf(row gates.Result) record.GateTests {
	tests := record.GateTests{Gate: row.Name, Ran: []string{}}
	whole := row.Complete && len(row.RunErrors) == 0 && (row.Reason != gates.ReasonNonzeroExit || len(row.Cases) > 0)
	for _, c := range row.Cases {
		switch {
		case standsIn(c):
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

// standsIn reports whether a case is no test, but stands for a part that left no report or a file that did not load.
func standsIn(c report.Case) bool {
	return c.Kind != report.Test
}

// A census counts how often each gate ran and skipped each id, since a report may repeat one.
type census struct {
	ran, skipped map[record.Test]int
	// gates has, for each id, the gates that ran or skipped it.
	gates map[string][]string
}

func censusOf(all []record.GateTests) census {
	c := census{map[record.Test]int{}, map[record.Test]int{}, map[string][]string{}}
	count := func(counts map[record.Test]int, gate string, ids []string) {
		for _, id := range ids {
			test := record.Test{Gate: gate, ID: id}
			if !c.has(test) {
				c.gates[id] = append(c.gates[id], gate)
			}
			counts[test]++
		}
	}
	for _, tests := range all {
		count(c.ran, tests.Gate, tests.Ran)
		count(c.skipped, tests.Gate, tests.Skipped)
	}
	return c
}

func (c census) has(test record.Test) bool { return c.ran[test]+c.skipped[test] > 0 }

// A testDiff says what became of the tests that ran on the base.
type testDiff struct {
	weakened       []record.Weakening
	moved, renamed []record.Move
}

// compareTests follows each test that ran on the base. While a gate's present tests are not all known,
// any test may be among them, so none is called vanished.
func compareTests(base, now []record.GateTests, files testFiles) (diff testDiff) {
	then, present := censusOf(base), censusOf(now)
	allKnown := !slices.ContainsFunc(now, func(tests record.GateTests) bool { return tests.Unknown != "" })
	renames := pairUp(onlyIn(base, present), onlyIn(now, then), files)
	seen := map[record.Test]bool{}
	for _, tests := range base {
		for _, id := range tests.Ran {
			was := record.Test{Gate: tests.Gate, ID: id}
			if seen[was] {
				continue
			}
			seen[was] = true
			switch is, found := present.follow(was.Gate, cmp.Or(renames[id], id), then); {
			case !found && allKnown:
				diff.weaken(record.TestVanished, was, "ran on the base, and has vanished")
			case !found, is != was && !allKnown:
			case present.ran[is] == 0, is == was && present.ran[is] < then.ran[was] && present.skipped[is] > then.skipped[was]:
				diff.weaken(record.TestSkipped, was, "ran on the base, and is now skipped")
			case is.ID != was.ID:
				diff.renamed = append(diff.renamed, record.Move{From: was, To: is})
			case is.Gate != was.Gate:
				diff.moved = append(diff.moved, record.Move{From: was, To: is})
			}
		}
	}
	return diff
}

func (d *testDiff) weaken(kind record.WeakeningKind, test record.Test, what string) {
	d.weakened = append(d.weakened, record.Weakening{Kind: kind, Gate: test.Gate, ID: test.ID, Message: test.ID + " " + what + "."})
}

// follow finds an id: in the gate that had it, else in one that runs it, and by choice in one to which it is new.
func (c census) follow(gate, id string, then census) (best record.Test, found bool) {
	highest := -1
	for _, candidate := range c.gates[id] {
		test, rank := record.Test{Gate: candidate, ID: id}, 0
		switch {
		case candidate == gate:
			return test, true
		case c.ran[test] > 0 && !then.has(test):
			rank = 2
		case c.ran[test] > 0:
			rank = 1
		}
		if rank > highest {
			best, highest = test, rank
		}
	}
	return best, highest >= 0
}

// A lone test is one whose id only one side of the change has.
type lone struct {
	id string
	// after and before are its nearest neighbours that both sides have, or "" at either end of its gate.
	after, before record.Test
}

// onlyIn returns each id that ran on one side, and that the other lacks.
func onlyIn(side []record.GateTests, other census) (found []lone) {
	seen := map[string]bool{}
	for _, tests := range side {
		last, waiting := record.Test{Gate: tests.Gate}, len(found)
		for _, id := range tests.Ran {
			switch {
			case other.gates[id] != nil:
				last.ID = id
				for ; waiting < len(found); waiting++ {
					found[waiting].before = last
				}
			case !seen[id]:
				seen[id] = true
				found = append(found, lone{id: id, after: last, before: record.Test{Gate: tests.Gate}})
			}
		}
	}
	return found
}
