package workspace

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/gatehouse-ci/gatehouse/internal/git"
)

// A Copy is a folder into which files are copied from another.
type Copy struct {
	From, Path string
	// Files is the only way in, so no link can lead a write back to the real files.
	Files *os.Root
}

// NewCopy makes the folder at path, for files from the folder from.
func NewCopy(from, path string) (*Copy, error) {
	if err := MkdirAll(path); err != nil {
		return nil, err
	}
	tree, err := os.OpenRoot(path)
	return &Copy{from, path, tree}, err
}

// Close leaves the files where they are.
func (c *Copy) Close() { _ = c.Files.Close() }

// List names the files and links at or below a path of the root. With byGit, it leaves out those that git ignores.
func List(ctx context.Context, root, name string, withhold func(string) bool, byGit bool) (names []string, err error) {
	full := filepath.Join(root, name)
	info, err := os.Lstat(full)
	switch {
	case errors.Is(err, fs.ErrNotExist) || withhold(name) || path.Base(name) == ".git":
		return nil, nil
	case err != nil:
		return nil, err
	case !info.IsDir():
		return []string{name}, nil
	}
	var below []string
	if byGit {
		if below, err = git.Files(ctx, full); err != nil {
			return nil, err
		}
	}
	// A folder of which git knows nothing is taken whole: it was asked for by name.
	if byGit = len(below) > 0 && !slices.Contains(below, "./"); !byGit {
		entries, err := os.ReadDir(full)
		if err != nil {
			return nil, err
		}
		names, below = []string{name}, nil
		for _, entry := range entries {
			below = append(below, entry.Name())
		}
	}
	more, err := ListAll(ctx, root, name, below, withhold, byGit)
	return append(names, more...), err
}

// ListAll is List for several entries of a folder.
func ListAll(ctx context.Context, root, folder string, entries []string, withhold func(string) bool, byGit bool) (names []string, _ error) {
	for _, entry := range entries {
		more, err := List(ctx, root, path.Join(folder, entry), withhold, byGit)
		if err != nil {
			return nil, err
		}
		names = append(names, more...)
	}
	return names, nil
}

// AddAll brings over files that lie in dir, to where they would be if dir were the top.
func (c *Copy) AddAll(ctx context.Context, dir string, names []string) error {
	for _, name := range names {
		to, _ := filepath.Rel(dir, name)
		if err := errors.Join(ctx.Err(), c.Add(to, name, 0)); err != nil {
			return err
		}
	}
	return nil
}

// Add brings over one file, link or empty folder. Anything else, such as a socket, is left behind.
func (c *Copy) Add(to, name string, extra fs.FileMode) error {
	from := filepath.Join(c.From, name)
	info, err := os.Lstat(from)
	switch {
	case err != nil:
		return err
	case info.IsDir():
		return c.mkdirAll(to)
	case info.Mode().Type() == fs.ModeSymlink:
		target, err := Tree{Root: c.From}.linkTarget(name, to)
		if err != nil {
			return err
		}
		return c.place(to, func(fresh string) error { return c.Files.Symlink(target, fresh) })
	case !info.Mode().IsRegular():
		return nil
	}
	content, err := os.Open(from)
	if err != nil {
		return err
	}
	defer content.Close()
	return c.Write(to, content, info.Mode().Perm()|extra)
}

// Write puts in a file with this content.
func (c *Copy) Write(name string, content io.Reader, mode fs.FileMode) error {
	return c.place(name, func(fresh string) error {
		file, err := c.Files.OpenFile(fresh, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
		if err != nil {
			return err
		}
		_, err = io.Copy(file, content)
		return errors.Join(err, file.Chmod(mode), file.Close())
	})
}

// place makes a file beside its place and then moves it there. So it is never the same file as one
// that it replaces, and is known to be fresh however soon it follows.
func (c *Copy) place(name string, create func(fresh string) error) error {
	fresh := path.Join(path.Dir(name), ".gatehouse-"+rand.Text())
	if err := c.mkdirAll(path.Dir(name)); err != nil {
		return err
	}
	if err := create(fresh); err != nil {
		_ = c.Files.Remove(fresh)
		return err
	}
	Adopt(filepath.Join(c.Path, fresh))
	if err := c.Files.Rename(fresh, name); err != nil {
		return fmt.Errorf("%s cannot be written: %w", name, errors.Unwrap(err))
	}
	return nil
}

func (c *Copy) mkdirAll(name string) error {
	if _, err := c.Files.Stat(name); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if err := c.mkdirAll(path.Dir(name)); err != nil {
		return err
	}
	if err := c.Files.Mkdir(name, 0o755); err != nil && !errors.Is(err, fs.ErrExist) {
		return err
	}
	Adopt(filepath.Join(c.Path, name))
	return nil
}
