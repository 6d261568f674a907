package evidence

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/gatehouse-ci/gatehouse/gates/report"
	"github.com/gatehouse-ci/gatehouse/internal/evidence/locate"
	"github.com/gatehouse-ci/gatehouse/internal/workspace"
)

// mostSkipped bounds the skipped paths that are named.
const mostSkipped = 100

// Kind says what a source is searched for.
type Kind int

// The kinds of source.
const (
	TestReports Kind = iota
	FindingsFiles
	CoverageReports
)

// String is what messages call one file of the kind.
func (k Kind) String() string {
	return [...]string{
		TestReports: "report", FindingsFiles: "SARIF or Checkstyle file", CoverageReports: "coverage report",
	}[k]
}

// takes reports whether a file that a source of this kind finds is harvested.
func (k Kind) takes(f report.File) bool {
	return k == TestReports || k == FindingsFiles && f.Format.HoldsFindings() ||
		k == CoverageReports && f.Format.HoldsCoverage() || f.Class == report.Malformed && f.Format == report.NoFormat
}

// A Source is a place where a runner writes.
type Source struct {
	Kind     Kind
	Pattern  string
	Excludes []string
	// Name is what messages call it.
	Name string
	// Optional says that it may yield nothing.
	Optional bool
}

// Sources makes a source of each pattern in a list that does not exclude.
func Sources(kind Kind, patterns []string) []Source {
	includes, excludes := workspace.SplitPatterns(patterns)
	sources := make([]Source, len(includes))
	for i, pattern := range includes {
		sources[i] = Source{Kind: kind, Pattern: pattern, Excludes: excludes, Name: pattern}
	}
	return sources
}

func (s Source) query(mount string) workspace.Query {
	return workspace.Query{Pattern: s.Pattern, Excludes: s.Excludes, Mount: mount}
}

// A Harvest says what to collect after one runner.
type Harvest struct {
	Sources []Source
	Before  Snapshot
	From    locate.Origin
	Reruns  bool
}

// Fresh finds the files of a source that are the runner's work. The stale ones are among the skipped.
func (r Reader) Fresh(src Source, before Snapshot, from locate.Origin) workspace.Found {
	found := r.Find(src.query(from.Mount))
	found.Matches = slices.DeleteFunc(found.Matches, func(m workspace.Match) bool {
		why := before.Stale(m.File)
		if why != "" && m.Version.Size > 0 { // nobody takes a .gitkeep for a report
			found.Skipped = append(found.Skipped, workspace.Skipped{Path: m.Name, Why: why})
		}
		return why != ""
	})
	return found
}

// Collect reads the fresh files of every source. A file that several find is read and counted once.
func (r Reader) Collect(h Harvest) Evidence {
	c := collection{Reader: r, Harvest: h}
	c.read, c.met = map[workspace.Version]report.File{}, map[workspace.Version]bool{}
	for _, src := range h.Sources {
		c.add(src)
	}
	c.settleCoverage()
	e := Of(c.files, h.Reruns)
	for _, m := range c.aside {
		if f := c.read[m.Version]; c.firstTime(m) {
			e.Files = append(e.Files, f)
			isError := func(f report.Finding) bool { return f.Level == report.LevelError }
			if f.Class == report.Malformed || slices.ContainsFunc(f.Findings, isError) {
				e.Findings.Aside = append(e.Findings.Aside, f.Path)
			}
		}
	}
	e.Broken, e.Empty = append(e.Broken, c.unreadable...), c.empty
	e.Missing, e.Skipped = c.missing, shortList(c.skipped)
	return e
}

type collection struct {
	Reader
	Harvest
	read map[workspace.Version]report.File
	met  map[workspace.Version]bool

	files, unreadable []report.File
	// aside holds the findings files that were found among test reports, and unasked the coverage reports.
	aside, unasked []workspace.Match

	empty   []string
	missing []Missing
	skipped []workspace.Skipped
}

