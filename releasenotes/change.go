package releasenotes

import "slices"

// A change is a merge, a squashed pull request or a direct commit.
type change struct {
	commit  *commit   // the one that landed it
	own     []*commit // those that were written for it
	title   string
	pull    int
	tickets []citation

	direct      bool // it is a commit that names no number, and so cannot be asked for
	ignored     bool
	reverted    bool    // it was undone in the same release, or undid such a change
	reappliedBy *change // the revert of its revert
	backports   []backport

	// The rest is read only for a change that would otherwise be red.
	files          []changedFile
	outsideProduct bool
	entry          entryState
	edit           *edit // set for all changes of a release, or for none
}

// An entryState is what became of the entry that a change wrote.
type entryState int

const (
	noEntry         entryState = iota
	entryUnread                // it edited the page or added a fragment, and no entry of its own is known
	entryOnPage                // it need not name its own pull request
	entryLost                  // its entry was deleted, or is under another release
	fragmentPending            // a fragment that it added still exists
	fragmentOnPage             // a fragment that it added was made part of the section
)

func (c *change) commits() []*commit {
	if c.commit.merge() {
		return append([]*commit{c.commit}, c.own...)
	}
	return c.own
}

// keys returns the change's tickets and its pull request.
func (c *change) keys() []ticketKey {
	var keys []ticketKey
	for _, t := range c.tickets {
		keys = append(keys, t.key)
	}
	if c.pull != 0 {
		keys = append(keys, pullTicket(c.pull).key)
	}
	return keys
}

// A citation is a ticket, with the commit that names it.
type citation struct {
	ticket
	commit *commit
}

// cite adds the tickets that a commit names, except for the change's own pull request.
func (c *change) cite(by *commit, tickets []ticket) {
	for _, t := range tickets {
		if c.pull == 0 || t.text != pullTicket(c.pull).text {
			c.tickets = append(c.tickets, citation{t, by})
		}
	}
}

// A changeSet holds the changes in a range of history.
type changeSet struct {
	rules      rules
	changes    []*change
	unnumbered int // commits with no number to check
}

// addLine adds a line of history on which each commit landed by itself.
func (w *changeSet) addLine(line []historyNode) {
	for _, e := range line {
		if e.merge() {
			w.addMerge(e)
		} else {
			w.addCommit(e.commit)
		}
	}
}

func (w *changeSet) addCommit(c *commit) {
	from := mergeInfoOf(c)
	ch := &change{commit: c, own: []*commit{c}, title: c.subject, pull: from.pull}
	ch.cite(c, w.ticketsOf(c, from.words))
	if from.pull != 0 {
		for _, subject := range squashedSubjects(c.body) {
			if !w.rules.subjects.matches(subject) {
				ch.cite(c, w.rules.tickets.all(subject))
			}
		}
	}

	ch.direct, ch.ignored = ch.pull == 0 && len(ch.tickets) == 0, w.rules.ignores(c)
	if ch.direct && !ch.ignored {
		w.unnumbered++
	}
	w.changes = append(w.changes, ch)
}

func (w *changeSet) ticketsOf(c *commit, subject string) []ticket {
	return append(w.rules.tickets.all(subject), w.rules.tickets.closed(c.body)...)
}

func (w *changeSet) addMerge(e historyNode) {
	from := mergeInfoOf(e.commit)
	if w.longLived(from, e.merged) {
		w.addLine(e.merged)
		return
	}
	own := w.ownCommits(e.merged)
	if len(own) == 0 {
		return // it brought nothing new, or only changes that stand for themselves
	}
	ch := &change{commit: e.commit, own: own, title: pullTitle(e.commit), pull: from.pull}
	w.changes = append(w.changes, ch)
	own = slices.DeleteFunc(slices.Clone(own), w.rules.ignores)
	if len(own) == 0 {
		ch.ignored = true
		return
	}

	// The merge's author is never tried on the ignore patterns: bots merge the work of people.
	ignored := w.rules.subjects.matches(e.subject) || w.rules.subjects.matches(ch.title)
	if isTemporaryMerge(e.commit) {
		ch.title, ch.pull, ignored = own[0].subject, w.rules.pullRequest, false
	}
	for _, c := range own {
		ch.cite(c, w.ticketsOf(c, c.subject))
	}
	if !ignored {
		ch.cite(e.commit, w.ticketsOf(e.commit, from.words))
	}

	ch.ignored = ignored && len(ch.tickets) == 0
	if !ignored && ch.pull == 0 && len(ch.tickets) == 0 {
		w.unnumbered += len(own)
	}
}

// longLived reports whether a merge is no change itself, but only carries some. A branch's name alone does
// not settle that for a pull request, which may come from the main branch of a fork.
func (w *changeSet) longLived(from mergeInfo, merged []historyNode) bool {
	integration := integrationBranch.MatchString(from.branch)
	if !integration && !defaultBranch.MatchString(from.branch) {
		return false
	}
	return from.pull == 0 || slices.ContainsFunc(merged, func(e historyNode) bool {
		if e.merge() {
			return len(e.merged) > 0
		}
		return mergeInfoOf(e.commit).pull != 0 || integration && len(w.ticketsOf(e.commit, e.subject)) > 0
	})
}

// ownCommits returns the commits that were written for a branch. Pull requests and long-lived branches that
// were merged into it are added as changes of their own.
func (w *changeSet) ownCommits(branch []historyNode) []*commit {
	squashes := holdsSquashes(branch)
	var own []*commit
	for _, e := range branch {
		switch from := mergeInfoOf(e.commit); {
		case e.merge() && (from.pull != 0 || w.longLived(from, e.merged)):
			w.addMerge(e)
		case e.merge():
			own = append(own, w.ownCommits(e.merged)...)
		case squashes && from.pull != 0:
			w.addCommit(e.commit)
		default:
			own = append(own, e.commit)
		}
	}
	return own
}

// holdsSquashes tells squashed pull requests on a branch from commits that end with their ticket, which look
// the same. One number is taken for a ticket, and several for pull requests.
func holdsSquashes(branch []historyNode) bool {
	first := 0
	for _, e := range branch {
		switch pull := mergeInfoOf(e.commit).pull; {
		case first == 0:
			first = pull
		case pull != 0 && pull != first:
			return true
		}
	}
	return false
}
