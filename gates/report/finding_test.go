package report_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"

	"github.com/gatehouse-ci/gatehouse/gates/report"
)

// corpusBeside reads the rows of a corpus that lies beside the one that GATEHOUSE_CORPUS names.
func corpusBeside(t *testing.T, name string) (dir string, rows []corpusRow) {
	t.Helper()
	dir = filepath.Join(os.Getenv("GATEHOUSE_CORPUS"), "..", name)
	if _, err := os.Stat(dir); err != nil || os.Getenv("GATEHOUSE_CORPUS") == "" {
		t.Skipf("there is no folder %s beside the one that GATEHOUSE_CORPUS names", name)
	}
	t.Setenv("GATEHOUSE_CORPUS", dir)
	return corpus(t)
}

func TestFindingsCorpus(t *testing.T) {
	dir, rows := corpusBeside(t, "corpus-findings")
	for _, row := range rows {
		f := read(row["path"], string(load(t, filepath.Join(dir, row["path"]))))
		n := map[report.Level]int{}
		for _, finding := range f.Findings {
			n[finding.Level]++
		}
		got := fmt.Sprintln(f.Class, f.Format,
			n[report.LevelError], n[report.LevelWarning], n[report.LevelNote], f.Suppressed, f.ToolFailure != "")
		want := fmt.Sprintln("findings", row["format"],
			row["errors"], row["warnings"], row["notes"], row["suppressed"], row["run_error"])
		if got != want {
			t.Errorf("%s (%s):\n got %swant %s", row["path"], f.Problem, got, want)
		}
	}
}

func findingsOutline(f report.File) (lines []string) {
	for _, x := range f.Findings {
		lines = append(lines, fmt.Sprintf("%s %s %s:%d %s", x.Level, x.Rule, x.File, x.Line, x.Message))
	}
	if f.Suppressed > 0 {
		lines = append(lines, fmt.Sprint("suppressed ", f.Suppressed))
	}
	if f.ToolFailure != "" {
		lines = append(lines, "failed: "+f.ToolFailure)
	}
	return lines
}

func sarif(runs string) string { return `{"version":"2.1.0","runs":[` + runs + `]}` }

func sarifAt(artifact string) string {
	return `{"ruleId":"r","message":{"text":"m"},` +
		`"locations":[{"physicalLocation":{"artifactLocation":` + artifact + `,"region":{"startLine":7}}}]}`
}

