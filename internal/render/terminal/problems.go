package terminal

import (
	"fmt"
	"strings"

	"github.com/gatehouse-ci/gatehouse/gates/report"
	"github.com/gatehouse-ci/gatehouse/internal/record"
	"github.com/gatehouse-ci/gatehouse/internal/render/view"
	"github.com/gatehouse-ci/gatehouse/internal/textfmt"
)

const (
	shownFailures = 20
	messageLines  = 6
	lineWidth     = 300
)

// Problems lists the first failures and the first findings, each with the place to open.
func (c *Console) Problems(rec *record.Record) { c.problems(view.Of(rec)) }

func (c *Console) problems(v *view.View) {
	c.failures(v.Problems)
	c.findings(v)
}

// failures prints failed tests and the errors of logs and reports. A gate's own message is printed with the gate,
// and the findings in the release notes are printed as they are checked.
func (c *Console) failures(problems []view.Problem) {
	failures := view.ByCause(view.From(problems, view.FromLog, view.FromRun, view.FromTest))
	if len(failures) == 0 {
		return
	}
	for _, p := range view.GroupFirst(failures, shownFailures) {
		c.problem(mark{"✗", Red}, p)
	}
	if more := len(failures) - shownFailures; more > 0 {
		fmt.Fprintln(c, "… and", textfmt.Count(more, "more failure"))
	}
	fmt.Fprintln(c)
}

var levelMarks = map[report.Level]mark{
	report.LevelError:   {"✗", Red},
	report.LevelWarning: {"!", Yellow},
	report.LevelNote:    {"·", Faint},
}

// findings prints those that count or may, and only sums up the rest.
func (c *Console) findings(v *view.View) {
	shown := view.GroupFirst(v.Findings, shownFailures)
	for _, p := range shown {
		m := levelMarks[p.Level]
		if p.Age == report.AgeNew && p.Red() { // a warning is as much to be fixed as an error
			m = mark{"✗ new", Red}
		}
		c.problem(m, p)
	}
	if more := len(v.Findings) + v.UnlistedFindings - len(shown); more > 0 {
		fmt.Fprintln(c, "… and", textfmt.Count(more, "more finding"))
	}
	for _, list := range v.FindingsAside {
		files := textfmt.Line(textfmt.List(list.Files(), shownItems, ", "), lineWidth)
		fmt.Fprintln(c, c.Paint(Faint, "· "+list.Title+": "+files))
	}
	if len(shown)+len(v.FindingsAside) > 0 {
		fmt.Fprintln(c)
	}
}

func (c *Console) heading(m mark, p view.Problem) {
	fmt.Fprintln(c, strings.TrimSpace(fmt.Sprintf("%s %s %s  %s", c.Paint(m.color, m.sign),
		c.Paint(Faint, p.Gates), c.Paint(Bold, textfmt.Line(p.Title, lineWidth)), textfmt.Line(p.Place(), lineWidth))))
}

func (c *Console) problem(m mark, p view.Problem) {
	c.heading(m, p)
	var lines []string
	for _, issue := range p.Issues {
		lines = append(lines, strings.Split(strings.TrimSpace(textfmt.Clean(view.Explain(issue))), "\n")...)
	}
	if len(lines) > messageLines {
		lines = append(lines[:messageLines-1], "… and "+textfmt.Count(len(lines)-messageLines+1, "more line"))
	}
	for _, line := range lines {
		fmt.Fprintln(c, "   ", textfmt.Cut(line, lineWidth))
	}
	if others := p.OthersText(); others != "" {
		fmt.Fprintln(c, "   ", textfmt.Line(others, 2*lineWidth))
	}
	if selector := p.Selector(); selector != "" {
		fmt.Fprintln(c, "   ", c.Paint(Faint, "select with: "+textfmt.Line(selector, 2000)))
	}
}
