package source

import (
	"slices"
	"strings"
)

// A role is what a statement's first words make it.
type role uint8

const (
	other       role = iota
	declaration      // nothing in it runs
	container
	function
	variable
	constant
)

// roleAt returns the role of the statement that begins at a token, and the index of the word that decides it.
func (p *splitter) roleAt(i, end int, in scope) (role, int) {
	first := i
	for i < end {
		next := p.afterModifier(i)
		if next == i || next >= end {
			break
		}
		i = next
	}
	t, next := p.at(i), p.at(i+1)
	// Many of these words are also names, as in `type = 1` and `module.exports`.
	named := next.Kind == Word && !p.startsLine(i+1) || next.Kind == String || next.is("{", "*", "<", "::", `\`)
	switch {
	case t.is("using", "expect") && (in == inBody || next.is("var")):
		return other, i
	case t.in(p.declarations) && (named || t.is("static_assert")), p.reexports(first), p.setsMode(first):
		return declaration, i
	case t.in(p.containers) && (named || next.is(":") || p.startsLine(i+1)):
		return container, i
	case t.in(p.functions) && (named || p.ends || !t.is("module", "namespace")):
		return function, i
	case t.in(p.constants), !p.script && p.at(i-1).is("const") && i > first && (in == inMembers || p.bareClosures):
		return constant, i
	case t.in(p.variables):
		return variable, i
	}
	return other, i
}

// afterModifier returns the index after a modifier, or i if none begins there.
func (p *splitter) afterModifier(i int) int {
	t, next := p.at(i), p.at(i+1)
	switch {
	case p.tagged && t.is("template") && next.is("<"):
		depth := 0
		for i++; i < len(p.tokens) && !p.at(i).is(";", "{"); i = p.after(i) {
			if depth += angles(p.tokens[i]); depth <= 0 {
				break
			}
		}
		return i + 1
	case t.is("extern") && next.Kind == String && p.at(i+2).Kind == Word:
		return i + 2
	case p.matches(i, "@", "interface"), p.matches(i, "fun", "interface"):
		return i + 1
	case !t.in(p.modifiers):
		return i
	case t.is("pub") && next.is("("), t.is("private", "protected") && t.touches(next.Token) && next.Kind == Open:
		return p.after(i + 1)
	case t.in(p.containers) && !next.in(p.modifiers) && !next.in(p.functions) && !next.in(p.variables):
		return i // in Swift, `class` is both
	case next.Kind == Word:
		return i + 1
	}
	return i
}

// angles returns by how much a token deepens a list of type arguments.
func angles(t node) int {
	switch {
	case t.is("<"):
		return 1
	case t.is(">", ">>", ">>>"):
		return -len(t.Text)
	}
	return 0
}

// reexports reports whether a statement only exports what is defined elsewhere.
func (p *splitter) reexports(i int) bool {
	return p.matches(i, "export", "{") || p.matches(i, "export", "*") ||
		p.matches(i, "export", "default") && p.at(i+2).Kind == Word && (p.at(i+3).is(";") || i+3 == len(p.tokens))
}

// setsMode reports whether a statement only tells the compiler how to read the file.
func (p *splitter) setsMode(i int) bool {
	if t := p.at(i); t.Kind == String {
		return slices.Contains([]string{"use strict", "use client", "use server"}, strings.Trim(t.Text, `"'`))
	}
	return p.matches(i, "declare", "(", "strict_types") && p.at(p.after(i+1)).is(";")
}

// runs reports whether coverage tools measure a statement that has been read to its end.
func (p *splitter) runs(s *scan) bool {
	switch {
	case s.role == declaration, s.role == constant, s.role == container && !s.assigns:
		return false
	case s.hasValue:
		return true
	case s.role == function, s.hasBlock && p.matches(s.first, "export", "default"):
		return false
	case s.scope == inMembers:
		return s.assigns && p.fieldsRun || !s.hasBlock && p.callsAtTop(s)
	case s.role == variable:
		return s.assigns
	}
	return !p.declaresLocal(s)
}

// callsAtTop reports whether what stands among members is a call: a macro in Rust, or a C# program without a class.
func (p *splitter) callsAtTop(s *scan) bool {
	i := s.word
	for p.at(i+1).is("::", ".") {
		i += 2
	}
	if p.attributes {
		return p.at(i+1).is("(", "++", "--") || p.at(s.word).is("await", "return", "throw")
	}
	return p.at(i + 1).is("!")
}

// declaresLocal reports whether a statement is a type and a name with no value, like `int n;`.
func (p *splitter) declaresLocal(s *scan) bool {
	if p.script || p.lineEnds || s.scope != inBody || s.last < s.first+2 || !p.at(s.last).is(";") {
		return false
	}
	first := p.at(s.first)
	if first.is("return", "throw", "goto", "break", "continue", "yield", "await", "delete", "assert", "co_return") {
		return false
	}
	for _, t := range p.tokens[s.first:s.last] {
		if t.Kind != Word && !t.is("*", ",", "[", "]") {
			return false
		}
	}
	return first.Kind == Word
}

// mayBeListed reports whether a statement that does not run could still put its file in a report.
func (p *splitter) mayBeListed(s *scan) bool {
	word := p.at(s.word)
	switch s.role {
	case declaration:
		return false
	case container:
		return word.in(p.listed)
	case function:
		return p.ends || s.hasBlock && !word.is("namespace", "module")
	}
	// A name in capitals before a bracket is a macro, which may define anything.
	macro := word.Kind == Word && word.Text == strings.ToUpper(word.Text) && p.at(s.word+1).is("(") && !p.lineEnds
	if s.hasBlock || macro || s.callsInValue && (s.role == other || p.bareClosures) {
		return true
	}
	// A constructor in Dart needs no body.
	return slices.ContainsFunc(p.tokens[s.first:s.last], func(t node) bool { return t.is("this", "super") })
}
