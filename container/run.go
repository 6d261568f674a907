package container

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"time"

	"github.com/docker/docker/api/types"
	"github.com/docker/docker/api/types/container"
	"github.com/docker/docker/pkg/stdcopy"
)

// How long a command has to end after TERM, and then after KILL. Both count towards [cancelTimeout].
const (
	grace     = 3 * time.Second
	killGrace = 500 * time.Millisecond
)

// An Exit is how a command ended.
type Exit struct {
	Code int
	// OutOfMemory is true if any process in the container ran out of memory, whatever the code.
	OutOfMemory bool
	// TimedOut is true if the command was stopped for its timeout. It may still have exited 0.
	TimedOut bool
}

// Run runs a command, streams its output, and removes its container.
// If ctx ends first, the command is stopped, and the error is the context's.
func (e *Engine) Run(ctx context.Context, c Command) (Exit, error) {
	p, err := e.start(ctx, c)
	if err != nil {
		return Exit{}, cmp.Or(ctx.Err(), err)
	}
	defer p.release(ctx)
	defer e.reclaim(ctx, p.id, c)

	var deadline <-chan time.Time
	if c.Timeout > 0 {
		deadline = time.After(c.Timeout)
	}
	for drained := p.drained; ; drained = nil {
		select {
		case <-p.ended:
			return p.exit(ctx)
		case <-drained:
			if p.runningAfterOutput(ctx) {
				return Exit{}, fail(ErrLost, errDisconnected)
			}
		case <-deadline:
			p.stop(ctx)
			exit, _ := p.exit(ctx)
			exit.TimedOut = true
			return exit, nil
		case <-ctx.Done():
			e.cancelledAt(ctx)
			p.stop(ctx)
			return Exit{}, ctx.Err()
		}
	}
}

// A process is a container that has started.
type process struct {
	engine *Engine
	id     string

	output  types.HijackedResponse
	drained chan struct{}
	stderr  prefixBuffer

	stopWaiting context.CancelFunc // ends the wait
	ended       chan struct{}      // code and waitErr are set once it is closed
	code        int
	waitErr     error
}

// start attaches before it starts the container, so that no output can be missed.
func (e *Engine) start(ctx context.Context, c Command) (*process, error) {
	id, err := e.prepare(ctx, c)
	if err != nil {
		_ = e.remove(ctx, id)
		return nil, err
	}
	p := &process{engine: e, id: id, drained: make(chan struct{}), ended: make(chan struct{})}
	p.output, err = attach(ctx, func() (types.HijackedResponse, error) {
		return e.api.ContainerAttach(ctx, id, c.console.attachOptions())
	})
	if err != nil {
		_ = e.remove(ctx, id)
		return nil, fail(ErrEngine, fmt.Errorf("the container's output could not be opened: %w", trimPrefix(err)))
	}
	go func() {
		defer close(p.drained)
		if c.console.hasTerminal() {
			_, _ = io.Copy(io.MultiWriter(&p.stderr, c.console), p.output.Reader)
		} else {
			stdout, stderr := cmp.Or(c.Stdout, io.Discard), cmp.Or(c.Stderr, io.Discard)
			_, _ = stdcopy.StdCopy(stdout, io.MultiWriter(&p.stderr, stderr), p.output.Reader)
		}
		_, _ = io.Copy(io.Discard, p.output.Reader) // a writer that fails must not block the command
	}()
	if err := p.startWatched(ctx); err != nil {
		p.release(ctx)
		if disconnected(err) {
			return nil, fail(ErrLost, err)
		}
		return nil, fail(errStart, trimPrefix(err))
	}
	c.console.connect(ctx, p)
	return p, nil
}

// attach opens a stream, and gives up when ctx ends. The client itself would wait for the engine's answer for ever.
func attach(ctx context.Context, open func() (types.HijackedResponse, error)) (types.HijackedResponse, error) {
	type answer struct {
		stream types.HijackedResponse
		err    error
	}
	answered := make(chan answer)
	go func() {
		stream, err := open()
		select {
		case answered <- answer{stream, err}:
		case <-ctx.Done():
			if err == nil {
				stream.Close()
			}
		}
	}()
	select {
	case a := <-answered:
		return a.stream, a.err
	case <-ctx.Done():
		return types.HijackedResponse{}, ctx.Err()
	}
}

// startWatched starts the container so that its exit cannot be missed, however soon it comes.
func (p *process) startWatched(ctx context.Context) error {
	if p.engine.isPodman() { // it answers a wait for the next exit before it has begun to listen
		defer p.watch(ctx, container.WaitConditionNotRunning)
	} else {
		p.watch(ctx, container.WaitConditionNextExit)
	}
	return p.engine.api.ContainerStart(ctx, p.id, container.StartOptions{})
}

