package releasenotes

import (
	"context"
	"slices"
)

// A comparison is all that is known of the page and the history.
type comparison struct {
	at        location
	rules     rules
	page      page
	published published
	history   history
	product   product
	pairing
}

// readFiles lists the files of the changes that may be findings, and marks those that touch no product file or
// may have written an entry. It returns an error if git fails.
func (c *comparison) readFiles(ctx context.Context) error {
	mayHoldEntry := func(f changedFile) bool {
		return f.path == c.at.page || f.added && c.product.fragments.holds(f.path)
	}
	var changes []*change
	for _, r := range c.releases {
		changes = append(changes, r.possibleFindings()...)
	}
	files, err := c.at.repo.files(ctx, commitsOf(changes))
	if err != nil {
		return err
	}
	for _, ch := range changes {
		ch.files = files[ch.commit.id]
		ch.outsideProduct = !c.product.touchedBy(ch.files)
		if slices.ContainsFunc(ch.files, mayHoldEntry) {
			ch.entry = entryUnread
		}
	}
	next := c.inPreparation()
	for _, ch := range next.work.changes {
		if next.fragments.addedBy(ch.files) {
			ch.entry = fragmentPending
		}
	}
	return nil
}

func (c *change) needsEntryRead() bool { return c.entry == entryUnread && !c.outsideProduct }

// readEntries looks for the entries that those changes wrote. It reads the edits of all the changes in their
// releases, so that one change's entry is not taken for another's. It returns an error if a patch cannot be read.
func (c *comparison) readEntries(ctx context.Context) error {
	var releases []*release
	var changes []*change
	for _, r := range c.releases {
		if slices.ContainsFunc(r.work.changes, (*change).needsEntryRead) {
			releases, changes = append(releases, r), append(changes, r.work.changes...)
		}
	}
	paths := []string{c.at.page}
	if c.product.fragments.folder != "" {
		paths = append(paths, c.product.fragments.folder)
	}
	patches, err := c.at.repo.patches(ctx, commitsOf(changes), paths)
	if err != nil {
		return err
	}
	for _, ch := range changes {
		ch.edit = parseEdit(patches[ch.commit.id], c.product, c.page, c.rules)
	}

	sections := c.page.byVersion()
	for _, r := range releases {
		finder := newEntryFinder(r)
		for _, ch := range r.work.changes {
			switch {
			case !ch.needsEntryRead():
			case finder.fromFragment(ch):
				ch.entry = fragmentOnPage
			case finder.onPage(ch, sections):
				ch.entry = entryOnPage
			case len(ch.edit.written()) > 0:
				ch.entry = entryLost
			}
		}
	}
	return nil
}

func commitsOf(changes []*change) []*commit {
	commits := make([]*commit, len(changes))
	for i, c := range changes {
		commits[i] = c.commit
	}
	return commits
}
