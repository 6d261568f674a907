package releasenotes

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/gatehouse-ci/gatehouse/internal/render/textfmt"
)

// A demand is a number that a section has to name.
type demand struct {
	citation
	change *change
	met    bool
}

// asPull reports whether the pull request stands in for a change that names no ticket.
func (d demand) asPull() bool { return len(d.change.tickets) == 0 }

// demands lists what a change asks of the release's section.
func (r *release) demands(c *change, files footprint) []demand {
	pull := pullTicket(c.pull)
	if len(c.tickets) == 0 {
		// A pull request cannot know its number before it is opened, so its entry on the page need not have it.
		if c.pull == 0 || files == editsPageAndProduct && r.section != nil {
			return nil
		}
		return []demand{{citation{pull, c.commit}, c, r.names(pull.key)}}
	}
	covered := c.pull != 0 && r.names(pull.key)
	demands := make([]demand, len(c.tickets))
	for i, t := range c.tickets {
		demands[i] = demand{t, c, r.names(t.key) || covered && !t.strict}
	}
	return demands
}

// doubtful lists the changes that are red unless their files excuse them.
func (l *lineup) doubtful() []*commit {
	var commits []*commit
	for _, r := range l.releases {
		if !r.checked {
			continue
		}
		for i := range r.work.changes {
			c := &r.work.changes[i]
			if r.section == nil || slices.ContainsFunc(r.demands(c, editsProduct), func(d demand) bool { return !d.met }) {
				commits = append(commits, c.commit)
			}
		}
	}
	return commits
}

// An audit is how far a release's section meets the demands of its changes.
type audit struct {
	tickets int
	unmet   []demand  // one for each ticket
	bare    []*change // those that have no number to ask for
	excused int
}

func (r *release) audit(footprints map[*commit]footprint) audit {
	a := audit{excused: r.work.ignored}
	missing := map[ticketKey]bool{} // has an entry for every ticket that is asked for
	for i := range r.work.changes {
		c := &r.work.changes[i]
		files := footprints[c.commit]
		demands := r.demands(c, files)
		switch {
		case files == editsNoProduct || len(demands) == 0 && c.pull != 0:
			a.excused++
			continue
		case len(demands) == 0:
			a.bare = append(a.bare, c)
		}
		for _, d := range demands {
			if !missing[d.key] {
				missing[d.key] = !d.met
				if !d.met {
					a.unmet = append(a.unmet, d)
				}
			}
		}
	}
	a.tickets = len(missing)
	return a
}

// judge gives the account of every section, newest first, and the findings in the order of the page.
func (l *lineup) judge(p page, footprints map[*commit]footprint) ([]Section, []Finding) {
	sections, findings := []Section{}, []Finding{}
	for _, r := range slices.Backward(l.releases) {
		a := r.audit(footprints)
		findings = append(findings, r.findings(a, p)...)
		if r.section == nil {
			continue
		}
		if r.spare != nil {
			sections = append(sections, Section{Version: r.spare.text, Line: r.spare.line})
		}
		sections = append(sections, Section{
			Version: r.section.text, Line: r.section.line, Range: r.span(), Checked: r.checked,
			Changes: len(r.work.changes) + r.work.ignored, Excused: a.excused,
			Tickets: a.tickets, Named: a.tickets - len(a.unmet), Unnumbered: r.work.unnumbered,
		})
	}
	for _, s := range l.untagged {
		sections = append(sections, Section{Version: s.text, Line: s.line})
		findings = append(findings, Finding{
			Kind: KindUntaggedSection, Line: s.line, Version: s.text,
			Message: s.text + " has a section but no tag: push or fetch its tag, or move its entries to the release that had them",
		})
	}
	for _, r := range l.repeats {
		findings = append(findings, Finding{
			Kind: KindDuplicateSection, Line: r.again.line, Version: r.again.text,
			Message: fmt.Sprintf("%s has a section already, on line %d: join the two", r.again.text, r.first.line),
		})
	}
	slices.SortStableFunc(sections, func(a, b Section) int { return cmp.Compare(a.Line, b.Line) })
	slices.SortStableFunc(findings, func(a, b Finding) int { return cmp.Compare(a.Line, b.Line) })
	return sections, findings
}

func (r *release) findings(a audit, p page) []Finding {
	switch {
	case r.section == nil && r.tag != nil:
		return []Finding{r.missingSection(a, p)}
	case !r.checked:
		return nil
	case r.section == nil:
		return r.homeless(a, p)
	}
	var findings []Finding
	for _, d := range a.unmet {
		findings = append(findings, Finding{
			Kind: KindMissingTicket, Line: r.section.line, Version: r.section.text,
			Ticket: d.text, Commit: d.commit.id, Subject: d.subject(),
			Message: fmt.Sprintf("add %s to %s, for %s%s", d.text, r.section.text, quote(d.subject(), d.commit), d.remarks(r, p)),
		})
	}
	return findings
}

func (r *release) missingSection(a audit, p page) Finding {
	message := fmt.Sprintf("add a section for %s, which is tagged as %s", r.tag.text, r.tag.name)
	if r.checked && len(a.unmet) > 0 {
		tickets := make([]string, len(a.unmet))
		for i, d := range a.unmet {
			tickets[i] = d.text
		}
		message += ", and name in it " + strings.Join(tickets, ", ")
	}
	return Finding{
		Kind: KindMissingSection, Line: p.lineFor(r.version), Version: r.tag.text, Commit: r.tag.commit.id, Message: message,
	}
}

// homeless lists the changes after the last tag, when the page has no section for them.
func (r *release) homeless(a audit, p page) []Finding {
	var findings []Finding
	add := func(ticket, subject string, c *commit, remarks string) {
		findings = append(findings, Finding{
			Kind: KindUnreleased, Line: p[0].line, Version: unreleased, Ticket: ticket, Commit: c.id, Subject: subject,
			Message: fmt.Sprintf("add a section Unreleased with %s for %s, which came after %s%s",
				cmp.Or(ticket, "an entry"), quote(subject, c), r.previous, remarks),
		})
	}
	for _, d := range a.unmet {
		add(d.text, d.subject(), d.commit, d.remarks(r, p))
	}
	for _, c := range a.bare {
		add("", c.title, c.commit, "")
	}
	return findings
}

func (d demand) subject() string {
	if d.commit == d.change.commit {
		return d.change.title
	}
	return d.commit.subject
}

// remarks explains a demand that may come as a surprise.
func (d demand) remarks(r *release, p page) string {
	var remarks string
	switch pull := pullTicket(d.change.pull); {
	case d.asPull():
		remarks = "; it is asked for as its pull request because its commits name no ticket"
	case d.change.pull != 0 && !d.strict:
		remarks = "; its pull request, " + pull.text + ", would do too"
	case d.change.pull != 0 && r.names(pull.key):
		remarks = "; its pull request, " + pull.text + ", is not enough, because ticket_pattern matches"
	}
	if s := p.naming(d.key); s != nil {
		remarks += fmt.Sprintf("; the page has it under %s (line %d)", s.text, s.line)
	}
	return remarks
}

func quote(subject string, c *commit) string {
	return fmt.Sprintf(`"%s" (%s)`, textfmt.Line(subject, 120), c.shortID())
}
