package view

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/gatehouse-ci/gatehouse/gates"
	"github.com/gatehouse-ci/gatehouse/gates/report"
	"github.com/gatehouse-ci/gatehouse/internal/evidence/logscan"
	"github.com/gatehouse-ci/gatehouse/internal/record"
)

// An Origin says where a problem was read.
type Origin int

// The origins.
const (
	FromTest    Origin = iota // a red test
	FromRun                   // an error in a report that belongs to no test
	FromLog                   // a compiler's or linter's line in the log
	FromFinding               // a finding in a linter's report
	FromNotes                 // the check of the release notes
	FromPatch                 // an edit that the runner made to a tracked file
	FromVerdict               // the gate's own message, with the end of its log
)

// A Problem is one thing to fix, at the place where a person should look.
type Problem struct {
	// Gates names the rows that have it, as in "unit" or "unit (3.12, 3.13)".
	Gates  string
	Origin Origin
	// Level and Age are a finding's. They are empty for any other origin.
	Level report.Level
	Age   report.Age
	// Title is a test's id or a finding's rule, or says what else went wrong.
	Title string
	// Cases holds the test as each of the rows ran it. It is empty for any other origin.
	Cases []*report.Case
	// Issues is never empty, and starts with the one to show if there is room for only one.
	Issues []report.Issue
	// EndLine is the last line of an edit, whose first is that of its issue.
	EndLine int
	// Link is the address of its place, if there is one.
	Link string
	// Others is set by [ByCause].
	Others []string

	// position is that of its first row, among those of the groups.
	position int
	// externalFile is the file of a finding outside the repository.
	externalFile string
	// failsGate is true for a finding that is a reason for its gate to be red.
	failsGate bool
	rows      []*gates.Result
}

// Place returns file:line, or as much of that as is known.
func (p Problem) Place() string {
	file, line := cmp.Or(p.Issues[0].File, p.externalFile), p.Issues[0].Line
	if file != "" && line > 0 {
		return fmt.Sprintf("%s:%d", file, line)
	}
	return file
}

// Red reports whether the problem makes its gate red. Only a finding may not.
func (p Problem) Red() bool { return p.Origin != FromFinding || p.failsGate }

// Optional reports whether only optional gates have the problem, so that it does not make the run red.
func (p Problem) Optional() bool {
	return !slices.ContainsFunc(p.rows, func(row *gates.Result) bool { return !row.Optional })
}

// RepeatsRow reports whether the problem is only the gate's own message, which is shown with the gate.
func (p Problem) RepeatsRow() bool { return p.Origin == FromVerdict && p.Issues[0].Detail == "" }

// Verdict returns the verdict of the first row that has the problem.
func (p Problem) Verdict() gates.Verdict { return p.rows[0].Verdict }

// Selector returns the arguments that make the test's runner run it alone, or "" if they are not known.
func (p Problem) Selector() string {
	if len(p.Cases) == 0 {
		return ""
	}
	return p.Cases[0].Selector
}

// Explain returns an issue's message or, where that is only a runner's heading, the cause from its detail.
func Explain(issue report.Issue) string {
	if logscan.IsHeading(issue.Message) {
		return cmp.Or(logscan.Cause(issue), issue.Message)
	}
	return issue.Message
}

// problems returns [View.Problems]. The gates take turns, so that the first few problems show every red gate,
// even if one has a thousand failures.
func (v *View) problems() []Problem {
	newlyFailing := map[record.Test]bool{}
	if v.Baseline != nil {
		for _, test := range v.Baseline.NewlyFailing {
			newlyFailing[test] = true
		}
	}
	seen := map[identity]*Problem{}
	var byGroup [][]*Problem
	positions := map[*gates.Result]int{}
	for _, group := range v.Groups {
		var byRow [][]*Problem
		for _, row := range group.Rows {
			positions[row] = len(positions)
			byRow = append(byRow, dedupe(seen, row, v.problemsOf(row, newlyFailing)))
		}
		byGroup = append(byGroup, interleave(byRow))
	}
	var all []Problem
	for _, p := range interleave(byGroup) {
		p.Gates, p.position = nameRows(v.Groups, p.rows), positions[p.rows[0]]
		if p.Optional() {
			p.Gates += " (optional)"
		}
		p.Link = v.Link(record.LineRange{File: p.Issues[0].File, From: p.Issues[0].Line, To: p.EndLine})
		all = append(all, *p)
	}
	return all
}

// From returns the problems that have one of the origins.
func From(problems []Problem, origins ...Origin) []Problem {
	other := func(p Problem) bool { return !slices.Contains(origins, p.Origin) }
	return slices.DeleteFunc(slices.Clone(problems), other)
}

// blocked reports whether a row was held back or skipped, and so has nothing of its own to say.
func blocked(row *gates.Result) bool { return row.HeldBack() || row.Reason == gates.ReasonSkipped }

