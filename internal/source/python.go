package source

import (
	"slices"
	"strings"

	"github.com/alecthomas/chroma/v2"
)

func pythonRules() chroma.Rules {
	const prefix, formatted = `(?i:[rbu]|rb|br)?`, `(?i:r?[ft]|[ft]r)`
	rules := chroma.Rules{}
	var literals []chroma.Rule
	for _, quote := range []string{`"""`, `'''`, `"`, `'`} {
		text := `[^"'\\{\n]+|["']`
		if len(quote) > 1 {
			text += `|\n`
		}
		literals = append(literals, enter(formatted+quote, asString, "f"+quote), enter(prefix+quote, asString, quote))
		rules[quote] = []chroma.Rule{leave(quote, asString), emit(text+`|\\[\s\S]|\{`, asString)}
		rules["f"+quote] = []chroma.Rule{
			leave(quote, asString), emit(text+`|\\[^{]|\\|\{\{`, asString), enter(`\{`, asString, "field"),
		}
	}
	// The fields of a formatted string stay part of it. They are followed only since they may hold its own quotes.
	rules["field"] = slices.Concat(literals, []chroma.Rule{
		enter(`\{`, asString, "field"), leave(`\}`, asString), emit(`:['"][<>^]|\w+|[^"']`, asString),
	})
	// The commonest tokens come before the many kinds of string, for speed.
	rules["root"] = code(slices.Concat([]chroma.Rule{
		emit(`(?>\w+)(?!["'])`, asWord),
		emit(`[.,](?!\.)|//=?`, asOperator),
		emit(`[(\[{]`, asOpen),
		emit(`[)\]}]`, asClose),
		emit(`\n`, asSpace),
		emit(`#.*`, asComment),
		emit(`:(?!=)`, asOperator),
	}, literals)...)
	return rules
}

func pythonStatements(o *outline) error {
	// A docstring may come first in the file, a class or a function.
	mayDocument := true
	for from := 0; from < len(o.tokens); {
		to := pythonStatementEnd(o, from)
		tokens := o.tokens[from:to]
		tokens[0].indented = true
		if mayDocument && !slices.ContainsFunc(tokens, notPlainString) {
			for i := range tokens {
				tokens[i].docstring = true
			}
		} else {
			hadCode := o.hasCode
			o.add(from, to, pythonRuns(o, from, to))
			o.hasCode = hadCode || !pythonDeclares(tokens)
		}
		mayDocument = pythonDefines(o, from)
		from = to
	}
	return nil
}

// pythonStatementEnd returns the index after a simple statement, or after the colon of a header.
func pythonStatementEnd(o *outline, from int) int {
	first := o.at(from)
	header := first.is("if", "elif", "else", "for", "while", "try", "except", "finally", "with", "async") ||
		pythonDefines(o, from) || first.is("match", "case") && !o.at(from+1).is(":", "=", ".", ",")
	lambdas := 0
	for i := from; ; {
		t := o.at(i)
		i = o.after(i)
		switch {
		case i >= len(o.tokens), t.is(";"), o.startsLine(i) && !t.is(`\`):
			return i
		case t.is("lambda"):
			lambdas++
		case t.is(":") && lambdas > 0:
			lambdas--
		case t.is(":") && header:
			return i
		}
	}
}

func notPlainString(t node) bool {
	return t.Kind != String || !strings.ContainsAny(strings.TrimLeft(t.Text, "rRuU")[:1], `"'`)
}

func pythonDefines(o *outline, i int) bool {
	return o.at(i).is("def", "class") || o.at(i).is("async") && o.at(i+1).is("def")
}

func pythonRuns(o *outline, from, to int) bool {
	first := o.at(from)
	switch {
	case pythonDefines(o, from), first.is("else", "try", "finally", "global", "nonlocal", "@"):
		return false
	case first.is("case") && o.at(to-1).is(":"), first.is("...") && to == from+1:
		return false
	case first.Kind == Word && o.at(from+1).is(":") && !first.is("except"): // a name with a type
		return slices.ContainsFunc(o.tokens[from:to], func(t node) bool { return t.is("=") })
	}
	return true
}

// pythonDeclares reports whether a statement is an import, or gives __all__ a plain list.
func pythonDeclares(tokens []node) bool {
	if !tokens[0].is("__all__") {
		return tokens[0].is("import", "from")
	}
	return !slices.ContainsFunc(tokens[1:], func(t node) bool {
		return notPlainString(t) && !t.isPunctuation() && !t.is("=", "+=", "list", "tuple", "str", "...")
	})
}
