package report_test

import (
	"fmt"
	"strings"

	"github.com/gatehouse-ci/gatehouse/gates/report"
)

func Example() {
	file := report.Read("junit.xml", strings.NewReader(`
		<testsuite name="cart">
			<testcase name="adds"/>
			<testcase name="sums"><failure message="got 2, want 3"/></testcase>
		</testsuite>`))
	fmt.Println(file.Class, file.Format)

	tally := report.Combine([]report.File{file}, false)
	fmt.Printf("%+v\n", report.Count(tally.Cases))
	for _, c := range tally.Cases {
		if c.State.Red() {
			fmt.Printf("%s: %s\n", c.ID, c.Issues[0].Message)
		}
	}
	// Output:
	// report junit
	// {Total:2 Passed:1 Failed:1 Errored:0 Skipped:0 Flaky:0}
	// cart::sums: got 2, want 3
}

func ExampleRead_cutOff() {
	file := report.Read("junit.xml", strings.NewReader(`<testsuite><testcase name="adds"/>`))
	fmt.Println(file.Class, len(file.Cases), file.Problem)
	// Output: malformed 0 the file is cut off at line 1
}
