package releasenotes

import (
	"regexp"
	"slices"
	"strings"
)

var (
	revertTitle    = regexp.MustCompile(`(?i)^(?:revert|reapply)\b(?: "(.*)")?`)
	revertedCommit = regexp.MustCompile(`(?m)^This reverts commit\s+([0-9a-f]{40,64})\b`)
)

// cancelReverts marks the changes that were undone within the range, and those that undid them: no release
// ever had either. It goes from the newest, so that a revert which was itself reverted undoes nothing.
func (w *changeSet) cancelReverts() {
	for i, c := range slices.Backward(w.changes) {
		if c.reverted || !c.onlyReverts() {
			continue
		}
		undone := c.undoes(w.changes[:i])
		for _, other := range undone {
			other.reverted, c.reverted = true, true
			// What a revert of a revert brings back may be listed under either number.
			if other.onlyReverts() {
				for _, original := range other.undoes(w.changes[:slices.Index(w.changes, other)]) {
					original.reappliedBy = c
				}
			}
		}
	}
}

func (c *change) onlyReverts() bool {
	return !slices.ContainsFunc(c.own, func(own *commit) bool {
		return !strings.EqualFold(own.subject[:min(len(own.subject), 2)], "re") || !revertTitle.MatchString(own.subject)
	})
}

// undoes returns the earlier changes that c reverts. It gives none if c reverts a part of one, or anything else.
func (c *change) undoes(earlier []*change) []*change {
	ids := map[string]bool{}
	for _, own := range c.own {
		for _, m := range revertedCommit.FindAllStringSubmatch(own.body, -1) {
			ids[m[1]] = true
		}
	}
	if len(ids) == 0 {
		return c.undoesByTitle(earlier)
	}
	var undone []*change
	for _, other := range earlier {
		whole := ids[other.commit.id] || !slices.ContainsFunc(other.own, func(own *commit) bool { return !ids[own.id] })
		if whole && !other.reverted {
			undone = append(undone, other)
			for _, own := range other.commits() {
				delete(ids, own.id)
			}
		}
	}
	if len(ids) > 0 {
		return nil
	}
	return undone
}

// undoesByTitle is for a squashed revert, whose message may have lost the id: Revert "Title (#12)" (#13).
func (c *change) undoesByTitle(earlier []*change) []*change {
	m := revertTitle.FindStringSubmatch(c.title)
	if m == nil || m[1] == "" {
		return nil
	}
	for _, other := range slices.Backward(earlier) {
		if other.pull == 0 || other.reverted {
			continue
		}
		// GitHub's own message is "Reverts owner/repo#12".
		pull := pullTicket(other.pull)
		names := slices.ContainsFunc(numbers(c.commit.body), func(m mention) bool { return m.key == pull.key })
		if m[1] == other.commit.subject || names && m[1] == other.bareTitle() {
			return []*change{other}
		}
	}
	return nil
}
