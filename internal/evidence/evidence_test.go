package evidence_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/gatehouse-ci/gatehouse/internal/evidence"
	"github.com/gatehouse-ci/gatehouse/internal/evidence/locate"
	"github.com/gatehouse-ci/gatehouse/internal/testbed"
	"github.com/gatehouse-ci/gatehouse/internal/workspace"
)

const failing = `<testsuite><testcase name="a"><failure message="hunter2 is wrong">` +
	`/work/src/a.py:2: AssertionError</failure></testcase></testsuite>`

func TestAReportIsFoundFreshMaskedAndPlaced(t *testing.T) {
	repo := testbed.NewRepo(t)
	repo.Write(testbed.Files{"src/a.py": "1\n2\n", "out/old.xml": failing, "elsewhere/kept.dat": failing})
	tree := workspace.Dir{Root: repo.Dir, Reports: "reports"}
	sources := evidence.Sources(evidence.TestReports, []string{"out", "**/new.xml", "empty"})
	watcher := evidence.NewWatcher(tree)
	watcher.Snapshot(nil)
	repo.Write(testbed.Files{"elsewhere/later.dat": failing})
	before := watcher.Snapshot(sources)

	repo.Write(testbed.Files{"out/new.xml": failing, "out/binary/data.bin": "\x01\x02"})
	for _, name := range []string{"kept.dat", "later.dat"} {
		from := filepath.Join(repo.Dir, "elsewhere", name)
		if err := os.Rename(from, filepath.Join(repo.Dir, "out", name)); err != nil {
			t.Fatal(err)
		}
	}
	harvest := evidence.Harvest{Sources: sources, Before: before, From: locate.Origin{Mount: "/work"}}
	e := evidence.NewReader(t.Context(), tree, []string{"hunter2"}).Collect(harvest)

	if len(e.Cases) != 1 || len(e.Missing) != 1 || e.Missing[0].Source != "empty" {
		t.Fatalf("the cases are %v, and missing is %v", e.Cases, e.Missing)
	}
	if issue := e.Cases[0].Issues[0]; issue.Message != "*** is wrong" || issue.File != "src/a.py" || issue.Line != 2 {
		t.Errorf("the issue is %+v", issue)
	}
	var skipped []string
	for _, s := range e.Skipped {
		skipped = append(skipped, s.Path)
	}
	if got := fmt.Sprint(skipped); got != "[out/binary/ out/kept.dat out/later.dat out/old.xml]" {
		t.Errorf("it skipped %s", got)
	}
}
