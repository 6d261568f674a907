package page

import (
	"strings"
	"testing"

	"github.com/gatehouse-ci/gatehouse/gates"
	"github.com/gatehouse-ci/gatehouse/internal/record"
	"github.com/gatehouse-ci/gatehouse/internal/render/view"
	"github.com/gatehouse-ci/gatehouse/internal/testbed/sample"
)

func TestHeadlineIsGreenOnlyForAnUnqualifiedPass(t *testing.T) {
	for _, tc := range []struct {
		name   string
		change func(*record.Record)
		want   status
		notice string
	}{
		{"passed", func(*record.Record) {}, status{"Run passed", lookPass}, ""},
		{
			"warned",
			func(r *record.Record) { r.Warnings = []string{"not pinned"} },
			status{"Run passed", lookPass},
			"not pinned",
		},
		{
			"shard",
			func(r *record.Record) { r.Shard = &record.Shard{Index: 2, Of: 3} },
			status{"Shard 2/3 passed", lookPass},
			"one shard",
		},
		{
			"shard with no work",
			func(r *record.Record) { r.Gates, r.Selected = nil, nil },
			status{"Nothing ran", lookIdle},
			"",
		},
		{
			"exploratory",
			func(r *record.Record) { r.Exploratory = true },
			status{"Exploratory run passed", lookWarn},
			"as declared",
		},
		{
			"dirty",
			func(r *record.Record) { r.Dirty = true },
			status{"Run passed with uncommitted changes", lookPass},
			"",
		},
		{
			"no verdict",
			func(r *record.Record) { r.Verdict, r.ExitCode = nil, nil },
			status{"Run unfinished", lookWarn},
			"cut short",
		},
		{
			"nothing to judge",
			func(r *record.Record) { r.ExitCode = new(3) },
			status{"Nothing to judge", lookHeld},
			"no gate or test",
		},
		{
			"incomplete",
			func(r *record.Record) { r.Complete = false },
			status{"Run incomplete", lookWarn},
			"not read whole",
		},
		{
			"a selected gate has no row",
			func(r *record.Record) { r.Gates = r.Gates[:1] },
			status{"Run incomplete", lookWarn},
			"has not finished",
		},
		{
			"a row is red",
			func(r *record.Record) { r.Gates[0].Verdict = gates.NotRun },
			status{"Run incomplete", lookWarn},
			"1 not run",
		},
		{
			"a red exit code",
			func(r *record.Record) { r.ExitCode = new(130) },
			status{"Run failed", lookFail},
			"exit 130",
		},
		{"an issue", func(r *record.Record) {
			r.Issues = []record.Issue{{Kind: record.WriteError, Message: "the disk is full"}}
		}, status{"Run failed", lookFail}, "the disk is full (report_write_error)"},
		{"failed", func(r *record.Record) { r.Verdict = new(gates.Failed) }, status{"Run failed", lookFail}, ""},
		{
			"not run",
			func(r *record.Record) { r.Verdict = new(gates.NotRun) },
			status{"Not everything ran", lookFail},
			"",
		},
		{
			"setup failed",
			func(r *record.Record) { r.Verdict = new(gates.SetupFailed) },
			status{"Setup failed", lookFail},
			"",
		},
		{"killed", func(r *record.Record) { r.Verdict = new(gates.Killed) }, status{"Run killed", lookFail}, ""},
		{
			"an unknown verdict",
			func(r *record.Record) { r.Verdict = new(gates.Verdict("odd")) },
			status{"Run odd", lookFail},
			"",
		},
	} {
		t.Run(tc.name, func(t *testing.T) {
			rec := greenRun()
			tc.change(rec)
			if got := newRun(view.Of(rec)).Headline; got != tc.want {
				t.Errorf("headline = %v, want %v", got, tc.want)
			}
			page := written(t, rec)
			for _, want := range []string{"<h1>" + tc.want.Word + "</h1>", tc.notice} {
				if !strings.Contains(page, want) {
					t.Errorf("the page lacks %q", want)
				}
			}
		})
	}
}

func TestAPassWithExceptionsIsNotGreen(t *testing.T) {
	want := status{"Run passed · 1 optional gate failed · skipped: e2e", lookWarn}
	if got := newRun(view.Of(sample.Record(sample.NotAllPassed()...))); got.Headline != want || len(got.Notices) > 0 {
		t.Errorf("the headline is %v, with the notices %v", got.Headline, got.Notices)
	}
}
