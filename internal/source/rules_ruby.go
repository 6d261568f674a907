package source

import (
	"slices"
	"strings"

	"github.com/alecthomas/chroma/v2"
)

func rubyRules() chroma.Rules {
	// A literal may begin after an operator or a keyword, or as the first argument of a call without brackets.
	const literal = `(?=[/%?])(?:(?<=(?:^|[-+*=(\[{,;|&!~?:<>]|\b(?:if|unless|when|and|or|not|return|then))[ \t]*)` +
		`|(?<=\w[ \t]+)(?<!\bdef[ \t]+)(?=.[^\s=]))`
	rules := chroma.Rules{}
	own := append(countBraces(),
		emit(`\n`, chroma.EmitterFunc(hereDocuments)),
		emit(`#.*|^=begin\b[\s\S]*?(?:^=end\b.*|\z)`, asComment),
		emit(`^__END__$[^\x00]*`, asString),
		emit(`[\w@]+(?:[?!](?!=))?|\$(?:\w+|\S)`, asWord),
		emit(`(?<![\w:]):(?:\w+(?:[?!]|=(?![>=~]))?|\[\]=?|[-+*/%<>=!~&|^\x60]+)`, asWord),
		emit(`<<[-~]?(?:(["'])([^"'\n]+)\1|()([A-Z_]\w*))|<<[-~]()(\w+)`, chroma.EmitterFunc(hereMarker)),
		emit(`'(?>[^'\\]+|\\[\s\S])*'|`+literal+`\?(?:\\.|[^\s\w])(?!\w)`, asString),
		enter(`"`, asString, `"`),
		enter("`", asString, "`"),
		enter(literal+`/`, asString, `/`),
	)
	for _, pair := range []string{`""`, "``", `//`, `()`, `[]`, `{}`, `<>`, `||`, `!!`, `''`} {
		open, end := `[\`+pair[:1]+`]`, `[\`+pair[1:]+`]`
		own = append(own, enter(literal+`%[qQwWiIrsx]?`+open, asString, pair[:1]))
		rules[pair[:1]] = slices.Insert(template(end, `#\{`, `[\w\s]+|\\?[\s\S]`), 1, enter(open, asString, pair[:1]))
	}
	rules["root"] = code(own...)
	return rules
}

// openMarkers is the key to the markers of the here documents that begin after this line.
type openMarkers struct{}

func hereMarker(groups []string, state *chroma.LexerState) chroma.Iterator {
	markers, _ := state.Get(openMarkers{}).([]string)
	state.Set(openMarkers{}, append(markers, groups[2]+groups[4]+groups[6]))
	return chroma.Literator(chroma.Token{Type: asString, Value: groups[0]})
}

// hereDocuments takes a line end, and with it the here documents that the line announced.
func hereDocuments(_ []string, state *chroma.LexerState) chroma.Iterator {
	markers, _ := state.Get(openMarkers{}).([]string)
	if len(markers) == 0 {
		return chroma.Literator(chroma.Token{Type: asSpace, Value: "\n"})
	}
	state.Set(openMarkers{}, nil)
	from, end := state.Pos-1, state.Pos-1
	for len(markers) > 0 && end < len(state.Text) {
		rest := state.Text[end+1:]
		if length := slices.Index(rest, '\n'); length >= 0 {
			rest = rest[:length]
		}
		if strings.TrimSpace(string(rest)) == markers[0] {
			markers = markers[1:]
		}
		end += 1 + len(rest)
	}
	state.Pos = end
	return chroma.Literator(chroma.Token{Type: asString, Value: string(state.Text[from:end])})
}
