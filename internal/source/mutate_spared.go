package source

import (
	"regexp"
	"strings"
)

// The patterns for calls match a path in lower case, with a dot between its names.
var (
	// noisyCall spares its whole statement: it logs, prints, asserts, waits, imports or sets a capacity.
	noisyCall = regexp.MustCompile(`(?:^|\.)_*(?:\w*logger|\w+_log|[sgkm]?log|logging|logrus|zap|console|tracing|` +
		`warnings|selflog|stderr|stdout|system\.(?:out|err)|assert)\.|^(?:debug|trace)\.|` +
		`^_*(?:[dv]?log|debug|info|warn|warning|error|trace|puts|perror|dbg|panic|unreachable|todo|require|` +
		`unimplemented|invariant)$|(?:^|\.)_*(?:[efpv]*print(?:f|ln|stacktrace|_exc)?|log(?:f|_?(?:debug|info|warn|` +
		`warning|error|exception|message))|debugf?|infof|warnf?|warning|(?:debug_|static_)?assert\w*|u?sleep\w*|` +
		`reserve|grow|ensurecapacity|import_module)$|^task\.delay$`)
	// noisyArguments spares only its arguments: a message, a capacity or a time limit.
	noisyArguments = regexp.MustCompile(`(?:^|\.)(?:\w*(?:timeout|deadline|capacity)|setinterval|errorf|expect|` +
		`stringbuilder|typevar|configureawait)$|^errors\.(?:new|wrapf?)$|^time\.(?:after|newtimer|newticker)$`)
	// logLevel is a method that logs, whatever its receiver is called, if it takes a string and makes a statement.
	logLevel = regexp.MustCompile(`(?i)^_*(?:log|trace|info|information|verbose|error|exception|critical|fatal)f?$`)
	// noisyName spares the value that it is given.
	noisyName = regexp.MustCompile(`(?i)(?:timeout|delay|capacity)(?:_?(?:ms|s|secs?|seconds|millis))?$`)
)

// spare marks the tokens that only declare, or whose mutants would be noise.
func (m *mutator) spare() {
	// Each span adds one where it starts and takes one away after it, so spans that nest cost nothing more.
	depth := make([]int, len(m.tokens)+1)
	cover := func(s span) {
		if s.last = min(s.last, len(m.tokens)-1); s.first <= s.last {
			depth[s.first]++
			depth[s.last+1]--
		}
	}
	for _, test := range m.tests {
		cover(span{test[0], test[1]})
	}
	m.spared = make([]bool, len(m.tokens))
	for i, t := range m.tokens {
		inElement := strings.HasPrefix(m.at(m.parents[i]).Text, "<") // of JSX, and outside its braces
		if inElement || t.statement < 0 || !m.statements[t.statement].Runs {
			m.spared[i] = true
		}
		if s, ok := m.noiseAt(i); ok {
			cover(s)
		}
		if s, ok := m.declarationAt(i); ok {
			cover(s)
		}
		if t.is("(") {
			cover(m.noiseOfCall(i))
		}
	}
	covers := 0
	for i := range m.tokens {
		covers += depth[i]
		m.spared[i] = m.spared[i] || covers > 0
	}
}

func (m *mutator) noiseAt(i int) (span, bool) {
	t, s := m.at(i), m.statementOf(i)
	switch {
	case t.Kind != Word:
		return s, false
	case t.is("TYPE_CHECKING", "cout", "cerr", "clog"), m.matches(i, "__name__", "==") && !m.at(i-1).is("."),
		m.matches(i, "require", ".", "main"), s.first == i && t.is("assert", "raise", "throw"):
		return s, true
	case m.at(i+1).is("=", ":", ":=") && noisyName.MatchString(t.Text):
		return m.upTo(i, ",", ";"), true
	}
	return s, false
}

