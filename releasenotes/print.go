package releasenotes

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"

	"github.com/gatehouse-ci/gatehouse/internal/textfmt"
)

// String returns the account for people, as lines of plain text: what was compared, a row for each section
// that had to name its tickets, each finding as page:line: message, and the verdict. Control characters are left out.
func (r Report) String() string {
	var out strings.Builder
	line := func(text string) { out.WriteString(oneLine(text) + "\n") }

	// Until HEAD is known, no tag has been counted.
	if r.Head != "" {
		documented := textfmt.Count(r.Documented, "version")
		versions := fmt.Sprintf("%s has %s documented and %d tagged", r.Page, documented, r.Tagged)
		if r.From != "" {
			versions += ", from " + r.From + " on"
		}
		line(versions + ".")
		line("HEAD is " + r.Head + ".")
		if r.Folder != "" {
			line("Changes that touch nothing in " + r.Folder + "/ need no mention.")
		}
		if r.Fragments != "" {
			line("Unreleased entries are read from " + r.Fragments + "/.")
		}
		if len(r.SkippedTags) > 0 {
			skipped := textfmt.List(r.SkippedTags, 20, ", ")
			line("These tags need no section, and their changes count toward the next release: " + skipped + ".")
		}
		line("")
	}
	if checked := r.checkedSections(); len(checked) > 0 {
		out.WriteString(table(checked))
		line("")
	}
	if r.Reason == ReasonNothingToCheck && len(r.Findings) == 1 {
		line(cmp.Or(r.Page, "release notes") + ": nothing to check: " + r.Findings[0].Message)
		return out.String()
	}
	for _, f := range r.Findings {
		place := r.Page
		if f.Line > 0 {
			place += ":" + strconv.Itoa(f.Line)
		}
		line(place + ": " + f.Message)
	}
	for _, warning := range r.Warnings {
		line("warning: " + warning)
	}
	if len(r.Findings)+len(r.Warnings) > 0 {
		line("")
	}
	line(r.Message)
	return out.String()
}

func (r Report) checkedSections() []Section {
	return slices.DeleteFunc(slices.Clone(r.Sections), func(s Section) bool { return !s.Checked || s.Range == "" })
}

func table(sections []Section) string {
	var out strings.Builder
	w := tabwriter.NewWriter(&out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(w, "section\trange\tchanges\texcused\ttickets\tnamed\tcommits with no number")
	for _, s := range sections {
		fmt.Fprintf(w, "%s\t%s\t%d\t%d\t%d\t%d\t%d\n",
			oneLine(s.Version), oneLine(s.Range), s.Changes, s.Excused, s.Tickets, s.Named, s.Unnumbered)
	}
	w.Flush()
	return out.String()
}

// summary returns the message of a check that ran to its end. A green one claims only what was compared.
func (r Report) summary() string {
	var clauses []string
	if len(r.Findings) > 0 {
		clauses = []string{fmt.Sprintf("%s needs fixing: %s", r.Page, strings.Join(r.findingCounts(), ", "))}
	} else {
		clauses = r.passedClauses()
	}
	if r.Pending > 0 {
		clauses = append(clauses, textfmt.Count(r.Pending, "change")+" after the last tag left for the next release")
	}
	if r.Excepted > 0 {
		clauses = append(clauses, "except excuses "+textfmt.Count(r.Excepted, "finding"))
	}
	return strings.Join(clauses, "; ") + "."
}

func (r Report) passedClauses() []string {
	var ranges []string
	var tickets, named, unnumbered int
	for _, s := range r.checkedSections() {
		ranges = append(ranges, s.Range)
		tickets, named, unnumbered = tickets+s.Tickets, named+s.Named, unnumbered+s.Unnumbered
	}
	clauses := []string{fmt.Sprintf("%s agrees with %s", r.Page, textfmt.Count(r.Tagged, "release tag"))}
	switch where := textfmt.List(ranges, 3, ", "); {
	case ranges == nil:
		clauses = append(clauses, "tickets were not asked for")
	case tickets == 0:
		clauses = append(clauses, "there is no ticket to name in "+where)
	case named < tickets: // the clauses that follow say why the rest need not be
		clauses[0] += " and names every ticket that it must in " + where
	default:
		clauses[0] += fmt.Sprintf(" and names %d of %s in %s", named, textfmt.Count(tickets, "ticket"), where)
	}
	if r.InFragments > 0 {
		clauses = append(clauses, "fragments name "+textfmt.Count(r.InFragments, "unreleased ticket"))
	}
	if unnumbered > 0 {
		clauses = append(clauses, textfmt.Count(unnumbered, "commit")+" had no number to check")
	}
	return clauses
}

func (r Report) findingCounts() []string {
	home := "section"
	if r.Fragments != "" {
		home = "fragment"
	}
	counts := map[findingKind]int{}
	for _, f := range r.Findings {
		counts[f.Kind]++
	}
	var parts []string
	add := func(kind findingKind, noun, trouble string) {
		if counts[kind] > 0 {
			parts = append(parts, textfmt.Count(counts[kind], noun)+" "+trouble)
		}
	}
	add(kindMissingSection, "release", "with no section")
	add(kindUntaggedSection, "section", "with no tag")
	add(kindDuplicateSection, "section", "repeated")
	add(KindMissingTicket, "ticket", "not named")
	add(kindEmptySection, "section", "with no entry")
	add(kindRemovedEntry, "item", "removed from a release")
	add(kindUnreleased, "item", "after the last tag with no "+home)
	return parts
}

// oneLine makes text from commits, tags and the page safe to print.
func oneLine(text string) string { return textfmt.Line(text, 4000) }
