package report_test

import (
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"
)

// TestMain seeds the property tests, so that a run can be repeated. -rapid.seed overrides it.
func TestMain(m *testing.M) {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
	os.Exit(m.Run())
}

// passingReports write a green report of the given tests, each in one format.
var passingReports = map[string]func(names []string) string{
	"junit.xml": func(names []string) string {
		const testcase = `<testcase name="%s"><system-out><![CDATA[</testsuite>]]></system-out></testcase>`
		return "<?xml version=\"1.0\"?>\n<!-- c -->\n" + suite(each(names, testcase, "\n"))
	},
	"bare.xml": func(names []string) string {
		return "<testsuites>" + suite(each(names, `<testcase name="%s"/>`, "")) + "</testsuites>"
	},
	"r.trx": func(names []string) string {
		return trx("<Results>" + each(names, `<UnitTestResult testName="%s" outcome="Passed"/>`, "") + "</Results>")
	},
	"xunit.xml": func(names []string) string {
		return "<assembly>" + each(names, `<test name="%s" result="Pass"/>`, "") + "</assembly>"
	},
	"nunit2.xml": func(names []string) string {
		return "<test-results>" + each(names, `<test-case name="%s" result="Success"/>`, "") + "</test-results>"
	},
	"nunit3.xml": func(names []string) string {
		return "<test-run>" + each(names, `<test-case name="%s" result="Passed"/>`, "") + "</test-run>"
	},
	"ctrf.json": func(names []string) string { return ctrf(each(names, `{"name":"%s","status":"passed"}`, ",\n")) },
	"keys.json": func(names []string) string {
		tests := each(names, `{"name":"%s","status":"passed"}`, ",")
		return `{"odd":[1],"results":{"summary":{},"tests":[` + tests + "]}}"
	},
	"1-result.json": func(names []string) string { return each(names[:1], `{"status":"passed","name":"%s"}`, "") },
	"go.json": func(names []string) string {
		steps := []string{"start p"}
		for _, name := range names {
			steps = append(steps, "run p "+name, "pass p "+name)
		}
		return strings.TrimSpace(events(append(steps, "output p - PASS", "pass p")...))
	},
}

func each(names []string, format, separator string) string {
	parts := make([]string, len(names))
	for i, name := range names {
		parts[i] = fmt.Sprintf(format, name)
	}
	return strings.Join(parts, separator)
}

func TestCutOffIsNeverGreen(t *testing.T) {
	for path, write := range passingReports {
		t.Run(path, rapid.MakeCheck(func(t *rapid.T) {
			names := rapid.SliceOfN(rapid.StringMatching(`[a-zé世😀>}]{1,6}`), 1, 4).Draw(t, "names")
			encodings := []encoding.Encoding{unicode.UTF8, unicode.UTF8BOM, utf16LE, utf16BE}
			enc := rapid.SampledFrom(encodings).Draw(t, "encoding")
			content := encode(enc, write(names))
			if f := read(path, content); !mayPass(f) || len(f.Cases) == 0 {
				t.Fatalf("the whole report is not green: %+v", f)
			}
			cuts := rapid.IntRange(0, len(content)-1)
			for _, n := range rapid.SliceOfN(cuts, 10, 10).Draw(t, "cuts") {
				for _, n := range []int{n, len(content) - 1 - n} { // rapid favours small numbers, and both ends matter
					if f := read(path, content[:n]); mayPass(f) {
						t.Fatalf("%q may pass: %+v", content[:n], f)
					}
				}
			}
		}))
	}
}
