package change

import (
	"bytes"
	"cmp"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/gatehouse-ci/gatehouse/gates"
	"github.com/gatehouse-ci/gatehouse/gates/report"
	"github.com/gatehouse-ci/gatehouse/internal/record"
	"github.com/gatehouse-ci/gatehouse/internal/source"
	"github.com/gatehouse-ci/gatehouse/internal/textfmt"
)

// A coverageCheck asks whether tests ran the changed lines of the product.
type coverageCheck struct {
	scope Scope
	// min is min_coverage. Without it, coverage is only shown.
	min         *float64
	allowMissed int
	// tree holds the repository's files, and mask hides the secrets in them.
	tree fs.FS
	mask func(string) string
	// outlines is as in [Change]. A file without one is judged by its lines alone.
	outlines map[string]*outline
}

// judge gives the verdict on what measure found.
func (c coverageCheck) judge(changed record.ChangedCoverage, measured *report.LineCoverage) gates.Ruling {
	o := gates.Ruling{Verdict: gates.Passed}
	message, enough := c.judgeLines(changed)
	unknown := c.unknown(changed, measured)
	if unknown != "" && changed.Lines == 0 { // "no measurable lines changed" would claim too much
		message = "The coverage of the change is unknown."
	}
	switch {
	case unknown == "":
	case c.min == nil:
		o.Warnings = []string{unknown}
	default:
		message, enough = message+" "+unknown, false
	}
	if o.Message = message; !enough {
		o.Verdict, o.Reason = gates.Failed, gates.ReasonCoverage
	}
	return o
}

// measure compares the changed files with what the gates measured.
// It also returns, for review, the changed code that no report speaks of and that is not red for it.
func (c coverageCheck) measure(
	changed []File, measured *report.LineCoverage,
) (result record.ChangedCoverage, review []record.ReviewItem) {
	result = record.ChangedCoverage{Missed: []record.LineRange{}, Unmeasured: []string{}}
	var files []measuredFile
	for _, f := range changed {
		o := c.outlines[f.Path]
		states, listed := measured.ByFile[f.Path]
		unlisted := f.Lines
		if o != nil {
			f.Lines, states = o.edits, o.statesOf(measured.Reports(f.Path))
			unlisted = o.unlisted(states)
		}
		switch {
		case f.Deleted || len(f.Lines) == 0 || !c.scope.IsCode(f.Path):
			continue
		case listed && o != nil && len(unlisted) > 0:
			review = append(review, notMeasured(f.Path, unlisted, "The coverage reports leave out"))
		case listed || !c.changesCode(f.Path):
		case measuresKindOf(measured, f.Path):
			result.Unmeasured = append(result.Unmeasured, f.Path)
		case source.FamilyOf(f.Path) != "" && len(unlisted) > 0:
			review = append(review, notMeasured(f.Path, unlisted, "No coverage report measures the language of"))
		}
		if m := measureFile(f, states); m.lines > 0 {
			result.Lines += m.lines
			result.Covered += m.covered
			result.Missed = append(result.Missed, m.missed...)
			files = append(files, m)
		}
	}
	slices.SortStableFunc(files, func(a, b measuredFile) int {
		return cmp.Compare(b.lines-b.covered, a.lines-a.covered) // the most missed lines first
	})
	result.Sources = c.sources(files)
	return result, review
}

// measuresKindOf reports whether the reports measure files with the same extension, or of the same family of languages.
func measuresKindOf(measured *report.LineCoverage, file string) bool {
	family := source.FamilyOf(file)
	return slices.ContainsFunc(measured.Extensions, func(extension string) bool {
		return extension == path.Ext(file) || family != "" && family == source.FamilyOf("file"+extension)
	})
}

// notMeasured words an item for review. Its message goes on with the lines.
func notMeasured(file string, lines []Range, message string) record.ReviewItem {
	numbers, noun := make([]string, len(lines)), "lines"
	for i, r := range lines {
		numbers[i] = record.LineRange{From: r.From, To: r.To}.Numbers()
	}
	if lines[0].From == lines[len(lines)-1].To {
		noun = "line"
	}
	return record.ReviewItem{
		Kind: record.NotMeasured, File: file, Line: lines[0].From,
		Message: fmt.Sprintf("%s the changed %s %s.", message, noun, textfmt.List(numbers, 10, ", ")),
	}
}

