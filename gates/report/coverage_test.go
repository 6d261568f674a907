package report_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/gatehouse-ci/gatehouse/gates/report"
)

type byFile = map[string]report.Lines

func cobertura(classes string) string {
	return `<coverage lines-valid="99"><packages><package name="p"><classes>` + classes +
		`</classes></package></packages></coverage>`
}

func jacoco(lines string) string {
	return `<report name="r"><package name="p"><sourcefile name="A.java">` + lines + `</sourcefile></package></report>`
}

func clover(files string) string { return `<coverage><project>` + files + `</project></coverage>` }

var coverageSamples = []struct {
	name    string
	format  report.Format
	content string
	want    byFile
}{
	{
		"only DA counts",
		"lcov",
		"TN:\nSF:a.c\nFN:1,f\nFNDA:1,f\nBRDA:5,0,0,1\nDA:2,1,sum\nDA:4,0\nLF:9\nLH:9\nend_of_record\n",
		byFile{"a.c": "-1-0"},
	},
	{
		"records of one file",
		"lcov",
		"SF:a.c\nDA:1,1\nDA:2,0\nend_of_recordSF:a.c\nDA:1,0\nDA:3,0\nend_of_record",
		byFile{"a.c": "100"},
	},
	{
		"odd counts",
		"lcov",
		"SF:C:\\a b.c\nDA:0,1\nDA:1,99999999999999999999\nDA:2,1e+06\nDA:3,-1\nend_of_record\n",
		byFile{`C:\a b.c`: "110"},
	},
	{"a comment, and no lines", "lcov", "# made by lcov\nTN:t\nSF:a.h\nend_of_record\n", byFile{"a.h": ""}},
	{"no records", "lcov", "TN:\n", byFile{}},

	{
		"blocks",
		report.GoCover,
		"mode: set\nm/a.go:2.9,3.5 1 1\nm/a.go:3.5,5.2 2 0\nm/a.go:7.1,8.2 0 0\nm/b c.go:1.1,1.2 0 1\n",
		byFile{"m/a.go": "-1100", "m/b c.go": ""},
	},
	{
		"joined profiles",
		report.GoCover,
		"mode: atomic\nm/a.go:1.1,1.9 1 0\n\nmode: count\nm/a.go:1.1,1.9 1 4294967296\n",
		byFile{"m/a.go": "1"},
	},
	{"no blocks", report.GoCover, "mode: set\n", byFile{}},

	{
		"not the lines of methods",
		"cobertura",
		`<?xml version="1.0"?><!DOCTYPE coverage SYSTEM "c.dtd">` + cobertura(
			`<class filename="a.py">`+
				`<methods><method><lines><line number="1" hits="1"/></lines></method></methods>
		<lines><line number="2" hits="3" condition-coverage="50% (1/2)"><conditions/></line>`+
				`<line number="3" hits="0"/></lines></class>
		<class filename="a.py"><lines><line number="2" hits="0"/></lines></class>`+
				`<class filename="empty.py"><lines/></class>`),
		byFile{"a.py": "-10", "empty.py": ""},
	},
	{
		"the lines of methods, if there are no others",
		"cobertura",
		cobertura(`<class filename="a.c"><methods><method><lines><line number="2" hits="0"/></lines></method>` +
			`<method><lines><line number="3" hits="1"/></lines></method></methods><lines/></class>`),
		byFile{"a.c": "-01"},
	},
	{
		"two documents",
		"cobertura",
		cobertura(`<class filename="a"/>`) + "\n" + cobertura(`<class filename="b"/>`),
		byFile{"a": "", "b": ""},
	},

	{
		"instructions",
		report.JaCoCo,
		jacoco(`<line nr="1" mi="2" ci="1"/><line nr="2" mi="2" ci="0" cb="1"/>` +
			`<line nr="3" mi="0" ci="0"/><line nr="4"/>`),
		byFile{"p/A.java": "10"},
	},
	{"only a session", report.JaCoCo, `<report name="r"><sessioninfo id="s"/></report>`, byFile{}},
	{
		"only a document type",
		report.JaCoCo,
		`<!DOCTYPE report PUBLIC "-//JACOCO//DTD Report 1.1//EN" "report.dtd"><report name="r"/>`,
		byFile{},
	},
	{
		"groups and the default package",
		report.JaCoCo,
		`<report><sessioninfo id="s"/><group name="a"><group name="b"><package name="">
		<class name="A"/><sourcefile name="A.java"><line nr="2" ci="1"/></sourcefile>` +
			`</package></group></group></report>`,
		byFile{"A.java": "-1"},
	},

	{
		"statements and conditions",
		"clover",
		clover(`<package><file name="a.js" path="/w/a.js">` +
			`<line num="1" type="method" count="1"/>
		<line num="2" type="stmt" count="1"/><line num="3" type="cond" count="0" falsecount="2"/>` +
			`<line num="4" type="cond" truecount="0" falsecount="2"/>
		</file></package><file name="b.php"><line num="1" type="stmt" count="0"/></file>`),
		byFile{"/w/a.js": "-101", "b.php": "0"},
	},
	{
		"not the tests",
		"clover",
		`<coverage><project/><testproject>` +
			`<file name="t"><line num="1" type="stmt" count="1"/></file></testproject></coverage>`,
		byFile{},
	},
}

