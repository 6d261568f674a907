package gates

import (
	"fmt"
	"path"

	"github.com/gatehouse-ci/gatehouse/gates/report"
	"github.com/gatehouse-ci/gatehouse/internal/evidence"
	"github.com/gatehouse-ci/gatehouse/internal/textfmt"
)

// partSources lists where a part writes its evidence. The entries of CoverageFrom start at the part's own folder.
func (g Gate) partSources(folder string) []evidence.Source {
	const variable = "GATEHOUSE_RESULTS"
	sources := []evidence.Source{{Pattern: folder, Name: variable}}
	for _, written := range evidence.Sources(evidence.CoverageReports, g.CoverageFrom) {
		src := evidence.Source{Kind: written.Kind, Pattern: path.Join(folder, written.Pattern), Name: path.Join(variable, written.Name)}
		for _, pattern := range written.Excludes {
			src.Excludes = append(src.Excludes, path.Join(folder, pattern))
		}
		sources = append(sources, src)
	}
	return sources
}

// coverageOf joins the coverage of parts or shards.
func coverageOf(results []Result) *report.LineCoverage {
	all := make([]*report.LineCoverage, len(results))
	for i, r := range results {
		all[i] = r.Coverage
	}
	return report.JoinCoverage(all...)
}

// coverageWarnings is for a whole gate, since one part may well run none of the product.
func coverageWarnings(c *report.LineCoverage) []string {
	switch {
	case c == nil || len(c.ByFile) > 0:
		return nil
	case len(c.Unmatched) == 0:
		return []string{"Its coverage reports list no file; check which files the tool is told to measure."}
	}
	return []string{fmt.Sprintf("No path in its coverage reports leads to a file of the repository (%s); have the tool write paths from the root.",
		textfmt.List(c.Unmatched, 2, ", "))}
}
