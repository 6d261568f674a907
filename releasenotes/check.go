// Package releasenotes compares a page of release notes with a repository's tags, and with what was merged
// between them.
//
// Every release needs a section and every section a tag, except for the release in preparation. From a
// chosen version on, a section also has to name the tickets of the changes in its range. On the temporary
// merge of a pull request the branch's commits are read, so an omission is red before it is merged.
//
// The check needs the git program and a clone with its whole history. It changes nothing, and runs git a dozen
// times at most, however long the history is. Whatever keeps it from comparing makes it red.
package releasenotes

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"
)

// Check compares the page that c names with the repository that holds dir. It trusts that repository
// whoever owns it. The page is read from the working tree, so edits count before they are committed.
//
// Check returns no error: an invalid Config, a missing page or a failing git give a red Report with the cause.
func Check(ctx context.Context, dir string, c Config) Report {
	report := Report{Page: filepath.ToSlash(c.Page), Sections: []Section{}, Findings: []Finding{}}
	if err := report.fill(ctx, dir, c); err != nil {
		cause := oneLine(err.Error())
		report.Reason = ReasonNothingToCheck
		report.Message = "The release notes could not be checked, because " + cause + "."
		report.Findings = []Finding{{Kind: kindNothingToCheck, Message: cause}}
		return report
	}

	for i, f := range report.Findings {
		report.Findings[i].Message = oneLine(f.Message)
	}
	for i, warning := range report.Warnings {
		report.Warnings[i] = oneLine(warning)
	}
	if len(report.Findings) > 0 {
		report.Reason = ReasonNotes
	}
	report.Message = oneLine(report.summary())
	return report
}

// fill runs the check, and returns an error if it cannot finish. r then keeps what was found up to that point.
func (r *Report) fill(ctx context.Context, dir string, config Config) error {
	rules, problems := config.compile()
	if len(problems) > 0 {
		return invalidSettings(problems)
	}
	at, err := locate(dir, config.Page)
	if err != nil {
		return err
	}
	r.Page = at.page
	text, err := readPage(filepath.Join(at.repo.top, at.page))
	if err != nil {
		return err
	}

	c := &comparison{at: at, rules: rules}
	var parsing sync.WaitGroup
	parsing.Go(func() { c.page = parsePage(text, formatsOf(at.page), rules) })
	c.history, err = readHistory(ctx, at.repo, rules.prefix)
	parsing.Wait()
	if len(c.page.sections) == 0 {
		return errors.New(`no heading on the page names a version: add one such as "## 1.2.0"`)
	}
	r.setFrom(c, c.page.oldest())
	if err != nil {
		return err
	}
	r.Head = c.history.describeHead(rules.pullRequest)

	if err := r.findProduct(ctx, c, config); err != nil {
		return err
	}
	if err := r.pairReleases(ctx, c); err != nil {
		return err
	}
	if err := c.readFiles(ctx); err != nil {
		return err
	}
	if err := c.readEntries(ctx); err != nil {
		return explainUnread(ctx, at.repo, err)
	}
	c.judge(r)
	r.Warnings = append(r.Warnings, rules.except.warnings()...)
	return nil
}

// setFrom sets the oldest release that is checked: oldest, unless from or complete_from says otherwise.
func (r *Report) setFrom(c *comparison, oldest version) {
	c.from = cmp.Or(c.rules.from, oldest)
	if c.rules.completeFrom.numbered && c.rules.completeFrom.below(c.from) {
		c.from = c.rules.completeFrom // a release cannot name its tickets without a section
	}
	r.From, r.Documented = c.from.String(), c.page.documented(c.from)
}

