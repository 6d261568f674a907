package releasenotes

import (
	"regexp"
	"slices"
	"strings"
)

// A backport is a change in a maintenance release, with that release's section.
type backport struct {
	change  *change
	section *section
}

// backports finds a change's copies among the maintenance releases: by the id that git cherry-pick -x
// leaves in either of them, or else by a title and a number that they have in common.
type backports struct{ byID, byTitle map[string][]backport }

var (
	pickedFrom = regexp.MustCompile(`cherry[- ]picked from commit ([0-9a-f]{40,64})\b`)
	// What a forge or a backporting bot puts around a title: "[1.0.x] Title (#12) (#15)".
	titleDecoration = regexp.MustCompile(`^\[[^\]]*\d[^\]]*\]:? *|(?: *\((?:backport |PR )?#\d+\))+$`)
)

func (c *change) bareTitle() string { return titleDecoration.ReplaceAllString(c.title, "") }

// ids returns the ids of a change's commits, and of those that they were picked from.
func (c *change) ids() []string {
	var ids []string
	for _, own := range c.commits() {
		ids = append(ids, own.id)
		if strings.Contains(own.body, "picked from") {
			for _, m := range pickedFrom.FindAllStringSubmatch(own.body, -1) {
				ids = append(ids, m[1])
			}
		}
	}
	return ids
}

func (b *backports) add(changes []*change, s *section) {
	if b.byID == nil {
		b.byID, b.byTitle = map[string][]backport{}, map[string][]backport{}
	}
	for _, c := range changes {
		if c.reverted {
			continue
		}
		for _, id := range c.ids() {
			b.byID[id] = append(b.byID[id], backport{c, s})
		}
		title := c.bareTitle()
		b.byTitle[title] = append(b.byTitle[title], backport{c, s})
	}
}

// of returns the copies of c in the maintenance releases, or nil if there are none.
func (b *backports) of(c *change) []backport {
	if len(b.byID) == 0 {
		return nil
	}
	var found []backport
	for _, id := range c.ids() {
		found = append(found, b.byID[id]...)
	}
	for _, other := range b.byTitle[c.bareTitle()] {
		shared := func(key ticketKey) bool { return slices.Contains(c.keys(), key) }
		if slices.ContainsFunc(other.change.keys(), shared) {
			found = append(found, other)
		}
	}
	return found
}
