// Package container runs one command in one pinned container on one stated network,
// through the Docker Engine API, and removes what it made on every path.
//
// [Connect] finds the engine as the Docker CLI would. [Engine.Pull] or [Engine.Build] gives an
// [Image], which is fixed by its id, and [Engine.Run] runs a [Command] in it.
package container

import (
	"context"
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/docker/cli/cli/config/configfile"
	"github.com/docker/docker/api/types/container"
	"github.com/docker/docker/client"
)

const connectTimeout = 20 * time.Second

// An Engine is a connection to Docker, or to Podman's Docker socket. It is safe for concurrent use.
type Engine struct {
	api    *client.Client
	config *configfile.ConfigFile
	traits
	// self is the container that this process runs in, if it is one of this engine's.
	self *container.InspectResponse

	mu       sync.Mutex
	contents map[imageKey]*contents

	// cancelled holds the time at which each context was first seen to have ended, by its Done channel.
	cancelled sync.Map
}

// Connect reaches the engine that DOCKER_HOST, DOCKER_CONTEXT or the current context names,
// else Docker's default socket or Podman's, and agrees on an API version with it.
func Connect(ctx context.Context) (*Engine, error) {
	config, options, err := loadConfig()
	if err != nil {
		return nil, fail(ErrEngine, err)
	}
	api, err := client.NewClientWithOpts(append(options, client.WithAPIVersionNegotiation())...)
	if err != nil {
		return nil, fail(ErrEngine, fmt.Errorf("the Docker engine's address is unusable: %w", err))
	}
	ctx, cancel := context.WithTimeout(ctx, connectTimeout)
	defer cancel()
	e := &Engine{api: api, config: config, contents: map[imageKey]*contents{}}
	if e.traits, err = e.detectTraits(ctx); err != nil {
		_ = api.Close()
		why := ""
		if strings.Contains(err.Error(), "permission denied") {
			why = " (permission denied)"
		} else if !client.IsErrConnectionFailed(err) {
			why = fmt.Sprintf(" (%v)", trimPrefix(err))
		}
		return nil, kindError{ErrEngine, messageError{"no Docker engine answers at " + api.DaemonHost() + why, err}}
	}
	if self, err := api.ContainerInspect(ctx, ownContainer()); err == nil {
		e.self = &self
	}
	return e, nil
}

// Close ends the connection.
func (e *Engine) Close() error { return e.api.Close() }

// sleep waits, and reports whether ctx is still alive.
func sleep(ctx context.Context, d time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(d):
		return true
	}
}
