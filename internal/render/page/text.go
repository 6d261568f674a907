package page

import (
	"fmt"
	"math"
	"net/url"
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/gatehouse-ci/gatehouse/gates/report"
)

// styling matches the terminal codes that colour text or erase the rest of a line.
var styling = regexp.MustCompile("\x1b\\[[0-9;:]*[mK]")

// visible drops terminal styling, and spells out the characters that would hide or reorder text.
// It neither adds nor removes a character that means anything to HTML.
func visible(s string) string {
	if !strings.ContainsFunc(s, hidden) {
		return s
	}
	var b strings.Builder
	for _, r := range strings.ReplaceAll(styling.ReplaceAllString(s, ""), "\r\n", "\n") {
		switch {
		case !hidden(r):
			b.WriteRune(r)
		case r < utf8.RuneSelf:
			fmt.Fprintf(&b, `\x%02x`, r)
		default:
			fmt.Fprintf(&b, `\u%04x`, r)
		}
	}
	return b.String()
}

func hidden(r rune) bool {
	if r == '\n' || r == '\t' {
		return false
	}
	return unicode.IsControl(r) || r >= utf8.RuneSelf && unicode.Is(unicode.Bidi_Control, r)
}

// clip keeps about limit bytes from the two ends of s, and says what it left out between them.
func clip(s string, limit int) string {
	if len(s) <= limit {
		return s
	}
	head, tail := runeStart(s, limit/2), runeStart(s, len(s)-limit/2)
	return fmt.Sprintf("%s\n[… %s left out here; the run's record has them …]\n%s",
		s[:head], plural(tail-head, "byte"), s[tail:])
}

// brief clips s to the most that the page shows of any one text.
func brief(s string) string { return clip(s, maxText) }

func runeStart(s string, i int) int {
	for back := i; back > max(0, i-utf8.UTFMax); back-- {
		if utf8.RuneStart(s[back]) {
			return back
		}
	}
	return i
}

// number writes a count with its thousands set apart.
func number(n int) string {
	s := strconv.Itoa(n)
	for i := len(s) - 3; i > 0; i -= 3 {
		s = s[:i] + "," + s[i:]
	}
	return s
}

func plural(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return number(n) + " " + noun
}

// countsInWords lists the counts that are not zero.
func countsInWords(n report.Counts) string { return inWords(n, 0) }

// inWords is countsInWords, where notLoaded of the errored cases are test files that did not load.
func inWords(n report.Counts, notLoaded int) string {
	var words []string
	for _, t := range tallyStates(n, notLoaded) {
		words = append(words, number(t.N)+" "+t.Word)
	}
	s := strings.Join(words, ", ")
	if n.Flaky > 0 {
		s += " (" + number(n.Flaky) + " flaky)"
	}
	return s
}

// duration writes a length of time to the precision that a reader can use.
func duration(seconds float64) string {
	whole := int(math.Round(seconds))
	switch {
	case seconds < 0.9995:
		return fmt.Sprintf("%.0fms", seconds*1000)
	case seconds < 59.95:
		return strings.TrimSuffix(fmt.Sprintf("%.1f", seconds), ".0") + "s"
	case whole < 3600:
		return strings.TrimSuffix(fmt.Sprintf("%dm %02ds", whole/60, whole%60), " 00s")
	default:
		return strings.TrimSuffix(fmt.Sprintf("%dh %02dm", whole/3600, whole/60%60), " 00m")
	}
}

// link returns the address of a file in the reports folder, where the page lies too.
func link(name string) string { return "./" + (&url.URL{Path: name}).EscapedPath() }

// shortHex abbreviates a commit or a digest, keeping the name of its algorithm.
func shortHex(s string) string {
	return s[:min(len(s), strings.LastIndexByte(s, ':')+1+12)]
}
