package source

import (
	"regexp"
	"slices"
	"strings"
)

// negation negates the condition that follows a keyword.
func (m *mutator) negation(i int) *edit {
	c, ok := m.condition(i)
	if !ok || !m.onOneLine(c) || m.has(c, "=", ";", "let") || m.at(c.first).is("true") ||
		m.bindsName(span{i, c.last}) || m.spared[c.first] {
		return nil
	}
	not := "!"
	if m.indents {
		not = "not "
	}
	switch {
	case m.at(c.first).is(strings.TrimSpace(not)) && c.first < c.last && m.pathEnd(c.first+1) > c.last:
		return &edit{c, m.source(span{c.first + 1, c.last})}
	case m.pathEnd(c.first) > c.last:
		return &edit{c, not + m.source(c)}
	}
	return &edit{c, not + "(" + m.source(c) + ")"}
}

func (m *mutator) condition(i int) (span, bool) {
	if !m.at(i).is("if", "elif", "while") || m.at(i-1).is(".") {
		return span{}, false
	}
	s := m.statementOf(i)
	switch {
	case !m.bareConditions:
		return span{i + 2, m.at(i+1).partner - 1}, m.at(i + 1).is("(")
	case m.indents:
		return span{i + 1, s.last - 1}, s.first == i && m.at(s.last).is(":") && !m.at(i).touches(m.at(i+1).Token)
	}
	first := i + 1
	for j, n := first, 0; n < reach && m.at(j).Line == m.at(i).Line && !m.at(j).is("=>"); j, n = m.after(j), n+1 {
		if m.at(j).is(";") {
			first = j + 1
		} else if m.at(j).isBrace() && (m.tails || j == s.last) {
			return span{first, j - 1}, true
		}
	}
	return span{}, false
}

// pathEnd returns the index after a name with its members, indexes and calls. It is i if no name is there.
func (m *mutator) pathEnd(i int) int {
	if m.at(i).Kind != Word || m.at(i).in(m.keywords) {
		return i
	}
	for i++; !m.startsLine(i); {
		switch t, next := m.at(i), m.at(i+1); {
		case t.is(".", "?.", "->", "::") && next.Kind == Word:
			i += 2
		case t.is("(", "["), m.tails && t.is("?"):
			i = m.after(i)
		default:
			return i
		}
	}
	return i
}

var plainNumber = regexp.MustCompile(`^(-?\d+)((?:\.\d+)?[fFdDlLuUmMn]*)$`)

// result replaces the value that a statement returns.
func (m *mutator) result(i int) *edit {
	s := m.statementOf(i)
	value := span{i + 1, s.last}
	switch {
	case s.first != i:
		return nil
	case m.at(i).is("return"):
		if m.at(s.last).is(";") {
			value.last--
		}
	case m.tails && m.at(s.last+1).is("}") && !m.at(s.last).is(";", ",") && !m.has(s, "=>"):
		value = s
	default:
		return nil
	}
	if !m.onOneLine(value) || !m.balanced(value) {
		return nil
	}
	if m.mustUse { // of several results, the last says whether the call failed
		for j := value.first; j < value.last; j = m.after(j) {
			if m.at(j).is(",") {
				value.first = j + 1
			}
		}
	}
	text := m.otherValue(value)
	if text == "" || !m.canDrop(value) {
		return nil
	}
	if m.at(i).touches(m.at(value.first).Token) && value.first > i {
		text = " " + text
	}
	return &edit{value, text}
}

func (m *mutator) otherValue(value span) string {
	text := m.source(value)
	if parts := plainNumber.FindStringSubmatch(text); parts != nil {
		if strings.Trim(parts[1], "-0") == "" {
			return "1" + parts[2]
		}
		return "0" + parts[2]
	}
	switch {
	case m.at(value.first).is("None", "null", "undefined", "default", "void", "ref", "NotImplemented"):
		return ""
	case m.replace != nil:
		return m.replace(m, value)
	}
	return m.nothing
}

