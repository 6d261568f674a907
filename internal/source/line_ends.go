package source

// endsBefore reports whether a statement ends before a token, with no semicolon.
func (p *splitter) endsBefore(s *scan, i int) bool {
	before, t := p.at(i-1), p.at(i)
	switch {
	case t.Kind == Markup:
		return true
	case !p.lineEnds || !p.startsLine(i):
		return false
	case p.indents && before.is(":"):
		return true
	case p.ends:
		return !p.goesOnAfter(s, i-1) && !t.is(".") && !p.matches(i, "&", ".")
	case p.goesOnAfter(s, i-1), t.in(p.infixes) && !p.at(i+1).is("(", ":", "=", "?"):
		return false
	case t.isBrace(): // an import or an alias has no body, so what follows it is a block of code
		return s.role == declaration && !p.at(s.word).is("interface", "protocol", "expect")
	case t.Kind == Operator:
		sign := t.is("+", "-", "*") && !p.signsContinue && t.touches(p.at(i+1).Token)
		return sign || t.is("++", "--", "!", "~", "@", "#", "::")
	}
	return true
}

// goesOnAfter reports whether a statement cannot end with a token.
func (p *splitter) goesOnAfter(s *scan, i int) bool {
	t := p.at(i)
	switch {
	case t.Kind != Operator:
		return t.in(p.infixes) && !p.at(i-1).is(".") || t.is("else") && !p.ends && s.current != s.outer ||
			t.is(")") && p.at(t.partner-1).is("if") && p.at(t.partner-1).in(p.conditions)
	case t.is("++", "--", "!"), t.is("*") && p.at(i-1).is(".", "("), t.is("|", "..") && p.ends:
		return false
	case p.ends && (p.at(i-1).is("def") || p.matches(i-2, "[", "]", "=") && p.at(i-1).touches(t.Token)):
		return false // a method's name
	case t.is("?", ">", ">>", ">>>"): // or the end of a type
		return !p.at(i-1).touches(t.Token) && !p.startsLine(i)
	}
	return true
}

// opensRubyBlock reports whether a word ends a header on the same line as its body.
func (p *splitter) opensRubyBlock(i int) bool {
	return p.isKeyword(i, "then", "begin") || p.isKeyword(i, "do") && !p.at(i+1).is("|")
}

// holdsEnd reports whether a bracket directly holds a block that is closed by the word `end`.
func (p *splitter) holdsEnd(open int) bool {
	for i := open + 1; i < p.tokens[open].partner; i = p.after(i) {
		if p.tokens[i].bracket {
			return true
		}
	}
	return false
}
