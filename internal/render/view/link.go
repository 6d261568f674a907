package view

import (
	"fmt"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/gatehouse-ci/gatehouse/internal/record"
)

// renderedTypes are the extensions of the files that GitHub renders, and shows by line only with ?plain=1.
var renderedTypes = []string{
	".md", ".markdown", ".rst", ".adoc", ".asciidoc", ".textile", ".org", ".rdoc", ".csv", ".tsv", ".svg", ".ipynb",
}

// Link returns the address of some lines at the run's commit, or of the whole file if From is 0.
// It is "" where the repository's address is not known, or the lines may not be the commit's.
func (v *View) Link(at record.LineRange) string {
	if v.Dirty {
		return ""
	}
	return v.linkAt(v.Commit, at)
}

func (v *View) linkAt(commit string, at record.LineRange) string {
	if v.Repository == "" || commit == "" || at.File == "" {
		return ""
	}
	link := v.Repository + "/blob/" + commit + (&url.URL{Path: "/" + at.File}).EscapedPath()
	if at.From > 0 && slices.Contains(renderedTypes, strings.ToLower(path.Ext(at.File))) {
		link += "?plain=1"
	}
	if at.From > 0 {
		link += fmt.Sprint("#L", at.From)
	}
	if at.To > at.From {
		link += fmt.Sprint("-L", at.To)
	}
	return link
}