var goError = regexp.MustCompile(`^(?:err|[a-z]\w*Err|(?:\w+\.)?[eE]rr[A-Z]\w*|(?:fmt\.Errorf|errors\.New)\(.*\))$`)

func goResult(m *mutator, value span) string {
	if m.pathEnd(value.first) > value.last && goError.MatchString(m.source(value)) {
		return "nil"
	}
	return ""
}

func javaResult(m *mutator, value span) string {
	if first := m.at(value.first); first.is("new") && m.pathEnd(value.first+1) > value.last &&
		!m.has(value, ".") || value.first == value.last && (first.is("this") || first.Text[0] == '"') {
		return "null"
	}
	return ""
}

func rustResult(m *mutator, value span) string {
	if m.matches(value.first, "Some", "(") && m.at(value.first+1).partner == value.last {
		return "None"
	}
	return ""
}

// balanced reports whether each bracket in a span has its other half there.
func (m *mutator) balanced(s span) bool {
	i := s.first
	for i <= s.last && m.at(i).Kind != Close {
		i = m.after(i)
	}
	return i == s.last+1
}

// removal takes away a call or an assignment that has a line to itself.
func (m *mutator) removal(i int) *edit {
	s := m.statementOf(i)
	if s.first != i || !m.startsLine(i) || !m.onOneLine(s) || m.at(s.last+1).Line == m.at(i).Line ||
		m.semicolons && !m.at(s.last).is(";") || !m.balanced(s) ||
		!m.inFunction(i) || !m.removable(s) || !m.canDrop(s) {
		return nil
	}
	switch before := m.at(i - 1); {
	case m.indents:
		return &edit{s, "pass"}
	case before.is("=>", "->"): // a closure's value
		return nil
	case before.is("else", "do"), m.semicolons && before.is(":"),
		before.is(")") && !m.bareConditions && (m.semicolons || m.at(before.partner-1).in(m.keywords)):
		return &edit{s, "{}"} // or the next statement would become the body
	}
	return &edit{s, ""}
}

// inFunction tells a statement from those that set up a module or a class.
func (m *mutator) inFunction(i int) bool {
	if m.indents {
		return m.at(i).Column > 0
	}
	parent := m.parents[i]
	if parent < 0 {
		return false
	}
	header := m.statementOf(parent - 1)
	return m.at(parent-1).is(")", "=>", "->") ||
		!m.has(span{header.first, min(parent-1, header.first+reach)}, "class", "interface", "enum", "namespace")
}

func (m *mutator) removable(s span) bool {
	if m.at(s.last).is(";") {
		s.last--
	}
	if m.at(s.first).is("await", "*") {
		s.first++
	}
	first, end := m.at(s.first), m.pathEnd(s.first)
	if end == s.first || first.is("_", "exports", "module") || m.matches(s.first, "this", "(") ||
		m.matches(s.first, "super", "(") && (!m.indents || m.has(s, "__init__")) {
		return false
	}
	switch next := m.at(end); {
	case end > s.last:
		return m.at(s.last).is(")", "?")
	case next.is("="):
		target := m.at(end - 1).Text
		return (!m.indents || end > s.first+1) && !m.names.unset[target] && !m.isDefault(target, span{end + 1, s.last})
	default:
		return next.is("++", "--", "+=", "-=", "*=", "/=", "%=", "|=", "&=", "^=", "<<=", ">>=", "||=", "&&=", "??=")
	}
}

// isDefault reports whether a value only gives a field its first state: an empty one, or a parameter of its name.
// Where tests miss such a line, the field is mostly empty anyway, or is only kept for callers.
func (m *mutator) isDefault(field string, value span) bool {
	if !m.onOneLine(value) {
		return false
	}
	text := m.source(value)
	return text == strings.TrimLeft(field, "_") ||
		slices.Contains([]string{"0", `""`, "''", "[]", "{}", "None", "nil", "null", "nullptr", "NULL"}, text)
}
