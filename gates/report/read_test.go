package report_test

import (
	"errors"
	"io"
	"strings"
	"testing"
	"testing/iotest"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"

	"github.com/gatehouse-ci/gatehouse/gates/report"
)

var (
	utf16LE = unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)
	utf16BE = unicode.UTF16(unicode.BigEndian, unicode.UseBOM)
)

func encode(enc encoding.Encoding, text string) string {
	encoded, err := enc.NewEncoder().String(text)
	if err != nil {
		panic(err)
	}
	return encoded
}

func TestText(t *testing.T) {
	declare := func(enc string) string { return `<?xml version="1.0" encoding="` + enc + `"?>` }
	failing := func(message string) string {
		return suite(`<testcase name="a"><failure message="` + message + `"/></testcase>`)
	}
	cafe, want := failing("café"), []string{"a assert_error: café"}
	checkSamples(t, "r.xml", "junit", []sample{
		{"UTF-16LE", encode(utf16LE, declare("UTF-16")+cafe), want},
		{"UTF-16BE", encode(utf16BE, cafe), want},
		{"Latin-1", encode(charmap.ISO8859_1, declare("ISO-8859-1")+cafe), want},
		{"a mark overrides the declaration", "\ufeff" + declare("ISO-8859-1") + cafe, want},
		{"UTF-8 declared as UTF-16", declare("utf-16") + cafe, want},
		{"space before the declaration", "\r\n " + declare("UTF-8") + cafe, want},
		{"much space", strings.Repeat(" ", 100_000) + cafe, want},
		{"a document type", `<!DOCTYPE testsuite [<!-- it's --><!ENTITY e "a>b">]>` + cafe, want},
		{"XML 1.1", `<?xml version="1.1"?>` + cafe, want},
		{"raw colours", failing("\x1b[1;31mcafé\x1b[0m"), want},
		{"colours by reference", failing("&#27;[31mcafé&#x1B;[0m"), want},
		{"colours as pytest spells them", failing("#x1B[31mcafé#x1B[0m"), want},
		{"other controls", failing("a\x00&#8;&#xD800;&#10;b"), []string{"a assert_error: a␀␈\ufffd\nb"}},
		{"stray bytes", failing("caf\xe9"), []string{"a assert_error: caf\ufffd"}},
		{"stray bytes after a mark", "\ufeff" + failing("caf\xe9"), []string{"a assert_error: caf\ufffd"}},
		{
			"joined",
			declare("UTF-8") + suite(`<testcase name="b"/>`) + "\n\ufeff" + declare("UTF-8") + cafe,
			[]string{"b passed", want[0]},
		},
	})
	checkSamples(t, "r.json", "gotest", []sample{{"PowerShell's redirection",
		encode(utf16LE, strings.ReplaceAll(events("pass p A", "pass p"), "\n", "\r\n")), []string{"p::A passed"}}})
}

func TestReferencesAcrossBuffers(t *testing.T) {
	content := suite(`<testcase name="a"><failure>` + strings.Repeat("&#27;[0m&amp;", 5000) + `</failure></testcase>`)
	f := report.Read("r.xml", iotest.OneByteReader(strings.NewReader(content)))
	if f.Class != report.Whole || !strings.HasPrefix(f.Cases[0].Issues[0].Detail, strings.Repeat("&", 1000)) {
		t.Errorf("got %.300v", f)
	}
}

func TestHugeCDATA(t *testing.T) {
	if testing.Short() {
		t.Skip("skipped under -short, since the report is large")
	}
	cdata := `<![CDATA[first` + strings.Repeat("é", 15<<20) + `last]]>`
	f := read("r.xml", suite(`<testcase name="a"><failure>`+cdata+`</failure></testcase><testcase name="b"/>`))
	checkInvariants(t, f)
	if len(f.Cases) != 2 {
		t.Fatalf("got %d cases (%s), want 2", len(f.Cases), f.Problem)
	}
	d := f.Cases[0].Issues[0].Detail
	if !strings.HasPrefix(d, "first") || !strings.HasSuffix(d, "last") || !strings.Contains(d, "bytes cut") {
		t.Errorf("the detail lacks its head, its tail or the mark: %.80q", d)
	}
}

