package releasenotes

import (
	"regexp"
	"slices"
	"strings"
)

// restructuredText is the markup of docutils and Sphinx.
type restructuredText struct{}

var (
	rstLink      = regexp.MustCompile("`(?P<text>[^`<]*)<(?P<address>[^`>]+)>`__?")
	rstReference = regexp.MustCompile("`([^`<]+)`_\\b|\\b([\\w.-]+)_\\b")
	rstTarget    = regexp.MustCompile("(?m)^\\.\\. _`?([^`:\n]+)`?:\\s+(\\S+)")
	rstDirective = regexp.MustCompile(`^\.\. +([\w:-]+)::(.*)`)
	// The body of these directives is not prose.
	rstHidden = regexp.MustCompile(`^(?:code|code-block|sourcecode|doctest|testcode|parsed-literal|raw|math|image|` +
		`include|literalinclude|toctree|contents|currentmodule|module|highlight|role|towncrier-draft-entries)$`)
)

func (restructuredText) blocks(page string) []block {
	var o outline
	var styles []string // a heading's level is the order in which its adornment first appears
	lines := strings.Split(page, "\n")
	for i := 0; i < len(lines); i++ {
		line := strings.TrimSpace(lines[i])
		directive := rstDirective.FindStringSubmatch(line)
		switch style := rstTitleStyle(lines, i); {
		case style != "":
			if !slices.Contains(styles, style) {
				styles = append(styles, style)
			}
			o.add(block{kind: title, level: slices.Index(styles, style) + 1, line: i + 1, text: line})
			i++
		case isAdornment(lines[i]):
			o.endParagraph()
		case directive != nil && !rstHidden.MatchString(directive[1]):
			o.endParagraph()
			o.addLine(directive[2])
		case line == ".." || strings.HasPrefix(line, ".. "): // a comment, a link's target, or code
			o.endParagraph()
			i = endOfIndented(lines, i, indentOf(lines[i]))
		case strings.HasSuffix(line, "::") && i+1 < len(lines) && strings.TrimSpace(lines[i+1]) == "":
			o.addLine(line)
			o.endParagraph()
			i = endOfIndented(lines, i, indentOf(lines[i])+len(bullet.FindString(line)))
		default:
			o.addLine(line)
		}
	}
	return resolveRSTLinks(o.finish(), page)
}

// rstTitleStyle returns the adornment of the heading on a line: its character, twice if it is above the line
// too. It is empty if the line is no heading.
func rstTitleStyle(lines []string, i int) string {
	text := strings.TrimSpace(lines[i])
	if text == "" || isAdornment(lines[i]) || i+1 == len(lines) || !isAdornment(lines[i+1]) {
		return ""
	}
	style := lines[i+1][:1]
	overlined := i > 0 && strings.TrimSpace(lines[i-1]) == strings.TrimSpace(lines[i+1])
	if overlined && (i == 1 || strings.TrimSpace(lines[i-2]) == "") {
		return style + style
	}
	if indentOf(lines[i]) > 0 {
		return ""
	}
	return style
}

func isAdornment(line string) bool {
	line = strings.TrimRight(line, " \t")
	return len(line) >= 3 && strings.ContainsAny(line[:1], "=-~^\"'`#*+_:.<>") && strings.Trim(line, line[:1]) == ""
}

func indentOf(line string) int { return len(line) - len(strings.TrimLeft(line, " \t")) }

// endOfIndented returns the last line of the block after line i that is indented by more than indent.
func endOfIndented(lines []string, i, indent int) int {
	for i+1 < len(lines) && (strings.TrimSpace(lines[i+1]) == "" || indentOf(lines[i+1]) > indent) {
		i++
	}
	return i
}

func resolveRSTLinks(blocks []block, page string) []block {
	targets := map[string]string{}
	for _, m := range rstTarget.FindAllStringSubmatch(page, -1) {
		targets[strings.ToLower(m[1])] = m[2]
	}
	for i := range blocks {
		b := &blocks[i]
		b.extractLinks(rstLink)
		for _, m := range rstReference.FindAllStringSubmatch(b.text, -1) {
			name := m[1] + m[2]
			if address, ok := targets[strings.ToLower(name)]; ok && !namesOtherRepo(name) {
				b.addresses = append(b.addresses, address)
			}
		}
	}
	return blocks
}
