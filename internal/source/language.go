package source

import (
	"context"
	"path"
	"slices"
	"strings"
)

// A Family is a set of languages that one coverage tool measures together.
type Family string

// FamilyOf goes by the file's name alone. It returns "" for a language that [Read] does not know.
func FamilyOf(name string) Family {
	if lang := languageOf(name); lang != nil {
		return lang.family
	}
	return ""
}

type language struct {
	family     Family
	extensions string
	tokens     func(ctx context.Context, text string) ([]Token, error)
	statements func(*outline) error
	// dialect is nil for a language that has no mutants.
	dialect func() *dialect
}

var languages = []language{
	{"python", ".py .pyi .pyw", lexer(pythonRules), pythonStatements, pythonDialect},
	{"javascript", ".js .jsx .mjs .cjs", lexer(jsxRules), braces(scriptGrammar), scriptDialect},
	{"javascript", ".tsx", lexer(jsxRules), braces(scriptGrammar), typeScriptDialect},
	{"javascript", ".ts .mts .cts", lexer(scriptRules), braces(scriptGrammar), typeScriptDialect},
	{"javascript", ".vue .svelte", lexer(componentRules), braces(scriptGrammar), scriptDialect},
	{"go", ".go", goTokens, goStatements, goDialect},
	{"jvm", ".java", lexer(javaRules), braces(javaGrammar), javaDialect},
	{"jvm", ".kt", lexer(kotlinRules), braces(kotlinGrammar), nil},
	{"jvm", ".scala", lexer(scalaRules), braces(scalaGrammar), nil},
	{"c", ".c .h", lexer(cRules), braces(cGrammar), cDialect},
	{"c", ".cc .cpp .cxx .c++ .C .hh .hpp .hxx .h++ .ipp .tpp .inl", lexer(cRules), braces(cGrammar), cDialect},
	{"csharp", ".cs", lexer(csharpRules), braces(csharpGrammar), csharpDialect},
	{"rust", ".rs", lexer(rustRules), braces(rustGrammar), rustDialect},
	{"ruby", ".rb", lexer(rubyRules), braces(rubyGrammar), nil},
	{"php", ".php", lexer(phpRules), braces(phpGrammar), nil},
	{"swift", ".swift", lexer(swiftRules), braces(swiftGrammar), nil},
	{"dart", ".dart", lexer(dartRules), braces(dartGrammar), nil},
}

func languageOf(name string) *language {
	extension := path.Ext(name)
	for i := range languages {
		for known := range strings.FieldsSeq(languages[i].extensions) {
			if known == extension {
				return &languages[i]
			}
		}
	}
	return nil
}

// isStub reports whether a file is of a type that only a type checker reads.
func isStub(name string) bool {
	return slices.ContainsFunc([]string{".pyi", ".d.ts", ".d.mts", ".d.cts"}, func(suffix string) bool {
		return strings.HasSuffix(name, suffix)
	})
}
