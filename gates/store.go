package gates

import (
	"io"
	"io/fs"
)

// A Store keeps what a run leaves of each gate. All that it is given is masked.
// With more than one job, its methods other than End may be called at the same time.
type Store interface {
	// Begin is called when a gate has got past its precondition.
	Begin(gate string)
	// Keep stores a copy of a harvested file, and returns the name that it gave the copy.
	Keep(gate, path string, content io.Reader) string
	// KeepLog stores a gate's whole log, whether or not the gate began, and returns its name.
	KeepLog(gate string, content io.Reader) string
	// KeepArtifact stores a file under its path from the root, in place of any of that path, and returns its name.
	KeepArtifact(gate, path string, mode fs.FileMode, content io.Reader) string
	// KeepPatch stores the edits that a gate's runner made to tracked files, and returns the name of the patch.
	KeepPatch(gate string, content io.Reader) string
	// End is given each gate's result as soon as it is known, whether or not the gate began.
	End(Result)
}

// Discard is a store that keeps nothing.
var Discard Store = nowhere{}

// nowhere is the store and the log of a caller that wants neither.
type nowhere struct{}

func (nowhere) Begin(string)                                               {}
func (nowhere) Keep(string, string, io.Reader) string                      { return "" }
func (nowhere) KeepLog(string, io.Reader) string                           { return "" }
func (nowhere) KeepArtifact(string, string, fs.FileMode, io.Reader) string { return "" }
func (nowhere) KeepPatch(string, io.Reader) string                         { return "" }
func (nowhere) End(Result)                                                 {}
func (nowhere) Write(p []byte) (int, error)                                { return len(p), nil }
func (nowhere) Close() error                                               { return nil }
