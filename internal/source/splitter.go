package source

import "sync"

// A scope is the kind of block that a statement is in.
type scope uint8

const (
	inBody    scope = iota // of a function, or the top of a script
	inMembers              // a class, a namespace, or the top of a file that only declares
	inArms                 // a match
)

// A splitter divides tokens into statements by brackets, semicolons and line ends.
type splitter struct {
	*outline
	*grammar
	// testEnd is the index after the last inline test found.
	testEnd int
	// inInterface is set among the members of an interface.
	inInterface bool
}

// braces returns a function that finds statements by a grammar, which is built on first use.
func braces(build func() *grammar) func(*outline) error {
	built := sync.OnceValue(build)
	return func(o *outline) error {
		p := &splitter{outline: o, grammar: built()}
		for i := range o.tokens {
			o.tokens[i].indented = p.indents
			o.tokens[i].bracket = p.ends && p.isKeyword(i, "end")
		}
		if p.script {
			p.block(0, len(o.tokens), inBody)
		} else {
			p.block(0, len(o.tokens), inMembers)
		}
		return nil
	}
}

// isKeyword reports whether a token is one of these words, and not a member or a key of that name.
func (p *splitter) isKeyword(i int, texts ...string) bool {
	return p.at(i).is(texts...) && !p.at(i-1).is(".", "?.", "::") && !p.at(i+1).is(":")
}

func (p *splitter) block(from, end int, in scope) {
	for i := from; i < end; {
		if p.testAt != nil && i >= p.testEnd {
			if after := p.testAt(p.outline, i, end); after > 0 {
				p.tests, p.testEnd = append(p.tests, [2]int{i, after - 1}), after
			}
		}
		i = p.statement(i, end, in)
	}
}

// statement reads one statement or header, and returns the index after it.
func (p *splitter) statement(i, end int, in scope) int {
	switch t := p.at(i); {
	case t.is(";", ","):
		return i + 1
	case t.Kind == Markup:
		p.add(i, i+1, false)
		p.hasCode = true
		return i + 1
	case t.isBrace() && in != inArms:
		p.block(i+1, t.partner, inBody)
		return t.partner + 1
	}
	if after := min(max(p.annotationEnd(i, in), p.labelEnd(i, end, in)), end); after > i {
		return p.header(i, after, false)
	}
	if after, runs := p.controlEnd(i, in); after > i && after <= end {
		return p.header(i, after, runs)
	}
	return p.simple(i, end, in)
}

// header makes a statement of the tokens from one index up to another, with any closures in them.
func (p *splitter) header(from, to int, runs bool) int {
	statement := p.begin(from, runs)
	p.group(statement, from, to)
	if runs {
		p.markLineRuns(from)
	}
	return to
}

// annotationEnd returns the index after an annotation that begins at a token, or 0.
func (p *splitter) annotationEnd(i int, in scope) int {
	switch t := p.at(i); {
	case p.matches(i, "#", "["):
		return p.after(i + 1)
	case p.matches(i, "#", "!", "["):
		return p.after(i + 2)
	case t.is("[") && p.attributes && in == inMembers:
		return p.after(i)
	case !t.is("@") || p.at(i+1).Kind != Word || p.at(i+1).is("interface") || p.silences:
		return 0
	}
	for i += 2; p.at(i).is(".", ":") && p.at(i+1).Kind == Word; {
		i += 2
	}
	if p.at(i).is("(") && p.at(i-1).touches(p.at(i).Token) {
		return p.after(i)
	}
	return i
}

// labelEnd returns the index after a label or a case that begins at a token, or 0.
func (p *splitter) labelEnd(i, end int, in scope) int {
	t := p.at(i)
	switch {
	case in == inArms || t.Kind != Word:
		return 0
	case p.at(i+1).is(":") && p.labels && in == inBody,
		p.at(i+1).is(":") && p.cases && t.is("default", "public", "private", "protected"):
		return i + 2
	case !p.cases || in != inBody || !t.is("case", "default"):
		return 0
	}
	for j := i + 1; j < end && !p.at(j).is(";", "case", "default"); j = p.after(j) {
		if p.at(j).is(":") || p.arrow == "->" && p.at(j).is("->") {
			return j + 1
		}
	}
	return 0
}

// controlEnd returns the index after a header such as `else` or `while (x)` that begins at a token, or 0.
func (p *splitter) controlEnd(i int, in scope) (after int, runs bool) {
	if in == inArms || in == inMembers && p.lineEnds { // a method may have a keyword's name
		return 0, false
	}
	word := i
	if p.matches(i, "else", "if") && !p.startsLine(i+1) || p.at(i).is("await") {
		word++
	}
	bracket := word + 1
	if p.at(bracket).is("await", "constexpr") {
		bracket++
	}
	switch {
	case p.at(word).in(p.conditions) && p.at(bracket).is("("):
		return p.after(bracket), !p.at(word).is("catch")
	case word > i:
		return 0, false
	case p.at(i).is("else", "finally", "do"), p.at(i).is("try", "catch") && p.at(i+1).is("{"):
		return i + 1, false
	}
	return 0, false
}
