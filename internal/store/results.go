package store

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/gatehouse-ci/gatehouse/gates"
	"github.com/gatehouse-ci/gatehouse/internal/workspace"
)

// ResultsName is the results folder of every run that is not exploratory.
const ResultsName = "allure-results"

// ledgerName is the folder, inside a results folder, that marks it as ours and holds a file for each share.
const ledgerName = ".gatehouse"

// A share is one owner's part of a results folder.
type share struct {
	Commit string `json:"commit"`
	// Result is absent for a share that is no gate's.
	Result *gates.Result `json:"result,omitempty"`
}

// Results is a flat folder of harvested files, which Allure can render as it is. It is safe for concurrent use.
type Results struct {
	Path string

	commit   string
	clearing bool

	mu      sync.Mutex
	settled bool
	begun   map[string]bool
	taken   map[string]int
}

// Results opens a results folder without changing it. A clearing run empties it when the first share begins.
func (f *Folder) Results(name, commit string, clearing bool) (*Results, error) {
	r := &Results{Path: filepath.Join(f.Path, name), commit: commit, clearing: clearing, begun: map[string]bool{}, taken: map[string]int{}}
	info, err := os.Lstat(r.Path)
	if err != nil {
		return r, nil
	}
	entries, _ := os.ReadDir(r.Path)
	ours := slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return e.Name() == ledgerName })
	if !info.IsDir() || len(entries) > 0 && !ours {
		return nil, Refusal(fmt.Sprintf("%s holds files that gatehouse did not put there, so it will not be emptied; move or delete it", path.Join(f.Name, name)))
	}
	return r, nil
}

func (r *Results) ledger(file string) string { return filepath.Join(r.Path, ledgerName, file) }

// Begin makes room for an owner's new share by dropping its old one.
func (r *Results) Begin(owner string) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	if err := r.settle(); err != nil {
		return err
	}
	r.begun[owner] = true
	return r.drop(owner)
}

// settle does what is done once: it empties the folder, or drops the shares of other commits.
func (r *Results) settle() error {
	if err := workspace.MkdirAll(r.ledger("")); err != nil || r.settled {
		return err
	}
	r.settled = true
	var errs []error
	if r.clearing {
		entries, err := os.ReadDir(r.Path)
		errs = append(errs, err)
		for _, entry := range entries {
			if entry.Name() != ledgerName {
				errs = append(errs, os.RemoveAll(filepath.Join(r.Path, entry.Name())))
			}
		}
	}
	for _, owner := range r.owners() {
		if r.clearing || r.read(owner) == nil {
			errs = append(errs, r.drop(owner))
		}
	}
	return errors.Join(errs...)
}

func (r *Results) owners() []string {
	entries, _ := os.ReadDir(r.ledger(""))
	var owners []string
	for _, entry := range entries {
		if name := entry.Name(); !strings.HasPrefix(name, ".") {
			owners = append(owners, strings.TrimSuffix(name, path.Ext(name)))
		}
	}
	return slices.Compact(owners)
}

// read returns an owner's share, or nil if it is unfinished or of another commit.
func (r *Results) read(owner string) *share {
	content, err := os.ReadFile(r.ledger(owner + ".json"))
	var s share
	if err != nil || json.Unmarshal(content, &s) != nil || s.Commit != r.commit {
		return nil
	}
	return &s
}

func (r *Results) drop(owner string) error {
	list, _ := os.ReadFile(r.ledger(owner + ".files"))
	doomed := []string{r.ledger(owner + ".json")}
	for name := range strings.SplitSeq(string(list), "\x00") {
		if name != "" {
			doomed = append(doomed, filepath.Join(r.Path, filepath.Base(name)))
		}
	}
	for _, file := range append(doomed, r.ledger(owner+".files")) {
		if err := os.Remove(file); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}

// Keep adds a file to an owner's share, and returns the name that it got.
func (r *Results) Keep(owner, original string, content io.Reader) (string, error) {
	file, err := r.create(owner, path.Base(original))
	if err != nil {
		return "", err
	}
	_, err = io.Copy(file, content)
	return filepath.Base(file.Name()), errors.Join(err, file.Close())
}

// create finds a free name. It changes only the front, since Allure knows its files by their endings.
func (r *Results) create(owner, base string) (*os.File, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if err := r.settle(); err != nil {
		return nil, err
	}
	const longest = 140 // leaves room for a prefix within a file system's 255 bytes
	for name := base; ; {
		file, err := workspace.Create(filepath.Join(r.Path, name))
		if err == nil {
			return file, r.note(owner, name)
		}
		if !errors.Is(err, fs.ErrExist) {
			return nil, err
		}
		r.taken[base]++
		name = fmt.Sprintf("%s-%d-%s", owner, r.taken[base], strings.ToValidUTF8(base[max(0, len(base)-longest):], ""))
	}
}

// note lists a file as its owner's at once, so that a run that is killed leaves nothing unaccounted for.
func (r *Results) note(owner, name string) error {
	list, err := os.OpenFile(r.ledger(owner+".files"), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o666)
	if err != nil {
		return err
	}
	workspace.Adopt(list.Name())
	_, err = list.WriteString(name + "\x00")
	return errors.Join(err, list.Close())
}

// End completes a share that has begun. The result is nil for a share that is no gate's.
func (r *Results) End(owner string, result *gates.Result) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	if !r.begun[owner] {
		return nil
	}
	if err := r.settle(); err != nil {
		return err
	}
	return workspace.Replace(r.ledger(owner+".json"), func(w io.Writer) error {
		return json.NewEncoder(w).Encode(share{r.commit, result})
	})
}

// Share returns the result behind a gate's share, if it has one from this commit.
func (r *Results) Share(gate string) (gates.Result, bool) {
	if s := r.read(gate); s != nil && s.Result != nil {
		return *s.Result, true
	}
	return gates.Result{}, false
}
