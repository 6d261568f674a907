package testbed

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
)

// Reasons returns the values of the constants of a type named Reason, in whatever Go file below dir they are declared.
func Reasons(t testing.TB, dir string) (reasons []string) {
	t.Helper()
	err := filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Name() == "testdata" {
			return fs.SkipDir
		}
		if err != nil || filepath.Ext(path) != ".go" || strings.HasSuffix(path, "_test.go") {
			return err
		}
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.SkipObjectResolution)
		if err != nil {
			return err
		}
		for node := range ast.Preorder(file) {
			if spec, ok := node.(*ast.ValueSpec); ok {
				reasons = append(reasons, reasonsIn(spec)...)
			}
		}
		return nil
	})
	if err != nil || len(reasons) == 0 {
		t.Fatalf("found no reason below %s (%v)", dir, err)
	}
	return reasons
}

// reasonsIn reads both `Name Reason = "value"` and `Name = Reason("value")`.
func reasonsIn(spec *ast.ValueSpec) (reasons []string) {
	for _, value := range spec.Values {
		typ := spec.Type
		if call, ok := value.(*ast.CallExpr); ok && len(call.Args) == 1 {
			typ, value = call.Fun, call.Args[0]
		}
		if qualified, ok := typ.(*ast.SelectorExpr); ok {
			typ = qualified.Sel
		}
		name, _ := typ.(*ast.Ident)
		literal, ok := value.(*ast.BasicLit)
		if ok && name != nil && strings.HasSuffix(strings.ToLower(name.Name), "reason") {
			text, _ := strconv.Unquote(literal.Value)
			reasons = append(reasons, text)
		}
	}
	return reasons
}