// findProduct sets c.product: which files need a mention, and which are fragments. It returns an error if an
// entry of paths never matched, git fails, or the fragments cannot be read.
func (r *Report) findProduct(ctx context.Context, c *comparison, config Config) error {
	patterns := pathPatterns(c.at.folder, config.Paths)
	problems, err := unmatchedPaths(ctx, c.at.repo, patterns)
	if err != nil {
		return err
	}
	if len(problems) > 0 {
		return invalidSettings(problems)
	}
	if !includesAny(patterns) {
		r.Folder = componentFolder(c.at.repo.top, c.at.page, c.rules.prefix, c.history.otherTags)
	}
	fragments, err := readFragments(c.at, config.Fragments, c.rules.tickets)
	r.Fragments = fragments.folder
	c.product = product{patterns: patterns, folder: r.Folder, page: c.at.page, fragments: fragments}
	return err
}

// pairReleases picks the tags that are releases, reports the others, and pairs the releases with the sections. It
// returns an error if there is no release to check, or git fails.
func (r *Report) pairReleases(ctx context.Context, c *comparison) (err error) {
	sections := c.page.byVersion()
	tags, skipped := releaseTags(c.history.tags, sections)
	if len(tags) == 0 {
		return noReleaseTags(c.history, c.rules.prefix, c.at.page, sections)
	}
	mayHaveLostSections := !c.rules.from.numbered && tags[0].version.below(c.from)
	newest := newestTag(tags, sections)
	if newest.commit != nil && (mayHaveLostSections || c.rules.completeFrom.numbered) {
		if c.published, err = readPublished(ctx, c.at, newest, c.page, c.rules); err != nil {
			return explainUnread(ctx, c.at.repo, err)
		}
		if oldest := c.published.oldest(tags); oldest.numbered && oldest.below(c.from) {
			r.setFrom(c, oldest)
		}
	}

	for _, t := range slices.Backward(skipped) {
		if t.commit.reachable && !t.version.below(c.from) {
			r.SkippedTags = append(r.SkippedTags, t.name)
		}
	}
	if names := c.history.unreadableTags(c.rules.prefix, c.from); len(names) > 0 {
		r.Warnings = append(r.Warnings, unreadableWarning(names, c.rules.prefix))
	}
	if c.pairing, err = pairReleases(c.page, tags, c.history.head, c.from, c.rules); err != nil {
		return err
	}
	c.inPreparation().fragments = c.product.fragments
	r.Tagged = c.tagged()
	return nil
}

// explainUnread gives the likely cause of an error from reading an earlier version of the page.
func explainUnread(ctx context.Context, repo repository, err error) error {
	if !repo.partial(ctx) {
		return err
	}
	return errors.New("this partial clone cannot fetch the page's earlier versions, which show deleted entries: " +
		"check out with no filter and no sparse-checkout")
}

// A location is where a check runs. Its paths are from the top of the repository, as git knows them: with
// links followed.
type location struct {
	repo         repository
	folder, page string
}

// locate finds the repository that holds dir, and the page in it. It returns an error if dir cannot be opened
// or is in no repository, or if the page is a link out of it.
func locate(dir, page string) (location, error) {
	dir, err := filepath.Abs(dir)
	if err == nil {
		dir, err = filepath.EvalSymlinks(dir)
	}
	if err != nil {
		return location{}, fmt.Errorf("the folder cannot be opened: %w", err)
	}
	repo, err := findRepository(dir)
	if err != nil {
		return location{}, err
	}

	file := filepath.Join(dir, page)
	// A page that cannot be reached keeps its path, and reading it tells why.
	if target, err := filepath.EvalSymlinks(file); err == nil {
		file = target
	}
	page, err = filepath.Rel(repo.top, file)
	if err != nil || !filepath.IsLocal(page) {
		return location{}, errors.New("the page is a link that leads out of the repository")
	}
	folder, err := filepath.Rel(repo.top, dir)
	return location{repo, filepath.ToSlash(folder), filepath.ToSlash(page)}, err
}

func invalidSettings(problems []Fault) error {
	lines := make([]string, len(problems))
	for i, p := range problems {
		lines[i] = p.Key + ": " + p.Message
	}
	return fmt.Errorf("the settings are invalid: %s", strings.Join(lines, "; "))
}
