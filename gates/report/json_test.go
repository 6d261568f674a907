package report_test

import (
	"testing"

	"github.com/gatehouse-ci/gatehouse/gates/report"
)

func ctrf(tests string) string { return `{"results":{"tool":{"name":"t"},"tests":[` + tests + `]}}` }

var ctrfSamples = []sample{
	{
		"statuses",
		ctrf(`{"name":"a","suite":["s","t"],"status":"passed"},` +
			`{"name":"b","suite":"s","status":"failed","message":"\u001b[31mf"},
		{"name":"c","status":"pending"},{"name":"d","status":"other","rawStatus":"todo"},` +
			`{"name":"e","status":"other","rawStatus":"timedOut"}`),
		[]string{
			"s > t::a passed",
			"s::b assert_error: f",
			"c skipped",
			"d skipped",
			"e timeout_error: the status is timedOut",
		},
	},
	{"flaky", ctrf(`{"name":"a","status":"passed","retry":1},{"name":"b","status":"failed","flaky":true,"message":"f"},
		{"name":"c","status":"passed","retryAttempts":[{"status":"failed","message":"f"}]}`),
		[]string{"a passed flaky", "b assert_error: f", "c passed flaky: f"}},
	{
		"fields of an odd type",
		ctrf(`{"name":"a","duration":"1s","suite":4,"status":"passed"},{"name":"b","status":true}`),
		[]string{"a passed", "b script_error: the status is missing"},
	},
	{
		"a summary that claims a failure",
		`{"results":{"summary":{"failed":"1"},"tests":[{"name":"a","status":"passed"}]}}`,
		[]string{"a passed", "run script_error: the report's summary says that 1 failed, but no case in it failed"},
	},
	{
		"a summary that counts attempts",
		`{"results":{"tests":[{"name":"a","status":"passed","retries":2}],"summary":{"failed":2}}}`,
		[]string{"a passed flaky"},
	},
	{
		"a skip after a failed attempt",
		ctrf(`{"name":"a","status":"skipped","retryAttempts":[{"status":"failed","message":"f"}]}`),
		[]string{"a assert_error: f"},
	},
	{
		"a name in two browsers",
		ctrf(`{"name":"a","status":"passed","browser":"webkit"},` +
			`{"name":"a","status":"passed","browser":"firefox"}`),
		[]string{"a [webkit] passed", "a [firefox] passed"},
	},
	{"joined", ctrf(`{"name":"a","status":"passed"}`) + "\n" + ctrf(`{"name":"b","status":"failed","message":"f"}`),
		[]string{"a passed", "b assert_error: f"}},
}

func TestCTRF(t *testing.T) {
	checkSamples(t, "r.json", "ctrf", ctrfSamples)
	checkSamples(t, "named-like-a-result.json", "ctrf", ctrfSamples[:1])
}

func TestCTRFDurations(t *testing.T) {
	for duration, want := range map[string]float64{
		`1500`: 1.5, `"1500"`: 1.5, `"1.5s"`: 1.5, `"250 ms"`: 0.25,
		`"soon"`: 0, `null`: 0, `-1`: 0, `{}`: 0,
	} {
		f := read("r.json", ctrf(`{"name":"a","duration":`+duration+`,"status":"passed"}`))
		if c := f.Cases[0]; c.Seconds != want || c.State != report.Passed {
			t.Errorf("duration %s gives %+v, want a pass in %v seconds", duration, c, want)
		}
	}
}

var allureSamples = []sample{
	{
		"parameters",
		`{"fullName":"m#a","status":"passed",` +
			`"parameters":[{"value":"1"},{"value":"x","mode":"masked"},{"value":"y","excluded":true}]}`,
		[]string{"m#a[1] passed"},
	},
	{
		"broken",
		`{"name":"a","status":"broken","statusDetails":{"message":"e","flaky":true}}`,
		[]string{"a script_error: e"},
	},
	{"no status", `{"name":"a","steps":[{"status":"passed"}]}`, []string{"a system_error: the status is missing"}},
	{
		"expected failure",
		`{"name":"a","status":"skipped","statusDetails":{"message":"XFAIL why"}}`,
		[]string{"a skipped expected"},
	},
}

func TestAllure(t *testing.T) { checkSamples(t, "d/1-result.json", "allure", allureSamples) }

func TestBrokenAllureResult(t *testing.T) {
	for _, content := range []string{
		"", "text", "[]", "{}", `{"odd":1`, `{"name":"a","status":"passed"`,
		`{"status":"passed"}{"status":"failed"}`, `{"status":"passed"}}`,
	} {
		if f := read("1-result.json", content); f.Class != report.Malformed || f.Format != "allure" {
			t.Errorf("%q is %s, %s; want a malformed Allure result", content, f.Class, f.Format)
		}
	}
}
