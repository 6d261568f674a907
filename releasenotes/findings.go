package releasenotes

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/gatehouse-ci/gatehouse/internal/textfmt"
)

// A judge turns the audits of releases into a report's sections and findings.
type judge struct {
	*comparison
	report *Report
	advice advice
}

func (c *comparison) judge(r *Report) {
	audits := make([]audit, len(c.releases))
	for i, rel := range c.releases {
		audits[i] = rel.audit()
	}
	j := judge{c, r, c.advise(audits)}
	for i, rel := range slices.Backward(c.releases) {
		r.Sections = append(r.Sections, rel.rows(audits[i])...)
		j.release(rel, audits[i])
	}
	switch next, a := c.inPreparation(), audits[len(audits)-1]; {
	case next.deferred:
		r.Pending = a.changes - a.excused
	case next.checked && next.section == nil && next.fragments.folder != "":
		r.InFragments = a.tickets - len(onePerTicket(a.unmet))
	}
	for _, s := range c.untagged {
		j.untaggedSection(s)
	}
	for _, d := range c.duplicates {
		j.add(d.again.version, Finding{
			Kind: kindDuplicateSection, Line: d.again.line, Version: d.again.text,
			Message: fmt.Sprintf("%s has a section already, on line %d: join the two", d.again.text, d.first.line),
		})
	}
	slices.SortStableFunc(r.Sections, func(a, b Section) int { return cmp.Compare(a.Line, b.Line) })
	r.Sections = slices.Compact(r.Sections)
	slices.SortStableFunc(r.Findings, func(a, b Finding) int { return cmp.Compare(a.Line, b.Line) })
}

// add reports a finding about a version and some tickets, unless except has one of them.
func (j judge) add(v version, f Finding, tickets ...ticketKey) {
	if j.rules.except.excuse(v, tickets...) {
		j.report.Excepted++
	} else {
		j.report.Findings = append(j.report.Findings, f)
	}
}

// applyExcept returns one requirement for each ticket that is a finding, and how many tickets except dropped.
func (j judge) applyExcept(r *release, unmet []requirement) (kept []requirement, dropped int) {
	kept = onePerTicket(slices.DeleteFunc(slices.Clone(unmet), func(d requirement) bool {
		return j.rules.except.excuse(r.version, d.key, pullTicket(d.change.pull).key)
	}))
	return kept, len(onePerTicket(unmet)) - len(kept)
}

func (j judge) release(r *release, a audit) {
	var unmet []requirement
	var dropped int
	if r.checked {
		unmet, dropped = j.applyExcept(r, a.unmet)
	}
	if r.section == nil && r.tag != nil {
		j.missingSection(r, unmet)
		return
	}
	if !r.checked {
		return
	}
	j.report.Excepted += dropped
	if r.section == nil {
		j.unreleased(r, unmet, a.unnumbered)
		return
	}
	for _, d := range unmet {
		wanted := d.text + " to " + r.section.text
		if !r.version.numbered && r.fragments.folder != "" {
			wanted += ", or as " + r.fragments.suggestion(d.text)
		}
		j.add(r.version, Finding{
			Kind: KindMissingTicket, Line: r.section.line, Version: r.section.text,
			Ticket: d.text, Commit: d.commit.id, Subject: j.rules.mask(d.subject()),
			Message: fmt.Sprintf("add %s, for %s%s", wanted, j.quote(d.subject(), d.commit), j.remarks(r, d)),
		})
	}
	if a.unmentioned != nil && len(a.unmet) == 0 {
		j.add(r.version, Finding{
			Kind: kindEmptySection, Line: r.section.line, Version: r.section.text,
			Commit: a.unmentioned.commit.id, Subject: j.rules.mask(a.unmentioned.title),
			Message: fmt.Sprintf("add an entry to %s, which is empty although the release has changes such as %s",
				r.section.text, j.quote(a.unmentioned.title, a.unmentioned.commit)),
		})
	} else if r.tag != nil {
		j.removedEntries(r, a.unmet)
	}
}

