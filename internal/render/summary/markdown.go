package summary

import (
	"fmt"
	"html"
	"regexp"
	"strings"

	"github.com/gatehouse-ci/gatehouse/internal/textfmt"
)

// Limit is the size past which GitHub throws a whole summary away.
const Limit = 1 << 20

// closingRoom is kept for the last lines, which say what was left out.
const closingRoom = 8 << 10

// A Document is Markdown that stays within a size.
type Document struct {
	text strings.Builder
	room int
	cut  bool
}

// NewDocument begins a document of fewer than limit bytes.
func NewDocument(limit int) *Document { return &Document{room: limit - closingRoom} }

// Add appends a piece if all of it fits, and reports whether it did.
// Whatever in it came from outside has been through [Text], [Code], [Block] or [Fold].
func (d *Document) Add(format string, args ...any) bool {
	piece := fmt.Sprintf(format, args...)
	if len(piece) > d.room {
		d.cut = true
		return false
	}
	d.room -= len(piece)
	d.text.WriteString(piece)
	return true
}

// End returns the document, closed with the names of the files that hold everything.
func (d *Document) End(files ...string) string {
	if d.cut {
		d.text.WriteString("\nMore was left out to stay within the size of a job summary.\n")
	}
	for i, file := range files {
		files[i] = Code(file)
	}
	if len(files) > 0 {
		d.text.WriteString("\nEverything is in " + strings.Join(files, " and ") + ".\n")
	}
	return d.text.String()
}

// An underscore within a word is the only punctuation here that Markdown leaves alone.
var markup = regexp.MustCompile("[&<>\\\\`*\\[\\]|~$@]|\\b_+|_+\\b|^[-+#=]|://|www\\.")

// Text makes one line of foreign text safe in a paragraph, a list or a table.
func Text(s string) string {
	return markup.ReplaceAllStringFunc(textfmt.Line(s, 600), func(found string) string {
		switch found {
		case "&", "<", ">":
			return html.EscapeString(found)
		case "://":
			return "&#58;//"
		case "www.":
			return "www&#46;"
		}
		return strings.Repeat(fmt.Sprintf("&#%d;", found[0]), len(found))
	})
}

// Code is Text in a fixed-width face.
func Code(s string) string { return "<code>" + Text(s) + "</code>" }

// backticks matches a run that would need a long fence. Parsers limit the length of those.
var backticks = regexp.MustCompile("`{4,}")

// span is one line of foreign text as a code span. Unlike in [Code], GitHub makes no link of an address in it,
// and no mention of a name. It must not stand in a table or in a block of HTML.
func span(s string) string {
	s = backticks.ReplaceAllString(textfmt.Line(s, 600), "```…")
	fence := "`"
	for strings.Contains(s, fence) {
		fence += "`"
	}
	if fence != "`" || s == "" {
		s = " " + s + " "
	}
	return fence + s + fence
}

// Block shows lines of foreign text as they are, with the middle left out of a long one.
func Block(s string) string {
	const most = 3000
	s = strings.Trim(textfmt.Clean(s), "\n")
	if strings.TrimSpace(s) == "" {
		return ""
	}
	if runes := []rune(s); len(runes) > most {
		s = string(runes[:most/3]) + "\n[…]\n" + string(runes[len(runes)-2*most/3:])
	}
	return Verbatim(s)
}

// Verbatim is Block with nothing left out.
func Verbatim(s string) string {
	return "<pre>\n" + preEscaper.Replace(textfmt.Clean(s)) + "\n</pre>\n\n"
}

var preEscaper = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;")

// Fold hides a body under a title. Both are safe already.
func Fold(title, body string, open bool) string {
	tag := "<details>"
	if open {
		tag = "<details open>"
	}
	return tag + "<summary>" + title + "</summary>\n\n" + body + "</details>\n\n"
}
