package report

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// tapReader reads the Test Anything Protocol, versions 12 to 14. A file may hold one stream after another.
type tapReader struct {
	cleaner
	collector
	fileName string
	// levels are the top level and the subtests that are open within it.
	levels []tapLevel
	// point is the latest test point, whose diagnostics may still follow.
	point *tapPoint
	notes tapNotes
	// isTAP is set once a line is more than the word "ok", which any text may hold.
	isTAP      bool
	hasVersion bool
	err        error
	// statedFailure is the producer's closing comment that the stream failed.
	statedFailure string
}

// A tapLevel is the points at one indentation, under one plan.
type tapLevel struct {
	indent, points int
	plan           int // or noPlan
	planIsLast     bool
	// The marks say how much had been collected when the level began.
	cases, runErrors, failures int
	// opener is the point that waits for these subtests, if they stand in braces after it.
	opener *tapPoint
}

const noPlan = -1

var (
	tapPlanLine = regexp.MustCompile(`^1\.\.(\d{1,9})\s*(?:#|$|todo )`)
	tapVersion  = regexp.MustCompile(`^TAP version \d+$`)
	tapBailOut  = regexp.MustCompile(`^(?i)Bail out!`)
	// tapSummary is how Node, tape, Mocha and Test::More sum up a run, and tapFailure how they say that it failed.
	tapSummary = regexp.MustCompile(`^# (?:(?:tests|pass|fail|cancelled) +\d+$|Looks like )`)
	tapFailure = regexp.MustCompile(
		`^# (?:(?:fail|cancelled) +[1-9]\d*$|Looks like (?:you failed|your test exited with) [1-9])`)

	errBailOut = errors.New("bail out")
)

func isTAPStart(line []byte) bool {
	return parseTAPPoint(line) != nil || tapPlanLine.Match(line) || tapVersion.Match(line) ||
		tapBailOut.Match(line) || startsWith(line, "# Subtest")
}

// isCutTAPStart reports whether a whole text could be the first bytes of a stream.
func isCutTAPStart(text []byte) bool {
	text = bytes.TrimRight(text, truncationChars)
	for _, start := range []string{"TAP version 1", "1..1", "ok 1", "not ok", "# Subtest"} {
		if len(text) < len(start) && strings.HasPrefix(start, string(text)) {
			return true
		}
	}
	return false
}

func readTAP(in input) File {
	r := tapReader{cleaner: in.cleaner, fileName: in.name, isTAP: strings.HasSuffix(in.name, ".tap")}
	r.levels = []tapLevel{r.newLevel(0)}
	switch err := eachLine(in.text, r.line); {
	case errors.Is(err, errBailOut):
	case !r.isTAP:
		return otherFile()
	case err != nil:
		return malformed(formatTAP, err)
	default:
		if r.notes.inYAML {
			r.runError(SystemError, "the stream ends within the diagnostics of a test")
		}
		r.endStream()
	}
	return r.file(formatTAP, r.err)
}

func (r *tapReader) newLevel(indent int) tapLevel {
	return tapLevel{
		indent:    indent,
		plan:      noPlan,
		cases:     len(r.cases),
		runErrors: len(r.runErrors),
		failures:  r.failures(),
	}
}

func (r *tapReader) innermost() *tapLevel { return &r.levels[len(r.levels)-1] }

func (r *tapReader) runError(kind State, message string) {
	r.runErrors = append(r.runErrors, r.newIssue(kind, message, "", Hint{}))
}

func (r *tapReader) line(line []byte) error {
	text := bytes.TrimLeft(line, " \t")
	indent := len(line) - len(text)
	if r.notes.takeYAML(line, indent) || len(text) == 0 {
		return nil
	}
	switch p := parseTAPPoint(text); {
	case p != nil && (p.marked || indent%4 == 0 || indent == r.innermost().indent):
		r.addPoint(p, indent)
	case text[0] == '1' && tapPlanLine.Match(text):
		plan, _ := strconv.Atoi(string(tapPlanLine.FindSubmatch(text)[1])) // nine digits always fit
		r.addPlan(plan, indent)
	case tapBailOut.Match(text):
		r.endPoint(0)
		r.runError(SystemError, string(text))
		return errBailOut
	case indent == 0 && tapVersion.Match(text):
		if top := r.levels[0]; r.hasVersion || top.points > 0 || top.plan != noPlan {
			r.endStream()
		}
		r.isTAP, r.hasVersion = true, true
	case startsWith(text, "# Subtest"):
		r.isTAP = true
		r.endPoint(indent)
	case string(text) == "{" && r.point != nil && r.point.indent == indent:
		r.point.opensBrace = true
	case string(text) == "}" && r.awaitsBrace(indent):
		r.enter(indent)
	case indent == 0 && tapSummary.Match(text):
		if r.endPoint(0); tapFailure.Match(text) {
			r.statedFailure = string(text)
		}
	case r.point != nil && r.point.failed:
		r.notes.takeText(text, indent > r.point.indent)
	}
	return r.err
}

func (r *tapReader) awaitsBrace(indent int) bool {
	return slices.ContainsFunc(r.levels, func(l tapLevel) bool { return l.indent == indent && l.opener != nil })
}

