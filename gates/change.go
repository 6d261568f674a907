package gates

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/gatehouse-ci/gatehouse/gates/report"
)

// A Change tells the gates with [FailOnChanged] which findings are new. If it is zero, all are.
type Change struct {
	// Touches reports whether a line was added or edited.
	// The file is named from the top of the repository, and line 0 is the file as a whole.
	Touches func(file string, line int) bool
	// OnBase goes with Touches. It reports of each of a gate's findings whether the base has it too.
	// What it runs for that writes to log.
	// Its error says why the base may have more than those, and wraps [ErrInfrastructure] if the base is not the cause.
	OnBase func(ctx context.Context, g Gate, findings []report.Finding, log io.Writer) ([]bool, error)
	// Base is the base's commit, if it is known.
	Base string
	// NoBase says why nothing is known of the change. That is red if BaseRequired, and otherwise a warning.
	NoBase       string
	BaseRequired bool
}

// ErrInfrastructure marks a failure of git, the disk or the engine.
var ErrInfrastructure = errors.New("gatehouse could not run it there")

// ageFindings says of each finding whether it is new, where that decides. A stored pass is asked again,
// since the answer is about today's change.
func (r *gateRun) ageFindings(ctx context.Context) {
	if r.gate.FailOn != FailOnChanged {
		return
	}
	var open []*report.Finding
	toolFailed := false
	for _, a := range r.facts.lastAttempts() {
		toolFailed = toolFailed || a.Found.Findings.ToolFailure != ""
		for i := range a.Found.Findings.Items {
			f := &a.Found.Findings.Items[i]
			f.Changed, f.Age = false, ""
			switch {
			case r.Change.NoBase != "":
			case r.Change.Touches == nil || f.Placed && r.Change.Touches(f.File, f.Line):
				f.Changed, f.Age = true, report.AgeNew
			default:
				f.Age, open = report.AgeUnknown, append(open, f)
			}
		}
	}
	if !toolFailed && slices.ContainsFunc(open, func(f *report.Finding) bool { return f.Level != report.LevelNote }) {
		r.compareWithBase(ctx, open)
	}
}

// compareWithBase gives their ages to the findings that lie off the changed lines.
func (r *gateRun) compareWithBase(ctx context.Context, open []*report.Finding) {
	findings := make([]report.Finding, len(open))
	for i, f := range open {
		findings[i] = *f
	}
	r.say("Comparing the findings off the changed lines with the base's.")
	log, _ := r.sideLogs.open("on the base")
	old, err := r.Change.OnBase(ctx, r.gate, findings, log)
	for i, f := range open {
		switch {
		case i < len(old) && old[i]:
			f.Age = report.AgeOld
		case err == nil || !f.Placed || r.Change.Touches(f.File, 0):
			f.Age = report.AgeNew
		}
	}
	switch {
	case errors.Is(err, ErrInfrastructure):
		r.facts.uncompared, r.facts.systemError = err.Error(), true
	case err != nil:
		r.unstored.warn(baseNotChecked, err.Error())
	}
}

func (g rules) lacksBase() bool { return g.FailOn == FailOnChanged && g.change.NoBase != "" }

// newFindings ends a sentence about all the findings with how many of them count.
func (g rules) newFindings(items []report.Finding) string {
	if g.FailOn != FailOnChanged || g.lacksBase() || len(items) == 0 {
		return ""
	}
	n := 0
	for _, f := range items {
		if g.FailOn.Forbids(f) {
			n++
		}
	}
	switch {
	case n == 1:
		return "; fix the 1 that is new"
	case n > 1:
		return fmt.Sprintf("; fix the %d that are new", n)
	case slices.ContainsFunc(items, func(f report.Finding) bool {
		return f.Age == report.AgeUnknown && f.Level != report.LevelNote
	}):
		return "; no error or warning is in a changed file"
	}
	return "; no error or warning is new"
}
