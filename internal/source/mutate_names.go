package source

// names is what a file does with its variables, as far as that decides whether a mutant builds.
type names struct {
	// unset has those declared without a value, which an assignment must then give.
	unset words
	// owners has, for each token that reads a local variable or a package, the index of its count in reads.
	owners map[int]int
	reads  []int
}

func (m *mutator) countNames() names {
	n := names{unset: words{}, owners: map[int]int{}}
	if m.mustUse {
		m.countReads(&n)
	}
	for _, s := range m.spans {
		if !m.mustSet || s.last < s.first+2 || s.last > s.first+reach || !m.at(s.last).is(";") || m.has(s, "=", "(") {
			continue
		}
		switch first := m.at(s.first); {
		case first.is("let"):
			n.unset[m.at(s.first+1).Text], n.unset[m.at(s.first+2).Text] = true, true
		case !first.in(m.keywords) && (m.has(s, "final") || !first.is("private", "protected", "public", "internal")):
			n.unset[m.at(s.last-1).Text] = true
		}
	}
	return n
}

// countReads is for Go. It takes a name for the latest variable so called, or else before a dot for a package.
func (m *mutator) countReads(n *names) {
	locals, packages := map[string]int{}, map[string]int{}
	add := func(to map[string]int, name string) int {
		to[name], n.reads = len(n.reads), append(n.reads, 0)
		return to[name]
	}
	for i, t := range m.tokens {
		if t.is("func") && m.parents[i] < 0 {
			clear(locals)
		}
		if t.Kind != Word || t.in(m.keywords) || m.at(i-1).is(".") {
			continue
		}
		end := i + 1
		for end < i+reach && m.at(end).is(",") && m.at(end+1).Kind == Word {
			end += 2
		}
		owner, known := locals[t.Text]
		switch {
		case m.at(end).is(":=") || m.at(i-1).is("var"):
			add(locals, t.Text)
			continue
		case m.at(end).is("="), !known && !m.at(i+1).is("."):
			continue
		case !known:
			if owner, known = packages[t.Text]; !known {
				owner = add(packages, t.Text)
			}
		}
		n.owners[i] = owner
		n.reads[owner]++
	}
}

// canDrop reports whether every variable and package is still read without these tokens.
func (m *mutator) canDrop(s span) bool {
	dropped := map[int]int{}
	for i := s.first; i <= s.last; i++ {
		if owner, ok := m.names.owners[i]; ok {
			if dropped[owner]++; dropped[owner] == m.names.reads[owner] {
				return false
			}
		}
	}
	return true
}
