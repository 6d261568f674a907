package report

import (
	"slices"
	"strings"
)

// A LineState says whether tests ran a line.
type LineState byte

// The states. Where reports differ about a line, the highest holds.
const (
	LineUnmeasured LineState = '-' // nothing to run, such as a comment
	LineMissed     LineState = '0'
	LineCovered    LineState = '1'
)

// Lines holds a [LineState] for each line of a source file, up to the last that is measurable.
type Lines string

// At returns the state of a line. The first is 1.
func (l Lines) At(line int) LineState {
	if line < 1 || line > len(l) {
		return LineUnmeasured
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

// listsSame reports whether two reports list the same lines.
func (l Lines) listsSame(other Lines) bool {
	if len(l) != len(other) {
		return false
	}
	for i := range len(l) {
		if (LineState(l[i]) == LineUnmeasured) != (LineState(other[i]) == LineUnmeasured) {
			return false
		}
	}
	return true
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
	// ByReport keeps apart what reports say of a file where they do not list the same lines of it.
	ByReport map[string][]Lines `json:"by_report,omitempty"`

	// Unmatched and Extensions are set by a caller that has the repository. Unmatched holds the first
	// paths that lead to none of its files, or to several. Extensions are the kinds of file that were measured.
	Unmatched  []string `json:"unmatched,omitempty"`
	Extensions []string `json:"extensions,omitempty"`
}

// Reports returns what the reports say of a file. Those that list the same lines are joined.
func (c *LineCoverage) Reports(file string) []Lines {
	if lines := c.ByFile[file]; lines != "" && c.ByReport[file] == nil {
		return []Lines{lines}
	}
	return c.ByReport[file]
}

// maxApart is how many reports of one file are kept apart. Any more are joined to the last.
const maxApart = 16

// add joins what another's reports say of a file.
func (c *LineCoverage) add(file string, other *LineCoverage) {
	reports := c.Reports(file)
	for _, lines := range other.Reports(file) {
		i := slices.IndexFunc(reports, lines.listsSame)
		if i < 0 && len(reports) < maxApart {
			reports = append(reports, "")
		}
		if i < 0 {
			i = len(reports) - 1
		}
		reports[i] = reports[i].join(lines)
	}
	c.ByFile[file] = c.ByFile[file].join(other.ByFile[file])
	if len(reports) < 2 {
		return
	}
	if c.ByReport == nil {
		c.ByReport = map[string][]Lines{}
	}
	slices.Sort(reports) // the order of joining must not show
	c.ByReport[file] = reports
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
		for file := range c.ByFile {
			joined.add(file, c)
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
