package report

import (
	"bytes"
	"cmp"
	"errors"
	"iter"
	"slices"
)

// A coverageXML is an XML coverage report that is being read.
type coverageXML struct {
	*xmlWalker
	list *coverageList
}

// named yields the children with a name, as [xmlWalker.children] does. It ends at the list's first error too.
func (x coverageXML) named(names ...string) iter.Seq[element] {
	return func(yield func(element) bool) {
		for e := range x.children() {
			if slices.Contains(names, e.name()) && !yield(e) {
				return
			}
			if x.list.err != nil {
				x.err = cmp.Or(x.err, x.list.err)
			}
		}
	}
}

// startsCoverageXML reports whether a text has a root element of this name, and one of the signs.
func startsCoverageXML(head []byte, root string, signs ...string) bool {
	has := func(text string) bool { return bytes.Contains(head, []byte(text)) }
	if head[0] != '<' || !has("<"+root) || !slices.ContainsFunc(signs, has) {
		return false
	}
	tag := firstTag.FindSubmatch(head)
	return tag != nil && string(tag[1]) == root
}

// readCoverageXML reads every document in the input.
// read is called with the root open, and reports whether the document is of the format.
func readCoverageXML(in input, format Format, root string, read func(coverageXML) bool) File {
	x := coverageXML{&xmlWalker{xmlScanner: newXMLScanner(in.text), cleaner: in.cleaner}, newCoverageList(in)}
	documents, ours := 0, 0
	for e, ok := nextRoot(x.xmlWalker); ok; e, ok = nextRoot(x.xmlWalker) {
		if documents++; e.name() != root {
			break
		}
		if read(x) {
			ours++
		}
	}
	x.list.fail(x.err)
	switch {
	case ours == 0 && x.list.err == nil:
		return noEvidence()
	case ours < documents:
		x.list.fail(errors.New("the file also holds a document of another format; write each to a file of its own"))
	}
	return x.list.file(format)
}