// A measuredFile is a changed file with the states of all its lines, and the counts of those that changed.
type measuredFile struct {
	File
	states         report.Lines
	lines, covered int
	missed, spans  []record.LineRange
}

func measureFile(f File, states report.Lines) measuredFile {
	m := measuredFile{File: f, states: states}
	for _, r := range f.Lines {
		inSpan := false
		for line := r.From; line <= r.To; line++ {
			switch states.At(line) {
			case report.LineCovered:
				m.lines, m.covered, inSpan = m.lines+1, m.covered+1, false
			case report.LineMissed:
				follows := inSpan && states.At(line-1) == report.LineMissed
				m.missed, m.spans = addLine(m.missed, f.Path, line, follows), addLine(m.spans, f.Path, line, inSpan)
				m.lines, inSpan = m.lines+1, true
			}
		}
	}
	return m
}

// addLine extends the last range to a line, or starts a new one there.
func addLine(ranges []record.LineRange, file string, line int, extend bool) []record.LineRange {
	if !extend {
		return append(ranges, record.LineRange{File: file, From: line, To: line})
	}
	ranges[len(ranges)-1].To = line
	return ranges
}

// changesCode is false for a changed file that no tool would list, or in which no code was edited.
func (c coverageCheck) changesCode(file string) bool {
	if o := c.outlines[file]; o != nil {
		return !o.onlyDeclarations && o.editsCode()
	}
	info, err := fs.Lstat(c.tree, file)
	if strings.HasSuffix(file, "_test.go") || err == nil && !info.Mode().IsRegular() {
		return false
	}
	text, ok := readSource(c.tree, file)
	return !ok || len(bytes.TrimSpace(text)) > 0
}

func (c coverageCheck) judgeLines(r record.ChangedCoverage) (message string, enough bool) {
	if r.Lines == 0 {
		return "No measurable lines changed.", true
	}
	ran := "Tests ran " + textfmt.Proportion(r.Covered, r.Lines, "changed line")
	switch {
	case c.min == nil || float64(100*r.Covered)/float64(r.Lines) >= *c.min:
		return ran + ".", true
	case r.Lines-r.Covered <= c.allowMissed:
		return fmt.Sprintf("%s, which passes since allow_missed is %d.", ran, c.allowMissed), true
	}
	var missed []string
	for _, span := range r.Spans() {
		missed = append(missed, span.String())
	}
	toRun := textfmt.List(missed, 3, ", ")
	return fmt.Sprintf("%s, and min_coverage is %v; add tests that run %s.", ran, *c.min, toRun), false
}

// unknown says what the reports leave out, or is "" if they account for the whole change.
func (c coverageCheck) unknown(changed record.ChangedCoverage, measured *report.LineCoverage) string {
	switch {
	case len(measured.ByFile)+len(measured.Unmatched) == 0:
		return "The coverage reports list no line; check which files the tool is told to measure."
	case len(measured.ByFile) == 0:
		return fmt.Sprintf("No path in the coverage reports leads to a file of the repository (%s); "+
			"have the tool write paths from the root.", textfmt.List(measured.Unmatched, 2, ", "))
	case len(changed.Unmeasured) > 0:
		return c.unmeasured(changed.Unmeasured, measured)
	}
	return ""
}

func (c coverageCheck) unmeasured(files []string, measured *report.LineCoverage) string {
	entries := make([]string, len(files))
	for i, file := range files {
		local, _ := c.scope.Local(file)
		entries[i] = `"!` + local + `"`
	}
	text := fmt.Sprintf("No coverage report lists %s; measure what changed, or leave it out with %s in change.code.",
		textfmt.List(files, 3, ", "), textfmt.List(entries, 3, ", "))
	for _, spelled := range measured.Unmatched {
		name := path.Base(strings.ReplaceAll(spelled, `\`, "/"))
		if slices.ContainsFunc(files, func(file string) bool { return path.Base(file) == name }) {
			return text + " A report has the path " + spelled + ", which fits no file of the repository, or several."
		}
	}
	return text
}
