// Package store keeps the reports folder: who may write to it, and each gate's share of the results in it.
package store

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/gatehouse-ci/gatehouse/internal/workspace"
)

const scratchPrefix = ".scratch-"

// A Refusal is a reason not to begin. Nothing has been changed.
type Refusal string

func (r Refusal) Error() string { return string(r) }

// Cause drops the path from an error, which the sentence around it gives in a shorter form.
func Cause(err error) error {
	if pathErr, ok := errors.AsType[*os.PathError](err); ok {
		return pathErr.Err
	}
	if linkErr, ok := errors.AsType[*os.LinkError](err); ok {
		return linkErr.Err
	}
	return err
}

// A Folder is the reports folder, held by one call.
type Folder struct {
	// Path is absolute, and Name is the same folder from the root.
	Path, Name string
	// Scratch is the call's own folder, which goes when the call ends.
	Scratch string

	locks []*os.File
}

// Hold makes the reports folder if need be, and keeps every other call out of it until Release.
// The locks are the kernel's, so they go with the process however it dies.
//
// replaces names the files in which the call is to give its verdict. If the folder is too full
// for the call to begin, they are removed, for the last call's may be green.
func Hold(root, name, run string, replaces ...string) (*Folder, error) {
	f := &Folder{Path: filepath.Join(root, name), Name: name}
	if err := workspace.MkdirAll(f.Path); err != nil {
		return nil, err
	}
	resolved, err := filepath.EvalSymlinks(f.Path)
	if err != nil {
		return nil, err
	}
	if below, _ := filepath.Rel(root, resolved); !filepath.IsLocal(below) {
		return nil, Refusal(fmt.Sprintf("the reports folder %s is a link out of the root, where no container can follow; make it a real folder", name))
	}
	if err := f.lock(f.Path); errors.Is(err, syscall.EWOULDBLOCK) {
		return nil, Refusal(fmt.Sprintf("another run is using %s; wait for it to end", name))
	} else if err != nil {
		return nil, err
	}
	entries, _ := os.ReadDir(f.Path)
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), scratchPrefix) {
			RemoveAll(filepath.Join(f.Path, entry.Name())) // a dead run's
		}
	}
	f.Scratch = filepath.Join(f.Path, scratchPrefix+run)
	if err = workspace.MkdirAll(f.Scratch); err == nil {
		err = errors.Join(os.Chmod(f.Scratch, 0o755), f.lock(f.Scratch))
	}
	if err != nil {
		for _, file := range replaces {
			_ = os.Remove(filepath.Join(f.Path, file))
		}
		f.Release()
		return nil, err
	}
	return f, nil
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
	RemoveAll(f.Scratch)
	for _, lock := range f.locks {
		// A child that is being started holds a copy for a moment, so closing alone would not do.
		_ = syscall.Flock(int(lock.Fd()), syscall.LOCK_UN)
		_ = lock.Close()
	}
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

// RemoveAll removes what it can of a folder, read-only folders in it too.
func RemoveAll(path string) {
	if os.RemoveAll(path) == nil {
		return
	}
	_ = filepath.WalkDir(path, func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			_ = os.Chmod(name, 0o700)
		}
		return nil
	})
	_ = os.RemoveAll(path)
}
