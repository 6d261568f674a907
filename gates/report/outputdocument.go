package report

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"iter"
	"regexp"
)

// A document is SARIF or Checkstyle within a tool's output, from the offset start to the offset end.
type document struct {
	File
	start, end int64
}

var (
	// sarifStart has every key that the top of a SARIF log may have.
	sarifStart      = regexp.MustCompile(`^\{\s*"(\$schema|version|runs|properties|inlineExternalProperties)"\s*:`)
	checkstyleStart = regexp.MustCompile(`^(?:<\?xml [^>]*>\s*)?<checkstyle(?:\s[^>]*?)?(/?>|$)`)
	// cutStart is an output that ends before the format of its last document shows.
	cutStart = regexp.MustCompile(`^(?:<\?xml [^>]*(?:>\s*(?:<\w*)?)?|<check\w*|\{\s*"[$\w]*"?)\s*$`)
	// sarifSchema shows SARIF whose start was not seen, because its lines have a prefix or colour codes.
	sarifSchema = regexp.MustCompile(`^"\$schema"[^"]{1,40}"[^"]*sarif`)
	// quotingLine is the start of a line that quotes source or a message, and so starts no document.
	quotingLine = regexp.MustCompile("[\"'`]|= *$|\\($|^\\s*\\d+ +\\||:\\d+: (?:error|warning|note|[A-Z]+\\d)")

	errDecoratedSARIF = errors.New("the lines of a SARIF log have other text or colour codes in them; " +
		"have the tool write it to a file")
)

// maxLinePrefix is how much of a line is looked at to tell whether it only quotes a document.
const maxLinePrefix = 256

// documents yields the documents in the output. One may start within a line, as after a progress message.
func (o *outputReader) documents() iter.Seq2[document, error] {
	return func(yield func(document, error) bool) {
		text := bufio.NewReaderSize(o.from(0), headSize)
		var prefix []byte
		for offset := int64(0); ; offset++ {
			c, err := text.ReadByte()
			if err != nil {
				return // any error but the end comes again when the text is read
			}
			if c == '{' || c == '<' || c == '"' {
				_ = text.UnreadByte() // cannot fail after ReadByte
				head, _ := text.Peek(reportStartSize)
				doc, err := o.documentAt(offset, prefix, head)
				if err != nil || doc.end > 0 {
					if !yield(doc, err) || err != nil {
						return
					}
					text.Reset(o.from(doc.end))
					offset, prefix = doc.end-1, prefix[:0]
					continue
				}
				_, _ = text.Discard(1)
			}
			if c == '\n' || c == '\r' {
				prefix = prefix[:0]
			} else if len(prefix) < maxLinePrefix {
				prefix = append(prefix, c)
			}
		}
	}
}

// documentAt reads the document that starts with head, after prefix on its line. If there is none, its end is 0.
func (o *outputReader) documentAt(offset int64, prefix, head []byte) (document, error) {
	starts := func(pattern *regexp.Regexp) bool { return pattern.Match(head) && !quotingLine.Match(prefix) }
	switch {
	case head[0] == '"':
		if startsWith(head, `"$schema"`) && starts(sarifSchema) {
			return document{}, errDecoratedSARIF
		}
	case starts(sarifStart):
		return o.sarifAt(offset), nil
	case starts(checkstyleStart):
		return o.checkstyleAt(offset, head), nil
	case len(head) < reportStartSize && starts(cutStart):
		return document{}, errCutOff
	}
	return document{}, nil
}

// sarifAt reads the JSON object at an offset. If that is no SARIF, it returns the zero document.
func (o *outputReader) sarifAt(offset int64) document {
	r := &sarifReader{jsonWalker: newJSONWalker(input{cleaner: o.cleaner, text: o.from(offset)})}
	r.token()
	for key := range r.keys() {
		if !r.member(key) {
			r.skip()
		}
	}
	if !r.recognised() && !errors.Is(r.err, errCutOff) && (r.err == nil || r.version != sarifVersion) {
		return document{}
	}
	return document{r.result(r.err), offset, offset + r.decoder.InputOffset()}
}

// checkstyleAt reads the Checkstyle document that starts with head.
func (o *outputReader) checkstyleAt(offset int64, head []byte) document {
	root := checkstyleStart.FindSubmatch(head)
	size := int64(len(root[0]))
	if string(root[1]) != "/>" {
		size = sizeThroughTag(o.from(offset), "</checkstyle")
	}
	f := ReadMasked("", io.NewSectionReader(o.output, offset, size), o.mask)
	if f.Class != Findings && f.Class != Malformed {
		f = malformed(formatCheckstyle, errCutOff)
	}
	return document{f, offset, offset + size}
}

// sizeThroughTag returns the number of bytes up to the end of the first such tag, or of all that r holds.
func sizeThroughTag(r io.Reader, tag string) (size int64) {
	text := bufio.NewReader(r)
	for {
		piece, err := text.ReadSlice('>')
		size += int64(len(piece))
		ended := err != nil && !errors.Is(err, bufio.ErrBufferFull)
		if ended || bytes.HasSuffix(bytes.TrimRight(piece, "> \t\r\n"), []byte(tag)) {
			return size
		}
	}
}
