package summary_test

import (
	"strings"
	"testing"

	"github.com/gatehouse-ci/gatehouse/gates"
	"github.com/gatehouse-ci/gatehouse/internal/render/summary"
	"github.com/gatehouse-ci/gatehouse/internal/testbed/sample"
)

func TestMissedLinesLeadTheSummary(t *testing.T) {
	rec := sample.MissedLines(gates.Failed, gates.ReasonCoverage)
	lead, _, _ := strings.Cut(summary.Run(rec, "", summary.Limit), "| Gate |")
	const at = `<a href="https://git.example.test/shop/cart/blob/c0ffee/src/`
	for _, want := range []string{
		"coverage: 62.5%", "<details open><summary>Tests ran 2 of 5 changed lines (40%)</summary>",
		"| " + at + `new.py"><code>src/new.py</code></a> | unmeasured |`,
		"| <code>src/a b.py</code> | 1 of 4 | " + at + `a%20b.py#L3">3</a>, ` + at + `a%20b.py#L5-L6">5-6</a> |`,
	} {
		if !strings.Contains(lead, want) {
			t.Errorf("the summary does not lead with %s:\n%s", want, lead)
		}
	}

	rec = sample.MissedLines(gates.Passed, "")
	rec.Dirty = true
	text := summary.Run(rec, "", summary.Limit)
	if !strings.Contains(text, "| 3, 5-6 |") || strings.Contains(text, "<details open>") {
		t.Errorf("a pass with uncommitted changes should have folded ranges without links:\n%s", text)
	}
}
