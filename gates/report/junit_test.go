package report_test

import (
	"fmt"
	"testing"
)

func suite(body string) string { return "<testsuite>" + body + "</testsuite>" }

// node writes a report as Node's runner does, with its closing comments.
func node(body string, failed, cancelled int) string {
	const comments = "<!-- tests 2 --><!-- pass 1 --><!-- fail %d --><!-- cancelled %d -->"
	return fmt.Sprintf("<testsuites>%s"+comments+"</testsuites>", body, failed, cancelled)
}

var junitSamples = []sample{
	{"errored beats failed beats skipped", suite(`
		<testcase name="a"><skipped/><failure message="f"/><error message="e"/></testcase>
		<testcase name="b"><skipped/><failure message="f"/></testcase>`),
		[]string{"a script_error: f | e", "b assert_error: f"}},
	{"attributes alone", suite(`
		<testcase name="a" status="ERRORED"/><testcase name="b" status="Fail"/>
		<testcase name="c" status="pending"/><testcase name="d" result="suppressed"/>
		<testcase name="e" status="error"><failure message="f"/></testcase>`),
		[]string{
			"a script_error: the report gives no reason",
			"b assert_error: the report gives no reason",
			"c skipped",
			"d skipped",
			"e script_error: f",
		}},
	{"only direct children count", suite(`<testcase name="a"><properties><failure/></properties><warning/></testcase>`),
		[]string{"a passed"}},
	{
		"leaves at any depth",
		suite(`<group><testcase name="a"><testcase name="b"/>` +
			`<x><testcase name="c"/></x></testcase></group>`),
		[]string{"b passed", "c passed"},
	},
	{
		"a failed group of passing cases",
		suite(`<testcase name="a"><failure message="f"/><testcase name="b"/></testcase>`),
		[]string{"b passed", "run assert_error: f"},
	},
	{"retries", `<testsuite failures="1">
		<testcase name="a"><flakyError><stackTrace>boom</stackTrace>` +
		`<system-out>noise</system-out></flakyError></testcase></testsuite>`,
		[]string{"a passed flaky: boom"}},
	{"reruns change nothing", suite(`<testcase name="a"><failure message="f"/><rerunError message="e"/></testcase>`),
		[]string{"a assert_error: f"}},
	{
		"a header that claims failures",
		`<testsuites errors="2"><testsuite><testcase name="a"/></testsuite></testsuites>`,
		[]string{
			"a passed",
			"run script_error: the report's header says failures=0 and errors=2, but no case in it failed",
		},
	},
	{"an error on the suite", `<testsuite name="s" errors="1"><error/></testsuite>`,
		[]string{"run script_error: the suite s failed outside its tests"}},
	{
		"stopped early",
		`<testsuite name="pytest"><testcase name="a"/><testcase time="0.000"/></testsuite>`,
		[]string{
			"pytest::a passed",
			"run system_error: a test case has no name, the sign of a run that was stopped early",
		},
	},
	{"teardown, with another worker's case between", suite(`
		<testcase name="a"><failure message="f"/></testcase><testcase name="b"/>
		<testcase name="a"><error message="failed on teardown with x"/></testcase>`),
		[]string{"a script_error: f | failed on teardown with x", "b passed"}},
	{
		"equal names stay apart",
		suite(`<testcase name="a"><failure message="f"/></testcase>` +
			`<testcase name="a"><error message="e"/></testcase>`),
		[]string{"a assert_error: f", "a script_error: e"},
	},
	{
		"an expected failure",
		suite(`<testcase name="a"><skipped type="pytest.xfail"/></testcase>`),
		[]string{"a skipped expected"},
	},
	{"a deadline", suite(`<testcase name="a"><error message="a() timed out after 1 second"/></testcase>
		<testcase name="b"><failure message="Timeout"/></testcase>`),
		[]string{"a timeout_error: a() timed out after 1 second", "b assert_error: Timeout"}},
	{"CTest", suite(`
		<testcase name="a" status="notrun"><skipped message="Fixture dependency failed"/></testcase>
		<testcase name="b" status="notrun"><skipped message="SKIP_RETURN_CODE=4"/></testcase>
		<testcase name="c" status="fail"><failure message="Failed"/><system-out>0 errors so far
c.c:4: error: no tea</system-out></testcase>`),
		[]string{"a system_error: Fixture dependency failed", "b skipped", "c assert_error: c.c:4: error: no tea"}},
	{"a message from the trace", suite(`<testcase name="a"><failure>Traceback (most recent call last):
  File "a.py", line 1, in a
    f()
KeyError: 1</failure></testcase><testcase name="b"><failure>Error: no
    at b (b.js:1:1)</failure></testcase>`),
		[]string{"a assert_error: KeyError: 1", "b assert_error: Error: no"}},
	{
		"IDs",
		suite(`<testcase classname="a" name="a"/><testcase classname="a.B" name="a.B.c"/>` +
			`<testcase classname="adds" name="cart adds"/>
		<testcase classname="a" name="ab"/><testcase name="&lt;b&gt;"/>`),
		[]string{"a passed", "a.B.c passed", "cart adds passed", "a::ab passed", "<b> passed"},
	},
	{"a name in two browsers", `<testsuites><testsuite hostname="webkit"><testcase name="a"/></testsuite>
		<testsuite hostname="firefox"><testcase name="a"/><testcase name="b"/></testsuite></testsuites>`,
		[]string{"a [webkit] passed", "a [firefox] passed", "b passed"}},
	{"a flaky test explains the header of its own suite only", `<testsuites failures="2">
		<testsuite name="s" failures="1"><testcase name="a"><flakyFailure message="f"/></testcase></testsuite>
		<testsuite name="t" failures="1"><testcase name="b"/></testsuite></testsuites>`,
		[]string{
			"s::a passed flaky: f",
			"t::b passed",
			"run script_error: the header of the suite t says failures=1 and errors=0, but no case in it failed",
		}},
	{
		"more failures in the header than a flaky test explains",
		`<testsuite failures="3"><testcase name="a"><flakyFailure message="f"/></testcase></testsuite>`,
		[]string{
			"a passed flaky: f",
			"run script_error: the report's header says failures=3 and errors=0, but its cases show only 1",
		},
	},
	{
		"a skip after a failed attempt",
		suite(`<testcase name="a"><flakyFailure message="f"/><skipped/></testcase>`),
		[]string{"a assert_error: f"},
	},
	{
		"Node's parent that fails after its subtests",
		node(`<testsuite name="s"><testcase name="a" classname="test"/></testsuite>`, 1, 1),
		[]string{
			"s::a passed",
			"run script_error: the report's closing comments say that 2 failed or were cancelled, " +
				"but no case in it failed",
		},
	},
	{
		"Node's todo that fails",
		node(`<testcase name="a"><skipped type="todo"/><failure message="f"/></testcase>`, 0, 0),
		[]string{"a skipped expected"},
	},
	{
		"Node's skip that throws",
		node(`<testcase name="a"><skipped type="skipped"/><failure message="f"/></testcase>`, 1, 0),
		[]string{"a assert_error: f"},
	},
	{"a comment of another runner", suite(`<!-- fail 1 --><testcase name="a"/>`), []string{"a passed"}},
	{
		"Catch2's test that may fail",
		suite(`<testcase name="a"><skipped message="TEST_CASE tagged with !mayfail"/>` +
			`<failure/><failure/></testcase>`),
		[]string{"a skipped expected"},
	},
	{
		"an expected failure that breaks in teardown",
		suite(`<testcase name="a"><skipped type="pytest.xfail"/><error message="e"/></testcase>`),
		[]string{"a script_error: e"},
	},
	{
		"a title in place of the class",
		`<testsuite name="s"><testcase classname="greets"/></testsuite>`,
		[]string{"s::greets passed"},
	},
	{
		"Jest's todo",
		`<testsuites name="jest tests"><testsuite tests="1">` +
			`<testcase name="a" time="0.1"/><testcase name="b" time="0"/></testsuite></testsuites>`,
		[]string{"a passed", "b skipped"},
	},
	{
		"Jest's quick pass",
		`<testsuites name="jest tests"><testsuite tests="1">` +
			`<testcase name="a" time="0"/></testsuite></testsuites>`,
		[]string{"a passed"},
	},
	{
		"a header that only counts too few",
		`<testsuite tests="1"><testcase name="a" time="0"/><testcase name="a" time="0"/></testsuite>`,
		[]string{"a passed", "a passed"},
	},
	{"pytest's empty attempts", `<testsuite name="pytest" tests="3" failures="1">
		<testcase name="a"/><testcase name="b"/><testcase name="c"/><testcase name="a"/>
		<testcase name="b"><failure message="f"/></testcase><testcase name="c"><skipped/></testcase></testsuite>`,
		[]string{
			"pytest::a passed flaky",
			"pytest::b assert_error: f",
			"pytest::c assert_error: the test failed, and was skipped on its rerun",
		}},
	{
		"pytest's test that was asked for twice",
		`<testsuite name="pytest" tests="2"><testcase name="a"/><testcase name="a"/></testsuite>`,
		[]string{"pytest::a passed", "pytest::a passed"},
	},
}

