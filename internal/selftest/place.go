package selftest

import (
	"os"
	"path/filepath"

	"github.com/gatehouse-ci/gatehouse/gates"
	"github.com/gatehouse-ci/gatehouse/internal/manifest"
	"github.com/gatehouse-ci/gatehouse/internal/manifest/command"
	"github.com/gatehouse-ci/gatehouse/internal/workspace"
)

// reach reports where the steps of a plan run that have no mock.
func (t *testRun) reach(plan *gates.Plan) (onHost, inContainer bool) {
	for step, c := range manifest.Steps(plan.Spec()) {
		if _, mocked := t.test.Mocks[step]; !mocked {
			_, contained := c.(*command.Container)
			onHost, inContainer = onHost || !contained, inContainer || contained
		}
	}
	return onHost, inContainer
}

// newPlace makes a folder for a copy. It is best far from the real tree, since tools on the host look for their
// settings in every folder above. But only what lies in the root is sure to be within reach of the engine.
func (c *call) newPlace(forContainers bool) (string, error) {
	parent := os.TempDir()
	if forContainers {
		parent = c.folder.Scratch
	}
	dir, err := os.MkdirTemp(parent, "selftest-")
	if err != nil {
		return "", err
	}
	if uid, gid, err := workspace.Owner(c.m.Root); err == nil && os.Geteuid() == 0 {
		_ = os.Chown(dir, uid, gid) // steps run as the root's owner
	}
	return filepath.EvalSymlinks(dir)
}
