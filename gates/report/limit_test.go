package report_test

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gatehouse-ci/gatehouse/gates/report"
)

func TestLongNamesAreCutAndStayDifferent(t *testing.T) {
	long := strings.Repeat("n", 100_000)
	names := []string{long + "1", long + "2"}
	for path, write := range passingReports {
		f := read(path, write(names))
		for i, c := range f.Cases {
			if len(c.ID) > 1100 || !strings.Contains(c.ID, "…") || i > 0 && c.ID == f.Cases[0].ID {
				t.Errorf("%s: ID %d has %d bytes, and ends in %q", path, i, len(c.ID), c.ID[len(c.ID)-20:])
			}
		}
		if !mayPass(f) || len(f.Cases) == 0 {
			t.Errorf("%s is %s (%s), want a green report", path, f.Class, f.Problem)
		}
	}
	id := read("r.xml", `<testsuite name="`+long+`"><testcase name="a"/></testsuite>`).Cases[0].ID
	if len(id) > 1100 || !strings.HasSuffix(id, "::a") {
		t.Errorf("under a long suite name, the ID has %d bytes", len(id))
	}
}

func TestRunErrorsAreCut(t *testing.T) {
	f := read("r.xml", suite(strings.Repeat(`<error message="e"/>`, 250)))
	if n := len(f.RunErrors); n != 101 || f.RunErrors[100].Message != "… and 150 more errors outside tests" {
		t.Errorf("got %d run errors, the last of them %+v", n, f.RunErrors[n-1])
	}
}

func TestAHugeListOfOutputIsLeftOut(t *testing.T) {
	stdout := strings.Repeat("x", 5<<20)
	f := read("r.json", ctrf(`{"name":"a","status":"failed","message":"f","stdout":["`+stdout+`"]}`))
	if c := f.Cases[0]; c.Output != "[… 5242884 bytes cut …]" || c.Issues[0].Message != "f" {
		t.Errorf("got %.200v", c)
	}
}

func TestAFileThatWouldFillMemoryIsRefused(t *testing.T) {
	if testing.Short() {
		t.Skip("reads up to a limit of size")
	}
	for _, tc := range []struct {
		format        report.Format
		start, repeat string
	}{
		{"junit", `<testsuite name="` + strings.Repeat("s", 1000) + `">`, `<testcase name="a"/>`},
		{"junit", `<testsuite>`, `<error/>`},
		{"junit", `<testsuite><testcase name="a">`, `<failure/>`},
		{"trx", strings.TrimSuffix(trx("<Results>"), "</TestRun>"), `<R/>`},
		{"xunit", `<assembly>`, `<test/>`},
		{"nunit3", `<test-run>`, `<test-case/>`},
		{"ctrf", `{"results":{"tests":[`, `{},`},
		{"gotest", "", `{"Action":"fail","Test":"A"}` + "\n"},
		{"tap", "", "not ok\n"},
		{"jest-json", `{"numFailedTestSuites":0,"testResults":[{"assertionResults":[`, `{},`},
		{"dart-json", dart(), dartFailure + "\n"},
		{"robot", `<robot><suite>`, `<test/>`},
	} {
		rest := io.LimitReader(&endless{text: strings.Repeat(tc.repeat, 100)}, 25e6)
		f := report.Read("r", io.MultiReader(strings.NewReader(tc.start), rest))
		if f.Class != report.Malformed || f.Format != tc.format || !strings.Contains(f.Problem, "in memory") {
			t.Errorf("%s over and over is %s, %s: %s", tc.repeat, f.Class, f.Format, f.Problem)
		}
	}
}

func TestHalfAMillionShortCasesFit(t *testing.T) {
	if testing.Short() {
		t.Skip("skipped under -short, since the report is large")
	}
	path := filepath.Join(t.TempDir(), "r.xml")
	content := suite(strings.Repeat(`<testcase classname="Cart" name="sums" time="0"/>`, 500_000))
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	if n := countFile(t, path); n.Passed != 500_000 {
		t.Errorf("counts = %+v", n)
	}
}

func TestAReportAfterOtherTextIsMalformed(t *testing.T) {
	for path, write := range passingReports {
		// Other text does these no harm, or their start does not show the format.
		if path == "go.json" || path == "keys.json" || path == "1-result.json" {
			continue
		}
		for _, line := range []string{"console.log: a line", `{"level":"info"}`} {
			// The sizes put the report's start on either side of a buffer's end.
			for _, size := range []int{0, 32<<10 - 30, 32 << 10, 64<<10 - 5, 200_000} {
				before := line + "\n" + strings.Repeat(".", size) + "\n"
				if f := read(path, before+write([]string{"a"})); f.Class != report.Malformed {
					t.Errorf("%s after %s and %d bytes is %s", path, line, size, f.Class)
				}
			}
		}
	}
}

func TestTextThatSpeaksOfAReportIsNone(t *testing.T) {
	for _, text := range []string{
		"The root is <testsuite>, as usual.\n",
		`{"output":"<testsuite name=\"s\"><testcase/></testsuite>"}`,
		"<html><pre>\n<testsuite></pre></html>",
	} {
		if f := read("notes", text); f.Class != report.Other {
			t.Errorf("%q is %s: %s", text, f.Class, f.Problem)
		}
	}
}

func TestTroubleBeforeTheFormatShowsIsMalformed(t *testing.T) {
	var attributes strings.Builder
	for i := range 1001 {
		fmt.Fprintf(&attributes, ` a%d=""`, i)
	}
	for _, content := range []string{
		"<testsuite" + attributes.String() + "/>",
		"<!--" + strings.Repeat(" ", 100_000) + "--><testsuite" + attributes.String() + "/>",
		"<!--" + strings.Repeat(" ", 100_000) + "--><testsuite name=broken/>",
		`{"extra":` + strings.Repeat("[", 10_001),
		`{"results":{"extra":` + strings.Repeat("[", 10_001),
	} {
		if f := read("r", content); f.Class != report.Malformed {
			t.Errorf("%.40q is %s", content, f.Class)
		}
	}
}

func TestMaskingComesBeforeCutting(t *testing.T) {
	const secret = "hunter2-0123456789"
	mask := strings.NewReplacer(secret, "***").Replace
	for _, cut := range []int{1007, 1 << 10, 8 << 10} {
		text := strings.Repeat("x", cut-8) + secret + strings.Repeat("y", 20_000)
		for path, content := range map[string]string{
			"r.xml": suite(`<testcase name="TEXT"><failure message="TEXT">TEXT</failure>` +
				`<system-out>TEXT</system-out></testcase>`),
			"r.trx": trx(`<Results><R testName="TEXT">` +
				`<Output><ErrorInfo><Message>TEXT</Message></ErrorInfo></Output></R></Results>`),
			"r.json": ctrf(`{"name":"TEXT","status":"failed","message":"TEXT",` +
				`"trace":"TEXT","stdout":["TEXT"]}`),
			"1-result.json": `{"name":"TEXT","status":"failed","statusDetails":{"message":"TEXT","trace":"TEXT"}}`,
			"go.json":       events("run p TEXT", "output p TEXT TEXT", "fail p TEXT", "fail p"),
		} {
			f := report.ReadMasked(path, strings.NewReader(strings.ReplaceAll(content, "TEXT", text)), mask)
			if len(f.Cases) != 1 || strings.Contains(fmt.Sprint(f.Cases), "hunt") {
				t.Errorf("%s, cut at %d: %d cases, or a part of the secret", path, cut, len(f.Cases))
			}
		}
	}
}
