package summary_test

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/renderer/html"
	"pgregory.net/rapid"

	"github.com/gatehouse-ci/gatehouse/gates"
	"github.com/gatehouse-ci/gatehouse/gates/report"
	"github.com/gatehouse-ci/gatehouse/internal/record"
	"github.com/gatehouse-ci/gatehouse/internal/render/summary"
	"github.com/gatehouse-ci/gatehouse/internal/testbed"
)

// filled returns a record with the text in every place where foreign text can be.
func filled(text string, rows, failures int) *record.Record {
	rec := record.New()
	for i := range rows {
		row := gates.Result{Name: fmt.Sprint("unit-", i), Ignored: []gates.Ignored{{Path: text, Why: "is stale"}}}
		row.Cases = slices.Repeat([]report.Case{{
			ID: text, State: report.AssertError, Output: text + "o", Issues: []report.Issue{{Message: text + "m", Detail: "d" + text + "d", File: text}},
		}}, failures)
		row.Ruling = gates.Ruling{Verdict: gates.Failed, Reason: gates.ReasonTestsFailed, Message: text, Warnings: []string{text}, Counts: report.Count(row.Cases)}
		rec.Selected = append(rec.Selected, row.Name)
		rec.Add(row)
	}
	rec.Raise(record.BadShare, text)
	rec.Warnings = []string{text}
	rec.Baseline = &record.Changes{Vanished: []record.Test{{Gate: "unit", ID: text}}}
	rec.Conclude()
	return rec
}

// tags renders Markdown as GitHub does, and returns the structure without the text.
func tags(markdown string) string {
	var rendered bytes.Buffer
	_ = goldmark.New(goldmark.WithExtensions(extension.GFM), goldmark.WithRendererOptions(html.WithUnsafe())).Convert([]byte(markdown), &rendered)
	return strings.Join(regexp.MustCompile(`<[^>]*>`).FindAllString(rendered.String(), -1), "")
}

func TestForeignTextAddsNoStructure(t *testing.T) {
	want := tags(summary.Run(filled("plain", 1, 52), "reports", summary.Limit))
	pieces := rapid.SampledFrom([]string{
		"<b>", "</pre>", "</details>", "<!--", "`", "```", "*a*", "**", "_a_", "__init__", "~~a~~", "|", `\`, "[a](b)", "![a](b)",
		"\n", "\n\n", "\r", "# ", "- ", "1. ", "> ", "---", "    ", "&lt;", "https://a.test", "www.a.test", "a@b.test", "\x1b[31m", "x",
	})
	testbed.Property(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOfN(pieces, 1, 6).Draw(t, "text"), "") + "z"
		if got := tags(summary.Run(filled(text, 1, 52), "reports", summary.Limit)); got != want {
			t.Fatalf("%q changed the structure", text)
		}
	})
}

func TestItStaysWithinItsLimit(t *testing.T) {
	rec := filled(strings.Repeat("<&", 3000), 50, 100)
	for _, limit := range []int{summary.Limit, 50_000} {
		got := summary.Run(rec, "tests/reports", limit)
		if len(got) >= limit {
			t.Errorf("it has %d bytes, with a limit of %d", len(got), limit)
		}
		for _, want := range []string{"gatehouse: failed", "left out", "tests/reports/run.json"} {
			if !strings.Contains(got, want) {
				t.Errorf("with a limit of %d it does not say %q", limit, want)
			}
		}
	}
}
