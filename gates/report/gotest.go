package report

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"regexp"
	"slices"
	"strings"
)

// A goEvent is one line of "go test -json".
type goEvent struct {
	Time                    string
	Action                  goAction
	Package, Test, Output   string
	ImportPath, FailedBuild string
	Elapsed                 float64
}

type goAction string

const goActions = "start|run|pause|cont|pass|bench|fail|output|skip|attr|artifacts|build-output|build-fail"

var knownGoActions = strings.Split(goActions, "|")

func (a goAction) known() bool { return slices.Contains(knownGoActions, string(a)) }

var (
	goEventLine  = regexp.MustCompile(`(?m)^\{[^{\n]*"Action": ?"(?:` + goActions + `)"`)
	goCachedLine = regexp.MustCompile(`(?m)^ok\s+\S+\s+\(cached\)`)
	goBuildLine  = regexp.MustCompile(`^FAIL\s+(\S+) \[(?:build|setup) failed\]`)
)

// goReader follows the interleaved events of the packages in a stream.
type goReader struct {
	cleaner
	cases     []Case
	runErrors []Issue
	attempt   attempt
	cached    bool
	events    int
	now       string // the time of the latest event

	running map[string]*goPackage
	builds  map[string]*headTail // the compiler's output, by import path
	broken  map[string]bool      // the builds and packages whose failure is a run error already
	stderr  headTail             // lines that are no events: before Go 1.24, the compiler's output
}

func isGoTestStart(head []byte) bool { return head[0] == '{' && goEventLine.Match(head) }

// isGoEventStart reports whether text starts with an event.
func isGoEventStart(text []byte) bool {
	line, _, _ := bytes.Cut(text, []byte("\n"))
	return bytes.Contains(line, []byte(`"Action"`)) && goEventLine.Match(line)
}

// readGoTest reads any text that is neither XML nor one JSON object. It is a Go stream if a line of it is an event.
func readGoTest(in input) File {
	if isGoTestStart(in.head) {
		in.embedded.stop()
	}
	g := goReader{
		cleaner: in.cleaner,
		running: map[string]*goPackage{},
		builds:  map[string]*headTail{},
		broken:  map[string]bool{},
	}
	err := g.lines(in.text)
	switch {
	case g.events == 0 && errors.Is(err, errCutOff):
		return malformed(NoFormat, err)
	case g.events == 0 && isLimit(err) && hasAnyPrefix(string(in.head), goEventStarts...):
		return malformed(formatGoTest, err)
	case g.events == 0 && len(g.runErrors) > 0:
		return noEvidence()
	case g.events == 0:
		return otherFile()
	case err != nil:
		return malformed(formatGoTest, err)
	}
	for _, name := range slices.Sorted(maps.Keys(g.running)) {
		g.abandon(g.running[name])
	}
	return File{
		Class:     Whole,
		Format:    formatGoTest,
		Cases:     g.cases,
		RunErrors: g.runErrors,
		Cached:    g.cached,
		attempt:   g.attempt,
	}
}

func (g *goReader) lines(text io.Reader) error {
	piece := newPieceReader(text)
	lines := bufio.NewReader(piece) // a Scanner takes quadratic time over a long line
	var cutOff error                // about the latest line, should it be the last
	for n, atEnd := 1, false; !atEnd; n++ {
		piece.reset()
		line, err := lines.ReadBytes('\n')
		if atEnd = errors.Is(err, io.EOF); err != nil && !atEnd {
			return err
		}
		if line = bytes.Trim(line, space); len(line) == 0 {
			continue
		}
		cutOff = nil
		event, broken := parseGoEvent(line)
		switch {
		case event.Action.known():
			g.event(&event)
		case broken && hasAnyPrefix(string(line), goEventStarts...):
			return fmt.Errorf("%w or broken at line %d", errCutOff, n) // what it had to say is lost, whatever follows
		case broken && (g.events > 0 || mayStartGoEvent(string(line))):
			cutOff = fmt.Errorf("%w at line %d", errCutOff, n)
		case g.events == 0 && bytes.IndexByte(line, 0) >= 0:
			return nil // binary data
		default:
			g.plainLine(line)
		}
		if len(g.cases) > maxCases {
			return errCases
		}
	}
	return cutOff
}

