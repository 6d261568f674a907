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
	"github.com/gatehouse-ci/gatehouse/internal/testbed/sample"
)

// filled returns a record with the text in every place where foreign text can be.
func filled(text string, rows, failures int) *record.Record {
	rec := record.New()
	for i := range rows {
		row := gates.Result{Name: fmt.Sprint("unit-", i), Ignored: []gates.Ignored{{Path: text, Why: "is stale"}}}
		row.Cases = slices.Repeat([]report.Case{{
			ID: text, Selector: text, State: report.AssertError, Output: text + "o",
			Issues: []report.Issue{{Message: text + "m", Detail: "d" + text + "d", File: text}},
		}}, failures)
		row.Ruling = gates.Ruling{
			Verdict:  gates.Failed,
			Reason:   gates.ReasonTestsFailed,
			Message:  text,
			Warnings: []string{text},
			Counts:   report.Count(row.Cases),
		}
		row.Findings = &gates.Findings{Errors: 1, Items: []report.Finding{
			{Level: report.LevelError, Rule: text, Message: text, File: text, Placed: true},
		}}
		row.LogErrors = []report.Issue{{Message: text, Detail: text, File: text}}
		row.Patch, row.Modified = text, &gates.Modified{Hunks: []gates.Hunk{{File: text, Diff: "+" + text}}}
		rec.Selected = append(rec.Selected, row.Name)
		rec.Add(row)
	}
	for _, last := range []string{"1", "2"} {
		rec.Add(sample.Cell(sample.Gate("cells", sample.Failure("a", 1, "no")), "a="+text, "b="+text+last))
	}
	rec.File = text
	rec.Raise(record.BadShare, text)
	rec.Warnings = []string{text}
	rec.Change = &record.Change{
		Weakened: []record.Weakening{{Kind: record.TestVanished, Gate: "unit", Message: text}},
		Review:   []record.ReviewItem{{Kind: record.Behaviour, File: text, Line: 1, Message: text}},
		Mutants:  &record.Mutants{Survivors: []record.Mutant{{File: text, Line: 1, From: text, To: text}}},
		Accepted: []record.Acceptance{{Commit: "c", Reason: text}},
		Renamed:  []record.Move{{From: record.Test{ID: text}, To: record.Test{Gate: "unit", ID: text}}},
	}
	rec.Baseline = &record.Changes{Vanished: []record.Test{{Gate: "unit", ID: text}}}
	rec.Conclude()
	return rec
}

// rendered turns Markdown into HTML as GitHub does.
func rendered(markdown string) string {
	var b bytes.Buffer
	parser := goldmark.New(goldmark.WithExtensions(extension.GFM), goldmark.WithRendererOptions(html.WithUnsafe()))
	_ = parser.Convert([]byte(markdown), &b)
	return b.String()
}

// tags returns the structure of Markdown without the text.
func tags(markdown string) string {
	return strings.Join(regexp.MustCompile(`<[^>]*>`).FindAllString(rendered(markdown), -1), "")
}

func TestForeignTextAddsNoStructure(t *testing.T) {
	want := tags(summary.Run(filled("plain", 1, 52), "reports", summary.Limit))
	pieces := rapid.SampledFrom([]string{
		"<b>", "</pre>", "</details>", "<!--", "`", "```", "*a*", "**", "_a_", "__init__",
		"~~a~~", "|", `\`, "[a](b)", "![a](b)",
		"\n", "\n\n", "\r", "# ", "- ", "1. ", "> ", "---", "    ", "&lt;",
		"https://a.test", "www.a.test", "a@b.test", "\x1b[31m", "x",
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

// hasInOrder checks that a text has the phrases, each after the one before.
func hasInOrder(t *testing.T, text string, phrases ...string) {
	t.Helper()
	rest := text
	for _, phrase := range phrases {
		var found bool
		if _, rest, found = strings.Cut(rest, phrase); !found {
			t.Fatalf("%q is missing, or too early, in:\n%s", phrase, text)
		}
	}
}

func TestAMatrixIsOneRowAndAGrid(t *testing.T) {
	got := summary.Run(sample.Record(sample.Matrix()...), "reports", summary.Limit)
	hasInOrder(t, got,
		"|--:|\n| **unit** | ❌&nbsp;failed (tests_failed) | "+
			"6 cells: 2 failed, 4 passed.<br>3.12-sqlite, 3.13-sqlite: Tests failed. |",
		"6.0s |\n\n| unit: python | db pg | db sqlite |", "| 3.13 | ✅&nbsp;1 passed | ❌&nbsp;1 failed |",
		"<b>unit (3.12-sqlite, 3.13-sqlite)</b>", "Select with `test_a.py::test_total`",
		"gatehouse run unit-3.12-sqlite unit-3.13-sqlite\ngatehouse shell unit-3.12-sqlite\n")
	if n := strings.Count(got, "is empty"); n != 1 {
		t.Errorf("the failure is there %d times", n)
	}
}

func TestCausesComeFirst(t *testing.T) {
	rec := sample.Record(sample.Gate("unit", sample.NotLoaded("test_b")), sample.BrokenBuild("make"))
	hasInOrder(t, summary.Run(rec, "reports", summary.Limit),
		"src/a.c:2", "error: nope undeclared", "| Gate |", "1 passed, 1 test file did not load",
		"No module named", "import nosuch", "make: ***")
}

func TestFindingsAndReuse(t *testing.T) {
	lint := sample.Lint("lint")
	lint.Findings.Items = append(lint.Findings.Items, slices.Repeat(lint.Findings.Items[2:], 600)...)
	lint.Findings.Notes += 1000
	hasInOrder(t, summary.Run(sample.Record(lint, sample.Reused(sample.Gate("unit"))), "reports", summary.Limit),
		"(1 reused)", "reused from commit b81d04c9a7e2, run on 2026-03-01 12:00 UTC",
		"| ❌&nbsp;error | <code>src/a.py:3</code> | F401 | os is unused | lint |",
		"<summary>480 more findings", "503 more findings left out")
}

func TestAnUncheckedEditLinksToTheCodeAndTheOldTest(t *testing.T) {
	rec := record.New()
	rec.Repository, rec.Commit = "https://example.test/r", "new"
	rec.Change = &record.Change{Base: "old", Weakened: []record.Weakening{
		{Kind: record.Unchecked, Gate: "unit", Message: "m", File: "a.py", Line: 2, TestFile: "t.py", TestLine: 5},
	}}
	rec.Conclude()
	got := rendered(summary.Run(rec, "reports", summary.Limit))
	for _, want := range []string{`/r/blob/new/a.py#L2">the code`, `/r/blob/old/t.py#L5">the old test`} {
		if !strings.Contains(got, want) {
			t.Errorf("%s is not in:\n%s", want, got)
		}
	}
}
