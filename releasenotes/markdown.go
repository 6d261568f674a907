package releasenotes

import (
	"html"
	"regexp"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// markdown is CommonMark.
type markdown struct{}

// To Markdown, the front matter of a site generator or a changeset looks like an underlined heading.
var frontMatter = regexp.MustCompile(`\A---[ \t]*\n(?:["']?[\w@/.-]+["']?:(?s:.*?)\n|\s*)---[ \t]*(?:\n|\z)`)

func (markdown) blocks(page string) []block {
	skipped := frontMatter.FindString(page)
	page = page[len(skipped):]
	source := []byte(page)
	line, counted := 1+strings.Count(skipped, "\n"), 0

	var blocks []block
	document := goldmark.DefaultParser().Parse(text.NewReader(source))
	for node := document.FirstChild(); node != nil; node = node.NextSibling() {
		// A heading in a quotation or a list is not the page's, so only the document's own are looked at.
		h, ok := node.(*ast.Heading)
		if !ok {
			blocks = appendParagraphs(blocks, node, source)
			continue
		}
		if h.Lines().Len() > 0 {
			start := h.Lines().At(0).Start
			line, counted = line+strings.Count(page[counted:start], "\n"), start
		}
		b := blockOf(h, source)
		b.kind, b.level, b.line = title, h.Level, line
		blocks = append(blocks, b)
	}
	return blocks
}

func appendParagraphs(blocks []block, node ast.Node, source []byte) []block {
	if child := node.FirstChild(); child != nil && child.Type() == ast.TypeBlock {
		for ; child != nil; child = child.NextSibling() {
			blocks = appendParagraphs(blocks, child, source)
		}
		return blocks
	}
	b := blockOf(node, source)
	if node.Parent().Kind() == ast.KindListItem && node.PreviousSibling() == nil {
		b.kind = listItem
	}
	return append(blocks, b)
}

func blockOf(node ast.Node, source []byte) block {
	p := prose{source: source}
	p.add(node)
	return block{text: html.UnescapeString(string(util.UnescapePunctuations(p.text))), addresses: p.addresses}
}

// prose collects what a reader of rendered Markdown gets: the text, and where the links lead. It leaves
// out code blocks, comments and the definitions of links.
type prose struct {
	source    []byte
	text      []byte
	addresses []string
}

func (p *prose) add(node ast.Node) {
	switch n := node.(type) {
	case *ast.Text:
		p.text = append(p.text, n.Segment.Value(p.source)...)
		if n.SoftLineBreak() || n.HardLineBreak() {
			p.text = append(p.text, '\n')
		}
	case *ast.CodeSpan:
		// The backticks are part of a role such as {pr}`12`.
		p.text = append(p.text, '`')
		p.addChildren(n)
		p.text = append(p.text, '`')
	case *ast.AutoLink:
		p.addresses = append(p.addresses, string(n.URL(p.source)))
	case *ast.Link:
		p.addLink(n)
	case *ast.RawHTML:
		p.addHTML(n.Segments.Value(p.source))
	case *ast.HTMLBlock:
		markup := n.Lines().Value(p.source)
		if n.HasClosure() {
			markup = append(markup, n.ClosureLine.Value(p.source)...)
		}
		p.addHTML(markup)
	default:
		// A code block and a link's definition have lines but no children, and so add nothing.
		p.addChildren(node)
	}
}

func (p *prose) addChildren(node ast.Node) {
	for child := node.FirstChild(); child != nil; child = child.NextSibling() {
		p.add(child)
	}
}

// addLink keeps the address unless the label says that it leads to another repository.
func (p *prose) addLink(link *ast.Link) {
	p.text = append(p.text, ' ')
	start := len(p.text)
	p.addChildren(link)
	if !namesOtherRepo(string(p.text[start:])) {
		p.addresses = append(p.addresses, string(link.Destination))
	}
	p.text = append(p.text, ' ')
}

var (
	hiddenHTML  = regexp.MustCompile(`(?is)<!--.*?(?:-->|\z)|<(?:pre|script|style)\b.*?(?:</(?:pre|script|style)>|\z)`)
	htmlAddress = regexp.MustCompile(`(?i)\bhref\s*=\s*["']?([^\s"'>]+)`)
	htmlTag     = regexp.MustCompile(`<[^>]*>`)
)

func (p *prose) addHTML(markup []byte) {
	markup = hiddenHTML.ReplaceAllLiteral(markup, []byte(" "))
	for _, m := range htmlAddress.FindAllSubmatch(markup, -1) {
		p.addresses = append(p.addresses, string(m[1]))
	}
	p.text = append(p.text, htmlTag.ReplaceAllLiteral(markup, []byte(" "))...)
}
