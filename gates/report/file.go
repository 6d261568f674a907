package report

// Class says what a file turned out to be.
type Class string

// The classes of file.
const (
	Whole     Class = "report"    // a supported format, read to its end
	Malformed Class = "malformed" // a supported format that is cut off, broken or past a limit
	Other     Class = "other"     // anything else
)

// Format names a kind of report.
type Format string

// The formats.
const (
	JUnit    Format = "junit"
	TRX      Format = "trx"
	XUnit    Format = "xunit"
	NUnit2   Format = "nunit2"
	NUnit3   Format = "nunit3"
	Allure   Format = "allure"
	CTRF     Format = "ctrf"
	GoTest   Format = "gotest"
	NoFormat Format = "none" // the file is no report, or ends before its format shows
)

// A File is what one file holds.
type File struct {
	Path   string `json:"path"`
	Class  Class  `json:"class"`
	Format Format `json:"format"`
	// Problem says why the file is malformed.
	Problem string `json:"problem,omitempty"`
	// NoEvidence marks a file of class Other that is known to say nothing of tests,
	// such as an empty file, a log or a coverage report.
	NoEvidence bool `json:"no_evidence,omitempty"`
	// Cached marks results that the runner replayed from its cache.
	Cached bool `json:"cached,omitempty"`

	Cases []Case `json:"-"`
	// RunErrors are the failures that belong to no case.
	RunErrors []Issue `json:"-"`

	attempt attempt // set for an Allure result
	// maskedIDs holds, by index in Cases, a fingerprint of each ID that masking changed.
	maskedIDs map[int]uint64
}

func other() File { return File{Class: Other, Format: NoFormat} }

func noEvidence() File { return File{Class: Other, Format: NoFormat, NoEvidence: true} }

// malformed holds no cases, since those before a break prove nothing about the rest.
func malformed(format Format, err error) File {
	return File{Class: Malformed, Format: format, Problem: err.Error()}
}
