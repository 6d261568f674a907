package source

import (
	"context"
	"errors"
	"fmt"
	"math"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/alecthomas/chroma/v2"
)

// The types of token that rules give.
const (
	asSpace     = chroma.Whitespace
	asWord      = chroma.Name
	asString    = chroma.String
	asOperator  = chroma.Operator
	asOpen      = chroma.GenericInserted
	asEmbed     = chroma.StringInterpol
	asClose     = chroma.GenericDeleted
	asComment   = chroma.Comment
	asDirective = chroma.CommentPreproc
	asMarkup    = chroma.Text
	asEnd       = chroma.Other
)

// endMark is put after the text. If it does not come out as a token of its own, a string or comment was left open.
const endMark = "\n\x00"

// lexer returns a function that splits text by rules, which are compiled on first use.
//
// The rules are this package's own. Those that come with chroma are made for colouring: they take a URL in JSX text
// for a comment, miss raw strings and here documents, and cost 18 ms at every start of the program.
func lexer(rules func() chroma.Rules) func(context.Context, string) ([]Token, error) {
	compiled := sync.OnceValue(func() *chroma.RegexLexer {
		return chroma.MustNewLexer(&chroma.Config{}, func() chroma.Rules { return strict(rules()) })
	})
	return func(ctx context.Context, text string) ([]Token, error) {
		next, err := compiled().Tokenise(&chroma.TokeniseOptions{State: "root"}, validUTF8(text)+endMark)
		if err != nil {
			return nil, err
		}
		return collect(ctx, text, next)
	}
}

// strict keeps chroma from guessing, as it does at a line end that no rule matches and after a slow match.
func strict(rules chroma.Rules) chroma.Rules {
	for state := range rules {
		rules[state] = append(rules[state], emit(`[\s\S]`, chroma.Error))
	}
	rules["setup"] = []chroma.Rule{{Mutator: noMatchTimeout{}}}
	return rules
}

// noMatchTimeout lifts chroma's limit on one match. chroma takes a match that overran for one that failed, so a busy
// machine would get other tokens.
type noMatchTimeout struct{}

func (noMatchTimeout) Mutate(*chroma.LexerState) error { return nil }

func (noMatchTimeout) MutateLexer(rules chroma.CompiledRules, state string, _ int) error {
	delete(rules, state)
	for _, list := range rules {
		for _, rule := range list {
			rule.Regexp.MatchTimeout = math.MaxInt64
		}
	}
	return nil
}

// validUTF8 puts a letter in place of each invalid byte, so that offsets in the result hold for text.
func validUTF8(text string) string {
	if utf8.ValidString(text) {
		return text
	}
	valid := []byte(text)
	for i, r := range text {
		if r == utf8.RuneError && !strings.HasPrefix(text[i:], string(utf8.RuneError)) {
			valid[i] = 'x'
		}
	}
	return string(valid)
}

func collect(ctx context.Context, text string, next chroma.Iterator) ([]Token, error) {
	var tokens []Token
	at, to, lastEnd := cursor{text: text}, 0, -1
	for t := next(); t != chroma.EOF; t = next() {
		if ctx.Err() != nil {
			return nil, context.Cause(ctx)
		}
		from := min(to, len(text))
		to += len(t.Value)
		switch {
		case len(tokens) > MaxTokens:
			return nil, errTooManyTokens
		case t.Type == asEnd:
			return tokens, nil
		case t.Type == chroma.Error:
			return nil, fmt.Errorf("line %d has text that is not understood", at.token(0, from, from).Line)
		case t.Type == asSpace || from == min(to, len(text)):
			continue
		}
		token := at.token(kindOf(t.Type), from, min(to, len(text)))
		token.embeds = t.Type == asEmbed
		if last := len(tokens) - 1; from == lastEnd && joins(tokens[last], token) {
			tokens[last].Text = text[from-len(tokens[last].Text) : from+len(token.Text)]
		} else {
			tokens = append(tokens, token)
		}
		lastEnd = to
	}
	return nil, errors.New("a string or a comment is not closed")
}

// joins reports whether two tokens that touch are parts of one string or comment.
func joins(last, next Token) bool {
	return last.Kind == next.Kind && (next.Kind == String || next.Kind == Comment)
}

func kindOf(t chroma.TokenType) TokenKind {
	switch t {
	case asString:
		return String
	case asOperator:
		return Operator
	case asOpen, asEmbed:
		return Open
	case asClose:
		return Close
	case asComment:
		return Comment
	case asDirective:
		return Directive
	case asMarkup:
		return Markup
	default:
		return Word
	}
}
