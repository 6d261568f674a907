// Package releasenotes compares a page of release notes with a repository's tags, and with what was merged
// between them.
//
// Every release needs a section and every section a tag, except for the release in preparation. From a
// chosen version on, a section also has to name the tickets of the changes in its range. On the temporary
// merge of a pull request the branch's commits are read, so an omission is red before it is merged.
//
// The check needs the git program and a clone with its whole history. It changes nothing, and runs git five
// times at most. Whatever keeps it from comparing makes it red.
package releasenotes

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
)

// Check compares the page that c names with the repository that holds dir. It trusts that repository
// whoever owns it. The page is read from the working tree, so edits count before they are committed.
//
// Check returns no error: a faulty Config, a missing page or a failing git give a red Report with the cause.
func Check(ctx context.Context, dir string, c Config) Report {
	report := Report{Page: filepath.ToSlash(c.Page), Sections: []Section{}, Findings: []Finding{}}
	if err := report.fill(ctx, dir, c); err != nil {
		cause := oneLine(err.Error())
		report.Reason = ReasonNothingToCheck
		report.Message = "The release notes could not be checked, because " + cause + "."
		report.Findings = []Finding{{Kind: KindNothingToCheck, Message: cause}}
		return report
	}

	for i, f := range report.Findings {
		report.Findings[i].Message = oneLine(f.Message)
	}
	if len(report.Findings) > 0 {
		report.Reason = ReasonNotes
	}
	report.Message = oneLine(report.sentence())
	return report
}

// fill notes each fact as it is learnt, so that a check that cannot finish still tells what it saw.
func (r *Report) fill(ctx context.Context, dir string, c Config) error {
	rules, faults := c.compile()
	if len(faults) > 0 {
		return faultsError(faults)
	}
	repo, pagePath, err := locate(dir, c.Page)
	if err != nil {
		return err
	}
	r.Page = pagePath

	source, err := readPage(filepath.Join(repo.top, pagePath))
	if err != nil {
		return err
	}
	page := parsePage(source, rules)
	if len(page) == 0 {
		return errors.New(`no heading on the page names a version: add one such as "## 1.2.0"`)
	}
	from := cmp.Or(rules.from, page.oldest())
	if rules.completeFrom != "" && rules.completeFrom.below(from) {
		from = rules.completeFrom // a release cannot name its tickets without a section
	}
	r.From, r.Documented = from.String(), page.documented(from)

	history, err := readHistory(ctx, repo, rules.prefix)
	if err != nil {
		return err
	}
	r.Head = history.describeHead(rules.pullRequest)
	r.Folder = componentFolder(repo.top, pagePath, rules.prefix, history.otherTags)

	lineup, err := lineUp(page, history, from, rules)
	if err != nil {
		return err
	}
	r.Tagged = lineup.tagged()

	doubtful := lineup.doubtful()
	files, err := repo.files(ctx, doubtful)
	if err != nil {
		return err
	}
	footprints := make(map[*commit]footprint, len(doubtful))
	for _, c := range doubtful {
		footprints[c] = footprintOf(files[c.id], pagePath, r.Folder)
	}
	r.Sections, r.Findings = lineup.judge(page, footprints)
	return nil
}

// locate finds the repository, and the page's path from its top as git knows it: with links followed.
func locate(dir, page string) (repository, string, error) {
	dir, err := filepath.Abs(dir)
	if err == nil {
		dir, err = filepath.EvalSymlinks(dir)
	}
	if err != nil {
		return repository{}, "", fmt.Errorf("the folder cannot be opened: %w", err)
	}
	repo, err := findRepository(dir)
	if err != nil {
		return repository{}, "", err
	}

	file := filepath.Join(dir, page)
	// A page that cannot be reached keeps its path, and reading it tells why.
	if target, err := filepath.EvalSymlinks(file); err == nil {
		file = target
	}
	path, err := filepath.Rel(repo.top, file)
	if err != nil || !filepath.IsLocal(path) {
		return repository{}, "", errors.New("the page is a link that leads out of the repository")
	}
	return repo, filepath.ToSlash(path), nil
}

func faultsError(faults []Fault) error {
	lines := make([]string, len(faults))
	for i, f := range faults {
		lines[i] = f.Key + ": " + f.Message
	}
	return fmt.Errorf("the settings are invalid: %s", strings.Join(lines, "; "))
}
