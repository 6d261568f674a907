package mask

import (
	"encoding/binary"
	"fmt"
	"slices"
	"unicode/utf16"
	"unicode/utf8"
)

// A pattern is one secret: for each of its characters, the ways to spell it, longest first.
type pattern struct {
	chars       [][]string
	replacement string
	slow        func() string // gives the secret's slow digest
}

var namedEscapes = map[rune][]string{
	'&': {"&amp;amp;", "&amp;"}, '<': {"&lt;"}, '>': {"&gt;"}, '"': {"&quot;", `\"`}, '\'': {"&apos;", `\'`},
	'\\': {`\\`}, '/': {`\/`}, '\n': {`\n`, "\r\n"}, '\r': {`\r`}, '\t': {`\t`}, ' ': {"+"},
}

func escapedPattern(text string) *pattern {
	p := &pattern{replacement: stars}
	for len(text) > 0 {
		r, size := utf8.DecodeRuneInString(text)
		p.chars = append(p.chars, spellings(r, text[:size]))
		text = text[size:]
	}
	return p
}

func spellings(r rune, raw string) []string {
	if 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9' {
		return []string{raw}
	}
	var percent, hex, lower, upper string
	for _, b := range []byte(raw) {
		percent += fmt.Sprintf("%%%02X", b)
		hex += fmt.Sprintf(`\x%02x`, b)
	}
	for _, unit := range utf16.AppendRune(nil, r) {
		lower += fmt.Sprintf(`\u%04x`, unit)
		upper += fmt.Sprintf(`\u%04X`, unit)
	}
	all := append([]string{
		raw, percent, hex, lower, upper, fmt.Sprintf(`\U%08x`, r),
		fmt.Sprintf("&#%d;", r), fmt.Sprintf("&#x%x;", r), fmt.Sprintf("&#x%X;", r),
	}, namedEscapes[r]...)
	if utf8.RuneSelf <= r && r <= 0xFF {
		all = append(all, string([]byte{byte(r)}), fmt.Sprintf(`\x%02x`, r)) // Latin-1
	}
	slices.SortStableFunc(all, func(a, b string) int { return len(b) - len(a) })
	return slices.Compact(all)
}

// utf16Pattern returns the pattern for text in little-endian UTF-16.
// Among ASCII text it also matches big-endian, shifted by one byte.
func utf16Pattern(text string) *pattern {
	p := &pattern{replacement: littleEndian(stars)}
	for _, r := range text {
		forms := []string{littleEndian(string(r))}
		for _, name := range namedEscapes[r] {
			forms = slices.Insert(forms, 0, littleEndian(name))
		}
		p.chars = append(p.chars, forms)
	}
	return p
}

func littleEndian(s string) string {
	var b []byte
	for _, unit := range utf16.Encode([]rune(s)) {
		b = binary.LittleEndian.AppendUint16(b, unit)
	}
	return string(b)
}

// match returns the length of the secret at the start of text, or -1.
// partial is true if more text could change that result.
func match(chars [][]string, text []byte) (n int, partial bool) {
	if len(chars) == 0 {
		return 0, false
	}
	for _, form := range chars[0] {
		if len(text) < len(form) {
			partial = partial || string(text) == form[:len(text)]
			continue
		}
		if string(text[:len(form)]) != form {
			continue
		}
		rest, restPartial := match(chars[1:], text[len(form):])
		partial = partial || restPartial
		if rest >= 0 {
			return len(form) + rest, partial
		}
	}
	return -1, partial
}
