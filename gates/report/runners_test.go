package report_test

import (
	"bytes"
	"compress/zlib"
	"encoding/base64"
	"strings"
	"testing"

	"github.com/gatehouse-ci/gatehouse/gates/report"
)

func jest(header, file, tests string) string {
	return `{"numFailedTestSuites":0,` + header +
		`"testResults":[{"assertionResults":[` + tests + `],` + file + `"name":"/w/a.test.js"}]}`
}

const jestPass = `{"fullName":"a","status":"passed"}`

var jestSamples = []sample{
	{
		"statuses",
		jest("", "", `{"ancestorTitles":["s"],"title":"a","status":"passed","duration":"1s"},`+
			`{"title":"b","status":"todo"},
		{"title":"c","status":"failed","failureMessages":["Error: f\n    at x (a.js:1:1)","g"]},`+
			`{"title":"d","status":"odd"}`),
		[]string{
			"a.test.js::s a passed",
			"a.test.js::b skipped",
			"a.test.js::c assert_error: Error: f | g",
			"a.test.js::d script_error: the status is odd",
		},
	},
	{
		"flaky",
		jest("", "", `{"title":"a","status":"passed","invocations":2},`+
			`{"title":"b","status":"passed","failureMessages":["f"]}`),
		[]string{"a.test.js::a passed flaky", "a.test.js::b passed flaky: f"},
	},
	{
		"failed and then skipped",
		jest("", "", `{"title":"a","status":"skipped","failureMessages":["f"]}`),
		[]string{"a.test.js::a skipped", "run assert_error: f"},
	},
	{"a file fails", jest(`"success":false,`, `"status":"failed","message":"no such module",`, ""),
		[]string{"run script_error: a.test.js failed outside its tests: no such module"}},
	{
		"no success",
		jest(`"success":false,`, "", jestPass),
		[]string{
			"a.test.js::a passed",
			"run script_error: the report says that success is false, but no case in it failed",
		},
	},
	{
		"the header",
		jest(`"numFailedTests":1,`, "", jestPass),
		[]string{
			"a.test.js::a passed",
			"run script_error: the report says that numFailedTests is 1, but no case in it failed",
		},
	},
	{"interrupted", jest(`"wasInterrupted":true,`, "", jestPass),
		[]string{"a.test.js::a passed", "run system_error: the run was interrupted, so more tests may have been due"}},
	{
		"from a results processor",
		`{"numTotalTestSuites":1,` +
			`"testResults":[{"testFilePath":"a.js","testResults":[` + jestPass + `]}]}`,
		[]string{"a.js::a passed"},
	},
}

func mocha(stats, pending, failures, passes string) string {
	return `{"stats":{"passes":1` + stats + `},"tests":[{}],` +
		`"pending":[` + pending + `],"failures":[` + failures + `],"passes":[` + passes + `]}`
}

var mochaSamples = []sample{
	{
		"lists",
		mocha("", `{"title":"b"}`, `{"title":"c","err":{"message":"f"}}`,
			`{"fullTitle":"s a","file":"/w/a.js","currentRetry":1}`),
		[]string{"b skipped", "a.js::s a passed flaky", "c assert_error: f"},
	},
	{
		"a hook",
		mocha(`,"failures":1`, "", `{"title":"\"after each\" hook for \"a\"","err":{"message":"f"}}`, `{"title":"a"}`),
		[]string{"a passed", `run script_error: "after each" hook for "a" failed: f`},
	},
	{
		"failed and then skipped",
		mocha("", `{"title":"a","currentRetry":1}`, "", ""),
		[]string{"a assert_error: the test failed, and was skipped on its retry"},
	},
	{"the header", mocha(`,"failures":1`, "", "", `{"title":"a"}`),
		[]string{"a passed", "run script_error: the report says that stats.failures is 1, but no case in it failed"}},
}

func playwright(tests, rest string) string {
	return `{"config":{"forbidOnly":false,"rootDir":"/w/e2e"},` +
		`"suites":[{"title":"a.ts","suites":[{"title":"s","specs":[{"title":"t","tests":[` +
		tests + `],"file":"a.ts","line":3}]}]}]` + rest + `}`
}

