package container

import (
	"context"
	"errors"

	cerrdefs "github.com/containerd/errdefs"
	"github.com/docker/docker/api/types/container"
	"github.com/docker/docker/api/types/filters"
	"github.com/docker/docker/api/types/network"
	"github.com/docker/docker/api/types/volume"
)

// Swept counts what a sweep removed.
type Swept struct{ Containers, Networks, Volumes int }

// Sweep removes the containers, networks and volumes that carry a label and for whose labels remove returns true.
func (e *Engine) Sweep(
	ctx context.Context, label, value string, remove func(labels map[string]string) bool,
) (Swept, error) {
	var swept Swept
	var errs []error
	note := func(count *int, err error) {
		if err == nil {
			*count++
		} else if !cerrdefs.IsNotFound(err) {
			errs = append(errs, trimPrefix(err))
		}
	}
	having := filters.NewArgs(filters.Arg("label", label+"="+value))

	containers, err := e.api.ContainerList(ctx, container.ListOptions{All: true, Filters: having})
	errs = append(errs, err)
	for _, c := range containers {
		if remove(c.Labels) {
			note(&swept.Containers, e.remove(ctx, c.ID))
		}
	}
	networks, err := e.api.NetworkList(ctx, network.ListOptions{Filters: having})
	errs = append(errs, err)
	for _, n := range networks {
		if remove(n.Labels) {
			note(&swept.Networks, e.api.NetworkRemove(ctx, n.ID))
		}
	}
	volumes, err := e.api.VolumeList(ctx, volume.ListOptions{Filters: having})
	errs = append(errs, err)
	for _, v := range volumes.Volumes {
		if remove(v.Labels) {
			note(&swept.Volumes, e.api.VolumeRemove(ctx, v.Name, false))
		}
	}
	if err := errors.Join(errs...); err != nil {
		return swept, fail(ErrEngine, err)
	}
	return swept, nil
}
