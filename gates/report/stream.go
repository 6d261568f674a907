package report

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"regexp"
)

// A stream is a report in lines, which other output may precede and interrupt.

// lineStartSize is how much of a line it takes to know that it starts a stream.
const lineStartSize = 1 << 10

// streamFormat returns the format that a line starts, or nil.
func streamFormat(line []byte) *format {
	line = bytes.TrimRight(line[:min(len(line), lineStartSize)], space+truncationChars)
	for i := range formats {
		if f := &formats[i]; f.isFirstLine != nil && len(line) > 0 && f.isFirstLine(line) {
			return f
		}
	}
	return nil
}

// markup is the start of XML or HTML, whose text may quote a stream.
var markup = regexp.MustCompile(`^<(?:[?!]|[\w.:-]+(?:\s+[\w.:-]+\s*=|\s*/?>\s*<))`)

// holdsStream reports whether a stream starts within head, after output that may look like JSON.
func holdsStream(head []byte) bool {
	if markup.Match(head) {
		return false
	}
	for line := range bytes.Lines(head) {
		if streamFormat(line) != nil || isGoEventStart(line) {
			return true
		}
	}
	return false
}

// readOtherText reads a file whose start shows no format. A stream may yet follow.
func readOtherText(in input) File {
	if isCutTAPStart(in.head) {
		return noEvidence()
	}
	before := &preamble{
		lines: bufio.NewReaderSize(in.text, headSize),
		isLog: hasNoEvidenceName(in.name) || hasNoEvidenceStart(in.head),
	}
	in.text = before
	f := readGoTest(in) // it wants the preamble too, which may hold the compiler's errors
	if before.format == nil {
		return f
	}
	in.text = before.lines
	return before.format.read(in)
}

// A preamble is a text up to the first line of a stream. Go's events are let through, with all that follows them.
type preamble struct {
	lines *bufio.Reader
	// isLog marks a file that may quote a stream. It is one only if nothing but comments comes first.
	isLog      bool
	format     *format // of the stream that was found
	searchDone bool    // none will be looked for any more
	midLine    bool
	pending    []byte
	err        error
}

func (p *preamble) Read(dst []byte) (int, error) {
	if len(p.pending) == 0 && p.err == nil {
		p.next()
	}
	if len(p.pending) == 0 {
		return 0, p.err
	}
	n := copy(dst, p.pending)
	p.pending = p.pending[n:]
	return n, nil
}

func (p *preamble) next() {
	if !p.searchDone && !p.midLine {
		start, _ := p.lines.Peek(lineStartSize) // an error comes again below
		line, _, _ := bytes.Cut(start, []byte("\n"))
		if p.format = streamFormat(line); p.format != nil {
			p.err = io.EOF
			return
		}
		p.searchDone = isGoEventStart(line) || p.isLog && !bytes.HasPrefix(line, []byte("#"))
	}
	p.pending, p.err = p.lines.ReadSlice('\n')
	if p.midLine = errors.Is(p.err, bufio.ErrBufferFull); p.midLine {
		p.err = nil
	}
}

// eachLine calls visit with each line of text, less its trailing white space, until visit returns an error.
func eachLine(text io.Reader, visit func(line []byte) error) error {
	piece := newPieceReader(text)
	lines := bufio.NewReader(piece) // a Scanner takes quadratic time over a long line
	for {
		piece.reset()
		line, readErr := lines.ReadBytes('\n')
		if readErr != nil && !errors.Is(readErr, io.EOF) {
			return readErr
		}
		line = bytes.TrimRight(bytes.TrimPrefix(line, []byte("\ufeff")), space)
		if err := visit(line); err != nil || readErr != nil {
			return err
		}
	}
}