func TestJUnit(t *testing.T) { checkSamples(t, "r.xml", "junit", junitSamples) }

func TestTimes(t *testing.T) {
	for text, want := range map[string]float64{
		"1.5": 1.5, "1,5": 1.5, "1,234.5": 1234.5, "1.234,5": 1234.5, "2": 2, "1e-3": 0.001,
		"": 0, "soon": 0, "NaN": 0, "Inf": 0, "-1": 0, "1e308": 0,
	} {
		if got := read("r.xml", suite(`<testcase name="a" time="`+text+`"/>`)).Cases[0].Seconds; got != want {
			t.Errorf("time %q = %v, want %v", text, got, want)
		}
	}
}

func TestOutputIsKeptWhereItHelps(t *testing.T) {
	const out = "<system-out>out</system-out><system-err>err</system-err>"
	f := read("r.xml", suite(`<testcase name="a">`+out+`</testcase><testcase name="b">`+out+`<failure/></testcase>
		<testcase name="c"><skipped message="why"/>`+out+`</testcase>`))
	for i, want := range []string{"", "out\nerr", "why"} {
		if got := f.Cases[i].Output; got != want {
			t.Errorf("output of %s = %q, want %q", f.Cases[i].ID, got, want)
		}
	}
}

func TestDenoSaysWhereATestIs(t *testing.T) {
	for version, attributes := range map[string]string{"1": `filename="./a_test.ts"`, "2": `classname="./a_test.ts"`} {
		f := read("r.xml", suite(`<testcase name="a" `+attributes+` line="3" col="6"><failure/></testcase>`))
		if hint := f.Cases[0].Issues[0].Hint; hint.File != "./a_test.ts" || hint.Line != 3 {
			t.Errorf("Deno %s: hint = %+v", version, hint)
		}
	}
}
