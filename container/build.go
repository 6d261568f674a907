package container

import (
	"archive/tar"
	"cmp"
	"context"
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"
	"strconv"
	"time"

	"github.com/opencontainers/go-digest"

	"github.com/gatehouse-ci/gatehouse/container/internal/buildkit"
)

const buildTimeout = time.Hour

// A Build is an image to make from a folder, with the builder that docker build would use, and its cache.
type Build struct {
	Context string
	// Dockerfile is a path on this machine. The default is Dockerfile in the context.
	Dockerfile string
	Args       map[string]string
	Platform   Platform
	// Exclude adds to the patterns in the context's .dockerignore.
	Exclude []string
	// Replace gives files of the context another content, by their absolute paths with no links.
	Replace map[string]string
	// Pins fixes the images that [Build.Bases] lists, by their String.
	Pins map[string]Pin
}

func (b Build) dockerfile() string {
	return cmp.Or(b.Dockerfile, filepath.Join(b.Context, "Dockerfile"))
}

// Build makes an image.
func (e *Engine) Build(ctx context.Context, b Build, progress io.Writer) (Image, error) {
	ctx, cancel := context.WithTimeout(ctx, buildTimeout)
	defer cancel()
	id, err := e.build(ctx, b, progress)
	if err != nil {
		return Image{}, fail(ErrImage, fmt.Errorf("the image could not be built: %w", trimPrefix(err)))
	}
	built, err := e.inspect(ctx, Reference{pin: digest.Digest(id)}, b.Platform)
	if err != nil {
		return Image{}, fail(ErrImage, fmt.Errorf("the image that was built is gone: %w", trimPrefix(err)))
	}
	return Image{inspected: built, platform: b.Platform}, nil
}

func (e *Engine) build(ctx context.Context, b Build, progress io.Writer) (id string, err error) {
	file, err := b.parse()
	if err != nil {
		return "", err
	}
	if e.usesBuildKit() {
		return e.buildWithBuildKit(ctx, b, file, progress)
	}
	return e.buildClassic(ctx, b, file, progress)
}

// usesBuildKit chooses as docker build does: by DOCKER_BUILDKIT, else by what the engine recommends.
func (e *Engine) usesBuildKit() bool {
	if chosen, err := strconv.ParseBool(os.Getenv("DOCKER_BUILDKIT")); err == nil && !e.isPodman() {
		return chosen
	}
	return e.prefersBuildKit
}

func (e *Engine) buildWithBuildKit(ctx context.Context, b Build, file *dockerfile, progress io.Writer) (string, error) {
	for _, base := range file.bases {
		pin, pinned := b.Pins[base.ref.String()]
		if !pinned {
			continue
		}
		ref, err := base.ref.At(pin)
		if err == nil && ref.layers == "" {
			err = file.replace(base, ref.locator())
		} else if err == nil {
			// BuildKit cannot name an image by its id. It uses the local one of that name, so Pull checks that one.
			_, err = e.Pull(ctx, ref, cmp.Or(base.platform, ownPlatform), progress)
		}
		if err != nil {
			return "", err
		}
	}
	request := buildkit.Request{
		Args: map[string]string{}, Platform: b.Platform.String(), Login: e.buildKitLogin,
		Archive: func(w io.Writer) error {
			archive := tar.NewWriter(w)
			return cmp.Or(
				packFile(archive, buildkit.DockerfileName, file.String()),
				b.packContext(archive, buildkit.ContextFolder),
				archive.Close())
		},
	}
	for name, value := range e.buildArgs(b) {
		request.Args[name] = *value
	}
	return buildkit.Build(ctx, e.dialBuildKit, request, progress)
}

// dialBuildKit reaches the engine's gRPC server. Docker 29 deprecates /grpc, and serves gRPC on the socket itself.
func (e *Engine) dialBuildKit(ctx context.Context) (net.Conn, error) {
	if conn, err := e.api.DialHijack(ctx, "/grpc", "h2c", nil); err == nil {
		return conn, nil
	}
	return e.api.Dialer()(ctx)
}

// buildArgs adds the proxies in the Docker CLI's configuration to a build's own arguments.
func (e *Engine) buildArgs(b Build) map[string]*string {
	args := map[string]*string{}
	for name, value := range b.Args {
		args[name] = &value
	}
	return e.config.ParseProxyConfig(e.api.DaemonHost(), args)
}
