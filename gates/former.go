package gates

import (
	"slices"

	"github.com/gatehouse-ci/gatehouse/gates/report"
	"github.com/gatehouse-ci/gatehouse/internal/evidence"
)

// unread names the reports that an attempt wrote where the gate used to look, and that have no say in it now.
func unread(t task, a attempt) (names []string) {
	if len(t.former) == 0 {
		return nil
	}
	read := map[string]bool{}
	for _, f := range a.Found.Files {
		read[f.Path] = f.Class != report.Other && !slices.Contains(a.Found.Findings.Aside, f.Path)
	}
	former := t.reader.Collect(evidence.Harvest{Sources: t.former, Before: t.before, From: a.Outcome.origin()})
	for _, f := range former.Files {
		if f.Class != report.Other && !read[f.Path] && !slices.Contains(former.Findings.Aside, f.Path) {
			names = append(names, f.Path)
		}
	}
	return names
}
