package store

import (
	"io"
	"io/fs"
	"os"
	"path"

	"github.com/gatehouse-ci/gatehouse/internal/workspace"
)

// KeepLog stores a gate's log, and returns its path from the reports folder, or "" if it could not be written.
func (r *Results) KeepLog(gate string, content io.Reader) string {
	return r.keepAs(gate, r.logOf(gate), 0o644, content)
}

// AppendLog adds to the log of a gate that has ended.
func (r *Results) AppendLog(gate string, content io.Reader) {
	r.appending.Lock()
	defer r.appending.Unlock()
	name := r.logOf(gate)
	kept, err := os.OpenInRoot(r.folder.Path, name)
	if err == nil { // a shard that ran none of a gate's parts may have kept no log
		defer kept.Close()
		content = io.MultiReader(kept, content)
	}
	r.keepAs(gate, name, 0o644, content)
}

func (r *Results) logOf(gate string) string {
	return path.Join("logs"+r.folder.claim.Suffix, gate+".log")
}

// KeepArtifact is as KeepLog, for a file with this path from the root.
func (r *Results) KeepArtifact(gate, name string, mode fs.FileMode, content io.Reader) string {
	return r.keepAs(gate, path.Join(r.ArtifactsOf(gate), portablePath(name)), mode, content)
}

// KeepPatch is as KeepLog, for the edits that a gate's runner made.
func (r *Results) KeepPatch(gate string, content io.Reader) string {
	return r.keepAs(gate, path.Join("patches"+r.folder.claim.Suffix, gate+".patch"), 0o644, content)
}

// ArtifactsOf returns the folder for a gate's artifacts, from the reports folder.
func (r *Results) ArtifactsOf(gate string) string {
	return path.Join("artifacts"+r.folder.claim.Suffix, gate)
}

func (r *Results) keepAs(gate, name string, mode fs.FileMode, content io.Reader) string {
	r.claimKept(gate, name)
	reports, err := workspace.NewWriter(r.folder.Path)
	if err == nil {
		defer reports.Close()
		err = reports.Write(name, content, mode)
	}
	if !r.folder.Wrote(name, err) {
		return ""
	}
	return name
}

// claimKept lists a file as a gate's.
// A gate that has not begun has no place in the results folder, so its log just stays until the next.
func (r *Results) claimKept(gate, name string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.kept[name] = true
	if r.begun[gate] && r.wrote(r.settle()) {
		r.wrote(r.ledger.note(gate, keptList, name))
	}
}

// dropKept removes the log, patch and artifacts that an earlier call listed for an owner, and the folders that this
// leaves empty. Other files stay, since a project may keep its own in folders of these names.
func (r *Results) dropKept(from ledger, owner string) {
	reports, err := os.OpenRoot(r.folder.Path)
	if err != nil {
		return
	}
	defer reports.Close()
	for _, name := range from.listed(owner, keptList) {
		for !r.kept[name] && name != "." && reports.Remove(name) == nil {
			name = path.Dir(name)
		}
	}
}