// noiseOfCall returns what to spare of the call whose arguments begin at a bracket. The span may be empty.
func (m *mutator) noiseOfCall(open int) span {
	name := open - 1
	if m.tails && m.at(name).is("!") {
		name--
	}
	if m.at(name).Kind != Word {
		return span{0, -1}
	}
	first, path := name, m.at(name).Text
	for n := 0; n < 5 && m.at(first-1).is(".", "?.", "->", "::") && m.at(first-2).Kind == Word; n++ {
		first -= 2
		path = m.at(first).Text + "." + path
	}
	s, arguments, callee := m.statementOf(open), span{open, m.at(open).partner}, m.at(name).Text
	switch lower := strings.ToLower(path); {
	case noisyCall.MatchString(lower) && (s.first == first || first < name || m.tails || m.at(first-1).is("await")),
		logLevel.MatchString(callee) && m.at(open+1).Kind == String && arguments.last+1 >= s.last &&
			m.pathEnd(s.first) > arguments.last:
		return s
	case path == "make" && m.mustUse:
		return m.capacityOf(arguments)
	case noisyArguments.MatchString(lower), strings.HasSuffix(callee, "Error"), strings.HasSuffix(callee, "Exception"):
		if m.at(arguments.last-1).is("}") || m.at(arguments.last-3).is("}") { // a callback has code of its own
			return span{first, open}
		}
		return span{first, arguments.last}
	}
	return span{0, -1}
}

// capacityOf returns the arguments of Go's make, but for a slice's length.
func (m *mutator) capacityOf(arguments span) span {
	rest := m.upTo(arguments.first+1, ",").last + 2
	if m.at(arguments.first + 1).is("[") {
		rest = m.upTo(rest, ",").last + 2
	}
	return span{rest, arguments.last}
}

// upTo returns the span from a token to just before one of these, or to the end of its brackets or statement.
func (m *mutator) upTo(first int, texts ...string) span {
	i, last := first, m.statementOf(first).last
	for n := 0; n < reach && i <= last && m.at(i).Kind != Close && !m.at(i).is(texts...); n++ {
		i = m.after(i)
	}
	return span{first, i - 1}
}

// declarationAt finds a type, a signature or a constant that begins at a token.
func (m *mutator) declarationAt(i int) (span, bool) {
	t, s := m.at(i), m.statementOf(i)
	switch {
	case t.in(m.constants) && s.first == i:
		return s, true
	case t.in(m.signatures):
		return m.upTo(i, "{", ";"), true
	case m.annotates && t.is(":") && (m.at(i-2).is("let", "const", "var", "mut") ||
		m.indents && i > s.first && m.pathEnd(s.first) == i):
		return m.upTo(i, "=", ";"), true
	case m.indents && t.is("Literal") && m.at(i+1).is("["):
		return span{i, m.at(i + 1).partner}, true
	case m.annotates && !m.indents && t.is("as", "satisfies") && m.at(i+1).is("{", "["):
		return span{i, m.at(i + 1).partner}, true
	case m.generics && t.is("<"):
		return m.typeArguments(i)
	case t.is("(") && !m.bareConditions:
		return m.parameters(i)
	}
	return s, false
}

// typeArguments takes a < for a bracket if a > follows, unless it stands apart after an operand.
func (m *mutator) typeArguments(open int) (span, bool) {
	if m.endsOperand(open-1) && !m.at(open-1).touches(m.at(open).Token) && !m.at(open).touches(m.at(open+1).Token) {
		return span{}, false
	}
	i, depth := open, 0
	for range reach {
		t := m.at(i)
		if t.Kind == 0 || t.Kind == Close || t.is(";") {
			return span{}, false
		}
		if depth += angles(t); depth <= 0 {
			break
		}
		i = m.after(i)
	}
	return span{open, i}, true
}

// parameters finds those of a function by what follows them, with the type of its result.
func (m *mutator) parameters(open int) (span, bool) {
	end := m.at(open).partner
	if m.at(open-1).is("if", "while", "for", "foreach", "switch", "constexpr", "using", "lock", "when") {
		return span{}, false
	}
	if m.annotates && m.at(end+1).is(":") {
		result := m.upTo(end+1, "=>", "{", ",", ";")
		return span{open, result.last}, m.at(result.last+1).is("=>", "{") && result.last > end+1
	}
	return span{open, end}, m.at(end+1).is("{", "=>", "const", "noexcept", "override", "throws")
}