func TestCoverage(t *testing.T) {
	for _, s := range coverageSamples {
		t.Run(string(s.format)+"/"+s.name, func(t *testing.T) {
			for _, content := range []string{s.content, "\ufeff" + strings.ReplaceAll(s.content, "\n", "\r\n")} {
				f := read("any.log", content)
				checkInvariants(t, f)
				if f.Class != report.Coverage || f.Format != s.format || !f.Format.HoldsCoverage() || !f.NoEvidence {
					t.Fatalf("got %+v", f)
				}
				if diff := cmp.Diff(s.want, f.Coverage.ByFile); diff != "" {
					t.Errorf("(-want +got)\n%s", diff)
				}
			}
		})
	}
}

func TestCountersOfAFileWithNoLines(t *testing.T) {
	for content, want := range map[string]string{
		"SF:a\nLF:3\nLH:1\nend_of_record\nSF:b\nLF:0\nLH:0\nend_of_record\n": "a",
		"SF:a\nFNF:1\nFNH:0\nend_of_record\n":                                "a",
		"SF:a\nFNDA:0,f\nend_of_record\n":                                    "a",
		"SF:a\nFNF:1\nFNH:1\nend_of_record\n":                                "",
		"SF:a\nDA:1,0\nLF:1\nLH:0\nend_of_record\n":                          "",

		jacoco(`<counter type="INSTRUCTION" missed="4" covered="1"/>`):                                   "p/A.java",
		jacoco(`<counter type="INSTRUCTION" missed="0" covered="1"/>`):                                   "",
		`<report><package name="p"><class name="p/B$1"><counter missed="2"/></class></package></report>`: "p/B.java",

		clover(`<file name="a"><metrics statements="2" coveredstatements="1"/></file>`): "a",
		clover(`<file name="a"><metrics loc="9" statements="0"/></file>`):               "",

		cobertura(`<class filename="a" line-rate="0.5"/><class filename="b" line-rate="1"/>`): "a",
		cobertura(`<class filename="a" line-rate="NaN"/>`):                                    "",
	} {
		f := read("c", content)
		if got := strings.Join(slices.Sorted(maps.Keys(f.MissedCode)), " "); f.Class != report.Coverage || got != want {
			t.Errorf("%s is %s with missed code in %q, want %q", content, f.Class, got, want)
		}
	}
}

