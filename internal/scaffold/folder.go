package scaffold

import (
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

var (
	// skippedDirs names the folders that hold dependencies, output or samples, and no project to test.
	skippedDirs = []string{
		"node_modules", "vendor", "third_party", "thirdparty", "external", "extern", "deps",
		"build", "dist", "target", "out", "obj", "bin",
		"testdata", "fixtures", "example", "examples", "samples",
	}
	// skippedDirMarkers are the files that mark such a folder: a submodule, a virtual environment or a build tree.
	skippedDirMarkers = []string{".git", "pyvenv.cfg", "CMakeCache.txt"}
)

// A folder is the root, or one below it that is not skipped. Templates call its exported methods.
type folder struct {
	// Dir is its path from the root.
	Dir string

	root     fs.FS
	parent   *folder
	children []*folder
	files    []string
}

// scan lists the root and the folders below it. It returns an error only if the root itself cannot be listed.
func scan(root fs.FS) (*folder, error) {
	top := &folder{Dir: ".", root: root}
	return top, top.list()
}

func (f *folder) list() error {
	entries, err := fs.ReadDir(f.root, f.Dir)
	isMarker := func(e fs.DirEntry) bool { return slices.Contains(skippedDirMarkers, e.Name()) }
	if f.parent != nil && slices.ContainsFunc(entries, isMarker) {
		return nil
	}
	for _, entry := range entries {
		switch name := entry.Name(); {
		case !entry.IsDir():
			f.files = append(f.files, name)
		case !strings.HasPrefix(name, ".") && !slices.Contains(skippedDirs, name):
			// What cannot be listed, such as a database's files, cannot be tested either.
			if child := (&folder{Dir: path.Join(f.Dir, name), root: f.root, parent: f}); child.list() == nil {
				f.children = append(f.children, child)
			}
		}
	}
	return err
}

// all returns the folder and those below it, each before its children.
func (f *folder) all() []*folder {
	folders := []*folder{f}
	for _, child := range f.children {
		folders = append(folders, child.all()...)
	}
	return folders
}

// Files returns the names in the folder that match a glob.
func (f *folder) Files(glob string) []string {
	return slices.DeleteFunc(slices.Clone(f.files), func(name string) bool {
		return !doublestar.MatchUnvalidated(glob, name)
	})
}

// Has reports whether a name in the folder matches a glob.
func (f *folder) Has(glob string) bool { return len(f.Files(glob)) > 0 }

// Find returns what the first group of a pattern matches in the first such file that has it, or "".
func (f *folder) Find(glob, pattern string) string {
	for _, name := range f.Files(glob) {
		if match := regexp.MustCompile(pattern).FindStringSubmatch(f.read(name)); match != nil {
			return match[1]
		}
	}
	return ""
}

// FindBelow is Find in the folder and all below it, and returns what each has.
func (f *folder) FindBelow(glob, pattern string) []string {
	var found []string
	for _, below := range f.all() {
		if text := below.Find(glob, pattern); text != "" {
			found = append(found, text)
		}
	}
	return found
}

// Nearest returns the first folder, from this one up to the root, that has such a file, or else this one.
func (f *folder) Nearest(glob string) *folder {
	for at := f; at != nil; at = at.parent {
		if at.Has(glob) {
			return at
		}
	}
	return f
}

// FindAbove is Find in the folder, and then in each above it.
func (f *folder) FindAbove(glob, pattern string) string {
	for at := f; at != nil; at = at.parent {
		if text := at.Find(glob, pattern); text != "" {
			return text
		}
	}
	return ""
}

// Path returns the path from the root of a name in the folder.
func (f *folder) Path(name string) string { return path.Join(f.Dir, name) }

var globSyntax = regexp.MustCompile(`[*?[\]{}\\]|^!`)

// literal returns a glob that matches just this path.
func literal(name string) string { return globSyntax.ReplaceAllString(name, `\$0`) }

// Glob is Path for a pattern: the folder's own name is taken literally.
func (f *folder) Glob(pattern string) string {
	return path.Join(literal(f.Dir), pattern)
}

// hasBelow is Has in the folder and all below it.
func (f *folder) hasBelow(glob string) bool {
	return slices.ContainsFunc(f.all(), func(below *folder) bool { return below.Has(glob) })
}

// child returns the folder of a name in this one, or nil.
func (f *folder) child(name string) *folder {
	if i := slices.IndexFunc(f.children, func(c *folder) bool { return c.Dir == f.Path(name) }); i >= 0 {
		return f.children[i]
	}
	return nil
}

// holds reports whether a path from the folder leads to anything.
func (f *folder) holds(name string) bool {
	_, err := fs.Stat(f.root, f.Path(name))
	return err == nil
}

// holdsAnywhere reports whether a folder in this one has such a file at any depth, in skipped folders too.
func (f *folder) holdsAnywhere(name, glob string) bool {
	found, _ := doublestar.Glob(f.root, f.Glob(name+"/**/"+glob), doublestar.WithFilesOnly(), doublestar.WithNoFollow())
	return glob != "" && len(found) > 0
}

// PathTo returns the path from the folder up to one that holds it.
func (f *folder) PathTo(above *folder) string {
	if f == above {
		return "."
	}
	return path.Join("..", f.parent.PathTo(above))
}

// Top returns the root.
func (f *folder) Top() *folder {
	if f.parent == nil {
		return f
	}
	return f.parent.Top()
}

// read returns a file's text, or "" if it cannot be read. The toolchain reports such a file when the gate runs.
func (f *folder) read(name string) string {
	content, _ := fs.ReadFile(f.root, f.Path(name))
	return strings.ReplaceAll(strings.TrimPrefix(string(content), "\ufeff"), "\r\n", "\n")
}

// matches returns the files below this folder that a glob matches, or that lie in a folder that it matches.
func (f *folder) matches(glob string) (files []string) {
	pattern := f.Glob(glob)
	for _, below := range f.all() {
		for _, name := range below.files {
			file := below.Path(name)
			if doublestar.MatchUnvalidated(pattern, file) || doublestar.MatchUnvalidated(pattern+"/**", file) {
				files = append(files, file)
			}
		}
	}
	return files
}
