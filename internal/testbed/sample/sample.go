// Package sample makes records for the tests of the view and the renderers.
package sample

import (
	"fmt"
	"strings"
	"time"

	"github.com/gatehouse-ci/gatehouse/gates"
	"github.com/gatehouse-ci/gatehouse/gates/report"
	"github.com/gatehouse-ci/gatehouse/internal/record"
)

// Commit is the commit of every record, and Noon the start of every gate.
var (
	Commit = "4f9c2d71be03a65d8c1e7f20b94a3d56e8c07a12"
	Noon   = time.Date(2026, 3, 2, 12, 0, 0, 0, time.UTC)
)

// Record returns the concluded record of a run of a manifest at the top of its repository.
func Record(rows ...gates.Result) *record.Record {
	rec := record.New()
	rec.Commit, rec.File, rec.Reports = Commit, "gatehouse.yaml", "tests/reports"
	for _, row := range rows {
		rec.Selected = append(rec.Selected, row.Name)
		rec.Add(row)
	}
	rec.Conclude()
	rec.Seconds = 9
	return rec
}

// Gate returns a gate that ran one passing test, and these, in a container.
func Gate(name string, cases ...report.Case) gates.Result {
	cases = append([]report.Case{{ID: "passes", State: report.Passed}}, cases...)
	row := gates.Result{
		Name: name, Kind: gates.KindGate, Cases: cases, Started: Noon, Seconds: 1,
		Image: "sha256:0123456789abcdef", ImageName: "python:3", Network: "none",
		Files: []gates.File{{Class: report.Whole}},
		Ruling: gates.Ruling{
			Verdict: gates.Passed, Message: "It passed.", Complete: true, RC: new(0),
			Evidence: gates.Counted, Counts: report.Count(cases),
		},
	}
	if row.Counts.Failed+row.Counts.Errored > 0 {
		row.Verdict, row.Reason, row.Message, row.RC = gates.Failed, gates.ReasonTestsFailed, "Tests failed.", new(1)
	}
	return row
}

// Failure returns a test that failed at a line of test_a.py.
func Failure(id string, line int, message string) report.Case {
	return report.Case{
		ID: id, State: report.AssertError,
		Issues: []report.Issue{{Kind: report.AssertError, Message: message, File: "test_a.py", Line: line}},
	}
}

// NotLoaded returns what pytest reports of a file that imports a missing module.
func NotLoaded(module string) report.Case {
	return report.Case{
		ID: "pytest::" + module, Kind: report.NotLoaded, State: report.ScriptError,
		Issues: []report.Issue{{
			Kind: report.ScriptError, Message: "collection failure", File: module + ".py", Line: 1,
			Detail: "    import nosuch\nE   ModuleNotFoundError: No module named 'nosuch'",
		}},
	}
}

// BrokenBuild returns a gate whose preamble ended in a compiler's error.
func BrokenBuild(name string) gates.Result {
	row := Gate(name)
	row.Cases, row.Files, row.LogTail = nil, nil, "make: *** [a.o] Error 1"
	row.Ruling = gates.Ruling{
		Verdict:  gates.SetupFailed,
		Reason:   gates.ReasonPreamble,
		Message:  "The preamble exited 2.",
		Evidence: gates.NoEvidence,
	}
	row.LogErrors = []report.Issue{{Message: "error: nope undeclared", Detail: "2 | nope;", File: "src/a.c", Line: 2}}
	return row
}

// Lint returns a gate that is red for an error in the repository. It also has a warning outside it, and a note.
func Lint(name string) gates.Result {
	row := Gate(name)
	row.Cases = nil
	row.Ruling = gates.Ruling{
		Verdict:  gates.Failed,
		Reason:   gates.ReasonFindings,
		Message:  "It found an error.",
		Complete: true,
		RC:       new(0),
		Evidence: gates.Linted,
	}
	row.Findings = &gates.Findings{Errors: 1, Warnings: 1, Notes: 1, Suppressed: 2, Items: []report.Finding{
		{Level: report.LevelError, Rule: "F401", Message: "os is unused", File: "src/a.py", Line: 3, Placed: true},
		{Level: report.LevelWarning, Rule: "W1", Message: "it is old", File: "/lib/b.py", Line: 4},
		{Level: report.LevelNote, Message: "it is long", File: "src/a.py", Placed: true},
	}}
	return row
}

// Formatter returns a gate that changed two lines of a file in its copy.
func Formatter(name string) gates.Result {
	row := Gate(name)
	row.Cases, row.Files, row.Patch = nil, nil, "patches/"+name+".patch"
	row.Ruling = gates.Ruling{
		Verdict: gates.Failed, Reason: gates.ReasonModified, Message: "It changed a file.", Complete: true,
		RC: new(0), Evidence: gates.NoEvidence,
	}
	row.Modified = &gates.Modified{Count: 1, Files: []string{"src/a.py"}, MoreHunks: 2, Hunks: []gates.Hunk{
		{File: "src/a.py", From: 2, To: 3, Diff: "@@ -1,3 +1,2 @@\n import os\n-x = [1,\n-  2]\n+x = [1, 2]"},
	}}
	return row
}

// NotAllPassed returns a green run: a flaky gate, an optional one that failed, and one that was skipped.
func NotAllPassed() []gates.Result {
	next := Gate("next", Failure("test_a::test_total", 6, "it is empty"))
	next.Optional = true
	return []gates.Result{
		Gate("unit", report.Case{ID: "test_a::test_queue", State: report.Passed, Flaky: true}), next,
		{Name: "e2e", Kind: gates.KindGate, Ruling: gates.Ruling{
			Verdict: gates.NotRun, Reason: gates.ReasonSkipped, Message: "It was left out.", Evidence: gates.NoEvidence,
		}},
	}
}

// Reused makes a row the result of a run at another commit, the day before.
func Reused(row gates.Result) gates.Result {
	row.Reused = &gates.Reuse{Commit: "b81d04c9a7e2f3561c0d9e84a2b7f61350cd9e47", Started: Noon.AddDate(0, 0, -1)}
	return row
}

// Cell makes a row a cell of the matrix that it is named for. Each value is written key=value.
func Cell(row gates.Result, values ...string) gates.Result {
	row.MatrixGate, row.Matrix = row.Name, map[string]string{}
	for _, pair := range values {
		key, value, _ := strings.Cut(pair, "=")
		row.Name, row.MatrixKeys, row.Matrix[key] = row.Name+"-"+value, append(row.MatrixKeys, key), value
	}
	return row
}

// Matrix returns six cells of the gate unit. The last two on sqlite have the same failure.
func Matrix() (rows []gates.Result) {
	for i, python := range []string{"3.11", "3.12", "3.13"} {
		rows = append(rows, Cell(Gate("unit"), "python="+python, "db=pg"))
		var red []report.Case
		if i > 0 {
			red = append(red, Failure("test_a::test_total", 6, fmt.Sprintf("<Cart at 0x7f00aa0%d> is empty", i)))
			red[0].Selector = "test_a.py::test_total"
		}
		rows = append(rows, Cell(Gate("unit", red...), "python="+python, "db=sqlite"))
	}
	return rows
}
