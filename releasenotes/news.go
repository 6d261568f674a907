package releasenotes

import (
	"regexp"
	"strings"
)

// gnuNews is the plain text of a GNU NEWS file, with or without the stars of Emacs's outline mode.
type gnuNews struct{}

var (
	// A star may also begin an entry, so a release is known by its words.
	newsRelease = regexp.MustCompile(`(?i)^(?:\* +)?(` +
		`(?:(?:(?:noteworthy|major|important|user[- ]visible|overview of) +)?changes +(?:in|for)|` +
		`(?:what's +)?new +in|news +(?:in|for))(?: +[\pL+-]+){0,3}|version|release)` +
		` +(v?\d+\.\d.*|\?\.\?.*)|^\* +(unreleased\b.*)`)
	newsGroup = regexp.MustCompile(`^\*{2,} +(?:[\pL/,-]+ ?){1,4}:?$`)
)

func (gnuNews) blocks(page string) []block {
	var o outline
	for i, line := range strings.Split(page, "\n") {
		line = strings.Trim(line, "\f")
		switch m := newsRelease.FindStringSubmatch(line); {
		case m != nil && (m[3] != "" || strings.HasPrefix(m[2], "?")):
			// gnulib writes "release ?.?" until it has a number.
			o.add(block{kind: title, level: 1, line: i + 1, text: unreleased})
		case m != nil:
			// The colon keeps "1.9 released" from being read as a number in a sentence.
			o.add(block{kind: title, level: 1, line: i + 1, text: strings.Replace(m[2], " ", ": ", 1)})
		case newsGroup.MatchString(line):
			o.add(block{kind: label, text: line})
		case isAdornment(line):
			o.endParagraph()
		default:
			o.addLine(line)
		}
	}
	return o.finish()
}
