package report_test

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/gatehouse-ci/gatehouse/gates/report"
)

func fuzz(f *testing.F, path string, samples ...[]sample) {
	f.Helper()
	formats := map[report.Format]bool{}
	for _, s := range slices.Concat(samples...) {
		f.Add(s.content)
		formats[read(path, s.content).Format] = true
	}
	f.Fuzz(func(t *testing.T, content string) {
		file := read(path, content)
		checkInvariants(t, file)
		merged := report.Combine([]report.File{file, file}, true)
		checkIssues(t, merged.RunErrors)
		if n := len(merged.Cases); n > 2*len(file.Cases) || n == 0 && len(file.Cases) > 0 {
			t.Errorf("twice %d cases combine to %d", len(file.Cases), n)
		}
		if file.Class == report.Whole && formats[file.Format] {
			for _, percent := range []int{30, 60, 90, 99} {
				checkCut(t, path, content, len(content)*percent/100)
			}
		}
	})
}

// checkCut checks that the start of a report is green only if it ends where a document, or a Go package, does.
func checkCut(t *testing.T, path, content string, at int) {
	t.Helper()
	start := read(path, content[:at])
	if start.Class != report.Whole || !mayPass(start) || !utf8.ValidString(content) {
		return
	}
	ended, text := false, strings.TrimRight(content[:at], " \t\r\n\ufeff")
	if start.Format == "gotest" {
		for line := range strings.Lines(text) {
			var event struct{ Action, Test string }
			_ = json.Unmarshal([]byte(strings.Trim(line, " \t\r\n\ufeff")), &event) // other lines are no events
			if slices.Contains([]string{"start", "run", "output", "pass", "bench", "skip", "fail"}, event.Action) {
				ended = event.Test == "" && !slices.Contains([]string{"start", "run", "output"}, event.Action)
			}
		}
	} else { // What follows must be nothing, or documents of its own.
		rest := strings.TrimLeft(content[at:], " \t\r\n\ufeff")
		ended = rest == "" || !strings.HasPrefix(rest, "</") &&
			len(start.Cases)+len(read(path, rest).Cases) == len(read(path, content).Cases) &&
			strings.ContainsAny(rest[:1], "<{") && strings.ContainsAny(text[len(text)-1:], ">}")
	}
	if !ended {
		t.Errorf("cut to %d bytes, the report is green: %q", at, content[:at])
	}
}

func FuzzJUnit(f *testing.F)  { fuzz(f, "r.xml", junitSamples) }
func FuzzTRX(f *testing.F)    { fuzz(f, "r.trx", trxSamples) }
func FuzzXUnit(f *testing.F)  { fuzz(f, "r.xml", xunitSamples) }
func FuzzNUnit(f *testing.F)  { fuzz(f, "r.xml", nunit2Samples, nunit3Samples) }
func FuzzCTRF(f *testing.F)   { fuzz(f, "r.json", ctrfSamples) }
func FuzzAllure(f *testing.F) { fuzz(f, "1-result.json", allureSamples, ctrfSamples) }
func FuzzGoTest(f *testing.F) { fuzz(f, "go.json", goSamples) }
