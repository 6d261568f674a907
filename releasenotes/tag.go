package releasenotes

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/gatehouse-ci/gatehouse/internal/textfmt"
)

// A tag is one that has the prefix and a version, and points at a commit.
type tag struct {
	parsedVersion
	name   string
	commit *commit
}

// releaseTags picks one tag for each released version, in rising order. The skipped ones would be releases
// if the page had them.
func releaseTags(tags []tag, sections map[version]*section) (releases, skipped []tag) {
	tags = withoutFloating(tags, sections)

	// Tags such as v1.9 and 2026-01-31 are releases in a project that has documented one of their shape.
	usual := map[shape]bool{full: true}
	for _, t := range tags {
		if t.version.final() && sections[t.version] != nil {
			usual[t.shape] = true
		}
	}
	chosen := map[version]tag{}
	for _, t := range tags {
		if sections[t.version] != nil || t.version.final() && usual[t.shape] {
			chosen[t.version] = t // of 1.9.0 and v1.9.0, the later name wins
		} else {
			skipped = append(skipped, t)
		}
	}
	byVersion := func(a, b tag) int { return a.version.compare(b.version) }
	slices.SortStableFunc(skipped, byVersion)
	return slices.SortedFunc(maps.Values(chosen), byVersion), skipped
}

// withoutFloating drops the tags that only follow a series: v1.9 beside v1.9.0, or on the commit of v1.9.1.
func withoutFloating(tags []tag, sections map[version]*section) []tag {
	type place struct {
		series version
		commit *commit
	}
	versions, places := map[version]bool{}, map[place]bool{}
	for _, t := range tags {
		if t.shape == full {
			versions[t.version] = true
			if t.version.final() {
				places[place{t.version.series(), t.commit}] = true
			}
		}
	}
	return slices.DeleteFunc(slices.Clone(tags), func(t tag) bool {
		s := sections[t.version]
		documented := s != nil && s.shape == twoPart
		return t.shape == twoPart && (versions[t.version] || places[place{t.version, t.commit}] && !documented)
	})
}

var releaseLike = regexp.MustCompile(`^[vV]?(\d+)(?:[._-](\d+)(?:[._-](\d+))?|$)`)

// unreadableTags lists the tags that look like releases from the given one on, and are not read as such.
func (h history) unreadableTags(prefix tagPrefix, from version) []string {
	majors := map[uint64]bool{}
	for _, t := range h.tags {
		majors[t.version.parts[0]] = true
	}
	var names []string
	for _, name := range h.otherTags {
		// Under the prefix v, a tag without it is no other component's.
		rest, prefixed := strings.CutPrefix(name, string(prefix))
		m := releaseLike.FindStringSubmatch(rest)
		if m == nil || !prefixed && prefix != "v" || strings.HasSuffix(name, ".x") {
			continue
		}
		parts := []uint64{number(m[1]), number(m[2]), number(m[3])}
		floats := m[2] == "" && majors[parts[0]]
		if !floats && slices.Compare(parts, from.parts[:3]) >= 0 {
			names = append(names, name)
		}
	}
	return names
}

func unreadableWarning(names []string, prefix tagPrefix) string {
	return fmt.Sprintf("%s not checked, because no version such as %s1.2.0 could be read: %s.",
		textfmt.Count(len(names), "tag"), cmp.Or(prefix, "v"), textfmt.List(names, 20, ", "))
}

func noReleaseTags(h history, prefix tagPrefix, pagePath string, sections map[version]*section) error {
	problem := fmt.Sprintf("no tag of the checkout is a release such as %s1.2.0", cmp.Or(prefix, "v"))
	if g, ok := guessPrefix(h.otherTags, pagePath, sections); ok {
		return fmt.Errorf("%s: if %s is one, %s; otherwise fetch the tags (%s)",
			problem, g.example, g.setting(), fetchDepthHint)
	}
	if len(h.tags) > 0 {
		problem += fmt.Sprintf(", and %s counts only if the page has it", h.tags[len(h.tags)-1].name)
	}
	if names := h.unreadableTags(prefix, version{}); len(names) > 0 {
		problem += ", and no version can be read in " + textfmt.List(names, 5, ", ")
	}
	return fmt.Errorf("%s: tag the first release, or fetch the tags (%s)", problem, fetchDepthHint)
}
