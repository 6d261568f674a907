package change

import (
	"cmp"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/gatehouse-ci/gatehouse/gates/report"
	"github.com/gatehouse-ci/gatehouse/internal/record"
)

// pairUp matches vanished tests with new ones, one to one, and returns for each the index of its match, or -1.
// The closest likeness goes first, so that a loose one takes no test that another has a better claim to.
func pairUp(vanished, added []unmatched, files testFiles) []int {
	oldTraits, newTraits := traitsOf(vanished, files.old), traitsOf(added, files.now)
	pairs, used := slices.Repeat([]int{-1}, len(vanished)), make([]bool, len(added))
	for likeness := range likenesses {
		free := group(newTraits, likeness, func(j int) bool { return used[j] })
		for key, members := range group(oldTraits, likeness, func(i int) bool { return pairs[i] >= 0 }) {
			for _, c := range candidates(members, free[key], vanished, added) {
				if pairs[c.from] < 0 && !used[c.to] {
					pairs[c.from], used[c.to] = c.to, true
				}
			}
		}
	}
	return pairs
}

// group sorts the indices of the tests that are not paired yet by their key for one likeness.
func group(tests []traits, likeness int, paired func(int) bool) map[string][]int {
	groups := map[string][]int{}
	for i := range tests {
		if key := tests[i][likeness]; key != "" && !paired(i) {
			groups[key] = append(groups[key], i)
		}
	}
	return groups
}

// mostCandidates bounds the work on one group. A larger one is paired in the order of its reports.
const mostCandidates = 10_000

type candidate struct {
	from, to int
	// overlap is the part of their words that the two ids share.
	overlap float64
}

// candidates lists the pairs within a group, first those whose ids read most alike.
func candidates(from, to []int, vanished, added []unmatched) (all []candidate) {
	if n := len(from) * len(to); n <= 1 || n > mostCandidates {
		for i := range min(len(from), len(to)) {
			all = append(all, candidate{from: from[i], to: to[i]})
		}
		return all
	}
	toWords := make([][]string, len(to))
	for k, j := range to {
		toWords[k] = word.FindAllString(added[j].id, -1)
	}
	for _, i := range from {
		words := word.FindAllString(vanished[i].id, -1)
		for k, other := range toWords {
			shared := len(filter(words, func(w string) bool { return slices.Contains(other, w) }))
			all = append(all, candidate{i, to[k], float64(shared) / float64(1+len(words)+len(other)-shared)})
		}
	}
	slices.SortStableFunc(all, func(a, b candidate) int { return cmp.Compare(b.overlap, a.overlap) })
	return all
}

var word = regexp.MustCompile(`\p{Lu}?[\p{Ll}\p{Lo}]+|\p{Lu}+|\d+`)

// The ways in which two tests can be alike, the closest first.
const (
	sameFileAndName = iota
	sameName
	sameButForNumber // a case that has moved up, since an earlier one was dropped
	sameFunction     // with other parameters
	sameClass
	sameFile
	sameClassName // in another module or package
	sameNeighbourAbove
	sameNeighbourBelow
	likenesses
)

// traits has a key for each likeness, or "" where it does not apply.
type traits [likenesses]string

// className finds a class at the end of its module's path. A module or a Go package, in lower case, is none.
var className = regexp.MustCompile(`\b\p{Lu}\w*$`)

func traitsOf(tests []unmatched, files fileIndex) []traits {
	all := make([]traits, len(tests))
	for i, test := range tests {
		class, name, stated := splitID(report.Identity(test.id))
		t := traits{sameName: name, sameFunction: class + "::" + withoutParameters(name), sameClass: class}
		if t[sameFile] = files.of(class); t[sameFile] != "" {
			t[sameFileAndName] = t[sameFile] + "::" + name
		}
		if from, to, numbered := numberOf(test.id); numbered {
			t[sameButForNumber] = test.id[:from] + test.id[to:]
		}
		t[sameClassName] = className.FindString(class)
		// Jest, Mocha and CTest give a title and no class.
		// Runners list a file's tests together, so the place stands for the file.
		if !stated {
			t[sameNeighbourAbove] = test.after.Gate + " " + test.after.ID
			t[sameNeighbourBelow] = test.before.Gate + " " + test.before.ID
		}
		all[i] = t
	}
	return all
}

