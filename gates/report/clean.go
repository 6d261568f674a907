package report

import (
	"fmt"
	"hash/crc64"
	"hash/maphash"
	"regexp"
	"strings"
)

// How much of a text is kept, in bytes, not counting the mark at the cut.
const (
	maxName    = 1 << 10
	maxMessage = 1 << 10
	maxText    = 16 << 10
)

// maxSecret is the longest spelling of a secret that is sure to be masked whole. GitHub stores none above 48 KB.
const maxSecret = 128 << 10

// A cleaner prepares the texts of a report for storing: it masks secrets, strips terminal codes, and only then cuts.
// Every reader has one, and shortens text in no other way. What a reader keeps whole is masked by [cleaner.maskFile].
type cleaner struct {
	mask   func(string) string
	budget *budget
}

// clean returns s masked and without terminal codes.
// It masks before and after it strips them, since a secret may hold control characters or be interrupted by codes.
func (cl cleaner) clean(s string) string {
	masked := cl.mask(s)
	if s = stripControls(masked); s != masked {
		return cl.mask(s)
	}
	return s
}

// cleanText returns s masked, without terminal codes and cut to the length of a detail or an output.
func (cl cleaner) cleanText(s string) string {
	if len(s) > 2*headTailSize {
		return cl.joinEnds(s[:headTailSize], s[len(s)-headTailSize:], len(s))
	}
	if s = cl.clean(s); len(s) > maxText {
		return markGap(s[:maxText/2], s[len(s)-maxText/2:], len(s))
	}
	return s
}

// cleanTextOf returns the text in c as [cleaner.cleanText] would.
func (cl cleaner) cleanTextOf(c *headTail) string {
	if c.size > 2*headTailSize {
		return cl.joinEnds(string(c.head), string(c.tail[len(c.tail)-headTailSize:]), c.size)
	}
	return cl.cleanText(string(c.head) + string(c.tail))
}

// joinEnds returns the cleaned head and tail of a long text, with a mark between them.
// It keeps nothing within maxSecret of the gap, where a part of a secret may lie that the mask would not match.
func (cl cleaner) joinEnds(head, tail string, size int) string {
	keep := func(end string) int { return min(max(len(end)-maxSecret, 0), maxText/2) }
	head, tail = cl.clean(head), cl.clean(tail)
	return markGap(head[:keep(head)], tail[len(tail)-keep(tail):], size)
}

func markGap(head, tail string, size int) string {
	text := fmt.Sprintf("%s\n[… %d bytes cut …]\n%s", head, size-len(head)-len(tail), tail)
	return strings.TrimSpace(strings.ToValidUTF8(text, ""))
}

// cleanMessage returns s masked, without terminal codes and cut to the length of a message.
func (cl cleaner) cleanMessage(s string) string { return cutMessage(cl.cleanText(s)) }

// cutMessage cuts a text that is masked already.
func cutMessage(s string) string {
	if len(s) > maxMessage {
		return strings.ToValidUTF8(s[:maxMessage], "") + "…"
	}
	return s
}

// shortName returns a part of an ID, cut to maxName. A name that fits is left for [cleaner.maskFile] to mask, and
// one that is cut ends in a checksum, so that different names stay different.
func (cl cleaner) shortName(s string) string {
	if len(s) <= maxName {
		return s
	}
	sum := crc64.Checksum([]byte(s), crc64.MakeTable(crc64.ECMA))
	if cl.mask(s) != s {
		sum = fingerprint(s)
	}
	mark := fmt.Sprintf("…%016x", sum)
	s = cl.cleanText(s)
	return strings.ToValidUTF8(s[:min(len(s), maxName-len(mark))], "") + mark
}

var fingerprintSeed = maphash.MakeSeed()

// fingerprint returns a hash of s that is valid only in this process, so it is of no use for guessing a secret.
func fingerprint(s string) uint64 { return maphash.String(fingerprintSeed, s) }

// unnamed is the ID of a test that the report gives no name.
const unnamed = "(unnamed)"

// maskFile masks every text of a file that has been read.
// IDs are masked only now, since readers tell tests apart by them.
func (cl cleaner) maskFile(f *File) {
	f.Problem = cl.cleanMessage(f.Problem)
	f.RunErrors = firstRunErrors(f.RunErrors, maxRunErrors)
	f.attempt.unexplained = firstRunErrors(f.attempt.unexplained, maxRunErrors)
	cl.maskIssues(f.RunErrors)
	cl.maskIssues(f.attempt.unexplained)
	for i := range f.Cases {
		c := &f.Cases[i]
		c.Kind = KindOf(c)
		if c.ID == "" {
			c.ID = unnamed
		} else if id := cl.clean(c.ID); id != c.ID {
			if f.maskedIDs == nil {
				f.maskedIDs = map[int]uint64{}
			}
			f.maskedIDs[i], c.ID = fingerprint(c.ID), id
		}
		c.Output = cl.mask(c.Output)
		cl.maskIssues(c.Issues)
	}
}

func (cl cleaner) maskIssues(issues []Issue) {
	for i := range issues {
		issues[i].Message, issues[i].Detail = cl.mask(issues[i].Message), cl.mask(issues[i].Detail)
	}
}

// terminalCode matches colours, cursor moves and links. Their ESC is raw, or
// spelled out as pytest, Surefire and CTest do.
var terminalCode = regexp.MustCompile(
	`(?:\x1b|&?#x1[bB];?|&amp#27;|\[NON-XML-CHAR-0x1B\])\[[0-9;:?]*[A-Za-z]|\x1b\][^\x07\x1b\n]*(?:\x07|\x1b\\)`)

// stripControls returns s without terminal codes and outer white space.
// Any other control character becomes its picture, such as ␀.
func stripControls(s string) string {
	if isPlainASCII(s) {
		return strings.TrimSpace(s)
	}
	for _, escape := range [...]string{"\x1b", "#x1", "#27;", "-0x1B]"} {
		if strings.Contains(s, escape) {
			s = terminalCode.ReplaceAllLiteralString(s, "")
			break
		}
	}
	return strings.Map(printableRune, strings.ReplaceAll(strings.TrimSpace(s), "\r\n", "\n"))
}

// isPlainASCII is a quick check for the usual text: printable ASCII with no character that a terminal code needs.
func isPlainASCII(s string) bool {
	for i := range len(s) {
		if c := s[i]; c < ' ' && c != '\n' && c != '\t' || c > '~' || c == '[' {
			return false
		}
	}
	return true
}

func printableRune(r rune) rune {
	switch {
	case r >= ' ', r == '\t', r == '\n':
		return r
	case r == '\r':
		return '\n'
	}
	return '␀' + r
}
