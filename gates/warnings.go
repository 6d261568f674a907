package gates

import (
	"fmt"

	"github.com/gatehouse-ci/gatehouse/internal/textfmt"
)

// warningsOnPass lists what a reader should know before trusting a pass.
func warningsOnPass(g rules, a attempt) []string {
	var list []string
	warn := func(applies bool, text string) {
		if applies {
			list = append(list, text)
		}
	}
	e, o := a.found, a.outcome
	warn(!e.Counted && len(e.Unknown) > 0, "The files are of no format that gatehouse can count, so it is unknown whether any test ran; "+
		"have the runner write JUnit XML, and set min_tests to insist on it.")
	warn(e.Counted && len(e.Unknown) > 0, fmt.Sprintf("Not counted, since the format is unknown: %s. If there are tests in there, "+
		"their failures are not seen; if not, leave the files out with a ! entry.", textfmt.List(e.Unknown, 3, ", ")))
	warn(!g.part && e.Counts.Total > 0 && e.Counts.Skipped == e.Counts.Total, "Every test was skipped; set min_tests to make that red.")
	warn(a.attempts > 1, fmt.Sprintf("It passed only on attempt %d, so something in it is flaky; the log has the earlier attempts.", a.attempts))
	warn(e.Cached, "Some results are marked (cached), so those tests did not run this time; pass -count=1 to go test.")
	warn(len(e.Empty) > 0, fmt.Sprintf("Nothing was written into %s, so tests may be missing from the count.", textfmt.List(e.Empty, 3, ", ")))
	warn(a.wiped, "The runner deleted the reports folder, as git clean does, so it could write no setup marker "+
		"and earlier gates' files are gone; have it spare that folder.")
	warn(o.OutOfMemory, "A process in the container ran out of memory, though the runner exited 0.")
	warn(o.DeadService != "", fmt.Sprintf("The service %s died, though the runner exited 0.", o.DeadService))
	if !g.part && !g.filesOnly {
		list = append(list, coverageWarnings(e.Coverage)...)
	}
	return list
}
