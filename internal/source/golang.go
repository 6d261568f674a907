package source

import (
	"context"
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"slices"
	"strings"
)

func goTokens(ctx context.Context, text string) ([]Token, error) {
	var (
		tokens []Token
		errs   scanner.ErrorList
		s      scanner.Scanner
	)
	file, at := token.NewFileSet().AddFile("", -1, len(text)), cursor{text: text}
	s.Init(file, []byte(text), errs.Add, scanner.ScanComments)
	for ctx.Err() == nil {
		if len(tokens) > MaxTokens {
			return nil, errTooManyTokens
		}
		pos, t, literal := s.Scan()
		if t == token.EOF || len(errs) > 0 {
			return tokens, errs.Err()
		}
		if t == token.SEMICOLON && literal == "\n" {
			continue
		}
		if literal == "" {
			literal = t.String()
		}
		from := file.Offset(pos)
		tokens = append(tokens, at.token(goKind(t), from, from+len(literal)))
	}
	return nil, context.Cause(ctx)
}

func goKind(t token.Token) TokenKind {
	switch t {
	case token.COMMENT:
		return Comment
	case token.STRING, token.CHAR:
		return String
	case token.LPAREN, token.LBRACK, token.LBRACE:
		return Open
	case token.RPAREN, token.RBRACK, token.RBRACE:
		return Close
	}
	if t.IsOperator() {
		return Operator
	}
	return Word
}

// A goOutline finds tokens by the positions that go/parser gives.
type goOutline struct {
	*outline
	positions []token.Pos
	// inHeader has the statements that are part of another's header, like the first and last of a for clause.
	inHeader map[ast.Stmt]bool
}

func goStatements(o *outline) error {
	file, err := parser.ParseFile(token.NewFileSet(), "", o.text, parser.SkipObjectResolution)
	if err != nil {
		return err
	}
	g := goOutline{outline: o, inHeader: map[ast.Stmt]bool{}}
	starts := []token.Pos{file.FileStart}
	for line := range strings.Lines(o.text) {
		starts = append(starts, starts[len(starts)-1]+token.Pos(len(line)))
	}
	for _, t := range o.tokens {
		g.positions = append(g.positions, starts[t.Line-1]+token.Pos(t.Column))
	}
	g.span(file.Package, file.Name.End(), false)
	for _, declaration := range file.Decls {
		end := declaration.End()
		if f, ok := declaration.(*ast.FuncDecl); ok && f.Body != nil {
			end = f.Body.Lbrace + 1
		}
		g.span(declaration.Pos(), end, false)
		// Outer statements come first, so each token ends up with the innermost.
		for n := range ast.Preorder(declaration) {
			if s, ok := n.(ast.Stmt); ok && !g.inHeader[s] {
				g.statement(s)
			}
		}
	}
	return nil
}

func (g goOutline) index(pos token.Pos) int {
	i, _ := slices.BinarySearch(g.positions, pos)
	return i
}

func (g goOutline) span(from, to token.Pos, runs bool) { g.add(g.index(from), g.index(to), runs) }

func (g goOutline) header(s ast.Stmt, last token.Pos, runs bool, parts ...ast.Stmt) {
	from := g.index(s.Pos())
	if g.at(from - 1).is("else") {
		from--
	}
	g.add(from, g.index(last)+1, runs)
	for _, part := range parts {
		g.inHeader[part] = true
	}
}

func (g goOutline) statement(s ast.Stmt) {
	switch s := s.(type) {
	case *ast.EmptyStmt:
	case *ast.BlockStmt:
		if g.at(g.index(s.Lbrace) - 1).is("else") {
			g.header(s, s.Lbrace, false)
		}
	case *ast.IfStmt:
		g.header(s, s.Body.Lbrace, true, s.Init)
	case *ast.ForStmt:
		g.header(s, s.Body.Lbrace, true, s.Init, s.Post)
	case *ast.RangeStmt:
		g.header(s, s.Body.Lbrace, true)
	case *ast.SwitchStmt:
		g.header(s, s.Body.Lbrace, true, s.Init)
	case *ast.TypeSwitchStmt:
		g.header(s, s.Body.Lbrace, true, s.Init, s.Assign)
	case *ast.SelectStmt:
		g.header(s, s.Body.Lbrace, true)
	case *ast.CaseClause:
		g.header(s, s.Colon, false)
	case *ast.CommClause:
		g.header(s, s.Colon, false, s.Comm)
	case *ast.LabeledStmt:
		g.header(s, s.Colon, false)
	default:
		g.span(s.Pos(), s.End(), true)
	}
}
