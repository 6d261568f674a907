package page

import (
	"slices"

	"github.com/gatehouse-ci/gatehouse/gates/report"
	"github.com/gatehouse-ci/gatehouse/internal/record"
	"github.com/gatehouse-ci/gatehouse/internal/render/view"
)

// Messages, traces and outputs share a budget, so that a browser can open the page whatever the tests printed.
const (
	textBudget = 32 << 20
	maxText    = 64 << 10
	minText    = 512
)

// A payload is what the page's script reads. assets/tests.js declares the same types.
type payload struct {
	Sources []source        `json:"sources,omitempty"`
	Changes *record.Changes `json:"changes,omitempty"`
}

// An origin says how cases came to be on the page. Only thisRun affects the verdict.
type origin string

const (
	thisRun origin = "run"
	merged  origin = "merged"
	earlier origin = "earlier"
)

// A source is a gate or a merged folder, with its cases.
type source struct {
	Name   string        `json:"name"`
	Origin origin        `json:"origin"`
	Cases  []report.Case `json:"cases"`
	// Failures says more of the red cases, by their index.
	Failures map[int]failure `json:"failures,omitempty"`
}

// A failure says how to list a red case.
type failure struct {
	// Cause is set if the message is only a runner's heading.
	Cause string `json:"cause,omitempty"`
	// Gates names the gates that have the same failure, on the case that stands for them all. The others are Repeats.
	Gates  string `json:"gates,omitempty"`
	Repeat bool   `json:"repeat,omitempty"`
}

func failuresOf(problems []view.Problem) map[*report.Case]failure {
	failures := map[*report.Case]failure{}
	for _, p := range view.From(problems, view.FromTest) {
		cause := view.Explain(p.Issues[0])
		if cause == p.Issues[0].Message {
			cause = ""
		}
		for i, c := range p.Cases {
			f := failure{Cause: cause, Repeat: i > 0}
			if i == 0 && len(p.Cases) > 1 {
				f.Gates = visible(p.Gates)
			}
			failures[c] = f
		}
	}
	return failures
}

func newPayload(v *view.View) payload {
	sources := sourcesOf(v.Record)
	limit := textLimit(sources)
	failures := failuresOf(v.Problems)
	for i, s := range sources {
		for k := range s.Cases {
			if f, red := failures[&s.Cases[k]]; red {
				s.Failures[k] = f
			}
		}
		sources[i].Cases = readable(s.Cases, limit)
	}
	p := payload{Sources: sources}
	if c := v.Baseline; c != nil {
		p.Changes = &record.Changes{
			NewlyFailing: readableTests(c.NewlyFailing),
			Fixed:        readableTests(c.Fixed),
			NewlySkipped: readableTests(c.NewlySkipped),
			Vanished:     readableTests(c.Vanished),
		}
	}
	return p
}

// sourcesOf returns the sources that hold a case.
func sourcesOf(rec *record.Record) []source {
	var sources []source
	add := func(name string, o origin, cases []report.Case) {
		if len(cases) > 0 {
			sources = append(sources, source{visible(name), o, cases, map[int]failure{}})
		}
	}
	for _, g := range rec.Gates {
		add(g.Name, thisRun, g.Cases)
	}
	if rec.Report != nil {
		for _, m := range rec.Report.Merged {
			add(m.Folder, merged, m.Cases)
		}
		for _, g := range rec.Report.Earlier {
			add(g.Name, earlier, g.Cases)
		}
	}
	return sources
}

// textLimit halves the limit on one text until all of them fit the budget.
func textLimit(sources []source) int {
	limit := maxText
	for limit > minText && textSize(sources, limit) > textBudget {
		limit /= 2
	}
	return limit
}

func textSize(sources []source, limit int) int {
	size := 0
	for _, s := range sources {
		for _, c := range s.Cases {
			size += min(len(c.Output), limit)
			for _, issue := range c.Issues {
				size += min(len(issue.Message), limit) + min(len(issue.Detail), limit)
			}
		}
	}
	return size
}

// readable returns a copy of cases whose texts are fit to show.
func readable(cases []report.Case, limit int) []report.Case {
	cases = slices.Clone(cases)
	for i := range cases {
		c := &cases[i]
		c.ID, c.Part, c.Output = visible(c.ID), visible(c.Part), visible(clip(c.Output, limit))
		c.Selector, c.Issues = visible(c.Selector), slices.Clone(c.Issues)
		for j := range c.Issues {
			issue := &c.Issues[j]
			issue.File = visible(issue.File)
			issue.Message, issue.Detail = visible(clip(issue.Message, limit)), visible(clip(issue.Detail, limit))
		}
	}
	return cases
}

func readableTests(tests []record.Test) []record.Test {
	out := make([]record.Test, len(tests))
	for i, t := range tests {
		out[i] = record.Test{Gate: visible(t.Gate), ID: visible(t.ID)}
	}
	return out
}
