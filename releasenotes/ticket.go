package releasenotes

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A ticketKey is what the spellings of one ticket share: #42 for both #42 and si#42.
type ticketKey string

// A ticket is a number that a commit or the page names.
type ticket struct {
	key  ticketKey
	text string // as it was spelled
	// strict is true if the ticket pattern matches, so that naming the pull request does not cover it.
	strict bool
}

func pullTicket(number int) ticket {
	text := "#" + strconv.Itoa(number)
	return ticket{key: ticketKey(text), text: text}
}

// A mention is a ticket at its place in a text.
type mention struct {
	ticket
	start, end int
	foreign    bool // owner/repo#42
}

// ticketSyntax finds tickets: numbers behind a #, and whatever the optional pattern matches.
type ticketSyntax struct{ pattern *regexp.Regexp }

// mentions lists this repository's tickets in text, in their order.
func (s ticketSyntax) mentions(text string) []mention {
	found := numbers(text)
	if s.pattern != nil {
		found = s.addMatches(found, text)
	}
	return slices.DeleteFunc(found, func(m mention) bool { return m.foreign })
}

func (s ticketSyntax) addMatches(numbers []mention, text string) []mention {
	var others []mention
	next := 0
	for _, span := range s.pattern.FindAllStringIndex(text, -1) {
		start, end := span[0], span[1]
		for next < len(numbers) && numbers[next].end <= start {
			next++
		}
		whole := mention{start: start, end: end, ticket: ticket{
			key: ticketKey(strings.ToUpper(text[start:end])), text: text[start:end], strict: true,
		}}
		switch {
		case start == end || splitsWord(text, start) || splitsWord(text, end):
		case next == len(numbers) || numbers[next].start >= end:
			others = append(others, whole)
		case !numbers[next].foreign:
			numbers[next].strict = true
		case start <= numbers[next].start: // the pattern spells out the other repository
			others = append(others, whole)
		}
	}
	all := slices.Concat(numbers, others)
	slices.SortStableFunc(all, func(a, b mention) int { return cmp.Compare(a.start, b.start) })
	return all
}

// numbers finds #42, si#42 and owner/repo#42.
func numbers(text string) []mention {
	var found []mention
	for from := 0; ; {
		before, after, ok := strings.Cut(text[from:], "#")
		if !ok {
			return found
		}
		hash := from + len(before)
		digits := after[:len(after)-len(strings.TrimLeft(after, "0123456789"))]
		from = hash + 1 + len(digits)
		// A leading zero or a trailing letter makes a colour, and an ampersand a character reference.
		if digits == "" || digits[0] == '0' || splitsWord(text, from) || strings.HasSuffix(before, "&") {
			continue
		}

		path := trailing(before, "-_./")
		name := strings.TrimLeft(trailing(before, "-_"), "-_")
		if name == "C" || name == "F" || name == "PKCS" {
			continue
		}
		foreign := strings.Contains(path, "//") || name != "" && strings.Contains(strings.TrimLeft(path, "/"), "/")
		if foreign {
			name = path
		}
		start := hash - len(name)
		found = append(found, mention{
			ticket: ticket{key: ticketKey(text[hash:from]), text: text[start:from]},
			start:  start, end: from, foreign: foreign,
		})
	}
}

// trailing returns the run of ASCII letters, digits and the given punctuation that ends text.
func trailing(text, punctuation string) string {
	rest := strings.TrimRightFunc(text, func(r rune) bool { return inWord(r) || strings.ContainsRune(punctuation, r) })
	return text[len(rest):]
}

// splitsWord reports whether the offset lies between two letters or digits.
func splitsWord(text string, offset int) bool {
	return offset > 0 && offset < len(text) && inWord(rune(text[offset-1])) && inWord(rune(text[offset]))
}

// Only ASCII counts, since scripts that are written without spaces run straight into a ticket.
func inWord(r rune) bool { return r < utf8.RuneSelf && (unicode.IsLetter(r) || unicode.IsDigit(r)) }

