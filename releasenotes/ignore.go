package releasenotes

import (
	"regexp"
	"slices"
	"strings"
)

// An ignoreList picks the subjects or authors of commits that need no mention.
type ignoreList []ignorePattern

type ignorePattern struct {
	literal string
	expr    *regexp.Regexp
}

func compileIgnoreList(patterns []string) (ignoreList, []error) {
	var list ignoreList
	var errs []error
	for _, p := range patterns {
		expr, err := compilePattern(quoteBracketedWords(p))
		if err != nil {
			errs = append(errs, err)
			continue
		}
		list = append(list, ignorePattern{p, expr})
	}
	return list, errs
}

var (
	// An escaped character is matched first, so that a bracket behind a backslash is left alone.
	brackets  = regexp.MustCompile(`\\.|\[\^?(?:\[:\w+:\]|\\.|[^\]\\])+\][*+?{]?`)
	plainWord = regexp.MustCompile(`^[A-Za-z]{2}[A-Za-z _-]*$`)
	classPart = regexp.MustCompile(`[a-z]-[a-z]|[A-Z]-[A-Z]|\PL`)
)

// quoteBracketedWords makes [bot], [skip ci] and [no.notes] mean themselves. As character classes they would
// match nearly every commit, and so turn the check off without a word.
func quoteBracketedWords(pattern string) string {
	return brackets.ReplaceAllStringFunc(pattern, func(s string) string {
		end := strings.LastIndex(s, "]") + 1
		if s[0] == '\\' {
			return s
		}
		// A class that is the whole pattern is of no use, so [1.x] and [3.0] are text too.
		if whole := s[:end] == pattern; !whole && isClass(s[1:end-1], end < len(s)) {
			return s
		}
		return regexp.QuoteMeta(s[:end]) + s[end:]
	})
}

// isClass tells [Bb], [a-z0-9], [(:], [^x] and [\w.] from words, by what stands between the brackets.
func isClass(inside string, repeated bool) bool {
	switch {
	case len(inside) == len("Bb") && strings.EqualFold(inside[:1], inside[1:]):
		return true
	case plainWord.MatchString(inside):
		return false
	}
	return repeated || inside[0] == '^' || strings.ContainsAny(inside, `\[`) ||
		classPart.ReplaceAllString(inside, "") == ""
}

func (l ignoreList) matches(text string) bool {
	return slices.ContainsFunc(l, func(p ignorePattern) bool {
		return strings.Contains(text, p.literal) || p.expr.MatchString(text)
	})
}

func (r rules) ignores(c *commit) bool {
	if r.subjects.matches(c.subject) {
		return true
	}
	return len(r.authors) > 0 &&
		(r.authors.matches(c.author) || r.authors.matches(c.email) || r.authors.matches(c.author+" <"+c.email+">"))
}
