package container

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"regexp"
	"time"

	cerrdefs "github.com/containerd/errdefs"
	"github.com/distribution/reference"
	"github.com/docker/docker/api/types/image"
	"github.com/docker/docker/client"
	"github.com/opencontainers/go-digest"
	"github.com/opencontainers/image-spec/identity"
)

const (
	pullTimeout = 30 * time.Minute
	attempts    = 3
)

// An Image is one that the engine holds. It runs by its id, so a tag that moves cannot change it.
type Image struct {
	inspected image.InspectResponse
	digest    string
	platform  Platform
}

// Digest returns the registry's digest of the image or, if it has none, its id.
func (i Image) Digest() string {
	if i.digest != "" {
		return i.digest
	}
	return i.inspected.ID
}

// Pull returns the image, and fetches it first if the engine lacks it.
// It gives [ErrImage] for a floating reference, and for an image that cannot be had or does not match its pin.
func (e *Engine) Pull(ctx context.Context, ref Reference, platform Platform, progress io.Writer) (Image, error) {
	if ref.Floating() {
		return Image{}, imageErrorf("%s names no version; give it a tag or a digest", ref)
	}
	local, err := e.inspect(ctx, ref, platform)
	absent := cerrdefs.IsNotFound(err) || err == nil && !platform.fits(local.Architecture, local.Variant)
	if absent && (ref.named == nil || ref.layers != "") {
		return Image{}, imageErrorf("%s is in no registry, and this engine lacks it; build or load it first", ref)
	}
	if absent {
		if err := e.pull(ctx, ref, platform, progress); err != nil {
			return Image{}, imageErrorf("%s could not be pulled: %w", nameWithPlatform(ref, platform), err)
		}
		local, err = e.inspect(ctx, ref, platform)
	}
	switch {
	case err != nil:
		return Image{}, imageErrorf("%s is unusable: %w", ref, trimPrefix(err))
	case !platform.fits(local.Architecture, local.Variant):
		return Image{}, imageErrorf("%s is for %s, and not for %s", ref, local.Architecture, platform)
	case ref.layers != "" && layersOf(local) != ref.layers:
		const advice = "restore it, or update the pin"
		return Image{}, imageErrorf("%s does not have the layers that it was pinned to; %s", ref, advice)
	case ref.pin != "":
		return Image{local, ref.pin.String(), platform}, nil
	}
	return Image{local, repoDigest(local, ref.named), platform}, nil
}

// imageErrorf returns an [ErrImage] whose message begins with "the image".
func imageErrorf(format string, args ...any) error {
	return fail(ErrImage, fmt.Errorf("the image "+format, args...))
}

// inspect describes a local image. Of one with several platforms, it describes the one that will run.
func (e *Engine) inspect(ctx context.Context, ref Reference, platform Platform) (image.InspectResponse, error) {
	if e.isPodman() {
		return e.inspectOnPodman(ctx, ref)
	}
	local, err := e.api.ImageInspect(ctx, ref.locator())
	if err != nil || !e.containerdStore || cmp.Or(platform, ownPlatform).fits(local.Architecture, local.Variant) {
		return local, err
	}
	// Before API 1.49, the only way to ask about another platform is to create a container of it.
	id, err := e.createIdle(ctx, Image{inspected: local, platform: platform}, nil)
	if err != nil {
		return local, err
	}
	defer e.remove(ctx, id) //nolint:errcheck // it holds nothing
	created, err := e.api.ContainerInspect(ctx, id)
	if err == nil && platform.spec != nil && local.Config != nil {
		local.Architecture, local.Variant = platform.spec.Architecture, platform.spec.Variant
		local.Config.User = created.Config.User
		local.Config.Env = created.Config.Env
		local.Config.Healthcheck = created.Config.Healthcheck
	}
	return local, err
}

// nameWithPlatform returns an image's name for a message, with the platform if one was asked for.
func nameWithPlatform(ref Reference, platform Platform) string {
	if platform.spec == nil {
		return ref.String()
	}
	return fmt.Sprintf("%s for %s", ref, platform)
}

func (e *Engine) pull(ctx context.Context, ref Reference, platform Platform, progress io.Writer) error {
	login, err := e.encodedLogin(ref.named)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, pullTimeout)
	defer cancel()
	fmt.Fprintf(progress, "Pulling %s\n", ref)
	options := image.PullOptions{RegistryAuth: login, Platform: platform.String()}
	return retry(ctx, progress, func() error {
		stream, err := e.api.ImagePull(ctx, ref.locator(), options)
		if err != nil {
			return trimPrefix(err)
		}
		defer stream.Close()
		_, err = printProgress(stream, progress)
		return err
	})
}

// retry calls try again after an error that may be temporary, and returns the last error.
func retry(ctx context.Context, progress io.Writer, try func() error) error {
	for attempt := 1; ; attempt++ {
		err := try()
		switch {
		case err == nil:
			return nil
		case errors.Is(ctx.Err(), context.DeadlineExceeded):
			return fmt.Errorf("it ran out of time: %w", err)
		case attempt == attempts || isPermanent(err) || ctx.Err() != nil:
			return err
		}
		fmt.Fprintf(progress, "Attempt %d of %d failed: %v\n", attempt, attempts, err)
		if !sleep(ctx, time.Duration(attempt)*time.Second) {
			return err
		}
	}
}

// The engine passes on most of what it learns from a registry as plain text.
var (
	deniedText = regexp.MustCompile(
		`(?i)unauthorized|denied|forbidden|authentication required|auth credentials|invalid username`)
	absentText  = regexp.MustCompile(`(?i)(manifest|name)[ _]unknown|not found|no matching manifest|no image found`)
	offlineText = regexp.MustCompile(
		`lookup \S+ on |no such host|server misbehaving|name resolution|network is unreachable`)
)

// isPermanent reports whether another attempt would fail in the same way.
func isPermanent(err error) bool {
	return isDenied(err) || isAbsent(err) || client.IsErrConnectionFailed(err)
}

func isDenied(err error) bool {
	return cerrdefs.IsUnauthorized(err) || cerrdefs.IsPermissionDenied(err) || deniedText.MatchString(err.Error())
}

func isAbsent(err error) bool { return cerrdefs.IsNotFound(err) || absentText.MatchString(err.Error()) }

func isOffline(err error) bool { return offlineText.MatchString(err.Error()) }

// repoDigest returns the digest under which a repository holds the image, or "".
func repoDigest(local image.InspectResponse, repository reference.Named) string {
	for _, text := range local.RepoDigests {
		known, err := ParseReference(text)
		if err == nil && known.named != nil && repository != nil && known.named.Name() == repository.Name() {
			return known.pin.String()
		}
	}
	return ""
}

func layersOf(local image.InspectResponse) digest.Digest {
	layers := make([]digest.Digest, len(local.RootFS.Layers))
	for i, layer := range local.RootFS.Layers {
		layers[i] = digest.Digest(layer)
	}
	if len(layers) == 0 {
		return digest.FromString("")
	}
	return identity.ChainID(layers)
}
