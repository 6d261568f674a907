package report

import (
	"bytes"
	"io"
	"regexp"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// toUTF8 decodes a file that starts with first. The result is valid UTF-8, whatever the file holds.
func toUTF8(raw io.Reader, first []byte) io.Reader {
	valid := validUTF8{unicode.UTF8.NewDecoder()}
	enc := declaredEncoding(first)
	hasUTF16BOM := bytes.HasPrefix(first, []byte("\xff\xfe")) || bytes.HasPrefix(first, []byte("\xfe\xff"))
	if enc == encoding.Nop && !hasUTF16BOM {
		return transform.NewReader(raw, valid)
	}
	return transform.NewReader(raw, transform.Chain(unicode.BOMOverride(enc.NewDecoder()), valid))
}

// validUTF8 spares the decoder, which looks at each byte in turn, the text that needs no repair.
type validUTF8 struct{ transform.Transformer }

func (v validUTF8) Transform(dst, src []byte, atEOF bool) (nDst, nSrc int, err error) {
	if len(src) <= len(dst) && utf8.Valid(src) {
		return copy(dst, src), len(src), nil
	}
	return v.Transformer.Transform(dst, src, atEOF)
}

var encodingDeclaration = regexp.MustCompile(`^\s*<\?xml\s[^>]*\bencoding\s*=\s*["']([^"']+)`)

// declaredEncoding returns the encoding that an XML declaration at the start of b names.
// It returns encoding.Nop if there is none, or the encoding is unknown or a UTF.
func declaredEncoding(b []byte) encoding.Encoding {
	// A declaration that can be read as ASCII is not in UTF-16, whatever .NET wrote there.
	if m := encodingDeclaration.FindSubmatch(b); m != nil && !strings.HasPrefix(strings.ToLower(string(m[1])), "utf") {
		if enc, err := htmlindex.Get(string(m[1])); err == nil {
			return enc
		}
	}
	return encoding.Nop
}
