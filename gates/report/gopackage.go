package report

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// A goPackage is one run of one package's test binary.
type goPackage struct {
	cleaner
	name string
	open map[string]*goTest
	// output is what was printed outside any open test.
	output  headTail
	started int
	red     bool
	// line is the output since the last line break.
	line string
	// completed says that the binary printed its closing PASS or FAIL.
	completed bool
	timeout   string // the panic with which the binary's deadline ended it
}

// A goTest is a test that has started and not yet ended.
type goTest struct {
	name          string
	order         int
	runs          int // how many runs of this name are open
	output        headTail
	failedSubtest string
	// printed holds the results that the test printed and that no event has followed.
	printed []goEvent
}

func (p *goPackage) title() string { return strings.TrimSpace("the package " + p.name) }

func (p *goPackage) start(name string) {
	if name == "" {
		return
	}
	if p.open[name] == nil {
		p.started++
		p.budget.charge(2 * caseCost)
		p.open[name] = &goTest{name: name, order: p.started}
	}
	p.open[name].runs++
}

func (p *goPackage) print(test, text string) {
	if strings.HasPrefix(text, "panic: test timed out") {
		p.timeout = p.cleanMessage(text)
	}
	p.line = p.line[max(0, len(p.line)-maxGoLine):] + text
	if strings.HasSuffix(text, "\n") {
		p.noteResult(p.line)
		p.line = ""
	}
	switch t := p.open[test]; {
	case isGoStatusLine(text):
	case t != nil:
		t.output.write([]byte(text))
	default:
		p.output.write([]byte(text))
	}
}

// maxGoLine is longer than a line with a test's result.
const maxGoLine = 4 << 10

var goResultLine = regexp.MustCompile(`--- (PASS|FAIL|SKIP): (\S+) \((\d+\.\d+)s\)\s*$`)

// noteResult remembers a result that may get no event: before Go 1.20, and in "go test -v | go tool test2json",
// none is written if the test's last output does not end its line.
func (p *goPackage) noteResult(line string) {
	p.completed = p.completed || line == "PASS\n" || line == "FAIL\n"
	at := strings.LastIndex(line, "--- ")
	if at < 0 {
		return
	}
	if m := goResultLine.FindStringSubmatch(line[at:]); m != nil {
		if t := p.open[m[2]]; t != nil && len(t.printed) < t.runs {
			action := goAction(strings.ToLower(m[1]))
			t.printed = append(t.printed, goEvent{Action: action, Test: t.name, Elapsed: parseSeconds(m[3])})
		}
	}
}

// isGoStatusLine reports whether a line is one of those with which package testing announces a test or its result.
func isGoStatusLine(line string) bool {
	return hasAnyPrefix(strings.TrimLeft(line, " "),
		"=== RUN", "=== PAUSE", "=== CONT", "=== NAME", "=== ATTR", "--- PASS: ", "--- FAIL: ", "--- SKIP: ")
}

// end makes a case of the event that ends a test.
func (p *goPackage) end(e *goEvent) Case {
	t := p.open[e.Test]
	if t == nil { // a benchmark, for one, may have no run event
		t = &goTest{name: e.Test}
	} else if t.runs--; t.runs == 0 {
		delete(p.open, e.Test)
	}
	t.printed = t.printed[:max(0, len(t.printed)-1)]
	c := Case{ID: p.caseID(p.name, e.Test), State: Passed, Seconds: validSeconds(e.Elapsed)}
	switch e.Action {
	case "skip":
		c.State, c.Output = Skipped, p.cleanTextOf(&t.output)
	case "fail":
		p.red = true
		p.markParentFailed(e.Test)
		output := p.cleanTextOf(&t.output)
		message := goMessage(output)
		if message == "" && t.failedSubtest != "" {
			message = "its subtest " + t.failedSubtest + " failed"
		}
		message = cmp.Or(message, "the test failed without a message")
		c.addIssue(p.newIssue(AssertError, message, output, Hint{Scope: p.name}))
	}
	return c
}

// markParentFailed records a failed subtest on the nearest open test above it. A subtest's own name may hold slashes.
func (p *goPackage) markParentFailed(test string) {
	for i := strings.LastIndexByte(test, '/'); i >= 0; i = strings.LastIndexByte(test[:i], '/') {
		if parent := p.open[test[:i]]; parent != nil {
			parent.failedSubtest = cmp.Or(parent.failedSubtest, test[i+1:])
			return
		}
	}
}

// unfinished makes a case of every run that no event closed, given whether the package passed.
func (p *goPackage) unfinished(passed bool) (cases []Case) {
	byOrder := func(a, b *goTest) int { return a.order - b.order }
	packageOutput := sync.OnceValue(func() string { return p.cleanTextOf(&p.output) })
	for _, t := range slices.SortedFunc(maps.Values(p.open), byOrder) {
		for t.runs > 0 && !p.budget.exceeded {
			switch {
			case len(t.printed) > 0:
				cases = append(cases, p.end(&t.printed[len(t.printed)-1]))
			case strings.HasPrefix(t.name, "Benchmark") && (passed || p.completed): // only one that fails gets an event
				cases = append(cases, p.end(&goEvent{Action: "pass", Test: t.name}))
			default:
				t.runs--
				cases = append(cases, p.neverEnded(t, cmp.Or(p.cleanTextOf(&t.output), packageOutput())))
			}
		}
	}
	return cases
}

func (p *goPackage) neverEnded(t *goTest, output string) Case {
	p.red = true
	kind, message := SystemError, "the test started and never ended"
	if p.timeout != "" {
		kind, message = TimeoutError, p.timeout
	} else if crash := goCrash(output); crash != "" {
		message += ": " + crash
	}
	return Case{
		ID:     p.caseID(p.name, t.name),
		State:  kind,
		Issues: []Issue{p.newIssue(kind, message, output, Hint{Scope: p.name})},
	}
}

// failure is the run error of a package that failed although none of its tests did.
func (p *goPackage) failure() Issue {
	output := p.cleanTextOf(&p.output)
	kind, message := ScriptError, p.title()+" failed outside its tests"
	if p.timeout != "" {
		kind = TimeoutError
	}
	if reason := cmp.Or(p.timeout, goMessage(output)); reason != "" {
		message += ": " + reason
	}
	return p.newIssue(kind, message, output, Hint{Scope: p.name})
}

// goMessage returns the part of a test's output that says why it failed: a crash, or else the last things that it
// logged, since nothing tells t.Error from t.Log.
func goMessage(output string) string {
	if crash := goCrash(output); crash != "" {
		return crash
	}
	var lines []string
	last := 0 // where the last entry starts
	for line := range strings.Lines(output) {
		line = strings.TrimSpace(line)
		if line == "" || line == "PASS" || line == "FAIL" || strings.HasPrefix(line, "FAIL\t") {
			continue
		}
		if first, _, _ := strings.Cut(line, " "); strings.Contains(first, ".go:") && strings.HasSuffix(first, ":") {
			last = len(lines)
		}
		lines = append(lines, line)
	}
	if len(lines) > maxMessageLines {
		lines = lines[last:]
	}
	return firstLines(lines)
}

// goCrash returns the line in which the runtime or the race detector reports a failure, or "".
func goCrash(output string) string {
	for line := range strings.Lines(output) {
		if hasAnyPrefix(line, "panic: ", "fatal error: ", "WARNING: DATA RACE") {
			return strings.TrimSpace(line)
		}
	}
	return ""
}
