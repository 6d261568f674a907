package report

import (
	"cmp"
	"iter"
	"slices"
	"strings"
)

// A testKey is what the attempts at one test have in common.
type testKey struct {
	part, id string
	unmasked uint64 // tells apart the IDs that masking made equal
}

// A caseRef is one case of one file.
type caseRef struct {
	file  *File
	index int
}

func (r caseRef) get() *Case { return &r.file.Cases[r.index] }

func (r caseRef) exactKey() testKey {
	return testKey{r.get().Part, r.get().ID, r.file.maskedIDs[r.index]}
}

func (r caseRef) key() testKey {
	key := r.exactKey()
	key.id = Identity(key.id)
	return key
}

func (r caseRef) start() float64 {
	return cmp.Or(r.file.attempt.caseStarts.at(r.index), r.file.attempt.start)
}

func (r caseRef) red() bool { return r.get().State.Red() }

// A history knows the attempts at each test that was ever red.
type history struct {
	files    []*File
	attempts map[testKey][]caseRef // from the first red one on, in the order in which they ran
	// byExactID holds the identities whose addresses or UUIDs are needed to tell their tests apart.
	byExactID map[testKey]bool
}

// keyOf returns the key of a case in attempts.
func (h history) keyOf(r caseRef) testKey {
	if key := r.key(); !h.byExactID[key] {
		return key
	}
	return r.exactKey()
}

// findAmbiguous returns the identities in which one address or UUID comes twice, and so is the same in every attempt,
// and those of which several tests failed in a file that a later file repeats.
func (h history) findAmbiguous() map[testKey]bool {
	type run struct {
		file *File
		red  int
	}
	seen, first, ambiguous := map[testKey]bool{}, map[testKey]run{}, map[testKey]bool{}
	for r := range h.all() {
		key, exact := r.key(), r.exactKey()
		if key == exact {
			continue
		}
		own := cmp.Or(first[key], run{file: r.file})
		if own.file == r.file && r.red() {
			own.red++
		}
		ambiguous[key] = ambiguous[key] || seen[exact] || own.file != r.file && own.red > 1
		seen[exact], first[key] = true, own
	}
	return ambiguous
}

func newHistory(files []*File) history {
	h := history{files: files, attempts: map[testKey][]caseRef{}}
	if !slices.ContainsFunc(files, func(f *File) bool { return anyRed(f.Cases) }) {
		return h
	}
	h.byExactID = h.findAmbiguous()
	for r := range h.all() {
		if r.red() {
			h.attempts[h.keyOf(r)] = nil
		}
	}
	for r := range h.all() {
		key := h.keyOf(r)
		if list, ok := h.attempts[key]; ok {
			h.attempts[key] = append(list, r)
		}
	}
	for key, list := range h.attempts {
		sortAttempts(list)
		if list = list[slices.IndexFunc(list, caseRef.red):]; key.id == unnamed {
			list = list[:1] // nothing says that two tests without a name are the same
		}
		h.attempts[key] = list
	}
	return h
}

func (h history) all() iter.Seq[caseRef] {
	return func(yield func(caseRef) bool) {
		for _, f := range h.files {
			for i := range f.Cases {
				if !yield(caseRef{f, i}) {
					return
				}
			}
		}
	}
}

// sortAttempts orders by time, then by path. An attempt without a time keeps the place that its path gives it.
func sortAttempts(list []caseRef) {
	if len(list) == 1 {
		return
	}
	slices.SortStableFunc(list, func(a, b caseRef) int { return compareNatural(a.file.Path, b.file.Path) })
	timed := slices.DeleteFunc(slices.Clone(list), func(r caseRef) bool { return r.start() == 0 })
	slices.SortStableFunc(timed, func(a, b caseRef) int { return cmp.Compare(a.start(), b.start()) })
	for i := range list {
		if list[i].start() != 0 {
			list[i], timed = timed[0], timed[1:]
		}
	}
}

// compareNatural compares texts, and the numbers in them as numbers: run-2 comes before run-10.
func compareNatural(a, b string) int {
	for a != b && a != "" && b != "" {
		x, y := a[:1], b[:1]
		m, n := x, y
		if p, q := leadingDigits(a), leadingDigits(b); p != "" && q != "" {
			x, y, m, n = p, q, strings.TrimLeft(p, "0"), strings.TrimLeft(q, "0")
		}
		if order := cmp.Or(len(m)-len(n), strings.Compare(m, n)); order != 0 {
			return order
		}
		a, b = a[len(x):], b[len(y):]
	}
	return len(a) - len(b)
}

func leadingDigits(s string) string { return s[:len(s)-len(strings.TrimLeft(s, "0123456789"))] }

// allPassLater reports whether there are red cases, and each passes in a later attempt.
func (h history) allPassLater() bool {
	for _, list := range h.attempts {
		if outcome(list).State != Passed {
			return false
		}
	}
	return len(h.attempts) > 0
}

func outcome(attempts []caseRef) Case {
	c := *attempts[0].get()
	for _, next := range attempts[1:] {
		c = next.get().after(c)
	}
	return c
}

// merge returns all cases, with the attempts at a test as one, and a run error where a rerun left tests out.
func (h history) merge() (cases []Case, runErrors []Issue) {
	later := map[caseRef]bool{}
	for _, list := range h.attempts {
		for _, r := range list[1:] {
			later[r] = true
		}
	}
	if len(later) == 0 {
		return allCases(h.files), nil
	}
	total := 0
	for _, f := range h.files {
		total += len(f.Cases)
	}
	cases = make([]Case, 0, total-len(later))
	var passedLate [][]caseRef
	for r := range h.all() {
		switch list := h.attempts[h.keyOf(r)]; {
		case later[r]:
		case len(list) > 1 && list[0] == r:
			c := outcome(list)
			if cases = append(cases, c); c.State == Passed {
				passedLate = append(passedLate, list)
			}
		default:
			cases = append(cases, *r.get())
		}
	}
	return cases, h.stoppedTestErrors(passedLate)
}
