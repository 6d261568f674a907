package runner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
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
	dir      workspace.Dir
	services []command.Service

	mu      sync.Mutex // held while a step's needs are met, so that each is met once
	images  map[imageKey]fetched
	home    string     // a volume
	inCopy  bool       // a step has run in a copy of the inputs
	opened  gates.Role // the last for which the copy was opened to another user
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

func (in *containers) run(ctx context.Context, step gates.Step, c *command.Container) gates.Outcome {
	o := gates.Outcome{ImageName: c.ImageName, Network: c.Network, Mount: c.Workdir, Cwd: c.Cwd}
	cmd, err := in.prepare(ctx, step, c)
	o.Image = cmd.Image.Digest()
	if err != nil {
		return withFailure(ctx, o, err)
	}
	var exit container.Exit
	if c.InPlaceOf != nil {
		exit, err = in.shell(ctx, step, *c.InPlaceOf, cmd)
	} else {
		exit, err = in.session.engine.Run(ctx, cmd)
	}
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
	if err := in.enterCopy(ctx, step); err != nil {
		return container.Command{}, err
	}
	cmd, err := in.translate(ctx, step, c)
	if err != nil {
		return cmd, err
	}
	place := in.placer(step, c)
	cmd.Env = slices.Concat([]string{"CI=true"}, cmd.Env, stepEnv(step, place))
	cmd.Dir, cmd.Home = path.Join(c.Workdir, c.Cwd), command.Home
	cmd.Timeout, cmd.Stdout, cmd.Stderr = step.Timeout, step.Stdout, step.Stderr
	if len(step.Args) > 0 {
		cmd.Args = slices.Concat(c.Argv, step.Args)
		cmd.Script, _ = c.ScriptWithArguments()
	}
	if c.User == "" {
		if cmd.User, err = engine.Owner(in.dir.Root); err != nil {
			return cmd, err
		}
	} else {
		cmd.Temporary = in.temporary(step)
		in.openCopy(step)
	}
	if err := in.mountTree(&cmd, step, c); err != nil {
		return cmd, err
	}
	// A further mount could hide the marker's folder, so with one the proof is asked again.
	if !in.session.proven.Load() || len(c.Caches)+len(c.Mounts) > 0 {
		cmd.CheckPath = place(filepath.Dir(step.Marker))
	}
	if err := in.session.mountRepository(ctx, &cmd, c.Workdir, filepath.Dir(step.Marker)); err != nil {
		return cmd, err
	}
	if err := in.hideLogins(&cmd, step); err != nil {
		return cmd, err
	}
	switch c.Network {
	case command.ServicesNetwork:
		cmd.Private, err = in.startServices(ctx, step)
	case command.JobNetwork:
		cmd.Network = engine.OwnNetwork()
	default:
		cmd.Network = c.Network
	}
	return cmd, err
}

// temporary lists the folders that a step can write to, and that are removed after the run.
func (in *containers) temporary(step gates.Step) []string {
	folders := []string{cmp.Or(step.Results, filepath.Dir(step.Marker))}
	if step.Root != "" || in.dir.IsCopy() {
		folders = append(folders, in.rootOf(step))
	}
	return folders
}

// openCopy lets a step with a user of its own write in the copy, whose folders nobody else could prepare for it.
func (in *containers) openCopy(step gates.Step) {
	if (step.Root != "" || in.dir.IsCopy()) && in.opened != step.Role {
		workspace.OpenToAll(in.rootOf(step))
		in.opened = step.Role
	}
}

// enterCopy gives the first step in a copy a new home and new services.
// The precondition saw the whole root, and could have left in them what the inputs lack.
func (in *containers) enterCopy(ctx context.Context, step gates.Step) error {
	if step.Root == "" || in.inCopy {
		return nil
	}
	if err := in.close(ctx); err != nil {
		return err
	}
	in.home, in.private, in.inCopy = "", nil, true
	return nil
}

// translate covers what a gate's command and a service have in common.
func (in *containers) translate(ctx context.Context, step gates.Step, c *command.Container) (container.Command, error) {
	image, err := in.image(ctx, c, step.Stderr)
	cmd := container.Command{
		Image: image, Entrypoint: c.Entrypoint, Args: c.Argv, Script: c.Script, Env: declaredEnv(step, c),
		User: c.User, Memory: c.Memory, ShmSize: c.ShmSize, CPUs: c.CPUs, Labels: in.session.labels(),
	}
	if err != nil {
		return cmd, err
	}
	cmd.Mounts, err = in.declaredMounts(step, c)
	return cmd, err
}

func declaredEnv(step gates.Step, c *command.Container) []string {
	var env []string
	for _, name := range slices.Sorted(maps.Keys(c.Env)) {
		env = append(env, name+"="+c.Env[name])
	}
	for _, name := range slices.Concat(c.PassEnv, c.Secrets) {
		if value, ok := lookupEnv(step, name); ok {
			env = append(env, name+"="+value)
		}
	}
	return env
}

// lookupEnv returns the value of a variable that a step asks for.
func lookupEnv(step gates.Step, name string) (value string, set bool) {
	if name == command.BaseVariable {
		return step.Base, step.Base != ""
	}
	return os.LookupEnv(name)
}

// image pulls or builds each image once for the gate, so that all its steps run the same one.
func (in *containers) image(ctx context.Context, c *command.Container, progress io.Writer) (container.Image, error) {
	key := imageKey{c.ImageName, c.Platform.String(), c.Build}
	got, known := in.images[key]
	if known {
		return got.image, got.err
	}
	if c.Build != nil {
		build := c.BuildIn(in.dir.BuildRoot())
		if cache, _ := filepath.Rel(build.Context, in.session.CacheDir); filepath.IsLocal(cache) {
			build.Exclude = append(slices.Clip(build.Exclude), cache)
		}
		build.Replace = in.session.withoutLogins(in.dir.BuildRoot())
		got.image, got.err = in.session.build(ctx, build, progress)
	} else {
		got.image, got.err = in.session.pull(ctx, c, progress)
	}
	if in.images == nil {
		in.images = map[imageKey]fetched{}
	}
	in.images[key] = got
	return got.image, got.err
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
