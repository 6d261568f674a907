package passes

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gatehouse-ci/gatehouse/internal/workspace"
)

const (
	// lifetime bounds what the key cannot see: what a preamble downloads, and what caches hold.
	lifetime  = 7 * 24 * time.Hour
	mostBytes = 2 << 30

	entryEnding = ".zip"
)

// A Folder is the [Store] of one project, in a folder that projects share. An entry is one file, which is put in place
// whole and checked when it is read, so any number of runs may use it at once.
type Folder struct {
	dir   string // of all projects
	own   string
	limit int64
}

// Open returns a project's store in a folder, which need not exist.
func Open(dir, project string) Folder { return Folder{dir, filepath.Join(dir, project), mostBytes} }

func (s Folder) entry(keySum string) string { return filepath.Join(s.own, keySum+entryEnding) }

func (s Folder) lastKey(gate string) string { return filepath.Join(s.own, gate+".json") }

// Get is as in [Store].
func (s Folder) Get(_ context.Context, key Key, use func(Entry) error) error {
	keySum := key.sum()
	file, err := os.Open(s.entry(keySum))
	if err != nil {
		return s.explainMiss(key)
	}
	defer file.Close()
	entry, err := unpack(file, keySum)
	if err != nil {
		return fmt.Errorf("its stored pass cannot be read (%w)", workspace.Cause(err))
	}
	if age := time.Since(entry.Started); age > lifetime || age < -time.Hour {
		return errors.New("its stored pass is not from the last seven days")
	}
	_ = os.Chtimes(file.Name(), time.Time{}, time.Now()) // it is now the last to go
	return use(entry)
}

func (s Folder) explainMiss(key Key) error {
	var last outline
	if content, err := os.ReadFile(s.lastKey(key.Gate)); err != nil || json.Unmarshal(content, &last) != nil {
		return ErrNeverStored
	}
	if differences := key.outline().since(last); differences != "" {
		return errors.New("this differs from its last stored pass: " + differences)
	}
	return errors.New("its stored pass has been removed")
}

// Put is as in [Store], and then makes room.
func (s Folder) Put(ctx context.Context, key Key, entry Entry) error {
	if err := workspace.MkdirAll(s.own); err != nil {
		return err
	}
	defer s.trim()
	keySum := key.sum()
	err := workspace.Replace(s.entry(keySum), func(w io.Writer) error { return pack(ctx, w, keySum, entry) })
	if err != nil {
		return err
	}
	return workspace.Replace(s.lastKey(key.Gate), func(w io.Writer) error {
		return json.NewEncoder(w).Encode(key.outline())
	})
}

// Remove is as in [Store].
func (s Folder) Remove(_ context.Context, key Key) error {
	if err := os.Remove(s.entry(key.sum())); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// Clear removes all of the project's entries, and returns how many there were.
func (s Folder) Clear() int {
	entries, _ := os.ReadDir(s.own)
	workspace.RemoveAll(s.own)
	return len(slices.DeleteFunc(entries, func(e fs.DirEntry) bool { return filepath.Ext(e.Name()) != entryEnding }))
}

// trim removes, from the stores of all projects, what has expired,
// and then the least recently used until the rest fits.
func (s Folder) trim() {
	type stored struct {
		fs.FileInfo
		path string
	}
	var all []stored
	_ = filepath.WalkDir(s.dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			if info, err := entry.Info(); err == nil {
				all = append(all, stored{info, path})
			}
		}
		return nil
	})
	slices.SortFunc(all, func(a, b stored) int { return b.ModTime().Compare(a.ModTime()) })
	room := s.limit
	for _, f := range all {
		age := time.Since(f.ModTime())
		abandoned := strings.HasPrefix(f.Name(), ".") && age > time.Hour // by a run that was killed while it wrote
		if f.Size() <= s.limit && !abandoned {
			room -= f.Size()
		}
		if room < 0 || f.Size() > s.limit || age > lifetime || abandoned {
			_ = os.Remove(f.path)
		}
	}
}
