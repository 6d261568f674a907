package source

import (
	"slices"
	"strings"
)

// A TokenKind says what a token is.
type TokenKind uint8

// The kinds of token.
const (
	Word      TokenKind = iota + 1 // a name, a keyword or a number
	String                         // a string or a regular expression, or a part of one; text in JSX
	Operator                       // or punctuation
	Open                           // a bracket, or the start of a JSX element or of code within a string
	Close                          // the end of what an Open began
	Comment                        // with its markers
	Directive                      // a part of a preprocessor line
	Markup                         // a line of the page around the code, in Vue, Svelte and PHP
)

// A Token is a piece of a file.
type Token struct {
	// Text has "\n" for each line end.
	Text string
	// Line counts from 1. Column counts bytes from 0, after any byte order mark.
	Line, Column int
	Kind         TokenKind
	// embeds marks an Open that leads from a string or JSX into an expression, and so is never a block.
	embeds bool
}

func (t Token) lastLine() int {
	return t.Line + strings.Count(strings.TrimSuffix(t.Text, "\n"), "\n")
}

// is reports whether t is one of these words, operators or brackets.
func (t Token) is(texts ...string) bool {
	return t.Kind != String && t.Kind != Markup && slices.Contains(texts, t.Text)
}

// in reports whether t is one of a set of words.
func (t Token) in(set words) bool { return t.Kind == Word && set[t.Text] }

// touches reports whether next follows t with no space between.
func (t Token) touches(next Token) bool {
	return t.Line == next.Line && t.Column+len(t.Text) == next.Column
}

func (t Token) isPunctuation() bool { return t.is("(", ")", "[", "]", "{", "}", ",", ";", ":", `\`) }

func (t Token) isBrace() bool { return t.is("{") && !t.embeds }

type words map[string]bool

func setOf(list string) words {
	set := words{}
	for word := range strings.FieldsSeq(list) {
		set[word] = true
	}
	return set
}

// A cursor turns offsets in a text, taken in order, into tokens.
type cursor struct {
	text                        string
	offset, newlines, lineStart int
}

func (c *cursor) token(kind TokenKind, from, to int) Token {
	passed := c.text[c.offset:from]
	if last := strings.LastIndexByte(passed, '\n'); last >= 0 {
		c.newlines += strings.Count(passed, "\n")
		c.lineStart = c.offset + last + 1
	}
	c.offset = from
	return Token{Kind: kind, Text: c.text[from:to], Line: c.newlines + 1, Column: from - c.lineStart}
}