var playwrightSamples = []sample{
	{"projects", playwright(`{"projectName":"p","status":"expected",`+
		`"results":[{"status":"failed","error":{"message":"meant"}}]},
		{"projectName":"q","status":"flaky","results":[{"error":{"message":"f"}},{"status":"passed"}]},`+
		`{"status":"skipped"},
		{"status":"unexpected","results":[{"error":{"message":"f"},`+
		`"errors":[{"message":"f"},{"message":"g"}]}]},{}`, ""), []string{
		"a.ts > s::t [p] passed", "a.ts > s::t [q] passed flaky: f", "a.ts > s::t skipped",
		"a.ts > s::t assert_error: f | g", "a.ts > s::t script_error: the status is missing",
	}},
	{
		"interrupted",
		playwright(`{"status":"skipped","results":[{"status":"interrupted"}]}`, `,"errors":[{"message":"e"}]`),
		[]string{
			"a.ts > s::t skipped",
			"run script_error: e",
			"run system_error: the run was interrupted, so more tests may have been due",
		},
	},
	{
		"the header",
		playwright(`{"status":"expected"}`, `,"stats":{"unexpected":1}`),
		[]string{
			"a.ts > s::t passed",
			"run script_error: the report says that stats.unexpected is 1, but no case in it failed",
		},
	},
}

func rspec(examples, summary string) string {
	return `{"version":"3.13.0","messages":["Run options: x"],"examples":[` + examples + `],` +
		`"summary":{"example_count":1` + summary + `}}`
}

var rspecSamples = []sample{
	{
		"statuses",
		rspec(`{"full_description":"a","file_path":"./a.rb","status":"passed"},`+
			`{"description":"b","status":"pending","exception":{}},
		{"description":"c","status":"failed","exception":{"class":"KeyError","message":"f","backtrace":null}},`+
			`{"description":"d"}`, ""),
		[]string{
			"a.rb::a passed",
			"b skipped expected",
			"c assert_error: KeyError: f",
			"d script_error: the status is missing",
		},
	},
	{"the summary", rspec("", `,"failure_count":1,"errors_outside_of_examples_count":1`), []string{
		"run script_error: An error occurred outside of examples.\nRun options: x",
		"run script_error: the report says that failure_count is 1, but no case in it failed",
	}},
}

func cucumber(elements string) string {
	return `[{"elements":[` + elements + `],"keyword":"Feature","name":"F","uri":"classpath:f.feature"}]`
}

func steps(statuses ...string) string {
	return `"steps":[` + each(statuses, `{"keyword":"Given ","name":"x","line":5,"result":{"status":"%s"}}`, ",") + `]`
}

var cucumberSamples = []sample{
	{"statuses", cucumber(`{"name":"a",` + steps("passed") + `},{"name":"b",` + steps("passed", "pending") + `},
		{"name":"c",` + steps("undefined", "failed") + `},` +
		`{"name":"d",` + steps("skipped", "ambiguous", "undefined") + `}`),
		[]string{
			"F::a passed",
			"F::b skipped",
			"F::c assert_error: " + noReason,
			`F::d script_error: the step "Given x" is ambiguous`,
		}},
	{
		"a background is for one scenario",
		cucumber(`{"type":"background",` + steps("failed") + `},` +
			`{"name":"a",` + steps("skipped") + `},{"name":"b"}`),
		[]string{"F::a assert_error: " + noReason, "F::b passed"},
	},
	{"hooks", cucumber(`{"name":"a","after":[{"result":{"status":"failed","error_message":"f"}}]},
		{"name":"b","steps":[{"result":{"status":"passed"},` +
		`"after":[{"result":{"status":"failed","error_message":"g"}}]}]}`),
		[]string{"F::a assert_error: f", "F::b assert_error: g"}},
	{
		"rows of an outline",
		cucumber(`{"name":"a","line":8,` + steps("passed") + `},` +
			`{"name":"a","line":9,` + steps("passed") + `}`),
		[]string{"F::a (line 8) passed", "F::a (line 9) passed"},
	},
}

// dart writes a run in which the test "a" has started.
func dart(events ...string) string {
	return `{"protocolVersion":"0.1.1","type":"start"}
{"suite":{"id":0,"platform":"vm","path":"test/a.dart"},"type":"suite"}
{"test":{"id":1,"name":"a","suiteID":0},"type":"testStart"}
` + strings.Join(events, "\n") + "\n"
}

const (
	dartPass    = `{"testID":1,"result":"success","type":"testDone"}`
	dartFailure = `{"testID":1,"error":"f","isFailure":true,"type":"error"}`
	dartRetry   = `{"testID":1,"message":"Retry: a","type":"print"}`
	dartGreen   = `{"success":true,"type":"done"}`
	dartRed     = `{"success":false,"type":"done"}`
)

