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
}

var languages = []language{
	{"python", ".py .pyi .pyw", lexer(pythonRules), pythonStatements},
	{"javascript", ".js .jsx .mjs .cjs .tsx", lexer(jsxRules), braces(scriptGrammar)},
	{"javascript", ".ts .mts .cts", lexer(scriptRules), braces(scriptGrammar)},
	{"javascript", ".vue .svelte", lexer(componentRules), braces(scriptGrammar)},
	{"go", ".go", goTokens, goStatements},
	{"jvm", ".java", lexer(javaRules), braces(javaGrammar)},
	{"jvm", ".kt", lexer(kotlinRules), braces(kotlinGrammar)},
	{"jvm", ".scala", lexer(scalaRules), braces(scalaGrammar)},
	{"c", ".c .h", lexer(cRules), braces(cGrammar)},
	{"c", ".cc .cpp .cxx .c++ .C .hh .hpp .hxx .h++ .ipp .tpp .inl", lexer(cRules), braces(cGrammar)},
	{"csharp", ".cs", lexer(csharpRules), braces(csharpGrammar)},
	{"rust", ".rs", lexer(rustRules), braces(rustGrammar)},
	{"ruby", ".rb", lexer(rubyRules), braces(rubyGrammar)},
	{"php", ".php", lexer(phpRules), braces(phpGrammar)},
	{"swift", ".swift", lexer(swiftRules), braces(swiftGrammar)},
	{"dart", ".dart", lexer(dartRules), braces(dartGrammar)},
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
