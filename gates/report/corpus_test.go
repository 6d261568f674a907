package report_test

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/gatehouse-ci/gatehouse/gates/report"
)

// corpusRow is one line of expected.tsv, by column name.
type corpusRow map[string]string

func corpus(t *testing.T) (dir string, rows []corpusRow) {
	t.Helper()
	dir = os.Getenv("GATEHOUSE_CORPUS")
	if dir == "" {
		t.Skip("GATEHOUSE_CORPUS does not name a folder of public reports with an expected.tsv")
	}
	lines := strings.Split(strings.TrimRight(string(load(t, filepath.Join(dir, "expected.tsv"))), "\n"), "\n")
	columns := strings.Split(lines[0], "\t")
	for _, line := range lines[1:] {
		row := corpusRow{}
		for i, value := range strings.Split(line, "\t") {
			row[columns[i]] = value
		}
		rows = append(rows, row)
	}
	if len(rows) == 0 {
		t.Fatal("expected.tsv has no rows")
	}
	return dir, rows
}

func (r corpusRow) counts() report.Counts {
	n := func(column string) int {
		n, _ := strconv.Atoi(r[column]) // empty where there are no counts
		return n
	}
	return report.Counts{
		Total: n("total"), Passed: n("passed"), Failed: n("failed"),
		Errored: n("errored"), Skipped: n("skipped"), Flaky: n("flaky"),
	}
}

// paths lists the files of a row, which names a file or a directory.
func (r corpusRow) paths(dir string) []string {
	path := filepath.Join(dir, r["path"])
	if inside, _ := filepath.Glob(filepath.Join(path, "*")); len(inside) > 0 {
		return inside
	}
	return []string{path}
}

func TestCorpus(t *testing.T) {
	dir, rows := corpus(t)
	checkCorpus(t, dir, rows)
}

func TestFormatsCorpus(t *testing.T) {
	dir, rows := corpusBeside(t, "corpus-formats")
	checkCorpus(t, dir, rows)
	for _, row := range rows {
		content := strings.TrimRight(string(load(t, filepath.Join(dir, row["path"]))), " \t\r\n")
		whole := read("r", content)
		// Until its first line, a stream is any text.
		first := 0
		for _, start := range []string{`{"protocolVersion"`, "TAP version", "\n1..0 "} {
			first = max(first, strings.Index(content, start))
		}
		for n := first + 14*min(first, 1); n < len(content); n += 1 + n/4 {
			if f := read("r", content[:n]); mayPass(f) && len(f.Cases) < max(1, len(whole.Cases)) {
				t.Errorf("%s, cut to %d bytes, may pass: %+v", row["path"], n, f)
			}
		}
	}
}

func checkCorpus(t *testing.T, dir string, rows []corpusRow) {
	t.Helper()
	for _, row := range rows {
		t.Run(row["path"], func(t *testing.T) {
			var files []report.File
			for _, path := range row.paths(dir) {
				f := read(path, string(load(t, path)))
				checkInvariants(t, f)
				if row["format"] == "allure" && f.NoEvidence {
					continue
				}
				if string(f.Class) != row["class"] || string(f.Format) != row["format"] {
					t.Errorf("%s is %s, %s (%s), want %s, %s",
						path, f.Class, f.Format, f.Problem, row["class"], row["format"])
				}
				files = append(files, f)
			}
			tally := report.Combine(files, false)
			if got, want := report.Count(tally.Cases), row.counts(); got != want {
				t.Errorf("counts = %+v, want %+v", got, want)
			}
			if got, want := len(tally.RunErrors) > 0, strings.HasPrefix(row["note"], "RUN-ERROR"); got != want {
				t.Errorf("run errors = %+v, want any: %t", tally.RunErrors, want)
			}
		})
	}
}

func TestCorpusCutOff(t *testing.T) {
	dir, rows := corpus(t)
	for _, row := range rows {
		if row["class"] != "report" || row["format"] == "gotest" { // whole packages in a Go stream are a whole stream
			continue
		}
		for _, path := range row.paths(dir) {
			content := strings.TrimRight(string(load(t, path)), " \t\r\n\x00")
			whole := read(path, content)
			for n := 0; n < len(content)-4; n += 1 + n/4 {
				if f := read(path, content[:n]); mayPass(f) && len(f.Cases) < max(1, len(whole.Cases)) {
					t.Errorf("%s, cut to %d bytes, may pass: %+v", path, n, f)
				}
			}
		}
	}
}
