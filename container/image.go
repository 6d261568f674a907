package container

import (
	"context"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"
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

// Pull returns the image, and fetches it first if the engine lacks it. It refuses a floating reference.
func (e *Engine) Pull(ctx context.Context, ref Reference, platform Platform, progress io.Writer) (Image, error) {
	if ref.Floating() {
		return Image{}, fail(ErrImage, fmt.Errorf("the image %s names no version; give it a tag or a digest", ref))
	}
	local, err := e.api.ImageInspect(ctx, ref.locator())
	absent := cerrdefs.IsNotFound(err) || err == nil && !platform.fits(local.Architecture, local.Variant)
	if absent && (ref.named == nil || ref.layers != "") {
		return Image{}, fail(ErrImage, fmt.Errorf("the image %s is in no registry, and this engine lacks it; build or load it first", ref))
	}
	if absent {
		if err := e.pull(ctx, ref, platform, progress); err != nil {
			return Image{}, fail(ErrImage, fmt.Errorf("the image %s could not be pulled: %w", platform.of(ref), err))
		}
		local, err = e.api.ImageInspect(ctx, ref.locator())
	}
	switch {
	case err != nil:
		return Image{}, fail(ErrImage, fmt.Errorf("the image %s is unusable: %w", ref, trimPrefix(err)))
	case !platform.fits(local.Architecture, local.Variant):
		return Image{}, fail(ErrImage, fmt.Errorf("the image %s is for %s, and not for %s", ref, local.Architecture, platform))
	case ref.layers != "" && layersOf(local) != ref.layers:
		return Image{}, fail(ErrImage, fmt.Errorf("the image %s does not have the layers that it was pinned to; restore it, or update the pin", ref))
	case ref.pin != "":
		return Image{local, ref.pin.String(), platform}, nil
	}
	return Image{local, repoDigest(local, ref.named), platform}, nil
}

// of names an image with its platform, since the engine may well have it for another.
func (p Platform) of(ref Reference) string {
	return strings.TrimSuffix(fmt.Sprintf("%s for %s", ref, p), " for ")
}

func (e *Engine) pull(ctx context.Context, ref Reference, platform Platform, progress io.Writer) error {
	login, err := e.encodedLogin(ref.named)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, pullTimeout)
	defer cancel()
	fmt.Fprintf(progress, "Pulling %s\n", ref)
	return retry(ctx, progress, func() error {
		stream, err := e.api.ImagePull(ctx, ref.locator(), image.PullOptions{RegistryAuth: login, Platform: platform.String()})
		if err != nil {
			return trimPrefix(err)
		}
		defer stream.Close()
		_, err = printProgress(stream, progress)
		return err
	})
}

// Resolve returns what a tag means now. An image that was made on this engine is pinned by its
// layers, and no registry is asked: one of the same name there would be someone else's.
func (e *Engine) Resolve(ctx context.Context, ref Reference) (Pin, error) {
	if ref.Pinned() {
		return ref.Pin(), nil
	}
	local, localErr := e.api.ImageInspect(ctx, ref.locator())
	if localErr == nil && repoDigest(local, ref.named) == "" {
		return Pin{Layers: layersOf(local).String()}, nil
	}
	ctx, cancel := context.WithTimeout(ctx, pullTimeout)
	defer cancel()
	var pin Pin
	login, err := e.encodedLogin(ref.named)
	if err == nil {
		err = retry(ctx, io.Discard, func() error {
			remote, err := e.api.DistributionInspect(ctx, ref.locator(), login)
			if err != nil {
				return trimPrefix(err)
			}
			pin.Digest = remote.Descriptor.Digest.String()
			return nil
		})
	}
	switch {
	case err == nil:
		return pin, nil
	case localErr == nil && local.Descriptor != nil && refused(err):
		// The containerd store gives every image a digest, whether or not a registry has seen it.
		return Pin{Layers: layersOf(local).String()}, nil
	}
	return Pin{}, fail(ErrImage, fmt.Errorf("the image %s could not be resolved: %w", ref, err))
}

// retry tries again after an error that may be temporary.
func retry(ctx context.Context, progress io.Writer, try func() error) error {
	for attempt := 1; ; attempt++ {
		err := try()
		switch {
		case err == nil:
			return nil
		case errors.Is(ctx.Err(), context.DeadlineExceeded):
			return fmt.Errorf("it ran out of time: %w", err)
		case attempt == attempts || refused(err) || client.IsErrConnectionFailed(err) || ctx.Err() != nil:
			return err
		}
		fmt.Fprintf(progress, "Attempt %d of %d failed: %v\n", attempt, attempts, err)
		if !sleep(ctx, time.Duration(attempt)*time.Second) {
			return err
		}
	}
}

// The engine passes most of a registry's refusals on as plain text.
var refusal = regexp.MustCompile(`(?i)unauthorized|denied|forbidden|authentication required|auth credentials|manifest unknown|not found|no matching manifest`)

// refused reports whether the registry gave an answer that another attempt would not change.
func refused(err error) bool {
	return cerrdefs.IsNotFound(err) || cerrdefs.IsUnauthorized(err) || cerrdefs.IsPermissionDenied(err) || refusal.MatchString(err.Error())
}

// repoDigest returns the digest under which a repository holds the image, or "".
func repoDigest(local image.InspectResponse, repository reference.Named) string {
	for _, text := range local.RepoDigests {
		if known, err := ParseReference(text); err == nil && known.named != nil && known.named.Name() == repository.Name() {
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
