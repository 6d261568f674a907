package manifest

import (
	"regexp"
	"sort"
	"strings"
	"unicode/utf8"
)

// A mistake is a common way to break YAML.
type mistake struct {
	// linePattern matches a line that has the mistake, and its first group is the place.
	linePattern *regexp.Regexp
	// problem matches what the parser says of it.
	problem *regexp.Regexp
	// late is true if the parser may not fail until the next line.
	late    bool
	message func(place string) string
}

func newMistake(linePattern, problem string, late bool, message string) mistake {
	return mistake{
		linePattern: regexp.MustCompile(linePattern),
		problem:     regexp.MustCompile(problem),
		late:        late,
		message:     func(string) string { return message },
	}
}

// mistakes is tried in order.
var mistakes = []mistake{
	newMistake(`(\x{FFFD})`, `UTF-8|Unicode`, false,
		"is not UTF-8 here; save the file as UTF-8"),
	newMistake(`(\x00)`, `control`, false,
		"has NUL bytes, as UTF-16 and UTF-32 do; save the file as UTF-8"),
	newMistake("^ *(```|~~~)", ``, true,
		"this line is a Markdown code fence; keep only what is between the fences"),
	newMistake(`^(<{7}|={7}|>{7})`, ``, true,
		"this line marks a merge conflict; resolve it"),
	newMistake(`^ *(\t)`, `tab character|cannot start any token`, false,
		"this line is indented with a tab; YAML takes only spaces"),
	{
		linePattern: regexp.MustCompile(`^[ -]*(?:\w+:)?(` + invisibleSpace + `)`),
		problem:     regexp.MustCompile(``),
		late:        true,
		message:     invisibleSpaceMessage,
	},
	newMistake(`^ *([–—•]) `, ``, true,
		"this entry starts with a typographic dash or bullet; type a plain -"),
	newMistake(`^[ -]*\w+(：)`, ``, true,
		"this key ends in a full-width colon; type a plain : and a space"),
	newMistake(`^[ -]*\w+(:)[^\s:]*[^\s:]$`, `':'|mapping values`, true,
		"this key needs a space after its colon"),
	newMistake(`(\$\{\{)`, `',' or`, false,
		"holds ${{ inside brackets or braces, where YAML takes it for the start of a mapping; put the value in quotes"),
	newMistake(`"[^"]*(\\)`, `escape|hexdecimal`, false,
		"a backslash in double quotes starts an escape; use single quotes, and forward slashes in a path"),
	newMistake("(?:[:,-] +|\\[ *)(\\*[*./]|[!@`%])", `alphabetic|cannot start any token|',' or`, false,
		"this value starts with a sign that has a meaning in YAML; put it in quotes"),
	newMistake(`([{["'])`, `',' or|end of stream`, false,
		"a bracket, brace or quote is not closed here, or a comma is missing"),
	newMistake(`^[ -]*\w+: +[^\s"'{[].*?(:)(?: |$)`, `mapping values`, false,
		"this value holds a colon that YAML takes for a key's; put it in quotes"),
	newMistake(`^ *(\S)`, `expected key|'-' indicator|mapping values`, false,
		"this line does not fit the lines above it; check its indentation, and their colons and quotes"),
}

var (
	lineBreak     = regexp.MustCompile(`\r\n?|\n`)
	problemPrefix = regexp.MustCompile(`^yaml: (line \d+: )?`)
)

// diagnose returns where and why the parser refused a text. The parser's own line is often that of the
// block around the mistake, so the place is the first line after which it gives the same error.
func diagnose(content []byte, parseErr error) (line, column int, message string) {
	lines := lineBreak.Split(string(content), -1)
	last := sort.Search(len(lines)-1, func(i int) bool {
		_, _, err := decode([]byte(strings.Join(lines[:i+1], "\n") + "\n"))
		return err != nil && err.Error() == parseErr.Error()
	})
	before := last - 1
	for before > 0 && strings.TrimSpace(lines[before]) == "" {
		before--
	}
	problem := problemPrefix.ReplaceAllString(parseErr.Error(), "")
	for _, s := range mistakes {
		suspects := []int{last}
		if s.late && before >= 0 {
			suspects = []int{before, last}
		}
		for _, i := range suspects {
			if at := s.linePattern.FindStringSubmatchIndex(lines[i]); at != nil && s.problem.MatchString(problem) {
				return i + 1, utf8.RuneCountInString(lines[i][:at[2]]) + 1, s.message(lines[i][at[2]:at[3]])
			}
		}
	}
	return last + 1, 1, "is not valid YAML: " + problem
}
