package gates

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/gatehouse-ci/gatehouse/gates/report"
	"github.com/gatehouse-ci/gatehouse/internal/textfmt"
)

// Join gives the verdict on a gate from the results that separate shards have of it. A gate that is not split
// has one. With none, and for each listed part that no shard ran, the verdict is [NotRun].
func Join(g Gate, shards ...Result) Result {
	if len(shards) == 0 {
		return judgeAttempts(rules{Gate: g}, missing)
	}
	r := slices.MaxFunc(shards, byVerdict)
	if i := slices.IndexFunc(shards, func(shard Result) bool { return shard.Listed != nil }); i >= 0 {
		r = judgeParts(rules{Gate: g}, shards[i].Listed, shards)
		r.Listed = shards[i].Listed
	}
	r.Warnings, r.Artifacts = slices.Clone(r.Warnings), slices.Clone(r.Artifacts)
	for _, shard := range shards {
		if r.Started.IsZero() || !shard.Started.IsZero() && shard.Started.Before(r.Started) {
			r.Started = shard.Started
		}
		r.Warnings, r.Artifacts = appendNew(r.Warnings, shard.Warnings...), appendNew(r.Artifacts, shard.Artifacts...)
		r.Seconds, r.Log, r.Reused = max(r.Seconds, shard.Seconds), cmp.Or(r.Log, shard.Log), cmp.Or(r.Reused, shard.Reused)
	}
	return r
}

// missing is what is known of a gate or a part that no shard ran.
var missing = []attempt{{Hold: Hold{Missing: true}}}

func byVerdict(a, b Result) int { return a.Verdict.rank() - b.Verdict.rank() }

// judgeSplit gives the result of a split gate from the parts that fell to this run.
func judgeSplit(g rules, f facts) Result {
	ids, results := make([]string, len(f.Parts)), make([]Result, len(f.Parts))
	for i, p := range f.Parts {
		ids[i], results[i] = p.ID, judgePart(g, p)
	}
	g.part = len(f.Parts) < len(f.Listed) // only a whole gate is asked for a number of cases
	r := judgeParts(g, ids, results)
	r.Listed = f.Listed
	return r
}

// judgePart returns a result of the gate that holds one part. A part that overran or left no report gets a case
// that says so, for its tests would otherwise vanish from the record.
func judgePart(g rules, p partFacts) Result {
	g.part = true
	r := judgeAttempts(g, p.Attempts)
	var state report.State
	switch {
	case r.Reason == ReasonTimeout:
		state = report.TimeoutError
	case r.Evidence != Counted && r.Evidence != Linted && r.Verdict != Passed:
		state = report.SystemError
	}
	if r.Cases = slices.Clone(r.Cases); state != "" {
		r.Cases = append(r.Cases, report.Case{
			ID: p.ID, Kind: report.StandIn, State: state, Seconds: p.seconds, Output: r.LogTail,
			Issues: []report.Issue{{Kind: state, Message: r.Message}},
		})
		r.Counts, r.LogTail = report.Count(r.Cases), ""
	}
	for i := range r.Cases {
		r.Cases[i].Part = p.ID
	}
	r.Parts = []Part{{ID: p.ID, Ruling: r.Ruling, Started: p.started, Seconds: p.seconds}}
	return r
}

// judgeParts puts the parts with the given ids together, from results that each hold some of them or none.
func judgeParts(g rules, ids []string, results []Result) Result {
	var have []string
	for _, result := range results {
		for _, p := range result.Parts {
			have = append(have, p.ID)
		}
	}
	results, order := slices.Clone(results), report.Pair(ids, have)
	for i, next := 0, len(have); i < len(ids); i++ {
		if order[i] < 0 {
			results, order[i], next = append(results, judgePart(g, partFacts{ID: ids[i], Attempts: missing})), next, next+1
		}
	}

	r, parts, cases := sumOf(g.Gate, results)
	var tests [][]string
	for _, at := range order {
		p := parts[at]
		r.Parts, r.Cases, tests = append(r.Parts, p), append(r.Cases, cases[p.ID]...), append(tests, report.IDs(cases[p.ID]))
		delete(cases, p.ID) // masking can make two ids equal
	}
	r.Ruling = rulingOnParts(g, r, results, sameTests(tests))
	return r
}

