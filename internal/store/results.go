package store

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"sync"

	"github.com/gatehouse-ci/gatehouse/gates"
	"github.com/gatehouse-ci/gatehouse/internal/workspace"
)

// ResultsName is the results folder of every run that is not exploratory.
const ResultsName = "allure-results"

// Results is a flat folder of harvested files, which Allure can render as it is. It is a [gates.Store],
// and safe for concurrent use. A write that fails is noted in its [Folder].
type Results struct {
	// appending is held while a log is added to.
	appending sync.Mutex

	Path string

	folder   *Folder
	ledger   ledger
	commit   string
	clearing bool

	mu      sync.Mutex
	settled bool
	begun   map[string]bool
	clashes map[string]int  // by a file's own name
	kept    map[string]bool // the logs and artifacts of this call
}

// Results opens the claimed results folder without changing it. A clearing run empties it when the first owner begins.
func (f *Folder) Results(commit string, clearing bool) *Results {
	dir := filepath.Join(f.Path, f.claim.Results)
	return &Results{
		Path: dir, folder: f, ledger: ledger(filepath.Join(dir, ledgerName)), commit: commit, clearing: clearing,
		begun: map[string]bool{}, clashes: map[string]int{}, kept: map[string]bool{},
	}
}

func (r *Results) wrote(err error) bool { return r.folder.Wrote(r.folder.claim.Results, err) }

// Begin makes room for an owner's new files by dropping its old ones.
func (r *Results) Begin(owner string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.wrote(r.settle()) {
		r.begun[owner] = true
		r.wrote(r.drop(owner))
	}
}

// Begun reports whether any owner has begun.
func (r *Results) Begun() bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return len(r.begun) > 0
}

// settle makes sure that the folder is there. The first time, it empties it, or drops the results of other commits.
func (r *Results) settle() error {
	var errs []error
	if !r.settled && r.clearing {
		errs = append(errs, r.clear())
	}
	if !r.settled {
		for _, owner := range r.ledger.owners() {
			if _, ok := r.ledger.entry(owner, r.commit); !ok {
				errs = append(errs, r.drop(owner))
			}
		}
	}
	r.settled = true
	return errors.Join(append(errs, workspace.MkdirAll(string(r.ledger)))...)
}

// clear moves the whole folder away in one step, so that a run that is killed leaves all of it or none.
func (r *Results) clear() error {
	old := filepath.Join(r.folder.Scratch, "old-results")
	if err := workspace.MkdirAll(r.folder.Scratch); err != nil {
		return err
	}
	if err := os.Rename(r.Path, old); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	oldLedger := ledger(filepath.Join(old, ledgerName))
	for _, owner := range oldLedger.owners() {
		r.dropKept(oldLedger, owner)
	}
	workspace.RemoveAll(old)
	return nil
}

func (r *Results) drop(owner string) error {
	files := []string{r.ledger.file(owner, ".json")}
	for _, name := range r.ledger.listed(owner, filesList) {
		files = append(files, filepath.Join(r.Path, filepath.Base(name)))
	}
	if err := removeFiles(files...); err != nil {
		return err
	}
	r.dropKept(r.ledger, owner)
	return removeFiles(r.ledger.file(owner, filesList), r.ledger.file(owner, keptList))
}

// Keep adds a file to an owner's, and returns the name that it got, or "" if it could not be written.
func (r *Results) Keep(owner, original string, content io.Reader) string {
	file, err := r.create(owner, portableName(path.Base(original)))
	if !r.wrote(err) {
		return ""
	}
	if content, err = withPortableLinks(original, content); err == nil {
		_, err = io.Copy(file, content)
	}
	r.wrote(errors.Join(err, file.Close()))
	return filepath.Base(file.Name())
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
			return file, r.ledger.note(owner, filesList, name)
		}
		if !errors.Is(err, fs.ErrExist) {
			return nil, err
		}
		r.clashes[base]++
		end := strings.ToValidUTF8(base[max(0, len(base)-longest):], "")
		name = fmt.Sprintf("%s-%d-%s", portableName(owner), r.clashes[base], end)
	}
}

// End completes the results of a gate that has begun.
func (r *Results) End(result gates.Result) { r.end(result.Name, &result) }

// EndFiles completes the files of an owner that is no gate.
func (r *Results) EndFiles(owner string) { r.end(owner, nil) }

func (r *Results) end(owner string, result *gates.Result) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.begun[owner] && r.wrote(r.settle()) {
		r.wrote(r.ledger.write(owner, Entry{r.commit, r.folder.claim.Run, result}))
	}
}

// Of returns the entry of a gate, if it has whole results from this commit.
func (r *Results) Of(gate string) (Entry, bool) {
	e, ok := r.ledger.entry(gate, r.commit)
	return e, ok && e.Result != nil
}
