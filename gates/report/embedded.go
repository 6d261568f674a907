package report

import (
	"bytes"
	"errors"
	"io"
	"regexp"
	"strings"
)

var errEmbedded = errors.New("a report is wrapped in other text; have the runner write it to a file of its own")

// An embeddedFinder looks for the start of a report anywhere in a text.
// A text that holds one is malformed, and must not pass for a file of unknown format.
type embeddedFinder struct {
	first   byte   // of the text
	pending []byte // the byte before what is still to be searched, and then that
	found   bool
	stopped bool
}

// reportStartSize is how much of a report it takes to know it.
const reportStartSize = 1 << 10

func newEmbeddedFinder(head []byte) *embeddedFinder {
	binary := bytes.Count(head, []byte{0}) > len(head)/1000
	return &embeddedFinder{first: head[0], found: goEventArray.Match(head), stopped: binary}
}

// stop ends the search, in a text that has turned out to be a report itself.
func (e *embeddedFinder) stop() { e.stopped = true }

func (e *embeddedFinder) Write(p []byte) (int, error) {
	if !e.stopped && !e.found {
		e.pending = append(e.pending, p...)
		e.search(len(e.pending) - reportStartSize)
	}
	return len(p), nil
}

// finish reads the rest of the text, which writes it to e, and reports whether a report starts anywhere in it.
func (e *embeddedFinder) finish(rest io.Reader) bool {
	for err := error(nil); err == nil && !e.stopped && !e.found; {
		_, err = io.CopyN(io.Discard, rest, 1<<20)
	}
	e.search(len(e.pending))
	return e.found
}

// search tries the places in pending before end.
func (e *embeddedFinder) search(end int) {
	if end <= 1 {
		return
	}
	for i := 1; i < end && !e.found; i++ {
		if c := e.pending[i]; c == '<' || c == '{' || c == '[' {
			e.found = e.startsReport(e.pending[i:min(len(e.pending), i+reportStartSize)], e.pending[i-1] == '\n')
		}
	}
	e.pending = append(e.pending[:0], e.pending[end-1:]...)
}

var (
	xmlReportStart  = regexp.MustCompile(`^(<\?xml [^>]*>\s*(?:<!--[\s\S]*?-->\s*)*)?<([\w.:-]+)(\s[^<>]*)?(>\s*<)?`)
	jsonReportStart = regexp.MustCompile(`^\{\s*(` + strings.Join([]string{
		`"reportFormat":\s*"CTRF"`, `"results":\s*\{\s*"(tool|summary|tests)"`, // CTRF
		`"num(Failed|Total)TestSuites":`,                                           // Jest
		`"stats":\s*\{[^{}]*"passes":[^{}]*\},\s*"tests":`,                         // Mocha
		`"config":\s*\{[^{}]*"forbidOnly":`,                                        // Playwright
		`"version":\s*"[\d.]+",\s*("seed":\s*\d+,\s*)?"(messages|examples)":\s*\[`, // RSpec
	}, "|") + `)`)
	cucumberStart = regexp.MustCompile(`^\[\s*\{[\s\S]*"elements":\s*\[\s*\{[\s\S]*"(keyword|steps|start_timestamp)":`)
	goEventArray  = regexp.MustCompile(`^\[\s*\{[^{}]*"Action":\s*"(` + goActions + `)"`)
)

// startsReport reports whether text starts with a report.
// It needs more signs of one inside XML or JSON, or in the middle of a line, where a text may only quote it.
func (e *embeddedFinder) startsReport(text []byte, startsLine bool) bool {
	if text[0] == '[' {
		return startsLine && e.first != '<' && cucumberStart.Match(text)
	}
	if text[0] == '{' {
		return startsLine && e.first != '<' && (jsonReportStart.Match(text) || isGoEventStart(text))
	}
	if e.first == '<' && (!startsLine || !startsWith(text, "<?xml ")) || e.first == '{' && !startsLine {
		return false
	}
	m := xmlReportStart.FindSubmatch(text)
	if m == nil || formatOfTag(m[2], m[3]) == NoFormat {
		return false
	}
	declared, hasAttribute, hasChild := len(m[1]) > 0, bytes.Contains(m[3], []byte(`="`)), len(m[4]) > 0
	return startsLine || declared || hasAttribute || hasChild
}
