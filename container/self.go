package container

import (
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/docker/docker/api/types/container"
	"github.com/docker/docker/api/types/mount"
	"github.com/docker/docker/api/types/network"

	"github.com/gatehouse-ci/gatehouse/internal/workspace"
)

// The engine mounts /etc/hostname from a folder named for the container. Where containers share
// a network, as under act, that is the other one, which has the same workspace and network.
var hostnameMount = regexp.MustCompile(`/([0-9a-f]{64})/(?:userdata/)?hostname /etc/hostname `)

// ownContainer returns the id of the container that this process runs in, or "".
func ownContainer() string {
	mounts, _ := os.ReadFile("/proc/self/mountinfo")
	if found := hostnameMount.FindSubmatch(mounts); found != nil {
		return string(found[1])
	}
	return ""
}

// Source returns the engine's own path for a path of this process.
// The two differ when this process runs in a container beside those that it starts.
func (e *Engine) Source(local string) (string, error) {
	m, err := e.locate(local)
	return m.path, err
}

// An enginePath is a local path as the engine knows it.
type enginePath struct {
	path   string
	volume string // set if the path is the whole of a volume
}

func (e *Engine) locate(local string) (enginePath, error) {
	if e.self == nil {
		return enginePath{path: local}, nil
	}
	var nearest container.MountPoint
	var below string
	for _, m := range e.ownMounts() {
		rest, err := filepath.Rel(m.Destination, local)
		if err == nil && filepath.IsLocal(rest) && len(m.Destination) > len(nearest.Destination) {
			nearest, below = m, rest
		}
	}
	if nearest.Source == "" {
		err := fmt.Errorf("%s exists only in this container, so no other can see it; mount it as a bind or a volume",
			local)
		return enginePath{}, fail(ErrEngine, err)
	}
	s := enginePath{path: path.Join(nearest.Source, below)}
	if nearest.Type == mount.TypeVolume && below == "." {
		s.volume = nearest.Name
	}
	return s, nil
}

// withNested adds to a command's mounts what this process's container has mounted below their sources.
// The engine's own folder does not hold that, so the command would see whatever lies under it.
func (e *Engine) withNested(mounts []Mount) []Mount {
	if e.self == nil {
		return mounts
	}
	all := slices.Clone(mounts)
	for _, m := range mounts {
		for _, own := range e.ownMounts() {
			below, nested := strings.CutPrefix(own.Destination, m.Source+"/")
			target := path.Join(m.Target, below)
			hidden := slices.ContainsFunc(mounts, func(other Mount) bool {
				return len(other.Target) > len(m.Target) && strings.HasPrefix(target+"/", other.Target+"/")
			})
			// Sockets are left out, so that a command never gets the engine's.
			if m.Volume == "" && nested && !hidden && !isSocket(own.Destination) {
				all = append(all, Mount{Source: own.Destination, Target: target, ReadOnly: m.ReadOnly || !own.RW})
			}
		}
	}
	return all
}

func isSocket(name string) bool {
	info, err := os.Stat(name)
	return err == nil && info.Mode().Type() == fs.ModeSocket
}

// ownMounts returns the mounts of this process's container, including its tmpfs mounts, which have no source.
func (e *Engine) ownMounts() []container.MountPoint {
	mounts := slices.Clone(e.self.Mounts)
	for destination := range e.self.HostConfig.Tmpfs {
		mounts = append(mounts, container.MountPoint{Type: mount.TypeTmpfs, Destination: path.Clean(destination)})
	}
	return mounts
}

// OwnNetwork names the network that this process is on: its container's, or else the host's.
func (e *Engine) OwnNetwork() string {
	switch {
	case e.self == nil:
		return network.NetworkHost
	case e.self.HostConfig.NetworkMode.IsDefault():
		return network.NetworkBridge
	default:
		return string(e.self.HostConfig.NetworkMode)
	}
}

// Owner returns the user, as uid:gid, whose files in a mounted folder belong to that folder's owner.
// Under a rootless engine that is root, which stands for the user who runs the engine.
// It is also root if this process is, and root owns most of what the folder holds.
func (e *Engine) Owner(folder string) (string, error) {
	if e.rootless && e.self == nil {
		return "0:0", nil
	}
	uid, gid, err := workspace.User(folder)
	if err != nil {
		return "", fail(errStart, err)
	}
	return fmt.Sprintf("%d:%d", uid, gid), nil
}