// caseNumber finds the number that a runner gives a parametrised case, as in "adds[2]", "adds(int)[2] 20, 5",
// "test_adds[order2-20]", "TestAdds/#02" and "Adds/2".
var caseNumber = regexp.MustCompile(`\[(\d+)\]|[\[-][A-Za-z_]+(\d+)[-\]]|[#/](\d+)(?:$| )`)

// numberOf returns where in an id the number of its case stands.
func numberOf(id string) (from, to int, numbered bool) {
	at := caseNumber.FindStringSubmatchIndex(id)
	for i := 2; i < len(at); i += 2 {
		if at[i] >= 0 {
			return at[i], at[i+1], true
		}
	}
	return 0, 0, false
}

// isLastNumber reports whether a test that vanished was the last of cases that differ only in their numbers.
// It is then not known which of them was dropped.
func isLastNumber(t test, old, now map[record.Test]bool) bool {
	id := t.key().ID
	from, to, numbered := numberOf(id)
	n, _ := strconv.Atoi(id[from:to])
	with := func(number int) record.Test {
		return record.Test{Gate: t.Gate, ID: fmt.Sprintf("%s%0*d%s", id[:from], to-from, number, id[to:])}
	}
	return numbered && now[with(n-1)] && !old[with(n+1)]
}

// splitID parts an id into its class and its name.
// stated is false if the id is only a title, whose first word is then the class.
func splitID(id string) (class, name string, stated bool) {
	plain := id[:indexOrEnd(id, "[(")]
	if i := strings.LastIndex(plain, "::"); i >= 0 {
		return id[:i], id[i+len("::"):], true
	}
	if class, name, ok := strings.Cut(id, "::"); ok { // the class itself has parameters
		return class, name, true
	}
	if i := strings.LastIndexAny(plain, ".#"); i > 0 && !strings.Contains(plain, " ") {
		return id[:i], id[i+1:], true
	}
	if class, name, ok := strings.Cut(id, " "); ok {
		return class, name, false
	}
	return "", id, false
}

// withoutParameters cuts off what a parametrised test or a subtest adds to its name.
func withoutParameters(name string) string { return name[:indexOrEnd(name, "[(/")] }

func indexOrEnd(text, chars string) int {
	if i := strings.IndexAny(text, chars); i >= 0 {
		return i
	}
	return len(text)
}

// testFiles finds the changed file that a class lies in, on the base and now.
// A renamed file gives the same answer on both sides.
type testFiles struct{ old, now fileIndex }

// A fileIndex lists files by their names without folder or extension.
type fileIndex map[string][]indexedFile

type indexedFile struct {
	// words is the path on this side of the change, and path the one that both sides share.
	words []string
	path  string
}

func indexTestFiles(c *Change, scope Scope) testFiles {
	files := testFiles{fileIndex{}, fileIndex{}}
	for _, f := range c.Files {
		if len(scope.Tests) > 0 && !scope.IsTest(f.Path) {
			continue
		}
		files.old.add(f.Old, f.Path)
		if !f.Deleted {
			files.now.add(f.Path, f.Path)
		}
	}
	return files
}

func (x fileIndex) add(name, shared string) {
	if words := wordsOf(strings.TrimSuffix(name, path.Ext(name))); len(words) > 0 {
		stem := words[len(words)-1]
		x[stem] = append(x[stem], indexedFile{words, shared})
	}
}

func wordsOf(name string) []string {
	return strings.FieldsFunc(name, func(r rune) bool { return strings.ContainsRune(`./\:$+`, r) })
}

// of returns the file whose path has most in common with a class,
// as tests/test_cart.py has with tests.test_cart.TestTotal.
func (x fileIndex) of(class string) (file string) {
	words, longest := wordsOf(class), 0
	for i, stem := range slices.Backward(words) {
		for _, f := range x[stem] {
			n := 1
			for n <= i && n < len(f.words) && words[i-n] == f.words[len(f.words)-1-n] {
				n++
			}
			// The shorter of the two must match whole, or this is a file of the same name in another folder.
			if n > longest && (n > i || n == len(f.words)) {
				file, longest = f.path, n
			}
		}
	}
	return file
}
