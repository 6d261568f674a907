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
}

// key is equal for the tests of a gate that are counted as one kind.
func (t test) key() record.Test { return record.Test{Gate: t.Gate, ID: report.Identity(t.ID)} }

func countsOf(tests []test) map[record.Test]int {
	counts := map[record.Test]int{}
	for _, t := range tests {
		counts[t.key()]++
	}
	return counts
}

// follow is the one comparison of tests. For each test of old it returns the index in now of what became of it,
// or -1 if it vanished. It looks in the test's own gate, then in the others, and then for a new name.
func follow(old, now []test, files testFiles) []int {
	c := comparison{old: old, now: now, next: slices.Repeat([]int{-1}, len(old)), used: make([]bool, len(now))}
	c.pair(func(test) bool { return true }, func(t test) string { return t.Gate + "\n" + t.ID })
	c.pair(func(t test) bool { return t.ran }, func(t test) string { return t.ID })
	if slices.Contains(c.next, -1) {
		c.oldCounts, c.nowCounts = countsOf(old), countsOf(now)
		c.findInOtherGates()
		c.findRenamed(files)
	}
	return c.next
}

type comparison struct {
	old, now []test
	// next has an index in now for each test of old, and used says which of now are some test's own.
	next                 []int
	used                 []bool
	oldCounts, nowCounts map[record.Test]int
}

// pair matches, one to one by their names, the tests that are left over and that among accepts.
func (c *comparison) pair(among func(test) bool, name func(test) string) {
	leftOver := func(tests []test, paired func(int) bool) (at []int, names []string) {
		for _, ran := range []bool{true, false} { // of namesakes, those that ran pair off first
			for i, t := range tests {
				if t.ran == ran && !paired(i) && among(t) {
					at, names = append(at, i), append(names, name(t))
				}
			}
		}
		return at, names
	}
	old, oldNames := leftOver(c.old, func(i int) bool { return c.next[i] >= 0 })
	now, nowNames := leftOver(c.now, func(j int) bool { return c.used[j] })
	for i, j := range report.Pair(oldNames, nowNames) {
		if j >= 0 {
			c.next[old[i]], c.used[now[j]] = now[j], true
		}
	}
}

// findInOtherGates finds the tests that another gate has as often as their own did, as when a matrix loses a cell.
// It prefers a gate that runs them, and then one to which they are new.
func (c *comparison) findInOtherGates() {
	rank := func(t test) []int {
		key, ran := t.key(), 0
		if t.ran {
			ran = 1
		}
		return []int{ran, c.nowCounts[key], -c.oldCounts[key]}
	}
	best := map[string]int{}
	for j, t := range c.now {
		id := report.Identity(t.ID)
		if other, known := best[id]; !known || slices.Compare(rank(t), rank(c.now[other])) > 0 {
			best[id] = j
		}
	}
	for i, t := range c.old {
		j, found := best[report.Identity(t.ID)]
		if c.next[i] < 0 && found && c.nowCounts[c.now[j].key()] >= c.oldCounts[t.key()] {
			c.next[i] = j
		}
	}
}

// findRenamed pairs the tests that ran and are still missing with new ones. A rename holds for every gate alike.
func (c *comparison) findRenamed(files testFiles) {
	mostBefore := map[string]int{}
	for key, n := range c.oldCounts {
		mostBefore[key.ID] = max(mostBefore[key.ID], n)
	}
	vanished := unmatchedOf(c.old, func(i int) bool { return c.next[i] < 0 })
	added := unmatchedOf(c.now, func(j int) bool {
		key := c.now[j].key()
		return !c.used[j] && c.nowCounts[key] > mostBefore[key.ID]
	})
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
	known, counts := map[namesake]int{}, map[record.Test]int{}
	var last record.Test
	waiting := 0
	for i, t := range tests {
		if t.Gate != last.Gate {
			last, waiting = record.Test{Gate: t.Gate}, len(found)
		}
		switch key := t.key(); {
		case !t.ran:
		case !isUnmatched(i):
			for last = key; waiting < len(found); waiting++ {
				found[waiting].before = last
			}
		default:
			counts[key]++
			name := namesake{key.ID, counts[key]}
			if _, ok := known[name]; !ok {
				known[name] = len(found)
				found = append(found, unmatched{t.ID, map[string]int{}, i, last, record.Test{Gate: t.Gate}})
			}
			found[known[name]].inGate[t.Gate] = i
		}
	}
	return found
}
