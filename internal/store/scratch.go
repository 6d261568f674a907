package store

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/gatehouse-ci/gatehouse/internal/workspace"
)

// A run's scratch folder is .scratch-RUN in the reports folder. What it makes in the temporary folder is
// gatehouse-SUM.scratch-RUN.RANDOM, with a sum of the reports folder's path. Either is alive while the first is locked.
const scratchPrefix = ".scratch-"

func tempPrefix(reports string) string { return "gatehouse-" + shortSum(reports) }

// NewPlace makes a folder for a copy of the repository, which [Sweep] finds if the run is killed.
// A copy is best far from the real tree, since tools on the host look for their settings in every folder above.
// But only what lies in the root, as the scratch folder does, is sure to be within reach of the engine.
func (f *Folder) NewPlace(forContainers bool) (string, error) {
	parent, pattern := os.TempDir(), tempPrefix(f.Path)+filepath.Base(f.Scratch)+"."
	if forContainers {
		parent, pattern = f.Scratch, "tree-"
	}
	if err := workspace.MkdirAll(parent); err != nil { // a gate may have run git clean
		return "", err
	}
	place, err := os.MkdirTemp(parent, pattern)
	if err != nil {
		return "", err
	}
	if uid, gid, err := workspace.Owner(f.claim.Root); err == nil && os.Geteuid() == 0 {
		_ = os.Chown(place, uid, gid) // steps run as the root's owner
	}
	return filepath.EvalSymlinks(place)
}

// Sweep removes what it can of the [Abandoned] folders.
func Sweep(reports string) {
	for _, folder := range Abandoned(reports) {
		workspace.RemoveAll(folder)
	}
}

// Abandoned returns the scratch folders and copies of a reports folder's runs that are no longer going.
func Abandoned(reports string) (folders []string) {
	for parent, prefix := range map[string]string{reports: "", os.TempDir(): tempPrefix(reports)} {
		entries, _ := os.ReadDir(parent)
		for _, entry := range entries {
			rest, ours := strings.CutPrefix(entry.Name(), prefix+scratchPrefix)
			if run, _, _ := strings.Cut(rest, "."); ours && !Alive(filepath.Join(reports, scratchPrefix+run)) {
				folders = append(folders, filepath.Join(parent, entry.Name()))
			}
		}
	}
	return folders
}

// Alive reports whether the run that made a scratch folder is still going.
func Alive(scratch string) bool {
	dir, err := os.Open(scratch)
	if err != nil {
		return errors.Is(err, fs.ErrPermission)
	}
	defer dir.Close()
	return syscall.Flock(int(dir.Fd()), syscall.LOCK_SH|syscall.LOCK_NB) != nil
}

// RunOf returns the id of the run that made a scratch folder.
func RunOf(scratch string) string { return strings.TrimPrefix(filepath.Base(scratch), scratchPrefix) }
