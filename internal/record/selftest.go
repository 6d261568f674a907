package record

import (
	"cmp"
	"encoding/json"
	"slices"
	"time"

	"github.com/gatehouse-ci/gatehouse/internal/version"
)

// SelfTestsName is the name of a [SelfTests] in the reports folder.
const SelfTestsName = "selftest.json"

// An Outcome is the verdict on a self-test, or on all of them.
type Outcome string

// The outcomes, lowest first.
const (
	Passed    Outcome = "passed"    // every expectation held
	Failed    Outcome = "failed"    // one did not
	Error     Outcome = "error"     // it could not be tried
	Cancelled Outcome = "cancelled" // the call was interrupted first
)

// State is how far a self-test has got.
type State string

// The states.
const (
	Pending   State = "pending"
	Running   State = "running"
	Completed State = "completed"
	Abandoned State = "cancelled"
)

// SelfTests describes one call of selftest. Verdict and ExitCode are nil until the call has ended.
type SelfTests struct {
	Schema   int      `json:"schema"`
	Verdict  *Outcome `json:"verdict"`
	Complete bool     `json:"complete"`
	ExitCode *int     `json:"exit_code"`

	ID       string    `json:"id"`
	Version  string    `json:"version"`
	Started  time.Time `json:"started"`
	Seconds  float64   `json:"seconds"`
	Commit   string    `json:"commit"`
	Manifest string    `json:"manifest_sha256"`
	Lock     string    `json:"lock_sha256,omitempty"`
	// File is the manifest, from the top of the repository. Every line in the record is one of its lines.
	File string `json:"file"`
	// Sources holds the SHA-256 of each file that was read as a src.
	Sources map[string]string `json:"sources"`

	Issues []Issue     `json:"issues"`
	Cases  []*SelfTest `json:"cases"`
	// NeverRed names the gates that no case has shown red, and RequireRed says whether that fails the call.
	NeverRed   []string `json:"never_red"`
	RequireRed bool     `json:"require_red"`
}

// A SelfTest is the account of one self-test.
type SelfTest struct {
	ID      string   `json:"id"`
	Line    int      `json:"line"`
	State   State    `json:"state"`
	Verdict *Outcome `json:"verdict"`
	Message string   `json:"message,omitempty"`
	Seconds float64  `json:"seconds"`
	// Product is a digest of the copy as the gates found it.
	Product string `json:"product_sha256,omitempty"`
	// Mocked names the steps that a mock stood in for, and ShownRed the gates that went red with none, as expected.
	Mocked     []string    `json:"mocked"`
	ShownRed   []string    `json:"shown_red"`
	Assertions []Assertion `json:"assertions"`
	Run        *Record     `json:"run"`
}

// An Assertion is one comparison, of a field of a gate's record or of a file.
type Assertion struct {
	Step       string `json:"step"`
	Property   string `json:"property,omitempty"`
	File       string `json:"file,omitempty"`
	Comparison string `json:"comparison"`
	Values     string `json:"values,omitempty"`
	Line       int    `json:"line"`
	Passed     bool   `json:"passed"`
	// Message says how it failed.
	Message string `json:"message,omitempty"`

	// Actual is left out if there was no such field or file.
	Expected json.RawMessage `json:"expected"`
	Actual   json.RawMessage `json:"actual,omitempty"`
	Diff     string          `json:"diff,omitempty"`
	// Cut is true if the three above do not hold everything. The two files, in the reports folder, then do.
	Cut          bool   `json:"cut,omitempty"`
	ExpectedFile string `json:"expected_file,omitempty"`
	ActualFile   string `json:"actual_file,omitempty"`
}

// NewSelfTests begins the record of a call of selftest.
func NewSelfTests(id string) *SelfTests {
	return &SelfTests{
		Schema: Schema, ID: cmp.Or(id, NewID()), Version: version.String(), Started: time.Now(),
		Sources: map[string]string{}, Issues: []Issue{}, Cases: []*SelfTest{}, NeverRed: []string{},
	}
}

// End gives a self-test its verdict.
func (t *SelfTest) End(verdict Outcome, message string) {
	t.State, t.Verdict, t.Message = Completed, &verdict, message
	if verdict == Cancelled {
		t.State = Abandoned
	}
}

// Misses returns the assertions that did not hold.
func (t *SelfTest) Misses() []Assertion {
	return slices.DeleteFunc(slices.Clone(t.Assertions), func(a Assertion) bool { return a.Passed })
}

// Count returns how many self-tests have a verdict.
func (s *SelfTests) Count(verdict Outcome) (n int) {
	for _, t := range s.Cases {
		if t.Verdict != nil && *t.Verdict == verdict {
			n++
		}
	}
	return n
}

// Conclude gives the verdict on the whole call, for a manifest with these gates.
// It may be called again when an issue is added.
func (s *SelfTests) Conclude(declared []string) {
	s.NeverRed = slices.DeleteFunc(append([]string{}, declared...), func(gate string) bool {
		return slices.ContainsFunc(s.Cases, func(t *SelfTest) bool { return slices.Contains(t.ShownRed, gate) })
	})
	s.Complete = len(s.Cases) > 0 && s.Count(Passed)+s.Count(Failed) == len(s.Cases)
	verdict, code := Passed, ExitPassed
	switch {
	case s.Count(Cancelled) > 0:
		verdict, code = Cancelled, ExitInterrupted
	case len(s.Cases) == 0 && len(s.Issues) == 0:
		verdict, code = Error, ExitNothing
	case !s.Complete || len(s.Issues) > 0:
		verdict, code = Error, ExitRed
	case s.Count(Failed) > 0 || s.RequireRed && len(s.NeverRed) > 0:
		verdict, code = Failed, ExitRed
	}
	s.Verdict, s.ExitCode, s.Seconds = &verdict, &code, SecondsSince(s.Started)
}
