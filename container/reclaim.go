package container

import (
	"archive/tar"
	"bytes"
	"context"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/docker/docker/api/types/container"

	"github.com/gatehouse-ci/gatehouse/internal/workspace"
)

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
