package container

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"time"

	cerrdefs "github.com/containerd/errdefs"
	"github.com/distribution/reference"
	"github.com/docker/docker/api/types/container"
	"github.com/docker/docker/api/types/image"
	"github.com/docker/docker/api/types/versions"
	"github.com/docker/docker/api/types/volume"
)

// libpod is the path of Podman's own API, which is on the same socket and has what its Docker API leaves out.
const libpod = "/v4.0.0/libpod"

const (
	// podmanUnknownExit is the code that a wait may give in place of the container's.
	podmanUnknownExit = -1
	// podmanExitDelay is how long after the end of its output a container may still count as running.
	podmanExitDelay = 2 * time.Second
)

// inspectOnPodman first looks under localhost/, where podman build and podman load put a short name.
func (e *Engine) inspectOnPodman(ctx context.Context, ref Reference) (local image.InspectResponse, err error) {
	err = cerrdefs.ErrNotFound
	if ref.pin == "" && reference.Domain(ref.named) == "docker.io" {
		local, err = e.api.ImageInspect(ctx, "localhost/"+ref.String())
	}
	if cerrdefs.IsNotFound(err) {
		local, err = e.api.ImageInspect(ctx, ref.locator())
	}
	if err != nil {
		return local, err
	}
	var more struct {
		Digest      string
		Healthcheck *container.HealthConfig
	}
	path := libpod + "/images/" + strings.TrimPrefix(local.ID, "sha256:") + "/json"
	if _, err := e.request(ctx, http.MethodGet, path, nil, &more); err != nil {
		return local, err
	}
	local.Config.Healthcheck = more.Healthcheck
	// Both the digest of the index and that of one platform are listed. The one that was pulled goes first.
	pulled := func(name string) bool { return ref.named != nil && name == ref.named.Name()+"@"+more.Digest }
	if i := slices.IndexFunc(local.RepoDigests, pulled); i > 0 {
		local.RepoDigests[0], local.RepoDigests[i] = local.RepoDigests[i], local.RepoDigests[0]
	}
	return local, nil
}

// remoteDigestOnPodman pulls the image and returns its digest. Podman cannot ask a registry for a digest alone.
func (e *Engine) remoteDigestOnPodman(ctx context.Context, ref Reference) (string, error) {
	if err := e.pull(ctx, ref, Platform{}, io.Discard); err != nil {
		return "", err
	}
	local, err := e.inspect(ctx, ref, Platform{})
	if err != nil {
		return "", trimPrefix(err)
	}
	return repoDigest(local, ref.named), nil
}

// createVolume creates a mount's volume unless it exists. Podman drops the labels of one that a container creates.
func (e *Engine) createVolume(ctx context.Context, m Mount) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	ctx, cancel := e.cleanupContext(ctx)
	defer cancel()
	_, err := e.api.VolumeCreate(ctx, volume.CreateOptions{Name: m.Volume, Labels: m.Labels})
	if err != nil && !strings.Contains(err.Error(), "already exists") { // a parallel step created it
		return fail(ErrEngine, fmt.Errorf("the volume %s could not be made: %w", m.Volume, trimPrefix(err)))
	}
	return nil
}

// createNetworkOnPodman turns off the name server, which is what gives the host an address on an internal network.
func (e *Engine) createNetworkOnPodman(ctx context.Context, name string, labels map[string]string) error {
	request, err := json.Marshal(struct {
		Name       string            `json:"name"`
		Internal   bool              `json:"internal"`
		DNSEnabled bool              `json:"dns_enabled"`
		Labels     map[string]string `json:"labels"`
	}{Name: name, Internal: true, Labels: labels})
	if err == nil {
		_, err = e.request(ctx, http.MethodPost, libpod+"/networks/create", bytes.NewReader(request), nil)
	}
	return err
}

// checkHeredocsOnPodman refuses a heredoc on a Podman that is too old to be sure to run it.
func (e *Engine) checkHeredocsOnPodman(file *dockerfile) error {
	for _, instruction := range file.instructions {
		if len(instruction.Heredocs) > 0 && versions.LessThan(e.podmanVersion, "5") {
			err := errors.New("a heredoc needs Podman 5 or later; update it, or do without")
			return atLine(instruction.StartLine, err)
		}
	}
	return nil
}
