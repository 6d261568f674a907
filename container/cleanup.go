package container

import (
	"context"
	"fmt"
	"time"

	cerrdefs "github.com/containerd/errdefs"
	"github.com/docker/docker/api/types/container"
)

const (
	cleanupTimeout = 2 * time.Minute
	// cancelPeriod is how long GitHub lets a cancelled step run.
	cancelPeriod = 7500 * time.Millisecond
	// cancelTimeout is the time that all the clean-up after one cancelled context has, together.
	cancelTimeout = 6500 * time.Millisecond
	// sendTimeout is the time to send a request after that deadline. The engine completes it without the caller.
	sendTimeout = 200 * time.Millisecond
)

// cleanupContext returns a context for work that must be done even if ctx ends.
// All such work shares one deadline from then on, so a slow request can use the time that quick ones left.
func (e *Engine) cleanupContext(ctx context.Context) (context.Context, context.CancelFunc) {
	cleanup, cancel := context.WithTimeout(context.WithoutCancel(ctx), cleanupTimeout)
	stop := context.AfterFunc(ctx, func() {
		time.AfterFunc(max(cancelTimeout-time.Since(e.cancelledAt(ctx)), sendTimeout), cancel)
	})
	return cleanup, func() {
		stop()
		cancel()
	}
}

// cancelledAt returns when it was first called with ctx, which has ended.
// That is forgotten after [cancelPeriod], so a caller who cleans up much later gets the whole timeout again.
func (e *Engine) cancelledAt(ctx context.Context) time.Time {
	done := ctx.Done()
	first, known := e.cancelled.LoadOrStore(done, time.Now())
	if !known {
		time.AfterFunc(cancelPeriod, func() { e.cancelled.Delete(done) })
	}
	return first.(time.Time)
}

// RemoveVolume removes a volume if it exists, even after ctx has ended.
func (e *Engine) RemoveVolume(ctx context.Context, name string) error {
	ctx, cancel := e.cleanupContext(ctx)
	defer cancel()
	if err := e.api.VolumeRemove(ctx, name, true); err != nil {
		return fail(ErrEngine, fmt.Errorf("the volume %s is left: %w", name, trimPrefix(err)))
	}
	return nil
}

func (e *Engine) removeNetwork(ctx context.Context, name string) error {
	ctx, cancel := e.cleanupContext(ctx)
	defer cancel()
	return e.api.NetworkRemove(ctx, name)
}

func (e *Engine) remove(ctx context.Context, id string) error {
	if id == "" {
		return nil
	}
	ctx, cancel := e.cleanupContext(ctx)
	defer cancel()
	for {
		// A conflict means that someone else is removing it. Its network and volumes are in use until that is done.
		err := e.api.ContainerRemove(ctx, id, container.RemoveOptions{Force: true, RemoveVolumes: true})
		if !cerrdefs.IsConflict(err) || !sleep(ctx, probeEvery) {
			return err
		}
	}
}
