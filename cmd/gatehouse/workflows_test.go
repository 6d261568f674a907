package main

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/gatehouse-ci/gatehouse/internal/testbed"
)

// actionlint knows the inputs and outputs only of an action in the same repository, so it is shown this one as that.
func TestTheExamplesWorkflowsFitTheAction(t *testing.T) {
	_, err := exec.LookPath("actionlint")
	testbed.Need(t, "GATEHOUSE_REQUIRE_RUNNERS", err)
	paths, _ := filepath.Glob("../../examples/*/.github/workflows/*.yml")
	if len(paths) == 0 {
		t.Fatal("the examples have no workflow")
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			workflow, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			// It would look for the post step's program in the repository, where it is a path in the image.
			lint := exec.Command("actionlint", "-ignore", "post-entrypoint",
				"-stdin-filename", "../../.github/workflows/ci.yml", "-")
			workflow = bytes.ReplaceAll(workflow, []byte("gatehouse-ci/gatehouse@main"), []byte("./"))
			lint.Stdin = bytes.NewReader(workflow)
			if out, err := lint.CombinedOutput(); err != nil {
				t.Errorf("%v\n%s", err, out)
			}
		})
	}
}
