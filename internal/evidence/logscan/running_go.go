package logscan

import (
	"encoding/json"
	"strings"
)

// goEvent reads "go test -json".
func (p *progress) goEvent(line string) bool {
	if !hasAnyPrefix(line, `{"Time":`, `{"Action":`) {
		return false
	}
	var event struct{ Action, Package, Test string }
	if strings.Contains(line, `"Action":"output"`) || json.Unmarshal([]byte(line), &event) != nil {
		return true
	}
	switch t := (test{event.Package, event.Test}); event.Action {
	case "run", "cont":
		p.running[t] = true
	case "pause", "pass", "fail", "skip", "bench":
		delete(p.running, t)
	}
	if event.Action == "pass" && event.Test == "" { // a benchmark has no end of its own
		for t := range p.running {
			if t.pkg == event.Package {
				delete(p.running, t)
			}
		}
	}
	return true
}

// goTimeout reads the list of tests below "panic: test timed out".
func (p *progress) goTimeout(line string) bool {
	if line == "\trunning tests:" {
		p.finish()
		p.inGoTimeout = true
		return true
	}
	if !p.inGoTimeout {
		return false
	}
	entry, listed := strings.CutPrefix(line, "\t\t")
	if p.inGoTimeout = listed; listed {
		name, _, _ := strings.Cut(entry, " (")
		p.start(name)
	}
	return listed
}

// goVerbose reads "go test -v". It leaves out subtests, whose end is not printed until their parent's.
func (p *progress) goVerbose(line string) bool {
	_, rest, ok := strings.Cut(line, "=== ")
	if !ok {
		_, rest, ok = strings.Cut(line, "--- ")
	}
	if !ok {
		return false
	}
	verb, rest, _ := strings.Cut(rest, " ")
	name, _, _ := strings.Cut(strings.TrimLeft(rest, " "), " ")
	switch {
	case !hasAnyPrefix(name, "Test", "Example", "Fuzz"):
		return false
	case strings.Contains(name, "/"):
	case verb == "RUN" || verb == "CONT":
		p.start(name)
	case verb == "PAUSE" || verb == "PASS:" || verb == "FAIL:" || verb == "SKIP:":
		p.end(name)
	}
	return true
}
