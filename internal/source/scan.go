package source

// A scan is the state of reading one statement, or what one pair of brackets in it holds.
type scan struct {
	scope scope
	role  role
	// first, word and last are the indexes of the first token, of the one that gave the role, and of the last read.
	first, word, last int
	// outer is the statement, and current the one that takes the next token: it, or a branch such as a closure's body.
	outer, current int
	// angles is the depth in type arguments, whose commas end nothing.
	angles int
	// next is the scope of the next block.
	next scope

	enclosed     bool // within brackets, where nothing ends the statement
	inValue      bool // within an expression, which goes on after a block
	inHeader     bool // after a word such as `if` or `fn`, and before its block
	assigns      bool
	callsInValue bool
	hasBlock     bool
	hasValue     bool // a function whose body is an expression on the header's line
}

// simple reads a statement or header that has no fixed form, and returns the index after it.
func (p *splitter) simple(i, end int, in scope) int {
	s := &scan{scope: in, first: i, outer: p.begin(i, false)}
	s.current = s.outer
	if in != inArms {
		s.role, s.word = p.roleAt(i, end, in)
	}
	if s.role == container && !p.indents { // a Scala class holds statements too
		s.next = inMembers
	}
	for done := false; !done && i < end; {
		i, done = p.step(s, i, end)
		s.last = i - 1
		done = done || i < end && p.endsBefore(s, i)
	}
	if outer := &p.statements[s.outer]; s.current != s.outer {
		outer.To = max(outer.To, p.at(s.last).lastLine())
	}
	if p.runs(s) {
		p.statements[s.outer].Runs, p.hasCode = true, true
		p.markLineRuns(s.first)
	}
	p.hasCode = p.hasCode || p.mayBeListed(s)
	return i
}

// group gives a statement the tokens from one index up to another, but for the bodies of closures among them.
func (p *splitter) group(statement, i, end int) {
	s := &scan{first: i, outer: statement, current: statement, enclosed: true, inValue: true}
	for i < end {
		i, _ = p.step(s, i, end)
	}
}

// step reads a token, or a bracket with all it holds. It returns the next index, and whether the statement has ended.
func (p *splitter) step(s *scan, i, end int) (next int, done bool) {
	t := p.at(i)
	switch {
	case s.role == declaration:
		p.give(s.outer, i, p.after(i))
		return p.after(i), t.is(";") || t.isBrace() && p.endsDeclaration(s, p.after(i))
	case t.Kind == Open:
		return t.partner + 1, p.bracket(s, i, end)
	case t.is(",", ";") && s.angles == 0:
		s.current = s.outer
	case i > s.first && p.isKeyword(i, "else"):
		s.current = p.begin(i, !p.at(i+1).is("{"))
	}
	p.give(s.current, i, i+1)
	if t.Kind == Word {
		p.keyword(s, i)
		return i + 1, p.ends && !s.enclosed && p.opensRubyBlock(i)
	}
	return i + 1, p.operator(s, i, end)
}

// endsDeclaration reports whether a declaration is complete after its braces, as an interface is and an import is not.
func (p *splitter) endsDeclaration(s *scan, after int) bool {
	return !p.at(after).is(";") && p.at(s.word).is("struct", "enum", "union", "interface", "protocol", "module") &&
		!p.at(after).is(">", ">>", ",")
}

func (p *splitter) keyword(s *scan, i int) {
	switch t := p.at(i); {
	case p.at(i-1).is(".", "?.", "::", "->") && !p.at(i-1).is(p.arrow):
	case t.is(p.arms) && (s.inValue || !t.in(p.conditions)):
		s.next, s.inHeader = inArms, true
	case t.is("if", "while", "for", "fn", "impl", "trait"):
		s.inHeader = true
	case t.is("class", "object") && s.inValue && p.at(i).in(p.containers):
		s.next = inMembers
	case t.is("return", "throw", "new", "yield", "await") && s.scope == inBody, t.is("by") && t.in(p.infixes):
		s.inValue, s.assigns = true, s.assigns || t.is("by")
	}
}

