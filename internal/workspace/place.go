package workspace

import (
	"os"
	"path/filepath"
)

// NewPlace makes a folder for a copy of the tree at root. It is best far from the real tree, since tools on the host look for
// their settings in every folder above. But only what lies in the root, as scratch does, is sure to be within reach of the engine.
func NewPlace(root, scratch string, forContainers bool) (string, error) {
	parent := os.TempDir()
	if forContainers {
		parent = scratch
	}
	dir, err := os.MkdirTemp(parent, "gatehouse-copy-")
	if err != nil {
		return "", err
	}
	if uid, gid, err := Owner(root); err == nil && os.Geteuid() == 0 {
		_ = os.Chown(dir, uid, gid) // steps run as the root's owner
	}
	return filepath.EvalSymlinks(dir)
}
