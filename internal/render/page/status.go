package page

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/gatehouse-ci/gatehouse/gates"
	"github.com/gatehouse-ci/gatehouse/gates/report"
	"github.com/gatehouse-ci/gatehouse/internal/render/view"
)

// A look is a style class that gives a colour and a sign, so that neither has to be read alone.
type look string

const (
	lookPass look = "pass"
	lookFail look = "fail"
	lookWarn look = "warn"
	lookHeld look = "held"
	lookIdle look = "idle"
)

// A status is a verdict as the page shows it.
type status struct {
	Word string
	Look look
}

// unfinished stands in for the verdict of a gate that has none yet.
const unfinished gates.Verdict = ""

func statusOf(v gates.Verdict) status {
	switch v {
	case gates.Passed:
		return status{"passed", lookPass}
	case unfinished:
		return status{"unfinished", lookWarn}
	case gates.NotRun:
		return status{"not run", lookHeld}
	case gates.SetupFailed:
		return status{"setup failed", lookFail}
	default:
		return status{string(v), lookFail}
	}
}

func statusOfLevel(level report.Level) status {
	switch level {
	case report.LevelWarning:
		return status{string(level), lookWarn}
	case report.LevelNote:
		return status{string(level), lookIdle}
	default:
		return status{string(level), lookFail}
	}
}

// headline returns the page's title. It is green only if nothing in the record qualifies a pass.
func headline(v *view.View, rows []gate) status {
	switch {
	case v.NothingToJudge:
		return status{"Nothing to judge", lookHeld}
	case v.Verdict == nil || *v.Verdict == unfinished:
		return status{"Run unfinished", lookWarn}
	case *v.Verdict == gates.SetupFailed:
		return status{"Setup failed", lookFail}
	case *v.Verdict == gates.NotRun:
		return status{"Not everything ran", lookFail}
	case *v.Verdict != gates.Passed:
		return status{"Run " + statusOf(*v.Verdict).Word, lookFail}
	case len(v.Issues) > 0, v.ExitCode != nil && *v.ExitCode != 0:
		return status{"Run failed", lookFail}
	case v.Incomplete(), slices.ContainsFunc(rows, gate.FailsRun):
		return status{"Run incomplete", lookWarn}
	case len(rows) == 0:
		return status{"Nothing ran", lookIdle}
	case v.Caveat != nil:
		return status{v.Caveat.PassTitle, lookWarn}
	case v.Shard != nil:
		return status{fmt.Sprintf("Shard %d/%d passed", v.Shard.Index, v.Shard.Of), lookPass}
	default:
		return status{"Run passed", lookPass}
	}
}

// A tally says how many things have one status.
type tally struct {
	status
	N int
}

// tallyVerdicts counts each verdict that occurs, highest first and passes last.
func tallyVerdicts(verdicts []gates.Verdict) []tally {
	counts := map[gates.Verdict]int{}
	var seen []gates.Verdict
	for _, v := range verdicts {
		if counts[v] == 0 {
			seen = append(seen, v)
		}
		counts[v]++
	}
	slices.SortStableFunc(seen, worstFirst)
	tallies := make([]tally, len(seen))
	for i, v := range seen {
		tallies[i] = tally{statusOf(v), counts[v]}
	}
	return tallies
}

func worstFirst(v, w gates.Verdict) int {
	order := slices.Insert(gates.Verdicts(), 1, unfinished)
	return cmp.Compare(slices.Index(order, w), slices.Index(order, v))
}