func (p *splitter) operator(s *scan, i, end int) (done bool) {
	switch t := p.at(i); {
	case t.is(";"):
		s.angles = 0
		return true
	case t.is(","):
		return s.scope == inArms && s.angles == 0
	case t.is("<") && p.at(i-1).touches(t.Token) && p.at(i-1).Kind != Close, s.angles > 0 && angles(t) != 0:
		s.angles = max(0, s.angles+angles(t))
	case t.is("=") && s.role == function && p.lineEnds && s.angles == 0:
		s.hasValue = p.body(s, i, end)
	case t.is("=") && i > s.word && s.angles == 0 && !p.at(i-1).is("operator"):
		s.assigns, s.inValue = true, s.inValue || !s.inHeader
	case t.is("=>") && s.scope == inArms, t.is(p.arrow):
		s.inHeader = false
		if s.inValue {
			p.branch(s, i+1, end)
		} else {
			s.hasValue = p.body(s, i, end)
		}
	}
	return false
}

// body is for the sign before the body of a function or an arm. It reports whether that is on the same line, where it
// stays part of the statement, since a report cannot tell the two apart.
func (p *splitter) body(s *scan, i, end int) bool {
	if p.at(i + 1).isBrace() {
		return false
	}
	s.inValue = true
	if p.startsLine(i + 1) {
		p.branch(s, i+1, end)
		return false
	}
	return true
}

// branch begins a statement for an expression that may not run when the one around it does.
func (p *splitter) branch(s *scan, i, end int) {
	s.inValue = true
	if i < end && !p.at(i).isBrace() {
		s.current = p.begin(i, true)
	}
}

// bracket reads a bracket with all it holds, and reports whether the statement ends with it.
func (p *splitter) bracket(s *scan, i, end int) (done bool) {
	t := p.at(i)
	p.give(s.current, i, i+1)
	if t.isBrace() && (s.next == inArms && !p.at(t.partner+1).is("=") || p.literal == nil || !p.literal(p, s, i)) {
		return p.nested(s, i)
	}
	if p.ends && p.holdsEnd(i) {
		p.block(i+1, t.partner, inBody)
	} else {
		p.group(s.current, i+1, t.partner)
	}
	p.give(s.current, t.partner, t.partner+1)
	if t.is("(") {
		s.callsInValue = s.callsInValue || s.assigns
		if s.role == container && p.tagged && !p.at(i-1).is("__attribute__", "__declspec", "alignas") &&
			!p.at(s.word).is("class", "namespace") {
			s.role, s.next = other, inBody
		}
		if p.at(i-1).is("if") && p.at(i-1).in(p.conditions) && i > s.first+1 {
			p.branch(s, t.partner+1, end)
		}
	}
	// An empty block looks like an empty literal.
	return t.isBrace() && !s.inValue && !p.lineEnds && p.at(t.partner+1).Kind == Word && p.startsLine(t.partner+1) &&
		!s.inHeader && s.scope != inArms
}

// nested reads a block, and reports whether the statement ends with it.
func (p *splitter) nested(s *scan, i int) (done bool) {
	last := p.at(i).partner
	if s.role == container && p.at(s.word).is("enum") && (p.tagged || p.attributes) { // only names and constants
		p.group(s.current, i+1, last)
	} else {
		outside := p.inInterface
		p.inInterface = s.role == container && p.at(s.word).is("interface")
		p.block(i+1, last, s.next)
		p.inInterface = outside
	}
	header := s.inHeader
	s.next, s.inHeader, s.hasBlock, s.angles = inBody, false, true, 0
	next := p.at(last + 1)
	goesOn := s.inValue && (s.scope != inArms || next.is("else")) || next.is(".", "?.", "?") ||
		!header && s.role == other && s.scope == inBody && p.lineEnds && !p.startsLine(last+1) && next.Kind == Operator
	if goesOn {
		p.give(s.current, last, last+1)
	}
	return !goesOn
}
