package change

import (
	"context"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/gatehouse-ci/gatehouse/internal/git"
	"github.com/gatehouse-ci/gatehouse/internal/record"
	"github.com/gatehouse-ci/gatehouse/internal/source"
	"github.com/gatehouse-ci/gatehouse/internal/textfmt"
)

var (
	// suppressingComment matches a comment that turns a checker off, from its marker to the end of the line.
	suppressingComment = regexp.MustCompile(`(?i)(?:#|//|/\*|<!--)[\s*!]*(?:(?:flake8|ruff): *)?(?:noqa\b` +
		`|(?:type|pyright|ty|pyrefly): *ignore|mypy: *(?:ignore-errors|disable-error-code)|pylint: *(?:disable|skip)` +
		`|pragma:? *no (?:cover|branch)|nosec\b|nosemgrep|nolint|lint:(?:file-)?ignore|nosonar|nopmd|checkstyle:off` +
		`|(?:es|ox|style)lint-disable|tslint:disable|(?:biome|deno-lint)-ignore|@ts-(?:ignore|nocheck|expect-error)` +
		`|(?:istanbul|[cv]8) ignore|(?:lcov|gcovr)_excl_(?:br_)?(?:line|start)|cppcheck-suppress|:nocov:` +
		`|(?:rubocop|swiftlint|revive):(?:disable|todo)|shellcheck +disable|@(?:phpstan-ignore|psalm-suppress)` +
		`|@codeCoverageIgnore|phpcs:(?:ignore|disable)|ignore(?:_for_file)?: *[a-z]+_|coverage:ignore).*`)
	// suppressingCode matches an annotation, an attribute or a pragma that does.
	suppressingCode = regexp.MustCompile(`^\s*(?:@(?:file:)?Suppress(?:Warnings|FBWarnings)?\(|@nowarn` +
		`|#!?\[(?:allow|expect|coverage)\(|#\s*pragma\s+(?:warning\s*\(?\s*disable|\w+ diagnostic ignored)` +
		`|\[(?:\w+\.)*(?:SuppressMessage|ExcludeFromCodeCoverage)).*`)
)

// suppressionIn returns the text of the suppression that a line seems to have, or "".
func suppressionIn(line string) string {
	if found := suppressingCode.FindString(line); found != "" {
		return strings.TrimSpace(found)
	}
	return strings.TrimSpace(suppressingComment.FindString(line))
}

// A suppression is one that a hunk adds or removes.
type suppression struct {
	// line is the whole line without its indentation, and text the part that suppresses.
	line, text string
	file       string
	// hunk is the number of its hunk in the file, and number that of its line.
	hunk, number int
}

// Suppressions has an item for each suppression that was added to code or tests.
// One that moved with its line, or stayed on a line that was edited, is not added.
func (c *Change) Suppressions(ctx context.Context, scopes Scopes) (items []record.ReviewItem) {
	files := filter(c.Files, func(f File) bool {
		return (scopes.IsCode(f.Path) || scopes.IsTest(f.Path)) && !slices.Contains(prose, path.Ext(f.Path))
	})
	var added, removed []suppression
	for _, f := range files {
		added = append(added, c.addedSuppressions(ctx, f)...)
	}
	if len(added) == 0 {
		return nil
	}
	for _, f := range files {
		removed = append(removed, c.removedSuppressions(ctx, f)...)
	}
	for _, keyOf := range []func(suppression) suppression{
		func(s suppression) suppression { return suppression{text: s.text, file: s.file, hunk: s.hunk} },
		func(s suppression) suppression { return suppression{line: s.line} },
	} {
		added, removed = cancel(added, removed, keyOf), cancel(removed, added, keyOf)
	}
	for _, s := range added {
		items = append(items, record.ReviewItem{
			Kind: record.Suppression, File: s.file, Line: s.number,
			Message: "A check is turned off here: " + textfmt.Line(s.text, 200),
		})
	}
	return items
}

// cancel returns all, less one for each of the others that has the same key.
func cancel(all, others []suppression, keyOf func(suppression) suppression) []suppression {
	counts := map[suppression]int{}
	for _, s := range others {
		counts[keyOf(s)]++
	}
	return filter(all, func(s suppression) bool {
		counts[keyOf(s)]--
		return counts[keyOf(s)] < 0
	})
}

func (c *Change) addedSuppressions(ctx context.Context, f File) (found []suppression) {
	if len(f.Lines) == 0 {
		return nil
	}
	text, _ := readSource(os.DirFS(c.Top), f.Path)
	lines := strings.Split(string(text), "\n")
	if f.Old == "" {
		found = suppressionsIn(f.Path, 0, lines, git.Range{From: 1, To: len(lines)})
	} else {
		for i, h := range f.Hunks {
			found = append(found, suppressionsIn(f.Path, i, lines, h.New)...)
		}
	}
	if len(found) == 0 {
		return nil
	}
	file, err := source.Read(ctx, f.Path, text)
	if err != nil { // then any may be real
		return found
	}
	inComment := map[int]bool{}
	for _, t := range file.Tokens {
		for i, line := range strings.Split(t.Text, "\n") {
			if t.Kind == source.Comment && suppressingComment.MatchString(line) {
				inComment[t.Line+i] = true
			}
		}
	}
	return filter(found, func(s suppression) bool { return inComment[s.number] || suppressingCode.MatchString(s.line) })
}

func (c *Change) removedSuppressions(ctx context.Context, f File) (found []suppression) {
	removes := slices.ContainsFunc(f.Hunks, func(h git.Hunk) bool { return h.Old.From <= h.Old.To })
	if !removes && (!f.Deleted || source.FamilyOf(f.Path) == "") {
		return nil
	}
	text, _, _ := git.Content(ctx, c.Top, c.Base, f.Old) // without it, those that only moved are shown too
	lines := strings.Split(text, "\n")
	if f.Deleted {
		return suppressionsIn(f.Path, 0, lines, git.Range{From: 1, To: len(lines)})
	}
	for i, h := range f.Hunks {
		found = append(found, suppressionsIn(f.Path, i, lines, h.Old)...)
	}
	return found
}

func suppressionsIn(file string, hunk int, lines []string, r git.Range) (found []suppression) {
	for i, line := range linesIn(lines, r) {
		if text := suppressionIn(line); text != "" {
			found = append(found, suppression{strings.TrimSpace(line), text, file, hunk, r.From + i})
		}
	}
	return found
}