var sarifSamples = []sample{
	{"clean", sarif(`{"tool":{"driver":{"rules":null}},"results":[]}`), nil},
	{"the version comes last", `{"runs":[{"results":[{"level":"error"}]}],"version":"2.1.0"}`, []string{"error  :0 "}},
	{
		"results that do not count",
		sarif(`{"results":[{"kind":"pass","level":"error"},{"level":"none"},{"baselineState":"absent"},
		{"kind":"fail","baselineState":"unchanged","ruleId":"kept"}]}`),
		[]string{"warning kept :0 "},
	},
	{
		"levels from rules that come later",
		sarif(`{"results":[{"ruleId":"a"},{"ruleId":"a","ruleIndex":1},{"rule":{"index":0}},
		{"ruleId":"a","ruleIndex":-1,"level":"note"},{"ruleId":"a/sub"},{"ruleId":"off"},{"ruleId":"b","ruleIndex":9}],
		"tool":{"driver":{"rules":[{"id":"a","defaultConfiguration":{"level":"error"}},` +
			`{"id":"b","defaultConfiguration":{"level":"note"}},
		{"id":"off","defaultConfiguration":{"level":"none"}}]}}}`),
		[]string{"error a :0 ", "note a :0 ", "error a :0 ", "note a :0 ", "error a/sub :0 ", "note b :0 "},
	},
	{
		"rules of an extension",
		sarif(`{"tool":{"driver":{"rules":[{"id":"a"}]},` +
			`"extensions":[{"name":"pack","rules":[{"id":"a","defaultConfiguration":{"level":"error"}}]}]},
		"results":[{"rule":{"index":0,"toolComponent":{"index":0}}},` +
			`{"rule":{"id":"a","toolComponent":{"name":"pack"}}},{"ruleId":"a"}]}`),
		[]string{"error a :0 ", "error a :0 ", "warning a :0 "},
	},
	{"overrides", sarif(`{"tool":{"driver":{"rules":[{"id":"a","defaultConfiguration":{"level":"note"}}]}},
		"invocations":[{"ruleConfigurationOverrides":[{"descriptor":{"index":0},"configuration":{"level":"error"}},` +
		`{"descriptor":{"id":"x"},"configuration":{"level":"error"}}]},{}],
		"results":[{"ruleId":"a"},{"ruleId":"a","provenance":{"invocationIndex":1}},{"ruleId":"x"},{"ruleId":"y"}]}`),
		[]string{"error a :0 ", "note a :0 ", "error x :0 ", "warning y :0 "}},
	{
		"suppressions",
		sarif(`{"results":[{"suppressions":[{"kind":"inSource"}]},{"suppressions":[{"status":"accepted"}]},` +
			`{"ruleId":"empty","suppressions":[]},
		{"ruleId":"contested","suppressions":[{"status":"accepted"},{"status":"rejected"}]},` +
			`{"ruleId":"open","suppressions":[{"status":"underReview"}]}]}`),
		[]string{"warning empty :0 ", "warning contested :0 ", "warning open :0 ", "suppressed 2"},
	},
	{
		"messages with arguments",
		sarif(`{"tool":{"driver":{"rules":[{"id":"a",` +
			`"messageStrings":{"x":{"text":"{1} hides {0} in {{}} {2}"}}}]}},
		"results":[{"ruleId":"a","message":{"id":"x","arguments":["i","j"]}},{"message":{"text":"map{0}"}}]}`),
		[]string{"warning a :0 j hides i in {} {2}", "warning  :0 map{0}"},
	},
	{"paths", sarif(`{"results":[` + strings.Join([]string{
		sarifAt(`{"uri":"file:///work/a%20b.go"}`), sarifAt(`{"uri":"file:/work/a.go"}`),
		sarifAt(`{"uri":"file:///C:/p/a.cs"}`), sarifAt(`{"uri":"100%.go"}`),
		sarifAt(`{"uri":"a.go","uriBaseId":"%SRCROOT%"}`), sarifAt(`{"uri":"a.go","uriBaseId":"SRC"}`),
		sarifAt(`{"uri":"/abs.go","uriBaseId":"SRC"}`),
		sarifAt(`{"index":0}`), sarifAt(`{"uri":"own.go","index":0}`), sarifAt(`{"uri":"a.go","uriBaseId":"RING"}`),
	}, ",") + `],"artifacts":[{"location":{"uri":"listed.go","uriBaseId":"TOP"}}],
		"originalUriBaseIds":{"SRC":{"uri":"src/","uriBaseId":"TOP"},"TOP":{"uri":"file:///work"},` +
		`"RING":{"uriBaseId":"RING"}}}`),
		[]string{
			"warning r /work/a b.go:7 m", "warning r /work/a.go:7 m",
			"warning r C:/p/a.cs:7 m", "warning r 100%.go:7 m",
			"warning r a.go:7 m", "warning r /work/src/a.go:7 m",
			"warning r /abs.go:7 m",
			"warning r /work/listed.go:7 m", "warning r own.go:7 m", "warning r a.go:7 m",
		}},
	{"an unsuccessful run", sarif(`{"results":[]},{"invocations":[{"executionSuccessful":false}],"results":[]}`),
		[]string{"failed: the tool says that its run was not successful"}},
	{
		"an error of the tool",
		sarif(`{"results":[],"invocations":[{"executionSuccessful":true,` +
			`"toolExecutionNotifications":[{"level":"warning"},` +
			strings.Replace(sarifAt(`{"uri":"a.js"}`), "{", `{"level":"error",`, 1) + `]}]}`),
		[]string{"failed: a.js:7: m"},
	},
	{
		"null results",
		sarif(`{"results":null}`),
		[]string{"failed: the tool wrote no list of results, which means that it did not finish"},
	},
	{"null runs", `{"version":"2.1.0","runs":null}`, []string{"failed: the tool wrote no list of runs"}},
}

var checkstyleSamples = []sample{
	{"clean", `<checkstyle version="5.0"/>`, nil},
	{
		"severities",
		`<?xml version="1.0"?><!DOCTYPE checkstyle SYSTEM "c.dtd"><checkstyle><file name="a.go">
		<error line="3" severity="ERROR" source="vet" message="a &lt; b"/>` +
			`<error severity="info"/><error line="x" severity="odd"/><error severity="ignore"/>
		</file><file name="b.go"/></checkstyle>`,
		[]string{"error vet a.go:3 a < b", "note  a.go:0 ", "warning  a.go:0 "},
	},
	{
		"joined",
		"\ufeff<checkstyle/>\r\n" + `<checkstyle><file name="a"><error severity="error"/></file></checkstyle>`,
		[]string{"error  a:0 "},
	},
}