func (p *process) watch(ctx context.Context, until container.WaitCondition) {
	waiting, stopWaiting := context.WithCancel(context.WithoutCancel(ctx))
	p.stopWaiting = stopWaiting
	stop := context.AfterFunc(ctx, stopWaiting) // only until the engine has taken the request
	exited, failed := p.engine.api.ContainerWait(waiting, p.id, until)
	stop()
	go func() {
		defer close(p.ended)
		select {
		case p.waitErr = <-failed:
		case response := <-exited:
			p.code = int(response.StatusCode)
			if response.Error != nil && response.Error.Message != "" {
				p.waitErr = errors.New(response.Error.Message)
			}
		}
	}()
}

func (p *process) running() bool {
	select {
	case <-p.ended:
		return false
	default:
		return true
	}
}

// runningAfterOutput reports whether the container still runs though its output has ended, which means that the
// connection broke. Docker closes the output only at an exit, and answers an inspect only once it has recorded that.
func (p *process) runningAfterOutput(ctx context.Context) bool {
	if p.engine.isPodman() { // it ends the output first
		select {
		case <-p.ended:
			return false
		case <-time.After(podmanExitDelay):
		}
	}
	state, err := p.engine.api.ContainerInspect(ctx, p.id)
	return err == nil && state.State.Running
}

// stop sends TERM and then KILL. It watches the container, and does not wait for a slow engine's answers.
func (p *process) stop(ctx context.Context) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), grace+killGrace)
	defer cancel()
	send := func(signal string) { _ = p.engine.api.ContainerKill(ctx, p.id, signal) }
	go send("TERM")
	select {
	case <-p.ended:
	case <-time.After(grace):
		go send("KILL")
	}
	select {
	case <-p.ended:
	case <-ctx.Done():
		p.stopWaiting()
		<-p.ended
	}
	select {
	case <-p.drained:
	case <-ctx.Done():
	}
}

// The init is what starts the command, so a missing one shows only as its message and its exit code.
// Docker's init is tini, and Podman's is catatonit.
var initError = regexp.MustCompile(
	`^(?:\[FATAL tini \(\d+\)\] exec .* failed|ERROR \(catatonit:\d+\): failed to exec pid1): ([^\r\n]*)`)

// exit returns how a process ended. It gives [ErrLost] if the engine cannot say, and errStart if it never ran.
func (p *process) exit(ctx context.Context) (Exit, error) {
	if p.waitErr != nil {
		return Exit{}, fail(ErrLost, trimPrefix(p.waitErr))
	}
	draining, cancel := p.engine.cleanupContext(ctx)
	defer cancel()
	var startError [][]byte
	select {
	case <-p.drained:
		startError = initError.FindSubmatch(p.stderr)
	case <-draining.Done():
	}
	// A slow reader of the output may have used up all of the first timeout.
	ctx, cancel = p.engine.cleanupContext(ctx)
	defer cancel()
	state, err := p.engine.api.ContainerInspect(ctx, p.id)
	if err != nil {
		err = fmt.Errorf("it exited %d, and the engine could say no more of it (%w)", p.code, trimPrefix(err))
		return Exit{}, fail(ErrLost, err)
	}
	code := p.code
	if code == podmanUnknownExit {
		if status := state.State.Status; status != container.StateExited && status != "stopped" {
			err := fmt.Errorf("the engine gave no exit code, and says that the container is %s", status)
			return Exit{}, fail(ErrLost, err)
		}
		code = state.State.ExitCode
	}
	// Podman lists an entrypoint that was cleared as an empty argument.
	argv := slices.Concat(state.Config.Entrypoint, state.Config.Cmd)
	argv = slices.DeleteFunc(argv, func(arg string) bool { return arg == "" })
	if startError != nil && code != 0 && len(argv) > 0 {
		err := fmt.Errorf("%s cannot be run in this image (%s)", argv[0], bytes.ToLower(startError[1]))
		return Exit{}, fail(errStart, err)
	}
	return Exit{Code: code, OutOfMemory: state.State.OOMKilled}, nil
}

// release removes the container, and returns once nothing more will be written to its streams.
// What an engine that is out of reach keeps is left to a sweep.
func (p *process) release(ctx context.Context) {
	p.stopWaiting()
	p.output.Close()
	_ = p.engine.remove(ctx, p.id)
	<-p.drained
}

// A prefixBuffer keeps the first KiB that is written to it.
type prefixBuffer []byte

func (b *prefixBuffer) Write(p []byte) (int, error) {
	*b = append(*b, p[:min(len(p), 1024-len(*b))]...)
	return len(p), nil
}
