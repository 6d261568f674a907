package source

// A grammar is what it takes to find the statements of a language that is neither Go nor Python.
type grammar struct {
	// modifiers may stand before the word that says what a statement is.
	modifiers words
	// declarations begin a statement in which nothing runs, such as an import.
	declarations words
	// containers begin a block of members. Coverage tools list a file for one of listed even if it is empty.
	containers, listed words
	// functions begin a function's header, in a language that has such a word.
	functions words
	// variables begin a declaration that runs only if it gives a value. The value of one of constants never does.
	variables, constants words
	// conditions begin a header that ends with a round bracket, so that the body needs no braces.
	conditions words
	// infixes join two lines into one statement from either side of the line end.
	infixes words
	// arrow leads to the body of a closure or of an arm.
	arrow string
	// arms is the word whose braces hold arms with commas between them.
	arms string
	// literal reports whether the brace at an index holds a value and not statements. If nil, none does.
	literal func(p *splitter, s *scan, i int) bool

	// lineEnds says that a line end can end a statement.
	lineEnds bool
	// script says that statements may stand outside any function.
	script bool
	// fieldsRun says that coverage tools measure the first value of a field.
	fieldsRun bool
	// cases says that `case x:` is a label, and labels that `name:` is.
	cases, labels bool
	// attributes says that square brackets before a member hold an annotation.
	attributes bool
	// bareClosures says that a closure needs no braces or arrow, so any call in a constant may hold one.
	bareClosures bool
	// signsContinue says that + or - at the start of a line always goes on from the line before.
	signsContinue bool
	// silences says that @ is an operator, and begins no annotation.
	silences bool
	// tagged says that `struct` and its like may begin the type of a function.
	tagged bool
	// indents says that indentation can make a block, and ends that the word `end` closes one.
	indents, ends bool
	// testAt returns the index after an inline test that begins at a token, or 0. It may be nil.
	testAt func(o *outline, i, end int) int
}

func scriptGrammar() *grammar {
	return &grammar{
		modifiers:    setOf("export default async abstract public private protected static readonly override const"),
		declarations: setOf("import type interface declare"),
		containers:   setOf("class enum"), listed: setOf("class enum"),
		functions:  setOf("function namespace module"),
		variables:  setOf("let var"),
		conditions: setOf("if for while switch catch with"),
		infixes:    setOf("extends implements instanceof in as satisfies"),
		arrow:      "=>", literal: followsOperator, testAt: vitestAt,
		lineEnds: true, script: true, fieldsRun: true, cases: true, labels: true, signsContinue: true,
	}
}

func javaGrammar() *grammar {
	return &grammar{
		modifiers:    setOf("public private protected static final abstract sealed strictfp"),
		declarations: setOf("import package module"),
		containers:   setOf("class interface enum record"), listed: setOf("class enum record"),
		conditions: setOf("if for while switch catch try synchronized"),
		arrow:      "->", literal: lacksSemicolon,
		fieldsRun: true, cases: true, labels: true,
	}
}

func kotlinGrammar() *grammar {
	return &grammar{
		modifiers: setOf(`public private protected internal open final abstract sealed data enum annotation inner value
			companion override suspend inline operator infix tailrec lateinit actual external`),
		declarations: setOf("import package typealias expect"),
		containers:   setOf("class interface object"), listed: setOf("class object"),
		functions: setOf("fun init constructor"),
		variables: setOf("val var"), constants: setOf("const"),
		conditions: setOf("if for while catch"),
		infixes:    setOf("by where as"),
		arrow:      "->",
		lineEnds:   true, fieldsRun: true,
	}
}

func scalaGrammar() *grammar {
	return &grammar{
		modifiers:    setOf("private protected final abstract sealed implicit lazy override case inline opaque open"),
		declarations: setOf("import export type"),
		containers:   setOf("class trait object enum package"), listed: setOf("class object enum"),
		functions:  setOf("def"),
		variables:  setOf("val var"),
		conditions: setOf("if for while"),
		infixes:    setOf("extends with derives"),
		arrow:      "=>",
		lineEnds:   true, script: true, fieldsRun: true, indents: true,
	}
}

// cGrammar serves C and C++ alike, since a header may be either.
func cGrammar() *grammar {
	return &grammar{
		modifiers:    setOf("static inline const export"),
		declarations: setOf("typedef using static_assert"),
		containers:   setOf("class struct union enum namespace extern"),
		constants:    setOf("constexpr"),
		conditions:   setOf("if for while switch catch"),
		literal:      lacksSemicolon,
		cases:        true, labels: true, tagged: true,
	}
}

func csharpGrammar() *grammar {
	return &grammar{
		modifiers: setOf(`public private protected internal static abstract sealed partial readonly unsafe file
			global`),
		declarations: setOf("using delegate"),
		containers:   setOf("class struct interface enum record namespace"), listed: setOf("record"),
		constants:  setOf("const"),
		conditions: setOf("if for foreach while switch catch using lock fixed"),
		arrow:      "=>", arms: "switch", literal: lacksSemicolon,
		fieldsRun: true, cases: true, labels: true, attributes: true,
	}
}

func rustGrammar() *grammar {
	return &grammar{
		modifiers:    setOf("pub unsafe async default const"),
		declarations: setOf("use type struct enum union"),
		containers:   setOf("mod impl trait extern"),
		functions:    setOf("fn"),
		variables:    setOf("let"), constants: setOf("static"),
		arms: "match", literal: followsTypeName, testAt: rustTestAt,
		labels: true, bareClosures: true,
	}
}

func rubyGrammar() *grammar {
	return &grammar{
		functions: setOf("def class module when in rescue ensure begin"),
		infixes:   setOf("and or"),
		literal:   followsOperator,
		lineEnds:  true, script: true, ends: true,
	}
}

func phpGrammar() *grammar {
	return &grammar{
		modifiers:    setOf("public private protected static final abstract readonly"),
		declarations: setOf("use interface global"),
		containers:   setOf("class trait enum"),
		functions:    setOf("function namespace"),
		constants:    setOf("const"),
		conditions:   setOf("if elseif for foreach while switch catch"),
		arms:         "match",
		script:       true, cases: true, silences: true,
	}
}

func swiftGrammar() *grammar {
	return &grammar{
		modifiers: setOf(`public private fileprivate internal open final static class override mutating nonmutating
			convenience required lazy weak indirect nonisolated`),
		declarations: setOf("import typealias protocol associatedtype"),
		containers:   setOf("class struct enum extension actor"),
		functions:    setOf("func init deinit subscript"),
		variables:    setOf("let var"),
		infixes:      setOf("where as"),
		lineEnds:     true, script: true, fieldsRun: true, cases: true,
	}
}

func dartGrammar() *grammar {
	return &grammar{
		modifiers:    setOf("abstract base final sealed interface static"),
		declarations: setOf("import export part library typedef"),
		containers:   setOf("class mixin enum extension"),
		constants:    setOf("const"),
		conditions:   setOf("if for while switch catch"),
		arrow:        "=>", arms: "switch", literal: lacksSemicolon,
		fieldsRun: true, cases: true, labels: true,
	}
}