func (c *collection) add(src Source) {
	found := c.Fresh(src, c.Before, c.From)
	c.readNew(found.Matches)
	matches, otherFolders := c.withoutOtherFolders(src.Kind, found.Matches)
	skipped := slices.Concat(found.Skipped, otherFolders)

	amongTests := src.Kind == TestReports && slices.ContainsFunc(matches, func(m workspace.Match) bool {
		f := c.read[m.Version]
		return !f.NoEvidence && !f.Format.HoldsFindings()
	})
	yielded := false
	var instead []string
	for _, m := range matches {
		switch f := c.read[m.Version]; {
		case !src.Kind.takes(f) && m.Version.Size == 0:
			instead = append(instead, m.Name+" is empty")
			continue
		case !src.Kind.takes(f):
			instead = append(instead, m.Name+" is of another format")
			continue
		case amongTests && f.Format.HoldsFindings():
			c.aside = append(c.aside, m)
			continue
		case src.Kind == TestReports && f.Format.HoldsCoverage():
			c.unasked, instead = append(c.unasked, m), append(instead, m.Name+" is a coverage report")
			continue
		case f.NoEvidence && src.Kind == TestReports:
			instead = append(instead, m.Name+" is empty, a log or no test report")
		default:
			yielded = true
		}
		if c.firstTime(m) {
			c.files = append(c.files, c.read[m.Version])
			if m.Version.Size == 0 && slices.Contains([]string{".xml", ".trx"}, path.Ext(m.Name)) {
				c.empty = append(c.empty, m.Name)
			}
		}
	}
	for _, u := range found.Unreadable {
		c.unreadable = append(c.unreadable, report.File{Path: u.Path, Problem: u.Why})
	}
	if !yielded && !src.Optional {
		for _, s := range skipped {
			instead = append(instead, s.Path+" "+s.Why)
		}
		c.missing = append(c.missing, Missing{src.Name, src.Kind, instead})
	}
	c.skipped = append(c.skipped, skipped...)
}

// firstTime reports whether a file is met for the first time.
func (c *collection) firstTime(m workspace.Match) bool {
	first := !c.met[m.Version]
	c.met[m.Version] = true
	return first
}

// readNew reads each file that has not been read under this or another name.
func (c *collection) readNew(matches []workspace.Match) {
	var names []string
	var versions []workspace.Version
	for _, m := range matches {
		if _, known := c.read[m.Version]; !known {
			c.read[m.Version] = report.File{}
			names, versions = append(names, m.Name), append(versions, m.Version)
		}
	}
	for i, f := range c.Read(names, c.From) {
		c.read[versions[i]] = f
	}
}

// withoutOtherFolders drops the subfolders that hold no report, such as Gradle's binary results.
func (c *collection) withoutOtherFolders(
	kind Kind, matches []workspace.Match,
) (kept []workspace.Match, dropped []workspace.Skipped) {
	holdsReport := map[string]bool{}
	for _, m := range matches {
		if f := c.read[m.Version]; f.Class != report.Other && (kind == CoverageReports || !f.Format.HoldsCoverage()) {
			for dir := path.Dir(m.Name); !holdsReport[dir]; dir = path.Dir(dir) {
				holdsReport[dir] = true
			}
		}
	}
	named := map[string]bool{}
	for _, m := range matches {
		dir := path.Dir(m.Name)
		if m.Folder == "" || dir == m.Folder || holdsReport[dir] {
			kept = append(kept, m)
			continue
		}
		for parent := path.Dir(dir); parent != m.Folder && !holdsReport[parent]; parent = path.Dir(dir) {
			dir = parent
		}
		if !named[dir] {
			named[dir] = true
			dropped = append(dropped, workspace.Skipped{Path: dir + "/", Why: "holds no report"})
		}
	}
	return kept, dropped
}

func shortList(skipped []workspace.Skipped) []workspace.Skipped {
	slices.SortStableFunc(skipped, func(a, b workspace.Skipped) int { return strings.Compare(a.Path, b.Path) })
	skipped = slices.Compact(skipped)
	if more := len(skipped) - mostSkipped; more > 0 {
		rest := workspace.Skipped{Path: fmt.Sprintf("%d more paths", more), Why: "are not listed"}
		return append(skipped[:mostSkipped], rest)
	}
	return skipped
}
