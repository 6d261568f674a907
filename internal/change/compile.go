package change

import (
	"path"
	"regexp"

	"github.com/gatehouse-ci/gatehouse/gates/report"
)

var (
	unresolvedRule = regexp.MustCompile(`^(?:E902|E0401|E0611|F0001|import(?:-not-found|-untyped|-error)?` +
		`|unresolved-import|reportMissing\w+|TS(?:2307|2688|7016)|.*/(?:no-unresolved|no-missing-\w+))$`)
	unresolvedMessage = regexp.MustCompile(`(?i)No such file or directory|file not found|could not import` +
		`|cannot find (?:module|package|implementation)|unable to (?:import|resolve)|no required module` +
		`|missing go\.sum|is not in (?:std|GOROOT)|package \S+ does not exist|unresolved import|can't find crate`)

	compileRule = regexp.MustCompile(`^(?:E999|E0001|typecheck|compile|syntax|syntax-error|invalid-syntax|SyntaxError` +
		`|clang-diagnostic-error|(?:TS|CS)\d+)$`)
	compileMessage = regexp.MustCompile(`(?i)syntax ?error|invalid syntax|parsing error` +
		`|^Module .* has no attribute|Definition for rule .* was not found`)
	// goCompileMessage matches the errors that go vet and its like pass on from Go's type checker.
	goCompileMessage = regexp.MustCompile(`\(typecheck\)$|undefined|(?:and|is) not used|redeclared|requires go1\.` +
		`|^(?:cannot|expected|too many|not enough|invalid|missing return|unknown field|assignment mismatch)\b` +
		`|mismatched types|does not implement|is not a type`)
	// strictnessRule matches what tsc reports only since strict, noUnusedLocals or their like ask for it.
	strictnessRule = regexp.MustCompile(`^TS(?:70(?:0[568]|19|2[29]|3[0-4]|53)|253[123]|2564|1804[6-9]|6133|6196)$`)
)

// IsUnresolved reports whether a finding says that an imported file or module is missing.
func IsUnresolved(f report.Finding) bool {
	return unresolvedRule.MatchString(f.Rule) || unresolvedMessage.MatchString(f.Message)
}

// IsCompileError reports whether a finding says that code does not build, where a linter's says what is wrong with it.
func IsCompileError(f report.Finding) bool {
	switch extension := path.Ext(f.File); {
	case strictnessRule.MatchString(f.Rule):
		return false
	case IsUnresolved(f), compileRule.MatchString(f.Rule), compileMessage.MatchString(f.Message):
		return true
	case extension == ".rs": // rustc's own errors have a code
		return rustcCode.MatchString(f.Rule)
	case extension == ".go":
		return f.Rule == "" && goCompileMessage.MatchString(f.Message)
	default: // compilers name no rule, and Python has none that would print this
		return f.Rule == "" && extension != ".py" && extension != ".pyi"
	}
}

var rustcCode = regexp.MustCompile(`^E\d{4}$`)
