package releasenotes

// A Reason tells a program why a check is red. It is empty for a green one.
type Reason string

// The values of Report.Reason.
const (
	// ReasonNotes means that the page disagrees with the tags or the history.
	ReasonNotes Reason = "notes"
	// ReasonNothingToCheck means that there was no page, history or release to compare.
	ReasonNothingToCheck Reason = "nothing_to_check"
)

// A Report is the outcome of a check.
type Report struct {
	Reason Reason `json:"reason,omitempty"`
	// Message is one sentence for people.
	Message string `json:"message"`
	// Page is the page's path from the top of the repository.
	Page string `json:"page"`
	// Head says what HEAD is: a tag, a branch's commit, or the temporary merge of a pull request. It is
	// worded to follow "HEAD is", and is empty if the history could not be read.
	Head string `json:"head"`
	// Folder is the part of a monorepo that the releases are of, or empty for the whole repository.
	Folder string `json:"folder,omitempty"`
	// From is the oldest version that was checked. Documented, Tagged and Sections begin there.
	From       string    `json:"from,omitempty"`
	Documented int       `json:"documented"`
	Tagged     int       `json:"tagged"`
	Sections   []Section `json:"sections"`
	Findings   []Finding `json:"findings"`
	// Fragments is the folder in which unreleased entries wait as files, from the top of the repository.
	Fragments string `json:"fragments,omitempty"`
	// InFragments counts the tickets after the last tag that fragments name, where no section counts them.
	InFragments int `json:"in_fragments,omitempty"`
	// Pending counts the changes after the last tag that are not asked for yet, under AtRelease.
	Pending int `json:"pending,omitempty"`
	// Excepted counts the findings that Config.Except dropped.
	Excepted int `json:"excepted,omitempty"`
	// SkippedTags names the tags, such as pre-releases, that would be releases if they had a section.
	SkippedTags []string `json:"skipped_tags,omitempty"`
	// Warnings are sentences about what was not checked, or is set in vain. They do not make the check red.
	Warnings []string `json:"warnings,omitempty"`
}

// Passed reports whether the check is green: it read the history, and found nothing wrong. The zero Report is not.
func (r Report) Passed() bool { return r.Reason == "" && r.Head != "" }

// A Section is one version on the page, with the stretch of history that it answers for.
type Section struct {
	Version string `json:"version"`
	Line    int    `json:"line"`
	// Range is in git's notation, such as v1.1.0..v1.2.0. It is empty if the section answers for none.
	Range string `json:"range"`
	// Checked is true if the section has to name its tickets.
	Checked bool `json:"checked"`
	Changes int  `json:"changes"`
	// Excused counts the changes that need no mention, for their files, by an ignore pattern or as reverted.
	Excused int `json:"excused"`
	Tickets int `json:"tickets"`
	Named   int `json:"named"`
	// Unnumbered counts the commits that had no number to check.
	Unnumbered int `json:"unnumbered"`
}

// A findingKind tells a program what a finding is about.
type findingKind string

// KindMissingTicket is the kind of finding for a section that does not name a ticket of its range.
const KindMissingTicket findingKind = "missing_ticket"

const (
	kindMissingSection   findingKind = "missing_section"   // a release's tag has no section
	kindUntaggedSection  findingKind = "untagged_section"  // a section has no tag, and is not in preparation
	kindDuplicateSection findingKind = "duplicate_section" // a version has a second section
	kindEmptySection     findingKind = "empty_section"     // a release changed the product, and has no entry
	kindRemovedEntry     findingKind = "removed_entry"     // a release has lost an entry since the newest tag
	kindUnreleased       findingKind = "unreleased"        // a change after the last tag has no section to hold it
	kindNothingToCheck   findingKind = "nothing_to_check"  // the settings, page or checkout allow no comparison
)

// A Finding is one thing to fix.
type Finding struct {
	Kind findingKind `json:"kind"`
	// Line is the line of the heading concerned, or 0 if the page has none to point at.
	Line    int    `json:"line,omitempty"`
	Version string `json:"version,omitempty"`
	Ticket  string `json:"ticket,omitempty"`
	Commit  string `json:"commit,omitempty"`
	// Subject is the commit's own text, control characters included.
	Subject string `json:"subject,omitempty"`
	// Message says what is wrong and what to add.
	Message string `json:"message"`
}
