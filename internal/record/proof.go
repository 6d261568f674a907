package record

// ProofName is the file, in the reports folder, that holds a [Proof].
const ProofName = "prove.json"

// A Proof says whether the tests of a change would have caught the bug that it fixes.
type Proof struct {
	Schema  int          `json:"schema"`
	Base    string       `json:"base"`
	Outcome ProofOutcome `json:"outcome"`
	Message string       `json:"message"`
	// Tests lists those that pass now, and fail on the old code.
	Tests []Test `json:"tests"`
}

// A ProofOutcome is the answer of prove.
type ProofOutcome string

// The outcomes.
const (
	NothingToProve ProofOutcome = "nothing"
	RedNow         ProofOutcome = "red"
	Proved         ProofOutcome = "proved"
	Inconclusive   ProofOutcome = "inconclusive"
	Unproved       ProofOutcome = "unproved"
)

// ExitCode returns the exit code for an outcome.
func (o ProofOutcome) ExitCode() int {
	switch o {
	case Proved:
		return ExitPassed
	case NothingToProve, Inconclusive:
		return ExitNothing
	}
	return ExitRed
}
