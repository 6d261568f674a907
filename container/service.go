package container

import (
	"bytes"
	"context"
	"fmt"
	"time"

	cerrdefs "github.com/containerd/errdefs"
	"github.com/docker/docker/api/types"
	"github.com/docker/docker/api/types/container"
	"github.com/docker/docker/pkg/stdcopy"

	"github.com/gatehouse-ci/gatehouse/internal/textfmt"
)

const probeEvery = 100 * time.Millisecond

type service struct {
	name string
	*process
}

// dead reports whether the service is known to have ended.
// It inspects the container too, since the answer to the wait can come late, or never.
func (s *service) dead(ctx context.Context) bool {
	if !s.running() && s.waitErr == nil {
		return true
	}
	state, err := s.engine.api.ContainerInspect(ctx, s.id)
	return cerrdefs.IsNotFound(err) || err == nil && !state.State.Running
}

// awaitReady runs the ready command until it succeeds, since the engine's first health check takes half a minute.
// It returns an error if the service exits or the timeout passes, worded to follow the service's name.
func (s *service) awaitReady(ctx context.Context, ready []string, timeout time.Duration) error {
	if len(ready) == 0 {
		return nil
	}
	probing, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	detail := ""
	for {
		ok, output := s.probe(probing, ready)
		if !s.running() {
			return s.exited(ctx)
		}
		if ok {
			return nil
		}
		if output != "" && probing.Err() == nil {
			detail = fmt.Sprintf(" (%s said: %s)", ready[0], output)
		}
		if !sleep(probing, probeEvery) {
			return fmt.Errorf("was not ready after %s%s", textfmt.Duration(timeout), detail)
		}
	}
}

func (s *service) exited(ctx context.Context) error {
	select {
	case <-s.ended:
	case <-ctx.Done():
		return ctx.Err()
	}
	exit, err := s.exit(ctx)
	if err != nil {
		return fmt.Errorf("did not start: %w", causeOf(err))
	}
	return fmt.Errorf("exited %d before it was ready", exit.Code)
}

// probe runs a command in the service, and returns the first line that it printed.
func (s *service) probe(ctx context.Context, argv []string) (ok bool, detail string) {
	api := s.engine.api
	options := container.ExecOptions{Cmd: argv, AttachStdout: true, AttachStderr: true}
	exec, err := api.ContainerExecCreate(ctx, s.id, options)
	if err != nil {
		return false, ""
	}
	stream, err := attach(ctx, func() (types.HijackedResponse, error) {
		return api.ContainerExecAttach(ctx, exec.ID, container.ExecAttachOptions{})
	})
	if err != nil {
		return false, ""
	}
	defer stream.Close()
	defer context.AfterFunc(ctx, stream.Close)()
	var output prefixBuffer
	_, _ = stdcopy.StdCopy(&output, &output, stream.Reader)
	line, _, _ := bytes.Cut(bytes.TrimSpace(output), []byte("\n"))
	for {
		state, err := api.ContainerExecInspect(ctx, exec.ID)
		if err != nil || !state.Running || !sleep(ctx, probeEvery/10) {
			return err == nil && !state.Running && state.ExitCode == 0, textfmt.Clean(string(bytes.TrimSpace(line)))
		}
	}
}

// healthCheck returns the command of the image's HEALTHCHECK, or nil.
func (i Image) healthCheck() []string {
	config := i.inspected.Config
	if config == nil || config.Healthcheck == nil || len(config.Healthcheck.Test) < 2 {
		return nil
	}
	test := config.Healthcheck.Test
	if test[0] == "CMD-SHELL" {
		return []string{"/bin/sh", "-c", test[1]}
	}
	return test[1:]
}