func TestJaCoCoGroupsAreKeptApart(t *testing.T) {
	group := func(name, counts string) string {
		return `<group name="` + name + `"><package name="p"><sourcefile name="A.java"><line nr="1" ` + counts +
			`/></sourcefile></package></group>`
	}
	f := read("c", `<report><group name="all">`+group("api", `ci="1"`)+group("cli", `mi="1"`)+`</group></report>`)
	want := map[string]byFile{"api": {"p/A.java": "1"}, "cli": {"p/A.java": "0"}}
	if diff := cmp.Diff(want, f.ByGroup); diff != "" {
		t.Errorf("(-want +got)\n%s", diff)
	}
}

func TestCoberturaSourcesAreNotMasked(t *testing.T) {
	content := `<coverage><sources><source> /work/src </source><source/></sources><packages/></coverage>`
	f := report.ReadMasked("c.xml", strings.NewReader(content), strings.NewReplacer("work", "***").Replace)
	if diff := cmp.Diff([]string{"/work/src", ""}, f.SourceRoots); diff != "" {
		t.Errorf("(-want +got)\n%s", diff)
	}
}

func TestBrokenCoverage(t *testing.T) {
	var manyFiles strings.Builder
	for i := range 500_001 {
		fmt.Fprintf(&manyFiles, "SF:%d\nend_of_record\n", i)
	}
	var repeats strings.Builder
	for i := range 501 {
		fmt.Fprintf(&repeats, "a.go:1.%d,1000000.1 1 1\n", i)
	}
	for _, c := range []struct{ content, problem string }{
		{"SF:a\nDA:1,1\n", "cut off"},
		{"SF:a\nDA:1,1\nSF:b\nend_of_record\n", "cut off"},
		{"SF:a\nend_of_record\nDA:1,1\n", "outside any record"},
		{"SF:a\nDA:1\nend_of_record\n", `count is ""`},
		{"SF:a\nDA:x,1\nend_of_record\n", `number is "x"`},
		{"SF:\nend_of_record\n", "no name"},
		{"mode: set\na.go:1.1,2.", "doesn't match expected format"},
		{cobertura(`<class filename="a"><lines><line number="1"/></lines></class>`), `count is ""`},
		{strings.TrimSuffix(cobertura(""), "</coverage>"), "cut off"},
		{cobertura("") + "<testsuite/>", "another format"},
		{cobertura("") + clover(""), "another format"},
		{jacoco(`<line ci="1"/>`), `number is ""`},
		{clover(`<file name="a"><line num="1" type="stmt" count="many"/></file>`), `count is "many"`},

		{"SF:a\nDA:9223372036854775807,1\nend_of_record\n", "limit of 50000000 lines"},
		{"SF:" + strings.Repeat("a", 5000) + "\nend_of_record\n", "limit of 4 KiB"},
		{"SF:a\nFN:" + strings.Repeat("a", 1<<20), "limit of 1 MiB"},
		{"<coverage><sources>" + strings.Repeat("<source/>", 1001), "limit of 1000 source folders"},
		{manyFiles.String(), "limit of 500000 source files"},
		{"mode: set\n" + repeats.String(), "repeats included"},
	} {
		f := read("c", c.content)
		checkInvariants(t, f)
		if f.Class != report.Malformed || !f.Format.HoldsCoverage() || f.Coverage != nil ||
			!strings.Contains(f.Problem, c.problem) {
			t.Errorf("%.80q is %s, %s (%s), want the problem %q", c.content, f.Class, f.Format, f.Problem, c.problem)
		}
	}
}

func TestLikeCoverage(t *testing.T) {
	for _, content := range []string{
		`<coverage version="1"><file path="a"><lineToCover lineNumber="1" covered="true"/></file></coverage>`,
		`<coverage><sources/></coverage>`,
		`<testsuite><testcase name="a"><system-out><![CDATA[<coverage><packages>]]></system-out>` +
			`</testcase></testsuite>`,
		"TN: 42\nTP: 7\n", "mode: settled\n",
	} {
		if f := read("c", content); f.Format.HoldsCoverage() {
			t.Errorf("%q is read as %s", content, f.Format)
		}
	}
}

