package summary

import (
	"fmt"
	"html"
	"net/url"
	"path"
	"slices"
	"strings"
)

// Files is the address below which GitHub shows the repository's files at a run's commit. If it is "", no place is a link.
type Files string

// renderedTypes are the extensions of the files that GitHub shows as a page, with no lines, unless it is asked for the source.
var renderedTypes = []string{".md", ".markdown", ".rst", ".adoc", ".asciidoc", ".textile", ".org", ".rdoc", ".csv", ".tsv", ".svg", ".ipynb"}

// address returns the address of a line, or for line 0 of the file, as it stands in HTML or Markdown. It is "" if there is none.
func (f Files) address(file string, line int) string {
	if f == "" || file == "" {
		return ""
	}
	address := string(f)
	for name := range strings.SplitSeq(file, "/") {
		address += "/" + url.PathEscape(name)
	}
	if line > 0 && slices.Contains(renderedTypes, strings.ToLower(path.Ext(file))) {
		address += "?plain=1"
	}
	if line > 0 {
		address += fmt.Sprintf("#L%d", line)
	}
	return html.EscapeString(address)
}

// link makes a label, which is safe already, a link to a line of one of the repository's files.
func (d *Document) link(label, file string, line int) string {
	if address := d.files.address(file, line); address != "" {
		return `<a href="` + address + `">` + label + "</a>"
	}
	return label
}
