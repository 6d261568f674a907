package change

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gatehouse-ci/gatehouse/gates"
	"github.com/gatehouse-ci/gatehouse/gates/report"
	"github.com/gatehouse-ci/gatehouse/internal/git"
	"github.com/gatehouse-ci/gatehouse/internal/manifest"
	"github.com/gatehouse-ci/gatehouse/internal/record"
)

const guarded = `suites:
  gates:
    - {name: lint, impl: lint, findings_from: lint.sarif}
    - {name: style, impl: style, results_from: style.sarif}
    - name: unit
      matrix: {v: [1, 2]}
      command: {image: "python:3.${{ matrix.v }}", network: none, run: pytest}
      results_from: out
      coverage_from: lcov.info
      min_tests: 2
      retries: 1
    - {name: system, impl: system, results_from: system.xml, min_tests: 2}
releases: {page: NEWS.md}
change: {code: [src], tests: [tests], min_coverage: 90, allow_missed: 1, guard: true}
selftests: [{id: broken, product: {remove: src}, expect: [{step: "*", verdict: failed}]}]
`

const guardedTests = "style = ; unit-1 = A::a, A::b; unit-2 = A::a, A::b; system = S::a, S::b"

func loadText(t testing.TB, text string) *manifest.Manifest {
	t.Helper()
	file := filepath.Join(t.TempDir(), "gatehouse.yaml")
	if err := os.WriteFile(file, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
	m, err := manifest.Load(file, manifest.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return m
}

// rowsOf gives the results of gates that pass, written as for suites.
func rowsOf(text string) (rows []gates.Result) {
	for _, tests := range suites(text) {
		row := gates.Result{
			Name:   tests.Gate,
			Ruling: gates.Ruling{Verdict: gates.Passed, Complete: tests.Unknown == ""},
		}
		for _, id := range tests.Ran {
			row.Cases = append(row.Cases, report.Case{ID: id, State: report.Passed})
		}
		for _, id := range tests.Skipped {
			row.Cases = append(row.Cases, report.Case{ID: id, State: report.Skipped})
		}
		row.Counts = report.Count(row.Cases)
		rows = append(rows, row)
	}
	return rows
}

func guardedFacts(t *testing.T, text, tests string, changed ...File) Facts {
	t.Helper()
	files := []string{"src/a.py", "src/b.py", "tests/test_a.py"}
	for _, f := range changed {
		files = append(filter(files, func(name string) bool { return name != f.Old }), f.Path)
	}
	return Facts{
		Change: &Change{Dir: ".", Files: changed}, Manifest: loadText(t, text), Rows: rowsOf(tests),
		Guard: &Guard{Manifest: loadText(t, guarded), Dir: ".", Tests: suites(guardedTests), Files: files},
	}
}

func TestGuardOfTheManifest(t *testing.T) {
	renamedSystem := strings.Replace(guardedTests, "system", "system-web", 1)
	for _, tc := range []struct {
		edit, tests, want string
		changed           []File
	}{
		{edit: "name: lint > name: ruff"},
		{
			edit: "name: lint, impl: lint > name: ruff, impl: ruff",
			want: "The gate lint was removed, and no new gate has its tests or its command.",
		},
		{edit: "name: system, impl: system > name: system-web, impl: web", tests: renamedSystem},
		{
			edit: "system, impl: system, results_from: system.xml, min_tests: 2 > " +
				"system-web, impl: web, results_from: web.xml",
			tests: renamedSystem,
			want:  "min_tests of system-web was lowered from 2 to 0.",
		},
		{
			edit: "system, impl: system, results_from: system.xml, min_tests: 2} > " +
				"a, impl: a, results_from: a, min_tests: 1}\n" +
				"    - {name: b, impl: b, results_from: b, min_tests: 1}",
			tests: "style = ; unit-1 = A::a, A::b; unit-2 = A::a, A::b; a = S::a; b = S::b",
		},
		{edit: "[1, 2] > [2, 3]", tests: strings.Replace(guardedTests, "unit-1", "unit-3", 1)},
		{edit: "[1, 2] > [2]", want: "The gate unit-1 was removed, and no new gate has its tests or its command."},
		{
			edit: "impl: system, results_from: system.xml, min_tests: 2 > impl: system",
			want: "results_from was removed from system, so its tests are no longer counted. " +
				"min_tests of system was lowered from 2 to 0. " +
				"S::a ran on the base, and has vanished. S::b ran on the base, and has vanished.",
		},
		{edit: "results_from: style > findings_from: style"},
		{edit: ", findings_from: lint.sarif > ", want: "findings_from was removed from lint."},
		{edit: "system.xml, min_tests: 2 > system.xml, min_tests: 3"},
		{edit: "lint.sarif > lint.sarif, fail_on: warning"},
		{edit: "lint.sarif > lint.sarif, fail_on: error"},
		{edit: "lint.sarif > lint.sarif, fail_on: changed", want: "fail_on of lint was changed from error to changed."},
		{edit: "style.sarif > style.sarif, fail_on: never", want: "fail_on of style was changed from error to never."},
		{edit: "system.xml > system.xml, findings_from: new.sarif, fail_on: changed"},
		{edit: "retries: 1 > retries: 0"},
		{
			edit: "system.xml > system.xml, retries: 1, reruns: true",
			want: "retries of system was raised from 0 to 1. reruns was turned on for system.",
		},
		{
			edit: "network: none > network: bridge",
			want: "The network of unit-1 was opened from none to bridge. " +
				"The network of unit-2 was opened from none to bridge.",
		},
		{edit: "impl: lint > command: {image: 'ruff:1', network: bridge, run: lint}"},
		{
			edit: "releases: {page: NEWS.md} > ",
			want: "releases was removed, so the release notes are no longer checked.",
		},
		{edit: "id: broken > id: no-source"},
		{edit: "selftests: > x-selftests:", want: "The self-test broken was removed."},
		{edit: "min_coverage: 90 > min_coverage: 95"},
		{
			edit: "90, allow_missed: 1 > 89.5, allow_missed: 2",
			want: "min_coverage was lowered from 90 to 89.5. allow_missed was raised from 1 to 2.",
		},
		{edit: "guard: true > guard: false", want: "The guard was turned off."},
		{edit: "change: > x-change:", want: "The guard was turned off. min_coverage was removed; it was 90."},
		{edit: "[src] > [src, '!src/b.py']", want: "code no longer holds src/b.py."},
		{edit: "[tests] > [tests, src/b.py]", want: "code no longer holds src/b.py."},
		{
			edit: "[src] > [src, '!src/new.py']", changed: []File{{Path: "src/new.py"}},
			want: "code no longer holds src/new.py.",
		},
		{edit: "[tests] > [tests, src/new_test.py]", changed: []File{{Path: "src/new_test.py"}}},
		{
			edit: "[1, 2] > [1, 2]", tests: strings.Replace(guardedTests, "unit-1 = A::a, A::b", "unit-1 = A::a", 1),
			want: "A::b ran in this cell on the base, and now runs only in others.",
		},
		{edit: "[src] > [src]", changed: []File{{Path: "docs/b.py", Old: "src/b.py"}}},
		{
			edit:    "[src] > [lib]",
			changed: []File{{Path: "lib/a.py", Old: "src/a.py"}, {Path: "lib/b.py", Old: "src/b.py"}},
		},
		{
			edit:    "[src] > [src]",
			changed: []File{{Path: "lib/a.py", Old: "src/a.py"}, {Path: "lib/b.py", Old: "src/b.py"}},
			want:    "code no longer holds lib/a.py, lib/b.py.",
		},
	} {
		t.Run(tc.edit, func(t *testing.T) {
			from, to, _ := strings.Cut(tc.edit, " > ")
			if !strings.Contains(guarded, from) {
				t.Fatalf("the manifest has no %q", from)
			}
			rec := new(record.Change)
			edited := strings.Replace(guarded, from, to, 1)
			o := guard(guardedFacts(t, edited, cmp.Or(tc.tests, guardedTests), tc.changed...), rec)
			var messages []string
			for _, w := range rec.Weakened {
				messages = append(messages, w.Message)
			}
			if got := strings.Join(messages, " "); got != tc.want || (o.Verdict == gates.Passed) != (tc.want == "") {
				t.Errorf("it is %s with %q, want %q", o.Verdict, got, tc.want)
			}
		})
	}
}

func TestGuardVerdict(t *testing.T) {
	fewer := strings.ReplaceAll(guardedTests, "A::b", "~A::b")
	said := func(text string) func(*Facts) {
		return func(f *Facts) { f.Messages = []git.Message{{Commit: "c", Text: text}} }
	}
	for _, tc := range []struct {
		name, tests      string
		edit             func(*Facts)
		verdict          gates.Verdict
		message, warning string
	}{
		{"no reason", fewer, said("Mention Weakens-Gates: in passing"), gates.Failed, "checks: 1 test skipped.", ""},
		{
			"a reason on the next line", fewer, said("Subject\n\nWeakens-Gates:\nSigned-off-by: x\n"),
			gates.Failed, "Weakens-Gates: <reason>", "",
		},
		{
			"a reason", fewer, said("Subject\r\n\r\n  weakens-gates: it is gone\r\n"),
			gates.Passed, "gives the reason", "",
		},
		{
			"a shallow clone", fewer, func(f *Facts) { f.Messages = []git.Message{{First: true}} },
			gates.Failed, "fetch-depth", "",
		},
		{"after review", fewer, func(f *Facts) { f.AfterReview = true }, gates.Passed, "1 test skipped", "squash"},
		{
			"an unfinished gate", strings.Replace(fewer, "system", "system?", 1), said("Weakens-Gates: yes"),
			gates.NotRun, "tests of system", "",
		},
		{
			"no counts on the base", guardedTests, func(f *Facts) { f.Guard.Tests = suites("system? = ") },
			gates.Passed, "no test of the base was compared", "system was killed",
		},
		{
			"no manifest on the base", fewer, func(f *Facts) { f.Guard.Manifest, f.Guard.Tests = nil, nil },
			gates.Passed, "has no manifest", "",
		},
	} {
		t.Run(tc.name, func(t *testing.T) {
			f := guardedFacts(t, guarded, tc.tests)
			tc.edit(&f)
			rec := new(record.Change)
			o := guard(f, rec)
			warnings := strings.Join(o.Warnings, " ")
			for _, item := range rec.Review {
				warnings += item.Message
			}
			if o.Verdict != tc.verdict || !strings.Contains(o.Message, tc.message) ||
				!strings.Contains(warnings, tc.warning) || tc.warning == "" && warnings != "" {
				t.Errorf("got %+v", o)
			}
		})
	}
}
