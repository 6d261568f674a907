package report

import (
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"
	"testing/iotest"
	"unicode/utf8"
)

// scanAll writes out the elements and text that the scanner finds, fed a byte at a time.
func scanAll(text string) (string, error) {
	var b strings.Builder
	s := newXMLScanner(iotest.OneByteReader(strings.NewReader(text)))
	for {
		switch s.next() {
		case noToken:
			return b.String(), s.err
		case startToken:
			fmt.Fprintf(&b, "<%s>", s.element.tag)
			for _, a := range s.element.attrs {
				fmt.Fprintf(&b, "%s=%q", a.name, a.value)
			}
		case endToken:
			b.WriteString("</>")
		case textToken:
			b.Write(s.chunk)
		}
	}
}

// decodeAll is scanAll by the standard library.
func decodeAll(text string) (string, error) {
	var b strings.Builder
	d := xml.NewDecoder(strings.NewReader(text))
	for {
		token, err := d.Token()
		switch token := token.(type) {
		case nil:
			if errors.Is(err, io.EOF) {
				err = nil
			}
			return b.String(), err
		case xml.StartElement:
			fmt.Fprintf(&b, "<%s>", token.Name.Local)
			for _, a := range token.Attr {
				fmt.Fprintf(&b, "%s=%q", a.Name.Local, a.Value)
			}
		case xml.EndElement:
			b.WriteString("</>")
		case xml.CharData:
			b.Write(token)
		}
	}
}

// FuzzScanner holds the scanner to encoding/xml: where both accept a text they find the same
// in it, and what the library finds cut off or badly nested the scanner refuses too.
func FuzzScanner(f *testing.F) {
	f.Add(`<?xml version="1.0"?><!DOCTYPE a [<!ENTITY b "c>">]>` +
		`<a b="&lt;>'" c = '&#x41;"'>é&amp;]<!-- <d> --><e/></a >`)
	f.Add("<a><![CDATA[" + strings.Repeat("]]<&", 20) + "]]]]><![CDATA[>]]></a><b/>")
	f.Add(`<a><b></a></b>`)
	f.Add(`<a b="c`)
	f.Fuzz(func(t *testing.T, text string) {
		got, err := scanAll(text)
		if strings.ContainsAny(text, ":\r") || !utf8.ValidString(text) {
			return // the library resolves prefixes and rewrites line ends, which happens elsewhere here
		}
		want, wantErr := decodeAll(text)
		switch {
		case err != nil:
		case wantErr == nil && got != want:
			t.Errorf("got %q, want %q", got, want)
		case wantErr != nil &&
			(strings.Contains(wantErr.Error(), "unexpected") || strings.Contains(wantErr.Error(), "closed by")):
			t.Errorf("got %q, want an error like %v", got, wantErr)
		}
	})
}
