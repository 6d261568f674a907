package report_test

import (
	"strings"
	"testing"

	"github.com/gatehouse-ci/gatehouse/gates/report"
)

const noReason = "the report gives no reason"

var tapSamples = []sample{
	{
		"directives",
		"1..7\nok 1 - a # TODO\nok 2 b # skipped: why\nnot ok 3 c # todo\n" +
			"not ok 4 d # SKIP\nnot ok 5 e \\# TODO\nok 6 Cart#skip # time=3ms\nok\n",
		[]string{
			"a passed", "b skipped", "c skipped expected",
			`d assert_error: the test is "not ok", which SKIP does not excuse`,
			"e # TODO assert_error: " + noReason, "Cart#skip passed", "r::#7 passed",
		},
	},
	{"CRLF and a byte-order mark", "\ufeffTAP version 14\r\nok 1 - a\r\n1..1\r\n", []string{"a passed"}},
	{"no numbers", "ok a\nok b\n1..2\n", []string{"a passed", "b passed"}},
	{"after JSON", "{\"level\":\"info\"}\n1..1\nnot ok 1 a\n", []string{"a assert_error: " + noReason}},
	{"after a list", "[{\"event\":1}]\n1..1\nok 1 a\n", []string{"a passed"}},
	{"after angle brackets", "<frozen site>: warning\n1..1\nok 1 a\n", []string{"a passed"}},
	{
		"after much output",
		strings.Repeat("compiling\n", 9000) + strings.Repeat("x", 70000) + "\n1..1\nok 1 a\nokay\n",
		[]string{"a passed"},
	},
	{"nothing to run", "1..0 # SKIP no printer\n", nil},
	{
		"no plan",
		"ok 1 a\n",
		[]string{"a passed", "run system_error: the stream has no plan (1..N), so it may have been cut off"},
	},
	{
		"past the plan",
		"1..1\nok 1 a\nok 2 b\n",
		[]string{"a passed", "b passed", "run system_error: the stream planned 1 tests and ran 2"},
	},
	{
		"bail out",
		"1..2\nok 1 a\n    Bail out! no disk\nok 2 b\n",
		[]string{"a passed", "run system_error: Bail out! no disk"},
	},
	{"a closing comment", "ok 1 a\n1..1\n# tests 1\n# cancelled 1\n",
		[]string{"a passed", `run script_error: the stream ends with "# cancelled 1", but no case in it failed`}},
	{
		"Perl dies after its last test",
		"1..1\nok 1 a\n# Looks like your test exited with 255 just after 1.\n",
		[]string{
			"a passed",
			`run script_error: the stream ends with "# Looks like your test exited with 255 just after 1.", ` +
				`but no case in it failed`,
		},
	},
	{"joined", "1..1\nok 1 a\n    ok 1 b\n    1..1\nok 1 s\n1..1\nTAP version 13\n1..1\nok 1 c\n1..0\n1..1\nok 1 d\n",
		[]string{"a passed", "s::b passed", "c passed", "d passed"}},
	{"joined after one that broke off", "1..2\nok 1 a\n1..1\nok 1 b\nTAP version 13\nTAP version 13\n1..0\n", []string{
		"a passed", "b passed", "run system_error: the stream planned 2 tests and ran 1",
		"run system_error: the stream has no plan (1..N), so it may have been cut off",
	}},
	{"subtests", "1..1\n        not ok 1 - c\n        1..1\n    not ok 1 - b\n    ok 2\n    1..2\nnot ok 1 - a\n",
		[]string{"a > b::c assert_error: " + noReason, "a::#2 passed"}},
	{
		"braces",
		"1..3\nok 1 - a {\n    ok 1 - b\n    1..1\n}\n" +
			"ok 2 - c\n  ---\n  x: 1\n  ...\n{\n    ok 1 - d\n}\nok 3 - e {\n}\n",
		[]string{"a::b passed", "c::d passed", "e passed"},
	},
	{
		"open braces",
		"1..1\nok 1 - a {\n    ok 1 - b\n",
		[]string{"a::b passed", "run system_error: the stream ends within a subtest"},
	},
	{
		"a subtest's plan",
		"1..1\n    1..2\n    ok 1 - b\nok 1 - a\n",
		[]string{"a::b passed", "run script_error: a subtest planned 2 tests and ran 1"},
	},
	{"a parent fails alone", "1..1\n    ok 1 - b\nnot ok 1 - a\n  ---\n  error: 'it''s closed'\n  ...\n",
		[]string{"a::b passed", "run script_error: a failed outside its subtests: it's closed"}},
	{"a parent passes alone", "1..1\n    not ok 1 - b\nok 1 - a\n", []string{"a::b assert_error: " + noReason}},
	{"a parent to do", "1..1\n    not ok 1 - b\n    1..1\nnot ok 1 - a # TODO\n", []string{"a::b skipped expected"}},
	{
		"a hook cancels",
		"1..1\n    not ok 1 - b\nnot ok 1 - a\n  ---\n  failureType: 'hookFailed'\n  error: no disk\n  ...\n",
		[]string{"a::b assert_error: " + noReason + " | no disk"},
	},
	{"empty suites", "1..2\nok 1 - a\n  ---\n  type: 'suite'\n  ...\nnot ok 2 - b\n  ---\n  type: 'suite'\n  ...\n",
		[]string{"run script_error: b failed outside its subtests: " + noReason}},
	{
		"YAML holds no points",
		"1..1\nok 1 - a\n  ---\n  out: |\n    ...\n    not ok 1\n    Bail out!\n  ...\n",
		[]string{"a passed"},
	},
	{
		"YAML without its end",
		"1..2\nok 1 - a\n  ---\n  x: 1\nnot ok 2 - b\n",
		[]string{"a passed", "b assert_error: " + noReason},
	},
	{
		"cut within YAML",
		"1..1\nok 1 - a\n  ---\n  x: 1\n",
		[]string{"a passed", "run system_error: the stream ends within the diagnostics of a test"},
	},
}

