package github_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gatehouse-ci/gatehouse/gates"
	"github.com/gatehouse-ci/gatehouse/internal/github"
	"github.com/gatehouse-ci/gatehouse/internal/record"
	"github.com/gatehouse-ci/gatehouse/internal/testbed/sample"
)

func published(t *testing.T, rec *record.Record) (commands []string, outputs string) {
	t.Helper()
	file := filepath.Join(t.TempDir(), "output")
	t.Setenv("GITHUB_OUTPUT", file)
	t.Setenv("GITHUB_STEP_SUMMARY", "")
	var log strings.Builder
	github.New(&log).Publish(rec, "")
	content, _ := os.ReadFile(file)
	return commandsIn(log.String()), string(content)
}

func TestMissedLinesAreAnnotatedAsRanges(t *testing.T) {
	ranges := func(level string) []string {
		return []string{
			"::" + level + " file=src/new.py,title=change%3A unmeasured file::No coverage report lists this file.",
			"::" + level + " endLine=6,file=src/a b.py,line=5,title=change%3A missed lines::No test ran lines 5-6.",
			"::" + level + " endLine=3,file=src/a b.py,line=3,title=change%3A missed lines::No test ran this line.",
		}
	}
	red, _ := published(t, sample.MissedLines(gates.Failed, gates.ReasonCoverage))
	same(t, red, append([]string{"::error title=change%3A failed (coverage)::Tests ran little."}, ranges("error")...))
	green, _ := published(t, sample.MissedLines(gates.Passed, ""))
	same(t, green, ranges("warning"))
}

func TestCoverageOutputs(t *testing.T) {
	for want, rec := range map[string]*record.Record{
		"\ncoverage=62.5\nchanged-coverage=40\n": sample.MissedLines(gates.Passed, ""),
		"\ncoverage=\nchanged-coverage=\n":       sample.Record(sample.Gate("unit")),
	} {
		if _, outputs := published(t, rec); !strings.Contains(outputs, want) {
			t.Errorf("the outputs lack %q:\n%s", want, outputs)
		}
	}
}
