package source

import (
	"slices"
	"strings"
)

// lines says what each line holds, once every token has its statement.
func (o *outline) lines() []Line {
	texts := slices.Collect(strings.Lines(o.text))
	lines, code := make([]Line, len(texts)), make([][]byte, len(texts))
	for _, tokens := range [][]node{o.tokens, o.directives} {
		for i, t := range tokens {
			if t.docstring {
				continue
			}
			n := t.Line - 1
			if t.indented && code[n] == nil {
				code[n] = []byte(texts[n][:len(texts[n])-len(strings.TrimLeft(texts[n], " \t\f"))])
			} else if code[n] != nil {
				code[n] = append(code[n], ' ')
			}
			// A part keeps its line end, so a blank line within a string has code.
			for part := range strings.Lines(t.Text) {
				code[n] = append(code[n], part...)
				if lines[n].Kind == Empty && (t.isCode() || opensEmptyPair(tokens[i:])) {
					lines[n] = Line{Kind: Code, Statement: t.statement}
				}
				n++
			}
		}
	}
	for n := range lines {
		lines[n].Code = string(code[n])
	}
	o.markTests(lines)
	return lines
}

func (t node) isCode() bool { return !t.bracket && !t.isPunctuation() }

// opensEmptyPair reports whether tokens start with brackets that close at once, as an empty list or a call does.
func opensEmptyPair(tokens []node) bool {
	return len(tokens) > 1 && tokens[0].Kind == Open && tokens[1].Kind == Close && tokens[0].statement >= 0 &&
		tokens[1].Line == tokens[0].Line && tokens[1].Column == tokens[0].Column+1
}

// markTests marks the lines of inline tests, but for those that they share with other code.
func (o *outline) markTests(lines []Line) {
	for _, test := range o.tests {
		first, last := test[0], test[1]
		from, to := o.tokens[first].Line, o.tokens[last].lastLine()
		if !o.startsLine(first) {
			from++
		}
		if last+1 < len(o.tokens) && !o.startsLine(last+1) {
			to--
		}
		for n := from; n <= to; n++ {
			lines[n-1].Kind = Test
		}
	}
}
