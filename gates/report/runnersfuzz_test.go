package report_test

import (
	"strings"
	"testing"
	"unicode"

	"github.com/gatehouse-ci/gatehouse/gates/report"
)

// greenRuns write a report of two passed tests, the first of which has the given name.
var greenRuns = map[report.Format]func(name string) string{
	"tap": func(n string) string {
		return "TAP version 13\nok 1 - a" + n + "\n    ok 1 - b\n    1..1\nok 2 - s\n1..2"
	},
	"jest-json":  func(n string) string { return jest("", "", `{"title":"`+n+`","status":"passed"},`+jestPass) },
	"mocha-json": func(n string) string { return mocha("", "", "", `{"title":"`+n+`"},{"title":"b"}`) },
	"playwright-json": func(n string) string {
		return playwright(`{"projectName":"`+n+`","status":"expected"},{"status":"expected"}`, `,"errors":[]`)
	},
	"rspec-json": func(n string) string {
		return rspec(`{"full_description":"a`+n+`","status":"passed"},{"status":"passed"}`, "")
	},
	"cucumber-json": func(n string) string {
		return cucumber(`{"name":"` + n + `",` + steps("passed") + `},{"name":"b"}`)
	},
	"dart-json": func(n string) string {
		start := `{"test":{"id":2,"name":"a` + n + `"},"type":"testStart"}`
		return strings.TrimSpace(dart(dartPass, start, `{"testID":2,"result":"success","type":"testDone"}`, dartGreen))
	},
	"testng": func(n string) string { return testNG("", testNGRow("PASS", n)+testNGRow("PASS", "b")) },
	"robot": func(n string) string {
		return robot(`<test name="`+n+`"><status status="PASS"/></test>`+robotPass, "", "")
	},
	"ctest-xml": func(n string) string {
		return ctest(ctestTest("passed", "", n, "") + ctestTest("passed", "", "", ""))
	},
}

func TestNoCutOfAnOwnFormatIsGreen(t *testing.T) {
	for _, write := range greenRuns {
		whole := write("é世")
		for n := range len(whole) {
			checkCutRun(t, whole, n)
		}
	}
}

func checkCutRun(t *testing.T, whole string, n int) {
	t.Helper()
	if f := read("r", whole); !mayPass(f) || len(f.Cases) != 2 {
		t.Fatalf("%q is not green: %+v", whole, f)
	}
	if f := read("r", whole[:n]); mayPass(f) {
		t.Errorf("%q may pass: %+v", whole[:n], f)
	}
}

// fuzzRunner reads any content, and then a green report that has the content for a test's name and is cut off.
func fuzzRunner(f *testing.F, format report.Format) {
	f.Helper()
	for i, s := range runnerSamples[format] {
		if len(s.content) < 4<<10 {
			f.Add(s.content, uint(40*i))
		}
	}
	f.Fuzz(func(t *testing.T, content string, cut uint) {
		file := read("r", content)
		checkInvariants(t, file)
		checkIssues(t, report.Combine([]report.File{file, file}, true).RunErrors)

		whole := greenRuns[format](strings.Map(func(r rune) rune {
			if !unicode.IsPrint(r) || strings.ContainsRune(`"\<&#({`, r) {
				return -1
			}
			return r
		}, content))
		checkCutRun(t, whole, int(cut%uint(len(whole))))
	})
}

func FuzzTAP(f *testing.F)        { fuzzRunner(f, "tap") }
func FuzzJest(f *testing.F)       { fuzzRunner(f, "jest-json") }
func FuzzMocha(f *testing.F)      { fuzzRunner(f, "mocha-json") }
func FuzzPlaywright(f *testing.F) { fuzzRunner(f, "playwright-json") }
func FuzzRSpec(f *testing.F)      { fuzzRunner(f, "rspec-json") }
func FuzzCucumber(f *testing.F)   { fuzzRunner(f, "cucumber-json") }
func FuzzDart(f *testing.F)       { fuzzRunner(f, "dart-json") }
func FuzzTestNG(f *testing.F)     { fuzzRunner(f, "testng") }
func FuzzRobot(f *testing.F)      { fuzzRunner(f, "robot") }
func FuzzCTest(f *testing.F)      { fuzzRunner(f, "ctest-xml") }
