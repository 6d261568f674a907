package container

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/docker/docker/api/types/network"
)

// A Private is a network with no route out and none to the host, and the services on it.
// Their names resolve, and any other name fails at once. Start must not run beside its other methods.
type Private struct {
	engine   *Engine
	name     string
	dir      string
	services []*service
}

// NewPrivate makes a private network. It keeps two files in dir, which the engine must be able to mount.
//
// Names come from a shared hosts file, and the only name server is one that refuses. The engine's own
// resolver would take ten seconds over an unknown name and, in older versions, pass the query outside.
func (e *Engine) NewPrivate(ctx context.Context, dir string, labels map[string]string) (*Private, error) {
	p := &Private{engine: e, name: uniqueName(), dir: dir}
	err := errors.Join(
		writeReadable(filepath.Join(dir, "resolv.conf"), "nameserver 127.0.0.1\noptions timeout:1 attempts:1\n"),
		writeReadable(filepath.Join(dir, "hosts"), loopbackHosts),
	)
	if err = cmp.Or(err, ctx.Err()); err == nil {
		creating, cancel := e.cleanupContext(ctx)
		defer cancel()
		if err = e.createNetwork(creating, p.name, labels); err != nil && creating.Err() != nil {
			_ = e.removeNetwork(ctx, p.name) // it may exist, though the answer never came
		}
	}
	if err != nil {
		return nil, fail(ErrNetwork, fmt.Errorf("the private network could not be made: %w", trimPrefix(err)))
	}
	return p, nil
}

// createNetwork makes an internal network on which the host has no address.
func (e *Engine) createNetwork(ctx context.Context, name string, labels map[string]string) error {
	if e.isPodman() {
		return e.createNetworkOnPodman(ctx, name, labels)
	}
	_, err := e.api.NetworkCreate(ctx, name, network.CreateOptions{
		Driver: "bridge", Internal: true, EnableIPv6: new(false), Labels: labels,
		Options: map[string]string{"com.docker.network.bridge.inhibit_ipv4": "true"},
	})
	return err
}

// writeReadable writes a file that any user in a container can read, whatever the umask.
func writeReadable(path, content string) error {
	return errors.Join(os.WriteFile(path, []byte(content), 0o644), os.Chmod(path, 0o644))
}

func (p *Private) mounts() []Mount {
	return []Mount{
		{Source: filepath.Join(p.dir, "resolv.conf"), Target: "/etc/resolv.conf", ReadOnly: true},
		{Source: filepath.Join(p.dir, "hosts"), Target: "/etc/hosts", ReadOnly: true},
	}
}

// Start starts a command as a service, and returns once the ready command succeeds in it, or fails
// when c.Timeout has passed. With no ready command, the image's health check serves, if it has one.
func (p *Private) Start(ctx context.Context, name string, c Command, ready []string) error {
	c.Private, c.service = p, name
	started, err := p.engine.start(ctx, c)
	if err != nil {
		return cmp.Or(ctx.Err(), fail(ErrService, fmt.Errorf("the service %s did not start: %w", name, causeOf(err))))
	}
	s := &service{name, started}
	p.services = append(p.services, s)
	if err = p.addToHosts(ctx, s); err == nil {
		if len(ready) == 0 {
			ready = c.Image.healthCheck()
		}
		err = s.awaitReady(ctx, ready, cmp.Or(c.Timeout, time.Minute))
	}
	if err != nil {
		return cmp.Or(ctx.Err(), fail(ErrService, fmt.Errorf("the service %s %w", name, err)))
	}
	return nil
}

// addToHosts appends to the hosts file, which the containers have mounted and so must stay the same file.
func (p *Private) addToHosts(ctx context.Context, s *service) error {
	state, err := p.engine.api.ContainerInspect(ctx, s.id)
	if err != nil {
		return fmt.Errorf("has no address: %w", trimPrefix(err))
	}
	endpoint := state.NetworkSettings.Networks[p.name]
	if endpoint == nil || endpoint.IPAddress == "" {
		return s.exited(ctx)
	}
	hosts, err := os.OpenFile(filepath.Join(p.dir, "hosts"), os.O_WRONLY|os.O_APPEND, 0)
	if err == nil {
		_, err = fmt.Fprintln(hosts, endpoint.IPAddress, s.name)
		err = errors.Join(err, hosts.Close())
	}
	if err != nil {
		return fmt.Errorf("could not be given its name: %w", err)
	}
	return nil
}

// Dead names the first service that is no longer running, or returns "".
func (p *Private) Dead(ctx context.Context) string {
	for _, s := range p.services {
		if s.dead(ctx) {
			return s.name
		}
	}
	return ""
}

// Close removes the services and the network, even after ctx has ended.
func (p *Private) Close(ctx context.Context) error {
	var removing sync.WaitGroup
	for _, s := range p.services {
		removing.Go(func() { s.release(ctx) })
	}
	removing.Wait()
	if err := p.engine.removeNetwork(ctx, p.name); err != nil {
		return fail(ErrEngine, fmt.Errorf("the network %s is left: %w", p.name, trimPrefix(err)))
	}
	return nil
}
