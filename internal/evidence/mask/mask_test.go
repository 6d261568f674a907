package mask_test

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"encoding/xml"
	"html"
	"io"
	"net/url"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"github.com/gatehouse-ci/gatehouse/internal/evidence/mask"
	"github.com/gatehouse-ci/gatehouse/internal/testbed"
)

func TestSpellings(t *testing.T) {
	const secret = `p<a&s"s'\w/ö rd`
	var asXML strings.Builder
	_ = xml.EscapeText(&asXML, []byte(secret))
	asJSON, _ := json.Marshal(secret)
	m := mask.New([]string{"", secret})
	for _, spelled := range []string{
		secret, asXML.String(), html.EscapeString(secret), strings.Trim(string(asJSON), `"`), url.QueryEscape(secret),
		strings.Trim(strconv.QuoteToASCII(secret), `"`), base64.RawStdEncoding.EncodeToString([]byte(secret)),
	} {
		if got := m.String("a " + spelled + " z"); got != "a *** z" {
			t.Errorf("%s became %s", spelled, got)
		}
	}
	for _, order := range []unicode.Endianness{unicode.LittleEndian, unicode.BigEndian} {
		utf16 := unicode.UTF16(order, unicode.UseBOM)
		wide, _ := utf16.NewEncoder().String("a " + secret + " z")
		if got, _ := utf16.NewDecoder().String(m.String(wide)); got != "a *** z" {
			t.Errorf("in UTF-16 it became %q", got)
		}
	}
}

func TestAsPythonShowsIt(t *testing.T) {
	m := mask.New([]string{"é😀abcdefghij0123456789klmnopqrstuvw"})
	for shown, want := range map[string]string{
		`test[\xe9\U0001f600abcdefghij0123456789klmnopqrstuvw]`:        "test[***]",
		`b'\xc3\xa9\xf0\x9f\x98\x80abcdefghij0123456789klmnopqrstuvw'`: "b'***'",
		"assert 'é😀abcdefghij...klmnopqrstuvw' == 'x'":                 "assert '***' == 'x'",
		"assert 'Authorizatio...klmnopqrstuvw' == 'x'":                 "assert 'Authorizatio***' == 'x'",
	} {
		if got := m.String(shown); got != want {
			t.Errorf("%s became %s", shown, got)
		}
	}
}

func TestLinesOfAKey(t *testing.T) {
	m := mask.New([]string{"{\n  first-line\n  second-line\n}\n", "first-line-and-more"})
	if got, want := m.String("> second-line { first-line-and-more }"), "> *** { *** }"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAnyWayToSplitTheWritesGivesTheSame(t *testing.T) {
	testbed.Property(t, func(t *rapid.T) {
		secrets := rapid.SliceOfN(rapid.StringMatching(`[ab&]{1,5}`), 1, 3).Draw(t, "secrets")
		writes := rapid.SliceOf(rapid.StringMatching(`(a|b|&|amp;|x){0,4}`)).Draw(t, "writes")
		m := mask.New(secrets)
		var out bytes.Buffer
		w := m.Writer(&out)
		for _, piece := range writes {
			_, _ = io.WriteString(w, piece)
		}
		_ = w.Close()
		text := strings.Join(writes, "")
		read, _ := io.ReadAll(m.Reader(strings.NewReader(text)))
		if want := m.String(text); out.String() != want || string(read) != want {
			t.Fatalf("written %q, read %q, want %q", out.String(), read, want)
		}
		for _, secret := range secrets {
			if strings.Contains(out.String(), secret) {
				t.Fatalf("%q is still in %q", secret, out.String())
			}
		}
	})
}
