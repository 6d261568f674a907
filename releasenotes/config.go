package releasenotes

import (
	"fmt"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// Config says which page to check, and how much to ask of it. Only Page is required.
type Config struct {
	// Page is the file: Markdown, reStructuredText, AsciiDoc or GNU NEWS. It is relative to the folder given
	// to Check, and lies inside it.
	Page string
	// From is the oldest release that is checked. Empty means the oldest version on the page.
	From string
	// CompleteFrom is the oldest release whose section has to name its tickets. Empty means that none has to.
	CompleteFrom string
	// TagPrefix is what precedes the version in a release's tag. Empty means "v" or nothing.
	TagPrefix string
	// TicketPattern is a regular expression for the tickets that have to be named themselves: naming their
	// pull request is not enough.
	TicketPattern string
	// IgnoreSubjects and IgnoreAuthors pick the commits that need no mention. Each is a regular expression
	// that also matches where it occurs literally. A word in square brackets is never a character class.
	IgnoreSubjects, IgnoreAuthors []string
	// Paths holds the folders and globs of the product, relative to the folder given to Check. One that
	// begins with ! excludes. A change that touches none of the product needs no mention.
	Paths []string
	// Written says when entries are added to the page. Empty means PerChange.
	Written Written
	// Fragments is the folder in which unreleased entries wait as files, relative to the folder given to
	// Check, or NoFragments. Empty means the folder that towncrier or changesets is set up with, if any.
	Fragments string
	// Except lists exact versions and tickets, such as 2.1.0 and #1323, whose findings are dropped.
	Except []string
	// PullRequest is the number of the pull request whose temporary merge HEAD is, or 0 if it is not known.
	PullRequest int
	// Mask, if not nil, hides secrets in a commit's subject before a Report quotes it.
	Mask func(subject string) string
}

// Written says when a project adds entries to its page.
type Written string

// The values of Config.Written.
const (
	PerChange Written = "per-change" // each change brings its entry
	AtRelease Written = "at-release" // a section is written, or generated, when its release is prepared
)

// NoFragments is the value of Config.Fragments for which no file stands in for an entry.
const NoFragments = "none"

// A Fault is a setting that cannot be used.
type Fault struct {
	// Key is the setting's key in the manifest: page, from, complete_from, tag_prefix, ticket_pattern, ignore,
	// paths, written, fragments or except.
	Key     string
	Message string
}

// Validate lists every invalid setting in c. It reads no file.
func (c Config) Validate() []Fault {
	_, problems := c.compile()
	return problems
}

// rules is a Config that is known to be usable.
type rules struct {
	from, completeFrom version
	prefix             tagPrefix
	tickets            ticketSyntax
	subjects, authors  ignoreList
	written            Written
	except             exceptions
	pullRequest        int
	mask               func(string) string
}

func (c Config) compile() (rules, []Fault) {
	var problems []Fault
	note := func(key string, errs ...error) {
		for _, err := range errs {
			if err != nil {
				problems = append(problems, Fault{key, err.Error()})
			}
		}
	}
	r := rules{prefix: tagPrefix(c.TagPrefix), written: c.Written, pullRequest: max(c.PullRequest, 0)}
	if r.mask = c.Mask; r.mask == nil {
		r.mask = strings.Clone
	}

	switch {
	case c.Page == "":
		problems = append(problems, Fault{"page", "name the file that holds the release notes, such as CHANGELOG.md"})
	case !filepath.IsLocal(c.Page):
		note("page", fmt.Errorf("%q is not a relative path that stays inside its folder", c.Page))
	}

	var err error
	r.from, err = r.prefix.setting(c.From)
	note("from", err)
	r.completeFrom, err = r.prefix.setting(c.CompleteFrom)
	note("complete_from", err)
	if r.completeFrom.numbered && r.completeFrom.below(r.from) {
		note("complete_from", fmt.Errorf("%s is below from, %s, where the check begins: raise it, or lower from",
			r.completeFrom, r.from))
	}

	if strings.ContainsAny(c.TagPrefix, ` ~^:?*[\`) || strings.ContainsFunc(c.TagPrefix, unicode.IsControl) {
		note("tag_prefix", fmt.Errorf(
			"no tag can begin with %q: give the plain text before the version, such as api/v", c.TagPrefix))
	}

	if c.TicketPattern != "" {
		r.tickets.pattern, err = compilePattern(c.TicketPattern)
		note("ticket_pattern", err)
	}

	var errs []error
	r.subjects, errs = compileIgnoreList(c.IgnoreSubjects)
	note("ignore", errs...)
	r.authors, errs = compileIgnoreList(c.IgnoreAuthors)
	note("ignore", errs...)

	for _, written := range c.Paths {
		note("paths", validatePath(written))
	}
	if !slices.Contains([]Written{"", PerChange, AtRelease}, c.Written) {
		note("written", fmt.Errorf("%q is neither %s nor %s", c.Written, PerChange, AtRelease))
	}
	if path.IsAbs(c.Fragments) || strings.Contains(c.Fragments, `\`) {
		note("fragments", fmt.Errorf("%q is neither %s nor a relative path with forward slashes",
			c.Fragments, NoFragments))
	}
	for _, written := range c.Except {
		e, err := parseException(written, r)
		note("except", err)
		r.except = append(r.except, e)
	}

	// A pattern that is tried on both subjects and authors is one mistake.
	return r, distinct(problems)
}

// compilePattern returns an error if expr is invalid or matches the empty text, which would be found everywhere.
func compilePattern(expr string) (*regexp.Regexp, error) {
	re, err := regexp.Compile(expr)
	if err != nil {
		cause := strings.TrimPrefix(err.Error(), "error parsing regexp: ")
		return nil, fmt.Errorf("`%s` is not a regular expression: %s", expr, cause)
	}
	if re.MatchString("") {
		return nil, fmt.Errorf("`%s` matches the empty text: make it require at least one character", expr)
	}
	return re, nil
}

func distinct(problems []Fault) []Fault {
	var kept []Fault
	for _, f := range problems {
		if !slices.Contains(kept, f) {
			kept = append(kept, f)
		}
	}
	return kept
}
