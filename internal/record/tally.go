package record

import (
	"fmt"
	"strings"

	"github.com/gatehouse-ci/gatehouse/gates/report"
)

// Tally returns counts as in "3 passed, 1 failed", without those that are zero.
func Tally(n report.Counts) string {
	if n.Total == 0 {
		return "no tests"
	}
	var parts []string
	for _, part := range []struct {
		n    int
		word string
	}{
		{n.Passed, "passed"},
		{n.Failed, "failed"},
		{n.Errored, "errored"},
		{n.Skipped, "skipped"},
		{n.Flaky, "flaky"},
	} {
		if part.n > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", part.n, part.word))
		}
	}
	return strings.Join(parts, ", ")
}

// ChangeLeftOut reports whether the manifest judges the change, and this run of some gates did not.
func (r *Record) ChangeLeftOut() bool { return r.Change != nil && r.Change.Pending }
