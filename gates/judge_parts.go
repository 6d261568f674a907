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
		r.Log, r.Reused = cmp.Or(r.Log, shard.Log), cmp.Or(r.Reused, shard.Reused)
		r.Seconds = max(r.Seconds, shard.Seconds)
		if r.Modified == nil {
			r.Modified, r.Patch = shard.Modified, shard.Patch
		}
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
	g.part, g.aftermath = true, aftermath{}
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
	sum := partSum{Result: newResult(g.Gate), parts: map[string][]Part{}, cases: map[string][]report.Case{}}
	sum.Complete = true
	for _, result := range results {
		sum.add(result)
	}
	var tests [][]string
	for _, id := range ids {
		if len(sum.parts[id]) == 0 {
			sum.add(judgePart(g, partFacts{ID: id, Attempts: missing}))
		}
		sum.Parts, sum.Cases = append(sum.Parts, sum.parts[id][0]), append(sum.Cases, sum.cases[id]...)
		tests = append(tests, report.IDs(sum.cases[id]))
		sum.parts[id], sum.cases[id] = sum.parts[id][1:], nil
	}
	sum.Coverage = report.JoinCoverage(sum.coverage...)
	sum.Ruling = sum.decide(g, sameTests(tests))
	return sum.Result
}

// A partSum adds up the results of a split gate's parts, or of the shards that ran them.
type partSum struct {
	Result
	// parts and cases wait, by the part's id, to be put in the listed order. Masking can make two ids equal.
	parts    map[string][]Part
	cases    map[string][]report.Case
	coverage []*report.LineCoverage
	// ofShard is the worst ruling that no part of a shard explains, as where it never reached them.
	ofShard Ruling
}

func (s *partSum) add(r Result) {
	for _, p := range r.Parts {
		s.parts[p.ID] = append(s.parts[p.ID], p)
	}
	for _, c := range r.Cases {
		s.cases[c.Part] = append(s.cases[c.Part], c)
	}
	// Whether the parts returned the same tests is decided over all of them.
	explained := r.Verdict == Passed || r.Reason == ReasonBadReport ||
		slices.ContainsFunc(r.Parts, func(p Part) bool { return p.Verdict != Passed })
	if !explained && r.Verdict.Above(s.ofShard.Verdict) {
		s.ofShard = r.Ruling
	}
	s.Complete, s.Findings = s.Complete && r.Complete, s.Findings.plus(r.Findings)
	s.RunErrors, s.coverage = append(s.RunErrors, r.RunErrors...), append(s.coverage, r.Coverage)
	s.Unread, s.Infrastructure = append(s.Unread, r.Unread...), s.Infrastructure || r.Infrastructure
	s.Files, s.Ignored = append(s.Files, r.Files...), append(s.Ignored, r.Ignored...)
	s.Image, s.ImageName = cmp.Or(s.Image, r.Image), cmp.Or(s.ImageName, r.ImageName)
	s.Network, s.OnHost = cmp.Or(s.Network, r.Network), s.OnHost || r.OnHost
	if s.LogTail = cmp.Or(s.LogTail, r.LogTail); s.LogErrors == nil {
		s.LogErrors = r.LogErrors
	}
}

// decide is the table of verdicts for a split gate. Where every part passed, it ends as that of any gate does.
func (s *partSum) decide(g rules, sameTests bool) Ruling {
	r := s.Ruling
	r.Evidence, r.Counts, r.Warnings = NoEvidence, report.Count(s.Cases), []string{}
	kinds := []Evidence{NoEvidence, Uncounted, Linted, Counted}
	worst, red := Part{}, 0
	for _, p := range s.Parts {
		if p.Verdict.Above(worst.Verdict) {
			worst = p
		}
		if p.Verdict != Passed {
			red++
		}
		r.Evidence = kinds[max(slices.Index(kinds, r.Evidence), slices.Index(kinds, p.Evidence))]
		r.Attempts, r.Warnings = max(r.Attempts, p.Attempts), append(r.Warnings, p.Warnings...)
	}
	all := totals{evidence: r.Evidence, counts: r.Counts, findings: s.Findings, coverage: s.Coverage}

	switch r.RC = worst.RC; {
	case s.ofShard.Verdict != "" && !worst.Verdict.Above(s.ofShard.Verdict):
		r.Verdict, r.Reason, r.Message = s.ofShard.Verdict, s.ofShard.Reason, s.ofShard.Message
	case sameTests && !worst.Verdict.Above(Failed):
		r.Verdict, r.Reason, r.Complete = Failed, ReasonBadReport, false
		r.Message = fmt.Sprintf("All %d parts returned the same tests, so the command ignored its part; "+
			"have it run only $GATEHOUSE_PART.", len(s.Parts))
	case red > 0:
		r.Verdict, r.Reason = worst.Verdict, worst.Reason
		r.Message = fmt.Sprintf("%d of %s did not pass, such as %s: %s",
			red, textfmt.Count(len(s.Parts), "part"), worst.ID, worst.Message)
	default:
		r.Verdict, r.Reason, r.Message = decideOnTotals(g, all)
	}

	slices.Sort(r.Warnings)
	r.Warnings = append(slices.Compact(r.Warnings), all.warnings(g, r.Verdict)...)
	if repeated := inSeveralParts(s.Cases); !g.part && !sameTests && len(repeated) > 0 {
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
