package source

import (
	"slices"

	"github.com/alecthomas/chroma/v2"
)

// Patterns that many languages share. A repeated group is atomic, so that a match which fails does so at once.
const (
	wordPattern     = `[\w$\p{So}\p{Nl}\p{Mc}\p{Cf}]+`
	operatorPattern = `\.\.[.=<]?|::|->|=>|<=>|\?\.|\?\?=?|[=!]==?|\+\+|--|(?:&&|\|\||\*\*|<<|>>>?|[-+*/%&|^<>:])=?` +
		`|[=!~?.,;@#\\]`
	doubleQuoted = `"(?>[^"\\\n]+|\\[\s\S])*"`
	singleQuoted = `'(?>[^'\\\n]+|\\[\s\S])*'`
	lineComment  = `//[^\n\u0085\u2028\u2029]*`
)

func emit(pattern string, as chroma.Emitter) chroma.Rule {
	return chroma.Rule{Pattern: pattern, Type: as}
}

func enter(pattern string, as chroma.Emitter, states ...string) chroma.Rule {
	return chroma.Rule{Pattern: pattern, Type: as, Mutator: chroma.Push(states...)}
}

func leave(pattern string, as chroma.Emitter) chroma.Rule {
	return chroma.Rule{Pattern: pattern, Type: as, Mutator: chroma.Pop(1)}
}

// code returns the rules for code: a language's own, and then those that all share.
func code(own ...chroma.Rule) []chroma.Rule {
	return slices.Concat([]chroma.Rule{emit(`[^\S\n]+`, asSpace)}, own, []chroma.Rule{
		emit(wordPattern, asWord),
		emit(`\n`, asSpace),
		emit(`[(\[{]`, asOpen),
		emit(`[)\]}]`, asClose),
		emit(operatorPattern, asOperator),
		emit(`\x00`, asEnd),
	})
}

// slashComments returns the rules of a language with // and /* */ comments, which may nest.
func slashComments(nested bool, own ...chroma.Rule) chroma.Rules {
	comment := []chroma.Rule{emit(`[^*/]+`, asComment), leave(`\*/`, asComment)}
	if nested {
		comment = append(comment, enter(`/\*`, asComment, "comment"))
	}
	own = append(own, emit(lineComment, asComment), enter(`/\*`, asComment, "comment"))
	return chroma.Rules{"root": code(own...), "comment": append(comment, emit(`[*/]`, asComment))}
}

// countBraces returns rules that follow every brace, to find the one that ends the code within a string.
func countBraces() []chroma.Rule {
	return []chroma.Rule{enter(`\{`, asOpen, "root"), leave(`\}`, asClose)}
}

// template returns the rules for the inside of a string, in which embed leads to code. Text is all else it may hold.
func template(end, embed, text string) []chroma.Rule {
	return []chroma.Rule{leave(end, asString), enter(embed, asEmbed, "root"), emit(text, asString)}
}

// upTo returns a rule for a string that runs from start to end. Where there is no end, it takes the rest of the text.
func upTo(start, end string) chroma.Rule {
	return emit(start+`[\s\S]*?(?:`+end+`|\z)`, asString)
}

// withDirectives adds preprocessor lines, which begin with start.
func withDirectives(rules chroma.Rules, start string) chroma.Rules {
	rules["root"] = slices.Insert(rules["root"], 1, enter(`(?=#)(?<=^[ \t]*)`+start, asDirective, "directive"))
	rules["directive"] = []chroma.Rule{
		leave(`\n`, asSpace),
		emit(`[^\S\n]+`, asSpace),
		emit(cLineComment, asComment),
		enter(`/\*`, asComment, "comment"),
		// A bracket stays with its name, since a space before it changes what a macro means.
		emit(`\\\n|\w+\(?|`+doubleQuoted+`|`+singleQuoted+`|<[\w./]+>|`+operatorPattern+`|.`, asDirective),
	}
	return rules
}

const cLineComment = `//(?>[^\n\\]+|\\\n?)*`

func cRules() chroma.Rules {
	return withDirectives(slashComments(false,
		upTo(`(?:u8|[uUL])?R"([^\s()\\]{0,16})\(`, `\)\1"`),
		emit(`\d(?>\w+|'(?=\w))*`, asWord),
		emit(doubleQuoted+`|`+singleQuoted, asString),
		emit(cLineComment, asComment),
	), `#`)
}

func javaRules() chroma.Rules {
	return slashComments(false,
		emit(`"""(?>[^"\\]+|\\[\s\S]|"(?!""))*(?:"""|\z)|`+doubleQuoted+`|`+singleQuoted, asString),
		// Java reads an escaped line end even in a comment, and ends the comment there.
		emit(`//.*?\\u+000[aAdD]`, chroma.Error),
	)
}

