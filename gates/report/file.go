package report

// Class says what a file turned out to be.
type Class string

// The classes of file.
const (
	Whole     Class = "report"    // a supported format, read to its end
	Findings  Class = "findings"  // a findings file, read to its end
	Coverage  Class = "coverage"  // a coverage report, read to its end
	Malformed Class = "malformed" // a supported format that is cut off, broken or past a limit
	Other     Class = "other"     // anything else
)

// Format names a kind of report. Its value, such as "junit", is the one that run.json holds.
type Format string

// The formats that callers tell apart.
const (
	JaCoCo   Format = "jacoco"  // its paths start at a Java package
	GoCover  Format = "gocover" // its paths are import paths
	NoFormat Format = "none"    // the file is no report, or ends before its format shows
)

// The other formats.
const (
	formatJUnit  Format = "junit"
	formatTRX    Format = "trx"
	formatXUnit  Format = "xunit"
	formatNUnit2 Format = "nunit2"
	formatNUnit3 Format = "nunit3"
	formatAllure Format = "allure"
	formatCTRF   Format = "ctrf"
	formatGoTest Format = "gotest"

	formatTAP        Format = "tap"
	formatJest       Format = "jest-json" // Vitest writes it too
	formatMocha      Format = "mocha-json"
	formatPlaywright Format = "playwright-json"
	formatRSpec      Format = "rspec-json"
	formatDart       Format = "dart-json" // Flutter writes it too
	formatCucumber   Format = "cucumber-json"
	formatTestNG     Format = "testng"
	formatRobot      Format = "robot"
	formatCTest      Format = "ctest-xml"

	formatSARIF      Format = "sarif"
	formatCheckstyle Format = "checkstyle"
	formatText       Format = "text" // the lines that compilers and linters print

	formatLCOV      Format = "lcov"
	formatCobertura Format = "cobertura"
	formatClover    Format = "clover"
)

// HoldsFindings reports whether the format is one of linters and analysers, and not of tests.
func (f Format) HoldsFindings() bool { return f == formatText || formatNamed(f).findings }

// HoldsCoverage reports whether the format says which lines tests ran, and not how the tests ended.
func (f Format) HoldsCoverage() bool { return formatNamed(f).coverage }

// secondary reports whether the format is a runner's own, which it often writes beside a common one for the same run.
func (f Format) secondary() bool { return formatNamed(f).secondary }

// A File is what one file holds.
type File struct {
	Path   string `json:"path"`
	Class  Class  `json:"class"`
	Format Format `json:"format"`
	// Problem says why the file is malformed.
	Problem string `json:"problem,omitempty"`
	// NoEvidence marks a file that is known to say nothing of tests: one of class Other,
	// such as an empty file or a log, or a coverage report, whole or not.
	NoEvidence bool `json:"no_evidence,omitempty"`
	// Cached marks results that the runner replayed from its cache.
	Cached bool `json:"cached,omitempty"`

	Cases []Case `json:"-"`
	// RunErrors are the failures that belong to no case.
	RunErrors []Issue `json:"-"`

	// Findings are those of a findings file that are not suppressed, and Suppressed counts the others.
	Findings   []Finding `json:"-"`
	Suppressed int       `json:"-"`
	// ToolFailure is the tool's own word that its run failed. Such a run is not clean, even without findings.
	ToolFailure string `json:"-"`

	// Coverage is that of a coverage report, whose relative paths may start from any of SourceRoots. No path is masked.
	Coverage    *LineCoverage `json:"-"`
	SourceRoots []string      `json:"-"`
	// ByGroup holds the same files by the innermost of JaCoCo's groups, which are modules. It is nil without groups.
	ByGroup map[string]map[string]Lines `json:"-"`
	// MissedCode has the paths that are listed with no lines, although their counters say that code was missed.
	MissedCode map[string]bool `json:"-"`

	attempt attempt // set for an Allure result
	// maskedIDs holds, by index in Cases, a fingerprint of each ID that masking changed.
	maskedIDs map[int]uint64
}

func otherFile() File { return File{Class: Other, Format: NoFormat} }

func noEvidence() File { return File{Class: Other, Format: NoFormat, NoEvidence: true} }

// malformed returns a malformed file with err as its problem.
// It has no cases, since those before the error prove nothing about the rest.
func malformed(format Format, err error) File {
	return File{Class: Malformed, Format: format, Problem: err.Error()}
}
