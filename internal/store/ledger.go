package store

import (
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gatehouse-ci/gatehouse/gates"
	"github.com/gatehouse-ci/gatehouse/internal/record"
	"github.com/gatehouse-ci/gatehouse/internal/workspace"
)

// ledgerName is the folder, inside a results folder, that marks it as ours.
const ledgerName = ".gatehouse"

// A ledger is the folder that says whose each kept file is. An owner, usually a gate, has lists of its files,
// which grow as they are written, and an entry, which is written last and removed first.
type ledger string

// The endings of an owner's lists.
const (
	filesList = ".files" // its files in the results folder
	keptList  = ".kept"  // its log and artifacts, by their paths from the reports folder
)

// An Entry says that an owner's files are all there.
type Entry struct {
	Commit string `json:"commit"`
	// Run is the id of the call that wrote it.
	Run string `json:"run,omitempty"`
	// Result is absent if the owner is no gate.
	Result *gates.Result `json:"result,omitempty"`
}

func holdsOtherFiles(results string) bool {
	info, err := os.Lstat(results)
	if err != nil {
		return false
	}
	entries, _ := os.ReadDir(results)
	ours := slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return e.Name() == ledgerName })
	return !info.IsDir() || len(entries) > 0 && !ours
}

func (l ledger) file(owner, ending string) string { return filepath.Join(string(l), owner+ending) }

func (l ledger) owners() (owners []string) {
	entries, _ := os.ReadDir(string(l))
	for _, entry := range entries {
		if name := entry.Name(); !strings.HasPrefix(name, ".") {
			owners = append(owners, strings.TrimSuffix(name, path.Ext(name)))
		}
	}
	slices.Sort(owners)
	return slices.Compact(owners)
}

// entry returns an owner's entry, unless it has none for this commit.
func (l ledger) entry(owner, commit string) (e Entry, ok bool) {
	content, err := os.ReadFile(l.file(owner, ".json"))
	ok = err == nil && json.Unmarshal(content, &e) == nil && e.Commit == commit
	if ok && e.Result != nil {
		record.Migrate(e.Result)
	}
	return e, ok
}

func (l ledger) write(owner string, e Entry) error {
	return workspace.Replace(l.file(owner, ".json"), func(w io.Writer) error { return json.NewEncoder(w).Encode(e) })
}

// note lists a file as its owner's at once, so that a run that is killed leaves nothing unaccounted for.
func (l ledger) note(owner, list, name string) error {
	file, err := os.OpenFile(l.file(owner, list), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o666)
	if err != nil {
		return err
	}
	workspace.Adopt(file.Name())
	_, err = file.WriteString(name + "\x00")
	return errors.Join(err, file.Close())
}

func (l ledger) listed(owner, list string) []string {
	content, _ := os.ReadFile(l.file(owner, list))
	return strings.FieldsFunc(string(content), func(r rune) bool { return r == 0 })
}

// removeFiles removes files in order, and stops at the first that is there and will not go.
func removeFiles(files ...string) error {
	for _, file := range files {
		if err := os.Remove(file); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}