func (r *tapReader) addPlan(plan, indent int) {
	if r.isTAP = true; indent == 0 && r.levels[0].plan != noPlan {
		r.endStream()
	}
	r.enter(indent)
	level := r.innermost()
	level.plan, level.planIsLast = plan, level.points > 0 || plan == 0
}

func (r *tapReader) addPoint(p *tapPoint, indent int) {
	r.isTAP = r.isTAP || p.failed || p.number == "1" || p.marked && p.number == ""
	p.subtests = r.enter(indent)
	level := r.innermost()
	if indent == 0 && level.points == level.plan && (level.planIsLast || p.number == "1") { // the next stream
		*level = r.newLevel(0)
	}
	level.points++
	p.indent, p.number = indent, cmp.Or(p.number, strconv.Itoa(level.points))
	r.point = p
}

// enter makes the level of a line the innermost. It returns the subtests that this closes, if they still need a parent.
func (r *tapReader) enter(indent int) (closed *tapLevel) {
	r.endPoint(indent)
	for r.innermost().indent > indent {
		level := *r.innermost()
		r.levels, closed = r.levels[:len(r.levels)-1], &level
		if level.plan != noPlan && level.plan != level.points {
			r.runError(ScriptError, fmt.Sprintf("a subtest planned %d tests and ran %d", level.plan, level.points))
		}
		if parent := r.innermost(); parent.opener != nil && parent.indent >= indent {
			parent.opener.subtests = closed
			r.count(parent.opener)
			parent.opener, closed = nil, nil
		}
	}
	if r.innermost().indent < indent {
		level := r.newLevel(indent)
		if closed != nil { // the first of these subtests has subtests, which came before it
			level.cases, level.runErrors, level.failures = closed.cases, closed.runErrors, closed.failures
		}
		if r.levels = append(r.levels, level); len(r.levels) > maxDepth {
			r.err = errDepth
		}
	}
	return closed
}

// endPoint ends the diagnostics of the latest point, at a line of the given indentation.
// The point is counted now, unless that line begins its subtests.
func (r *tapReader) endPoint(indent int) {
	if p := r.point; p != nil {
		r.notes.describe(r.cleaner, p)
		if p.opensBrace && indent > p.indent {
			r.innermost().opener = p
		} else {
			r.count(p)
		}
	}
	r.point = nil
	r.notes.reset()
}

func (r *tapReader) endStream() {
	r.endPoint(0)
	unfinished := len(r.levels) > 1 || r.levels[0].opener != nil
	r.enter(0)
	switch top := r.levels[0]; {
	case top.plan == noPlan:
		r.runError(SystemError, "the stream has no plan (1..N), so it may have been cut off")
	case top.plan != top.points:
		r.runError(SystemError, fmt.Sprintf("the stream planned %d tests and ran %d", top.plan, top.points))
	case unfinished:
		r.runError(SystemError, "the stream ends within a subtest")
	case r.statedFailure != "" && r.failures() == top.failures:
		r.runErrors = append(r.runErrors, r.missingFailures(`the stream ends with "`+r.statedFailure+`"`, 0, Hint{}))
	}
	r.levels[0], r.statedFailure, r.hasVersion = r.newLevel(0), "", false
}

// count makes a case of a point, unless it only sums up others.
func (r *tapReader) count(p *tapPoint) {
	switch {
	case p.subtests != nil && (p.subtests.points > 0 || p.subtests.cases < len(r.cases)):
		r.countParent(p, p.subtests)
	case p.isSuite:
		r.countParent(p, new(r.newLevel(0)))
	default:
		c := p.toCase(r.cleaner)
		if c.ID = r.caseID("", p.name); c.ID == "" {
			if c.ID = "#" + p.number; p.indent == 0 {
				c.ID = r.fileName + "::" + c.ID // or the first tests of all files would be one test
			}
		}
		r.err = cmp.Or(r.err, r.collect(r.budget, c, 0))
	}
}

func (r *tapReader) countParent(p *tapPoint, subtests *tapLevel) {
	cases := r.cases[subtests.cases:]
	if len(r.levels) <= maxNamedDepth {
		r.prefixIDs(cases, p.name)
	}
	switch {
	case !p.failed:
	case p.directive == todo: // it is expected to fail, and so are they
		for i := range cases {
			if c := &cases[i]; c.State.Red() {
				c.State, c.Issues, c.ExpectedFailure = Skipped, nil, true
				r.redCases--
			}
		}
		r.runErrors = r.runErrors[:subtests.runErrors]
	case r.failures() == subtests.failures:
		issue := p.issue(r.cleaner, ScriptError)
		issue.Message = r.cleanMessage(cmp.Or(p.name, "#"+p.number) + " failed outside its subtests: " + issue.Message)
		r.runErrors = append(r.runErrors, issue)
	case p.hookFailed: // Node cancels the subtests, and says why only here
		if i := slices.IndexFunc(cases, func(c Case) bool { return c.State.Red() }); i >= 0 {
			cases[i].addIssue(p.issue(r.cleaner, AssertError))
		}
	}
}
