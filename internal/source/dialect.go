package source

// A dialect is what it takes to make the mutants of a language.
type dialect struct {
	// keywords are the words that are no operand.
	keywords words
	// signatures begin a header that only declares. With none, it is told by its brackets.
	signatures words
	// constants begin a statement that only declares, even within a function.
	constants words
	// nothing is a value that any function may return, if there is one.
	nothing string
	// replace returns another value for a function to return, or "". It may be nil.
	replace func(m *mutator, value span) string

	// indents says that blocks go by indentation, and that operators such as `not` are words.
	indents bool
	// bareConditions says that a condition needs no round brackets.
	bareConditions bool
	// semicolons says that a simple statement ends with one.
	semicolons bool
	// generics says that < and > may be brackets.
	generics bool
	// pointers says that * and && may be part of a type.
	pointers bool
	// annotates says that a colon after a variable's name begins its type.
	annotates bool
	// tails says that the last expression of a block is its value.
	tails bool
	// mustUse says that an unused variable or import does not build, and mustSet that an unset variable does not.
	mustUse, mustSet bool
}

const commonKeywords = "return if else for while break continue "

func pythonDialect() *dialect {
	return &dialect{
		keywords: setOf(commonKeywords + `and or not in is elif lambda yield await raise assert del with as from import
			except async def class pass global nonlocal try finally case`),
		signatures: setOf("def class"), constants: setOf("import from"),
		nothing: "None", indents: true, bareConditions: true, annotates: true,
	}
}

func goDialect() *dialect {
	return &dialect{
		keywords:   setOf(commonKeywords + "case switch go defer range func chan var const type goto map"),
		signatures: setOf("func"), constants: setOf("const type"),
		replace: goResult, bareConditions: true, mustUse: true,
	}
}

func scriptDialect() *dialect {
	return &dialect{
		keywords: setOf(commonKeywords + `case switch do throw new typeof void delete in of instanceof yield await
			function async let const var export import default as`),
		nothing: "null", generics: true, annotates: true,
	}
}

func typeScriptDialect() *dialect {
	d := scriptDialect()
	d.nothing = "null as never"
	return d
}

func javaDialect() *dialect {
	return &dialect{
		keywords: setOf(commonKeywords + "case switch do throw new instanceof yield assert"),
		replace:  javaResult, semicolons: true, generics: true, mustSet: true,
	}
}

func cDialect() *dialect {
	return &dialect{
		keywords: setOf(commonKeywords + `case switch do throw new delete goto operator sizeof template const auto void
			char short int long float double unsigned bool co_return co_yield co_await and or not`),
		constants:  setOf("constexpr template"),
		semicolons: true, generics: true, pointers: true,
	}
}

func csharpDialect() *dialect {
	return &dialect{
		keywords: setOf(commonKeywords + `case switch do throw new goto operator await yield is as in and or not
			when`),
		constants: setOf("const"),
		nothing:   "default", semicolons: true, generics: true, mustSet: true,
	}
}

func rustDialect() *dialect {
	return &dialect{
		keywords:   setOf(commonKeywords + "match let mut move async in as const dyn impl ref"),
		signatures: setOf("fn impl trait"), constants: setOf("const static macro_rules"),
		replace: rustResult, bareConditions: true, semicolons: true, generics: true, annotates: true, tails: true,
		mustSet: true,
	}
}
