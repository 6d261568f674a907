package container

import (
	"archive/tar"
	"bytes"
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/docker/docker/api/types/container"
	"github.com/docker/docker/api/types/network"
)

// The fields of a line in /etc/passwd.
const (
	nameField = 0
	uidField  = 2
	gidField  = 3
	homeField = 5
	numFields = 7
)

// An account is a user as a container's programs will find it.
type account struct {
	name     string
	uid, gid int
	// passwd is the image's file, with an entry for this user that has the right home.
	passwd string
}

// accountOf finds or makes the entry for a user, given as a name or a uid, with or without a group.
// Java takes its home from that entry and not from HOME, and much else refuses a user who has none.
func accountOf(user, home, passwd string) (account, error) {
	who, group, _ := strings.Cut(user, ":")
	lines := strings.Split(strings.TrimSuffix(passwd, "\n"), "\n")
	i := slices.IndexFunc(lines, func(line string) bool {
		entry := strings.Split(line, ":")
		return len(entry) == numFields && (entry[nameField] == who || entry[uidField] == who)
	})
	if i < 0 {
		if _, err := strconv.Atoi(who); err != nil {
			return account{}, fmt.Errorf("the image has no user named %q", who)
		}
		name := "gatehouse"
		if who == "0" {
			name = "root"
		}
		i, lines = len(lines), append(lines, name+":x:"+who+":0:::/bin/sh")
	}
	entry := strings.Split(lines[i], ":")
	entry[homeField] = home
	if _, err := strconv.Atoi(group); err == nil {
		entry[gidField] = group
	}
	lines[i] = strings.Join(entry, ":")

	a := account{name: entry[nameField], passwd: strings.TrimPrefix(strings.Join(lines, "\n"), "\n") + "\n"}
	a.uid, _ = strconv.Atoi(entry[uidField])
	a.gid, _ = strconv.Atoi(entry[gidField])
	return a, nil
}

// setUpUser gives a created container the account's entry, and hands it its home and its volumes.
// It is all one upload, so the image needs no shell and no chown.
func (e *Engine) setUpUser(ctx context.Context, id string, a account, c Command) error {
	folders := []string{c.Home}
	for _, m := range c.Mounts {
		if m.Volume != "" {
			folders = append(folders, m.Target)
		}
		// The engine would create the parents of a nested mount point as root.
		for parent := path.Dir(m.Target); strings.HasPrefix(parent, c.Home+"/"); parent = path.Dir(parent) {
			folders = append(folders, parent)
		}
	}
	slices.Sort(folders)

	var upload bytes.Buffer
	archive := tar.NewWriter(&upload)
	err := packFile(archive, "etc/passwd", a.passwd)
	if c.Private == nil && c.Network == network.NetworkNone {
		err = errors.Join(err,
			packFile(archive, "etc/hosts", loopbackHosts),
			packFile(archive, "etc/hostname", hostname+"\n"))
	}
	for _, folder := range slices.Compact(folders) {
		err = errors.Join(err, packFolder(archive, strings.TrimPrefix(folder, "/"), 0o755, a.uid, a.gid))
	}
	if err := errors.Join(err, archive.Close()); err != nil {
		return err
	}
	return e.api.CopyToContainer(ctx, id, "/", &upload, container.CopyToContainerOptions{})
}
