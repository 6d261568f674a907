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

// A cleaner makes the texts of a report fit to keep: it masks secrets, strips terminal codes, and only then cuts.
// Every reader has one, and shortens text in no other way. What a reader keeps whole is masked by [cleaner.seal].
type cleaner struct {
	mask   func(string) string
	budget *budget
}

// clean masks a secret whether it holds control characters or is interrupted by terminal codes.
func (cl cleaner) clean(s string) string {
	masked := cl.mask(s)
	if s = plain(masked); s != masked {
		return cl.mask(s)
	}
	return s
}

// tidy makes s fit for a detail or an output.
func (cl cleaner) tidy(s string) string {
	if len(s) > 2*clipEnd {
		return cl.joinEnds(s[:clipEnd], s[len(s)-clipEnd:], len(s))
	}
	if s = cl.clean(s); len(s) > maxText {
		return markGap(s[:maxText/2], s[len(s)-maxText/2:], len(s))
	}
	return s
}

// textOf is [cleaner.tidy] for the text in a clip.
func (cl cleaner) textOf(c *clip) string {
	if c.size > 2*clipEnd {
		return cl.joinEnds(string(c.head), string(c.tail[len(c.tail)-clipEnd:]), c.size)
	}
	return cl.tidy(string(c.head) + string(c.tail))
}

// joinEnds tidies a text of which only the ends are at hand.
// It keeps nothing within maxSecret of the gap, where a part of a secret may lie that no mask would know.
func (cl cleaner) joinEnds(head, tail string, size int) string {
	keep := func(end string) int { return min(max(len(end)-maxSecret, 0), maxText/2) }
	head, tail = cl.clean(head), cl.clean(tail)
	return markGap(head[:keep(head)], tail[len(tail)-keep(tail):], size)
}

func markGap(head, tail string, size int) string {
	text := fmt.Sprintf("%s\n[… %d bytes cut …]\n%s", head, size-len(head)-len(tail), tail)
	return strings.TrimSpace(strings.ToValidUTF8(text, ""))
}

// shorten makes s fit for a message.
func (cl cleaner) shorten(s string) string { return cutMessage(cl.tidy(s)) }

// cutMessage cuts a text that is masked already.
func cutMessage(s string) string {
	if len(s) > maxMessage {
		return strings.ToValidUTF8(s[:maxMessage], "") + "…"
	}
	return s
}

// shortName bounds a part of an ID. A name that fits is left for [cleaner.seal] to mask,
// and one that is cut ends in a checksum, so that different names stay different.
func (cl cleaner) shortName(s string) string {
	if len(s) <= maxName {
		return s
	}
	sum := crc64.Checksum([]byte(s), crc64.MakeTable(crc64.ECMA))
	if cl.mask(s) != s {
		sum = fingerprint(s)
	}
	mark := fmt.Sprintf("…%016x", sum)
	s = cl.tidy(s)
	return strings.ToValidUTF8(s[:min(len(s), maxName-len(mark))], "") + mark
}

var fingerprintSeed = maphash.MakeSeed()

// fingerprint tells texts apart within this process, and is of no use for guessing a secret in them.
func fingerprint(s string) uint64 { return maphash.String(fingerprintSeed, s) }

// unnamed is the ID of a test that the report gives no name.
const unnamed = "(unnamed)"

// seal masks every text of a file that has been read.
// IDs are masked only now, since readers tell tests apart by them.
func (cl cleaner) seal(f *File) {
	f.Problem = cl.shorten(f.Problem)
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

// plain strips terminal codes and outer white space, and shows any other control character as its picture, such as ␀.
func plain(s string) string {
	if isPlain(s) {
		return strings.TrimSpace(s)
	}
	for _, escape := range [...]string{"\x1b", "#x1", "#27;", "-0x1B]"} {
		if strings.Contains(s, escape) {
			s = terminalCode.ReplaceAllLiteralString(s, "")
			break
		}
	}
	return strings.Map(visible, strings.ReplaceAll(strings.TrimSpace(s), "\r\n", "\n"))
}

// isPlain is a quick check for the usual text: printable ASCII with no character that a terminal code needs.
func isPlain(s string) bool {
	for i := range len(s) {
		if c := s[i]; c < ' ' && c != '\n' && c != '\t' || c > '~' || c == '[' {
			return false
		}
	}
	return true
}

func visible(r rune) rune {
	switch {
	case r >= ' ', r == '\t', r == '\n':
		return r
	case r == '\r':
		return '\n'
	}
	return '␀' + r
}
