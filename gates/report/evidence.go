package report

import (
	"path"
	"regexp"
	"slices"
	"strings"
)

// Files that are no report, and are known to say nothing of whether tests ran or passed.
var (
	noEvidenceNames = []string{
		// Logs.
		"*.log", "*.log.[0-9]", "*.log.gz",
		// Binary coverage data.
		".coverage", ".coverage.*", "*.coverage", "*.gcda", "*.gcno", "*.gcov", "*.gcov.json.gz",
		"*.profraw", "*.profdata", "jacoco*.exec", "covmeta.*", "covcounters.*",
		// What lies beside Allure's results.
		"*-container.json", "*-attachment", "*-attachment.*", "environment.properties", "environment.xml",
		"executor.json", "categories.json",
		// What lies beside an HTML report, of coverage too, and what keeps a folder in git.
		"*.css", "*.js", "*.ico", "*.gif", "*.png", "*.svg", "*.woff", "*.woff2",
		".gitignore", ".gitkeep", ".keep", ".ds_store", "cachedir.tag",
	}

	// noEvidenceRoots are the root elements of Cobertura, Clover and Sonar (all "coverage"), OpenCover,
	// Visual Studio and ReportGenerator, and of Catch2's test listing.
	noEvidenceRoots = []string{
		"coverage", "CoverageSession", "CoverageDSPriv", "CoverageReport", "MatchingTests",
	}

	noEvidenceStart = regexp.MustCompile(strings.Join([]string{
		`^mode: (set|count|atomic)\s`,                             // Go's cover profile
		`^(TN:.*\s+)?SF:|^TN:\s*$`,                                // lcov
		`^\s*-:\s+0:Source:`,                                      // gcov
		`^Name\s+Stmts\s+Miss\s`,                                  // coverage.py's table
		`^GROUP,PACKAGE,CLASS,INSTRUCTION_MISSED`,                 // JaCoCo's table
		`^\x01\x{FFFD}\x{FFFD}\x10`,                               // JaCoCo's execution data
		`^go: `,                                                   // the go command, stopped before any test
		`^# \S+( \[\S+\])?\s+\S+\.go:\d`,                          // the Go compiler
		`^\{\s*"[^"]+"\s*:\s*\{[^{]*"statementMap"`,               // istanbul
		`^\{\s*"total"\s*:\s*\{\s*"(lines|statements)"`,           // istanbul's summary
		`^\{\s*"meta"\s*:\s*\{[^}]*"branch_coverage"`,             // coverage.py
		`^\{\s*"note"\s*:\s*"[^"]*internal implementation detail`, // coverage.py, beside its pages
		`^\{\s*"[^"]+"\s*:\s*\{\s*"coverage"\s*:\s*\{`,            // SimpleCov
		`^\{\s*"[^"]+\.dll"\s*:\s*\{[^\[]*"Lines"\s*:`,            // coverlet
		`^\{\s*"result"\s*:\s*\[\s*\{\s*"scriptId"`,               // V8
		`^\{\s*"data"\s*:\s*\[\s*\{\s*"(files|totals)"`,           // llvm-cov
		`^\{\s*"gcovr/\w*format_version"`,                         // gcovr
		`^\{\s*"backtraceGraph"`,                                  // ctest --show-only
		`^<[\s\S]*(-//JACOCO//|<sessioninfo |jacoco-resources/|<module [^>]*block_coverage=)`,
		`^<[\s\S]*<title>` +
			`(Coverage (for|report)|Code coverage report|LCOV - |GCC Code Coverage|[^<]*Go Coverage Report)`,
	}, "|"))
)

func hasNoEvidenceName(name string) bool {
	name = strings.ToLower(name)
	return slices.ContainsFunc(noEvidenceNames, func(pattern string) bool {
		ok, _ := path.Match(pattern, name) // the patterns are well-formed
		return ok
	})
}

func hasNoEvidenceStart(head []byte) bool { return noEvidenceStart.Match(head[:min(len(head), 4<<10)]) }
