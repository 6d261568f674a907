package report

import (
	"bytes"
	"cmp"
	"compress/zlib"
	"encoding/base64"
	"errors"
	"io"
	"strings"
)

// readCTest reads the Test.xml of "ctest -T Test". The files of CTest's other steps have the same root.
func readCTest(x *xmlReport, _ element) {
	x.otherFormat = true
	for step := range x.children() {
		if step.name() != "Testing" {
			continue
		}
		x.otherFormat = false
		for e := range x.children() {
			switch e.name() {
			case "StartTestTime":
				x.started = 1000 * parseSeconds(x.text())
			case "Test":
				readCTestTest(x, e)
			}
		}
	}
}

// ctestResults are the measurements of one test.
type ctestResults struct {
	seconds, completion, exitCode, failReason, output string
}

func readCTestTest(x *xmlReport, test element) {
	var (
		name, folder string
		results      ctestResults
		status       = test.lowerAttr("Status")
	)
	for e := range x.children() {
		switch e.name() {
		case "Name":
			name = x.text()
		case "Path":
			folder = strings.TrimPrefix(strings.TrimPrefix(x.text(), "."), "/")
		case "Results":
			results = readCTestResults(x, status != "passed")
		}
	}
	c := Case{ID: x.caseID(folder, name), State: Passed, Seconds: parseSeconds(results.seconds)}
	switch {
	case status == "passed":
	case status == "failed":
		c.addIssue(x.newIssue(AssertError, cmp.Or(results.failReason, results.exitCode), "", Hint{}))
	case status != "notrun":
		c.addIssue(x.unknownStatus(status, Hint{}))
	case results.completion == "Disabled" || strings.HasPrefix(results.completion, "SKIP_"):
		c.State, c.Output = Skipped, results.completion
	default:
		c.addIssue(x.newIssue(SystemError, "the test did not start: "+cmp.Or(results.completion, noReason), "", Hint{}))
	}
	if c.State.Red() {
		c.explain(results.output)
	}
	x.add(c)
}

func readCTestResults(x *xmlReport, wantOutput bool) (r ctestResults) {
	for e := range x.children() {
		switch name := e.attr("name"); {
		case e.name() == "Measurement" && wantOutput:
			for value := range x.children() {
				r.output = readCTestOutput(x, value)
			}
		case name == "Execution Time":
			r.seconds = x.text()
		case name == "Completion Status":
			r.completion = x.text()
		case name == "Exit Code":
			r.exitCode = x.text()
		case name == "Fail Reason":
			r.failReason = x.text()
		}
	}
	return r
}

// maxCompressed bounds the compressed output of one test. By default CTest keeps 300 KiB before it compresses.
const maxCompressed = 1 << 20

// readCTestOutput reads a Value. What CTest labels as gzip is zlib.
func readCTestOutput(x *xmlReport, value element) string {
	if value.lowerAttr("compression") == "" {
		return x.text()
	}
	var compressed []byte
	x.eachText(func(_ string, text []byte) {
		if len(compressed) <= maxCompressed {
			compressed = append(compressed, text...)
		}
	})
	var output headTail
	text, err := zlib.NewReader(base64.NewDecoder(base64.StdEncoding, bytes.NewReader(bytes.TrimSpace(compressed))))
	for chunk := make([]byte, 8<<10); err == nil && !x.budget.exceeded; {
		var n int
		n, err = text.Read(chunk)
		output.write(chunk[:n])
		x.budget.charge(n / 16) // little of it is kept, but a small file must not take minutes to unpack
	}
	if !errors.Is(err, io.EOF) {
		return "[the compressed output is broken, or too long to read]"
	}
	return x.cleanTextOf(&output)
}
