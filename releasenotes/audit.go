package releasenotes

import "slices"

// A demand is a number that a section has to name.
type demand struct {
	citation
	change *change
	met    bool
}

// asPull reports whether the pull request stands in for a change that names no ticket.
func (d demand) asPull() bool { return len(d.change.tickets) == 0 }

// demands lists what a change asks of the release's section.
func (r *release) demands(c *change) []demand {
	citations := c.tickets
	if len(citations) == 0 {
		if c.pull == 0 || c.entry == entryOnPage && r.section != nil {
			return nil
		}
		citations = []citation{{pullTicket(c.pull), c.commit}}
	}
	demands := make([]demand, len(citations))
	for i, t := range citations {
		demands[i] = demand{t, c, r.meets(c, t.ticket)}
	}
	return demands
}

// meets reports whether one of a change's tickets is named, in any of the ways that count.
func (r *release) meets(c *change, t ticket) bool {
	return r.names(t.key) || c.entry == fragmentWaiting || !t.strict && r.covers(c) ||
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

// doubtful returns the changes that are findings unless the files that they touch excuse them.
func (r *release) doubtful() []*change {
	if !r.checked && !r.deferred {
		return nil
	}
	all := r.mustNotBeEmpty()
	var changes []*change
	for _, c := range r.work.changes {
		if c.ignored || c.reverted || c.direct && !all {
			continue
		}
		if all || r.section == nil || slices.ContainsFunc(r.demands(c), func(d demand) bool { return !d.met }) {
			changes = append(changes, c)
		}
	}
	return changes
}

// An audit is the result of comparing a release's section with its changes.
type audit struct {
	changes, excused, tickets int

	unmet []demand  // one for each change that lacks a ticket
	bare  []*change // those that have no number to ask for
	// silent is the first change to the product if the section is empty, and otherwise nil.
	silent *change
}

func (r *release) audit() audit {
	var a audit
	asked := map[ticketKey]bool{}
	empty := r.mustNotBeEmpty()
	for _, c := range r.work.changes {
		needsMention := !c.ignored && !c.reverted && !c.offProduct
		if empty && needsMention && a.silent == nil && c.entry != entryOnPage && len(c.backports) == 0 {
			a.silent = c
		}
		if c.direct {
			continue
		}
		a.changes++
		var demands []demand
		if needsMention {
			demands = r.demands(c)
		}
		switch {
		case !needsMention || len(demands) == 0 && c.pull != 0:
			a.excused++
			continue
		case len(demands) == 0 && c.entry != fragmentWaiting:
			a.bare = append(a.bare, c)
		}
		for _, d := range demands {
			asked[d.key] = true
			if !d.met {
				a.unmet = append(a.unmet, d)
			}
		}
	}
	a.tickets = len(asked)
	return a
}

// onePerTicket keeps the first demand for each ticket.
func onePerTicket(demands []demand) []demand {
	seen := map[ticketKey]bool{}
	return slices.DeleteFunc(slices.Clone(demands), func(d demand) bool {
		again := seen[d.key]
		seen[d.key] = true
		return again
	})
}

// account returns the report's rows for a release's sections.
func (r *release) account(a audit) []Section {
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
