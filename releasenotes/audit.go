package releasenotes

import "slices"

// A requirement is a number that a section has to name.
type requirement struct {
	citation
	change *change
	met    bool
}

// asPull reports whether the pull request stands in for a change that names no ticket.
func (d requirement) asPull() bool { return len(d.change.tickets) == 0 }

// requirements lists what a change asks of the release's section.
func (r *release) requirements(c *change) []requirement {
	citations := c.tickets
	if len(citations) == 0 {
		if c.pull == 0 || c.entry == entryOnPage && r.section != nil {
			return nil
		}
		citations = []citation{{pullTicket(c.pull), c.commit}}
	}
	requirements := make([]requirement, len(citations))
	for i, t := range citations {
		requirements[i] = requirement{t, c, r.meets(c, t.ticket)}
	}
	return requirements
}

// meets reports whether one of a change's tickets is named, in any of the ways that count.
func (r *release) meets(c *change, t ticket) bool {
	return r.names(t.key) || c.entry == fragmentPending || !t.strict && r.covers(c) ||
		slices.ContainsFunc(c.backports, func(b backport) bool { return b.section.names[t.key] })
}

// covers reports whether a change is named as a whole, which stands for its tickets.
func (r *release) covers(c *change) bool {
	if c.entry == fragmentOnPage || c.pull != 0 && r.names(pullTicket(c.pull).key) {
		return true
	}
	if c.reappliedBy != nil && r.covers(c.reappliedBy) {
		return true
	}
	return slices.ContainsFunc(r.sections(), c.namedIn) || slices.ContainsFunc(c.backports, func(b backport) bool {
		return c.namedIn(b.section) || b.change.namedIn(b.section)
	})
}

// namedIn reports whether a section has the change's pull request, or one of its commits.
func (c *change) namedIn(s *section) bool {
	return c.pull != 0 && s.names[pullTicket(c.pull).key] || slices.ContainsFunc(c.commits(), s.namesCommit)
}

// mustNotBeEmpty reports whether the release's section is empty, and is red if the product changed. The
// first release is left out, since there is nothing that it differs from.
func (r *release) mustNotBeEmpty() bool {
	return r.checked && r.tag != nil && r.previous != "" && r.section != nil &&
		!slices.ContainsFunc(r.sections(), func(s *section) bool { return !s.empty() })
}

// possibleFindings returns the changes that are findings unless the files that they touch excuse them.
func (r *release) possibleFindings() []*change {
	if !r.checked && !r.deferred {
		return nil
	}
	all := r.mustNotBeEmpty()
	var changes []*change
	for _, c := range r.work.changes {
		if c.ignored || c.reverted || c.direct && !all {
			continue
		}
		unmet := func(d requirement) bool { return !d.met }
		if all || r.section == nil || slices.ContainsFunc(r.requirements(c), unmet) {
			changes = append(changes, c)
		}
	}
	return changes
}

// An audit is the result of comparing a release's section with its changes.
type audit struct {
	changes, excused, tickets int

	unmet      []requirement // one for each change that lacks a ticket
	unnumbered []*change     // those that have no number to ask for
	// unmentioned is the first change to the product if the section is empty, and otherwise nil.
	unmentioned *change
}

func (r *release) audit() audit {
	var a audit
	asked := map[ticketKey]bool{}
	empty := r.mustNotBeEmpty()
	for _, c := range r.work.changes {
		needsMention := !c.ignored && !c.reverted && !c.outsideProduct
		if empty && needsMention && a.unmentioned == nil && c.entry != entryOnPage && len(c.backports) == 0 {
			a.unmentioned = c
		}
		if c.direct {
			continue
		}
		a.changes++
		var requirements []requirement
		if needsMention {
			requirements = r.requirements(c)
		}
		switch {
		case !needsMention || len(requirements) == 0 && c.pull != 0:
			a.excused++
			continue
		case len(requirements) == 0 && c.entry != fragmentPending:
			a.unnumbered = append(a.unnumbered, c)
		}
		for _, d := range requirements {
			asked[d.key] = true
			if !d.met {
				a.unmet = append(a.unmet, d)
			}
		}
	}
	a.tickets = len(asked)
	return a
}

// onePerTicket keeps the first requirement for each ticket.
func onePerTicket(requirements []requirement) []requirement {
	seen := map[ticketKey]bool{}
	return slices.DeleteFunc(slices.Clone(requirements), func(d requirement) bool {
		again := seen[d.key]
		seen[d.key] = true
		return again
	})
}

// rows returns the report's rows for a release's sections.
func (r *release) rows(a audit) []Section {
	var rows []Section
	for _, s := range r.others {
		rows = append(rows, Section{Version: s.text, Line: s.line})
	}
	if r.section != nil {
		rows = append(rows, Section{
			Version: r.section.text, Line: r.section.line, Range: r.span(), Checked: r.checked,
			Changes: a.changes, Excused: a.excused,
			Tickets: a.tickets, Named: a.tickets - len(onePerTicket(a.unmet)), Unnumbered: r.work.unnumbered,
		})
	}
	return rows
}
