package workspace

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
)

// The functions here make files that belong to the owner of the folder they are in. The Action runs as root
// in a checkout that is not root's, and anything left to root would defeat the next checkout's clean-up.
// For any other user they are the usual calls.

// Owner returns the owner of path.
func Owner(path string) (uid, gid int, err error) {
	info, err := os.Stat(path)
	if err != nil {
		return 0, 0, err
	}
	stat := info.Sys().(*syscall.Stat_t)
	return int(stat.Uid), int(stat.Gid), nil
}

// User returns whom to run as, to be able to write in a tree. That is its owner, except in a job with a container:
// there the folder is the runner's, and the checkout in it is root's.
func User(root string) (uid, gid int, err error) {
	if os.Geteuid() == 0 && filledByRoot(root) {
		return 0, 0, nil
	}
	return Owner(root)
}

// filledByRoot reports whether root owns at least half of what a folder holds,
// which is more than an earlier step's leftovers.
func filledByRoot(folder string) bool {
	entries, _ := os.ReadDir(folder)
	roots := 0
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && info.Sys().(*syscall.Stat_t).Uid == 0 {
			roots++
		}
	}
	return roots > 0 && 2*roots >= len(entries)
}

// Adopt gives path to the owner of its folder, as far as the file system has owners to give.
func Adopt(path string) {
	if os.Geteuid() != 0 {
		return
	}
	if uid, gid, err := Owner(filepath.Dir(path)); err == nil {
		_ = os.Lchown(path, uid, gid)
	}
}

// AdoptAll is Adopt for a folder and all that is in it.
func AdoptAll(path string) {
	_ = filepath.WalkDir(path, func(name string, _ fs.DirEntry, _ error) error {
		Adopt(name)
		return nil
	})
}

// MkdirAll makes a folder and its missing parents.
func MkdirAll(path string) error {
	err := os.Mkdir(path, 0o777)
	if errors.Is(err, fs.ErrNotExist) {
		if err = MkdirAll(filepath.Dir(path)); err == nil {
			err = os.Mkdir(path, 0o777)
		}
	}
	if err == nil {
		Adopt(path)
		return nil
	}
	if info, statErr := os.Stat(path); statErr == nil && info.IsDir() {
		return nil
	}
	return err
}

// Create makes a file that must not exist yet.
func Create(path string) (*os.File, error) {
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err == nil {
		Adopt(path)
	}
	return f, err
}

// Replace writes a file atomically: a reader finds the old content or the new, never a part.
func Replace(path string, write func(io.Writer) error) error {
	f, err := os.CreateTemp(filepath.Dir(path), "."+filepath.Base(path)+".*")
	if err != nil {
		return err
	}
	defer os.Remove(f.Name())
	Adopt(f.Name())
	if err := errors.Join(write(f), f.Chmod(0o644), f.Close()); err != nil {
		return err
	}
	return os.Rename(f.Name(), path)
}

// WriteFile is Replace for content that is at hand.
func WriteFile(path string, content []byte) error {
	return Replace(path, func(w io.Writer) error {
		_, err := w.Write(content)
		return err
	})
}
