package releasenotes

import (
	"regexp"
	"slices"
	"strings"

	"github.com/bluekeyes/go-gitdiff/gitdiff"
)

// An edit is what a change wrote on the page and in fragments. A pull request cannot know its number before
// it is opened, so its entry need not have it: the entry is found again by its words.
type edit struct {
	added, removed []entry
	headings       []version // of the sections that it began, numbered or dated
	fragments      []fragment
}

// A fragment is one that a change added. By now it may have been made part of the page.
type fragment struct {
	tickets []ticketKey // in its name
	entries []entry
}

func parseEdit(files []*gitdiff.File, prod product, p page, r rules) *edit {
	e := &edit{}
	for _, file := range files {
		switch {
		case file.NewName == prod.page:
			added := p.format.blocks(patchLines(file, gitdiff.OpAdd))
			removed := p.format.blocks(patchLines(file, gitdiff.OpDelete))
			added = slices.DeleteFunc(added, func(b block) bool { return e.noteHeading(b, r.prefix) })
			e.added, e.removed = without(entriesOf(added), entriesOf(removed)), entriesOf(removed)
		case file.IsNew && prod.fragments.holds(file.NewName):
			text := patchLines(file, gitdiff.OpAdd)
			blocks := p.format.blocks(text[len(frontMatter.FindString(text)):])
			e.fragments = append(e.fragments, fragment{fragmentTickets(file.NewName, r.tickets), entriesOf(blocks)})
		}
	}
	return e
}

var indentation = regexp.MustCompile(`(?m)^[ \t]+`)

// patchLines returns the added or the deleted lines, unindented: outside their list they would be read as code.
func patchLines(file *gitdiff.File, op gitdiff.LineOp) string {
	var text strings.Builder
	for _, hunk := range file.TextFragments {
		for _, line := range hunk.Lines {
			if line.Op == op {
				text.WriteString(line.Line)
			}
		}
		text.WriteString("\n\n")
	}
	// git divides UTF-16 in the middle of a character. Without its zero bytes, the ASCII in it can be read.
	ascii := strings.NewReplacer("\x00", "", "\xff\xfe", "", "\xfe\xff", "").Replace(text.String())
	return indentation.ReplaceAllString(decode(ascii), "")
}

// noteHeading reports whether an added block is a section's heading or its date. A heading that was changed
// without its underline looks like a short paragraph.
func (e *edit) noteHeading(b block, prefix tagPrefix) bool {
	if b.kind != title && b.kind != paragraph {
		return false
	}
	h, ok := parseHeading(b.text, b.level, prefix, false)
	ok = ok && (b.kind == title || !strings.Contains(h.name, " ") && !proseFollows.MatchString(h.rest) && h.rest != ".")
	if ok || dateLine.MatchString(newEntry(b).words) {
		e.headings = append(e.headings, h.version)
		return true
	}
	return false
}

// preparesRelease reports whether the edit began a numbered section, which is when fragments become entries.
func (e *edit) preparesRelease() bool {
	return slices.ContainsFunc(e.headings, func(v version) bool { return v.numbered })
}

// written returns all the entries that the change wrote.
func (e *edit) written() []entry {
	if e == nil {
		return nil
	}
	entries := slices.Clone(e.added)
	for _, f := range e.fragments {
		entries = append(entries, f.entries...)
	}
	return entries
}

// An entryFinder looks in the sections of one release for what its changes wrote.
type entryFinder struct {
	release *release
	entries []entry
	words   map[string]bool
}

func newEntryFinder(r *release) entryFinder {
	f := entryFinder{release: r}
	for _, s := range r.sections() {
		f.entries = append(f.entries, entriesOf(s.blocks)...)
	}
	f.words = wordsOf(f.entries)
	return f
}

// onPage reports whether what the change wrote on the page stands for it.
func (f entryFinder) onPage(c *change, sections map[version]*section) bool {
	if len(c.edit.headings) > 0 && len(c.edit.added) <= len(c.edit.removed) {
		return true // it gave a section its number or its date
	}
	// Notes that are written after the tag land in the next release's range.
	for _, v := range c.edit.headings {
		s := sections[v]
		if s != nil && v.numbered && len(without(c.edit.added, entriesOf(s.blocks))) < len(c.edit.added) {
			return true
		}
	}
	return f.hasAny(c, c.edit.added)
}

// fromFragment reports whether a fragment that the change added has become part of the release's section.
// One with neither a number nor a text says that the change needs no entry.
func (f entryFinder) fromFragment(c *change) bool {
	return slices.ContainsFunc(c.edit.fragments, func(fr fragment) bool {
		blank := len(fr.tickets) == 0 && len(fr.entries) == 0
		return blank && f.release.version.numbered ||
			slices.ContainsFunc(fr.tickets, f.release.names) ||
			f.hasAny(c, fr.entries)
	})
}

// hasAny reports whether one of the entries that c wrote is in the release's sections, as written or reworded.
func (f entryFinder) hasAny(c *change, written []entry) bool {
	if slices.ContainsFunc(written, func(w entry) bool { return f.words[w.words] }) {
		return true
	}
	return slices.ContainsFunc(written, func(w entry) bool {
		return slices.ContainsFunc(f.entries, func(e entry) bool {
			return w.rewordedAs(e) && !f.writtenByAnother(e, w, c)
		})
	})
}

// writtenByAnother reports whether e only resembles w, which c wrote: another change wrote something more
// like e, and not in place of w.
func (f entryFinder) writtenByAnother(e, w entry, c *change) bool {
	similarity := w.similarity(e)
	closer := func(theirs entry) bool { return theirs.similarity(e) > similarity }
	return slices.ContainsFunc(f.release.work.changes, func(other *change) bool {
		rewrote := slices.ContainsFunc(other.edit.removed, w.rewordedAs) ||
			len(c.edit.fragments) > 0 && other.edit.preparesRelease()
		return other != c && !rewrote && slices.ContainsFunc(other.edit.written(), closer)
	})
}
