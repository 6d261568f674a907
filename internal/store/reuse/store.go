package reuse

import (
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
)

// A Store is one project's part of a cache folder. An entry is one file, which is put in place whole and checked
// when it is read, so any number of runs may use a store at once.
type Store struct {
	dir   string // of all projects
	own   string
	limit int64
}

// Open returns a project's store in a cache folder, which need not exist.
func Open(cacheDir, project string) Store {
	dir := filepath.Join(cacheDir, "passes")
	return Store{dir, filepath.Join(dir, project), mostBytes}
}

func (s Store) entry(key Key) string { return filepath.Join(s.own, key.Sum()+".tar") }

func (s Store) lastKey(gate string) string { return filepath.Join(s.own, gate+".json") }

// Get unpacks the entry for a key into a folder that does not exist yet. The error says why there is none to reuse.
func (s Store) Get(gate string, key Key, into string) (Pass, error) {
	file, err := os.Open(s.entry(key))
	if err != nil {
		return Pass{}, s.explain(gate, key)
	}
	defer file.Close()
	pass, err := unpack(file, key, into)
	if err != nil {
		return pass, fmt.Errorf("its stored pass cannot be read (%w)", workspace.Cause(err))
	}
	if age := time.Since(pass.Started); age > lifetime || age < -time.Hour {
		return pass, errors.New("its stored pass is not from the last seven days")
	}
	_ = os.Chtimes(file.Name(), time.Time{}, time.Now()) // it is now the last to go
	return pass, nil
}

func (s Store) explain(gate string, key Key) error {
	var last outline
	if content, err := os.ReadFile(s.lastKey(gate)); err != nil || json.Unmarshal(content, &last) != nil {
		return errors.New("no pass of it is stored")
	}
	if differences := key.outline().since(last); differences != "" {
		return errors.New("this differs from its last stored pass: " + differences)
	}
	return errors.New("its stored pass has been removed")
}

// Put stores a pass with its files, and then makes room.
func (s Store) Put(gate string, key Key, pass Pass, files []File) error {
	if err := workspace.MkdirAll(s.own); err != nil {
		return err
	}
	defer s.trim()
	if err := workspace.Replace(s.entry(key), func(w io.Writer) error { return pack(w, key, pass, files) }); err != nil {
		return err
	}
	return workspace.Replace(s.lastKey(gate), func(w io.Writer) error { return json.NewEncoder(w).Encode(key.outline()) })
}

// Remove removes the entry for a key, if there is one.
func (s Store) Remove(key Key) error {
	if err := os.Remove(s.entry(key)); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// Clear removes all of the project's entries, and returns how many there were.
func (s Store) Clear() int {
	entries, _ := os.ReadDir(s.own)
	workspace.RemoveAll(s.own)
	return len(slices.DeleteFunc(entries, func(e fs.DirEntry) bool { return !strings.HasSuffix(e.Name(), ".tar") }))
}

// trim removes, from the stores of all projects, what has expired, and then the least recently used until the rest fits.
func (s Store) trim() {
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
