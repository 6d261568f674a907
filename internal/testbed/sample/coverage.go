package sample

import (
	"github.com/gatehouse-ci/gatehouse/gates"
	"github.com/gatehouse-ci/gatehouse/gates/report"
	"github.com/gatehouse-ci/gatehouse/internal/record"
)

// MissedLines returns a run on GitHub that changes three files: one with missed lines, one with none, and one
// that no report measures.
func MissedLines(verdict gates.Verdict, reason gates.Reason) *record.Record {
	unit := Gate("unit")
	unit.Coverage = &report.LineCoverage{ByFile: map[string]report.Lines{"src/a b.py": "110-00", "src/ok.py": "111"}}
	ruling := gates.Ruling{Verdict: verdict, Reason: reason, Message: "Tests ran little."}
	rec := Record(unit, gates.JudgeCheck(record.ChangeRow, gates.KindChange, gates.Hold{}, ruling))
	rec.Repository, rec.Commit = "https://git.example.test/shop/cart", "c0ffee"
	missed := []record.LineRange{{File: "src/a b.py", From: 3, To: 3}, {File: "src/a b.py", From: 5, To: 6}}
	excerpt := record.Excerpt{From: 1, States: " 10 00", Text: []string{
		"def total(cart):", "    if cart.empty:", "        return 0", "", "def tax(n):", "    return n < 5",
	}}
	rec.Change = &record.Change{ChangedCoverage: record.ChangedCoverage{
		Lines: 5, Covered: 2, Unmeasured: []string{"src/new.py"}, Missed: missed,
		Sources: []record.Source{
			{File: "src/a b.py", Lines: 4, Covered: 1, Spans: missed, Excerpts: []record.Excerpt{excerpt}},
			{File: "src/ok.py", Lines: 1, Covered: 1, Cut: true},
		},
	}}
	return rec
}
