package report

import (
	"bytes"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

const xmlSpace = " \t\r\n"

// An element is a start tag.
type element struct {
	tag   string // the name, with any prefix
	attrs []attribute
}

type attribute struct{ name, value string }

// smallTag is the size up to which keeping an attribute's value may keep its whole tag in memory.
const smallTag = 256

// parseElement parses what stands between the angle brackets of a start tag.
func parseElement(text string) (e element, err error) {
	size := len(text)
	if e.tag, text = cutName(text); e.tag == "" {
		return e, errors.New("a < is followed by no name")
	}
	e.attrs = make([]attribute, 0, min(strings.Count(text, "="), maxAttributes))
	for trimSpace(text) != "" {
		var a attribute
		if a, text, err = cutAttribute(text); err != nil {
			return e, fmt.Errorf("in <%s>, %w", e.tag, err)
		}
		if size > smallTag && len(a.value) < size/2 {
			a.value = strings.Clone(a.value)
		}
		if _, twice := e.lookup(a.name); twice {
			return e, fmt.Errorf("<%s> has the attribute %s twice", e.tag, a.name)
		}
		if e.attrs = append(e.attrs, a); len(e.attrs) > maxAttributes {
			return e, errAttributes
		}
	}
	return e, nil
}

var errAttribute = errors.New(`an attribute is not of the form name="value"`)

func cutAttribute(text string) (a attribute, rest string, err error) {
	if rest = trimSpace(text); len(rest) == len(text) {
		return a, "", errAttribute
	}
	a.name, rest = cutName(rest)
	rest, ok := strings.CutPrefix(trimSpace(rest), "=")
	if rest = trimSpace(rest); !ok || a.name == "" || rest == "" || rest[0] != '"' && rest[0] != '\'' {
		return a, "", errAttribute
	}
	if a.value, rest, ok = strings.Cut(rest[1:], rest[:1]); !ok {
		return a, "", errAttribute
	}
	a.value, err = unescape(a.value)
	return a, rest, err
}

func trimSpace(s string) string {
	for s != "" && (s[0] == ' ' || s[0] == '\t' || s[0] == '\r' || s[0] == '\n') {
		s = s[1:]
	}
	return s
}

func cutName(text string) (name, rest string) {
	for i, r := range text {
		starts := 'a' <= r && r <= 'z' || r == '_' || r == ':' || unicode.IsLetter(r)
		if !starts && (i == 0 || r != '-' && r != '.' && !unicode.IsDigit(r) && !unicode.IsMark(r)) {
			return text[:i], text[i:]
		}
	}
	return text, ""
}

// unescape returns text with its references replaced, or errReference if one is invalid.
func unescape(text string) (string, error) {
	if !strings.Contains(text, "&") {
		return text, nil
	}
	var b strings.Builder
	b.Grow(len(text))
	for {
		i := strings.IndexByte(text, '&')
		if i < 0 {
			b.WriteString(text)
			return b.String(), nil
		}
		r, n, err := reference([]byte(text[i:min(len(text), i+lookahead)]))
		if err != nil {
			return "", err
		}
		b.WriteString(text[:i])
		b.WriteRune(r)
		text = text[i+n:]
	}
}

var (
	entities = [...]struct {
		reference string
		char      rune
	}{{"&lt;", '<'}, {"&gt;", '>'}, {"&amp;", '&'}, {"&quot;", '"'}, {"&apos;", '\''}}
	errReference = errors.New("an & starts no character reference or predefined entity")
)

// reference returns the character and the length of "&lt;", "&#27;" or "&#x1B;" at the start of b, or errReference.
// Unlike XML 1.0, it allows any character.
func reference(b []byte) (r rune, length int, err error) {
	for i := range entities {
		if e := &entities[i]; startsWith(b, e.reference) {
			return e.char, len(e.reference), nil
		}
	}
	name, _, ok := bytes.Cut(b[1:min(len(b), lookahead)], []byte(";"))
	length = len(name) + len("&;")
	digits, numeric := strings.CutPrefix(string(name), "#")
	base := 10
	if hex, ok := strings.CutPrefix(digits, "x"); ok {
		digits, base = hex, 16
	}
	n, err := strconv.ParseUint(digits, base, 32)
	if !ok || !numeric || err != nil || n > utf8.MaxRune {
		return 0, 0, errReference
	}
	return rune(n), length, nil
}

// name is the element's name without its prefix.
func (e element) name() string { return e.tag[strings.IndexByte(e.tag, ':')+1:] }

// namespace is the namespace of a root element, which has to declare it itself.
func (e element) namespace() string {
	if prefix, _, ok := strings.Cut(e.tag, ":"); ok {
		return e.attr("xmlns:" + prefix)
	}
	return e.attr("xmlns")
}

func (e element) lookup(name string) (value string, ok bool) {
	for i := range e.attrs {
		if e.attrs[i].name == name {
			return e.attrs[i].value, true
		}
	}
	return "", false
}

func (e element) attr(name string) string {
	value, _ := e.lookup(name)
	return value
}

// lowerAttr returns the value of an attribute, trimmed and in lower case.
func (e element) lowerAttr(name string) string {
	return strings.ToLower(strings.TrimSpace(e.attr(name)))
}

// intAttr returns the value of an attribute that holds a count or a line, or 0 if it is missing or no number.
func (e element) intAttr(name string) int {
	value := strings.TrimSuffix(e.lowerAttr(name), ".0")
	if value == "" {
		return 0
	}
	n, _ := strconv.Atoi(strings.ReplaceAll(value, ",", "")) // 0 if unreadable
	return min(max(n, 0), 1<<28)                             // so that sums do not overflow
}
