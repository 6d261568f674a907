package source

import "unicode"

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
	if !s.inValue && s.scope != inBody && !p.at(end+1).is(",", "{", ";") || s.role == container {
		return false
	}
	for j := i; j < end; j++ {
		if p.tokens[j].is(";") {
			return false
		}
	}
	return true
}

// followsTypeName is for Rust, where a struct's name comes before its fields.
func followsTypeName(p *splitter, s *scan, i int) bool {
	before := p.at(i - 1)
	if before.Kind != Word || !unicode.IsUpper(rune(before.Text[0])) {
		return false
	}
	// In a header the name may be a type or a constant before the body, unless the braces are part of a pattern.
	return !s.inHeader || p.at(p.after(i)).is("=", "in", "|", "=>")
}
