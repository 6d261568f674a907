package gates

import (
	"slices"
	"time"

	"github.com/gatehouse-ci/gatehouse/gates/report"
)

// Verdict is what was decided of a gate, of one of its parts, or of a whole run.
type Verdict string

// The verdicts, lowest first. All but Passed are red.
const (
	Passed      Verdict = "passed"
	Failed      Verdict = "failed"
	NotRun      Verdict = "not_run"
	SetupFailed Verdict = "setup_failed"
	Killed      Verdict = "killed"
)

// Above reports whether v outranks w. Every verdict outranks the empty one.
func (v Verdict) Above(w Verdict) bool { return v.rank() > w.rank() }

// Verdicts lists them all, the lowest first.
func Verdicts() []Verdict { return []Verdict{Passed, Failed, NotRun, SetupFailed, Killed} }

func (v Verdict) rank() int { return slices.Index(Verdicts(), v) }

// Reason tells a program why a verdict is red.
type Reason string

// The reasons.
const (
	ReasonNeeds        Reason = "needs"
	ReasonInterrupted  Reason = "interrupted"
	ReasonMissing      Reason = "missing"
	ReasonEngine       Reason = "engine"
	ReasonImage        Reason = "image"
	ReasonNetwork      Reason = "network"
	ReasonService      Reason = "service"
	ReasonStart        Reason = "start"
	ReasonInputs       Reason = "inputs"
	ReasonPrecondition Reason = "precondition"
	ReasonPreamble     Reason = "preamble"
	ReasonDiscovery    Reason = "discovery"
	ReasonTimeout      Reason = "timeout"
	ReasonOutOfMemory  Reason = "out_of_memory"
	ReasonSignal       Reason = "signal"
	ReasonMarker       Reason = "marker"
	ReasonBadReport    Reason = "bad_report"
	ReasonTestsFailed  Reason = "tests_failed"
	ReasonNonzeroExit  Reason = "nonzero_exit"
	ReasonNoResults    Reason = "no_results"
	ReasonNoTests      Reason = "no_tests"
	ReasonTooFewTests  Reason = "too_few_tests"
	ReasonFindings     Reason = "findings"
	ReasonFailFast     Reason = "fail_fast"
	ReasonNoBase       Reason = "no_base"
	ReasonCoverage     Reason = "coverage"
	ReasonNotCompared  Reason = "not_compared"
	ReasonArtifacts    Reason = "artifacts"
	ReasonWeakened     Reason = "weakened"
	ReasonModified     Reason = "modified"
	ReasonOutputs      Reason = "outputs"
	ReasonMutants      Reason = "mutants"
	ReasonSkipped      Reason = "skipped"
)

// Evidence says what a verdict rests on.
type Evidence string

// The kinds of evidence.
const (
	Counted    Evidence = "counted"   // test cases in reports that this run wrote
	Linted     Evidence = "findings"  // a linter's findings, and no test
	Uncounted  Evidence = "uncounted" // files of an unknown format
	NoEvidence Evidence = "none"      // the exit code alone, if there is one
)

// A Ruling is a verdict with what it rests on.
type Ruling struct {
	Verdict Verdict `json:"verdict"`
	Reason  Reason  `json:"reason,omitempty"`
	// Message is one sentence for people: what happened, and what to do.
	Message string `json:"message"`
	// Complete is true if the runner ran to its end and the evidence required of it was read whole.
	Complete bool `json:"complete"`
	// RC is the runner's exit code, or nil if it gave none or had to be stopped.
	RC       *int          `json:"rc"`
	Evidence Evidence      `json:"evidence"`
	Counts   report.Counts `json:"counts"`
	Warnings []string      `json:"warnings"`
	// Attempts is how many times the runner was run. For a split gate, it is the most that a part took.
	Attempts int `json:"attempts,omitempty"`
	// Infrastructure is true of a red that says nothing of the gate:
	// git, the disk or the engine failed, or the run ended.
	Infrastructure bool `json:"-"`
}

// HeldBack reports whether the gate did not start since another was red, and so has nothing of its own to say.
func (r Ruling) HeldBack() bool { return r.Reason == ReasonNeeds || r.Reason == ReasonFailFast }

// Label gives the verdict with its reason, as in "failed (no_tests)".
func (r Ruling) Label() string {
	if r.Reason == "" {
		return string(r.Verdict)
	}
	return string(r.Verdict) + " (" + string(r.Reason) + ")"
}

// Kind says what a row of a record is about.
type Kind string

// The kinds of row.
const (
	KindGate         Kind = "gate"
	KindReleaseNotes Kind = "release_notes"
	KindChange       Kind = "change"
)