var dartSamples = []sample{
	{
		"amid other output",
		"[{\"event\":1}]\n" + dart("{not JSON", `{"type":"error"}`, dartPass, dartGreen, "bye"),
		[]string{"a.dart::a passed"},
	},
	{"an error after the pass", dart(dartPass, dartFailure, dartRed), []string{"a.dart::a assert_error: f"}},
	{"flaky", dart(dartFailure, dartRetry, dartPass, dartGreen), []string{"a.dart::a passed flaky: f"}},
	{
		"failed and then skipped",
		dart(dartFailure, dartRetry, `{"testID":1,"result":"success","skipped":true,"type":"testDone"}`, dartGreen),
		[]string{"a.dart::a assert_error: the test failed, and was skipped on its retry"},
	},
	{"Flutter", dart(`{"testID":1,"message":"══╡ EXCEPTION ╞══\nthrown:\nExpected: 1\n\nstack","type":"print"}`,
		`{"testID":1,"error":"Test failed. See exception logs above.","type":"error"}`,
		`{"testID":1,"result":"error","type":"testDone"}`, dartRed),
		[]string{"a.dart::a script_error: thrown:\nExpected: 1"}},
	{"a file does not load", dart(dartPass, `{"test":{"id":2,"name":"loading test/b.dart"},"type":"testStart"}`,
		`{"testID":2,"error":"e","type":"error"}`, `{"testID":2,"result":"error","type":"testDone"}`, dartRed),
		[]string{"a.dart::a passed", "run script_error: e"}},
	{
		"no success",
		dart(dartPass, dartRed),
		[]string{"a.dart::a passed", "run script_error: the run ended without success, but no case in it failed"},
	},
	{"joined after one that broke off", dart() + dart(dartPass, dartGreen), []string{
		"a.dart::a system_error: the test started and never ended", "a.dart::a passed",
		"run system_error: the stream ends before the run does, so more tests may have been due",
	}},
}

func testNG(header, methods string) string {
	return `<testng-results` + header + `><suite><test name="t"><class name="p.C">` + methods +
		`</class></test></suite></testng-results>`
}

const testNGRetry = `<test-method name="a" status="SKIP" retried="true">` +
	`<params><param><value>Row@1b6d3586</value></param></params>
	<exception><message>f</message></exception></test-method>`

func testNGRow(status, value string) string {
	return `<test-method name="a" status="` + status + `">` +
		`<params><param><value>` + value + `</value></param></params></test-method>`
}

var testNGSamples = []sample{
	{
		"flaky",
		testNG("", testNGRow("PASS", "2")+testNGRow("PASS", "Row@4554617c")+testNGRetry),
		[]string{"p.C::a[2] passed", "p.C::a[Row] passed flaky: f"},
	},
	{
		"failed and then skipped",
		testNG("", testNGRetry+testNGRow("SKIP", "Row")),
		[]string{"p.C::a[Row] assert_error: f"},
	},
	{
		"configuration",
		testNG("", `<test-method name="up" is-config="true" status="FAIL"><exception class="E"/></test-method>`+
			`<test-method name="a"/>`),
		[]string{
			"p.C::a script_error: the status is missing",
			"run script_error: up, a configuration method, failed: E",
		},
	},
	{
		"a class in two tests",
		testNG("", `<test-method name="a" status="PASS"/></class></test>`+
			`<test name="u"><class name="p.C"><test-method name="a" status="SKIP"/>`),
		[]string{"p.C::a passed", "p.C::a [u] skipped"},
	},
	{
		"the header",
		testNG(` failed="1"`, ""),
		[]string{"run script_error: the report's header says failed=1, but no case in it failed"},
	},
}

func robot(inner, outer, rest string) string {
	return `<robot generator="Robot 7"><suite name="S"><suite name="T" source="/w/t.robot">` +
		inner + `</suite>` + outer + `</suite>` + rest + `</robot>`
}

const robotPass = `<test name="a"><kw><status status="FAIL"/></kw><status status="PASS"/></test>`

