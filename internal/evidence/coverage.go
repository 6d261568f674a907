package evidence

import "github.com/gatehouse-ci/gatehouse/gates/report"

// settleCoverage matches the paths of the coverage reports that were asked for to the repository's.
// Those that only lay among test reports are kept like a log: whole or broken, they say nothing.
func (c *collection) settleCoverage() {
	for i, f := range c.files {
		c.files[i].Coverage = c.Index.Coverage(f, c.From)
	}
	for _, m := range c.unasked {
		if c.firstTime(m) {
			silent := report.File{Path: m.Name, Class: report.Other, Format: report.NoFormat, NoEvidence: true}
			c.files = append(c.files, silent)
		}
	}
}

func joinCoverage(files []report.File) *report.LineCoverage {
	all := make([]*report.LineCoverage, len(files))
	for i, f := range files {
		all[i] = f.Coverage
	}
	return report.JoinCoverage(all...)
}
