package report_test

import (
	"fmt"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/gatehouse-ci/gatehouse/gates/report"
)

func TestCombine(t *testing.T) {
	const (
		pass  = `<testcase name="a"/>`
		fail  = `<testcase name="a"><failure message="f"/></testcase>`
		other = `<testcase name="b"><failure message="g"/></testcase>`
	)
	junit := func(body string) report.File { return read("r.xml", suite(body)) }
	inPart := func(part string, f report.File) report.File {
		f.Cases[0].Part = part
		return f
	}
	allure := func(dir, history, status string, start int) report.File {
		return read(dir+"/1-result.json", fmt.Sprintf(
			`{"name":"t","historyId":%q,"status":%q,"start":%d,"statusDetails":{"message":"m"}}`,
			history, status, start))
	}
	at := func(path, clock, body string) report.File {
		return read(path, `<testsuite timestamp="`+clock+`">`+body+`</testsuite>`)
	}
	variant := func(status string, start int, parameter string) report.File {
		const result = `{"name":"t","historyId":"h","status":%q,"start":%d,"parameters":[%s]}`
		return read("1-result.json", fmt.Sprintf(result, status, start, parameter))
	}
	in := func(format report.Format, f report.File) report.File {
		f.Format = format
		return f
	}
	subtestThenRerun := func(output string, rerun ...string) report.File {
		failure := events("run p A", "run p A/x", "output p A/x "+output, "fail p A/x", "fail p A", "fail p")
		return read("r", failure+events(rerun...)+events("pass p A", "pass p"))
	}
	const failNow = "subtest may have called FailNow on a parent test"
	type files = []report.File
	for _, tc := range []struct {
		name             string
		files            files
		reruns, repeated bool
		want             []string
	}{
		{
			name:  "only whole files",
			files: files{junit(pass), read("x", "<testsuite>"+fail), read("y", "text")},
			want:  []string{"a passed"},
		},
		{
			name:     "a twin without reruns",
			files:    files{junit(fail), junit(pass)},
			repeated: true,
			want:     []string{"a assert_error: f", "a passed"},
		},
		{
			name:  "a failure without a twin",
			files: files{junit(fail + other + pass)},
			want:  []string{"a assert_error: f", "b assert_error: g", "a passed"},
		},
		{
			name:   "a late pass",
			files:  files{junit(fail), junit(pass)},
			reruns: true,
			want:   []string{"a passed flaky: f"},
		},
		{
			name:   "an early pass",
			files:  files{junit(pass + fail)},
			reruns: true,
			want:   []string{"a passed", "a assert_error: f"},
		},
		{
			name:   "the last attempt decides",
			files:  files{junit(fail + pass + fail)},
			reruns: true,
			want:   []string{"a assert_error: f"},
		},
		{
			name:   "another part is no rerun",
			files:  files{inPart("1", junit(fail)), inPart("2", junit(pass))},
			reruns: true,
			want:   []string{"a assert_error: f", "a passed"},
		},
		{
			name:   "gotestsum's reruns",
			reruns: true,
			files: files{read("r", events("start p", "run p A", "output p A f", "fail p A", "fail p",
				"start p", "run p A", "pass p A", "pass p"))},
			want: []string{"p::A passed flaky: f"},
		},
		{
			name:   "a rerun whose package fails",
			reruns: true,
			files: files{read("r", events(
				"run p A", "output p A f", "fail p A", "fail p",
				"run p A", "pass p A", "fail p",
			))},
			want: []string{"p::A passed flaky: f", "run script_error: the package p failed outside its tests"},
		},
		{
			name:  "Allure's latest start decides",
			files: files{allure("d", "h", "passed", 2), allure("d", "h", "broken", 1)},
			want:  []string{"t passed flaky: m"},
		},
		{
			name:  "Allure's ties go to the worst",
			files: files{allure("d", "h", "failed", 1), allure("d", "h", "passed", 1)},
			want:  []string{"t assert_error: m"},
		},
		{
			name:   "Allure's directories",
			files:  files{allure("d", "h", "failed", 1), allure("e", "h", "passed", 2)},
			reruns: true,
			want:   []string{"t assert_error: m", "t passed"},
		},
		{
			name:  "Allure without history",
			files: files{allure("d", "", "failed", 1), allure("d", "", "passed", 2)},
			want:  []string{"t assert_error: m", "t passed"},
		},
		{
			name:  "Allure as a second account",
			files: files{allure("d", "h", "failed", 1), junit(fail)},
			want:  []string{"a assert_error: f"},
		},
		{
			name:  "Allure alone is red",
			files: files{allure("d", "h", "failed", 1), junit(pass)},
			want:  []string{"a passed", "run assert_error: t is red in the Allure results only: m"},
		},
		{
			name: "Allure's variants",
			files: files{
				variant("failed", 1, `{"name":"n","value":1}`),
				variant("passed", 2, `{"name":"n","value":2}`),
			},
			want: []string{"t[1] assert_error: the report gives no reason", "t[2] passed"},
		},
		{
			name: "Allure's hidden variants",
			files: files{
				variant("failed", 1, `{"value":1,"mode":"hidden"}`),
				variant("passed", 2, `{"value":2,"mode":"hidden"}`),
			},
			want: []string{"t assert_error: the report gives no reason", "t passed"},
		},
		{
			name: "Allure's excluded parameter",
			files: files{
				variant("failed", 1, `{"value":1,"excluded":true}`),
				variant("passed", 2, `{"value":2,"excluded":true}`),
			},
			want: []string{"t passed flaky: the report gives no reason"},
		},
		{
			name:  "Allure's skip after a failure",
			files: files{allure("d", "h", "failed", 1), allure("d", "h", "skipped", 2)},
			want:  []string{"t assert_error: m"},
		},

		{
			name:   "a skip after a failure",
			files:  files{junit(fail + `<testcase name="a"><skipped/></testcase>`)},
			reruns: true,
			want:   []string{"a assert_error: f"},
		},
		{
			name:   "numbers in names",
			files:  files{at("run-10", "", pass), at("run-9", "", fail)},
			reruns: true,
			want:   []string{"a passed flaky: f"},
		},
		{
			name:   "numbers in names, ending red",
			files:  files{at("run-10", "", fail), at("run-9", "", pass)},
			reruns: true,
			want:   []string{"a assert_error: f", "a passed"},
		},
		{
			name:   "time before name",
			reruns: true,
			files:  files{at("a", "2026-01-02T10:05:00", pass), at("b", "2026-01-02T10:00:00", fail)},
			want:   []string{"a passed flaky: f"},
		},
		{
			name:   "times in two zones",
			reruns: true,
			files:  files{at("a", "2026-01-02T10:00:00Z", fail), at("b", "2026-01-02T11:00:00+02:00", pass)},
			want:   []string{"a assert_error: f", "a passed"},
		},
		{
			name:   "tests without a name",
			reruns: true,
			files:  files{read("r", ctrf(`{"status":"failed","message":"f"},{"status":"passed"}`))},
			want:   []string{"(unnamed) assert_error: f", "(unnamed) passed"},
		},
		{
			name:   "a header's failure outlasts a rerun",
			reruns: true,
			files:  files{read("1", `<testsuite failures="2">`+fail+`</testsuite>`), at("2", "", pass)},
			want: []string{
				"a passed flaky: f",
				"run script_error: the report's header says failures=2 and errors=0, but its cases show only 1",
			},
		},
		{
			name:   "a Go subtest that stopped its parent",
			reruns: true,
			files:  files{subtestThenRerun(failNow, "pass p A/x")},
			want: []string{
				"p::A/x passed flaky: " + failNow,
				"p::A passed flaky: its subtest x failed",
				"run system_error: p::A/x passed on a rerun, but its failure had stopped the tests after it; " +
					"rerun all of p::A",
			},
		},
		{
			name:   "a Go parent that ran again whole",
			reruns: true,
			files:  files{subtestThenRerun(failNow, "pass p A/x", "pass p A/y")},
			want: []string{
				"p::A/x passed flaky: " + failNow,
				"p::A passed flaky: its subtest x failed",
				"p::A/y passed",
			},
		},
		{
			name:   "a Go panic that stopped its package",
			reruns: true,
			files:  files{subtestThenRerun("panic: boom", "pass p A/x")},
			want: []string{
				"p::A/x passed flaky: panic: boom",
				"p::A passed flaky: its subtest x failed",
				"run system_error: p::A/x passed on a rerun, but its failure had stopped the tests after it; " +
					"rerun all of p",
			},
		},

		{
			name:  "a runner's own format alone",
			files: files{in("tap", junit(fail))},
			want:  []string{"a assert_error: f"},
		},
		{
			name:  "one run in two formats",
			files: files{in("testng", junit(fail)), junit(fail)},
			want:  []string{"a assert_error: f"},
		},
		{
			name:  "only the runner's own format is red",
			files: files{in("tap", junit(other)), junit(pass)},
			want:  []string{"a passed", "run assert_error: b is red in the tap report only: g"},
		},
		{
			name:  "each part has its own format",
			files: files{inPart("1", in("tap", junit(other))), inPart("2", junit(pass))},
			want:  []string{"b assert_error: g", "a passed"},
		},
	} {
		t.Run(tc.name, func(t *testing.T) {
			before := fmt.Sprintf("%+v", tc.files)
			got := report.Combine(tc.files, tc.reruns)
			if diff := cmp.Diff(tc.want, outline(got.Cases, got.RunErrors)); diff != "" {
				t.Errorf("(-want +got)\n%s", diff)
			}
			if got.Repeated != tc.repeated {
				t.Errorf("Repeated = %t", got.Repeated)
			}
			if after := fmt.Sprintf("%+v", tc.files); after != before {
				t.Errorf("the files changed from\n%s\nto\n%s", before, after)
			}
		})
	}
}
