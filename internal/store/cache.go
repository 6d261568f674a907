package store

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gatehouse-ci/gatehouse/internal/git"
	"github.com/gatehouse-ci/gatehouse/internal/store/passes"
	"github.com/gatehouse-ci/gatehouse/internal/workspace"
)

// A Cache is a project's part of the cache folder. The zero value is no folder at all.
type Cache struct {
	// Dir is the whole folder's absolute path.
	Dir     string
	project string
	// chosen is true if the user named the folder, which then holds the gates' caches too.
	chosen bool
}

// The folders in the cache folder. Each has one for each project.
const (
	passesName = "passes"
	cachesName = "caches"
	timesName  = "times"
)

// OwnersCache stands for the root's owner in the name of a cache's folder, where any other user has their own name.
const OwnersCache = "owner"

// DefaultCache returns a root's part of the user's cache folder.
func DefaultCache(root string) Cache {
	dir, err := os.UserCacheDir()
	if err != nil {
		return Cache{}
	}
	return Cache{Dir: resolveAsFarAsExists(filepath.Join(dir, "gatehouse")), project: shortSum(root)}
}

// CacheOf returns a root's part of the folder that the user chose or, for "", its [DefaultCache].
func CacheOf(ctx context.Context, root, chosen string) (Cache, error) {
	if chosen == "" {
		return DefaultCache(root), nil
	}
	const advice = "name a folder of its own, such as .gatehouse-cache"
	dir := resolveAsFarAsExists(chosen)
	if below, _ := filepath.Rel(dir, root); filepath.IsLocal(below) {
		return Cache{}, fmt.Errorf("the cache folder %s holds the project; %s", chosen, advice)
	}
	if info, err := os.Stat(dir); err == nil && !info.IsDir() {
		return Cache{}, fmt.Errorf("the cache folder %s is a file", chosen)
	}
	// The .gitignore that it gets would hide them.
	if files, _ := git.Files(ctx, dir); slices.ContainsFunc(files, isNotOurs) {
		return Cache{}, fmt.Errorf("the cache folder %s holds files of the repository; %s", chosen, advice)
	}
	// It may be restored at another path, so the project goes by its place in the repository.
	below, _ := filepath.Rel(git.Top(root), root)
	return Cache{dir, shortSum(below), true}, nil
}

func isNotOurs(name string) bool {
	return name != "./" && !workspace.Selects([]string{passesName, cachesName, timesName, ".gitignore"}, name)
}

func shortSum(text string) string { return fmt.Sprintf("%.8x", sha256.Sum256([]byte(text))) }

func resolveAsFarAsExists(path string) string {
	if resolved := workspace.RealPath(path); resolved != "" || path == filepath.Dir(path) {
		return resolved
	}
	return filepath.Join(resolveAsFarAsExists(filepath.Dir(filepath.Clean(path))), filepath.Base(path))
}

// Passes returns the store of passes. The cache must have a Dir.
func (c Cache) Passes() passes.Folder {
	return passes.Open(filepath.Join(c.Dir, passesName), c.project)
}

// Caches returns the folder for the gates' caches, or "" if they are volumes.
func (c Cache) Caches() string {
	if !c.chosen {
		return ""
	}
	return filepath.Join(c.Dir, cachesName, c.project)
}

// Project returns the user's own folder as gates run in it with this cache.
func (c Cache) Project(root, reports string) workspace.Dir {
	dir := workspace.Dir{Root: root, Reports: reports}
	if c.Dir != "" {
		dir.Cache, dir.Scope.Notes = dir.Name(c.Dir), filepath.Join(c.Dir, timesName, c.project)
	}
	if !c.chosen {
		dir.Scope.LastUser = filepath.Join(root, reports, ".caches-user")
	}
	return dir
}

// Prepare makes a chosen folder, and hides it from git. It fails if a run could not write there.
func (c Cache) Prepare() error {
	if !c.chosen {
		return nil
	}
	if err := workspace.MkdirAll(c.Dir); err != nil {
		return err
	}
	ignore := filepath.Join(c.Dir, ".gitignore")
	if _, err := os.Lstat(ignore); err != nil {
		if err := workspace.WriteFile(ignore, []byte("*\n")); err != nil {
			return err
		}
	}
	for _, folder := range c.Folders() {
		if err := probe(folder); err != nil {
			return err
		}
	}
	caches, _ := os.ReadDir(c.Caches())
	for _, cache := range caches {
		// The cache of a gate with a user of its own is opened to all when it is mounted, or is that user's.
		err := probe(filepath.Join(c.Caches(), cache.Name()))
		if err != nil && (strings.Contains(cache.Name(), "-"+OwnersCache) || !errors.Is(err, fs.ErrPermission)) {
			return err
		}
	}
	return nil
}

// probe tries to make a file in a folder or, if there is none yet, in the nearest above it.
func probe(folder string) error {
	info, err := os.Stat(folder)
	if _, absent := os.Lstat(folder); errors.Is(absent, fs.ErrNotExist) {
		return probe(filepath.Dir(folder))
	}
	if err != nil {
		return err
	}
	if info.Mode()&0o222 == 0 { // root could write there, and the user that a gate runs as could not
		return fs.ErrPermission
	}
	file, err := os.CreateTemp(folder, ".probe-")
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	return file.Close()
}

// Folders returns the project's folders: of stored passes, of the gates' caches, and of their files' times.
func (c Cache) Folders() (folders []string) {
	if c.Dir == "" {
		return nil
	}
	for _, name := range []string{passesName, cachesName, timesName} {
		folders = append(folders, filepath.Join(c.Dir, name, c.project))
	}
	return folders
}