func TestFilesThatAreNoWholeReport(t *testing.T) {
	const malformed, silent, unknown = "malformed", "no evidence", "unknown format"
	passing := suite(`<testcase name="a"/>`)
	for _, tc := range []struct{ path, content, want string }{
		{"r", `<?xml ver`, malformed},
		{"r", `<testsu`, malformed},
		{"r", "<testsu\x00\x00", malformed},
		{"r", `{"resu`, malformed},
		{"r", `{"Time":"20`, malformed},
		{"r", "go: downloading x\n{\"Ti", malformed},
		{"r", "\ufeff<", malformed},
		{"r", `<testsuite name=a/>`, malformed},
		{"r", passing + `<?xml version="1.0"?>`, malformed},
		{"r", passing + "</testsuite>", malformed},
		{"r", passing + "rest", malformed},
		{"r", suite(`<testcase name="a" status="run" status="fail"/>`), malformed},
		{"r", suite(`<testcase name="a"></testCase>`), malformed},
		{"r", suite("a & b"), malformed},
		{"r", suite("]]>"), malformed},
		{"r", `<!DOCTYPE testsuite [<!ENTITY e "x">]>` + suite("&e;"), malformed},
		{"r", passing + "<html/>", malformed},
		{"r", "> npm test\n" + passing, malformed},
		{"r", "> npm test\n" + ctrf(""), malformed},
		{"r", encode(unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM), passing), malformed},
		{"r", ctrf("") + "x", malformed},
		{"r", `{"reportFormat":"CTRF","results":{"tests":null}}`, malformed},
		{"r", events("pass p A") + "{\"Time\":\"2\n" + events("pass p"), malformed},
		{"r", events("pass p A", "pass p") + `{"x`, malformed},
		{"r", "[" + events("fail p A") + "]", malformed},
		{"r", "{\n \"Action\": \"fail\"\n}", malformed},
		{"r.log", "<testsuite>", malformed},

		{"r", "", silent},
		{"r", "\ufeff \n", silent},
		{"r", "\xef\xbb", silent},
		{"r", `{"stats":{"tests":`, silent},
		{"build.LOG", "all is well", silent},
		{"r", `<?xml version="1.0"?><!DOCTYPE coverage SYSTEM "c.dtd"><coverage line-rate="1"/>`, silent},
		{"r", `<report name="a"><sessioninfo id="b"/></report>`, silent},
		{"r", `<CoverageSession/>`, silent},
		{"r", "TN:\nSF:a.c\nDA:1,1\n", silent},
		{"r", "mode: atomic\na.go:1.1,2.2 1 1\n", silent},
		{"r", `{"/a.js":{"path":"/a.js","statementMap":{}}}`, silent},
		{"r", `{"meta":{"version":"7","branch_coverage":false},"files":{}}`, silent},
		{"r", "<!DOCTYPE html>\n<html><head><title>Coverage report</title>", silent},
		{"r.exec", "\x01\xc0\xc0\x10\x07", silent},
		{"d/.coverage", "SQLite format 3\x00", silent},
		{"a.profraw", "\x81rforpl\xff", silent},
		{"r", `<test-run><test-suite><test-case name="a"/></test-suite></test-run>`, silent},
		{"1-container.json", `{"uuid":"1","children":[]}`, silent},
		{"0b7e51a4-52c3-4a0e-8c5d-0123456789ab-attachment.xml", passing, silent},
		{"environment.properties", "os=linux", silent},

		{"r.txt", "1 test passed\n", unknown},
		{"r", `<TestRun><FailedTests/></TestRun>`, unknown},
		{"r", `<testsuites xmlns="http://check.sourceforge.net/ns"/>`, unknown},
		{"r", `<assembly xmlns="http://maven.apache.org/ASSEMBLY/2.1.0"/>`, unknown},
		{"r", `<html lang=en>`, unknown},
		{"r", `{"stats":{},"results":[{"tests":[]}]}`, unknown},
		{"jest-result.json", `{"numFailedTests":0}`, unknown},
	} {
		f := read(tc.path, tc.content)
		checkInvariants(t, f)
		got := string(f.Class)
		if f.NoEvidence {
			got = silent
		} else if f.Class == report.Other {
			got = unknown
		}
		if got != tc.want {
			t.Errorf("%s holding %q: got %s, want %s", tc.path, tc.content, got, tc.want)
		}
	}
}

func TestReadError(t *testing.T) {
	for _, err := range []error{errors.New("disk"), io.ErrUnexpectedEOF} {
		for _, before := range []string{"", "text", "<coverage>", suite(""), ctrf(""), events("pass p")} {
			f := report.Read("r.log", io.MultiReader(strings.NewReader(before), iotest.ErrReader(err)))
			if f.Class != report.Malformed || !strings.Contains(f.Problem, err.Error()) {
				t.Errorf("%q and then %v: got %+v", before, err, f)
			}
		}
	}
}

// endless repeats a text for ever.
type endless struct {
	text string
	at   int
}

func (e *endless) Read(p []byte) (int, error) {
	n := copy(p, e.text[e.at:])
	e.at = (e.at + n) % len(e.text)
	return n, nil
}

func TestLimits(t *testing.T) {
	for _, tc := range []struct {
		start, repeat, want string
		large               bool
	}{
		{"", "<testsuite>", "1000 levels", false},
		{`{"results":{"tests":[`, "[", "max depth", false},
		{`<testsuite name="`, "x", "128 MiB", true},
		{`{"results":{"tests":["`, "x", "128 MiB", true},
		{events("start p"), "x", "128 MiB", true},
		{"<testsuite>", `<testcase name="a"/>`, "2000000 cases", true},
		{events("start p"), strings.Repeat("x", 1<<16) + "\n", "1 GiB", true},
	} {
		t.Run(tc.want, func(t *testing.T) {
			if tc.large && testing.Short() {
				t.Skip("reads up to a limit of size")
			}
			rest := &endless{text: strings.Repeat(tc.repeat, 100)}
			f := report.Read("r", io.MultiReader(strings.NewReader(tc.start), rest))
			if f.Class != report.Malformed || !strings.Contains(f.Problem, tc.want) {
				t.Errorf("got %s: %s", f.Class, f.Problem)
			}
		})
	}
}
