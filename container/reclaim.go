package container

import (
	"archive/tar"
	"bytes"
	"cmp"
	"context"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/docker/docker/api/types/container"
	"github.com/docker/docker/api/types/image"
	"github.com/docker/docker/api/types/mount"
	"github.com/docker/docker/api/types/network"

	"github.com/gatehouse-ci/gatehouse/internal/workspace"
)

// Reclaim lets this process empty folders of its own in which containers wrote as another user. It mounts each in a
// container that is never started, for which any image that the engine holds will do.
// If it fails, the removal will say what is left.
func (e *Engine) Reclaim(ctx context.Context, folders []string, labels map[string]string) {
	for _, folder := range folders {
		info, err := os.Lstat(folder)
		if uid, _, _ := workspace.Owner(folder); err != nil || !info.IsDir() || uid != os.Geteuid() || uid == 0 {
			continue
		}
		c := Command{Mounts: []Mount{{Source: folder, Target: "/.gatehouse-reclaim"}}, Temporary: []string{folder}}
		if id := e.createHolder(ctx, c.Mounts[0], labels); id != "" {
			e.reclaim(ctx, id, c)
			_ = e.remove(ctx, id) // its labels let a sweep find it
		}
	}
}

// createHolder creates a container that only holds a mount, and returns its id, or "" if it cannot.
func (e *Engine) createHolder(ctx context.Context, m Mount, labels map[string]string) string {
	mounted, err := e.mount(m)
	if err != nil {
		return ""
	}
	images, _ := e.api.ImageList(ctx, image.ListOptions{})
	slices.SortFunc(images, func(a, b image.Summary) int { return cmp.Compare(a.Size, b.Size) })
	const mostTried = 5 // one may be for another platform, or have just been removed
	for _, local := range images[:min(len(images), mostTried)] {
		config := &container.Config{Cmd: []string{"none"}, User: "0", Labels: labels}
		host := &container.HostConfig{
			NetworkMode: network.NetworkNone, SecurityOpt: e.securityOptions(), Mounts: []mount.Mount{mounted},
		}
		if id, err := e.create(ctx, Image{inspected: image.InspectResponse{ID: local.ID}}, config, host); err == nil {
			return id
		}
	}
	return ""
}

// reclaim takes over the folders that another user made in a command's temporary folders, so that this process
// can empty them. An upload of each folder's entry does that, and needs no program in the image.
// If it fails, the removal will say what is left.
func (e *Engine) reclaim(ctx context.Context, id string, c Command) {
	uid, gid := os.Geteuid(), os.Getegid()
	if uid == 0 {
		return
	}
	if e.rootless && e.self == nil {
		uid, gid = 0, 0
	}
	ctx, cancel := e.cleanupContext(ctx)
	defer cancel()
	for _, folder := range c.Temporary {
		target, mounted := c.targetOf(folder)
		// The subfolders of an unreadable folder are found only in the next round.
		for done := []string(nil); mounted; {
			foreign := foreignFolders(folder)
			if len(foreign) == 0 || slices.Equal(foreign, done) {
				break
			}
			if err := e.chown(ctx, id, target, foreign, uid, gid); err != nil {
				break
			}
			done = foreign
		}
	}
}

// targetOf returns where the container has a folder of this process.
func (c Command) targetOf(folder string) (target string, mounted bool) {
	for _, m := range c.Mounts {
		below, err := filepath.Rel(m.Source, folder)
		if m.Source != "" && !m.ReadOnly && err == nil && filepath.IsLocal(below) {
			return path.Join(m.Target, below), true
		}
	}
	return "", false
}

// foreignFolders lists the folders below root that belong to another user.
func foreignFolders(root string) (names []string) {
	_ = filepath.WalkDir(root, func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && name != root {
			if uid, _, err := workspace.Owner(name); err == nil && uid != os.Geteuid() {
				below, _ := filepath.Rel(root, name)
				names = append(names, below)
			}
		}
		return nil
	})
	return names
}

// chown gives folders a new owner. It makes them writable by all, since a parallel command may still be using them.
func (e *Engine) chown(ctx context.Context, id, parent string, folders []string, uid, gid int) error {
	var upload bytes.Buffer
	archive := tar.NewWriter(&upload)
	for _, name := range folders {
		if err := packFolder(archive, name, 0o777, uid, gid); err != nil {
			return err
		}
	}
	if err := archive.Close(); err != nil {
		return err
	}
	return e.api.CopyToContainer(ctx, id, parent, &upload, container.CopyToContainerOptions{})
}
