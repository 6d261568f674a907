package releasenotes

import (
	"context"
	"errors"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/gatehouse-ci/gatehouse/internal/git"
	"github.com/gatehouse-ci/gatehouse/internal/workspace"
)

// A pathPattern is an entry of Config.Paths, made relative to the top of the repository.
type pathPattern struct {
	written string
	exclude bool
	literal string // the entry as the name of a file or folder
	glob    string // empty if it has no wildcard
}

func validatePath(written string) error {
	switch name := strings.TrimPrefix(written, "!"); {
	case name == "":
		return errors.New("an entry is empty: give a folder or a glob, such as src")
	case path.IsAbs(name) || strings.Contains(name, `\`):
		return fmt.Errorf("%q is not a relative path with forward slashes", written)
	case !doublestar.ValidatePattern(name):
		return fmt.Errorf("%q is not a valid glob: close its brackets and braces", written)
	}
	return nil
}

var wildcard = regexp.MustCompile(`[*?[\]{}]`)

// pathPatterns reads entries that are relative to a folder of the repository.
func pathPatterns(folder string, entries []string) []pathPattern {
	patterns := make([]pathPattern, len(entries))
	for i, written := range entries {
		name, exclude := strings.CutPrefix(written, "!")
		patterns[i] = pathPattern{written: written, exclude: exclude, literal: path.Join(folder, name)}
		if wildcard.MatchString(name) {
			patterns[i].glob = path.Join(wildcard.ReplaceAllString(folder, `\$0`), name)
		}
	}
	return patterns
}

// matches reports whether the pattern matches the file, or a folder that holds it.
func (p pathPattern) matches(file string) bool {
	if workspace.Within(file, p.literal) {
		return true
	}
	// workspace.Covers tries the glob on each parent folder instead, and so misses src/a.c for src*{,.c}.
	return p.glob != "" &&
		(doublestar.MatchUnvalidated(p.glob, file) || doublestar.MatchUnvalidated(p.glob+"/**", file))
}

// base returns the longest path that holds all matches.
func (p pathPattern) base() string {
	if p.glob == "" {
		return p.literal
	}
	base, _ := doublestar.SplitPattern(p.glob)
	return base
}

// ValidatePaths lists the entries of c.Paths that match no file of the repository that holds dir, now or
// in its history. Such an entry is a typo, which would excuse every change. Whatever else keeps the paths
// from being tried, such as a shallow clone, is left for Check to report.
func (c Config) ValidatePaths(ctx context.Context, dir string) []Fault {
	if len(c.Paths) == 0 || len(c.Validate()) > 0 {
		return nil
	}
	at, err := locate(dir, c.Page)
	if err != nil {
		return nil
	}
	if shallow, err := at.repo.shallow(ctx); shallow || err != nil {
		return nil
	}
	problems, _ := unmatchedPaths(ctx, at.repo, pathPatterns(at.folder, c.Paths))
	return problems
}

// unmatchedPaths returns a Fault for each pattern that never matched a file, or an error if git fails. It searches
// the history only for those that no present file matches.
func unmatchedPaths(ctx context.Context, repo repository, patterns []pathPattern) ([]Fault, error) {
	if len(patterns) == 0 {
		return nil, nil
	}
	unmatched := slices.Clone(patterns)
	dropMatched := func(files []string) {
		unmatched = slices.DeleteFunc(unmatched, func(p pathPattern) bool {
			return slices.ContainsFunc(files, p.matches)
		})
	}
	files, err := git.Files(ctx, repo.top)
	if err != nil {
		return nil, err
	}
	dropMatched(files)

	var bases []string
	for _, p := range unmatched {
		if !workspace.Within(p.literal, "..") {
			bases = append(bases, p.base())
		}
	}
	if files, err = repo.pastFiles(ctx, bases); err != nil {
		return nil, err
	}
	dropMatched(files)

	var problems []Fault
	for _, p := range unmatched {
		message := fmt.Sprintf("%q has never matched a file of the repository: correct it, or remove it", p.written)
		problems = append(problems, Fault{"paths", message})
	}
	return problems, nil
}

// A product is the files whose changes need a mention.
type product struct {
	patterns  []pathPattern
	folder    string // of a monorepo's component; "" for the whole repository
	page      string
	fragments fragments
}

func includesAny(patterns []pathPattern) bool {
	return slices.ContainsFunc(patterns, func(p pathPattern) bool { return !p.exclude })
}

func (p product) has(file string) bool {
	if file == p.page || p.fragments.holds(file) {
		return false
	}
	included := !includesAny(p.patterns) && (p.folder == "" || workspace.Within(file, p.folder))
	for _, pattern := range p.patterns {
		if pattern.matches(file) {
			if pattern.exclude {
				return false
			}
			included = true
		}
	}
	return included
}

// touchedBy reports whether a change to the files needs a mention. An empty commit does, unless paths is set.
func (p product) touchedBy(files []changedFile) bool {
	if len(files) == 0 {
		return len(p.patterns) == 0
	}
	return slices.ContainsFunc(files, func(f changedFile) bool { return p.has(f.path) })
}
