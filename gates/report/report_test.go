package report_test

import (
	"fmt"
	"math"
	"os"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"

	"github.com/gatehouse-ci/gatehouse/gates/report"
)

func load(tb testing.TB, path string) []byte {
	tb.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		tb.Fatal(err)
	}
	return data
}

func read(path, content string) report.File { return report.Read(path, strings.NewReader(content)) }

// mayPass reports whether a gate could be green on the strength of f alone.
func mayPass(f report.File) bool {
	n := report.Count(f.Cases)
	if f.Class == report.Other {
		return !f.NoEvidence
	}
	return f.Class == report.Whole && n.Total > 0 && n.Failed+n.Errored+len(f.RunErrors) == 0
}

// outline has a line for each case and run error: "ID state flags: message | message".
func outline(cases []report.Case, runErrors []report.Issue) (lines []string) {
	for _, c := range cases {
		line := c.ID + " " + string(c.State)
		if c.Flaky {
			line += " flaky"
		}
		if c.ExpectedFailure {
			line += " expected"
		}
		separator := ": "
		for _, issue := range c.Issues {
			line, separator = line+separator+issue.Message, " | "
		}
		lines = append(lines, line)
	}
	for _, issue := range runErrors {
		lines = append(lines, fmt.Sprintf("run %s: %s", issue.Kind, issue.Message))
	}
	return lines
}

// A sample is a whole report and its outline.
type sample struct {
	name, content string
	want          []string
}

func checkSamples(t *testing.T, path string, format report.Format, samples []sample) {
	t.Helper()
	for _, s := range samples {
		t.Run(s.name, func(t *testing.T) {
			f := read(path, s.content)
			checkInvariants(t, f)
			if f.Class != report.Whole || f.Format != format {
				t.Fatalf("got %s, %s (%s), want a whole %s report", f.Class, f.Format, f.Problem, format)
			}
			if diff := cmp.Diff(s.want, outline(f.Cases, f.RunErrors)); diff != "" {
				t.Errorf("(-want +got)\n%s", diff)
			}
		})
	}
}

// checkInvariants checks what holds for the result of any input. A text of 16 KiB
// may grow threefold, as control characters turn into their pictures.
func checkInvariants(t *testing.T, f report.File) {
	t.Helper()
	if (f.Class == report.Malformed) != (f.Problem != "") ||
		f.NoEvidence && f.Class != report.Other && !f.Format.HoldsCoverage() ||
		f.Class != report.Whole && len(f.Cases)+len(f.RunErrors) > 0 ||
		f.Class == report.Whole && f.Format == report.NoFormat ||
		f.Class == report.Other && f.Format != report.NoFormat {
		t.Errorf("the file contradicts itself: %+v", f)
	}
	checkIssues(t, f.RunErrors)
	for _, c := range f.Cases {
		checkIssues(t, c.Issues)
		if c.Seconds < 0 || math.IsNaN(c.Seconds) || math.IsInf(c.Seconds, 0) || len(c.Output) > 49<<10 ||
			c.State.Red() && len(c.Issues) == 0 || c.Flaky && c.State != report.Passed ||
			c.State == report.Passed && !c.Flaky && (len(c.Issues) > 0 || c.Output != "") {
			t.Errorf("the case contradicts itself: %+v", c)
		}
	}
}

func checkIssues(t *testing.T, issues []report.Issue) {
	t.Helper()
	for _, i := range issues {
		if !i.Kind.Red() || i.Message == "" || len(i.Message) > 1100 || len(i.Detail) > 49<<10 ||
			!utf8.ValidString(i.Message+i.Detail) {
			t.Errorf("the issue is unfit to show: %+v", i)
		}
	}
}

func TestRecordedRuns(t *testing.T) {
	for name, want := range map[string]struct {
		counts    report.Counts
		runErrors int
	}{
		"pytest.xml":     {counts: report.Counts{Total: 8, Passed: 2, Failed: 3, Errored: 1, Skipped: 2}},
		"ctest.xml":      {counts: report.Counts{Total: 6, Passed: 1, Failed: 2, Errored: 1, Skipped: 2}},
		"googletest.xml": {counts: report.Counts{Total: 4, Passed: 1, Failed: 1, Skipped: 2}},
		"junit5.xml":     {counts: report.Counts{Total: 4, Passed: 1, Failed: 1, Errored: 1, Skipped: 1}},
		"node.xml":       {counts: report.Counts{Total: 3, Passed: 1, Failed: 1, Skipped: 1}},
		"go.jsonl":       {counts: report.Counts{Total: 5, Passed: 1, Failed: 3, Skipped: 1}, runErrors: 1},

		"bats-green.tap":      {counts: report.Counts{Total: 2, Passed: 1, Skipped: 1}},
		"ctest-own-green.xml": {counts: report.Counts{Total: 2, Passed: 1, Skipped: 1}},
		"jest-green.json":     {counts: report.Counts{Total: 2, Passed: 1, Skipped: 1}},
		"mocha-green.json":    {counts: report.Counts{Total: 2, Passed: 1, Skipped: 1}},
		"rspec-green.json":    {counts: report.Counts{Total: 2, Passed: 1, Skipped: 1}},

		"bats.tap": {counts: report.Counts{Total: 3, Passed: 1, Failed: 1, Skipped: 1}},
		// This formatter writes a skip as "not ok".
		"bats-13.tap":   {counts: report.Counts{Total: 3, Passed: 1, Failed: 2}},
		"mocha.tap":     {counts: report.Counts{Total: 5, Passed: 2, Failed: 2, Skipped: 1}},
		"node.tap":      {counts: report.Counts{Total: 3, Passed: 1, Failed: 1, Skipped: 1}},
		"perl.tap":      {counts: report.Counts{Total: 6, Passed: 2, Failed: 2, Skipped: 2}},
		"tape.tap":      {counts: report.Counts{Total: 2, Passed: 1, Failed: 1}},
		"ctest-own.xml": {counts: report.Counts{Total: 6, Passed: 1, Failed: 2, Errored: 1, Skipped: 2}},
		"cucumber.json": {counts: report.Counts{Total: 3, Passed: 1, Failed: 1, Skipped: 1}},
		"jest.json":     {counts: report.Counts{Total: 6, Passed: 3, Failed: 1, Skipped: 2, Flaky: 1}, runErrors: 2},
		"mocha.json":    {counts: report.Counts{Total: 4, Passed: 2, Failed: 1, Skipped: 1, Flaky: 1}, runErrors: 1},
		"rspec.json":    {counts: report.Counts{Total: 4, Passed: 1, Failed: 1, Skipped: 2}, runErrors: 1},
		"testng.xml":    {counts: report.Counts{Total: 3, Passed: 1, Failed: 1, Skipped: 1}, runErrors: 1},
	} {
		t.Run(name, func(t *testing.T) {
			f := read(name, string(load(t, "testdata/recorded/"+name)))
			checkInvariants(t, f)
			if got := report.Count(f.Cases); got != want.counts || len(f.RunErrors) != want.runErrors {
				t.Errorf("got %+v and %d run errors, want %+v", got, len(f.RunErrors), want)
			}
		})
	}
}
