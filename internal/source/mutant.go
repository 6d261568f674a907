package source

import (
	"bytes"
	"context"
	"slices"
	"strings"
)

// A Mutant is a small wrong edit to one line. From and To are that whole line, without its line end.
type Mutant struct {
	Line     int
	From, To string
}

// Mutants returns at most one for each line that keep accepts, in order. The error is as for [Read].
func Mutants(ctx context.Context, name string, text []byte, keep func(line int) bool) ([]Mutant, error) {
	all, err := examine(ctx, name, text, func(ctx context.Context, file *File, o *outline) ([]Mutant, error) {
		build := languageOf(name).dialect
		if build == nil {
			return nil, nil
		}
		return newMutator(o, build()).mutants(ctx, file)
	})
	// keep is called only here, since the reader's goroutine may outlive this call.
	return slices.DeleteFunc(all, func(m Mutant) bool { return !keep(m.Line) }), err
}

// HasMutants reports whether a file's language has any.
func HasMutants(name string) bool {
	l := languageOf(name)
	return l != nil && l.dialect != nil
}

// Apply returns the text with the mutant in it. It keeps line ends and a byte order mark.
func (m Mutant) Apply(text []byte) []byte {
	rest, n := bytes.TrimPrefix(text, []byte("\ufeff")), 0
	start := len(text) - len(rest)
	for line := range bytes.Lines(rest) {
		if n++; n == m.Line {
			end := start + len(bytes.TrimSuffix(bytes.TrimSuffix(line, []byte("\n")), []byte("\r")))
			return slices.Concat(text[:start], []byte(m.To), text[end:])
		}
		start += len(line)
	}
	return slices.Clone(text)
}

// A mutator finds the mutants of one file.
type mutator struct {
	*outline
	*dialect
	texts []string
	// spans has the indexes of each statement's first and last token.
	spans []span
	// parents has the index of the bracket around each token, or -1.
	parents []int
	// spared marks the tokens that get no mutant.
	spared []bool
	names  names
}

// A span is the indexes of a first and a last token.
type span struct{ first, last int }

// An edit puts text in place of some tokens of one line.
type edit struct {
	span
	text string
}

// reach is how many steps a search around a token may take, which keeps the work linear.
const reach = 100

func newMutator(o *outline, d *dialect) *mutator {
	m := &mutator{outline: o, dialect: d, texts: strings.Split(o.text, "\n")}
	m.spans = slices.Repeat([]span{{-1, -1}}, len(o.statements))
	parent := -1
	for i, t := range o.tokens {
		if t.Kind == Close {
			parent = m.parents[t.partner]
		}
		m.parents = append(m.parents, parent)
		if t.Kind == Open {
			parent = i
		}
		if t.statement >= 0 {
			s := &m.spans[t.statement]
			if s.last = i; s.first < 0 {
				s.first = i
			}
		}
	}
	m.spare()
	m.names = m.countNames()
	return m
}

func (m *mutator) mutants(ctx context.Context, file *File) ([]Mutant, error) {
	var all []Mutant
	for from, to := 0, 0; from < len(m.tokens) && ctx.Err() == nil; from = to {
		line := m.tokens[from].Line
		for m.at(to).Line == line {
			to++
		}
		if file.At(line).Kind != Code {
			continue
		}
		if e := m.firstEdit(from, to); e != nil {
			text, last := m.texts[line-1], m.tokens[e.last]
			edited := text[:m.tokens[e.first].Column] + e.text + text[last.Column+len(last.Text):]
			all = append(all, Mutant{Line: line, From: text, To: edited})
		}
	}
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	return all, nil
}

// firstEdit tries each kind of edit in turn on the tokens of a line.
func (m *mutator) firstEdit(from, to int) *edit {
	for _, kind := range []func(int) *edit{
		m.boundary, m.equality, m.logic, m.arithmetic, m.boolean, m.negation, m.result, m.removal,
	} {
		for i := from; i < to; i++ {
			if m.spared[i] {
				continue
			}
			if e := kind(i); e != nil && e.last < to && m.onOneLine(e.span) && m.source(e.span) != e.text {
				return e
			}
		}
	}
	return nil
}

func (m *mutator) onOneLine(s span) bool {
	last := m.at(s.last)
	return s.first <= s.last && m.at(s.first).Line == last.Line && !strings.Contains(last.Text, "\n")
}

// source returns the text of tokens that are on one line.
func (m *mutator) source(s span) string {
	last := m.tokens[s.last]
	return m.texts[last.Line-1][m.tokens[s.first].Column : last.Column+len(last.Text)]
}

// statementOf returns the span of a token's statement, or of the token alone if it has none.
func (m *mutator) statementOf(i int) span {
	if t := m.at(i); t.Kind != 0 && t.statement >= 0 {
		return m.spans[t.statement]
	}
	return span{i, i}
}

// has reports whether one of these stands in a span, outside its brackets.
func (m *mutator) has(s span, texts ...string) bool {
	for i := s.first; i <= s.last; i = m.after(i) {
		if m.at(i).is(texts...) {
			return true
		}
	}
	return false
}
