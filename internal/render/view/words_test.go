package view_test

import (
	"testing"

	"github.com/gatehouse-ci/gatehouse/gates"
	"github.com/gatehouse-ci/gatehouse/gates/report"
	"github.com/gatehouse-ci/gatehouse/internal/record"
	"github.com/gatehouse-ci/gatehouse/internal/render/view"
	"github.com/gatehouse-ci/gatehouse/internal/testbed/sample"
)

func TestEvidenceTextWithoutEvidence(t *testing.T) {
	for _, tc := range []struct {
		ruling gates.Ruling
		want   string
	}{
		{gates.Ruling{Verdict: gates.Passed, RC: new(0)}, "none: exit code 0 alone"},
		{gates.Ruling{Verdict: gates.Failed, Reason: gates.ReasonNonzeroExit, RC: new(8)}, "none: exit code 8 alone"},
		{gates.Ruling{Verdict: gates.Killed, Reason: gates.ReasonSignal, RC: new(139)}, "none: exit code 139 alone"},
		{gates.Ruling{Verdict: gates.Failed, Reason: gates.ReasonBadReport, RC: new(0)}, "none, exit code 0"},
		{gates.Ruling{Verdict: gates.Failed, Reason: gates.ReasonNoResults, RC: new(0)}, "none, exit code 0"},
		{gates.Ruling{Verdict: gates.Killed, Reason: gates.ReasonTimeout, RC: new(0)}, "none, exit code 0"},
		{gates.Ruling{Verdict: gates.NotRun, Reason: gates.ReasonNeeds}, "none"},
	} {
		tc.ruling.Evidence = gates.NoEvidence
		if got := view.EvidenceText(gates.Result{Ruling: tc.ruling}); got != tc.want {
			t.Errorf("%s: got %q, want %q", tc.ruling.Label(), got, tc.want)
		}
	}
}

func TestHeadline(t *testing.T) {
	detail := func(rec *record.Record) string { return view.Of(rec).Headline.Detail }
	timedOut := report.Case{State: report.TimeoutError}
	rec := sample.Record(sample.Gate("unit", sample.NotLoaded("test_a"), sample.NotLoaded("test_b"), timedOut))
	same(t, detail(rec), "gates: 1 failed · tests: 1 passed, 1 errored · 2 test files did not load · 9.0s")

	rec.Gates[0].Cases = rec.Gates[0].Cases[1:2]
	rec.Counts, rec.Dirty = report.Count(rec.Gates[0].Cases), true
	same(t, detail(rec), "gates: 1 failed · 1 test file did not load · with uncommitted changes · 9.0s")
}
