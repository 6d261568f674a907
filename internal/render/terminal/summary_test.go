package terminal_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/gatehouse-ci/gatehouse/gates"
	"github.com/gatehouse-ci/gatehouse/internal/render/terminal"
	"github.com/gatehouse-ci/gatehouse/internal/testbed/sample"
)

func draws(t *testing.T, want string, rows ...gates.Result) {
	t.Helper()
	var got strings.Builder
	terminal.New(&got).Summary(sample.Record(rows...), "reports")
	if diff := cmp.Diff(strings.TrimPrefix(want, "\n"), got.String()); diff != "" {
		t.Errorf("(-want +got):\n%s\n%s", diff, &got)
	}
}

func TestAMatrixIsOneGate(t *testing.T) {
	rows := sample.Matrix()
	rows[0].Attempts, rows[0].Warnings = 2, []string{"It passed on a retry."}
	draws(t, `
✗ unit (3.12-sqlite, 3.13-sqlite) test_a::test_total  test_a.py:6
    <Cart at 0x7f00aa01> is empty
    select with: test_a.py::test_total

✗ unit  failed (tests_failed)  6 cells: 2 failed, 4 passed.
        python   db pg                    db sqlite
        3.11     ✓ 1 passed, 2 attempts   ✓ 1 passed
        3.12     ✓ 1 passed               ✗ 1 failed
        3.13     ✓ 1 passed               ✗ 1 failed
        3.12-sqlite, 3.13-sqlite: Tests failed.
        evidence counted · 6.0s
        python:3 (sha256:0123456789ab), network none
        warning: 3.11-pg: It passed on a retry.
        rerun: gatehouse run unit-3.12-sqlite unit-3.13-sqlite
        shell: gatehouse shell unit-3.12-sqlite

failed · gates: 2 failed, 4 passed · tests: 6 passed, 2 failed · 9.0s
`, rows...)
}

func TestFailuresGiveTheirCauseAndMarkACut(t *testing.T) {
	unit := sample.Gate("unit", sample.NotLoaded("test_b"), sample.Failure("long", 3, "1\n2\n3\n4\n5\n6\n7"))
	unit.Attempts = 3
	draws(t, `
✗ make error in the log  src/a.c:2
    error: nope undeclared
✗ unit pytest::test_b  test_b.py:1
    ModuleNotFoundError: No module named 'nosuch'
✗ unit long  test_a.py:3
    1
    2
    3
    4
    5
    … and 2 more lines

! make  setup_failed (preamble)  The preamble exited 2.
        evidence none · 1.0s
        python:3 (sha256:0123456789ab), network none
        rerun: gatehouse run make
        shell: gatehouse shell --no-hooks make
✗ unit  failed (tests_failed)  Tests failed.
        evidence counted: 1 report, exit code 1, 3 attempts · 1.0s
        python:3 (sha256:0123456789ab), network none
        rerun: gatehouse run unit
        shell: gatehouse shell unit

`+"setup_failed · gates: 1 setup_failed, 1 failed · tests: 1 passed, 1 failed · "+
		"1 test file did not load · incomplete · 9.0s\n", sample.BrokenBuild("make"), unit)
}

func TestFailuresAreGroupedByGateAndCause(t *testing.T) {
	const refused = "ConnectionRefusedError: no database"
	var got strings.Builder
	terminal.New(&got).Problems(sample.Record(
		sample.Gate("unit", sample.Failure("a", 1, refused), sample.Failure("b", 2, "assert False"),
			sample.Failure("c", 3, "assert False"), sample.Failure("d", 1, refused),
			sample.Failure("e", 3, "assert False")),
		sample.Gate("system", sample.Failure("f", 5, refused), sample.Failure("g", 6, refused))))
	const want = `✗ unit a  test_a.py:1
    ConnectionRefusedError: no database
    the same in 1 more test: d
✗ unit b  test_a.py:2
    assert False
✗ unit c  test_a.py:3
    assert False
    the same in 1 more test: e
✗ system f  test_a.py:5
    ConnectionRefusedError: no database
✗ system g  test_a.py:6
    ConnectionRefusedError: no database

`
	if diff := cmp.Diff(want, got.String()); diff != "" {
		t.Error(diff)
	}
}

func TestFindingsAndReuse(t *testing.T) {
	lint := sample.Lint("lint")
	lint.Findings.Notes += 4 // more than the record lists
	draws(t, `
✗ lint F401  src/a.py:3
    os is unused
! lint W1  /lib/b.py:4
    it is old
· lint note  src/a.py
    it is long
… and 4 more findings

✗ lint  failed (findings)  It found an error.
        evidence findings: 1 error, 1 warning, 5 notes, 2 suppressed, exit code 0 · 1.0s
        python:3 (sha256:0123456789ab), network none
        rerun: gatehouse run lint
        shell: gatehouse shell lint
✓ unit  passed  It passed. (reused from commit b81d04c9a7e2, run on 2026-03-01 12:00 UTC)

`+"failed · gates: 1 failed, 1 passed (1 reused) · tests: 1 passed · "+
		"findings: 1 error, 1 warning, 5 notes, 2 suppressed · 9.0s\n", lint, sample.Reused(sample.Gate("unit")))
}

func TestAPatchIsShownWithTheLineThatAppliesIt(t *testing.T) {
	draws(t, `
✗ format modified  src/a.py:2
    @@ -1,3 +1,2 @@
     import os
    -x = [1,
    -  2]
    +x = [1, 2]
… and 2 more edits

✗ format  failed (modified)  It changed a file.
          evidence none, exit code 0 · 1.0s
          python:3 (sha256:0123456789ab), network none
          apply: git apply reports/patches/format.patch
          rerun: gatehouse run format

failed · gates: 1 failed · 9.0s
`, sample.Formatter("format"))
}

func TestAPassNamesWhatDidNotPass(t *testing.T) {
	draws(t, `
✗ next (optional) test_a::test_total  test_a.py:6
    it is empty

Flaky: passed after failing
  unit: test_a::test_queue

✓ unit  passed  It passed. (1.0s)
✗ next  failed (tests_failed), optional  Tests failed.
        evidence counted: 1 report, exit code 1 · 1.0s
        python:3 (sha256:0123456789ab), network none
        rerun: gatehouse run next
        shell: gatehouse shell next
- e2e   not_run (skipped)  It was left out.

passed · 1 optional gate failed · skipped: e2e · gates: 1 not_run, 1 failed, 1 passed · `+
		"tests: 3 passed, 1 failed, 1 flaky · 9.0s\n", sample.NotAllPassed()...)
}
