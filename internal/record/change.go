package record

import "github.com/gatehouse-ci/gatehouse/gates/report"

// ChangeRow is the name of the row that judges the change.
const ChangeRow = "change"

// A Change is what is known of the working tree against its base.
type Change struct {
	Base string `json:"base"`
	// Files is how many files differ from the base.
	Files int `json:"files"`
	ChangedCoverage

	// Weakened lists all that the guard found, whether or not Accepted excuses it.
	Weakened []Weakening  `json:"weakened"`
	Accepted []Acceptance `json:"accepted,omitempty"`
	// Moved and Renamed list the tests that are gone from where they were, and were found again.
	Moved   []Move `json:"moved,omitempty"`
	Renamed []Move `json:"renamed,omitempty"`

	// Mutants is set if the manifest asks for them, and the gates passed.
	Mutants *Mutants `json:"mutants,omitempty"`

	// Review lists what is not red, and should be seen.
	Review []ReviewItem `json:"review"`

	// Pending is true for a run of some gates, which leaves the verdict to a merge. The rest is for that merge.
	Pending   bool        `json:"pending,omitempty"`
	BaseTests []GateTests `json:"base_tests,omitempty"`
	Trials    []Trial     `json:"trials,omitempty"`
	MutantRun *MutantRun  `json:"mutant_run,omitempty"`
}

// A Trial is what came of running one gate on the new code, with the base's tests or with its settings.
type Trial struct {
	Gate     string       `json:"gate"`
	Weakened []Weakening  `json:"weakened,omitempty"`
	Review   []ReviewItem `json:"review,omitempty"`
	// Coverage is what the gate measures under the base's settings.
	Coverage *report.LineCoverage `json:"coverage,omitempty"`
	// Failure says how git, the disk or the engine kept the trial from its end.
	Failure string `json:"failure,omitempty"`
}

// ReviewKind sorts the items for review.
type ReviewKind string

// The kinds of item for review.
const (
	Behaviour       ReviewKind = "behaviour"
	Suppression     ReviewKind = "suppression"
	ExpectedFailure ReviewKind = "expected_failure"
	NotMeasured     ReviewKind = "not_measured"
	NotCompared     ReviewKind = "not_compared"
)

// A ReviewItem is something about a change that decides nothing. It has a file and a line, a gate, or both.
type ReviewItem struct {
	Kind    ReviewKind `json:"kind"`
	Message string     `json:"message"`
	File    string     `json:"file,omitempty"`
	Line    int        `json:"line,omitempty"`
	Gate    string     `json:"gate,omitempty"`
	ID      string     `json:"id,omitempty"`
}

// WeakeningKind sorts weakenings for programs.
type WeakeningKind string

// The kinds of weakening.
const (
	TestVanished    WeakeningKind = "vanished"
	TestSkipped     WeakeningKind = "skipped"
	ManifestRelaxed WeakeningKind = "manifest"
	Unchecked       WeakeningKind = "unchecked"
	SettingsRelaxed WeakeningKind = "settings"
)

// A Weakening is one way in which a change checks less than its base did.
type Weakening struct {
	Kind WeakeningKind `json:"kind"`
	// Gate is empty for a setting of the whole manifest, and ID for all but a test.
	Gate    string `json:"gate,omitempty"`
	ID      string `json:"id,omitempty"`
	Message string `json:"message"`
	// File and Line are the code that is checked less. TestFile and TestLine are where the base's test fails.
	File     string `json:"file,omitempty"`
	Line     int    `json:"line,omitempty"`
	TestFile string `json:"test_file,omitempty"`
	TestLine int    `json:"test_line,omitempty"`
}

// An Acceptance is a Weakens-Gates line in a commit message.
type Acceptance struct {
	Commit string `json:"commit"`
	Reason string `json:"reason"`
}

// A Move is a test of the base, and what it is now.
type Move struct {
	From Test `json:"from"`
	To   Test `json:"to"`
}

// GateTests holds the ids of one gate's tests.
type GateTests struct {
	Gate    string   `json:"gate"`
	Ran     []string `json:"ran"`
	Skipped []string `json:"skipped,omitempty"`
	// Failed repeats those of Ran that failed, or were flaky.
	Failed []string `json:"failed,omitempty"`
	// Unknown says why the gate gave no counts, if it gave none.
	Unknown string `json:"unknown,omitempty"`
	// Infrastructure is true if the cause is none of the base's: git, the disk, the engine or a missing job.
	Infrastructure bool `json:"infrastructure,omitempty"`
}