func TestFindings(t *testing.T) {
	byFormat := map[report.Format][]sample{"sarif": sarifSamples, "checkstyle": checkstyleSamples}
	for format, samples := range byFormat {
		for _, s := range samples {
			t.Run(string(format)+"/"+s.name, func(t *testing.T) {
				f := read("lint-result.json", s.content)
				if f.Class != report.Findings || f.Format != format || !f.Format.HoldsFindings() {
					t.Fatalf("got %s, %s (%s)", f.Class, f.Format, f.Problem)
				}
				if diff := cmp.Diff(s.want, findingsOutline(f)); diff != "" {
					t.Errorf("(-want +got)\n%s", diff)
				}
			})
		}
	}
	if report.Format("junit").HoldsFindings() || report.NoFormat.HoldsFindings() {
		t.Error("a format without findings claims to hold them")
	}
}

func TestBrokenFindings(t *testing.T) {
	for content, want := range map[string]string{
		`{"version":"2.1.0","ru`:                       "malformed sarif",
		`{"$schema":"sarif-2.1.0.json","runs":[{"too`:  "malformed sarif",
		`{"runs":[{"results":[{`:                       "malformed sarif",
		sarif(`{"results":[]}`) + "\n0 issues.":        "malformed sarif",
		sarif("") + sarif(`{"results":[{}]}`):          "malformed sarif",
		`<checkstyle><file name="a">`:                  "malformed checkstyle",
		`<checkstyle/><testsuite/>`:                    "malformed checkstyle",
		`{"version":"2.1.0","name":"shop"}`:            "other none",
		`{"version":"7.2.0","runs":[{"results":[]}]}`:  "other none",
		`{"version":"2.0.0","runs":[{"results":[]}]}`:  "malformed sarif",
		`{"$schema":"sarif-3.json","version":"3.0.0"}`: "malformed sarif",
		`{"runs":[{"tool":{"driver":{}}}]}`:            "malformed sarif",
		`<module><checkstyle/></module>`:               "other none",
	} {
		if f := read("lint", content); fmt.Sprint(f.Class, " ", f.Format) != want || len(f.Findings) > 0 {
			t.Errorf("%s is %+v, want %s", content, f, want)
		}
	}
}

func TestFindingsAreMaskedBeforeTheyAreCut(t *testing.T) {
	const secret = "hunter2-hunter2"
	text := strings.Repeat("x", 1<<10-8) + secret
	for _, content := range []string{
		`<checkstyle><file name="TEXT"><error source="TEXT" message="TEXT"/></file></checkstyle>`,
		sarif(`{"invocations":[{"toolExecutionNotifications":[{"level":"error","message":{"text":"TEXT"}}]}],"results":[
			{"ruleId":"TEXT","message":{"text":"{0}","arguments":["TEXT"]},` +
			`"locations":[{"physicalLocation":{"artifactLocation":{"uri":"TEXT"}}}]}]}`),
	} {
		content = strings.ReplaceAll(content, "TEXT", text)
		f := report.ReadMasked("lint", strings.NewReader(content), strings.NewReplacer(secret, "***").Replace)
		got := strings.Join(findingsOutline(f), "\n")
		if strings.Contains(got, "hunt") || strings.Count(got, "***") < 3 {
			t.Errorf("got %s", strings.ReplaceAll(got, "xx", ""))
		}
	}
}

func fuzzFindings(f *testing.F, samples []sample) {
	f.Helper()
	for _, s := range samples {
		f.Add(s.content, uint(len(s.content)/3))
	}
	f.Fuzz(func(t *testing.T, content string, cut uint) {
		whole := read("lint", content)
		checkInvariants(t, whole)
		for _, x := range whole.Findings {
			if text := x.Rule + x.Message + x.File; len(text) > 3300 || !utf8.ValidString(text) || x.Line < 0 ||
				x.Level != report.LevelError && x.Level != report.LevelWarning && x.Level != report.LevelNote {
				t.Errorf("the finding is unfit to show: %+v", x)
			}
		}
		// A cut between two joined documents cannot show.
		if whole.Class != report.Findings || strings.Count(content, "<checkstyle") > 1 {
			return
		}
		part := read("lint", content[:cut%uint(len(content))])
		if part.Class == report.Findings && !cmp.Equal(findingsOutline(part), findingsOutline(whole)) {
			t.Errorf("a part of the file is read as whole: %+v", part)
		}
	})
}

func FuzzSARIF(f *testing.F) { fuzzFindings(f, sarifSamples) }

func FuzzCheckstyle(f *testing.F) { fuzzFindings(f, checkstyleSamples) }
