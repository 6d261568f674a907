package change

import (
	"io/fs"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"

	"github.com/gatehouse-ci/gatehouse/gates"
	"github.com/gatehouse-ci/gatehouse/gates/report"
	"github.com/gatehouse-ci/gatehouse/internal/record"
)

func checkOn(files map[string]string) coverageCheck {
	tree := fstest.MapFS{"app/src/link.py": {Mode: fs.ModeSymlink, Data: []byte("a.py")}}
	for name, text := range files {
		tree[name] = &fstest.MapFile{Data: []byte(text)}
	}
	return coverageCheck{
		scope: Scope{Dir: "app", Code: []string{"src"}, Tests: []string{"src/tests"}},
		tree:  tree, mask: strings.NewReplacer("hunter2", "***").Replace,
	}
}

func edited(path string, lines ...Range) File { return File{Path: path, Old: path, Lines: lines} }

func TestCoverageVerdicts(t *testing.T) {
	measured := &report.LineCoverage{
		ByFile: map[string]report.Lines{
			"app/src/a.py": "1111111-00-0", "app/src/listed.py": "", "app/src/tests/t.py": "0", "other/b.py": "0",
			"app/src/long.py": report.Lines(strings.Repeat("1", 8999) + strings.Repeat("0", 1001)),
		},
		Extensions: []string{".go", ".py"}, Unmatched: []string{`C:\x\twin.py`},
	}
	all, first := edited("app/src/a.py", Range{1, 20}), Range{1, 1}
	for _, tc := range []struct {
		name     string
		min      *float64
		allow    int
		changed  []File
		measured *report.LineCoverage
		failed   bool
		message  string
		warning  string
	}{
		{name: "at the minimum", min: new(70.0), changed: []File{all},
			message: "Tests ran 7 of 10 changed lines (70%)."},
		{name: "below it", min: new(70.5), allow: 2, changed: []File{all}, failed: true,
			message: "Tests ran 7 of 10 changed lines (70%), and min_coverage is 70.5; " +
				"add tests that run app/src/a.py:9-12."},
		{name: "a span holds no unchanged line", min: new(1.0),
			changed: []File{edited("app/src/a.py", Range{9, 10}, Range{12, 12})},
			failed:  true,
			message: "Tests ran 0 of 3 changed lines (0%), and min_coverage is 1; " +
				"add tests that run app/src/a.py:9-10, app/src/a.py:12."},
		{name: "nor one that ran", min: new(99.0), changed: []File{all},
			measured: &report.LineCoverage{ByFile: map[string]report.Lines{"app/src/a.py": "0-1-0"}},
			failed:   true,
			message: "Tests ran 1 of 3 changed lines (33.3%), and min_coverage is 99; " +
				"add tests that run app/src/a.py:1, app/src/a.py:5."},
		{name: "a few missed lines are allowed", min: new(100.0), allow: 3, changed: []File{all},
			message: "Tests ran 7 of 10 changed lines (70%), which passes since allow_missed is 3."},
		{name: "never rounded up", min: new(90.0),
			changed: []File{edited("app/src/long.py", Range{1, 10000})}, failed: true,
			message: "Tests ran 8999 of 10000 changed lines (89.9%), and min_coverage is 90; " +
				"add tests that run app/src/long.py:9000-10000."},
		{name: "no minimum", changed: []File{edited("app/src/a.py", Range{9, 9})},
			message: "Tests ran 0 of 1 changed line (0%)."},
		{name: "nothing to measure", min: new(100.0), message: "No measurable lines changed.", changed: []File{
			edited("app/src/a.py", Range{8, 8}), edited("app/src/listed.py", first),
			edited("app/src/tests/t.py", first), edited("other/b.py", first),
			edited("app/src/notes.md", first), edited("app/src/new.py"), {Path: "app/src/gone.py", Deleted: true},
			edited("app/src/blank.py", first), edited("app/src/link.py", first), edited("app/src/a_test.go", first),
		}},
		{name: "unmeasured", min: new(0.0), allow: 9, failed: true,
			changed: []File{
				edited("app/src/a.py", first), edited("app/src/new.py", first), edited("app/src/closure.go", first),
			},
			message: `Tests ran 1 of 1 changed line (100%). ` +
				`No coverage report lists app/src/new.py, app/src/closure.go; ` +
				`measure what changed, or leave it out with "!src/new.py", "!src/closure.go" in change.code.`},
		{name: "unmeasured, with no minimum", changed: []File{edited("app/src/twin.py", first)},
			message: "The coverage of the change is unknown.",
			warning: `No coverage report lists app/src/twin.py; ` +
				`measure what changed, or leave it out with "!src/twin.py" in change.code. ` +
				`A report has the path C:\x\twin.py, which fits no file of the repository, or several.`},
		{name: "no path matches", min: new(1.0),
			measured: &report.LineCoverage{Unmatched: []string{"/x/a.js"}}, failed: true,
			message: "The coverage of the change is unknown. " +
				"No path in the coverage reports leads to a file of the repository (/x/a.js); " +
				"have the tool write paths from the root."},
		{name: "empty reports", min: new(1.0), measured: &report.LineCoverage{}, changed: []File{all}, failed: true,
			message: "The coverage of the change is unknown. " +
				"The coverage reports list no line; check which files the tool is told to measure."},
	} {
		t.Run(tc.name, func(t *testing.T) {
			check := checkOn(map[string]string{
				"app/src/new.py": "x = 1\n", "app/src/blank.py": "\ufeff\r\n", "app/src/notes.md": "text\n",
				"app/src/closure.go": "package p\n\nvar f = func() { println() }\n",
				"app/src/a_test.go":  "package p\n\nfunc f() { f() }\n",
			})
			check.min, check.allowMissed = tc.min, tc.allow
			if tc.measured == nil {
				tc.measured = measured
			}
			changed, _ := check.measure(tc.changed, tc.measured)
			got := check.judge(changed, tc.measured)
			failed, warning := got.Verdict == gates.Failed, strings.Join(got.Warnings, "|")
			if failed != tc.failed || got.Message != tc.message || warning != tc.warning {
				t.Errorf("%s\n%s\n%q", got.Verdict, got.Message, got.Warnings)
			}
		})
	}
}

