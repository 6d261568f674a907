package summary_test

import (
	"regexp"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/gatehouse-ci/gatehouse/gates/report"
	"github.com/gatehouse-ci/gatehouse/internal/record"
	"github.com/gatehouse-ci/gatehouse/internal/render/summary"
	"github.com/gatehouse-ci/gatehouse/internal/testbed"
	"github.com/gatehouse-ci/gatehouse/internal/testbed/sample"
)

const (
	repository = "https://github.test/shop/cart"
	files      = repository + "/blob/abc"
)

// GitHub looks for mentions and references in all text but that of code.
func TestForeignTextInACommentIsAllCode(t *testing.T) {
	code := regexp.MustCompile(`(?s)<code[^>]*>[^<]*</code>|<pre>[^<]*</pre>| href="` + files + `/[^"]*"`)
	outsideCode := func(text string) string {
		rec := filled(text, 1, 12)
		rec.Seconds, rec.Repository, rec.Commit = 1, repository, "abc"
		rec.Change = &record.Change{
			Weakened: []record.Weakening{{Message: text}},
			Accepted: []record.Acceptance{{Reason: text}},
		}
		footer := summary.Footer{Workflow: text}
		return code.ReplaceAllString(rendered(summary.Comment(rec, footer)+summary.ErrorComment(text, footer)), "")
	}
	want := outsideCode("plain")
	pieces := rapid.SampledFrom([]string{
		"@someone", "@org/team", "#12", "GH-12", "a@b.test", "https://a.test", "www.a.test",
		"[a](b)", `<a href="b">`, "</code>", "</pre>",
		"`", "``", "```", strings.Repeat("`", 90), `\`, "**", `"`, ")", " ", "\n", "\n\n", "<!--", "&#64;",
	})
	testbed.Property(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOfN(pieces, 1, 6).Draw(t, "text"), "") + "z"
		if got := outsideCode(text); got != want {
			t.Fatalf("%q left this outside code:\n%s", text, got)
		}
	})
}

func TestACommentIsNeverRefusedForItsLength(t *testing.T) {
	got := summary.Comment(filled(strings.Repeat("語", 700), 60, 2), summary.Footer{RunURL: "https://github.test/run"})
	if len(got) > 65_536 {
		t.Errorf("it has %d bytes", len(got))
	}
	hasInOrder(t, got, "gatehouse: failed", "and 41 more", "(https://github.test/run)")
}

func TestACommentSaysWhatWasReused(t *testing.T) {
	got := summary.Comment(sample.Record(sample.Reused(sample.Gate("unit"))), summary.Footer{})
	hasInOrder(t, got, "(1 reused)", "unit: reused from commit b81d04c9a7e2, run on 2026-03-01 12:00 UTC")
}

func TestACommentAndASummaryHaveThePatchAndWhatDidNotPass(t *testing.T) {
	red, green := sample.Record(sample.Formatter("format")), sample.Record(sample.NotAllPassed()...)
	for _, draw := range []func(*record.Record) string{
		func(rec *record.Record) string { return summary.Comment(rec, summary.Footer{}) },
		func(rec *record.Record) string { return summary.Run(rec, "", summary.Limit) },
	} {
		hasInOrder(t, draw(red), "failed (modified)", "git apply tests/reports/patches/format.patch", "src/a.py:2",
			"```diff\n@@ -1,3 +1,2 @@\n", "+x = [1, 2]\n```", "2 more edits")
		hasInOrder(t, draw(green), "⚠️ gatehouse: passed · 1 optional gate failed · skipped: e2e\n",
			"failed (tests_failed), optional", "not_run (skipped)", "next (optional)", "test_a::test_queue")
	}
}

func TestLinksLeadToTheLine(t *testing.T) {
	lint := sample.Lint("lint")
	lint.Findings.Items = append(lint.Findings.Items, report.Finding{
		Level:  report.LevelNote,
		File:   `docs/a #1 "b".md`,
		Line:   2,
		Placed: true,
	})
	rec := sample.Record(sample.BrokenBuild("make"), lint)
	rec.Repository, rec.Commit = repository, "abc"
	got := summary.Run(rec, "reports", summary.Limit)
	hasInOrder(t, got,
		`"`+files+`/src/a.c#L2"`, `/src/a.py#L3"`, "| <code>/lib/b.py:4</code> |",
		`/src/a.py"`, `/docs/a%20%231%20%22b%22.md?plain=1#L2"`)
}
