package gates

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/gatehouse-ci/gatehouse/gates/report"
	"github.com/gatehouse-ci/gatehouse/internal/render/textfmt"
)

// Join rules on a gate from the shares that separate runs took of it. A gate that is not split
// has one share. With none, and for each listed part that no share ran, the verdict is [NotRun].
func Join(g Gate, shares ...Result) Result {
	if len(shares) == 0 {
		return resultOf(g.Name, facts{missing: true})
	}
	var listed []string
	highest := shares[0]
	for _, share := range shares {
		if listed == nil {
			listed = share.Listed
		}
		if share.Verdict.Above(highest.Verdict) {
			highest = share
		}
	}
	if listed == nil {
		return highest
	}
	result := join(g, listed, shares, true)
	result.Listed = listed
	for _, share := range shares {
		if result.Started.IsZero() || !share.Started.IsZero() && share.Started.Before(result.Started) {
			result.Started = share.Started
		}
		result.Seconds, result.Complete = max(result.Seconds, share.Seconds), result.Complete && share.Complete
		// A share that never reached its parts knows why they are missing.
		if share.Listed == nil && !result.Verdict.Above(share.Verdict) {
			result.Verdict, result.Reason, result.Message = share.Verdict, share.Reason, share.Message
		}
	}
	return result
}

// join puts the parts with the given ids together. Only a whole gate is asked for a number of cases.
func join(g Gate, ids []string, shares []Result, whole bool) Result {
	r := Result{Name: g.Name, Cases: []report.Case{}}
	parts, cases := map[string]Part{}, map[string][]report.Case{}
	take := func(share Result) {
		for _, p := range share.Parts {
			parts[p.ID] = p
		}
		for _, c := range share.Cases {
			cases[c.Part] = append(cases[c.Part], c)
		}
		r.RunErrors = append(r.RunErrors, share.RunErrors...)
		r.Files = append(r.Files, share.Files...)
		r.Ignored = append(r.Ignored, share.Ignored...)
		r.Image, r.ImageName = cmp.Or(r.Image, share.Image), cmp.Or(r.ImageName, share.ImageName)
		r.Network, r.OnHost = cmp.Or(r.Network, share.Network), r.OnHost || share.OnHost
		r.LogTail = cmp.Or(r.LogTail, share.LogTail)
	}
	for _, share := range shares {
		take(share)
	}
	for _, id := range ids {
		if _, ran := parts[id]; !ran {
			take(asPart(id, resultOf(g.Name, facts{missing: true})))
		}
		r.Parts = append(r.Parts, parts[id])
		r.Cases = append(r.Cases, cases[id]...)
	}
	r.Ruling = ruleOnParts(g, r.Parts, report.Count(r.Cases), whole)
	if !r.Verdict.Above(Failed) && sameCases(r.Parts, cases) {
		r.Verdict, r.Reason, r.Complete = Failed, ReasonBadReport, false
		r.Message = fmt.Sprintf("All %d parts returned the same tests, so the command ignored its part; have it run only $GATEHOUSE_PART.", len(ids))
	}
	return r
}

func ruleOnParts(g Gate, parts []Part, counts report.Counts, whole bool) Ruling {
	found := harvest{evidence: NoEvidence, counts: counts}
	var worst *Part
	var warnings []string
	complete, red := true, 0
	for i := range parts {
		p := &parts[i]
		if p.Evidence == Counted || found.evidence == NoEvidence {
			found.evidence = p.Evidence
		}
		if p.Verdict != Passed {
			red++
			if worst == nil || p.Verdict.Above(worst.Verdict) {
				worst = p
			}
		}
		complete = complete && p.Complete
		warnings = append(warnings, p.Warnings...)
	}
	r := rule(facts{role: RoleRunner, outcome: Outcome{RC: new(0)}, found: found, part: !whole, minTests: g.MinTests})
	if worst != nil {
		r.Verdict, r.Reason, r.RC = worst.Verdict, worst.Reason, worst.RC
		r.Message = fmt.Sprintf("%d of %s did not pass, such as %s: %s", red, textfmt.Count(len(parts), "part"), textfmt.Line(worst.ID, 200), worst.Message)
	}
	r.Complete = complete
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
