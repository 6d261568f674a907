package github_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/gatehouse-ci/gatehouse/gates"
	"github.com/gatehouse-ci/gatehouse/gates/report"
	"github.com/gatehouse-ci/gatehouse/internal/github"
	"github.com/gatehouse-ci/gatehouse/internal/testbed/sample"
)

func annotations(t *testing.T, rows ...gates.Result) []string {
	t.Helper()
	t.Setenv("GITHUB_OUTPUT", "")
	t.Setenv("GITHUB_STEP_SUMMARY", "")
	var log strings.Builder
	github.New(&log).Publish(sample.Record(rows...), "reports")
	return commandsIn(log.String())
}

func same[T any](t *testing.T, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestAnnotationsGiveEachCauseOnce(t *testing.T) {
	rows := append(sample.Matrix(), sample.BrokenBuild("make"), sample.Gate("docs", sample.NotLoaded("test_b")))
	for i := range 6 {
		rows[i].Warnings = []string{"It is not pinned."}
	}
	same(t, annotations(t, rows...), []string{
		"::error file=test_a.py,line=6,title=unit (3.12-sqlite%2C 3.13-sqlite)%3A test_a%3A%3Atest_total" +
			"::<Cart at 0x7f00aa01> is empty",
		"::error file=src/a.c,line=2,title=make%3A error in the log::error: nope undeclared%0A2 | nope;",
		"::error file=test_b.py,line=1,title=docs%3A pytest%3A%3Atest_b::ModuleNotFoundError: No module named 'nosuch'",
		"::error title=make%3A setup_failed (preamble)::The preamble exited 2.%0Amake: *** [a.o] Error 1",
		"::warning title=unit::all 6 cells: It is not pinned.",
	})
}

func TestEachLineIsAnnotatedBeforeAnyIsAgain(t *testing.T) {
	var rows []gates.Result
	for i := range 12 {
		name := fmt.Sprint("unit-", i)
		rows = append(rows, sample.Gate(name, sample.Failure("a", 1, name), sample.Failure("b", 2, name)))
	}
	same(t, annotations(t, rows...)[1], "::error file=test_a.py,line=2,title=unit-0%3A b::unit-0")
}

func TestFindingsAreAnnotatedByLevel(t *testing.T) {
	lint := sample.Lint("lint")
	same(t, annotations(t, lint, sample.Reused(sample.Gate("unit"))), []string{
		"::error file=src/a.py,line=3,title=lint%3A F401::os is unused",
		"::warning title=lint%3A W1::it is old",
		"::notice title=1 gate reused::unit: reused from commit b81d04c9a7e2, run on 2026-03-01 12:00 UTC",
		"::notice file=src/a.py,title=lint%3A note::it is long",
	})

	green := lint
	green.Verdict, green.Reason = gates.Passed, ""
	same(t, annotations(t, green)[0], "::warning file=src/a.py,line=3,title=lint%3A F401::os is unused")

	changed := sample.Lint("lint")
	changed.Findings.FailOn, changed.Findings.Items[1].Age = gates.FailOnChanged, report.AgeNew
	same(t, annotations(t, changed)[:2], []string{
		"::error title=lint%3A W1::it is old",
		"::warning file=src/a.py,line=3,title=lint%3A F401::os is unused",
	})

	strict := sample.Lint("lint")
	strict.Findings.FailOn = gates.FailOnWarning
	same(t, annotations(t, strict)[1], "::error title=lint%3A W1::it is old")

	lint.Findings.Errors, lint.Findings.Items, lint.Message = 0, lint.Findings.Items[1:], "It found a warning."
	same(t, annotations(t, lint)[0], "::error title=lint%3A failed (findings)::It found a warning.")
}

func TestModifiedLinesAreAnnotated(t *testing.T) {
	same(t, annotations(t, sample.Formatter("format")), []string{
		"::error endLine=3,file=src/a.py,line=2,title=format%3A modified::The runner makes this edit, and so does " +
			"git apply tests/reports/patches/format.patch:%0A" +
			"@@ -1,3 +1,2 @@%0A import os%0A-x = [1,%0A-  2]%0A+x = [1, 2]",
	})
}

func TestWhatDoesNotDecideIsAWarning(t *testing.T) {
	same(t, annotations(t, sample.NotAllPassed()...), []string{
		"::warning title=1 flaky test::Passed after failing:%0Aunit: test_a::test_queue",
		"::warning title=gatehouse::passed · 1 optional gate failed · skipped: e2e",
		"::warning file=test_a.py,line=6,title=next (optional)%3A test_a%3A%3Atest_total::it is empty",
	})
}
