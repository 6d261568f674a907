// Package evidence turns the files that a runner left into one value for the judge.
//
// A file is found fresh, read once, masked, then cut to size, and then placed in the repository.
// Gates, the count command and the report step all read through here.
package evidence

import (
	"cmp"
	"path"
	"strings"

	"github.com/gatehouse-ci/gatehouse/gates/report"
	"github.com/gatehouse-ci/gatehouse/internal/workspace"
)

// Evidence is what some files say. The zero value is that of a runner of which no files were asked.
type Evidence struct {
	report.Tally
	Counts report.Counts
	// Files holds all that were read, and Broken those files and folders that could not be read whole.
	Files, Broken []report.File
	// Counted is true if a test report was read whole.
	Counted bool
	// Unknown names the files of an unknown format, which may be about tests.
	Unknown []string
	// Empty names the files that are named like reports, and hold nothing.
	Empty []string
	// Cached is true if a runner replayed results from its cache.
	Cached bool

	Findings Findings
	// Coverage is nil if no coverage report was read whole.
	Coverage *report.LineCoverage

	Missing []Missing
	Skipped []workspace.Skipped
}

// Findings is what the findings files say together.
type Findings struct {
	// Read is true if there was such a file.
	Read       bool
	Items      []report.Finding
	Suppressed int
	// ToolFailure is the first word of a tool that its own run failed.
	ToolFailure string
	// Aside names the files with errors that have no say, since they lie among test reports.
	Aside []string
}

// Missing is a source that had to yield evidence and did not.
type Missing struct {
	Source string
	Kind   Kind
	// Skipped says what lay there instead.
	Skipped []string
}

// Of puts files together. reruns is as for [report.Combine].
func Of(files []report.File, reruns bool) Evidence {
	e := Evidence{Tally: report.Combine(files, reruns), Files: files, Coverage: joinCoverage(files)}
	e.Counts = report.Count(e.Cases)
	counted := map[string]bool{}
	for _, f := range files {
		e.Cached = e.Cached || f.Cached
		switch f.Class {
		case report.Malformed:
			e.Broken = append(e.Broken, f)
		case report.Whole:
			e.Counted, counted[f.Path] = true, true
		case report.Findings:
			e.Findings.add(f)
		}
	}
	for _, f := range files {
		if f.Class == report.Other && !f.NoEvidence && !counted[surefireReportOf(f.Path)] {
			e.Unknown = append(e.Unknown, f.Path)
		}
	}
	return e
}

// AddFindings adds what some files of findings say, which may be broken.
func (e *Evidence) AddFindings(files []report.File) {
	for _, f := range files {
		if f.Class == report.Malformed {
			e.Broken = append(e.Broken, f)
		} else {
			e.Findings.add(f)
		}
	}
}

func (all *Findings) add(f report.File) {
	all.Read, all.Items, all.Suppressed = true, append(all.Items, f.Findings...), all.Suppressed+f.Suppressed
	all.ToolFailure = cmp.Or(all.ToolFailure, f.ToolFailure)
}

// surefireReportOf returns the report that a text file repeats, if Maven's Surefire wrote both.
func surefireReportOf(name string) string {
	dir, file := path.Split(name)
	class, ok := strings.CutSuffix(file, ".txt")
	if !ok {
		return ""
	}
	return dir + "TEST-" + strings.TrimSuffix(class, "-output") + ".xml"
}
