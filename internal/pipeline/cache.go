package pipeline

import (
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/gatehouse-ci/gatehouse/gates"
	"github.com/gatehouse-ci/gatehouse/internal/git"
	"github.com/gatehouse-ci/gatehouse/internal/manifest/command"
	"github.com/gatehouse-ci/gatehouse/internal/store/reuse"
	"github.com/gatehouse-ci/gatehouse/internal/workspace"
)

// A Cache is where a project's passes are stored. The zero value stores none.
type Cache struct {
	dir, project string
	// chosen is true if the user named the folder, which then holds the gates' caches too.
	chosen bool
}

// CacheOf returns the cache of a root: the folder that the user chose or, for "", one in the user's cache folder.
func CacheOf(ctx context.Context, root, chosen string) (Cache, error) {
	if chosen == "" {
		dir, err := os.UserCacheDir()
		if err != nil {
			return Cache{}, nil
		}
		return Cache{dir: resolveAsFarAsExists(filepath.Join(dir, "gatehouse")), project: shortSum(root)}, nil
	}
	dir := resolveAsFarAsExists(chosen)
	if below, _ := filepath.Rel(dir, root); filepath.IsLocal(below) {
		return Cache{}, fmt.Errorf("the cache folder %s holds the project; name a folder of its own, such as .gatehouse-cache", chosen)
	}
	if info, err := os.Stat(dir); err == nil && !info.IsDir() {
		return Cache{}, fmt.Errorf("the cache folder %s is a file", chosen)
	}
	// The .gitignore that it gets would hide them.
	if files, _ := git.Files(ctx, dir); slices.ContainsFunc(files, isNotOurs) {
		return Cache{}, fmt.Errorf("the cache folder %s holds files of the repository; name a folder of its own, such as .gatehouse-cache", chosen)
	}
	// It may be restored at another path, so the project goes by its place in the repository.
	below, _ := filepath.Rel(git.Top(root), root)
	return Cache{dir, shortSum(below), true}, nil
}

func isNotOurs(name string) bool {
	return name != "./" && !workspace.Selects([]string{"passes", "caches", ".gitignore"}, name)
}

func shortSum(text string) string { return fmt.Sprintf("%.8x", sha256.Sum256([]byte(text))) }

func resolveAsFarAsExists(path string) string {
	if resolved := workspace.RealPath(path); resolved != "" || path == filepath.Dir(path) {
		return resolved
	}
	return filepath.Join(resolveAsFarAsExists(filepath.Dir(filepath.Clean(path))), filepath.Base(path))
}

// Dir returns the folder's absolute path.
func (c Cache) Dir() string { return c.dir }

// folders returns where the gates' caches lie, or "" if they are volumes.
func (c Cache) folders() string {
	if !c.chosen {
		return ""
	}
	return filepath.Join(c.dir, "caches", c.project)
}

// prepare makes a chosen folder, and hides it from git.
func (c Cache) prepare() error {
	ignore := filepath.Join(c.dir, ".gitignore")
	if _, err := os.Lstat(ignore); err == nil || !c.chosen {
		return nil
	}
	if err := workspace.MkdirAll(c.dir); err != nil {
		return err
	}
	return workspace.WriteFile(ignore, []byte("*\n"))
}

// Clear removes the project's stored passes and cache folders, and returns how many passes there were.
func (c Cache) Clear() int {
	if c.dir == "" {
		return 0
	}
	if c.chosen {
		workspace.RemoveAll(c.folders())
	}
	return reuse.Open(c.dir, c.project).Clear()
}

// useCache says how a run's gates use its cache. One that cannot be had costs time, and nothing else.
func (c *call) useCache(s *Selection) gates.Cache {
	if err := s.Cache.prepare(); err != nil {
		c.Console.Warn(fmt.Sprintf("The cache folder %s cannot be written (%v), so it is not used.", s.Cache.dir, workspace.Cause(err)))
		return gates.Cache{}
	}
	c.session.CacheDir, c.session.Caches = s.Cache.dir, s.Cache.folders()
	return gates.Cache{Dir: s.Cache.dir, Project: s.Cache.project, Read: !s.Exploratory() && !s.NoReuse, Write: !s.Exploratory()}
}

// WhyNotReused says what keeps a pass of a gate from standing in for this run of it, or "" if nothing does.
func (s *Selection) WhyNotReused(g gates.Gate) string {
	runner, contained := g.Command.(*command.Container)
	_, preambleContained := g.Preamble.(*command.Container)
	switch {
	case s.Exploratory():
		return "the run is exploratory"
	case !contained:
		return "it runs on the host"
	case len(g.Inputs) == 0:
		return "it declares no inputs"
	case g.Preamble != nil && !preambleContained:
		return "its preamble runs on the host"
	case !runner.Closed():
		return "its runner is on the network " + runner.Network + ", and not on none or services"
	case s.NoReuse:
		return "--no-reuse is set"
	case s.Cache.dir == "":
		return "there is no cache folder; name one with --cache-dir"
	}
	return ""
}

// Inputs lists the files that a gate would take, as the root is now.
func (s *Selection) Inputs(ctx context.Context, g gates.Gate) (workspace.Inputs, error) {
	tree := treeOf(s.Manifest)
	if s.Cache.dir != "" {
		tree.Cache = tree.Name(s.Cache.dir)
	}
	return tree.Inputs(ctx, workspace.InputQuery{Patterns: g.Inputs})
}
