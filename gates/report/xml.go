package report

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// An xmlReport gathers what one XML document holds.
type xmlReport struct {
	*xmlWalker
	cases     []Case
	runErrors []Issue
	// statedFailures are failures of the run. They are run errors unless any case is red.
	statedFailures []Issue
	// unexplained are failures that no case accounts for, whether or not one is red.
	unexplained []Issue
	// started is when the cases that are being read began, in Unix milliseconds, or 0.
	started float64
	starts  startTimes
	// redCases is how many of the cases were red when they were added.
	redCases int
	cached   bool
	// listing marks a document that names tests without having run them.
	listing bool
	// otherFormat marks a document that has the root of a format, and turns out to hold something else.
	otherFormat bool
}

func (x *xmlReport) add(c Case) {
	if len(x.cases) == maxCases {
		x.err = errCases
		return
	}
	if c.State.Red() {
		x.redCases++
	}
	x.starts.set(len(x.cases), x.started)
	x.cases = x.budget.appendCase(x.cases, c)
}

// failures is how many failures have been found so far, in cases and outside them.
func (x *xmlReport) failures() int {
	return x.redCases + len(x.runErrors) + len(x.statedFailures) + len(x.unexplained)
}

// checkTotal compares the number of failures that a header states with the number that it holds.
func (x *xmlReport) checkTotal(header string, stated, found int, hint Hint) {
	if stated > found {
		x.unexplained = append(x.unexplained, x.missingFailures(header, found, hint))
	}
}

// addTo adds what the document holds to the file that it is in.
func (x *xmlReport) addTo(f *File) {
	doc := File{Cases: x.cases, RunErrors: x.runErrors}
	if !anyRed(x.cases) {
		doc.RunErrors = append(doc.RunErrors, x.statedFailures...)
	}
	doc.addUnexplained(x.unexplained...)
	f.Cached = f.Cached || x.cached
	f.RunErrors = append(f.RunErrors, doc.RunErrors...)
	f.attempt.unexplained = append(f.attempt.unexplained, doc.attempt.unexplained...)
	if len(f.Cases) == 0 {
		f.Cases, f.attempt.caseStarts = x.cases, x.starts // spares the usual, single document a copy
		return
	}
	for i, c := range x.cases {
		f.attempt.caseStarts.set(len(f.Cases), x.starts.at(i))
		f.Cases = x.budget.appendCase(f.Cases, c)
	}
}

// readXML reads every document in the input.
func readXML(in input) File {
	w := &xmlWalker{xmlScanner: newXMLScanner(in.text), cleaner: in.cleaner}
	root, ok := nextRoot(w)
	switch {
	case !ok && w.element.tag != "": // the root's tag is broken, and may lie past the head
		return withoutRoot(append([]byte("<"), w.buf...), w.err)
	case !ok:
		return withoutRoot(in.head, w.err)
	case slices.Contains(noEvidenceRoots, root.name()):
		return noEvidence()
	case xmlFormat(root).name == NoFormat:
		return otherFile()
	}
	in.embedded.stop()
	f := File{Class: Whole, Format: xmlFormat(root).name}
	ran, noReport := false, noEvidence()
	for ; ok; root, ok = nextRoot(w) {
		format := xmlFormat(root)
		if format.name == NoFormat {
			return malformed(f.Format, fmt.Errorf("the report is followed by <%s>, which is no report", root.name()))
		}
		x := xmlReport{xmlWalker: w}
		if format.readXML(&x, root); x.otherFormat {
			noReport = otherFile()
		}
		if x.listing || x.otherFormat {
			continue
		}
		ran = true
		if x.addTo(&f); len(f.Cases) > maxCases {
			w.err = errCases
		}
	}
	switch {
	case w.err != nil:
		return malformed(f.Format, w.err)
	case !ran:
		return noReport
	}
	return f
}

var errStrayText = errors.New("there is text outside the root element")

// nextRoot opens the next document, if there is one.
func nextRoot(w *xmlWalker) (root element, ok bool) {
	declared := false
	for {
		switch w.next() {
		case startToken:
			return w.element, true
		case declarationToken:
			declared = true
		case textToken:
			if !isBlank(w.chunk) || bytes.IndexByte(w.chunk, 0) >= 0 {
				w.broken(errStrayText)
			}
		case noToken:
			if declared && w.err == nil {
				w.err = errCutOff
			}
			return element{}, false
		}
	}
}

// firstTag finds the name and the rest of a root element that the scanner cannot get to or through.
var firstTag = regexp.MustCompile(`^(?:<!--[\s\S]*?-->|<[?!][^>]*>|[^<])*<([\w.:-]+)([^>]*)`)

// formatOfTag tells a format by the name and the rest of a root tag, which may be broken.
func formatOfTag(name, rest []byte) Format {
	root, err := parseElement(string(name) + strings.TrimSuffix(string(rest), "/"))
	if err != nil {
		root.attrs = append(root.attrs, attribute{"xmlns", string(rest)})
	}
	return xmlFormat(root).name
}

// withoutRoot returns the result for a file that starts like XML, but ends or breaks before its root is open:
// malformed if it may be a report, and otherwise of class Other.
func withoutRoot(head []byte, err error) File {
	if err == nil {
		err = errCutOff
	}
	format := NoFormat
	tag := firstTag.FindSubmatch(head)
	if tag != nil {
		format = formatOfTag(tag[1], tag[2])
	}
	otherFormat := tag != nil || !bytes.HasPrefix(head, []byte("<?xml"))
	if format == NoFormat && otherFormat && !errors.Is(err, errCutOff) && !isLimit(err) {
		return otherFile()
	}
	return malformed(format, err)
}
