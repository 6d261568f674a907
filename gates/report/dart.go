package report

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// A dartEvent is one line of "dart test --reporter json" or "flutter test --machine".
type dartEvent struct {
	Type, ProtocolVersion string
	Time                  looseNumber // in milliseconds since the start
	Suite                 dartSuite
	Test                  struct {
		ID, SuiteID int
		Name, URL   string
		Line        looseNumber
		RootURL     string      `json:"root_url"`
		RootLine    looseNumber `json:"root_line"`
	}
	TestID                              *int
	Result, Message, Error, StackTrace  string
	Skipped, Hidden, IsFailure, Success bool
}

type dartSuite struct {
	ID             int
	Path, Platform string
}

// A dartTest is a test that has started. It stays open to the end of the run, since an error may follow its testDone.
type dartTest struct {
	Case
	order   int
	hint    Hint
	started looseNumber
	// fixture marks the loading of a file, a setUpAll or a tearDownAll, which Dart reports as tests.
	fixture bool
	done    bool
	earlier []Issue // of the attempts before a retry
	output  *headTail
}

// dartReader follows the events of one run after another.
type dartReader struct {
	cleaner
	collector
	suites         map[int]dartSuite
	tests          map[int]*dartTest
	done, succeeds bool
	// cutOff is set while the latest line is JSON that does not end.
	cutOff bool
}

const dartStart = `{"protocolVersion":`

var dartEventStarts = []string{dartStart, `{"suite":`, `{"group":`, `{"test":`, `{"testID":`, `{"success":`}

// isDartStart reports whether line is the start event, whole or cut off.
func isDartStart(line []byte) bool {
	if line[0] != '{' || len(line) <= len(`{"`) {
		return false
	}
	if !bytes.HasSuffix(line, []byte("}")) {
		return len(line) < lineStartSize &&
			(bytes.HasPrefix(line, []byte(dartStart)) || strings.HasPrefix(dartStart, string(line)))
	}
	var e dartEvent
	return bytes.Contains(line, []byte(`"protocolVersion"`)) && json.Unmarshal(line, &e) == nil && e.Type == "start"
}

func readDart(in input) File {
	in.embedded.stop()
	r := dartReader{cleaner: in.cleaner}
	err := eachLine(in.text, r.line)
	if err == nil && (r.cutOff || r.tests == nil) {
		err = errCutOff
	}
	if err == nil {
		err = r.endRun()
	}
	return r.file(formatDart, err)
}

func (r *dartReader) line(line []byte) error {
	if len(line) == 0 {
		return nil
	}
	var e dartEvent
	if r.cutOff = false; line[0] == '{' {
		_, r.cutOff = errors.AsType[*json.SyntaxError](json.Unmarshal(line, &e))
	}
	switch {
	case r.cutOff && hasAnyPrefix(string(line), dartEventStarts...):
		return fmt.Errorf("%w, or an event in it is broken", errCutOff)
	case e.Type == "start" && e.ProtocolVersion != "":
		err := r.endRun()
		r.suites, r.tests, r.done = map[int]dartSuite{}, map[int]*dartTest{}, false
		return err
	case r.tests == nil:
	case e.Type == "suite":
		r.budget.charge(caseCost + len(e.Suite.Path))
		r.suites[e.Suite.ID] = e.Suite
	case e.Type == "testStart":
		return r.start(&e)
	case e.Type == "done":
		r.done, r.succeeds = true, e.Success
	case e.TestID != nil:
		r.update(&e)
	}
	return nil
}

func (r *dartReader) start(e *dartEvent) error {
	if r.tests[e.Test.ID] != nil {
		return errors.New("two tests of one run have the same id; have each run write a file of its own")
	}
	name, suite := e.Test.Name, r.suites[e.Test.SuiteID]
	t := &dartTest{order: len(r.tests), started: e.Time}
	t.hint = Hint{File: cmp.Or(e.Test.URL, suite.Path), Line: e.Test.Line.count()}
	if e.Test.RootURL != "" { // the call in the test's file, where url is in a library such as flutter_test
		t.hint = Hint{File: e.Test.RootURL, Line: e.Test.RootLine.count()}
	}
	t.fixture = strings.HasSuffix(name, "(setUpAll)") || strings.HasSuffix(name, "(tearDownAll)") ||
		strings.HasPrefix(name, "loading ") && (strings.HasSuffix(name, ".dart") || name == "loading "+suite.Path)
	if suite.Platform != "" && suite.Platform != "vm" {
		name += " [" + r.shortName(suite.Platform) + "]"
	}
	t.ID, t.State = r.caseID(baseName(suite.Path), name), Passed
	r.budget.charge(2 * issueCost) // it is held twice in the end, and may yet get an issue
	r.tests[e.Test.ID] = t
	return nil
}

