package selftest

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gatehouse-ci/gatehouse/internal/git"
	"github.com/gatehouse-ci/gatehouse/internal/workspace"
)

// A mirror is a folder into which files are copied from another.
type mirror struct {
	from, path string
	// tree is the only way in, so no link can lead a write back to the real files.
	tree *os.Root
}

func newMirror(from, path string) (*mirror, error) {
	if err := workspace.MkdirAll(path); err != nil {
		return nil, err
	}
	tree, err := os.OpenRoot(path)
	return &mirror{from, path, tree}, err
}

func (m *mirror) close() { _ = m.tree.Close() }

// list names the files and links at or below a path of the root. With byGit, it leaves out those that git ignores.
func list(ctx context.Context, root, name string, withhold func(string) bool, byGit bool) (names []string, err error) {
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
	more, err := listAll(ctx, root, name, below, withhold, byGit)
	return append(names, more...), err
}

func listAll(ctx context.Context, root, folder string, entries []string, withhold func(string) bool, byGit bool) (names []string, _ error) {
	for _, entry := range entries {
		more, err := list(ctx, root, path.Join(folder, entry), withhold, byGit)
		if err != nil {
			return nil, err
		}
		names = append(names, more...)
	}
	return names, nil
}

// copyAll brings over files that lie in dir, to where they would be if dir were the top.
func (m *mirror) copyAll(ctx context.Context, dir string, names []string) error {
	for _, name := range names {
		to, _ := filepath.Rel(dir, name)
		if err := errors.Join(ctx.Err(), m.copy(to, name, 0)); err != nil {
			return err
		}
	}
	return nil
}

// copy brings over one file, link or empty folder. Anything else, such as a socket, is left behind.
func (m *mirror) copy(to, name string, extra fs.FileMode) error {
	from := filepath.Join(m.from, name)
	info, err := os.Lstat(from)
	switch {
	case err != nil:
		return err
	case info.IsDir():
		return m.mkdirAll(to)
	case info.Mode().Type() == fs.ModeSymlink:
		target, err := os.Readlink(from)
		if err != nil {
			return err
		}
		if below, inRoot := strings.CutPrefix(target+"/", m.from+"/"); inRoot {
			target, _ = filepath.Rel(path.Dir(to), path.Clean(below))
		}
		return m.place(to, func(fresh string) error { return m.tree.Symlink(target, fresh) })
	case !info.Mode().IsRegular():
		return nil
	}
	content, err := os.Open(from)
	if err != nil {
		return err
	}
	defer content.Close()
	return m.write(to, content, info.Mode().Perm()|extra)
}

func (m *mirror) write(name string, content io.Reader, mode fs.FileMode) error {
	return m.place(name, func(fresh string) error {
		file, err := m.tree.OpenFile(fresh, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
		if err != nil {
			return err
		}
		_, err = io.Copy(file, content)
		return errors.Join(err, file.Chmod(mode), file.Close())
	})
}

// place makes a file beside its place and then moves it there. So it is never the same file as one
// that it replaces, and the harvest knows it for new however soon it follows.
func (m *mirror) place(name string, create func(fresh string) error) error {
	fresh := path.Join(path.Dir(name), ".gatehouse-new")
	if err := m.mkdirAll(path.Dir(name)); err != nil {
		return err
	}
	if err := create(fresh); err != nil {
		return err
	}
	workspace.Adopt(filepath.Join(m.path, fresh))
	if err := m.tree.Rename(fresh, name); err != nil {
		return fmt.Errorf("%s cannot be written: %w", name, errors.Unwrap(err))
	}
	return nil
}

func (m *mirror) mkdirAll(name string) error {
	if _, err := m.tree.Stat(name); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if err := m.mkdirAll(path.Dir(name)); err != nil {
		return err
	}
	defer workspace.Adopt(filepath.Join(m.path, name))
	return m.tree.Mkdir(name, 0o755)
}
