package logscan

import (
	"regexp"
	"strings"
)

var (
	// pytestEnd is the last line of a run, with or without its rule.
	pytestEnd = regexp.MustCompile(`^(?:=+ )?(?:\d+ \w+|no tests ran).* in [\d.]+s\b`)
	// xdistResult follows the name's own line, among those of other workers.
	xdistResult = regexp.MustCompile(`^\[gw\d+\] (?:\[[^\]]*\] )?[A-Z]+ (.+)`)
)

func (p *progress) pytest(line string) bool {
	if m := matchIf(line, "[gw", xdistResult); m != nil {
		name, _, _ := cutNodeID(m[1] + " ")
		p.end(name)
		return true
	}
	if name, rest, ok := cutNodeID(line); ok {
		if hasResult(rest) {
			p.end(name)
		} else {
			p.start(name)
			p.pending = name
		}
		return true
	}
	if line != "" && (line[0] == '=' || isDigit(line[0])) && matchIf(line, " in ", pytestEnd) != nil {
		p.finish()
		return true
	}
	return false
}

// cutNodeID splits a line that starts with a test's id and a space. The id's parameters may hold spaces.
func cutNodeID(line string) (id, rest string, ok bool) {
	id, rest, ok = strings.Cut(line, " ")
	if !ok || !strings.Contains(id, ".py::") {
		return "", "", false
	}
	if strings.Contains(id, "[") {
		id, rest, ok = strings.Cut(line, "] ")
		id += "]"
	}
	return id, rest, ok
}

var dumpedTest = regexp.MustCompile(`^  File ".*test[^/]*\.py", line \d+ in (test\w*)$`)

// faulthandler reads the stack that Python dumps when it crashes, or when a test takes too long.
func (p *progress) faulthandler(line string) bool {
	switch {
	case strings.Contains(line, "Fatal Python error: "):
		p.inDump, p.fatalDump, p.dumped = true, true, ""
	case strings.HasSuffix(line, ")!") && strings.Contains(line, "Timeout ("):
		p.inDump, p.fatalDump, p.dumped = true, false, ""
	case !p.inDump:
		return false
	case line == "" || hasAnyPrefix(line, "  ", "Thread 0x", "Current thread"):
		if m := matchIf(line, " in test", dumpedTest); m != nil {
			p.dumped = m[1] // the outermost comes last
		}
	default:
		if p.inDump = false; !p.fatalDump {
			p.dumped = "" // the run went on
		}
		return false
	}
	// A dump starts on the line of the test's name, which the runner's own reader must see too.
	return !strings.Contains(line, " ... ") && !strings.Contains(line, ".py::")
}

var (
	unittestStart = regexp.MustCompile(`^(test\w*) \(([\w.]+)\)(?:$| \.\.\. (.*))`)
	unittestEnd   = regexp.MustCompile(`^Ran \d+ tests? in `)
)

func (p *progress) unittest(line string) bool {
	if matchIf(line, "Ran ", unittestEnd) != nil {
		p.finish()
		return true
	}
	if !strings.HasPrefix(line, "test") {
		return false
	}
	m := matchIf(line, " (", unittestStart)
	if m == nil {
		return false
	}
	// Before Python 3.11, only the class is in parentheses.
	p.startSerial(strings.TrimSuffix(m[2], "."+m[1]) + "." + m[1])
	p.lateResult(m[3])
	return true
}