var robotSamples = []sample{
	{
		"statuses",
		robot(robotPass+`<test name="b"><status status="FAIL">f</status></test>`+
			`<test name="c"><status status="SKIP"/></test><test name="d"/>`, "", ""),
		[]string{
			"S.T::a passed",
			"S.T::b assert_error: f",
			"S.T::c skipped",
			"S.T::d script_error: the status is missing",
		},
	},
	{
		"a teardown",
		robot(robotPass, `<kw type="TEARDOWN"><status status="FAIL">f</status></kw><status status="FAIL"/>`, ""),
		[]string{"S.T::a assert_error: the teardown of S failed: f"},
	},
	{
		"the top suite",
		robot(robotPass, `<status status="FAIL">f</status>`, ""),
		[]string{"S.T::a passed", "run script_error: S failed outside its tests: f"},
	},
	{
		"the statistics",
		robot(robotPass, "", `<statistics><total><stat fail="1"/></total></statistics>`+
			`<errors><msg level="ERROR"/></errors>`),
		[]string{"S.T::a passed", "run script_error: the report's statistics say fail=1, but no case in it failed"},
	},
	{
		"merged",
		robot(`<test name="a"><status status="PASS">`+
			`<![CDATA[Old status:</span> <span class="fail">FAIL]]></status></test>`, "", ""),
		[]string{"S.T::a passed flaky"},
	},
}

func ctest(tests string) string {
	return `<Site><Testing><TestList><Test>./a</Test></TestList>` + tests + `</Testing></Site>`
}

func ctestTest(status, measurement, value, output string) string {
	return `<Test Status="` + status + `"><Name>a</Name><Path>./d</Path><Results>` +
		`<NamedMeasurement name="` + measurement + `"><Value>` + value +
		`</Value></NamedMeasurement><Measurement>` + output + `</Measurement></Results></Test>`
}

func compressedValue(text string) string {
	var b bytes.Buffer
	w := zlib.NewWriter(&b)
	_, _ = w.Write([]byte(text)) // a Buffer takes it all
	_ = w.Close()
	return `<Value encoding="base64" compression="gzip">` + base64.StdEncoding.EncodeToString(b.Bytes()) + `</Value>`
}

var ctestSamples = []sample{
	{
		"statuses",
		ctest(ctestTest("failed", "Exit Code", "Timeout", "") +
			ctestTest("notrun", "Completion Status", "SKIP_RETURN_CODE=77", "") +
			ctestTest("notrun", "Completion Status", "Required Files Missing", "") +
			ctestTest("odd", "", "", "")),
		[]string{
			"d::a assert_error: Timeout",
			"d::a skipped",
			"d::a system_error: the test did not start: Required Files Missing",
			"d::a script_error: the status is odd",
		},
	},
	{"compressed output", ctest(ctestTest("failed", "Exit Code", "Failed", compressedValue("starts\nerror: \xff\n")) +
		ctestTest("failed", "Exit Code", "Failed", `<Value compression="gzip">eJ</Value>`)),
		[]string{
			"d::a assert_error: error: \ufffd",
			"d::a assert_error: [the compressed output is broken, or too long to read]",
		}},
}

var runnerSamples = map[report.Format][]sample{
	"tap": tapSamples, "jest-json": jestSamples, "mocha-json": mochaSamples, "playwright-json": playwrightSamples,
	"rspec-json": rspecSamples, "cucumber-json": cucumberSamples, "dart-json": dartSamples,
	"testng": testNGSamples, "robot": robotSamples, "ctest-xml": ctestSamples,
}

func TestRunnersOwnFormats(t *testing.T) {
	for format, samples := range runnerSamples {
		t.Run(string(format), func(t *testing.T) { checkSamples(t, "r", format, samples) })
	}
}

func TestLookalikesAreOther(t *testing.T) {
	for _, content := range []string{
		`<Site><Build/></Site>`, `<robot name="arm"><link/></robot>`, `[{"filePath":"a.js","messages":[]}]`, `[]`,
		`{"examples":[{"id":1}],"summary":"a schema"}`, `{"config":{},"errors":["e"]}`,
		`{"stats":{"passes":1},"results":[]}`,
		`{"protocolVersion":"2025-06-18"}` + "\n", `{"success":false,"tests":[]}`,
	} {
		if f := read("r", content); f.Class != report.Other || f.NoEvidence {
			t.Errorf("%s is %+v", content, f)
		}
	}
}

func TestOwnFormatAmidOutputIsMalformed(t *testing.T) {
	for _, samples := range [][]sample{jestSamples, mochaSamples, playwrightSamples, rspecSamples, cucumberSamples} {
		for _, content := range []string{
			"> shop@1.0.0 test\n" + samples[0].content,
			samples[0].content + "\nDone in 2s.\n",
		} {
			if f := read("r", content); f.Class != report.Malformed {
				t.Errorf("%s is %+v", content, f)
			}
		}
	}
}

