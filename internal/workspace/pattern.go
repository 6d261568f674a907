package workspace

import (
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// SplitPatterns parts a list of folders, files and globs into what to search, and what a ! leaves out.
func SplitPatterns(patterns []string) (includes, excludes []string) {
	for _, written := range patterns {
		if pattern, ok := strings.CutPrefix(written, "!"); ok {
			excludes = append(excludes, path.Clean(pattern))
		} else {
			includes = append(includes, path.Clean(pattern))
		}
	}
	return includes, excludes
}

// Base returns the longest path that all of a pattern's matches lie in.
func Base(pattern string) string {
	pattern = path.Clean(pattern)
	if !strings.ContainsAny(pattern, "*?[{") {
		return pattern
	}
	base, _ := doublestar.SplitPattern(pattern)
	return base
}

// MightOverlap reports whether two lists of patterns could find the same file.
func MightOverlap(a, b []string) bool {
	a, _ = SplitPatterns(a)
	b, _ = SplitPatterns(b)
	for _, x := range a {
		for _, y := range b {
			if x, y := Base(x), Base(y); Within(x, y) || Within(y, x) {
				return true
			}
		}
	}
	return false
}

// Selects reports whether a list of folders, files and globs takes in a name, with its ! entries heeded.
func Selects(patterns []string, name string) bool {
	includes, excludes := SplitPatterns(patterns)
	covers := func(pattern string) bool { return Covers(pattern, name) }
	return slices.ContainsFunc(includes, covers) && !slices.ContainsFunc(excludes, covers)
}

// Covers reports whether a pattern matches a name, or a folder that the name lies in.
func Covers(pattern, name string) bool {
	if Within(name, pattern) {
		return true
	}
	if !strings.ContainsAny(pattern, "*?[{") {
		return false
	}
	for ; name != "."; name = path.Dir(name) {
		if fits(pattern, name) {
			return true
		}
	}
	return false
}

func fits(pattern, name string) bool {
	return pattern == name || doublestar.MatchUnvalidated(pattern, name)
}

// mayHoldMatch reports whether something below a folder could fit a pattern.
func mayHoldMatch(pattern, folder string) bool {
	if folder == "." {
		return true
	}
	wanted := strings.Split(pattern, "/")
	for i, element := range strings.Split(folder, "/") {
		switch {
		// An element is no valid pattern where braces hold a slash.
		case strings.Contains(wanted[i], "**") || !doublestar.ValidatePattern(wanted[i]):
			return true
		case i == len(wanted)-1 || !fits(wanted[i], element):
			return false
		}
	}
	return true
}
