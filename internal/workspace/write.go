package workspace

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
)

// A Writer puts files into a folder. No link in the folder can lead a write out of it.
type Writer struct{ *os.Root }

// NewWriter opens a folder, and makes it if need be.
func NewWriter(path string) (Writer, error) {
	if err := MkdirAll(path); err != nil {
		return Writer{}, err
	}
	root, err := os.OpenRoot(path)
	return Writer{root}, err
}

// Add copies one file, link or empty folder of from, and adds extra to a file's mode.
// Anything else, such as a socket, is left behind.
func (w Writer) Add(to string, from Dir, name string, extra fs.FileMode) error {
	info, err := os.Lstat(from.Path(name))
	switch {
	case err != nil:
		return err
	case info.IsDir():
		return w.mkdirAll(to)
	case info.Mode().Type() == fs.ModeSymlink:
		target, err := from.linkTarget(name, to)
		if err != nil {
			return err
		}
		return w.replace(to, func(temp string) error { return w.Symlink(target, temp) })
	case !info.Mode().IsRegular():
		return nil
	}
	content, err := os.Open(from.Path(name))
	if err != nil {
		return err
	}
	defer content.Close()
	return w.Write(to, content, info.Mode().Perm()|extra)
}

// Write puts in a file with this content.
func (w Writer) Write(name string, content io.Reader, mode fs.FileMode) error {
	return w.replace(name, func(temp string) error {
		file, err := w.OpenFile(temp, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
		if err != nil {
			return err
		}
		_, err = io.Copy(file, content)
		return errors.Join(err, file.Chmod(mode), file.Close())
	})
}

// replace makes a file beside its place and then moves it there. So it is never the same file as one
// that it replaces, and is known to be fresh however soon it follows.
func (w Writer) replace(name string, create func(temp string) error) error {
	temp := path.Join(path.Dir(name), ".gatehouse-"+rand.Text())
	if err := w.mkdirAll(path.Dir(name)); err != nil {
		return err
	}
	if err := create(temp); err != nil {
		_ = w.Remove(temp)
		return err
	}
	Adopt(filepath.Join(w.Name(), temp))
	if err := w.Rename(temp, name); err != nil {
		return fmt.Errorf("%s cannot be written: %w", name, errors.Unwrap(err))
	}
	return nil
}

func (w Writer) mkdirAll(name string) error {
	if _, err := w.Stat(name); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if err := w.mkdirAll(path.Dir(name)); err != nil {
		return err
	}
	if err := w.Mkdir(name, 0o755); err != nil && !errors.Is(err, fs.ErrExist) {
		return err
	}
	Adopt(filepath.Join(w.Name(), name))
	return nil
}