func (s ticketSyntax) all(text string) []ticket {
	var tickets []ticket
	for _, m := range s.mentions(text) {
		tickets = append(tickets, m.ticket)
	}
	return tickets
}

var (
	closingKeyword = regexp.MustCompile(`(?i)\b(?:close[sd]?|fix(?:e[sd])?|resolve[sd]?):?\s+$`)
	listSeparator  = regexp.MustCompile(`^,? *(?:and +|& +)?$`)
)

// closed lists the tickets that a commit's body closes: "Fixes #1", "Closes: #2, #3 and #4".
func (s ticketSyntax) closed(body string) []ticket {
	const lookBack = 24 // the longest keyword, with room for spaces
	var tickets []ticket
	from, inList := 0, false
	for _, m := range s.mentions(body) {
		gap := body[min(from, m.start):m.start]
		inList = inList && listSeparator.MatchString(gap) || closingKeyword.MatchString(gap[max(0, len(gap)-lookBack):])
		if inList {
			tickets = append(tickets, m.ticket)
		}
		from = m.end
	}
	return tickets
}

var (
	trackerLink = regexp.MustCompile(`/(?:pulls?|issues)/(\d+)\b`)
	// The roles of Sphinx and MyST that lead to the tracker: :issue:`11`, {pr}`12, 13`, :pr:`the fix <12>`.
	trackerRole = regexp.MustCompile(
		"(?i)[:{](?:gh|(?:gh|github)?[-_]?(?:pr|pull|pull[-_]request|issue|bug|ticket)s?)[:}]" +
			"`(?:[^`<]*<)?([#\\d,\\s]+)>?`")
)

// named returns the tickets that a section names in its text or by the addresses of its links.
func (s ticketSyntax) named(text string, addresses []string) map[ticketKey]bool {
	keys := map[ticketKey]bool{}
	for _, m := range s.mentions(text) {
		keys[m.key] = true
	}
	links := strings.Join(addresses, "\n")
	for _, m := range s.mentions(links) {
		// In an address, #42 is an anchor and not a ticket.
		if !strings.HasPrefix(string(m.key), "#") {
			keys[m.key] = true
		}
	}
	for _, m := range trackerLink.FindAllStringSubmatch(text+"\n"+links, -1) {
		keys[ticketKey("#"+m[1])] = true
	}
	if strings.Contains(text, ":`") || strings.Contains(text, "}`") {
		for _, m := range trackerRole.FindAllStringSubmatch(text, -1) {
			for digits := range strings.FieldsFuncSeq(m[1], func(r rune) bool { return !unicode.IsDigit(r) }) {
				keys[ticketKey("#"+digits)] = true
			}
		}
	}
	return keys
}

// namedCommits returns the ids, whole or abbreviated, that a section has in its text or links to.
func namedCommits(text string, addresses []string) map[string]bool {
	ids := map[string]bool{}
	addIDs(ids, text, true)
	for _, address := range addresses {
		addIDs(ids, address, false)
	}
	return ids
}

// addIDs finds the words of hexadecimal digits that follow /commit/ and, in prose, those that stand alone.
// One behind another slash or a dot is part of some other address, such as that of a comparison.
func addIDs(ids map[string]bool, text string, prose bool) {
	start := 0
	for end := 0; end <= len(text); end++ {
		if end < len(text) && inWord(rune(text[end])) {
			continue
		}
		before, word := text[:start], text[start:end]
		if len(word) >= shortIDLength && strings.Trim(word, "0123456789abcdef") == "" {
			alone := start == 0 || !strings.ContainsAny(before[start-1:], "/.#-_")
			if prose && alone || strings.HasSuffix(before, "/commit/") || strings.HasSuffix(before, "/commits/") {
				ids[word] = true
			}
		}
		start = end + 1
	}
}
