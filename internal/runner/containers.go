package runner

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/gatehouse-ci/gatehouse/container"
	"github.com/gatehouse-ci/gatehouse/gates"
	"github.com/gatehouse-ci/gatehouse/internal/manifest/command"
	"github.com/gatehouse-ci/gatehouse/internal/workspace"
)

// containers runs one gate's container commands, and holds what they share.
type containers struct {
	session  *Session
	root     string
	services []command.Service

	mu      sync.Mutex // held while a step's needs are met, so that each is met once
	images  map[imageKey]fetched
	home    string // a volume
	private *container.Private
	logs    map[string]*tail
	unready error
}

type imageKey struct {
	name, platform string
	build          *container.Build
}

type fetched struct {
	image container.Image
	err   error
}

func (in *containers) resolve(ctx context.Context, step gates.Step, c *command.Container) gates.Outcome {
	o := gates.Outcome{ImageName: c.ImageName, Network: c.Network, Mount: c.Workdir, Cwd: c.Cwd}
	if _, err := in.session.connect(ctx); err != nil {
		return withFailure(ctx, o, err)
	}
	in.mu.Lock()
	defer in.mu.Unlock()
	image, err := in.image(ctx, c, step.Stderr)
	if o.Image = image.Digest(); err != nil {
		return withFailure(ctx, o, err)
	}
	for _, s := range in.services {
		if _, err := in.image(ctx, s.Command, step.Stderr); err != nil {
			return withFailure(ctx, o, fmt.Errorf("for the service %s, %w", s.Name, err))
		}
	}
	return o
}

func (in *containers) run(ctx context.Context, step gates.Step, c *command.Container) gates.Outcome {
	o := gates.Outcome{ImageName: c.ImageName, Network: c.Network, Mount: c.Workdir, Cwd: c.Cwd}
	cmd, err := in.prepare(ctx, step, c)
	o.Image = cmd.Image.Digest()
	if err != nil {
		return withFailure(ctx, o, err)
	}
	exit, err := in.session.engine.Run(ctx, cmd)
	if err != nil {
		return withFailure(ctx, o, err)
	}
	in.session.proven.Store(true)
	o.RC, o.OutOfMemory = &exit.Code, exit.OutOfMemory
	if exit.TimedOut {
		o.Stopped = gates.ReasonTimeout
	}
	if cmd.Private != nil {
		if o.DeadService = cmd.Private.Dead(ctx); o.DeadService != "" {
			in.showLog(o.DeadService, step.Stderr)
		}
	}
	return o
}

func withFailure(ctx context.Context, o gates.Outcome, err error) gates.Outcome {
	o.Cause = err.Error()
	switch {
	case ctx.Err() != nil:
		o.Stopped = gates.ReasonInterrupted
	case errors.Is(err, container.ErrLost):
		o.Stopped = gates.ReasonEngine
	case errors.Is(err, container.ErrEngine):
		o.Lacked = gates.ReasonEngine
	case errors.Is(err, container.ErrImage):
		o.Lacked = gates.ReasonImage
	case errors.Is(err, container.ErrNetwork):
		o.Lacked = gates.ReasonNetwork
	case errors.Is(err, container.ErrService):
		o.Lacked = gates.ReasonService
	default:
		o.Lacked = gates.ReasonStart
	}
	return o
}

// prepare gets all that a step needs, and says how to run it.
func (in *containers) prepare(ctx context.Context, step gates.Step, c *command.Container) (container.Command, error) {
	engine, err := in.session.connect(ctx)
	if err != nil {
		return container.Command{}, err
	}
	in.mu.Lock()
	defer in.mu.Unlock()
	cmd, err := in.translate(ctx, c, step.Stderr)
	if err != nil {
		return cmd, err
	}
	place := func(local string) string { return path.Join(c.Workdir, strings.TrimPrefix(local, in.root)) }
	cmd.Env = slices.Concat([]string{"CI=true"}, cmd.Env, stepEnv(step, place))
	cmd.Dir, cmd.Home = path.Join(c.Workdir, c.Cwd), command.Home
	cmd.Timeout, cmd.Stdout, cmd.Stderr = step.Timeout, step.Stdout, step.Stderr
	if len(step.Args) > 0 {
		cmd.Args = slices.Concat(c.Argv, step.Args)
		cmd.Script, _ = c.ScriptWithArguments()
	}
	if c.User == "" {
		if cmd.User, err = engine.Owner(in.root); err != nil {
			return cmd, err
		}
	}
	if err := in.mountTree(&cmd, c); err != nil {
		return cmd, err
	}
	// A further mount could hide the marker's folder, so with one the proof is asked again.
	if !in.session.proven.Load() || len(c.Caches)+len(c.Mounts) > 0 {
		cmd.Witness = place(filepath.Dir(step.Marker))
	}
	switch c.Network {
	case command.ServicesNetwork:
		cmd.Private, err = in.startServices(ctx, filepath.Dir(step.Marker), step.Stderr)
	case command.JobNetwork:
		cmd.Network = engine.OwnNetwork()
	default:
		cmd.Network = c.Network
	}
	return cmd, err
}

