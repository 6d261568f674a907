package gates

import (
	"cmp"
	"slices"
	"strings"
)

// JudgeCheck gives the row of a check that gatehouse makes itself, from the ruling of each of its rules.
// A rule that failed comes before one that could not be applied, since the failure is known whatever the other
// would say. With a hold, or with no ruling, the check was not run.
func JudgeCheck(name string, kind Kind, hold Hold, rulings ...Ruling) Result {
	r := newResult(Gate{Name: name})
	if hold.Missing = len(rulings) == 0; hold != (Hold{}) {
		verdict, reason, message := decide(rules{}, tries{attempt: attempt{Hold: hold}})
		rulings = []Ruling{{Verdict: verdict, Reason: reason, Message: message}}
	}
	order := []Verdict{Failed, NotRun, Passed}
	rulings = slices.SortedStableFunc(slices.Values(rulings), func(a, b Ruling) int {
		return cmp.Compare(slices.Index(order, a.Verdict), slices.Index(order, b.Verdict))
	})
	messages, warnings, complete := []string{}, []string{}, true
	for _, ruling := range rulings {
		messages, warnings = append(messages, ruling.Message), append(warnings, ruling.Warnings...)
		complete = complete && ruling.Complete
	}
	r.Kind, r.Ruling = kind, Ruling{
		Verdict: rulings[0].Verdict, Reason: rulings[0].Reason, Message: strings.Join(messages, " "),
		Complete: complete, Evidence: NoEvidence, Warnings: warnings,
	}
	return r
}
