package report

import "iter"

// An xmlWalker steps through a stream of XML as if it were a tree. Its first error
// sticks and ends every loop, so a format's reader need not check for any.
type xmlWalker struct {
	*xmlScanner
	cleaner
	scratch headTail
}

// children yields the children of the element just opened, and ends with it.
// Whatever the loop's body leaves unread of a child is skipped.
func (w *xmlWalker) children() iter.Seq[element] {
	return func(yield func(element) bool) {
		for depth := w.depth(); w.depth() >= depth; {
			token := w.next()
			if token == noToken || token == startToken && w.depth() == depth+1 && !yield(w.element) {
				return
			}
		}
	}
}

// eachText reads to the end of the element just opened. It passes each piece of text
// to visit, with the name of the child that holds it, or "" for the element's own.
func (w *xmlWalker) eachText(visit func(child string, text []byte)) {
	for depth := w.depth(); w.depth() >= depth; {
		switch token := w.next(); {
		case token == noToken:
			return
		case token == textToken && w.depth() == depth:
			visit("", w.chunk)
		case token == textToken:
			visit(w.open[depth], w.chunk)
		}
	}
}

// copyText reads to the end of the element just opened, and adds all text within it to dst.
func (w *xmlWalker) copyText(dst *headTail) {
	w.eachText(func(_ string, text []byte) { dst.write(text) })
}

// text reads to the end of the element just opened, and returns the text within it.
func (w *xmlWalker) text() string {
	w.scratch.reset()
	w.copyText(&w.scratch)
	return w.cleanTextOf(&w.scratch)
}
