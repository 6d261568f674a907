package source

import (
	"fmt"
	"strings"
)

// An outline is a file's tokens while they are being divided into statements.
type outline struct {
	text string
	// tokens has no comments or directives, since those may stand anywhere.
	tokens     []node
	directives []node
	statements []Statement
	// hasCode is set by anything that a coverage tool would list the file for.
	hasCode bool
	// tests are the inline tests, as the indexes of their first and last tokens.
	tests [][2]int
}

// A node is a token with its place in the outline.
type node struct {
	Token
	// partner is the index of a bracket's other half.
	partner int
	// statement is -1 for a token that is part of none.
	statement int
	// docstring leaves the token out as a comment is. bracket makes a word count as one.
	docstring, bracket bool
	// indented says that the white space before the token has a meaning.
	indented bool
	// marked says that markLineRuns has been here, which keeps it linear on a long line.
	marked bool
}

func newOutline(text string, tokens []Token) (*outline, error) {
	o := &outline{text: text, tokens: make([]node, 0, len(tokens))}
	for _, t := range tokens {
		switch t.Kind {
		case Comment:
		case Directive:
			o.addDirective(t)
		default:
			o.tokens = append(o.tokens, node{Token: t, statement: -1})
		}
	}
	return o, o.pairBrackets()
}

func (o *outline) addDirective(t Token) {
	last := len(o.directives) - 1
	if last < 0 || o.directives[last].Line != t.Line && !strings.HasSuffix(o.directives[last].Text, "\n") {
		o.statements = append(o.statements, Statement{From: t.Line})
	}
	statement := len(o.statements) - 1
	o.statements[statement].To = t.Line
	o.directives = append(o.directives, node{Token: t, statement: statement})
}

func (o *outline) pairBrackets() error {
	var open []int
	for i, t := range o.tokens {
		switch t.Kind {
		case Open:
			if open = append(open, i); len(open) > MaxDepth {
				return fmt.Errorf("line %d is more than %d brackets deep", t.Line, MaxDepth)
			}
		case Close:
			last := len(open) - 1
			if last < 0 || !closes(t.Text, o.tokens[open[last]].Text) {
				return fmt.Errorf("line %d closes a bracket that is not open", t.Line)
			}
			o.tokens[i].partner, o.tokens[open[last]].partner = open[last], i
			open = open[:last]
		}
	}
	if len(open) > 0 {
		return fmt.Errorf("the bracket on line %d is not closed", o.tokens[open[0]].Line)
	}
	return nil
}

func closes(end, start string) bool {
	if kind := strings.Index(")]}", end); kind >= 0 {
		return start[len(start)-1] == "([{"[kind]
	}
	return start[0] == '<'
}

// at returns the token with that index, or the zero node outside the file.
func (o *outline) at(i int) node {
	if i < 0 || i >= len(o.tokens) {
		return node{}
	}
	return o.tokens[i]
}

// after returns the index after a token, or after all that it encloses.
func (o *outline) after(i int) int {
	if o.at(i).Kind == Open {
		return o.tokens[i].partner + 1
	}
	return i + 1
}

// startsLine reports whether a line ends between a token and the one before it.
func (o *outline) startsLine(i int) bool {
	before := o.at(i - 1)
	return o.at(i).Line > before.Line+strings.Count(before.Text, "\n")
}

// begin adds a statement that starts at a token, and returns its index.
func (o *outline) begin(i int, runs bool) int {
	line := o.tokens[i].Line
	o.statements = append(o.statements, Statement{From: line, To: line, Runs: runs})
	o.hasCode = o.hasCode || runs
	return len(o.statements) - 1
}

// give makes the tokens from one index up to another part of a statement.
func (o *outline) give(statement, from, to int) {
	for i := from; i < to; i++ {
		o.tokens[i].statement = statement
	}
	if s := &o.statements[statement]; from < to {
		s.To = max(s.To, o.tokens[to-1].lastLine())
	}
}

// add makes a statement of the tokens from one index up to another.
func (o *outline) add(from, to int, runs bool) {
	o.give(o.begin(from, runs), from, to)
	if runs {
		o.markLineRuns(from)
	}
}

// markLineRuns is for a statement that runs. If it follows a header on its line, as in `case 1: return`, that line
// goes by the header, which must then count as running too.
func (o *outline) markLineRuns(first int) {
	line := o.tokens[first].Line
	for i := first - 1; i >= 0 && o.tokens[i].Line == line; i-- {
		t := &o.tokens[i]
		if t.marked {
			return
		}
		if t.marked = true; t.statement >= 0 && !t.isPunctuation() {
			o.statements[t.statement].Runs = true
		}
	}
}
