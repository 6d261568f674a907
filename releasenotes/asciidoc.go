package releasenotes

import (
	"regexp"
	"strings"
)

// asciiDoc is the markup of Asciidoctor.
type asciiDoc struct{}

var (
	adocTitle      = regexp.MustCompile(`^(={1,6}|#{1,6})\s+(\S.*)`)
	adocDefinition = regexp.MustCompile(`^:([\w-]+)!?:\s*(.*)`)
	adocAttribute  = regexp.MustCompile(`\{[\w-]+\}`)
	adocAnchor     = regexp.MustCompile(`\[\[[^\]]*\]\]`)
	adocLink       = regexp.MustCompile(`(?:link:|https?://)(?P<address>[^\s\[]+)\[(?P<text>[^\]]*)\]`)
	// These lines open and close a listing, a literal block or a comment.
	adocFence = regexp.MustCompile("^(?:-{4,}$|\\.{4,}$|/{4,}$|```)")
	// These are a comment, a block's attributes, a condition, and the delimiters of blocks that hold prose.
	adocMarkup = regexp.MustCompile(`^(?://.*|\[.*\]|(?:ifn?def|ifeval|endif|include|toc)::.*|\+|--|[=*_]{4,}|\|===)$`)
	adocLabel  = regexp.MustCompile(`^(?:\.[^\s.].*|.*\S::)$`)
)

func (asciiDoc) blocks(page string) []block {
	var o outline
	var fence string
	attributes := map[string]string{}
	for i, line := range strings.Split(page, "\n") {
		line = strings.TrimRight(line, " \t")
		if fence != "" {
			if line == fence {
				fence = ""
			}
			continue
		}
		// An attribute often holds the tracker's address: {url-issues}/12[totals].
		line = adocAttribute.ReplaceAllStringFunc(line, func(reference string) string {
			if value, ok := attributes[reference]; ok {
				return value
			}
			return reference
		})
		const longestAttribute = 1000 // attributes that double each other would grow without bound
		heading, definition := adocTitle.FindStringSubmatch(line), adocDefinition.FindStringSubmatch(line)
		switch fence = adocFence.FindString(line); {
		case fence != "" || adocMarkup.MatchString(line):
			o.endParagraph()
		case definition != nil:
			attributes["{"+definition[1]+"}"] = definition[2][:min(len(definition[2]), longestAttribute)]
		case heading != nil:
			text := adocAnchor.ReplaceAllString(heading[2], "")
			o.add(block{kind: title, level: len(heading[1]), line: i + 1, text: text})
		case adocLabel.MatchString(line):
			o.add(block{kind: label, text: line})
		default:
			o.addLine(line)
		}
	}
	blocks := o.finish()
	for i := range blocks {
		blocks[i].extractLinks(adocLink)
	}
	return blocks
}
