package releasenotes

import (
	"errors"
	"fmt"
	"slices"
)

// A release is a version that has a tag, a section or both, or the one that is in preparation.
type release struct {
	version version  // zero for a release in preparation that has no number yet
	tag     *tag     // nil if it is in preparation
	section *section // nil if the page lacks it
	// others are the sections with no tag that may name its tickets too: a yanked release below it, or
	// Unreleased above a numbered section in preparation.
	others    []*section
	fragments fragments // only the release in preparation has any
	previous  string    // the next lower tag
	checked   bool      // it has to name its tickets
	deferred  bool      // its changes are only counted, until its section is written
	work      changeSet
}

// span is the release's range in git's notation.
func (r *release) span() string {
	tip := "HEAD"
	if r.tag != nil {
		tip = r.tag.name
	}
	if r.previous == "" {
		return tip
	}
	return r.previous + ".." + tip
}

func (r *release) sections() []*section {
	if r.section == nil {
		return r.others
	}
	return append([]*section{r.section}, r.others...)
}

func (r *release) names(key ticketKey) bool {
	return r.section != nil && r.section.names[key] || r.fragments.names[key] ||
		slices.ContainsFunc(r.others, func(s *section) bool { return s.names[key] })
}

// A pairing matches the page's sections with the tags, from one version on.
type pairing struct {
	from version
	// releases rise in order. The last is the one in preparation, even if it has no section and no change.
	releases   []*release
	untagged   []*section
	duplicates []duplicate
}

// A duplicate is a section for a version that had one already.
type duplicate struct{ first, again *section }

// relevant reports whether a tag is of this line of development: HEAD reaches it, or the page has it.
func (t tag) relevant(sections map[version]*section) bool {
	return t.commit.reachable || sections[t.version] != nil
}

// newestTag returns the highest release that is relevant, or the zero tag.
func newestTag(tags []tag, sections map[version]*section) tag {
	for _, t := range slices.Backward(tags) {
		if t.relevant(sections) {
			return t
		}
	}
	return tag{}
}

// pairReleases pairs sections with the tags of releases, and gives each release its part of the history. It returns an
// error if that leaves nothing to check.
func pairReleases(p page, tags []tag, head *commit, from version, r rules) (pairing, error) {
	l := pairing{from: from}
	sections := p.byVersion()
	for _, s := range p.sections {
		if first := sections[s.version]; first != s && (!s.version.numbered || !s.version.below(from)) {
			l.duplicates = append(l.duplicates, duplicate{first, s})
		}
	}

	newest := newestTag(tags, sections).version
	next := l.splitUntagged(p, sections, tags, newest)
	var maintenance backports
	var previous string
	for _, t := range tags {
		if newest.below(t.version) && !t.version.below(next.version) {
			break
		}
		rel := &release{version: t.version, tag: &t, section: sections[t.version], previous: previous}
		line := assignCommits(t.commit)
		listed := t.relevant(sections) && !t.version.below(from)
		offMainline := !t.commit.onMainline && rel.section != nil
		if listed || offMainline {
			rel.fill(line, &maintenance, r)
		}
		if listed {
			l.releases = append(l.releases, rel)
		}
		if offMainline {
			maintenance.add(rel.work.changes, rel.section)
		}
		previous = t.name
	}
	next.previous = previous
	next.fill(assignCommits(head), &maintenance, r)
	next.deferred = r.written == AtRelease && !next.version.numbered
	next.checked = next.checked && !next.deferred
	l.releases = append(l.releases, next)

	if l.tagged() == 0 && len(l.untagged) == 0 && (!next.version.numbered || !next.checked) {
		return l, noReleaseError(from, newest, r)
	}
	l.attachUntagged(newest, r.except)
	return l, nil
}

// splitUntagged returns the release in preparation, and puts the other sections with no tag in l.untagged.
func (l *pairing) splitUntagged(p page, sections map[version]*section, tags []tag, newest version) *release {
	top := sections[version{}]
	next := &release{section: top}
	for _, s := range p.sections {
		_, tagged := slices.BinarySearchFunc(tags, s.version, func(t tag, v version) int {
			return t.version.compare(v)
		})
		if !s.version.numbered || tagged || sections[s.version] != s || s.version.below(l.from) {
			continue
		}
		l.untagged = append(l.untagged, s)
		if newest.below(s.version) && next.version.below(s.version) && !s.yanked() {
			next = &release{version: s.version, section: s}
		}
	}
	if top != nil && top != next.section {
		next.others = []*section{top}
	}
	l.untagged = slices.DeleteFunc(l.untagged, func(s *section) bool { return s == next.section })
	return next
}

// attachUntagged gives each section that may lack a tag to the release whose range has its changes.
func (l *pairing) attachUntagged(newest version, except exceptions) {
	l.untagged = slices.DeleteFunc(l.untagged, func(s *section) bool {
		allowed := s.yanked() || newest.below(s.version) && s.saysUnreleased()
		if allowed || except.has(s.version) {
			i := slices.IndexFunc(l.releases, func(r *release) bool {
				return r.tag == nil || s.version.below(r.version)
			})
			l.releases[i].others = append(l.releases[i].others, s)
		}
		return allowed
	})
}

func (r *release) fill(line []historyNode, maintenance *backports, settings rules) {
	r.checked = settings.completeFrom.numbered && (!r.version.numbered || !r.version.below(settings.completeFrom))
	r.work = changeSet{rules: settings}
	r.work.addLine(line)
	r.work.cancelReverts()
	if r.checked {
		for _, c := range r.work.changes {
			c.backports = maintenance.of(c)
		}
	}
}

func (l *pairing) tagged() int { return len(l.releases) - 1 }

func (l *pairing) inPreparation() *release { return l.releases[len(l.releases)-1] }

func noReleaseError(from, newest version, r rules) error {
	switch {
	case !newest.numbered:
		return errors.New("no release's tag is in the history of HEAD or has a section on the page")
	case !r.from.numbered:
		return fmt.Errorf("the page begins at %s, above all releases: "+
			"add a section for the newest, %s, or set complete_from to %[1]s", from, newest)
	}
	return fmt.Errorf("from is %s, above all releases: lower it to the newest, %s, or further", from, newest)
}