func TestLargeGoProfileIsJoinedAcrossBatches(t *testing.T) {
	repeats := strings.Repeat("m/a.go:1.1,1.9 1 0\n", 30_000)
	content := "mode: set\nm/a.go:1.1,1.9 1 1\n" + repeats + "m/a.go:2.1,2.9 1 0\n"
	if got := read("c", content).Coverage.ByFile["m/a.go"]; got != "10" {
		t.Errorf("got %q", got)
	}
}

func TestJoinCoverage(t *testing.T) {
	if got := report.JoinCoverage(nil, nil); got != nil {
		t.Errorf("nothing joins to %+v", got)
	}
	a := &report.LineCoverage{
		ByFile:     byFile{"a": "10-", "empty": ""},
		Unmatched:  []string{"z", "y"},
		Extensions: []string{".c"},
	}
	b := &report.LineCoverage{
		ByFile:     byFile{"a": "0-010", "b": "-0"},
		Unmatched:  []string{"y"},
		Extensions: []string{".h", ".c"},
	}
	want := &report.LineCoverage{
		Files: 2, Lines: 6, Covered: 2, ByFile: byFile{"a": "10010", "b": "-0", "empty": ""},
		ByReport:  map[string][]report.Lines{"a": {"0-010", "10-"}},
		Unmatched: []string{"y", "z"}, Extensions: []string{".c", ".h"},
	}
	var stored *report.LineCoverage
	data, _ := json.Marshal(want)
	if err := json.Unmarshal(data, &stored); err != nil {
		t.Fatal(err)
	}
	for _, got := range []*report.LineCoverage{report.JoinCoverage(a, nil, b), report.JoinCoverage(b, a, b), stored} {
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("(-want +got)\n%s", diff)
		}
	}
	if a.ByFile["a"] != "10-" || a.Unmatched[0] != "z" {
		t.Errorf("an argument was changed: %+v", a)
	}
}

func TestCoverageCorpus(t *testing.T) {
	dir, rows := corpusBeside(t, "corpus-coverage")
	for _, row := range rows {
		f := read(row["path"], string(load(t, filepath.Join(dir, row["path"]))))
		if f.Class != report.Coverage {
			t.Errorf("%s is %s (%s)", row["path"], f.Class, f.Problem)
			continue
		}
		got := fmt.Sprintln(f.Format, f.Coverage.Files, f.Coverage.Lines, f.Coverage.Covered)
		if want := fmt.Sprintln(row["format"], row["files"], row["lines"], row["covered"]); got != want {
			t.Errorf("%s:\n got %swant %s", row["path"], got, want)
		}
	}
}

func fuzzCoverage(f *testing.F, format report.Format) {
	f.Helper()
	for _, s := range coverageSamples {
		if s.format == format {
			f.Add(s.content)
		}
	}
	f.Fuzz(func(t *testing.T, content string) {
		file := read("c", content)
		checkInvariants(t, file)
		c := file.Coverage
		if (c != nil) != (file.Class == report.Coverage) {
			t.Fatalf("a file of class %s has the coverage %+v", file.Class, c)
		}
		if c == nil {
			return
		}
		if twice := report.JoinCoverage(c, c); c.Covered > c.Lines || c.Files > c.Lines || !cmp.Equal(c, twice) {
			t.Errorf("%d of %d lines in %d files, and %d of %d when joined with itself",
				c.Covered, c.Lines, c.Files, twice.Covered, twice.Lines)
		}
	})
}

func FuzzLCOV(f *testing.F)      { fuzzCoverage(f, "lcov") }
func FuzzGoCover(f *testing.F)   { fuzzCoverage(f, report.GoCover) }
func FuzzCobertura(f *testing.F) { fuzzCoverage(f, "cobertura") }
func FuzzJaCoCo(f *testing.F)    { fuzzCoverage(f, report.JaCoCo) }
func FuzzClover(f *testing.F)    { fuzzCoverage(f, "clover") }
