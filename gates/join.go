package gates

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/gatehouse-ci/gatehouse/gates/report"
	"github.com/gatehouse-ci/gatehouse/internal/evidence"
	"github.com/gatehouse-ci/gatehouse/internal/textfmt"
)

// Join gives the verdict on a gate from the results that separate shards have of it. A gate that is not split
// has one. With none, and for each listed part that no shard ran, the verdict is [NotRun].
func Join(g Gate, shards ...Result) Result {
	if len(shards) == 0 {
		return judge(rulesOf(g), attempt{missing: true})
	}
	var listed []string
	highest := shards[0]
	for _, shard := range shards {
		if listed == nil {
			listed = shard.Listed
		}
		if shard.Verdict.Above(highest.Verdict) {
			highest = shard
		}
	}
	result := highest
	if listed != nil {
		result = joinParts(g, listed, shards, true)
		result.Listed = listed
	}
	result.Warnings, result.Artifacts = slices.Clone(result.Warnings), slices.Clone(result.Artifacts)
	for _, shard := range shards {
		if result.Started.IsZero() || !shard.Started.IsZero() && shard.Started.Before(result.Started) {
			result.Started = shard.Started
		}
		result.Seconds, result.Complete = max(result.Seconds, shard.Seconds), result.Complete && shard.Complete
		result.Warnings, result.Artifacts = appendNew(result.Warnings, shard.Warnings...), appendNew(result.Artifacts, shard.Artifacts...)
		result.Log, result.Reused = cmp.Or(result.Log, shard.Log), cmp.Or(result.Reused, shard.Reused)
		// A shard that never reached its parts knows why they are missing.
		if listed != nil && shard.Listed == nil && !result.Verdict.Above(shard.Verdict) {
			result.Verdict, result.Reason, result.Message = shard.Verdict, shard.Reason, shard.Message
		}
	}
	return result
}

// joinParts puts the parts with the given ids together. Only a whole gate is asked for a number of cases.
func joinParts(g Gate, ids []string, results []Result, whole bool) Result {
	r := newResult(g)
	parts, cases := map[string]Part{}, map[string][]report.Case{}
	take := func(other Result) {
		for _, p := range other.Parts {
			parts[p.ID] = p
		}
		for _, c := range other.Cases {
			cases[c.Part] = append(cases[c.Part], c)
		}
		r.RunErrors = append(r.RunErrors, other.RunErrors...)
		r.Files = append(r.Files, other.Files...)
		r.Ignored = append(r.Ignored, other.Ignored...)
		r.Image, r.ImageName = cmp.Or(r.Image, other.Image), cmp.Or(r.ImageName, other.ImageName)
		r.Network, r.OnHost = cmp.Or(r.Network, other.Network), r.OnHost || other.OnHost
		r.LogTail, r.Findings = cmp.Or(r.LogTail, other.LogTail), r.Findings.plus(other.Findings)
		if r.LogErrors == nil {
			r.LogErrors = other.LogErrors
		}
	}
	for _, result := range results {
		take(result)
	}
	for _, id := range ids {
		if _, ran := parts[id]; !ran {
			take(asPart(id, judge(rulesOf(g), attempt{missing: true})))
		}
		r.Parts = append(r.Parts, parts[id])
		r.Cases = append(r.Cases, cases[id]...)
	}
	r.Ruling = judgeParts(rules{Gate: g, part: !whole}, r.Parts, report.Count(r.Cases))
	if r.Coverage = coverageOf(results); whole && r.Verdict == Passed {
		r.Warnings = append(r.Warnings, coverageWarnings(r.Coverage)...)
	}
	if r.Verdict == Passed && r.Evidence == Linted {
		r.Message = textfmt.Sentence("the tool reports " + r.Findings.tally())
	}
	if !r.Verdict.Above(Failed) && sameCases(r.Parts, cases) {
		r.Verdict, r.Reason, r.Complete = Failed, ReasonBadReport, false
		r.Message = fmt.Sprintf("All %d parts returned the same tests, so the command ignored its part; have it run only $GATEHOUSE_PART.", len(ids))
	} else if repeated := inSeveralParts(r.Cases); whole && len(repeated) > 0 {
		r.Warnings = append(r.Warnings, fmt.Sprintf("Returned by more than one part, and counted each time: %s. "+
			"Have each part run only its own tests.", textfmt.List(repeated, 3, ", ")))
	}
	return r
}

// judgeParts gives a gate the verdict of its worst part or, if all passed, that on their tests together.
func judgeParts(g rules, parts []Part, counts report.Counts) Ruling {
	together := attempt{role: RoleRunner, outcome: Outcome{RC: new(0)}, found: evidence.Evidence{Counts: counts}}
	var worst *Part
	var warnings, uncounted []string
	complete, red, attempts := true, 0, 0
	for i := range parts {
		p := &parts[i]
		together.found.Counted = together.found.Counted || p.Evidence == Counted
		together.found.Findings.Read = together.found.Findings.Read || p.Evidence == Linted
		if p.Evidence == Uncounted {
			uncounted = append(uncounted, p.ID)
		}
		if p.Verdict != Passed {
			red++
			if worst == nil || p.Verdict.Above(worst.Verdict) {
				worst = p
			}
		}
		complete, attempts = complete && p.Complete, max(attempts, p.Attempts)
		warnings = append(warnings, p.Warnings...)
	}
	if !together.found.Counted {
		together.found.Unknown = uncounted
	}
	r := judge(g, together).Ruling
	if worst != nil {
		r.Verdict, r.Reason, r.RC = worst.Verdict, worst.Reason, worst.RC
		r.Message = fmt.Sprintf("%d of %s did not pass, such as %s: %s", red, textfmt.Count(len(parts), "part"), worst.ID, worst.Message)
	}
	r.Complete, r.Attempts = complete, attempts
	r.Warnings = append(r.Warnings, warnings...)
	slices.Sort(r.Warnings)
	r.Warnings = slices.Compact(r.Warnings)
	return r
}

// sameCases reports whether two or more parts all returned the same tests.
func sameCases(parts []Part, cases map[string][]report.Case) bool {
	idsOf := func(p Part) []string {
		ids := make([]string, len(cases[p.ID]))
		for i, c := range cases[p.ID] {
			ids[i] = c.ID
		}
		slices.Sort(ids)
		return ids
	}
	if len(parts) < 2 {
		return false
	}
	first := idsOf(parts[0])
	return len(first) > 0 && !slices.ContainsFunc(parts[1:], func(p Part) bool { return !slices.Equal(first, idsOf(p)) })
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