// sumOf adds up all of some results but their rulings. It returns their parts apart, and their cases by part.
func sumOf(g Gate, results []Result) (r Result, parts []Part, cases map[string][]report.Case) {
	r, cases = newResult(g), map[string][]report.Case{}
	var coverage []*report.LineCoverage
	for _, other := range results {
		for _, c := range other.Cases {
			cases[c.Part] = append(cases[c.Part], c)
		}
		parts, coverage = append(parts, other.Parts...), append(coverage, other.Coverage)
		r.RunErrors = append(r.RunErrors, other.RunErrors...)
		r.Files, r.Ignored = append(r.Files, other.Files...), append(r.Ignored, other.Ignored...)
		r.Image, r.ImageName = cmp.Or(r.Image, other.Image), cmp.Or(r.ImageName, other.ImageName)
		r.Network, r.OnHost = cmp.Or(r.Network, other.Network), r.OnHost || other.OnHost
		r.LogTail, r.Findings = cmp.Or(r.LogTail, other.LogTail), r.Findings.plus(other.Findings)
		if r.LogErrors == nil {
			r.LogErrors = other.LogErrors
		}
	}
	r.Coverage = report.JoinCoverage(coverage...)
	return r, parts, cases
}

// rulingOnParts is the table of verdicts for a split gate, whose parts are in sum.
func rulingOnParts(g rules, sum Result, results []Result, sameTests bool) Ruling {
	r := Ruling{Complete: true, Evidence: NoEvidence, Counts: report.Count(sum.Cases), Warnings: []string{}}
	kinds := []Evidence{NoEvidence, Uncounted, Linted, Counted}
	worst, red := Part{}, 0
	for _, p := range sum.Parts {
		if p.Verdict.Above(worst.Verdict) {
			worst = p
		}
		if p.Verdict != Passed {
			red++
		}
		r.Evidence = kinds[max(slices.Index(kinds, r.Evidence), slices.Index(kinds, p.Evidence))]
		r.Attempts, r.Warnings = max(r.Attempts, p.Attempts), append(r.Warnings, p.Warnings...)
	}
	var unlisted Ruling // of a shard that never reached its parts, and so knows why they are missing
	for _, result := range results {
		if r.Complete = r.Complete && result.Complete; result.Parts == nil && result.Listed == nil &&
			result.Verdict.Above(unlisted.Verdict) {
			unlisted = result.Ruling
		}
	}

	all := totals{evidence: r.Evidence, counts: r.Counts, findings: sum.Findings, coverage: sum.Coverage}
	switch r.RC = worst.RC; {
	case unlisted.Verdict != "" && !worst.Verdict.Above(unlisted.Verdict):
		r.Verdict, r.Reason, r.Message = unlisted.Verdict, unlisted.Reason, unlisted.Message
	case sameTests && !worst.Verdict.Above(Failed):
		r.Verdict, r.Reason, r.Complete = Failed, ReasonBadReport, false
		r.Message = fmt.Sprintf("All %d parts returned the same tests, so the command ignored its part; "+
			"have it run only $GATEHOUSE_PART.", len(sum.Parts))
	case red > 0:
		r.Verdict, r.Reason = worst.Verdict, worst.Reason
		r.Message = fmt.Sprintf("%d of %s did not pass, such as %s: %s",
			red, textfmt.Count(len(sum.Parts), "part"), worst.ID, worst.Message)
	default:
		r.Verdict, r.Reason, r.Message = decideOnTotals(g, all)
	}

	slices.Sort(r.Warnings)
	r.Warnings = append(slices.Compact(r.Warnings), all.warnings(g, r.Verdict)...)
	if repeated := inSeveralParts(sum.Cases); !g.part && !sameTests && len(repeated) > 0 {
		r.Warnings = append(r.Warnings, warning{repeatedTests, repeated}.sentences(g, r.Verdict)...)
	}
	return r
}

// sameTests reports whether two or more parts all returned the same tests.
func sameTests(parts [][]string) bool {
	for _, ids := range parts {
		slices.Sort(ids)
	}
	return len(parts) > 1 && len(parts[0]) > 0 &&
		!slices.ContainsFunc(parts, func(ids []string) bool { return !slices.Equal(ids, parts[0]) })
}

// inSeveralParts returns the ids of the tests that more than one part returned.
func inSeveralParts(cases []report.Case) (ids []string) {
	firstPart := map[string]string{}
	for _, c := range cases {
		if part, seen := firstPart[c.ID]; !seen {
			firstPart[c.ID] = c.Part
		} else if part != c.Part {
			ids = append(ids, c.ID)
		}
	}
	slices.Sort(ids)
	return slices.Compact(ids)
}

// appendNew appends the items that the list lacks.
func appendNew(list []string, items ...string) []string {
	has := map[string]bool{}
	for _, item := range list {
		has[item] = true
	}
	for _, item := range items {
		if !has[item] {
			has[item], list = true, append(list, item)
		}
	}
	return list
}