func (j judge) missingSection(r *release, unmet []requirement) {
	message := fmt.Sprintf("add a section for %s, which is tagged as %s", r.tag.text, r.tag.name)
	if len(unmet) > 0 {
		tickets := make([]string, len(unmet))
		for i, d := range unmet {
			tickets[i] = d.text
		}
		message += ", and name in it " + strings.Join(tickets, ", ")
	}
	if j.published.sections[r.version] != nil {
		message += "; the page had it at " + j.published.tag
		if oldest := j.page.oldest(); r.version.below(oldest) {
			message += fmt.Sprintf(", so if it was moved on purpose, set from: %s", oldest)
		}
	}
	j.add(r.version, Finding{
		Kind: kindMissingSection, Line: j.page.lineFor(r.version), Version: r.tag.text,
		Commit: r.tag.commit.id, Message: message,
	})
}

func (j judge) untaggedSection(s *section) {
	j.report.Sections = append(j.report.Sections, Section{Version: s.text, Line: s.line})
	message := s.text + " has a section but no tag: " +
		"push or fetch its tag, or move its entries to the release that had them"
	if g := j.advice.prefix; g.sections > 0 {
		message += fmt.Sprintf("; if %s is a release of this page, %s", g.example, g.setting())
	}
	j.add(s.version, Finding{Kind: kindUntaggedSection, Line: s.line, Version: s.text, Message: message})
}

// unreleased reports the changes after the last tag, when the page has no section for them.
func (j judge) unreleased(r *release, unmet []requirement, unnumbered []*change) {
	add := func(ticket, subject string, c *commit, remarks string) {
		wanted := "a section Unreleased with " + cmp.Or(ticket, "an entry")
		if r.fragments.folder != "" {
			wanted = cmp.Or(ticket, "an entry") + " as " + r.fragments.suggestion(ticket) + ","
		}
		j.add(r.version, Finding{
			Kind: kindUnreleased, Line: j.page.sections[0].line, Version: unreleased,
			Ticket: ticket, Commit: c.id, Subject: j.rules.mask(subject),
			Message: fmt.Sprintf("add %s for %s, which came after %s%s",
				wanted, j.quote(subject, c), r.previous, remarks),
		})
	}
	for _, d := range unmet {
		add(d.text, d.subject(), d.commit, j.remarks(r, d))
	}
	for _, c := range unnumbered {
		add("", c.title, c.commit, j.advice.about(r, c))
	}
}

// removedEntries reports what a tagged release's section has lost, unless a missing ticket says it already.
func (j judge) removedEntries(r *release, unmet []requirement) {
	for _, e := range j.published.removedFrom(r.section) {
		names := j.rules.tickets.named(e.text, e.addresses)
		if slices.ContainsFunc(unmet, func(d requirement) bool {
			return names[d.key] || names[pullTicket(d.change.pull).key] || wordsOf(d.change.edit.written())[e.words]
		}) {
			continue
		}
		j.add(r.version, Finding{
			Kind: kindRemovedEntry, Line: r.section.line, Version: r.section.text,
			Message: fmt.Sprintf("put back %s, which %s had at %s; if it was removed on purpose, set except: ['%[2]s']",
				quoteEntry(e), r.section.text, j.published.tag),
		}, slices.Collect(maps.Keys(names))...)
	}
}

func (d requirement) subject() string {
	if d.commit == d.change.commit {
		return d.change.title
	}
	return d.commit.subject
}

// remarks returns the end of a finding's message: why the ticket is asked for, and a setting that would excuse it.
func (j judge) remarks(r *release, d requirement) string {
	var remarks string
	switch pull := pullTicket(d.change.pull); {
	case d.asPull() && d.change.entry == entryLost:
		remarks = fmt.Sprintf("; the entry that it wrote, %s, is not there", quoteEntry(d.change.edit.written()[0]))
	case d.asPull():
		remarks = "; it is asked for as its pull request because its commits name no ticket"
	case d.change.pull != 0 && !d.strict:
		remarks = "; its pull request, " + pull.text + ", would do too"
	case d.change.pull != 0 && r.names(pull.key):
		remarks = "; its pull request, " + pull.text + ", is not enough, because ticket_pattern matches"
	}
	if s := j.page.naming(d.key); s != nil {
		return remarks + fmt.Sprintf("; the page has it under %s (line %d)", s.text, s.line)
	}
	return remarks + j.advice.about(r, d.change)
}

func (j judge) quote(subject string, c *commit) string {
	return fmt.Sprintf(`"%s" (%s)`, textfmt.Line(j.rules.mask(subject), 120), c.shortID())
}

func quoteEntry(e entry) string {
	return `"` + textfmt.Line(strings.Join(strings.Fields(e.text), " "), 80) + `"`
}
