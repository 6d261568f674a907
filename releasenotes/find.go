package releasenotes

import (
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

var usualName = regexp.MustCompile(`(?i)^(?:changelog|changes|history|news|releases|release[-_]?notes)` +
	`(?:\.(?:md|markdown|rst|adoc|asciidoc|txt))?$`)

// FindPage returns the path, from dir, of the one file that has a usual name for release notes, such as
// CHANGELOG.md or NEWS. It looks in dir and, if there is none, in its folders docs and doc. It returns an error
// if it finds none, or several.
func FindPage(dir string) (string, error) {
	found := usualPages(dir, ".")
	if len(found) == 0 {
		found = append(usualPages(dir, "docs"), usualPages(dir, "doc")...)
	}
	switch len(found) {
	case 0:
		return "", errors.New("no file has a usual name for release notes, such as CHANGELOG.md or NEWS")
	case 1:
		return found[0], nil
	}
	return "", fmt.Errorf("several files could be the release notes (%s)", strings.Join(found, ", "))
}

// usualPages lists the candidates in one folder. A link to another of them is not a second page.
func usualPages(dir, folder string) []string {
	var names []string
	var files []os.FileInfo
	entries, _ := os.ReadDir(filepath.Join(dir, folder)) // a folder that cannot be read holds no page
	for _, entry := range entries {
		if !usualName.MatchString(entry.Name()) {
			continue
		}
		info, err := os.Stat(filepath.Join(dir, folder, entry.Name()))
		sameFile := func(f os.FileInfo) bool { return os.SameFile(f, info) }
		if err == nil && info.Mode().IsRegular() && !slices.ContainsFunc(files, sameFile) {
			names, files = append(names, path.Join(folder, entry.Name())), append(files, info)
		}
	}
	return names
}
