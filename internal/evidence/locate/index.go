package locate

import (
	"context"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/gatehouse-ci/gatehouse/internal/git"
)

// An Index knows the files of a repository. It is safe for concurrent use.
// Within it, paths have slashes and are relative to the repository's top.
type Index struct {
	top  string // on the host
	root string // the manifest's folder

	files       func() *listing
	goModules   func() map[string][]string
	present     cache[bool]
	logLines    cache[[]int]
	packages    cache[string]
	targets     cache[string]
	artifacts   cache[string]
	moduleNames cache[bool]
	lengths     cache[int]
}

// New returns the index of the repository at top, whose manifest lies in root. Both
// are absolute and free of links. Nothing is read until there is an issue to place.
// leaveOut names folders, from top, that hold none of the project's files even if git does not ignore them.
func New(ctx context.Context, top, root string, leaveOut ...string) *Index {
	x := &Index{top: top, root: "."}
	if rel, err := filepath.Rel(top, root); err == nil && filepath.IsLocal(rel) {
		x.root = filepath.ToSlash(rel)
	}
	isLeftOut := func(file string) bool {
		return slices.ContainsFunc(leaveOut, func(folder string) bool { return strings.HasPrefix(file, folder+"/") })
	}
	x.files = sync.OnceValue(func() *listing { return newListing(slices.DeleteFunc(list(ctx, top), isLeftOut)) })
	x.goModules = sync.OnceValue(x.readGoModules)
	return x
}

// exists reports whether file is a regular file that can be reached without leaving the repository.
func (x *Index) exists(file string) bool {
	return x.present.get(file, func() bool {
		top, err := os.OpenRoot(x.top)
		if err != nil {
			return false
		}
		defer top.Close()
		info, err := top.Stat(filepath.FromSlash(file))
		return err == nil && info.Mode().IsRegular()
	})
}

// source returns the text of a file, or "" if it cannot be had.
func (x *Index) source(file string) string {
	if !x.exists(file) {
		return ""
	}
	data, _ := os.ReadFile(filepath.Join(x.top, filepath.FromSlash(file)))
	return string(data)
}

// A listing holds the project's files, which leaves out those that git ignores.
type listing struct {
	all map[string]bool
	// byEnd finds files by their name, and by their folder's name and theirs.
	byEnd map[string][]string
	// modules are the folders with a build file.
	modules map[string]bool
}

var buildFiles = []string{
	"package.json", "pom.xml", "build.gradle", "build.gradle.kts", "build.sbt", "pyproject.toml", "setup.py",
	"go.mod", "Cargo.toml", "composer.json", "Gemfile", "pubspec.yaml", "Package.swift", "mix.exs",
}

func newListing(files []string) *listing {
	l := &listing{all: make(map[string]bool, len(files)), byEnd: map[string][]string{}, modules: map[string]bool{}}
	for _, file := range files {
		l.all[file] = true
		name := path.Base(file)
		l.byEnd[name] = append(l.byEnd[name], file)
		if end := lastTwo(file); end != name {
			l.byEnd[end] = append(l.byEnd[end], file)
		}
		if slices.Contains(buildFiles, name) || strings.HasSuffix(name, "proj") {
			l.modules[path.Dir(file)] = true
		}
	}
	return l
}

// endingIn returns the files whose last path elements are those of end.
func (l *listing) endingIn(end string) (files []string) {
	for _, file := range l.byEnd[lastTwo(end)] {
		if before, ok := strings.CutSuffix(file, end); ok && (before == "" || strings.HasSuffix(before, "/")) {
			files = append(files, file)
		}
	}
	return files
}

func lastTwo(file string) string {
	name := max(0, strings.LastIndexByte(file, '/'))
	return file[strings.LastIndexByte(file[:name], '/')+1:]
}

// list returns the files under top that git lists. If git fails or lists none, it walks the folder.
func list(ctx context.Context, top string) []string {
	if files, err := git.Files(ctx, top); err == nil && len(files) > 0 {
		return files
	}
	var files []string
	_ = fs.WalkDir(os.DirFS(top), ".", func(file string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil: // what cannot be listed cannot be pointed at
		case !entry.IsDir():
			files = append(files, file)
		case entry.Name() == ".git" || slices.Contains(installedFolders, entry.Name()):
			return fs.SkipDir
		}
		return nil
	})
	return files
}

// A cache holds values that are computed on first use. It is safe for concurrent use.
type cache[V any] struct{ values sync.Map }

func (m *cache[V]) get(key string, compute func() V) V {
	value, ok := m.values.Load(key)
	if !ok {
		value, _ = m.values.LoadOrStore(key, compute())
	}
	return value.(V)
}