// translate covers what a gate's command and a service have in common.
func (in *containers) translate(ctx context.Context, c *command.Container, progress io.Writer) (container.Command, error) {
	image, err := in.image(ctx, c, progress)
	cmd := container.Command{
		Image: image, Entrypoint: c.Entrypoint, Args: c.Argv, Script: c.Script, Env: declaredEnv(c), User: c.User,
		Memory: c.Memory, ShmSize: c.ShmSize, CPUs: c.CPUs, Labels: in.session.labels(),
	}
	if err != nil {
		return cmd, err
	}
	for _, m := range c.Mounts {
		source, err := filepath.EvalSymlinks(filepath.Join(in.root, m.Source))
		if err != nil {
			return cmd, fmt.Errorf("there is no %s to mount", m.Source)
		}
		if below, _ := filepath.Rel(in.root, source); !filepath.IsLocal(below) {
			return cmd, fmt.Errorf("the mount %s is a link out of the root", m.Source)
		}
		cmd.Mounts = append(cmd.Mounts, container.Mount{Source: source, Target: m.Target, ReadOnly: m.ReadOnly})
	}
	return cmd, nil
}

func declaredEnv(c *command.Container) []string {
	var env []string
	for _, name := range slices.Sorted(maps.Keys(c.Env)) {
		env = append(env, name+"="+c.Env[name])
	}
	for _, name := range slices.Concat(c.PassEnv, c.Secrets) {
		if value, ok := os.LookupEnv(name); ok {
			env = append(env, name+"="+value)
		}
	}
	return env
}

// image pulls or builds each image once for the gate, so that all its steps run the same one.
func (in *containers) image(ctx context.Context, c *command.Container, progress io.Writer) (container.Image, error) {
	key := imageKey{c.ImageName, c.Platform.String(), c.Build}
	got, known := in.images[key]
	if known {
		return got.image, got.err
	}
	if c.Build != nil {
		got.image, got.err = in.session.engine.Build(ctx, c.BuildIn(in.root), progress)
	} else {
		got.image, got.err = in.session.engine.Pull(ctx, c.Image, c.Platform, progress)
	}
	if in.images == nil {
		in.images = map[imageKey]fetched{}
	}
	in.images[key] = got
	return got.image, got.err
}

// mountTree adds the root, the gate's home and the caches.
func (in *containers) mountTree(cmd *container.Command, c *command.Container) error {
	in.home = cmp.Or(in.home, "gatehouse-home-"+strings.ToLower(rand.Text()[:12]))
	for _, cache := range c.Caches {
		// A volume for each user, since what one has written the next could not change.
		user, _, _ := strings.Cut(cmd.User, ":")
		if in.root != in.session.Project { // what is built from a broken copy must never reach a real run
			user += "-selftest"
		}
		cmd.Mounts = append(cmd.Mounts, container.Mount{
			Volume: strings.Join([]string{"gatehouse", in.session.id, cache.Volume, user}, "-"), Target: cache.Path,
			Labels: map[string]string{rootLabel: in.session.id, cacheLabel: cache.Volume},
		})
	}
	for _, m := range cmd.Mounts {
		if below, inTree := strings.CutPrefix(m.Target, c.Workdir+"/"); inTree {
			if err := makeMountPoint(filepath.Join(in.root, below), m); err != nil {
				return err
			}
		}
	}
	cmd.Mounts = append(cmd.Mounts,
		container.Mount{Source: in.root, Target: c.Workdir},
		container.Mount{Volume: in.home, Target: command.Home, Labels: in.session.labels()})
	return nil
}

// makeMountPoint forestalls the engine, which would make it in the tree as root.
func makeMountPoint(point string, m container.Mount) error {
	if _, err := os.Lstat(point); err == nil {
		return nil
	}
	if info, err := os.Stat(m.Source); err != nil || info.IsDir() {
		return workspace.MkdirAll(point)
	}
	if err := workspace.MkdirAll(filepath.Dir(point)); err != nil {
		return err
	}
	return workspace.WriteFile(point, nil)
}

func (in *containers) close(ctx context.Context) error {
	var closing errgroup.Group
	if in.private != nil {
		closing.Go(func() error { return in.private.Close(ctx) })
	}
	if in.home != "" {
		closing.Go(func() error { return in.session.engine.RemoveVolume(ctx, in.home) })
	}
	if err := closing.Wait(); err != nil {
		return fmt.Errorf("%w; run gatehouse clean", err)
	}
	return nil
}
