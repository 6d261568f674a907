package report

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"unicode/utf8"
)

// An xmlScanner splits UTF-8 into XML's tokens, and checks that they nest.
//
// Package encoding/xml does not do for reports: it refuses the control characters
// that runners print, holds each text whole, and is several times slower.
// This scanner expands no entity but the five that XML predefines.
type xmlScanner struct {
	r    *bufio.Reader
	line int
	open []string // the names of the open elements
	// err is the first error. The proper end of the input is none.
	err error

	element element // of the latest startToken
	chunk   []byte  // of the latest textToken; valid until the next token

	// onComment, if set, is given the text of each comment that is no longer than lookahead.
	onComment func(text string)

	buf         []byte
	inCDATA     bool
	selfClosing bool
}

type xmlToken int

const (
	noToken          xmlToken = iota // the end of the input, or an error
	startToken                       // a start tag
	endToken                         // an end tag, or the end of an empty element
	textToken                        // a part of a text
	declarationToken                 // <?xml …?> and its like, or <!DOCTYPE …>
	commentToken
)

func newXMLScanner(text io.Reader) *xmlScanner {
	return &xmlScanner{r: bufio.NewReaderSize(text, headSize), line: 1}
}

func (s *xmlScanner) depth() int { return len(s.open) }

func (s *xmlScanner) next() xmlToken {
	if s.err != nil {
		return noToken
	}
	token := s.scan()
	if s.err != nil {
		return noToken
	}
	return token
}

func (s *xmlScanner) scan() xmlToken {
	if s.selfClosing {
		s.selfClosing, s.open = false, s.open[:len(s.open)-1]
		return endToken
	}
	b := s.window()
	switch {
	case len(b) == 0:
		if s.depth() > 0 || s.inCDATA {
			s.cutOff()
		}
		return noToken
	case s.inCDATA:
		var ended bool
		s.chunk, ended = s.upTo("]]>")
		s.inCDATA = !ended
		return textToken
	case b[0] != '<':
		s.scanText(b)
		return textToken
	case len(b) < 2 || b[1] != '!' && b[1] != '?':
	case startsWith(b, "<![CDATA["):
		s.advance(b[:len("<![CDATA[")])
		s.chunk, s.inCDATA = nil, true
		return textToken
	case startsWith(b, "<!--"):
		s.scanComment(b)
		return commentToken
	case startsWith(b, "<?"):
		s.skipPast("?>")
		return declarationToken
	case startsWith(b, "<!DOCTYPE"):
		s.skipDoctype()
		return declarationToken
	}
	return s.scanTag()
}

// lookahead is longer than any delimiter or reference.
const lookahead = 32

// window returns the unread bytes at hand. They are fewer than lookahead only at the end of the input.
func (s *xmlScanner) window() []byte {
	b, err := s.r.Peek(max(s.r.Buffered(), lookahead))
	if err != nil && !errors.Is(err, io.EOF) {
		s.err = cmp.Or(s.err, err)
		return nil
	}
	return b
}

// advance consumes b, which is the start of the window.
func (s *xmlScanner) advance(b []byte) {
	s.line += bytes.Count(b, []byte{'\n'})
	_, _ = s.r.Discard(len(b)) // they are buffered
}

func (s *xmlScanner) cutOff() {
	s.err = cmp.Or(s.err, fmt.Errorf("%w at line %d", errCutOff, s.line))
}

func (s *xmlScanner) broken(why error) {
	s.err = cmp.Or(s.err, fmt.Errorf("the XML is broken at line %d: %w", s.line, why))
}

// upTo consumes and returns what is at hand before a delimiter. If it gets that far, it consumes the delimiter too.
func (s *xmlScanner) upTo(delimiter string) (before []byte, found bool) {
	b := s.window()
	if i := bytes.Index(b, []byte(delimiter)); i >= 0 {
		s.advance(b[:i+len(delimiter)])
		return b[:i], true
	}
	if len(b) < lookahead {
		s.cutOff()
		return nil, false
	}
	b = b[:len(b)-len(delimiter)] // the rest may be the delimiter's start
	s.advance(b)
	return b, false
}

func (s *xmlScanner) skipPast(delimiter string) {
	for found := false; !found && s.err == nil; {
		_, found = s.upTo(delimiter)
	}
}

