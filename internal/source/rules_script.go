package source

import (
	"slices"

	"github.com/alecthomas/chroma/v2"
)

// scriptRules are for TypeScript. A slash divides after an operand, and elsewhere begins a regular expression.
func scriptRules() chroma.Rules { return scriptRulesWith() }

func scriptRulesWith(own ...chroma.Rule) chroma.Rules {
	const keyword = `(?<!\.)(?:return|typeof|case|in|of|void|delete|throw|else|do|yield|await|default)(?![\w$])`
	rules := slashComments(false, slices.Concat(own, []chroma.Rule{
		emit(keyword, asWord),
		enter(`#?`+wordPattern, asWord, "operand"),
		enter(`[)\]]`, asClose, "operand"),
		enter(doubleQuoted+`|`+singleQuoted, asString, "operand"),
		enter("`", asString, "operand", "template"),
		enter(`/(?![/*])(?>[^/\\\[\n]+|\\.|\[(?>[^\]\\\n]+|\\.)*\])+/\w*`, asString, "operand"),
		emit(`\A#!.*`, asComment),
	}, countBraces())...)
	rules["template"] = template("`", `\$\{`, "[^`$\\\\]+|\\\\[\\s\\S]|\\$")
	rules["operand"] = []chroma.Rule{
		leave(`(?=[^\s/<!+-])`, nil),
		emit(`\s+`, asSpace),
		emit(lineComment, asComment),
		enter(`/\*`, asComment, "comment"),
		emit(`(?<=\S)(?:\+\+|--|!(?!=))`, asOperator),
		leave(`/=?|<(?!/script)<?=?`, asOperator),
		leave(``, nil),
	}
	return rules
}

// jsxRules add elements, which begin where an operand may and the text is not a list of type parameters.
func jsxRules() chroma.Rules {
	const start = `<(?:[\w$][\w$.:-]*|(?=>))`
	const noTypeParameters = `(?=<)(?<!\bfunction\s*)(?!<(?:const )?\w+\s*(?:,|=|extends\s)|<[A-Z]\w?>\()`
	rules := scriptRulesWith(enter(noTypeParameters+start, asEmbed, "operand", "tag"))
	rules["tag"] = []chroma.Rule{
		emit(`\s+`, asSpace),
		emit(lineComment, asComment),
		enter(`/\*`, asComment, "comment"),
		leave(`/>`, asClose),
		enter(`>`, asOperator, "#pop", "children"),
		enter(`\{`, asEmbed, "root"),
		emit(`[\w$.:-]+=?|=|"[^"]*"|'[^']*'|<(?>[^<>]+|<[^<>]*>)*>`, asString),
	}
	rules["children"] = []chroma.Rule{
		emit(`(?>[ \t]*)\n\s*`, asSpace),
		leave(`</[\w$.:\s-]*>`, asClose),
		enter(start, asEmbed, "tag"),
		enter(`\{`, asEmbed, "root"),
		emit(`[^<{\n]+`, asString),
	}
	return rules
}

// componentRules are for Vue and Svelte, whose code is in script elements.
func componentRules() chroma.Rules {
	const attributes = `(?>[^>"']+|"[^"]*"|'[^']*')*>`
	rules := scriptRulesWith(leave(`</script\s*>`, asMarkup))
	rules["script"] = rules["root"]
	// Braces lead back to "root", so the page's own rules get another name and are entered at the start.
	rules["root"] = slices.Insert(slices.Clone(rules["root"]), 0, enter(`\A`, nil, "page"))
	rules["page"] = page(`[^<\n]+|<`,
		// Only at the start of a line is it surely not within an attribute or an expression.
		emit(`(?=<!--)(?<=^[ \t]*)<!--[\s\S]*?(?:-->|\z)`, asComment),
		emit(`<script\b[^<>]*\blang=(?!["']?(?:[jt]s|typescript)\b)`, chroma.Error),
		enter(`<script(?=[\s>])`+attributes+`(?<!/>)`, asMarkup, "script"),
	)
	return rules
}
