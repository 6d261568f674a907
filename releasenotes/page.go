package releasenotes

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const maxPageSize = 16 << 20

// A section is a version's heading, and what stands below it.
type section struct {
	heading
	line    int
	blocks  []block // the heading is the first
	names   map[ticketKey]bool
	commits func() map[string]bool // the ids that it names, whole or abbreviated
}

// A page is the release notes.
type page struct {
	text     string
	format   format
	sections []*section // from top to bottom
}

// readPage returns the page's text, or an error if it is missing, no regular file, too large or unreadable.
func readPage(file string) (string, error) {
	info, err := os.Stat(file)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return "", errors.New("the page does not exist: create it, or correct the setting page")
	case err == nil && !info.Mode().IsRegular():
		return "", errors.New("the page is not a file: set page to the file that holds the release notes")
	case err == nil && info.Size() > maxPageSize:
		return "", fmt.Errorf("the page is larger than %d MiB: move its older sections to another file",
			maxPageSize>>20)
	}
	source, err := os.ReadFile(file)
	if err != nil {
		return "", fmt.Errorf("the page cannot be read: %w", err)
	}
	return decode(string(source)), nil
}

func withLineFeeds(text string) string {
	return strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n")
}

// decode returns the text of a file, with line feeds for line ends.
func decode(content string) string {
	// The decoder cannot fail: it replaces what is invalid.
	text, _, _ := transform.String(unicode.BOMOverride(unicode.UTF8.NewDecoder()), content)
	return withLineFeeds(text)
}

// parsePage reads the text in the format that finds the most sections.
func parsePage(text string, formats []format, r rules) page {
	var best page
	for _, f := range formats {
		blocks := f.blocks(text)
		p := page{text, f, sectionsOf(blocks, r.prefix, false)}
		if !p.oldest().numbered {
			// Only where nothing else is a version are dates taken for versions.
			p.sections = sectionsOf(blocks, r.prefix, true)
		}
		if len(p.sections) > len(best.sections) {
			best = p
		}
	}
	for _, s := range best.sections {
		text, addresses := s.content()
		s.names = r.tickets.named(text, addresses)
		s.commits = sync.OnceValue(func() map[string]bool { return namedCommits(s.content()) })
	}
	return best
}

func sectionsOf(blocks []block, prefix tagPrefix, dates bool) []*section {
	var sections []*section
	var open *section
	var start int
	for i, b := range blocks {
		if b.kind == title {
			h, versioned := parseHeading(b.text, b.level, prefix, dates)
			switch {
			case versioned && (open == nil || !h.subheadingOf(open.heading)):
				if open != nil && open.groups(h) {
					sections = sections[:len(sections)-1]
				}
				open, start = &section{heading: h, line: b.line}, i
				sections = append(sections, open)
			case open != nil && b.level <= open.level && !entryGroup.MatchString(b.text):
				open = nil
			}
		}
		if open != nil {
			open.blocks = blocks[start : i+1]
		}
	}
	return sections
}

func (s *section) content() (text string, addresses []string) {
	var all strings.Builder
	for _, b := range s.blocks {
		all.WriteString(b.text)
		all.WriteByte('\n')
		addresses = append(addresses, b.addresses...)
	}
	return all.String(), addresses
}

// namesCommit reports whether the section has the commit's id, in its text or in a link.
func (s *section) namesCommit(c *commit) bool {
	ids := s.commits()
	for length := shortIDLength; len(ids) > 0 && length <= len(c.id); length++ {
		if ids[c.id[:length]] {
			return true
		}
	}
	return false
}

var (
	yankedMark     = regexp.MustCompile(`(?i)\byanked\b`)
	unreleasedMark = regexp.MustCompile(`(?i)^\PL*(?:unreleased|not yet released|in development)\PL*$`)
)

// yanked reports whether the heading says that the release was withdrawn, which may have cost it its tag.
func (s *section) yanked() bool { return yankedMark.MatchString(s.rest + " " + s.name) }

// saysUnreleased reports whether a numbered section has that word in place of a date.
func (s *section) saysUnreleased() bool {
	if unreleasedMark.MatchString(s.rest) {
		return true
	}
	return len(s.blocks) > 1 && s.blocks[1].kind == paragraph && unreleasedMark.MatchString(s.blocks[1].text)
}

// byVersion returns the first section of each version. Unreleased is under the zero version.
func (p page) byVersion() map[version]*section {
	sections := map[version]*section{}
	for _, s := range slices.Backward(p.sections) {
		sections[s.version] = s
	}
	return sections
}

// oldest returns the lowest version on the page, if there is one.
func (p page) oldest() version {
	var oldest version
	for _, s := range p.sections {
		if s.version.numbered && (!oldest.numbered || s.version.below(oldest)) {
			oldest = s.version
		}
	}
	return oldest
}

// lineFor returns the heading next to which a section for v belongs: that of the next lower version, or else
// the last one.
func (p page) lineFor(v version) int {
	var lower *section
	for _, s := range p.sections {
		if s.version.numbered && s.version.below(v) && (lower == nil || lower.version.below(s.version)) {
			lower = s
		}
	}
	if lower == nil {
		lower = p.sections[len(p.sections)-1]
	}
	return lower.line
}

// naming returns the first section that names a ticket, or nil.
func (p page) naming(key ticketKey) *section {
	if i := slices.IndexFunc(p.sections, func(s *section) bool { return s.names[key] }); i >= 0 {
		return p.sections[i]
	}
	return nil
}

// documented counts the versions that have a section, from the given one on.
func (p page) documented(from version) int {
	sections := p.byVersion()
	maps.DeleteFunc(sections, func(v version, _ *section) bool { return !v.numbered || v.below(from) })
	return len(sections)
}
