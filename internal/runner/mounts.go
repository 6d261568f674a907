package runner

import (
	"cmp"
	"crypto/rand"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/gatehouse-ci/gatehouse/container"
	"github.com/gatehouse-ci/gatehouse/gates"
	"github.com/gatehouse-ci/gatehouse/internal/manifest/command"
	"github.com/gatehouse-ci/gatehouse/internal/store"
	"github.com/gatehouse-ci/gatehouse/internal/workspace"
)

// stepFolder is where a command that runs in a copy finds the folder for its marker and results.
const stepFolder = "/run/gatehouse"

// rootOf returns the tree that a step is to see.
func (in *containers) rootOf(step gates.Step) string { return cmp.Or(step.Root, in.dir.Root) }

// placer returns a function that turns one of a step's paths into what its container calls it.
func (in *containers) placer(step gates.Step, c *command.Container) func(string) string {
	ours, theirs := in.dir.Root, c.Workdir
	if step.Root != "" {
		ours, theirs = filepath.Dir(step.Marker), stepFolder
	}
	return func(local string) string { return path.Join(theirs, strings.TrimPrefix(local, ours)) }
}

// mountSource returns the path in a root that a mount shows, with its links followed.
func mountSource(root string, m command.Mount) (string, error) {
	source, err := filepath.EvalSymlinks(filepath.Join(root, m.Source))
	if err != nil {
		return "", fmt.Errorf("there is no %s to mount", m.Source)
	}
	below, _ := filepath.Rel(root, source)
	if !filepath.IsLocal(below) {
		return "", fmt.Errorf("the mount %s is a link out of the root", m.Source)
	}
	return below, nil
}

// declaredMounts returns a command's own mounts.
// With a copy they show the copy's files, so that none leads back to the root.
func (in *containers) declaredMounts(step gates.Step, c *command.Container) (mounts []container.Mount, _ error) {
	for _, m := range c.Mounts {
		if source, err := mountSource(in.dir.Root, m); err == nil {
			m.Source = source // a copy has what a link leads to, and may lack the link
		}
		source, err := mountSource(in.rootOf(step), m)
		if err != nil {
			return nil, err
		}
		source = filepath.Join(in.rootOf(step), source)
		mounts = append(mounts, container.Mount{Source: source, Target: m.Target, ReadOnly: m.ReadOnly})
	}
	return mounts, nil
}

// mountTree adds the root, the gate's home and the caches, and hides the cache folder.
func (in *containers) mountTree(cmd *container.Command, step gates.Step, c *command.Container) error {
	root := in.rootOf(step)
	in.home = cmp.Or(in.home, "gatehouse-home-"+strings.ToLower(rand.Text()[:12]))
	for _, cache := range c.Caches {
		// The user's own files have their own times, and in a shell any file may be edited.
		if step.Root == "" && !in.dir.IsCopy() || c.InPlaceOf != nil {
			in.dir.Scope.Forget(cache.Volume)
		}
		mount, err := in.cacheMount(cache, c.User, cmd.User)
		if err != nil {
			return err
		}
		cmd.Mounts = append(cmd.Mounts, mount)
	}
	for _, m := range cmd.Mounts {
		if below, inTree := strings.CutPrefix(m.Target, c.Workdir+"/"); inTree {
			if err := makeMountPoint(filepath.Join(root, below), m); err != nil {
				return err
			}
		}
	}
	// A runner would take the tests of cached dependencies for the project's, and could change the stored passes.
	if cache, _ := filepath.Rel(root, in.session.CacheDir); in.session.HideCache && filepath.IsLocal(cache) {
		empty := filepath.Join(filepath.Dir(step.Marker), "no-cache")
		if err := workspace.MkdirAll(empty); err != nil {
			return err
		}
		cmd.Mounts = append(cmd.Mounts, container.Mount{Source: empty, Target: path.Join(c.Workdir, cache)})
	}
	cmd.Mounts = append(cmd.Mounts,
		container.Mount{Source: root, Target: c.Workdir},
		container.Mount{Volume: in.home, Target: command.Home, Labels: in.session.labels()})
	if step.Root != "" {
		cmd.Mounts = append(cmd.Mounts, container.Mount{Source: filepath.Dir(step.Marker), Target: stepFolder})
	}
	return nil
}

// cacheMount gives each user a cache of their own, since what one has written the next could not change.
// declared is the manifest's user, if any, and actual is who the command runs as.
func (in *containers) cacheMount(cache command.Cache, declared, actual string) (container.Mount, error) {
	suffix := in.dir.Scope.Suffix() // what is built from another tree must never reach a real run
	if in.session.Caches == "" {
		user, _, _ := strings.Cut(actual, ":")
		return container.Mount{
			Volume: strings.Join([]string{"gatehouse", in.session.id, cache.Volume, user + suffix}, "-"),
			Target: cache.Path, Labels: map[string]string{rootLabel: in.session.id, cacheLabel: cache.Volume},
		}, nil
	}
	// The root's owner goes by no number, which may differ on the machine where the folder is restored.
	user, _, _ := strings.Cut(cmp.Or(declared, store.OwnersCache), ":")
	dir := filepath.Join(in.session.Caches, cache.Volume+"-"+filepath.Base(user)+suffix)
	err := workspace.MkdirAll(dir)
	if err == nil && declared != "" {
		_ = os.Chmod(dir, 0o777) // if it is not ours to change, it is that user's already
	}
	return container.Mount{Source: dir, Target: cache.Path}, err
}

// makeMountPoint forestalls the engine, which would make it in the tree as root.
func makeMountPoint(point string, m container.Mount) error {
	if _, err := os.Lstat(point); err == nil {
		return nil
	}
	if info, err := os.Stat(m.Source); err != nil || info.IsDir() {
		return workspace.MkdirAll(point)
	}
	if err := workspace.MkdirAll(filepath.Dir(point)); err != nil {
		return err
	}
	return workspace.WriteFile(point, nil)
}