func TestChangedCoverage(t *testing.T) {
	check := checkOn(map[string]string{
		"app/src/a.py": "one\r\n",
		"app/src/b.py": numbered("b", 10) + strings.Repeat("x", 235) + "hunter2 and more\n\thun\x1b[0mter2\r\n",
	})
	measured := &report.LineCoverage{ByFile: map[string]report.Lines{
		"app/src/a.py":      "1",
		"app/src/b.py":      "00-0000000-1",
		"app/src/unread.py": "1",
	}}
	changed := []File{
		edited("app/src/a.py", Range{1, 1}),
		edited("app/src/b.py", Range{2, 5}, Range{11, 12}),
		edited("app/src/unread.py", Range{1, 1}),
	}
	want := record.ChangedCoverage{
		Lines: 6, Covered: 3, Unmeasured: []string{},
		Missed: []record.LineRange{{File: "app/src/b.py", From: 2, To: 2}, {File: "app/src/b.py", From: 4, To: 5}},
		Sources: []record.Source{
			{
				File: "app/src/b.py", Lines: 4, Covered: 1,
				Spans: []record.LineRange{{File: "app/src/b.py", From: 2, To: 5}},
				Excerpts: []record.Excerpt{
					{From: 1, States: " 0-00  ", Text: strings.Split(strings.TrimSpace(numbered("b", 7)), "\n")},
					{From: 9, States: "  -1", Text: []string{
						"b line 9", "b line 10", strings.Repeat("x", 235) + "*** …", "\t***",
					}},
				},
			},
			{
				File: "app/src/a.py", Lines: 1, Covered: 1,
				Excerpts: []record.Excerpt{{From: 1, States: "1", Text: []string{"one"}}},
			},
			{File: "app/src/unread.py", Lines: 1, Covered: 1, Cut: true},
		},
	}
	got, _ := check.measure(changed, measured)
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got)\n%s", diff)
	}
}

func TestLargeChangeShowsItsMissedLinesFirst(t *testing.T) {
	const size = 2000
	texts, measured := map[string]string{}, &report.LineCoverage{ByFile: map[string]report.Lines{}}
	var changed []File
	for _, letter := range "abcdefz" {
		name := "app/src/" + string(letter)
		texts[name], measured.ByFile[name] = numbered("x", size), report.Lines(strings.Repeat("1", size))
		changed = append(changed, edited(name, Range{1, size}))
	}
	measured.ByFile["app/src/z"] = report.Lines(strings.Repeat("1", size-1) + "0")
	got, _ := checkOn(texts).measure(changed, measured)
	sources, shown := got.Sources, 0
	for _, s := range sources {
		for _, e := range s.Excerpts {
			shown += len(e.Text)
		}
		if !s.Cut {
			t.Errorf("%s is not marked as cut", s.File)
		}
	}
	if e := sources[0].Excerpts[0]; len(sources) != 7 || shown != mostLines || e.From != size-2 || e.States != "110" {
		t.Errorf("%d lines of %d files are shown, the first from line %d", shown, len(sources), e.From)
	}
}