// update applies an event to its test.
func (r *dartReader) update(e *dartEvent) {
	t := r.tests[*e.TestID]
	if t == nil {
		if e.Type == "error" || e.Type == "testDone" && e.Result != "success" {
			message := "a test failed that never started: " + cmp.Or(e.Error, e.Result)
			r.runErrors = append(r.runErrors, r.newIssue(ScriptError, message, r.cleanText(e.StackTrace), Hint{}))
		}
		return
	}
	switch e.Type {
	case "print":
		if strings.HasPrefix(e.Message, "Retry: ") && !t.done {
			t.Flaky, t.earlier, t.Issues, t.State = true, append(t.earlier, t.Issues...), nil, Passed
		}
		if t.output == nil {
			t.output = new(headTail)
		}
		t.output.write([]byte(e.Message + "\n"))
	case "error":
		t.addIssue(r.issue(t, e))
	case "testDone":
		r.end(t, e)
	}
}

func (r *dartReader) issue(t *dartTest, e *dartEvent) Issue {
	kind, message, detail := errorKind(e.Error), e.Error, r.cleanText(e.StackTrace)
	if e.IsFailure {
		kind = AssertError
	}
	if strings.HasPrefix(message, "Test failed. See exception logs above.") && t.output != nil {
		// Flutter has printed the exception and its stack, below a banner.
		detail = r.cleanTextOf(t.output)
		if _, exception, ok := strings.Cut(detail, "═\n"); ok {
			message = firstParagraph(exception)
		}
	}
	return r.newIssue(kind, cmp.Or(message, summarize(detail), noReason), detail, t.hint)
}

func (r *dartReader) end(t *dartTest, e *dartEvent) {
	t.done, t.fixture, t.Seconds = true, t.fixture || e.Hidden, validSeconds(float64(e.Time-t.started)/1000)
	switch {
	case e.Result == "success" && e.Skipped && t.Flaky:
		t.addIssue(r.newIssue(AssertError, skippedOnRetry, "", t.hint))
	case e.Result == "success" && e.Skipped:
		t.State = worse(t.State, Skipped)
	case e.Result == "success":
		if t.State == Passed && !t.Flaky {
			t.output = nil
		}
	case e.Result == "failure":
		if !t.State.Red() {
			t.addIssue(r.newIssue(AssertError, noReason, "", t.hint))
		}
	case !t.State.Red():
		t.addIssue(r.unknownStatus(e.Result, t.hint))
	default:
		t.State = worse(t.State, ScriptError)
	}
}

// endRun turns the tests of the run just read into cases.
func (r *dartReader) endRun() error {
	if r.tests == nil {
		return nil
	}
	before := r.failures()
	for _, t := range slices.SortedFunc(maps.Values(r.tests), func(a, b *dartTest) int { return a.order - b.order }) {
		if !t.done {
			t.addIssue(r.newIssue(SystemError, "the test started and never ended", "", t.hint))
		}
		if t.Flaky = t.Flaky && t.State == Passed; t.Flaky {
			t.Issues = t.earlier
		}
		if t.output != nil && (t.State != Passed || t.Flaky) {
			t.Output = r.cleanTextOf(t.output)
		}
		if !t.fixture {
			if err := r.collect(r.budget, t.Case, 0); err != nil {
				return err
			}
		} else if t.State.Red() {
			r.runErrors = append(r.runErrors, t.Issues...)
		}
	}
	switch {
	case !r.done:
		const message = "the stream ends before the run does, so more tests may have been due"
		r.runErrors = append(r.runErrors, r.newIssue(SystemError, message, "", Hint{}))
	case !r.succeeds && r.failures() == before:
		r.unexplained = append(r.unexplained, r.missingFailures("the run ended without success", 0, Hint{}))
	}
	return nil
}