// parseGoEvent returns the event on a line, if any, and whether the line starts as JSON but is none.
func parseGoEvent(line []byte) (event goEvent, broken bool) {
	if line[0] == '{' {
		_, broken = errors.AsType[*json.SyntaxError](json.Unmarshal(line, &event))
	}
	return event, broken
}

var goEventStarts = []string{`{"Time":`, `{"Action":`, `{"ImportPath":`, `{"Package":`, `{"Test":`}

func mayStartGoEvent(line string) bool {
	return slices.ContainsFunc(goEventStarts, func(start string) bool { return strings.HasPrefix(start, line) })
}

func (g *goReader) plainLine(line []byte) {
	g.stderr.write(line)
	g.stderr.endLine()
	if !bytes.HasPrefix(line, []byte("FAIL")) {
		return
	}
	if m := goBuildLine.FindSubmatch(line); m != nil {
		g.buildFailed(string(m[1]), g.cleanTextOf(&g.stderr))
		g.stderr.reset()
	}
}

func (g *goReader) event(e *goEvent) {
	g.events++
	g.now = e.Time
	switch e.Action {
	case "build-output":
		if g.builds[e.ImportPath] == nil {
			g.builds[e.ImportPath] = new(headTail)
		}
		g.builds[e.ImportPath].write([]byte(e.Output))
	case "build-fail":
		g.buildFailed(e.ImportPath, g.cleanTextOf(cmp.Or(g.builds[e.ImportPath], new(headTail))))
		delete(g.builds, e.ImportPath)
	case "start":
		if p := g.running[e.Package]; p != nil {
			g.abandon(p)
		}
		g.pkg(e.Package)
	case "run":
		g.pkg(e.Package).start(e.Test)
	case "output":
		g.cached = g.cached || e.Test == "" && goCachedLine.MatchString(e.Output)
		g.pkg(e.Package).print(e.Test, e.Output)
	case "pass", "bench", "skip", "fail":
		if p := g.pkg(e.Package); e.Test != "" {
			g.add(p.end(e))
		} else {
			g.endPackage(p, e)
		}
	}
}

func (g *goReader) pkg(name string) *goPackage {
	if g.running[name] == nil {
		g.budget.charge(issueCost)
		g.running[name] = &goPackage{cleaner: g.cleaner, name: name, open: map[string]*goTest{}}
	}
	return g.running[name]
}

func (g *goReader) buildFailed(importPath, output string) {
	g.broken[importPath] = true
	name, _, _ := strings.Cut(importPath, " ") // "p [p.test]"
	message := name + " does not build"
	for line := range strings.Lines(output) {
		if strings.Contains(line, ": ") && !strings.HasPrefix(line, "go: downloading") {
			message += ": " + line
			break
		}
	}
	g.runErrors = append(g.runErrors, g.newIssue(ScriptError, message, output, Hint{Scope: name}))
}

func (g *goReader) endPackage(p *goPackage, e *goEvent) {
	g.close(p, e.Action == "pass")
	if e.Action == "fail" && !p.red && !g.broken[cmp.Or(e.FailedBuild, p.name)] {
		g.runErrors = append(g.runErrors, p.failure())
	}
}

// abandon closes a package whose last event never came.
func (g *goReader) abandon(p *goPackage) {
	g.close(p, false)
	message := "the stream ends before " + p.title() + " does, so more tests may have been due"
	issue := g.newIssue(SystemError, message, g.cleanTextOf(&p.output), Hint{Scope: p.name})
	if p.red {
		g.attempt.unexplained = append(g.attempt.unexplained, issue)
	} else {
		g.runErrors = append(g.runErrors, issue)
	}
}

func (g *goReader) close(p *goPackage, passed bool) {
	for _, c := range p.unfinished(passed) {
		g.add(c)
	}
	delete(g.running, p.name)
}

// add gives a case the time at which it ended, which orders attempts as well as its start would.
func (g *goReader) add(c Case) {
	g.attempt.caseStarts.set(len(g.cases), parseTime(g.now))
	g.cases = g.budget.appendCase(g.cases, c)
}
