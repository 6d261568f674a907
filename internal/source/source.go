// Package source reads a file of code as tokens, and says which of its lines hold code and which statement each
// belongs to. A doubt is an error, or counts as code: it never excuses a line.
package source

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"
)

// The limits on one file. [Read] returns an error for a file past any of them.
const (
	MaxSize   = 1 << 20 // in bytes
	MaxTokens = 250_000 // which bounds the memory
	MaxTime   = 10 * time.Second
	MaxDepth  = 200 // of brackets
)

var errTooManyTokens = fmt.Errorf("it has more than %d tokens", MaxTokens)

// A File is what [Read] found.
type File struct {
	// Lines[0] is line 1. They are numbered as git numbers them.
	Lines      []Line
	Statements []Statement
	// Tokens has everything but white space, in order.
	Tokens []Token

	onlyDeclarations bool
}

// A Kind says what a line holds.
type Kind uint8

// The kinds of line.
const (
	Empty Kind = iota // blank, a comment, a docstring, or only brackets and punctuation
	Code
	Test // part of a test that lives among the code
)

// A Line is one line of a file.
type Line struct {
	Kind Kind
	// Statement is, for Code, the index of the innermost statement that holds the line's first token that is no
	// bracket or punctuation.
	Statement int
	// Code is the line without comments and docstrings, and with one space between tokens. It keeps strings whole,
	// and indentation where that has a meaning.
	Code string
}

// A Statement is a simple statement, a declaration, or the header of a compound statement without its body.
type Statement struct {
	// From and To are its first and last line. Other statements, such as a closure's, may lie between.
	From, To int
	// Runs says that coverage tools measure such a statement.
	Runs bool
}

// At returns the line with that number, or the zero Line outside the file.
func (f *File) At(line int) Line {
	if line < 1 || line > len(f.Lines) {
		return Line{}
	}
	return f.Lines[line-1]
}

// OnlyDeclarations reports whether the file has nothing that a coverage tool would list it for.
func (f *File) OnlyDeclarations() bool { return f.onlyDeclarations }

// Read reads text in the language that name implies. It returns an error for an unknown language, a file past a
// limit, or text that it cannot be sure of, such as an open string or bracket. It is safe for concurrent use.
func Read(ctx context.Context, name string, text []byte) (*File, error) {
	return examine(ctx, name, text, func(_ context.Context, file *File, _ *outline) (*File, error) {
		return file, nil
	})
}

// examine reads a file and passes it to use, both within the limits.
func examine[T any](
	ctx context.Context, name string, text []byte, use func(context.Context, *File, *outline) (T, error),
) (T, error) {
	var none T
	lang := languageOf(name)
	if lang == nil {
		return none, errors.New("its language is not known")
	}
	if len(text) > MaxSize {
		return none, fmt.Errorf("it is larger than %d MiB", MaxSize>>20)
	}
	plain := strings.ReplaceAll(strings.TrimPrefix(string(text), "\ufeff"), "\r\n", "\n")
	// Compilers end a line at a lone carriage return and git does not, so code could hide in a comment.
	if strings.ContainsAny(plain, "\r\x00") {
		return none, errors.New("it has a NUL byte, or a carriage return that ends no line")
	}
	ctx, cancel := context.WithTimeoutCause(ctx, MaxTime, fmt.Errorf("it took more than %s to read", MaxTime))
	defer cancel()

	// A match cannot be interrupted, so the work is done aside. It stops by itself at the next token.
	var result T
	done := make(chan error, 1)
	go func() {
		defer func() { // no caller could recover on this goroutine
			if cause := recover(); cause != nil {
				done <- fmt.Errorf("the reader crashed: %v", cause)
			}
		}()
		file, o, err := read(ctx, lang, name, plain)
		if err == nil {
			result, err = use(ctx, file, o)
		}
		done <- err
	}()
	select {
	case err := <-done:
		return result, err
	case <-ctx.Done():
		return none, context.Cause(ctx)
	}
}

func read(ctx context.Context, lang *language, name, text string) (*File, *outline, error) {
	tokens, err := lang.tokens(ctx, text)
	if err != nil {
		return nil, nil, err
	}
	o, err := newOutline(text, tokens)
	if err != nil {
		return nil, nil, err
	}
	if err := lang.statements(o); err != nil {
		return nil, nil, err
	}
	file := &File{Lines: o.lines(), Statements: o.statements, Tokens: tokens, onlyDeclarations: !o.hasCode}
	if strings.HasSuffix(name, "_test.go") {
		for i := range file.Lines {
			file.Lines[i].Kind = Test
		}
	}
	if isStub(name) {
		file.onlyDeclarations = true
		for i := range file.Statements {
			file.Statements[i].Runs = false
		}
	}
	return file, o, nil
}
