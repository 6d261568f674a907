package report

import (
	"slices"
	"strings"
)

// A LineState says whether tests ran a line.
type LineState byte

// The states. Where reports differ about a line, the highest holds.
const (
	lineUnmeasured LineState = '-' // nothing to run, such as a comment
	LineMissed     LineState = '0'
	LineCovered    LineState = '1'
)

// Lines holds a [LineState] for each line of a source file, up to the last that is measurable.
type Lines string

// At returns the state of a line. The first is 1.
func (l Lines) At(line int) LineState {
	if line < 1 || line > len(l) {
		return lineUnmeasured
	}
	return LineState(l[line-1])
}

func (l Lines) count(state LineState) int { return strings.Count(string(l), string(rune(state))) }

func (l Lines) join(other Lines) Lines {
	if len(l) < len(other) {
		l, other = other, l
	}
	if other == "" || other == l {
		return l
	}
	joined := []byte(l)
	for i := range len(other) {
		joined[i] = max(joined[i], other[i])
	}
	return Lines(joined)
}

// LineCoverage says which lines of which source files tests ran. It comes back whole from its JSON.
type LineCoverage struct {
	// Files counts the source files with a measurable line, Lines those lines, and Covered the ones that ran.
	Files   int `json:"files"`
	Lines   int `json:"lines"`
	Covered int `json:"covered"`
	// ByFile has every file that is listed, even without a measurable line. [Read] gives the paths as
	// the report spells them. In a gate's result they are from the top of the repository.
	ByFile map[string]Lines `json:"by_file,omitempty"`

	// Unmatched and Extensions are set by a caller that has the repository. Unmatched holds the first
	// paths that lead to none of its files, or to several. Extensions are the kinds of file that were measured.
	Unmatched  []string `json:"unmatched,omitempty"`
	Extensions []string `json:"extensions,omitempty"`
}

// maxUnmatched is how many unmatched paths are kept.
const maxUnmatched = 20

// JoinCoverage puts coverage together and counts it: a line is covered if it is in any. It changes
// none of its arguments and passes over nil. If there is nothing else, it returns nil.
func JoinCoverage(all ...*LineCoverage) *LineCoverage {
	var joined *LineCoverage
	for _, c := range all {
		if c == nil {
			continue
		}
		if joined == nil {
			joined = &LineCoverage{ByFile: make(map[string]Lines, len(c.ByFile))}
		}
		for file, lines := range c.ByFile {
			joined.ByFile[file] = joined.ByFile[file].join(lines)
		}
		joined.Unmatched = append(joined.Unmatched, c.Unmatched...)
		joined.Extensions = append(joined.Extensions, c.Extensions...)
	}
	if joined == nil {
		return nil
	}
	joined.Unmatched, joined.Extensions = sortedSet(joined.Unmatched), sortedSet(joined.Extensions)
	joined.Unmatched = slices.Clone(joined.Unmatched[:min(len(joined.Unmatched), maxUnmatched)])
	joined.count()
	return joined
}

func sortedSet(list []string) []string {
	slices.Sort(list)
	return slices.Compact(list)
}

func (c *LineCoverage) count() {
	for _, lines := range c.ByFile {
		covered := lines.count(LineCovered)
		if measurable := covered + lines.count(LineMissed); measurable > 0 {
			c.Files, c.Lines, c.Covered = c.Files+1, c.Lines+measurable, c.Covered+covered
		}
	}
}
