package releasenotes

import (
	"context"
	"slices"
	"strings"
	"sync"
)

// published is the page as it was at the newest release's tag. It shows which entries and sections were deleted.
type published struct {
	tag      string
	sections map[version]*section
	// gained returns the words of the entries that a released section has now and did not have then.
	gained func() map[string]bool
}

// readPublished returns the zero value if the tag does not have the page, or if its released part is unchanged. It
// returns an error if git fails.
func readPublished(ctx context.Context, at location, t tag, p page, r rules) (published, error) {
	content, err := at.repo.content(ctx, t.commit, at.page)
	if err != nil || len(content) > maxPageSize {
		return published{}, err
	}
	if released, ok := p.releasedPart(t.version); ok && strings.HasSuffix(withLineFeeds(content), released) {
		return published{}, nil
	}
	old := published{tag: t.name, sections: parsePage(decode(content), []format{p.format}, r).byVersion()}
	old.gained = sync.OnceValue(func() map[string]bool {
		var gained []entry
		for _, s := range p.sections {
			// What the tag had cannot belong to a later release.
			if s.version.numbered && !t.version.below(s.version) {
				gained = append(gained, without(entriesOf(s.blocks), old.entries(s.version))...)
			}
		}
		return wordsOf(gained)
	})
	return old, nil
}

// releasedPart returns the text from the newest release's heading to the end, if the page begins with the
// newest and has older releases below it. Between releases that part rarely changes.
func (p page) releasedPart(newest version) (string, bool) {
	i := slices.IndexFunc(p.sections, func(s *section) bool { return s.version.numbered && !newest.below(s.version) })
	if i < 0 || i == len(p.sections)-1 || p.sections[i].version != newest {
		return "", false
	}
	lines := strings.SplitAfterN(p.text, "\n", p.sections[i].line)
	return lines[len(lines)-1], true
}

func (old published) entries(v version) []entry {
	if s := old.sections[v]; s != nil {
		return entriesOf(s.blocks)
	}
	return nil
}

// oldest returns the lowest of the releases that had a section, if there is one.
func (old published) oldest(releases []tag) version {
	if i := slices.IndexFunc(releases, func(t tag) bool { return old.sections[t.version] != nil }); i >= 0 {
		return releases[i].version
	}
	return version{}
}

// removedFrom lists the entries that a section has lost. To reword, join or move entries loses none.
func (old published) removedFrom(s *section) []entry {
	was := old.sections[s.version]
	if was == nil {
		return nil
	}
	// Where a section has a list, its paragraphs only explain the items.
	kind := paragraph
	if was.count(listItem) > 0 {
		kind = listItem
	}
	if s.count(kind) >= was.count(kind) {
		return nil
	}
	before, now := entriesOf(was.blocks), entriesOf(s.blocks)
	fresh := without(now, before)
	return slices.DeleteFunc(without(before, now), func(e entry) bool {
		return e.kind != kind || slices.ContainsFunc(fresh, e.rewordedAs) || old.gained()[e.words]
	})
}

func (s *section) count(kind blockKind) int {
	n := 0
	for _, b := range s.blocks {
		if b.kind == kind {
			n++
		}
	}
	return n
}
