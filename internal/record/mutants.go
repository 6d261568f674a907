package record

// MutantOutcome says what came of a mutant.
type MutantOutcome string

// The outcomes. Unreached is that of tests which never run the mutant's file. If no others do, it counts as NotTried.
const (
	Unreached MutantOutcome = "unreached"
	Survived  MutantOutcome = "survived"
	NotBuilt  MutantOutcome = "not_built"
	TimedOut  MutantOutcome = "timed_out"
	NotTried  MutantOutcome = "not_tried"
	Killed    MutantOutcome = "killed"
)

var mutantRanks = map[MutantOutcome]int{Unreached: 1, Survived: 2, NotBuilt: 3, TimedOut: 4, NotTried: 5, Killed: 6}

// With returns the outcome of a mutant in two gates or jobs together: killed by either, and survived only in both.
// The empty outcome is that of one which had no need to try it.
func (o MutantOutcome) With(other MutantOutcome) MutantOutcome {
	if mutantRanks[other] > mutantRanks[o] {
		return other
	}
	return o
}

// A Mutant is a small wrong edit to a changed line. From and To are that line, without its indentation.
type Mutant struct {
	File string `json:"file"`
	Line int    `json:"line"`
	From string `json:"from"`
	To   string `json:"to"`
	// Outcome is set in a [MutantRun].
	Outcome MutantOutcome `json:"outcome,omitempty"`
}

// Mutants counts the mutants of a change by their outcomes.
type Mutants struct {
	Total     int      `json:"total"`
	Killed    int      `json:"killed"`
	Survived  int      `json:"survived"`
	TimedOut  int      `json:"timed_out"`
	NotBuilt  int      `json:"not_built"`
	NotTried  int      `json:"not_tried"`
	Survivors []Mutant `json:"survivors"`
}

// A MutantRun is what one job found of the mutants that its gates were to try.
type MutantRun struct {
	Mutants []Mutant `json:"mutants"`
	// OutOfTime is set if the time in change.mutate ran out.
	OutOfTime bool `json:"out_of_time,omitempty"`
	// Review says what a gate could not try, and Failure what else cut the job short.
	Review  []ReviewItem `json:"review,omitempty"`
	Failure string       `json:"failure,omitempty"`
}
