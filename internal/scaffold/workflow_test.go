package scaffold_test

import (
	"cmp"
	"os"
	"os/exec"
	"testing"

	"github.com/gatehouse-ci/gatehouse/internal/scaffold"
	"github.com/gatehouse-ci/gatehouse/internal/testbed"
)

func TestWorkflowsPassActionlint(t *testing.T) {
	_, err := exec.LookPath("actionlint")
	testbed.Need(t, "GATEHOUSE_REQUIRE_RUNNERS", err)
	for _, w := range []scaffold.Workflow{
		{Manifest: "gatehouse.yaml", Reports: "tests/reports", Release: "v1.2.3"},
		{Manifest: "café: #1/gatehouse.yml", Reports: "café: #1/tests/reports"},
	} {
		w.Top = t.TempDir()
		file, err := w.File(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		if created, err := file.Create(); !created {
			t.Fatalf("%s was not written: %v", file.Path, err)
		}
		content, _ := os.ReadFile(file.Path)
		checkText(t, string(content), "gatehouse@"+cmp.Or(w.Release, "main")+"\nmerge_group\njobs: 4\n!lfs")
		if out, err := exec.Command("actionlint", file.Path).CombinedOutput(); err != nil {
			t.Errorf("%+v: %v\n%s", w, err, out)
		}
	}
}
