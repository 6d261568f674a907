package gates

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/gatehouse-ci/gatehouse/gates/report"
	"github.com/gatehouse-ci/gatehouse/internal/evidence/locate"
)

// mostIgnored bounds the ignored paths that one result names.
const mostIgnored = 100

// A harvest is what a runner left behind.
type harvest struct {
	report.Tally
	evidence Evidence // "" if none was sought
	counts   report.Counts
	cached   bool
	hollow   []string // fresh files that are named like reports, and empty
	files    []report.File
	broken   []report.File
	gaps     []gap
	ignored  []Ignored
}

// A gap is a place that had to yield evidence and did not.
type gap struct {
	entry      string
	passedOver []string
}

// A source is a place where a runner writes.
type source struct {
	pattern  string
	label    string // what messages call it
	optional bool
}

// A harvester gathers the evidence of one gate.
type harvester struct {
	root, reports string
	scratch       string // a prefix that the paths in results go without
	before        snapshot
	index         *locate.Index
	reruns        bool
}

func (h harvester) gather(sources []source, excludes []string, from locate.Origin) harvest {
	got := harvest{evidence: NoEvidence}
	read := map[identity]*report.File{}
	taken := map[identity]bool{}
	for _, src := range sources {
		s := find(h.root, h.reports, from.Mount, src.pattern, excludes)
		fresh := slices.DeleteFunc(s.matches, func(m match) bool {
			why := h.before.stale(m)
			if why != "" && m.id.size > 0 { // nobody takes a .gitkeep for a report
				s.ignored = append(s.ignored, Ignored{m.path, why})
			}
			return why != ""
		})
		h.read(fresh, read, from)
		fresh, barren := withoutBarrenFolders(fresh, read)
		s.ignored = append(s.ignored, barren...)

		yielded := false
		var weightless []Ignored
		for _, m := range fresh {
			f := read[m.id]
			if f.NoEvidence {
				weightless = append(weightless, Ignored{m.path, "is empty, a log or no test report"})
			}
			yielded = yielded || !f.NoEvidence
			if !taken[m.id] {
				taken[m.id] = true
				got.take(*f)
			}
			if m.id.size == 0 && slices.Contains([]string{".xml", ".trx"}, path.Ext(m.path)) {
				got.hollow = append(got.hollow, h.shown(m.path))
			}
		}
		for _, u := range s.unreadable {
			got.broken = append(got.broken, report.File{Path: u.Path, Problem: u.Why})
		}
		if !yielded && !src.optional {
			got.gaps = append(got.gaps, gap{src.label, h.describe(append(weightless, s.ignored...))})
		}
		got.ignored = append(got.ignored, s.ignored...)
	}
	got.Tally = report.Combine(got.files, h.reruns)
	got.counts = report.Count(got.Cases)
	h.tidy(&got)
	return got
}

func (got *harvest) take(f report.File) {
	got.files = append(got.files, f)
	got.cached = got.cached || f.Cached
	switch {
	case f.Class == report.Malformed:
		got.broken = append(got.broken, f)
	case f.Class == report.Whole:
		got.evidence = Counted
	case !f.NoEvidence && got.evidence != Counted:
		got.evidence = Uncounted
	}
}

// read parses, side by side, each file that has not been read under this or another name.
func (h harvester) read(matches []match, read map[identity]*report.File, from locate.Origin) {
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for _, m := range matches {
		if read[m.id] != nil {
			continue
		}
		f := new(report.File)
		read[m.id] = f
		group.Go(func() error {
			content, err := os.Open(filepath.Join(h.root, m.path))
			if err != nil {
				*f = report.File{Path: m.path, Class: report.Malformed, Format: "none", Problem: err.Error()}
				return nil
			}
			defer content.Close()
			*f = report.Read(m.path, content)
			h.index.File(f, from)
			return nil
		})
	}
	_ = group.Wait()
}

// withoutBarrenFolders drops the subfolders that hold no report, such as Gradle's binary results.
func withoutBarrenFolders(matches []match, read map[identity]*report.File) (kept []match, barren []Ignored) {
	fertile := map[string]bool{}
	for _, m := range matches {
		if read[m.id].Class != report.Other {
			for dir := path.Dir(m.path); !fertile[dir]; dir = path.Dir(dir) {
				fertile[dir] = true
			}
		}
	}
	named := map[string]bool{}
	for _, m := range matches {
		dir := path.Dir(m.path)
		if m.folder == "" || dir == m.folder || fertile[dir] {
			kept = append(kept, m)
			continue
		}
		for parent := path.Dir(dir); parent != m.folder && !fertile[parent]; parent = path.Dir(dir) {
			dir = parent
		}
		if !named[dir] {
			named[dir] = true
			barren = append(barren, Ignored{dir + "/", "holds no report"})
		}
	}
	return kept, barren
}

func (h harvester) shown(name string) string { return strings.TrimPrefix(name, h.scratch+"/") }

func (h harvester) describe(ignored []Ignored) []string {
	list := make([]string, len(ignored))
	for i, item := range ignored {
		list[i] = h.shown(item.Path) + " " + item.Why
	}
	return list
}

// tidy makes the lists of paths fit to show.
func (h harvester) tidy(got *harvest) {
	for i := range got.broken {
		got.broken[i].Path = h.shown(got.broken[i].Path)
	}
	slices.SortStableFunc(got.ignored, func(a, b Ignored) int { return strings.Compare(a.Path, b.Path) })
	got.ignored = slices.Compact(got.ignored)
	if more := len(got.ignored) - mostIgnored; more > 0 {
		got.ignored = append(got.ignored[:mostIgnored], Ignored{fmt.Sprintf("%d more paths", more), "are not listed"})
	}
	for i := range got.ignored {
		got.ignored[i].Path = h.shown(got.ignored[i].Path)
	}
}
