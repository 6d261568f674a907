package report

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"
	"slices"
)

// An xmlReport gathers what one XML document holds.
type xmlReport struct {
	*xmlWalker
	cases     []Case
	runErrors []Issue
	// claims are failures of the run or of a suite. They are run errors
	// unless a red case accounts for them.
	claims []Issue
	cached bool
	// listing marks a document that names tests without having run them.
	listing bool
}

func (x *xmlReport) add(c Case) {
	if len(x.cases) == maxCases {
		x.err = errCases
		return
	}
	if len(x.cases) == cap(x.cases) {
		x.cases = slices.Grow(x.cases, len(x.cases)) // append's smaller steps cost a large report a tenth of its time
	}
	x.cases = append(x.cases, c)
}

func (x *xmlReport) read(f format, root element) {
	f.readXML(x, root)
	if !anyRed(x.cases) {
		x.runErrors = append(x.runErrors, x.claims...)
	}
}

// readXML reads every document in the input.
func readXML(in input) File {
	w := &xmlWalker{xmlScanner: newXMLScanner(in.text), cleaner: in.cleaner}
	root, ok := nextRoot(w)
	switch {
	case !ok:
		return withoutRoot(in.head, w.err)
	case slices.Contains(silentRoots, root.name()):
		return noEvidence()
	case xmlFormat(root).name == NoFormat:
		return other()
	}
	f := File{Class: Whole, Format: xmlFormat(root).name}
	ran := false
	for ; ok; root, ok = nextRoot(w) {
		format := xmlFormat(root)
		if format.name == NoFormat {
			return malformed(f.Format, fmt.Errorf("the report is followed by <%s>, which is no report", root.name()))
		}
		x := xmlReport{xmlWalker: w}
		if x.read(format, root); x.listing {
			continue
		}
		ran = true
		f.Cached = f.Cached || x.cached
		f.RunErrors = append(f.RunErrors, x.runErrors...)
		if f.Cases == nil {
			f.Cases = x.cases // spares the usual, single document a copy
		} else if f.Cases = append(f.Cases, x.cases...); len(f.Cases) > maxCases {
			w.err = errCases
		}
	}
	switch {
	case w.err != nil:
		return malformed(f.Format, w.err)
	case !ran:
		return noEvidence()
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
var firstTag = regexp.MustCompile(`^(?:<!--[\s\S]*?-->|<[?!][^>]*>|[^<])*<([\w-]+)([^>]*)`)

// withoutRoot judges a file that starts like XML, but ends or breaks before its root is open.
func withoutRoot(head []byte, err error) File {
	if err == nil {
		err = errCutOff
	}
	format := NoFormat
	tag := firstTag.FindSubmatch(head)
	if tag != nil {
		format = xmlFormat(element{tag: string(tag[1]), attrs: []attribute{{"xmlns", string(tag[2])}}}).name
	}
	foreign := tag != nil || !bytes.HasPrefix(head, []byte("<?xml"))
	if format == NoFormat && foreign && !errors.Is(err, errCutOff) {
		return other()
	}
	return malformed(format, err)
}
