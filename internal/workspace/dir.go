// Package workspace is about the trees that gates run on: laying one on disk, finding files in it,
// their modification times, and who owns what is made.
package workspace

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/gatehouse-ci/gatehouse/internal/evidence/mask"
)

// A Dir is a project's folder on disk: the user's own, or a copy.
type Dir struct {
	// Root is absolute, and free of links.
	Root string
	// Reports is the folder below Root that gatehouse writes to. Searches leave it out.
	Reports string
	// Cache, if set, is the folder below Root that holds stored passes and caches. It is no part of the project.
	Cache string
	// Scope says which caches the gates use here.
	Scope Scope
	// Mask, if set, knows the secrets that the sums of its files must not give away.
	Mask *mask.Mask

	// For a copy of the repository, top is its top, and realTop that of the user's own.
	top, realTop string
	// imagesFrom, if set, is the root that images are built from.
	imagesFrom string
	// lender is set if [Dir.Borrow] may take files.
	lender *lender
	// keepsTimes is true of a [Copy.Twin].
	keepsTimes bool
}

// IsCopy reports whether [Dir.Lay] made the folder.
func (d Dir) IsCopy() bool { return d.top != "" }

// BuildRoot returns the root from which its gates' images are built.
func (d Dir) BuildRoot() string { return cmp.Or(d.imagesFrom, d.Root) }

// RealPaths returns a text with each path into a copy replaced by the same path in the user's repository.
func (d Dir) RealPaths(text string) string { return strings.ReplaceAll(text, d.top, d.realTop) }

// Path returns the absolute path of a name in the tree.
func (d Dir) Path(name string) string { return filepath.Join(d.Root, name) }

// Name is the reverse of Path.
func (d Dir) Name(path string) string {
	name, _ := filepath.Rel(d.Root, path)
	return name
}

// Within reports whether a name is the folder or lies below it. It looks at the names alone.
func Within(name, folder string) bool {
	return folder == "." || name == folder || strings.HasPrefix(name, folder+"/")
}

// Inside reports whether a path, once its links are followed, is the folder or lies below it.
func Inside(folder, path string) bool {
	below, err := filepath.Rel(RealPath(folder), RealPath(path))
	return err == nil && filepath.IsLocal(below)
}

// RealPath returns the one name of a path that exists: absolute, and free of links. Otherwise it returns "".
func RealPath(path string) string {
	absolute, _ := filepath.Abs(path)
	resolved, _ := filepath.EvalSymlinks(absolute)
	return resolved
}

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

// OpenToAll lets every user make files in a folder, and in those below it, as far as they are ours to change.
func OpenToAll(path string) {
	top, err := os.OpenRoot(path)
	if err != nil {
		return
	}
	defer top.Close()
	_ = fs.WalkDir(top.FS(), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			_ = top.Chmod(name, 0o777)
		}
		return nil
	})
}