func TestHintsOfOwnFormats(t *testing.T) {
	for _, tc := range []struct {
		content string
		want    report.Hint
	}{
		{jest("", "", `{"status":"failed","location":{"line":3}}`), report.Hint{File: "/w/a.test.js", Line: 3}},
		{playwright(`{"status":"unexpected"}`, ""), report.Hint{File: "/w/e2e/a.ts", Line: 3}},
		{
			playwright(`{"status":"unexpected","results":[{"error":{},"errorLocation":{"file":"b.ts","line":7}}]}`, ""),
			report.Hint{File: "b.ts", Line: 7, Exact: true},
		},
		{cucumber(`{"line":3,` + steps("failed") + `}`), report.Hint{File: "f.feature", Line: 5, Exact: true}},
		{cucumber(`{"line":3,"before":[{"result":{"status":"failed"}}]}`), report.Hint{File: "f.feature", Line: 3}},
		{robot(`<test line="3"><status status="FAIL"/></test>`, "", ""), report.Hint{File: "/w/t.robot", Line: 3}},
		{
			dart(dartPass, `{"test":{"id":2,"url":"package:x/y.dart","line":9,`+
				`"root_url":"file:///w/a.dart","root_line":3},"type":"testStart"}`),
			report.Hint{File: "file:///w/a.dart", Line: 3},
		},
	} {
		cases := read("r", tc.content).Cases
		if got := cases[len(cases)-1].Issues[0].Hint; got != tc.want {
			t.Errorf("%s gives %+v, want %+v", tc.content, got, tc.want)
		}
	}
}

func TestFailureAfterAPassIsNoRerun(t *testing.T) {
	f := read("r", mocha("", "", `{"title":"a","err":{"message":"done() called twice"}}`, `{"title":"a"}`))
	if n := report.Count(report.Combine([]report.File{f}, true).Cases); n.Failed != 1 {
		t.Errorf("got %+v", n)
	}
}

func TestOwnFormatsRerunByTime(t *testing.T) {
	for _, write := range []func(year, outcome string) string{
		func(y, o string) string { return jest(`"startTime":`+y+`,`, "", `{"title":"a","status":"`+o+`"}`) },
		func(y, o string) string {
			return cucumber(`{"name":"a","start_timestamp":"` + y + `-01-01T00:00:00Z",` + steps(o) + `}`)
		},
		func(y, o string) string {
			return testNG("", `<test-method name="a" started-at="`+y+`-01-01T00:00:00 UTC" status="`+o[:4]+`"/>`)
		},
		func(y, o string) string {
			status := `<status starttime="` + y + `0101 00:00:00.000" status="` + o[:4] + `"/>`
			return robot(`<test name="a">`+status+`</test>`, "", "")
		},
		func(y, o string) string {
			return ctest(`<StartTestTime>` + y + `</StartTestTime>` + ctestTest(o, "", "", ""))
		},
	} {
		files := []report.File{read("1", write("2025", "passed")), read("2", write("2024", "failed"))}
		if n := report.Count(report.Combine(files, true).Cases); n != (report.Counts{Total: 1, Passed: 1, Flaky: 1}) {
			t.Errorf("%s: got %+v", files[0].Format, n)
		}
	}
}

func TestNestedNamesAreBounded(t *testing.T) {
	name := strings.Repeat("n", 5000)
	f := read("r", `{"config":{},"suites":[`+strings.Repeat(`{"title":"`+name+`","suites":[`, 50)+
		`{"specs":[{"title":"`+name+`","tests":[{"status":"expected"}]}]}`+strings.Repeat("]}", 51))
	if len(f.Cases) != 1 || len(f.Cases[0].ID) > 1<<10 {
		t.Errorf("got %d cases (%s)", len(f.Cases), f.Problem)
	}
	f = read("r", `{"config":{},"suites":[`+strings.Repeat(`{"suites":[`, 2000))
	if !strings.Contains(f.Problem, "1000 levels") {
		t.Errorf("got %+v", f)
	}
}

func TestRecordedMochaAmidOutput(t *testing.T) {
	f := read("r.json", string(load(t, "testdata/recorded/mocha-amid-output.txt")))
	if !strings.Contains(f.Problem, "a file of its own") {
		t.Errorf("got %+v", f)
	}
}