func (v *View) problemsOf(row *gates.Result, newlyFailing map[record.Test]bool) []Problem {
	findings := findingsOf(row)
	if row.Verdict == gates.Passed || blocked(row) {
		return findings
	}
	ofCheck := checkProblems(v.Record, row)
	found := slices.Concat(ofCheck, eachIssue(FromRun, "outside any test", row.RunErrors), redCases(row, newlyFailing))
	edits := editsOf(row)
	explained := len(ofCheck) > 0 ||
		row.Reason == gates.ReasonModified && len(edits) > 0 && row.LogTail == "" ||
		row.Reason == gates.ReasonTestsFailed && len(found) > 0 ||
		row.Reason == gates.ReasonFindings && slices.ContainsFunc(findings, Problem.Red)
	if !explained {
		found = slices.Insert(found, 0, Problem{
			Origin: FromVerdict,
			Title:  row.Label(),
			Issues: []report.Issue{{Message: row.Message, Detail: row.LogTail}},
		})
	}
	return slices.Concat(eachIssue(FromLog, "error in the log", row.LogErrors), found, edits, findings)
}

func eachIssue(origin Origin, title string, issues []report.Issue) []Problem {
	problems := make([]Problem, len(issues))
	for i, issue := range issues {
		problems[i] = Problem{Origin: origin, Title: title, Issues: []report.Issue{issue}}
	}
	return problems
}

// redCases returns a problem for each red case. Newly failing tests come first. Among those and among the rest,
// the order is: at a new place, at no known place, at a place that is already shown.
func redCases(row *gates.Result, newlyFailing map[record.Test]bool) []Problem {
	var tiers [6][]Problem
	shown := map[string]bool{}
	for i := range row.Cases {
		c := &row.Cases[i]
		if !c.State.Red() {
			continue
		}
		p := Problem{Origin: FromTest, Title: c.ID, Cases: []*report.Case{c}, Issues: slices.Clone(c.Issues)}
		if len(p.Issues) == 0 {
			p.Issues = []report.Issue{{Kind: c.State, Message: string(c.State)}}
		}
		hasFile := func(issue report.Issue) bool { return issue.File != "" }
		if located := slices.IndexFunc(p.Issues, hasFile); located > 0 {
			p.Issues[0], p.Issues[located] = p.Issues[located], p.Issues[0]
		}
		tier, place := 0, p.Place()
		if place == "" {
			tier = 1
		} else if shown[place] {
			tier = 2
		}
		shown[place] = true
		if !newlyFailing[record.Test{Gate: row.Name, ID: c.ID}] {
			tier += 3
		}
		tiers[tier] = append(tiers[tier], p)
	}
	return slices.Concat(tiers[:]...)
}

// An identity is equal for the problems of two rows that are the same problem.
type identity struct {
	origin             Origin
	level              report.Level
	age                report.Age
	title, place, text string
	// repeat counts the same problem within one row, where it stays apart.
	repeat int
}

var (
	digits = regexp.MustCompile(`\d+`)
)

// identity returns the key by which problems are merged. It leaves out what differs from run to run:
// addresses in a message, and numbers in a log.
func (p Problem) identity() identity {
	var text strings.Builder
	for _, issue := range p.Issues {
		text.WriteString(string(issue.Kind) + "\n" + report.Identity(Explain(issue)) + "\n")
	}
	if p.Origin == FromVerdict {
		text.WriteString(digits.ReplaceAllString(p.Issues[0].Detail, ""))
	}
	return identity{
		origin: p.Origin, level: p.Level, age: p.Age, title: p.Title, place: p.Place(), text: text.String(),
	}
}

// dedupe returns the problems that are not yet in seen, and adds them to it. For each of the others,
// it adds the row to the problem that was seen first.
func dedupe(seen map[identity]*Problem, row *gates.Result, problems []Problem) (own []*Problem) {
	repeats := map[identity]int{}
	for i := range problems {
		p := &problems[i]
		id := p.identity()
		repeats[id]++
		id.repeat = repeats[id]
		if first := seen[id]; first != nil {
			first.rows, first.Cases = append(first.rows, row), append(first.Cases, p.Cases...)
			first.failsGate = first.failsGate || p.failsGate
			continue
		}
		p.rows, seen[id] = []*gates.Result{row}, p
		own = append(own, p)
	}
	return own
}

// interleave takes the first of each queue, then the second of each, and so on. It modifies queues.
func interleave[T any](queues [][]T) (all []T) {
	for {
		if queues = slices.DeleteFunc(queues, func(queue []T) bool { return len(queue) == 0 }); len(queues) == 0 {
			return all
		}
		for i, queue := range queues {
			all, queues[i] = append(all, queue[0]), queue[1:]
		}
	}
}