func (s *xmlScanner) scanComment(b []byte) {
	if text, _, short := bytes.Cut(b[len("<!--"):min(len(b), lookahead)], []byte("-->")); short && s.onComment != nil {
		s.onComment(string(bytes.TrimSpace(text)))
	}
	s.advance(b[:len("<!--")])
	s.skipPast("-->")
}

// skipDoctype skips a document type along with any definitions in it.
func (s *xmlScanner) skipDoctype() {
	for depth := 0; s.err == nil; {
		b := s.window()
		switch {
		case len(b) == 0:
			s.cutOff()
			return
		case startsWith(b, "<!--"):
			s.skipPast("-->")
			continue
		}
		s.advance(b[:1])
		switch b[0] {
		case '"', '\'':
			s.skipPast(string(b[:1]))
		case '<':
			depth++
		case '>':
			if depth--; depth == 0 {
				return
			}
		}
	}
}

var errCDATAEnd = errors.New("]]> closes no CDATA section")

// scanText reads the text in the window b up to the next tag, and replaces its references.
func (s *xmlScanner) scanText(b []byte) {
	// What starts in the last bytes of a window may go on in the next.
	end := len(b)
	if end >= lookahead {
		end -= lookahead - 1
	}
	if tag := bytes.IndexByte(b, '<'); tag >= 0 {
		end = tag
	}
	if i := bytes.Index(b[:min(len(b), end+len("]>"))], []byte("]]>")); i >= 0 {
		s.advance(b[:i])
		s.broken(errCDATAEnd)
		return
	}
	s.buf = s.buf[:0]
	n := 0
	for n < end {
		amp := bytes.IndexByte(b[n:end], '&')
		if amp < 0 {
			s.buf, n = append(s.buf, b[n:end]...), end
			break
		}
		s.buf, n = append(s.buf, b[n:n+amp]...), n+amp
		r, length, err := reference(b[n:])
		if err != nil {
			s.advance(b[:n])
			if len(b)-n < lookahead && bytes.IndexByte(b[n:], '<') < 0 {
				s.cutOff()
			}
			s.broken(err)
			return
		}
		s.buf, n = utf8.AppendRune(s.buf, r), n+length
	}
	s.chunk = s.buf
	s.advance(b[:n])
}

func (s *xmlScanner) scanTag() xmlToken {
	tag := s.readTag()
	if s.err != nil {
		return noToken
	}
	if name, ok := bytes.CutPrefix(tag, []byte("/")); ok {
		name = bytes.TrimRight(name, xmlSpace)
		if s.depth() == 0 || s.open[s.depth()-1] != string(name) {
			s.broken(fmt.Errorf("</%s> closes no element that is open there", name))
			return noToken
		}
		s.open = s.open[:s.depth()-1]
		return endToken
	}
	tag, s.selfClosing = bytes.CutSuffix(tag, []byte("/"))
	var err error
	if s.element, err = parseElement(string(tag)); err != nil {
		s.broken(err)
	}
	if s.open = append(s.open, s.element.tag); s.depth() > maxDepth {
		s.err = errDepth
	}
	return startToken
}

var errOpenTag = errors.New("a tag holds an unescaped <")

// readTag consumes a tag, and returns what stands between its angle brackets.
func (s *xmlScanner) readTag() []byte {
	_, _ = s.r.Discard(len("<")) // scan has seen it
	s.buf = s.buf[:0]
	var quote byte
	for b := s.window(); len(b) > 0; b = s.window() {
		for i, c := range b {
			switch {
			case c > '>':
			case c == '<':
				s.advance(b[:i])
				s.broken(errOpenTag)
				return nil
			case quote != 0:
				if c == quote {
					quote = 0
				}
			case c == '"' || c == '\'':
				quote = c
			case c == '>':
				s.buf = append(s.buf, b[:i]...)
				s.advance(b[:i+1])
				return s.buf
			}
		}
		if s.buf = append(s.buf, b...); len(s.buf) > maxPiece {
			s.err = errPieceSize
			return nil
		}
		s.advance(b)
	}
	s.cutOff()
	return nil
}

func startsWith(b []byte, prefix string) bool {
	return len(b) >= len(prefix) && string(b[:len(prefix)]) == prefix
}
