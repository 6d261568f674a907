package container

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/docker/docker/api/types/image"
	"github.com/opencontainers/go-digest"
)

// ErrUnconfirmed means that a registry was out of reach, or wanted a login, when asked if a local image came from it.
// [Engine.Resolve] then returns the image's layers too, which are the right pin if it did not.
var ErrUnconfirmed = errors.New("its registry did not say whether it has the image")

// Resolve returns what a tag means now. An image that was made on this engine is pinned by its
// layers: one of the same name in a registry would be someone else's.
func (e *Engine) Resolve(ctx context.Context, ref Reference) (Pin, error) {
	if ref.Pinned() {
		return ref.Pin(), nil
	}
	ctx, cancel := context.WithTimeout(ctx, pullTimeout)
	defer cancel()
	unresolved := func(err error) error {
		return imageErrorf("%s could not be resolved: %w", ref, err)
	}
	if local, err := e.inspect(ctx, ref, Platform{}); err == nil {
		layers := Pin{Layers: layersOf(local).String()}
		switch pushed, err := e.inRegistry(ctx, ref, local); {
		case err != nil && (isOffline(err) || isDenied(err)):
			return layers, unresolved(fmt.Errorf("%w (%w)", ErrUnconfirmed, err))
		case err != nil:
			return Pin{}, unresolved(err)
		case !pushed:
			return layers, nil
		}
	}
	remote, err := e.remoteDigest(ctx, ref)
	if err != nil {
		return Pin{}, unresolved(err)
	}
	return Pin{Digest: remote}, nil
}

// inRegistry reports whether a local image was pulled from its repository, or pushed to it.
func (e *Engine) inRegistry(ctx context.Context, ref Reference, local image.InspectResponse) (bool, error) {
	known := repoDigest(local, ref.named)
	if known == "" || !e.containerdStore && !e.isPodman() {
		return known != "", nil
	}
	// Below, "not found" from a missing credential helper would be mistaken for a missing image.
	if _, err := e.encodedLogin(ref.named); err != nil {
		return false, err
	}
	// The containerd store and Podman give every tagged image a digest, so only the registry can tell.
	ref.pin = digest.Digest(known)
	_, err := e.remoteDigest(ctx, ref)
	if err != nil && isAbsent(err) && !isDenied(err) {
		return false, nil
	}
	return err == nil, err
}

// remoteDigest returns an image's digest in its registry. The engine asks, so its mirrors and certificates apply.
func (e *Engine) remoteDigest(ctx context.Context, ref Reference) (found string, err error) {
	if e.isPodman() {
		return e.remoteDigestOnPodman(ctx, ref)
	}
	login, err := e.encodedLogin(ref.named)
	if err != nil {
		return "", err
	}
	err = retry(ctx, io.Discard, func() error {
		remote, err := e.api.DistributionInspect(ctx, ref.locator(), login)
		if err != nil {
			return trimPrefix(err)
		}
		found = remote.Descriptor.Digest.String()
		return nil
	})
	return found, err
}
