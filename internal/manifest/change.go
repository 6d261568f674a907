package manifest

// Change says how to judge a change against its base.
type Change struct {
	// Code and Tests are written as a gate's ResultsFrom is.
	Code, Tests []string
	// MinCoverage is a percentage, or nil if none is asked for.
	MinCoverage *float64
	AllowMissed int
	Guard       bool
}