// A Result is all that is known of one gate.
type Result struct {
	Name string `json:"name"`
	Kind Kind   `json:"kind,omitempty"`
	// Matrix, MatrixGate and MatrixKeys repeat the gate's [Cell].
	Matrix     map[string]string `json:"matrix,omitempty"`
	MatrixGate string            `json:"matrix_gate,omitempty"`
	MatrixKeys []string          `json:"matrix_keys,omitempty"`
	Ruling
	// Optional is true if the verdict is kept out of the run's.
	Optional bool `json:"optional,omitempty"`
	// Image is the digest or id that ran, and ImageName is what the plan called it.
	// Both are empty for a runner on the host.
	Image     string `json:"image,omitempty"`
	ImageName string `json:"image_name,omitempty"`
	Network   string `json:"network,omitempty"`
	// OnHost is true if the runner ran outside any container: not pinned and not isolated.
	OnHost  bool      `json:"on_host,omitempty"`
	Started time.Time `json:"started,omitzero"`
	Seconds float64   `json:"seconds"`
	// Reused is set if the gate did not run, since an earlier run had passed on the same inputs.
	Reused *Reuse `json:"reused,omitempty"`

	Cases []report.Case `json:"cases"`
	// RunErrors are the failures in the reports that belong to no case.
	RunErrors []report.Issue `json:"run_errors,omitempty"`
	// Findings is set if a findings file was read.
	Findings *Findings `json:"findings,omitempty"`
	// Coverage is nil if no coverage report was read whole.
	Coverage *report.LineCoverage `json:"coverage,omitempty"`
	// LogTail is the end of the log of a red gate that has no failing case to show.
	LogTail string `json:"log_tail,omitempty"`
	// LogErrors are the first errors of a compiler or linter in the log of a red step that no report explains.
	// Each names a file of the repository. They have no say in the verdict.
	LogErrors []report.Issue `json:"log_errors,omitempty"`
	// Log and Artifacts are the names that the [Store] gave to the whole log and to each artifact.
	Log       string   `json:"log,omitempty"`
	Artifacts []string `json:"artifacts,omitempty"`
	Files     []File   `json:"files,omitempty"`
	// Modified is set if the runner changed tracked files, and Patch is the name that the [Store] gave to the diff.
	Modified *Modified `json:"modified,omitempty"`
	Patch    string    `json:"patch,omitempty"`
	// Dirty is true if tracked files changed meanwhile, and that makes no run red.
	Dirty bool `json:"-"`
	// Unread names the reports that the runner wrote, and that only [Gate.Former] would have read.
	Unread []string `json:"unread,omitempty"`
	// Ignored names what lay where reports were sought, and was left alone.
	Ignored []Ignored `json:"ignored,omitempty"`

	// Listed is the frozen list of a split gate's parts. Parts holds those that fell to this run.
	Listed []string `json:"listed,omitempty"`
	Parts  []Part   `json:"parts,omitempty"`
}

// Decides reports whether the result has a say in the run's verdict, and in that of the change.
func (r Result) Decides() bool { return !r.Optional && r.Reason != ReasonSkipped }

// FailsRun reports whether the result makes its run red.
func (r Result) FailsRun() bool { return r.Decides() && r.Verdict != Passed }

// Modified is what a runner did to tracked files. Their paths are from the top of the repository.
type Modified struct {
	// Count is how many files it changed, and Files names up to 1,000.
	Count int      `json:"count"`
	Files []string `json:"files"`
	// Hunks is the start of the patch, for people. MoreHunks counts the rest.
	Hunks     []Hunk `json:"hunks,omitempty"`
	MoreHunks int    `json:"more_hunks,omitempty"`
	// InTree is true if the edits are in the user's own working tree.
	InTree bool `json:"in_tree"`
}

// A Hunk is one edit. From and To are the lines that it replaces, or 0 if it is about the file as a whole.
type Hunk struct {
	File string `json:"file"`
	From int    `json:"from,omitempty"`
	To   int    `json:"to,omitempty"`
	Diff string `json:"diff"`
}

// Findings is what linters reported.
type Findings struct {
	Errors     int `json:"errors"`
	Warnings   int `json:"warnings"`
	Notes      int `json:"notes"`
	Suppressed int `json:"suppressed"`
	// FailOn is the gate's setting, if it has one.
	FailOn FailOn `json:"fail_on,omitempty"`
	// Old counts those of them that the base has too.
	Old int `json:"old,omitempty"`
	// Items lists those that are not suppressed, errors first, up to 10,000. All has every one, and is in no record.
	Items []report.Finding `json:"items"`
	All   []report.Finding `json:"-"`
}

// IsPlainPass reports whether the gate passed whole and at once, so that a later run may rely on it.
func (r Result) IsPlainPass() bool {
	return r.Verdict == Passed && r.Complete && r.Attempts <= 1 && r.Counts.Flaky == 0
}

// A Reuse names the run that a reused result comes from.
type Reuse struct {
	Commit  string    `json:"commit"`
	Started time.Time `json:"started"`
}

// A Part is the result of one part of a split gate.
type Part struct {
	ID string `json:"id"`
	Ruling
	Started time.Time `json:"started,omitzero"`
	Seconds float64   `json:"seconds"`
}

// A File is a harvested file. Its Path is relative to the root.
type File struct {
	Path   string        `json:"path"`
	Class  report.Class  `json:"class"`
	Format report.Format `json:"format"`
	// Copy is its name in the results folder.
	Copy string `json:"copy,omitempty"`
}

// Ignored is a path that was not harvested, and why.
type Ignored struct {
	Path string `json:"path"`
	Why  string `json:"why"`
}

// HasNoParts is true of a split gate whose parts all fell to other shards.
func (r Result) HasNoParts() bool { return len(r.Listed) > 0 && len(r.Parts) == 0 }
