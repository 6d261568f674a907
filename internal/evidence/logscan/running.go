package logscan

import (
	"io"
	"regexp"
	"strings"
)

// RunningTest names the test that had started and not ended when a log, or a streamed report, stops. It knows
// go test -v and -json, Go's timeout panic, pytest -v, Python's faulthandler, unittest -v, GoogleTest, CTest,
// Maven Surefire and cargo test. It returns "" if it is not sure, as when several tests were running.
func RunningTest(log io.Reader) string {
	p := progress{running: map[test]bool{}}
	for line := range lines(log) {
		for _, read := range runners {
			if read(&p, line) {
				break
			}
		}
		if len(p.running) > maxRunning {
			return ""
		}
	}
	if name := p.soleRunning(); name != "" {
		return name
	}
	return p.dumped
}

// maxRunning bounds the memory for a log in which tests start and never end.
const maxRunning = 10_000

// runners each read the lines of one test runner, and report whether a line was theirs.
var runners = []func(*progress, string) bool{
	(*progress).goEvent, (*progress).goTimeout, (*progress).goVerbose, (*progress).faulthandler,
	(*progress).pytest, (*progress).googleTest, (*progress).ctest, (*progress).surefire,
	(*progress).cargo, (*progress).unittest, (*progress).lateResult,
}

// A test is known by its name and, in Go, its package.
type test struct{ pkg, name string }

// progress is what a log has said so far.
type progress struct {
	running map[test]bool
	// pending is the test whose result will be printed with no name, after whatever the test prints.
	pending string
	// dumped is the test in Python's dump of the stack.
	dumped string

	inDump, fatalDump, inGoTimeout, inSurefire bool
}

func (p *progress) start(name string) { p.running[test{name: name}] = true }

func (p *progress) end(name string) { delete(p.running, test{name: name}) }

// startSerial starts a test of a runner that runs one at a time.
func (p *progress) startSerial(name string) {
	p.end(p.pending)
	p.start(name)
	p.pending = name
}

// finish notes that a runner has come to its end.
func (p *progress) finish() {
	clear(p.running)
	p.pending, p.dumped = "", ""
}

// soleRunning returns the one test that is running, or "" if there are none or several.
// A test that waits for its subtest does not count.
func (p *progress) soleRunning() string {
	var deepest test
	for t := range p.running {
		if len(t.name) > len(deepest.name) {
			deepest = t
		}
	}
	for t := range p.running {
		if t != deepest && (t.pkg != deepest.pkg || !strings.HasPrefix(deepest.name, t.name+"/")) {
			return ""
		}
	}
	return deepest.name
}

// lateResult reads a result that the test's own output has moved to a later line than its name.
func (p *progress) lateResult(line string) bool {
	if p.pending == "" || !hasResult(line) {
		return false
	}
	p.end(p.pending)
	p.pending = ""
	return true
}

// hasResult reports whether a text may hold a result of pytest, unittest or cargo test. In doubt, it does.
func hasResult(text string) bool {
	anywhere := [...]string{"PASSED", "FAILED", "SKIPPED", "XFAIL", "XPASS", "RERUN", "skipped '", "ignored, "}
	for _, word := range anywhere {
		if strings.Contains(text, word) {
			return true
		}
	}
	if strings.HasSuffix(text, "%]") {
		return true
	}
	for _, word := range [...]string{"ok", "FAIL", "ERROR", "ignored", "expected failure", "unexpected success"} {
		if strings.HasSuffix(text, word) {
			return true
		}
	}
	return false
}

func (p *progress) googleTest(line string) bool {
	if name, ok := strings.CutPrefix(line, "[ RUN      ] "); ok {
		p.startSerial(name)
		p.pending = ""
		return true
	}
	for _, label := range [...]string{"[       OK ] ", "[  FAILED  ] ", "[  SKIPPED ] "} {
		if _, rest, ok := strings.Cut(line, label); ok {
			name, _, _ := strings.Cut(rest, " ")
			p.end(strings.TrimSuffix(name, ","))
			return true
		}
	}
	return false
}

var (
	ctestStart = regexp.MustCompile(`^ +Start +\d+: (.+)`)
	ctestEnd   = regexp.MustCompile(`^ *(?:\d+/\d+)? +Test +#\d+: (.+?) \.*(?:   Passed|\*\*\*|[A-Z]\w+ \w+\*\*\*)`)
)

func (p *progress) ctest(line string) bool {
	if m := matchIf(line, "  Start ", ctestStart); m != nil {
		p.start(m[1])
	} else if m := matchIf(line, " Test ", ctestEnd); m != nil {
		p.end(m[1])
	} else if strings.Contains(line, "% tests passed") {
		p.finish()
	} else {
		return false
	}
	return true
}

var (
	surefireStart = regexp.MustCompile(`^(?:\[INFO\] )?Running ([\pL\w.$]+)$`)
	surefireEnd   = regexp.MustCompile(`Tests run: .*Time elapsed: .*?(?:- in (\S+))?$`)
)

// surefire names a class, which is all that Surefire prints.
func (p *progress) surefire(line string) bool {
	if !p.inSurefire {
		p.inSurefire = strings.HasSuffix(line, " T E S T S")
		return p.inSurefire
	}
	if m := matchIf(line, "Running ", surefireStart); m != nil {
		p.start(m[1])
	} else if m := matchIf(line, "Tests run: ", surefireEnd); m != nil && m[1] != "" {
		p.end(m[1])
	} else if m != nil || strings.HasSuffix(line, "BUILD SUCCESS") {
		p.finish()
	} else {
		return false
	}
	return true
}

func (p *progress) cargo(line string) bool {
	rest, ok := strings.CutPrefix(line, "test ")
	if !ok {
		return false
	}
	if name, result, ok := strings.Cut(rest, " ... "); ok {
		name = strings.TrimSuffix(name, " - should panic")
		if hasResult(result) || strings.HasPrefix(result, "bench:") {
			p.end(name)
		} else {
			p.startSerial(name)
		}
	} else if name, _, ok := strings.Cut(rest, " has been running for over "); ok {
		p.start(name)
	} else if strings.HasPrefix(rest, "result: ") {
		p.finish()
	} else {
		return false
	}
	return true
}

// matchIf returns the pattern's submatches in line, or nil. It first looks for substring, which is far cheaper.
func matchIf(line, substring string, pattern *regexp.Regexp) []string {
	if !strings.Contains(line, substring) {
		return nil
	}
	return pattern.FindStringSubmatch(line)
}
