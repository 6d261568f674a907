package releasenotes

import (
	"regexp"
	"strings"
	"unicode"
)

// A heading names a version, or is "Unreleased".
type heading struct {
	parsedVersion // with no version for Unreleased
	level         int
	name          string // the words before the version, in lower case
	rest          string // what follows the version
}

const unreleased = "Unreleased"

var (
	headingWord = regexp.MustCompile(`[\pL\pN@](?:[\pL\pN@./_+!'’-]*[\pL\pN])?`)
	dottedDate  = regexp.MustCompile(`^\d\d?\.\d\d?\.(?:19|20)\d\d$`)
	// These words make a heading speak about a version: "Upgrading from 1.1.0".
	aboutVersion = regexp.MustCompile(`\b(?:from|to|since|before|after|than)(?: version)?$`)
	proseFollows = regexp.MustCompile(`^\.? +\pL`)
	// Generators put these groups of entries at the level of the version itself, or above it.
	entryGroup = regexp.MustCompile(`(?i)^\PL*(?:added|changed|deprecated|removed|fixed|security|(?:new )?features|` +
		`(?:bug ?)?fixes|(?:breaking |other )?changes|(?:performance )?improvements|enhancements|reverts|` +
		`documentation|dependencies|highlights|what['’]s (?:changed|new)|new contributors)\PL*$`)
)

// parseHeading returns the version that a heading names, or false if it names none. If dates is set, a date such
// as 2026-01-31 counts as a version.
func parseHeading(text string, level int, prefix tagPrefix, dates bool) (heading, bool) {
	const mostWords = 12 // further on, a version is part of a sentence
	var name []string
	for _, span := range headingWord.FindAllStringIndex(text, mostWords) {
		word := text[span[0]:span[1]]
		h := heading{level: level, name: strings.ToLower(strings.Join(name, " ")), rest: text[span[1]:]}
		if len(name) == 0 && strings.EqualFold(word, unreleased) {
			h.text = unreleased
			return h, true
		}
		s, ok := prefix.word(word)
		if !ok {
			// Of versions that are released together, as in "1.2.0/0.9.0", the first is the page's own.
			first, _, _ := strings.Cut(word, "/")
			s, ok = parseVersion(first)
		}
		if ok && (dates || s.shape != dated) && !dottedDate.MatchString(word) {
			h.parsedVersion = s
			// "1.1 Introduction" and "Python 3.12 support" hold a number, and name no release.
			notARelease := s.shape == twoPart && word == s.text && proseFollows.MatchString(h.rest)
			return h, !notARelease && !aboutVersion.MatchString(h.name)
		}
		if strings.ContainsFunc(word, unicode.IsLetter) {
			name = append(name, word)
		}
	}
	return heading{}, false
}

// subheadingOf reports whether h, which follows the heading of a section, belongs to that section although
// it holds a version: "Go 1.22" or "1.2.0 migration guide" below "1.2.0".
func (h heading) subheadingOf(section heading) bool {
	switch {
	case h.level <= section.level:
		return false
	case !h.version.numbered:
		return proseFollows.MatchString(h.rest)
	case h.version == section.version && h.shape == section.shape:
		return h.name != "" || proseFollows.MatchString(h.rest)
	case h.name == "" || h.name == section.name || h.name == "version" || h.name == "release":
		return false
	}
	hasDate := strings.ContainsFunc(h.rest, unicode.IsDigit)
	return !hasDate && (h.shape == twoPart || h.level > 2)
}

// groups reports whether h only gathers the releases of a series, as "1.9" does above "1.9.1".
func (h heading) groups(next heading) bool {
	return h.shape == twoPart && next.shape == full &&
		h.level < next.level && h.version.series() == next.version.series()
}
