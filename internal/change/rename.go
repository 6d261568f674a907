package change

import (
	"path"
	"slices"
	"strings"
)

// pairUp matches vanished ids with new ones, one to one, and returns the new id of each that found a match.
// The closest likeness goes first, so that a loose one takes no id that another test has a better claim to.
func pairUp(vanished, added []lone, files testFiles) map[string]string {
	old, fresh := traitsOf(vanished, files.old), traitsOf(added, files.now)
	pairs, taken := map[string]string{}, map[string]bool{}
	for likeness := range likenesses {
		free := map[string][]string{}
		for i, test := range added {
			if key := fresh[i][likeness]; key != "" && !taken[test.id] {
				free[key] = append(free[key], test.id)
			}
		}
		for i, test := range vanished {
			if key := old[i][likeness]; len(free[key]) > 0 && pairs[test.id] == "" {
				pairs[test.id], taken[free[key][0]], free[key] = free[key][0], true, free[key][1:]
			}
		}
	}
	return pairs
}

// The ways in which two tests can be alike, the closest first.
const (
	sameFileAndName = iota
	sameName
	sameFunction // with other parameters
	sameClass
	sameFile
	sameNeighbourAbove
	sameNeighbourBelow
	likenesses
)

// traits has a key for each likeness, or "" where it does not apply.
type traits [likenesses]string

func traitsOf(tests []lone, files fileIndex) []traits {
	all := make([]traits, len(tests))
	for i, test := range tests {
		class, name, stated := splitID(test.id)
		t := traits{sameName: name, sameFunction: class + "::" + withoutParameters(name), sameClass: class, sameFile: files.of(class)}
		if t[sameFile] != "" {
			t[sameFileAndName] = t[sameFile] + "::" + name
		}
		// Jest, Mocha and CTest give a title and no class. Runners list a file's tests together, so the place stands for the file.
		if !stated {
			t[sameNeighbourAbove], t[sameNeighbourBelow] = test.after.Gate+" "+test.after.ID, test.before.Gate+" "+test.before.ID
		}
		all[i] = t
	}
	return all
}

// splitID parts an id into its class and its name. stated is false if the id is only a title, whose first word is then the class.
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

// testFiles finds the changed file that a class lies in, on the base and now. A renamed file gives the same answer on both sides.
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

// of returns the file whose path has most in common with a class, as tests/test_cart.py has with tests.test_cart.TestTotal.
func (x fileIndex) of(class string) (file string) {
	words, longest := wordsOf(class), 0
	for i, word := range slices.Backward(words) {
		for _, f := range x[word] {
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
