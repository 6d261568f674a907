package source

// matches reports whether the tokens from an index on are these.
func (o *outline) matches(i int, texts ...string) bool {
	for n, text := range texts {
		if !o.at(i + n).is(text) {
			return false
		}
	}
	return true
}

func vitestAt(o *outline, i, _ int) int {
	if o.matches(i, "if", "(", "import", ".", "meta", ".", "vitest", ")", "{") {
		return o.after(o.after(i + 1))
	}
	return 0
}

// rustTestAt finds an item with an attribute that keeps it out of all builds but those of tests.
func rustTestAt(o *outline, i, end int) int {
	if o.matches(i, "#", "!", "[") && onlyInTests(o, i+3) {
		return end
	}
	if !o.matches(i, "#", "[") || !onlyInTests(o, i+2) {
		return 0
	}
	for o.matches(i, "#", "[") {
		i = o.after(i + 1)
	}
	// A comma ends an arm. In an item's header it only parts type parameters.
	item := o.at(i).is("pub", "fn", "async", "unsafe", "impl", "struct", "enum", "trait", "type", "const", "static")
	for i < end {
		t := o.at(i)
		if i = o.after(i); t.is(";", "{") || t.is(",") && !item {
			break
		}
	}
	if i < end && o.at(i).is(";", ",") {
		i++
	}
	return i
}

// onlyInTests looks at the attribute whose first word has that index.
func onlyInTests(o *outline, i int) bool {
	if o.matches(i, "cfg", "(", "all", "(") {
		for j := i + 4; j < o.tokens[i+3].partner; j = o.after(j) {
			if o.at(j).is("test") && o.at(j+1).is(",", ")") {
				return true
			}
		}
	}
	if o.matches(i, "cfg", "(", "test", ")") {
		return true
	}
	for o.at(i + 1).is("::") {
		i += 2
	}
	return o.at(i).is("test", "rstest", "bench") && o.at(i+1).is("]", "(")
}