func csharpRules() chroma.Rules {
	rules := slashComments(false, append(countBraces(),
		upTo(`(?>\$*)((?>"{3,}))`, `\1`),
		enter(`\$@"|@\$"`, asString, "verbatim"),
		enter(`\$"`, asString, "string"),
		emit(`@"(?>[^"]+|"")*"|`+doubleQuoted+`|`+singleQuoted, asString),
		emit(`@\w+`, asWord),
	)...)
	rules["string"] = template(`"`, `\{(?!\{)`, `[^"{\\\n]+|\{\{|\\.`)
	rules["verbatim"] = template(`"(?!")`, `\{(?!\{)`, `[^"{]+|\{\{|""`)
	return withDirectives(rules, `#`)
}

func kotlinRules() chroma.Rules {
	rules := slashComments(true, append(countBraces(),
		enter(`"""`, asString, "raw"),
		enter(`"`, asString, "string"),
		emit(singleQuoted, asString),
		emit("`[^`\n]+`", asWord),
	)...)
	rules["string"] = template(`"`, `\$\{`, `[^"$\\\n]+|\\.|\$`)
	rules["raw"] = template(`"{3,}`, `\$\{`, `[^"$]+|["$]`)
	return rules
}

func scalaRules() chroma.Rules {
	rules := slashComments(true, append(countBraces(),
		enter(`(?<=\w)"""`, asString, "raw"),
		enter(`(?<=\w)"`, asString, "string"),
		upTo(`"""`, `"{3,}`),
		emit(doubleQuoted+`|'(?:[^'\\\n]|\\.\w*)'`, asString),
		emit("`[^`\n]+`", asWord),
		emit(`['\p{Sm}-[\x00-&(-~]]`, asOperator),
	)...)
	rules["string"] = template(`"`, `\$\{`, `[^"$\\\n]+|\\[^$\n]|\$[$"]?|\\`)
	rules["raw"] = template(`"{3,}`, `\$\{`, `[^"$]+|\$\$?|"`)
	return rules
}

func rustRules() chroma.Rules {
	return slashComments(true,
		upTo(`[bc]?r(#*)"`, `"\1`),
		emit(`"(?>[^"\\]+|\\[\s\S])*"|'(?:[^'\\\n]|\\.[\w{}]*)'`, asString),
		emit(`(?:'|r#)\w+`, asWord),
	)
}

func swiftRules() chroma.Rules {
	rules := slashComments(true,
		enter(`\(`, asOpen, "root"),
		leave(`\)`, asClose),
		upTo(`((?>#+))("""|")`, `\2\1`),
		upTo(`((?>#+))/`, `/\1`),
		enter(`"""`, asString, "long"),
		enter(`"`, asString, "string"),
		emit("`[^`\n]+`", asWord),
	)
	rules["string"] = template(`"`, `\\\(`, `[^"\\\n]+|\\.`)
	rules["long"] = template(`"""`, `\\\(`, `[^"\\]+|\\[\s\S]|"`)
	return withDirectives(rules, `#(?=(?:if|else|elseif|endif)\b)`)
}

func dartRules() chroma.Rules {
	rules := slashComments(true, append(countBraces(),
		upTo(`r("""|'''|"|')`, `\1`),
		enter(`"""`, asString, `"""`),
		enter(`'''`, asString, `'''`),
		enter(`"`, asString, `"`),
		enter(`'`, asString, `'`),
	)...)
	for _, quote := range []string{`"`, `'`} {
		rules[quote] = template(quote, `\$\{`, `[^"'$\\\n]+|\\.|.`)
		rules[quote+quote+quote] = template(quote+quote+quote, `\$\{`, `[^"'$\\]+|\\[\s\S]|.`)
	}
	return rules
}

func phpRules() chroma.Rules {
	rules := slashComments(false,
		leave(`\?>`, asMarkup),
		emit(`(?://|#(?!\[))(?>[^\n?]+|\?(?!>))*`, asComment),
		upTo(`<<<[ \t]*["']?(\w+)["']?$`, `\n[ \t]*\1\b`),
		emit(`"(?>[^"\\{]+|\\[\s\S]|\{\$[^{}\n]*\}|\{)*"|'(?>[^'\\]+|\\[\s\S])*'|`+"`[^`]*`", asString),
	)
	rules["code"] = rules["root"]
	rules["root"] = page(`[^<\n]+|<`, enter(`<\?(?i:php\b)`, asSpace, "code"), enter(`<\?(?!xml)=?`, asMarkup, "code"))
	return rules
}

// page returns the rules for the markup around code.
func page(text string, own ...chroma.Rule) []chroma.Rule {
	first := []chroma.Rule{emit(`\s+`, asSpace), emit(`\x00`, asEnd)}
	return slices.Concat(first, own, []chroma.Rule{emit(text, asMarkup)})
}
