package source

import "strings"

// swap returns an edit if the token is one of a pair. Each pair is a text and what it becomes.
func (m *mutator) swap(i int, pairs ...string) *edit {
	for n := 0; n < len(pairs); n += 2 {
		if m.at(i).is(pairs[n]) {
			return &edit{span{i, i}, pairs[n+1]}
		}
	}
	return nil
}

// swapBinary is swap for an operator, which must stand between two operands.
func (m *mutator) swapBinary(i int, pairs ...string) *edit {
	e := m.swap(i, pairs...)
	if e == nil || m.at(i).Kind != Operator || !m.endsOperand(i-1) {
		return nil
	}
	before, t, next := m.at(i-1), m.at(i), m.at(i+1)
	if next.Kind == Close || next.is(",", ";", ">", "...", "=") {
		return nil
	}
	// A space on one side only is how types and signs are written.
	if t.is("<", ">", "*", "&&") && !m.indents && before.touches(t.Token) != t.touches(next.Token) {
		return nil
	}
	if m.pointers && t.is("*", "&&") && m.inPointerType(i) {
		return nil
	}
	return e
}

func (m *mutator) endsOperand(i int) bool {
	switch t := m.at(i); t.Kind {
	case Word:
		return !t.in(m.keywords) || m.at(i-1).is(".")
	case Operator:
		return t.is("++", "--") || t.is("?", "!") && m.at(i-1).touches(t.Token)
	default:
		return t.Kind == String || t.Kind == Close && t.statement == m.at(i+1).statement
	}
}

// inPointerType reports whether * or && may be part of a declaration or follow a cast.
func (m *mutator) inPointerType(i int) bool {
	before, next := m.at(i-1), m.at(i+1)
	return m.statementOf(i).first == i-1 || strings.HasSuffix(before.Text, "_t") || next.is("const") ||
		m.at(i-2).is("const", "struct", "static") || next.Kind == Word && m.at(i+2).is("=") ||
		m.at(i).is("*") && (next.is("*") || before.is(")") && before.touches(m.at(i).Token))
}

// besideSign reports whether an operand is named as one that is 1 or -1.
// With that, a product is the same as a quotient, and no comparison meets its boundary.
func (m *mutator) besideSign(i int) bool { return m.at(i-1).is("sign") || m.at(i+1).is("sign") }

// boundary leaves out the comparisons whose survivors are mostly noise: a safety limit may as well be one more,
// and the last turn of a while loop often changes nothing.
func (m *mutator) boundary(i int) *edit {
	isLimit := strings.HasPrefix(m.at(i+1).Text, "MAX_")
	if m.besideSign(i) || isLimit || m.at(m.statementOf(i).first).is("while") {
		return nil
	}
	return m.swapBinary(i, ">", ">=", ">=", ">", "<", "<=", "<=", "<")
}

func (m *mutator) equality(i int) *edit {
	switch {
	case m.indents && m.matches(i, "is", "not"):
		return &edit{span{i, i + 1}, "is"}
	case m.indents && m.at(i).is("is"):
		return m.swap(i, "is", "is not")
	}
	return m.swapBinary(i, "==", "!=", "!=", "==", "===", "!==", "!==", "===")
}

func (m *mutator) logic(i int) *edit {
	if m.indents {
		return m.swap(i, "and", "or", "or", "and")
	}
	e := m.swapBinary(i, "&&", "||", "||", "&&")
	if e != nil && m.bindsName(m.statementOf(i)) {
		return nil
	}
	return e
}

// bindsName reports whether a pattern gives a name that exists only where the condition holds.
func (m *mutator) bindsName(s span) bool {
	for i := s.first; m.mustSet && i <= min(s.last, s.first+reach); i++ {
		named := m.at(i+2).Kind == Word || m.at(i+2).is("{") || m.at(i+1).is("{")
		if m.at(i).is("let") && i > s.first || m.at(i).is("instanceof", "is") && named {
			return true
		}
	}
	return false
}

func (m *mutator) arithmetic(i int) *edit {
	e := m.swapBinary(i, "+", "-", "-", "+", "*", "/", "/", "*", "//", "*",
		"+=", "-=", "-=", "+=", "*=", "/=", "/=", "*=", "//=", "*=")
	if e == nil {
		return nil
	}
	before, t, next := m.at(i-1), m.at(i), m.at(i+1)
	touches := before.touches(t.Token)
	switch {
	case touches && isDigit(before.Text[0]) && strings.ContainsAny(before.Text[len(before.Text)-1:], "eEpP"):
		return nil // an exponent's sign
	case touches && m.mustUse && t.is("*") && before.is("]"): // a slice or a map of pointers
		return nil
	case t.touches(next.Token) && strings.ContainsAny(next.Text[:1], "+-*/"): // the two would join
		return nil
	case m.besideText(i, -1), m.besideText(i, 1), m.besideSign(i) && strings.ContainsAny(t.Text, "*/"):
		return nil
	}
	return e
}

func isDigit(b byte) bool { return '0' <= b && b <= '9' }

// besideText reports whether the sum or product around an operator has a string or a list, on one side.
func (m *mutator) besideText(operator, step int) bool {
	for i, n := operator+step, 0; n < reach; i, n = i+step, n+1 {
		t := m.at(i)
		switch {
		case t.Kind == 0, t.statement != m.at(operator).statement:
			return false
		case t.Kind == String:
			return m.at(operator).is("+", "+=") || !m.semicolons && !m.mustUse
		case t.is("str", "string", "String", "repr", "join", "toString", "ToString", "Sprintf", "Itoa"):
			return true
		case t.Kind == Operator && !t.is(".", "+", "-", "*", "/", "%", "->", "::"), t.in(m.keywords):
			return false
		case t.Kind == Open || t.Kind == Close:
			if (t.Kind == Open) != (step > 0) {
				return false
			}
			if open := min(i, t.partner); m.at(open).is("[") && !m.endsOperand(open-1) {
				return true
			}
			i = t.partner
		}
	}
	return true
}

func (m *mutator) boolean(i int) *edit {
	e := m.swap(i, "true", "false", "false", "true")
	if m.indents {
		e = m.swap(i, "True", "False", "False", "True")
	}
	// These make it a type, a pattern or a member, or leave code that a compiler calls unreachable.
	if e == nil || m.at(i-1).is(".", "|", "as", "extends", "is", "case") || m.at(i+1).is("|", "=>", "=", "{") ||
		!m.indents && m.matches(i-2, "while", "(") {
		return nil
	}
	return e
}
