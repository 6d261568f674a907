// Package passes stores what is known of gates that passed, under a key of all that the pass depended on.
// It stores facts and files, and no verdict.
package passes

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"time"
)

// A Store holds entries by their keys. It is safe for concurrent use.
type Store interface {
	// Get calls use with the entry for a key. The entry's files can be opened until use returns.
	// If there is no entry to trust, the error says why, in words that can follow "since".
	Get(ctx context.Context, key Key, use func(Entry) error) error
	// Put stores an entry whole, or not at all.
	Put(ctx context.Context, key Key, entry Entry) error
	// Remove removes the entry for a key. It is no error if there is none.
	Remove(ctx context.Context, key Key) error
}

// ErrNeverStored is the error of [Store.Get] for a gate that has had no entry under any key.
var ErrNeverStored = errors.New("no pass of it is stored")

// An Entry is one stored run of a gate.
type Entry struct {
	Commit  string          `json:"commit"`
	Started time.Time       `json:"started"`
	Facts   json.RawMessage `json:"facts"`
	Files   []File          `json:"-"`
}

// A File is one that a gate left.
type File struct {
	Kind FileKind
	Name string
	Mode fs.FileMode
	Open func() (io.ReadCloser, error)
}

// FileKind says what a file is kept as.
type FileKind string

// The kinds of file.
const (
	Log      FileKind = "log"
	Report   FileKind = "report"
	Artifact FileKind = "artifact"
	Output   FileKind = "output" // it may be a link or a folder too
)

// Read opens the file for use, and closes it.
func (f File) Read(use func(io.Reader) error) error {
	content, err := f.Open()
	if err != nil {
		return err
	}
	defer content.Close()
	return use(content)
}
