package source

import (
	"slices"
	"unicode"
)

// These functions tell a brace that holds a value from one that holds statements. In doubt it holds statements,
// since lines that are wrongly split only go unmeasured, while lines that are wrongly joined may count as run.

// followsOperator is for languages in which a literal stands only where an operand is due.
func followsOperator(p *splitter, _ *scan, i int) bool {
	before := p.at(i - 1)
	switch before.Kind {
	case Operator:
		return !before.is("=>", "->", ">", ">>", ">>>", ";")
	case Word:
		return !p.at(i-2).is(".") && before.is("return", "const", "let", "var", "export", "default", "type", "in", "of",
			"yield", "await", "throw", "as", "satisfies", "extends", "keyof", "is")
	default:
		return before.Kind == Open
	}
}

// lacksSemicolon is for languages in which every statement ends with one.
func lacksSemicolon(p *splitter, s *scan, i int) bool {
	before := p.at(i - 1)
	if before.Kind == Open || before.is("=", ",", "return", "?", "??") {
		return true
	}
	end := p.tokens[i].partner
	if p.inInterface && p.onlyAccessors(i) {
		return true
	}
	if s.role == container || !s.inValue && s.scope != inBody && (before.is(")") || !p.at(end+1).is(",", "{", ";")) {
		return false
	}
	for j := i; j < end; j++ {
		if p.tokens[j].is(";") {
			return false
		}
	}
	return true
}

// onlyAccessors reports whether a brace holds no more than a C# property's `get; set;`.
func (p *splitter) onlyAccessors(open int) bool {
	return !slices.ContainsFunc(p.tokens[open+1:p.tokens[open].partner], func(t node) bool {
		return !t.is("get", "set", "init", ";")
	})
}

// followsTypeName is for Rust, where a struct's name comes before its fields.
func followsTypeName(p *splitter, s *scan, i int) bool {
	before := p.at(i - 1)
	if before.Kind != Word || !unicode.IsUpper(rune(before.Text[0])) {
		return false
	}
	// Fields begin with a name and a colon or a comma. This rules out a closure's body after its result's type.
	fields := p.at(i+1).is("}", "..", "#", "ref", "mut") || p.at(i+2).is(":", ",", "}")
	if !fields || p.at(i-2).is("->") {
		return false
	}
	// In a header the name may be a type or a constant before the body, unless the braces are part of a pattern.
	return !s.inHeader || p.at(p.after(i)).is("=", "in", "|", "=>")
}