func TestTextThatIsNotTAP(t *testing.T) {
	for _, tc := range []struct {
		path, content string
		want          report.Format
	}{
		{"r", "ok  \texample.test/shop\t0.004s\nok  \t1\t(cached)\n", report.NoFormat},
		{"r", "ok\n", report.NoFormat},
		{"r", "status:\nok 200\n", report.NoFormat},
		{"r.log", "building\nnot ok 1\n", report.NoFormat},
		{"r.log", "# a comment\n1..1\nnot ok 1\n", "tap"},
		{"r", "<html><pre>\n1..1\nnot ok 1\n</pre></html>", report.NoFormat},
		{"r", "<testsuite><system-out>\n1..1\nnot ok 1\n</system-out></testsuite>", "junit"},
		{"r", events("start p") + "not ok 1\n" + events("pass p"), "gotest"},
	} {
		if f := read(tc.path, tc.content); f.Format != tc.want || f.Class == report.Malformed {
			t.Errorf("%q is %s, %s, want %s", tc.content, f.Class, f.Format, tc.want)
		}
	}
}

func TestTAPPlaces(t *testing.T) {
	for _, yaml := range []string{
		"location: 't/a.js:7:3'", "at: Test.<anonymous> (t/a.js:7:3)",
		"at:\n    fileName: t/a.js\n    lineNumber: 7", "at:\n    line: 7\n    file: t/a.js",
	} {
		f := read("r", "1..1\nnot ok 1\n  ---\n  "+yaml+"\n  ...\n")
		if got, want := f.Cases[0].Issues[0].Hint, (report.Hint{File: "t/a.js", Line: 7}); got != want {
			t.Errorf("%q gives %+v", yaml, got)
		}
	}
}
