package view_test

import (
	"testing"

	"github.com/gatehouse-ci/gatehouse/gates"
	"github.com/gatehouse-ci/gatehouse/internal/record"
	"github.com/gatehouse-ci/gatehouse/internal/render/view"
	"github.com/gatehouse-ci/gatehouse/internal/testbed/sample"
)

func TestARecordThatIsNotConcludedHasNoHeadline(t *testing.T) {
	v := view.Of(record.New("unit"))
	same(t, v.Headline, view.Headline{})
	same(t, v.NothingToJudge, false)
}

func TestOnlyAnExploratoryRunHasACaveat(t *testing.T) {
	rec := sample.Record(sample.Gate("unit"))
	v := view.Of(rec)
	same(t, v.Caveat, nil)
	same(t, v.RecordFile, "run.json")

	rec.Exploratory = true
	v = view.Of(rec)
	same(t, v.Caveat.Label, "exploratory")
	same(t, v.RecordFile, "run-filtered.json")
}

func TestExamined(t *testing.T) {
	for _, tc := range []struct {
		kind   gates.Kind
		ruling gates.Ruling
		want   string
	}{
		{gates.KindGate, gates.Ruling{Verdict: gates.Passed, Complete: true}, ""},
		{gates.KindReleaseNotes, gates.Ruling{Verdict: gates.Failed}, "the page, tags and history"},
		{gates.KindReleaseNotes, gates.Ruling{Verdict: gates.NotRun}, ""},
		{gates.KindChange, gates.Ruling{Verdict: gates.Failed, Complete: true}, "the working tree against its base"},
		{gates.KindChange, gates.Ruling{Verdict: gates.SetupFailed}, ""},
	} {
		same(t, view.Examined(gates.Result{Kind: tc.kind, Ruling: tc.ruling}), tc.want)
	}
}
