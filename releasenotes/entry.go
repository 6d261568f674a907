package releasenotes

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// An entry is a list item or a paragraph of the page. It is known by its words, so that it stays the same
// entry when it is wrapped anew or its markup changes.
type entry struct {
	block
	words string // in lower case, with one space between them
}

// Some pages give a release's date, or the lack of one, in a line below the heading.
var dateLine = regexp.MustCompile(`^(?:unreleased|not yet released|` +
	`(?:released?|release date|date)(?: on)?(?: \pL+)?(?: \d\w*)+|[\d ]{8,10})$`)

func entriesOf(blocks []block) []entry {
	var entries []entry
	for _, b := range blocks {
		if b.kind != paragraph && b.kind != listItem {
			continue
		}
		if e := newEntry(b); e.words != "" && (b.kind == listItem || !dateLine.MatchString(e.words)) {
			entries = append(entries, e)
		}
	}
	return entries
}

func newEntry(b block) entry {
	isSeparator := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsNumber(r) }
	words := strings.FieldsFunc(strings.ToLower(b.text), isSeparator)
	if len(words) == 0 {
		words = b.addresses
	}
	return entry{b, strings.Join(words, " ")}
}

// empty reports whether the section has nothing but headings.
func (s *section) empty() bool {
	for i := range s.blocks {
		if len(entriesOf(s.blocks[i:i+1])) > 0 {
			return false
		}
	}
	return true
}

// keywords returns the distinct words of an entry that say what it is about: the long ones, if it has any.
func (e entry) keywords() []string {
	words := strings.Fields(e.words)
	isShort := func(word string) bool { return utf8.RuneCountInString(word) <= 3 }
	if long := slices.DeleteFunc(slices.Clone(words), isShort); len(long) > 0 {
		words = long
	}
	slices.Sort(words)
	return slices.Compact(words)
}

// overlap returns the part of e's keywords that other has too, from 0 to 1.
func (e entry) overlap(other entry) float64 {
	keywords, text, found := e.keywords(), " "+other.words+" ", 0
	for _, word := range keywords {
		if strings.Contains(text, " "+word+" ") {
			found++
		}
	}
	return float64(found) / float64(max(len(keywords), 1))
}

// rewordedAs reports whether other may be e, reworded or joined with another entry.
func (e entry) rewordedAs(other entry) bool { return e.overlap(other) >= 0.5 }

// similarity returns how alike two entries are: from 0 to 2, or 3 if they are equal.
func (e entry) similarity(other entry) float64 {
	if e.words == other.words {
		return 3
	}
	return e.overlap(other) + other.overlap(e)
}

func wordsOf(entries []entry) map[string]bool {
	set := make(map[string]bool, len(entries))
	for _, e := range entries {
		set[e.words] = true
	}
	return set
}

// without returns the entries that are not among the others.
func without(entries, others []entry) []entry {
	known := wordsOf(others)
	return slices.DeleteFunc(slices.Clone(entries), func(e entry) bool { return known[e.words] })
}
