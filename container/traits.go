package container

import (
	"context"
	"net/http"
	"slices"
	"strings"

	"github.com/docker/docker/api/types/build"
)

// traits are the ways in which engines differ.
type traits struct {
	// podmanVersion is "" for Docker.
	podmanVersion   string
	prefersBuildKit bool
	containerdStore bool
	rootless        bool
	selinux         bool
	snap            bool
}

func (t traits) isPodman() bool { return t.podmanVersion != "" }

// detectTraits returns the engine's traits, from its info and its ping.
func (e *Engine) detectTraits(ctx context.Context) (traits, error) {
	info, err := e.api.Info(ctx)
	if err != nil {
		return traits{}, err
	}
	// The client's own ping drops Podman's header.
	ping, err := e.request(ctx, http.MethodHead, "/_ping", nil, nil)
	if err != nil {
		return traits{}, err
	}
	has := func(option string) bool {
		return slices.ContainsFunc(info.SecurityOptions, func(listed string) bool {
			return strings.Contains(listed, "name="+option)
		})
	}
	return traits{
		podmanVersion:   ping.Get("Libpod-Api-Version"),
		prefersBuildKit: ping.Get("Builder-Version") == string(build.BuilderBuildKit),
		containerdStore: slices.Contains(info.DriverStatus, [2]string{"driver-type", "io.containerd.snapshotter.v1"}),
		rootless:        has("rootless"),
		selinux:         has("selinux"),
		snap:            strings.HasPrefix(info.DockerRootDir, "/var/snap/"),
	}, nil
}

// securityOptions are those of every command's container.
func (t traits) securityOptions() (options []string) {
	// A snap's engine changes its AppArmor profile as it starts a container, and no-new-privileges forbids that.
	if !t.snap {
		options = append(options, "no-new-privileges")
	}
	// A labelled container cannot read the mounted files, and relabelling would change them for good.
	if t.selinux {
		options = append(options, "label=disable")
	}
	return options
}

// mountAdvice says what to do about an engine that cannot see a folder.
func (t traits) mountAdvice() string {
	if t.snap {
		return "Docker from a snap sees only your home, less its hidden folders, so move the project there"
	}
	return "it must run on this machine and be allowed to mount them"
}
