// Package textfmt formats numbers, times and lists for people, and makes foreign text safe to show.
package textfmt

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"
)

// Count gives "1 test" or "2 tests".
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// Percent returns part as a percentage of whole, to one decimal place, or "" if whole is 0.
// It rounds down, so that a value below a minimum never looks as if it met it.
func Percent(part, whole int) string {
	if whole == 0 {
		return ""
	}
	return strconv.FormatFloat(float64(1000*int64(part)/int64(whole))/10, 'f', -1, 64)
}

// Proportion returns "9 of 12 lines (75%)" for the noun "line", or "" if whole is 0.
func Proportion(part, whole int, noun string) string {
	if whole == 0 {
		return ""
	}
	return fmt.Sprintf("%d of %s (%s%%)", part, Count(whole, noun), Percent(part, whole))
}

// List joins the first few items, and says how many are left.
func List(items []string, most int, separator string) string {
	return strings.Join(First(items, most), separator)
}

// First returns the first few items and, if that is not all, one that says how many are left.
func First(items []string, most int) []string {
	if len(items) <= most {
		return items
	}
	return append(items[:most:most], fmt.Sprintf("and %d more", len(items)-most))
}

// LastLines returns the end of a text.
func LastLines(text string, n int) string {
	lines := strings.Split(strings.TrimRight(text, "\n"), "\n")
	return strings.Join(lines[max(0, len(lines)-n):], "\n")
}

// Sentence gives text a capital and a full stop.
func Sentence(text string) string {
	first, size := utf8.DecodeRuneInString(text)
	return string(unicode.ToUpper(first)) + strings.TrimRight(text[size:], ". \n") + "."
}

// Duration writes a duration as a manifest would: 90s is 1m30s, and an hour is 1h.
func Duration(d time.Duration) string {
	text := d.String()
	if d >= time.Minute && d%time.Minute == 0 {
		text = strings.TrimSuffix(text, "0s")
	}
	if d >= time.Hour && d%time.Hour == 0 {
		text = strings.TrimSuffix(text, "0m")
	}
	return text
}

// Seconds writes a measured time, no more exactly than is of use.
func Seconds(s float64) string {
	if s < 60 {
		return fmt.Sprintf("%.1fs", s)
	}
	return Duration(time.Duration(s * float64(time.Second)).Round(time.Second))
}

// Clean drops colour codes and control characters, keeping line breaks and tabs.
func Clean(s string) string {
	if isPrintableASCII(s) {
		return s
	}
	if s = withoutEscapes(s); isPrintableASCII(s) {
		return s
	}
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\n' || r == '\t':
			return r
		case r == '\r' || r == '\u2028' || r == '\u2029':
			return '\n'
		case unicode.IsControl(r) || r > unicode.MaxASCII && unicode.Is(unicode.Bidi_Control, r):
			return -1
		}
		return r
	}, strings.ReplaceAll(s, "\r\n", "\n"))
}

func isPrintableASCII(s string) bool {
	for i := range len(s) {
		if c := s[i]; c > '~' || c < ' ' && c != '\t' && c != '\n' {
			return false
		}
	}
	return true
}

// withoutEscapes drops a terminal's control sequences and links. Whole logs pass through it, so it uses no pattern.
func withoutEscapes(s string) string {
	var b strings.Builder
	b.Grow(len(s))
	for {
		before, after, found := strings.Cut(s, "\x1b")
		b.WriteString(before)
		if !found {
			return b.String()
		}
		s = after[escapeLength(after):]
	}
}

// escapeLength is how much of the text after an ESC belongs to it.
func escapeLength(s string) int {
	switch {
	case strings.HasPrefix(s, "["):
		n := 1
		for n < len(s) && ' ' <= s[n] && s[n] <= '?' {
			n++
		}
		if n < len(s) && '@' <= s[n] && s[n] <= '~' {
			return n + 1
		}
	case strings.HasPrefix(s, "]"):
		if n := strings.IndexAny(s, "\a\x1b\n"); n >= 0 && s[n] != '\n' {
			return n
		}
	case strings.HasPrefix(s, "(B"):
		return 2
	case strings.HasPrefix(s, `\`):
		return 1
	}
	return 0
}

// Line is Clean on one line of at most so many characters.
func Line(s string, most int) string {
	return Cut(strings.Join(strings.Fields(Clean(s)), " "), most)
}

// Cut shortens s to at most so many characters, and marks the cut.
func Cut(s string, most int) string {
	if utf8.RuneCountInString(s) <= most {
		return s
	}
	return string([]rune(s)[:most-1]) + "…"
}

// Quote writes words as a shell would need them, for display.
func Quote(words []string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = word
		if !plainWord.MatchString(word) {
			quoted[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return strings.Join(quoted, " ")
}

var plainWord = regexp.MustCompile(`^[\w@%+=:,./-]+$`)
