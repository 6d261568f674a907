// Package store keeps what outlives a run: the reports folder, with each gate's results in it.
package store

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"sync"
	"syscall"

	"github.com/gatehouse-ci/gatehouse/internal/workspace"
)

// A Refusal is a reason not to begin. Nothing has been changed.
type Refusal string

func (r Refusal) Error() string { return string(r) }

// A Claim says what a call wants of the reports folder.
type Claim struct {
	workspace.Dir
	// Run is the call's id.
	Run string
	// Results names the folder, inside the reports folder, for the files that the call keeps.
	Results string
	// Suffix goes after the names of the folders for logs and artifacts.
	Suffix string
	// Replaces names the files in which the call is to give its verdict. The last call's may be green,
	// so they are removed before anything that can take long or fail.
	Replaces []string
}

// A Folder is the reports folder, held by one call. It is safe for concurrent use.
type Folder struct {
	// Path is absolute, and Name is the same folder from the root.
	Path, Name string
	// Scratch is the call's own folder, which goes when the call ends.
	Scratch string

	claim Claim
	locks []*os.File

	mu  sync.Mutex
	err error
}

// Hold makes the reports folder if need be, and keeps every other call out of it until Release.
// The locks are the kernel's, so they go with the process however it dies.
func Hold(c Claim) (*Folder, error) { return hold(c, (*Folder).prepare) }

// HoldScratch is [Hold] for a call that needs only a scratch folder. Other calls can run beside it.
func HoldScratch(dir workspace.Dir, run string) (*Folder, error) {
	return hold(Claim{Dir: dir, Run: run}, (*Folder).makeScratch)
}

func hold(c Claim, prepare func(*Folder) error) (*Folder, error) {
	f := &Folder{Path: c.Path(c.Reports), Name: c.Reports, claim: c}
	f.Scratch = filepath.Join(f.Path, scratchPrefix+c.Run)
	if err := workspace.MkdirAll(f.Path); err != nil {
		return nil, err
	}
	if !workspace.Inside(c.Root, f.Path) {
		return nil, Refusal("the reports folder " + f.Name +
			" is a link out of the root, where no container can follow; make it a real folder")
	}
	if err := prepare(f); err != nil {
		f.Release()
		return nil, err
	}
	return f, nil
}

func (f *Folder) prepare() error {
	if err := f.lock(f.Path); errors.Is(err, syscall.EWOULDBLOCK) {
		return Refusal(fmt.Sprintf("another run is using %s; wait for it to end", f.Name))
	} else if err != nil {
		return err
	}
	if holdsOtherFiles(filepath.Join(f.Path, f.claim.Results)) {
		return Refusal(path.Join(f.Name, f.claim.Results) +
			" holds files that gatehouse did not put there, so it will not be emptied; move or delete it")
	}
	for _, name := range f.claim.Replaces {
		_ = os.Remove(filepath.Join(f.Path, name))
	}
	Sweep(f.Path)
	return f.makeScratch()
}

func (f *Folder) makeScratch() error {
	if err := workspace.MkdirAll(f.Scratch); err != nil {
		return err
	}
	return errors.Join(os.Chmod(f.Scratch, 0o755), f.lock(f.Scratch))
}

func (f *Folder) lock(path string) error {
	dir, err := os.Open(path)
	if err != nil {
		return err
	}
	if err := syscall.Flock(int(dir.Fd()), syscall.LOCK_EX|syscall.LOCK_NB); err != nil {
		_ = dir.Close()
		return err
	}
	f.locks = append(f.locks, dir)
	return nil
}

// Release removes the scratch folder, and lets the next call in.
func (f *Folder) Release() {
	if len(f.locks) > 0 {
		workspace.RemoveAll(f.Scratch)
	}
	for _, lock := range f.locks {
		// A child that is being started holds a copy for a moment, so closing alone would not do.
		_ = syscall.Flock(int(lock.Fd()), syscall.LOCK_UN)
		_ = lock.Close()
	}
}

// Write replaces a file in the folder, and reports whether it could. If not, the old one goes, for it may be green.
func (f *Folder) Write(name string, content func(io.Writer) error) bool {
	file := filepath.Join(f.Path, name)
	ok := f.Wrote(name, workspace.Replace(file, content))
	if !ok {
		_ = os.Remove(file)
	}
	return ok
}

// Wrote takes note of a write that failed, and reports whether it went well.
func (f *Folder) Wrote(name string, err error) bool {
	f.mu.Lock()
	defer f.mu.Unlock()
	if err != nil && f.err == nil {
		f.err = fmt.Errorf("%s could not be written (%w)", path.Join(f.Name, name), workspace.Cause(err))
	}
	return err == nil
}

// Err returns the first write that failed.
func (f *Folder) Err() error {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.err
}
