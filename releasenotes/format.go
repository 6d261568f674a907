package releasenotes

import (
	"path"
	"regexp"
	"slices"
	"strings"
)

// A format is a markup language in which release notes are written.
type format interface {
	// blocks returns what a reader of the rendered text sees, from top to bottom. It leaves out code blocks,
	// comments and the definitions of links. The text may be a few lines cut from a page.
	blocks(text string) []block
}

// A block is a heading or a paragraph.
type block struct {
	kind      blockKind
	level     int // of a heading; 1 is the highest
	line      int // of a heading
	text      string
	addresses []string // where its links lead
}

type blockKind int

const (
	paragraph blockKind = iota
	listItem            // the first paragraph of one
	title
	label // words that only introduce a group of entries
)

// formatsOf returns the formats that a file may be in. The one that finds the most sections in it is taken.
func formatsOf(file string) []format {
	switch strings.ToLower(path.Ext(file)) {
	case ".md", ".markdown", ".mdx":
		return []format{markdown{}}
	case ".rst":
		return []format{restructuredText{}, markdown{}}
	case ".adoc", ".asciidoc":
		return []format{asciiDoc{}, markdown{}} // old AsciiDoc underlines its headings, as Markdown may
	}
	return []format{markdown{}, restructuredText{}, asciiDoc{}, gnuNews{}}
}

// namesOtherRepo reports whether the text of a link says that it leads to another repository.
func namesOtherRepo(text string) bool {
	return slices.ContainsFunc(numbers(text), func(m mention) bool { return m.foreign })
}

// An outline gathers blocks for the formats that are read line by line.
type outline struct {
	blocks []block
	open   []string // the lines of the last block, if more may follow
}

var bullet = regexp.MustCompile(`^(?:[-+•]|\*+|\.+|(?:#|\d+)[.)])\s+`)

// addLine adds running text. An empty line ends a paragraph, and a bullet begins one.
func (o *outline) addLine(line string) {
	line = strings.TrimSpace(line)
	mark := bullet.FindString(line)
	if line == "" || mark != "" {
		o.endParagraph()
	}
	if line == "" {
		return
	}
	if o.open == nil {
		kind := paragraph
		if mark != "" {
			kind = listItem
		}
		o.blocks = append(o.blocks, block{kind: kind})
	}
	o.open = append(o.open, line[len(mark):])
}

func (o *outline) add(b block) {
	o.endParagraph()
	o.blocks = append(o.blocks, b)
}

func (o *outline) endParagraph() {
	if o.open != nil {
		o.blocks[len(o.blocks)-1].text, o.open = strings.Join(o.open, "\n"), nil
	}
}

func (o *outline) finish() []block {
	o.endParagraph()
	return o.blocks
}

// extractLinks puts the text of each link in its place, and keeps its address. The pattern has the groups
// "text" and "address".
func (b *block) extractLinks(link *regexp.Regexp) {
	b.text = link.ReplaceAllStringFunc(b.text, func(markup string) string {
		m := link.FindStringSubmatch(markup)
		text := m[link.SubexpIndex("text")]
		if !namesOtherRepo(text) {
			b.addresses = append(b.addresses, m[link.SubexpIndex("address")])
		}
		return " " + text + " "
	})
}
