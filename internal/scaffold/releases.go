package scaffold

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"github.com/gatehouse-ci/gatehouse/internal/git"
	"github.com/gatehouse-ci/gatehouse/internal/textfmt"
	"github.com/gatehouse-ci/gatehouse/releasenotes"
)

// maxExceptions is how many old versions are excused by name, before the check rather starts after them.
const maxExceptions = 3

var prefixedTag = regexp.MustCompile(`^(.*?\D)\d+\.\d+`)

// inferReleases sets d.Releases to the strictest settings that the page meets today, by trying them on the history.
func (d *Draft) inferReleases(ctx context.Context, root string, top *folder) {
	page, err := releasenotes.FindPage(root)
	if err != nil && !top.Has("CHANGELOG.md") {
		return
	} else if err != nil { // it is one of several
		page = "CHANGELOG.md"
	}
	c := releasenotes.Config{Page: page}
	r := releasenotes.Check(ctx, root, c)
	if r.Reason == releasenotes.ReasonNothingToCheck {
		latest, _ := git.Run(ctx, root, "describe", "--tags", "--abbrev=0")
		if m := prefixedTag.FindStringSubmatch(latest); m != nil && m[1] != "v" {
			c.TagPrefix = m[1]
			r = releasenotes.Check(ctx, root, c)
		}
	}
	shallow, _ := git.Shallow(ctx, root)
	if r.Reason == releasenotes.ReasonNothingToCheck && git.Commit(ctx, root) != "" && !shallow {
		note := page + " gets no releases section, since it would be red: " + r.Message
		d.Notes = append(d.Notes, textfmt.Sentence(note))
		return
	}
	d.Releases = &c
	if exceptOldReleases(&c, r); releasenotes.Check(ctx, root, c).Passed() {
		c = d.withCompleteFrom(ctx, root, c)
	}
}

// released returns the sections of versions that are tagged, newest first.
func released(r releasenotes.Report) []releasenotes.Section {
	sections := slices.DeleteFunc(slices.Clone(r.Sections), func(s releasenotes.Section) bool {
		return s.Range == "" || strings.HasSuffix(s.Range, "HEAD")
	})
	slices.SortStableFunc(sections, func(a, b releasenotes.Section) int {
		return compareVersions(semverPart(b.Version), semverPart(a.Version))
	})
	return sections
}

var leadingNumbers = regexp.MustCompile(`\d+(?:\.\d+){0,2}`)

// semverPart returns a version's first three numbers without leading zeros, so that semver can compare it.
func semverPart(version string) string {
	parts := strings.Split(leadingNumbers.FindString(version), ".")
	for i, part := range parts {
		parts[i] = part[min(len(part)-len(strings.TrimLeft(part, "0")), max(len(part)-1, 0)):]
	}
	return strings.Join(parts, ".")
}

// isOlder reports whether one version on the page is below another.
func isOlder(version, other string) bool { return isBefore(semverPart(version), semverPart(other)) }

// exceptOldReleases sets c.Except or c.From to leave out the old releases on which the page and the tags disagree.
// A problem with the latest stays red.
func exceptOldReleases(c *releasenotes.Config, r releasenotes.Report) {
	sections := released(r)
	var old []string
	for _, f := range r.Findings {
		if len(sections) == 0 || f.Version == "" {
			continue
		}
		if isOlder(f.Version, sections[0].Version) && !slices.Contains(old, f.Version) {
			old = append(old, f.Version)
		}
	}
	if len(old) <= maxExceptions {
		c.Except = old
		return
	}
	for _, s := range sections {
		if slices.ContainsFunc(old, func(version string) bool { return !isOlder(version, s.Version) }) {
			break
		}
		c.From = s.Version
	}
}

// withCompleteFrom returns plain with complete_from if the latest releases name their tickets, and with as few changes
// excused as that takes. Otherwise it returns plain as it is.
func (d *Draft) withCompleteFrom(ctx context.Context, root string, plain releasenotes.Config) releasenotes.Config {
	withoutBots := plain
	withoutBots.IgnoreAuthors = []string{"[bot]"}
	candidates := []releasenotes.Config{plain, withoutBots}
	if d.Change != nil {
		onlyCode := withoutBots
		onlyCode.Paths = d.Change.Code
		candidates = append(candidates, onlyCode)
	}
	sections := released(releasenotes.Check(ctx, root, plain))
	for _, c := range candidates {
		if c.CompleteFrom = completeFrom(ctx, root, c, sections); c.CompleteFrom == "" {
			continue
		}
		for _, c.Written = range []releasenotes.Written{"", releasenotes.AtRelease} {
			if r := releasenotes.Check(ctx, root, c); r.Passed() && (c.Written != "" || hasUnreleasedSection(r)) {
				return c
			}
		}
	}
	return plain
}

// completeFrom returns the oldest release from which on all name their tickets, or "" if fewer than two of those
// have tickets.
func completeFrom(ctx context.Context, root string, c releasenotes.Config, sections []releasenotes.Section) string {
	const minReleases = 2 // releases with tickets
	if len(sections) == 0 {
		return ""
	}
	c.CompleteFrom = sections[len(sections)-1].Version
	version, withTickets := "", 0
	for _, s := range released(releasenotes.Check(ctx, root, c)) {
		if s.Named < s.Tickets {
			break
		}
		if s.Tickets > 0 {
			withTickets++
		}
		if withTickets >= minReleases {
			version = s.Version
		}
	}
	return version
}

// hasUnreleasedSection reports whether the page has a section for what is not released yet.
func hasUnreleasedSection(r releasenotes.Report) bool {
	return slices.ContainsFunc(r.Sections, func(s releasenotes.Section) bool {
		return strings.HasSuffix(s.Range, "HEAD")
	})
}
