package summary

import (
	"fmt"
	"path"
	"strings"

	"github.com/gatehouse-ci/gatehouse/internal/record"
	"github.com/gatehouse-ci/gatehouse/internal/render/view"
)

var outcomeIcons = map[record.Outcome]string{
	record.Passed:    "✅",
	record.Failed:    "❌",
	record.Error:     "🚧",
	record.Cancelled: "⏸️",
}

// SelfTests draws concluded self-tests in fewer than limit bytes. reports is the folder that holds their record.
func SelfTests(rec *record.SelfTests, reports string, limit int) string {
	d := NewDocument(limit)
	d.Add("## %s gatehouse selftest: %s\n\n%s\n\n",
		outcomeIcons[*rec.Verdict], *rec.Verdict, Text(view.SelfTestsHeadline(rec)))
	d.issues(rec.Issues)
	d.Add("%s\n\n", Text(view.NeverRed(rec)))
	if len(rec.Cases) > 0 {
		d.Add("| Self-test | Verdict | What happened | Shown red | Mocked |\n|---|---|---|---|---|\n")
	}
	for _, t := range rec.Cases {
		d.Add("| **%s** | %s&nbsp;%s | %s | %s | %s |\n",
			Text(t.ID), outcomeIcons[*t.Verdict], *t.Verdict, Text(t.Message),
			Text(strings.Join(t.ShownRed, ", ")), Text(strings.Join(t.Mocked, ", ")))
	}
	d.Add("\n")
	for _, t := range rec.Cases {
		if *t.Verdict != record.Failed {
			continue
		}
		for _, a := range t.Misses() {
			place := fmt.Sprintf("%s:%d", rec.File, a.Line)
			title := fmt.Sprintf("<b>%s</b> %s at %s", Text(t.ID), Text(a.Step), Code(place))
			d.Add("%s", Fold(title, Block(a.Message+"\n"+a.Diff), true))
		}
	}
	return d.End(path.Join(reports, record.SelfTestsName))
}
