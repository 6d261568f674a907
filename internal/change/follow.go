package change

import (
	"slices"

	"github.com/gatehouse-ci/gatehouse/gates/report"
	"github.com/gatehouse-ci/gatehouse/internal/record"
)

// A test is one test of one gate, in one of two runs that are compared.
type test struct {
	record.Test
	ran bool
	// namesakes is set by follow.
	namesakes
}

// namesakes counts the tests of one identity that a gate had before, and has now.
type namesakes struct{ before, now int32 }

// key is equal for the tests of a gate that are counted as one kind.
func (t test) key() record.Test { return record.Test{Gate: t.Gate, ID: report.Identity(t.ID)} }

// follow is the one comparison of tests. For each test of old it returns the index in now of what became of it,
// or -1 if it vanished. It looks in the test's own gate, then in the others, and then for a new name.
// In both lists, the tests of a gate stand together.
func follow(old, now []test, files testFiles) []int {
	c := comparison{old: old, now: now, next: slices.Repeat([]int{-1}, len(old)), used: make([]bool, len(now))}
	oldGates, nowGates := gatesOf(old), gatesOf(now)
	for gate, was := range oldGates { // one at a time, so that no table grows with the number of gates
		c.count(was, nowGates[gate])
		c.pair(was, nowGates[gate], true, false)
	}
	for gate, is := range nowGates {
		if _, counted := oldGates[gate]; !counted {
			c.count(span{}, is)
		}
	}
	if slices.Contains(c.next, -1) {
		c.pair(span{0, len(old)}, span{0, len(now)}, true)
		c.findInOtherGates()
		c.findRenamed(files)
	}
	return c.next
}

// A span is a stretch of a list of tests.
type span struct{ from, to int }

func gatesOf(tests []test) map[string]span {
	spans, from := map[string]span{}, 0
	for i := range tests {
		if i+1 == len(tests) || tests[i+1].Gate != tests[i].Gate {
			spans[tests[i].Gate], from = span{from, i + 1}, i+1
		}
	}
	return spans
}

type comparison struct {
	old, now []test
	// next has an index in now for each test of old, and used says which of now are some test's own.
	next []int
	used []bool
}

// count sets the namesakes of one gate's tests.
func (c *comparison) count(was, is span) {
	old, now := c.old[was.from:was.to], c.now[is.from:is.to]
	counts := make(map[string]namesakes, len(old))
	for _, t := range old {
		n := counts[t.key().ID]
		counts[t.key().ID] = namesakes{n.before + 1, n.now}
	}
	for _, t := range now {
		n := counts[t.key().ID]
		counts[t.key().ID] = namesakes{n.before, n.now + 1}
	}
	for _, tests := range [][]test{old, now} {
		for i := range tests {
			tests[i].namesakes = counts[tests[i].key().ID]
		}
	}
}

// pair matches, one to one by their ids, the tests of two spans that are left over.
// It takes those whose ran is among the given values, and namesakes pair off in that order.
func (c *comparison) pair(was, is span, ran ...bool) {
	leftOver := func(tests []test, in span, paired func(int) bool) (at []int, ids []string) {
		at, ids = make([]int, 0, in.to-in.from), make([]string, 0, in.to-in.from)
		for _, ran := range ran {
			for i := in.from; i < in.to; i++ {
				if tests[i].ran == ran && !paired(i) {
					at, ids = append(at, i), append(ids, tests[i].ID)
				}
			}
		}
		return at, ids
	}
	old, oldIDs := leftOver(c.old, was, func(i int) bool { return c.next[i] >= 0 })
	now, nowIDs := leftOver(c.now, is, func(j int) bool { return c.used[j] })
	for i, j := range report.Pair(oldIDs, nowIDs) {
		if j >= 0 {
			c.next[old[i]], c.used[now[j]] = now[j], true
		}
	}
}

// findInOtherGates finds the tests that another gate has as often as their own did, as when a matrix loses a cell.
// It prefers a gate that runs them, and then one to which they are new.
func (c *comparison) findInOtherGates() {
	rank := func(t test) []int32 {
		var ran int32
		if t.ran {
			ran = 1
		}
		return []int32{ran, t.now, -t.before}
	}
	best := map[string]int{}
	for j, t := range c.now {
		id := report.Identity(t.ID)
		if other, known := best[id]; !known || slices.Compare(rank(t), rank(c.now[other])) > 0 {
			best[id] = j
		}
	}
	for i, t := range c.old {
		if j, found := best[report.Identity(t.ID)]; c.next[i] < 0 && found && c.now[j].now >= t.before {
			c.next[i] = j
		}
	}
}

// findRenamed pairs the tests that ran and are still missing with new ones. A rename holds for every gate alike.
func (c *comparison) findRenamed(files testFiles) {
	mostBefore := map[string]int32{}
	for _, t := range c.old {
		mostBefore[t.key().ID] = max(mostBefore[t.key().ID], t.before)
	}
	vanished := unmatchedOf(c.old, func(i int) bool { return c.next[i] < 0 })
	added := unmatchedOf(c.now, func(j int) bool { return !c.used[j] && c.now[j].now > mostBefore[c.now[j].key().ID] })
	for from, to := range pairUp(vanished, added, files) {
		if to < 0 {
			continue
		}
		for gate, i := range vanished[from].inGate {
			j, inOwn := added[to].inGate[gate]
			if !inOwn {
				j = added[to].first
			}
			c.next[i] = j
		}
	}
}

// An unmatched test is one that ran on only one side of the comparison, in one gate or in several.
type unmatched struct {
	id string
	// inGate has its index in each of those gates, and first that in the first.
	inGate map[string]int
	first  int
	// after and before are its nearest neighbours that both sides have, with no id at either end of its gate.
	after, before record.Test
}

func unmatchedOf(tests []test, isUnmatched func(int) bool) (found []unmatched) {
	type namesake struct {
		id  string
		nth int
	}
	known, counts := map[namesake]int{}, map[string]int{}
	var last record.Test
	waiting := 0
	for i, t := range tests {
		if t.Gate != last.Gate {
			last, waiting = record.Test{Gate: t.Gate}, len(found)
			clear(counts)
		}
		switch key := t.key(); {
		case !t.ran:
		case !isUnmatched(i):
			for last = key; waiting < len(found); waiting++ {
				found[waiting].before = last
			}
		default:
			counts[key.ID]++
			name := namesake{key.ID, counts[key.ID]}
			if _, ok := known[name]; !ok {
				known[name] = len(found)
				found = append(found, unmatched{t.ID, map[string]int{}, i, last, record.Test{Gate: t.Gate}})
			}
			found[known[name]].inGate[t.Gate] = i
		}
	}
	return found
}
