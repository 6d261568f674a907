package container

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"
	"time"

	cerrdefs "github.com/containerd/errdefs"
	"github.com/docker/docker/api/types/container"
	"github.com/docker/docker/api/types/mount"
	"github.com/docker/docker/api/types/network"
)

const hostname = "gatehouse"

// differentFiles begins the error for a mount that the engine cannot make, or that shows the wrong files.
const differentFiles = "the engine does not see the same files as this process"

// loopbackHosts has the names that Docker gives every container, and the container's own.
const loopbackHosts = `127.0.0.1	localhost
::1	localhost ip6-localhost ip6-loopback
fe00::0	ip6-localnet
ff00::0	ip6-mcastprefix
ff02::1	ip6-allnodes
ff02::2	ip6-allrouters
127.0.0.1	` + hostname + "\n"

// A Command is one process to run. It runs under an init and without new privileges,
// and nothing enters its container that is not named here.
type Command struct {
	Image Image
	// Network is required: none, bridge, host, or the name of one that exists.
	// With Private set, it is left empty.
	Network string
	Private *Private

	// Args go to the image's entrypoint, or to Entrypoint if that is not nil.
	Entrypoint, Args []string
	// Script replaces the entrypoint, and takes Args as "$@". It runs in bash with -eo pipefail,
	// else in sh with as much of that as it has.
	Script string
	// Env holds NAME=value pairs.
	Env []string
	Dir string

	// User is a name or a uid, with or without :group. The default is the image's.
	User string
	// Home, if set, is made the user's home: it belongs to the user, as do the mounted volumes,
	// and the user gets an entry in /etc/passwd that says so.
	Home   string
	Mounts []Mount
	// CheckPath is a path that must exist in the container before it starts,
	// as proof that a mount shows what it should.
	CheckPath string
	// Temporary lists mounted folders of this process that it will remove. When the command ends, the folders
	// that it made in them as another user become this process's.
	Temporary []string

	// Memory and ShmSize are in bytes. Zero leaves each of the three to the engine.
	Memory, ShmSize int64
	CPUs            float64
	// Timeout counts from the start. Zero means none.
	Timeout time.Duration

	// Labels go on the container.
	Labels         map[string]string
	Stdout, Stderr io.Writer

	// service is the name that a service goes by. It gets no init, since its image may bring its own.
	service string
	// console is set by [Engine.Shell].
	console *console
}

// A Mount shows a path of this process, or a named volume, at Target.
type Mount struct {
	Source, Volume string
	Target         string
	ReadOnly       bool
	// Labels go on the volume if it has to be made.
	Labels map[string]string
}

// prepare creates the command's container, ready to start. If it returns an id, the caller removes it.
func (e *Engine) prepare(ctx context.Context, c Command) (id string, err error) {
	config, host, err := e.configure(ctx, c)
	if err != nil {
		return "", err
	}
	var user account
	if c.Home != "" {
		if user, err = e.account(ctx, c); err != nil {
			return "", err
		}
		config.Env = append([]string{"HOME=" + c.Home, "USER=" + user.name, "LOGNAME=" + user.name}, config.Env...)
		// On the network none, the engine's network set-up takes half of the start time and gives only a hosts file.
		// Without it the container still gets a namespace with nothing but loopback, and setUpUser brings the file.
		config.NetworkDisabled = host.NetworkMode.IsNone()
	}
	if id, err = e.create(ctx, c.Image, config, host); err != nil {
		return "", err
	}
	if c.CheckPath != "" {
		if _, err := e.api.ContainerStatPath(ctx, id, c.CheckPath); err != nil {
			return id, fail(ErrEngine, messageError{differentFiles + "; " + e.mountAdvice(), err})
		}
	}
	if c.Home != "" {
		if err := e.setUpUser(ctx, id, user, c); err != nil {
			return id, fail(ErrEngine, fmt.Errorf("the container's home could not be set up: %w", trimPrefix(err)))
		}
	}
	return id, nil
}

func (e *Engine) account(ctx context.Context, c Command) (account, error) {
	image, err := e.contentsOf(ctx, c)
	if err != nil {
		return account{}, err
	}
	user := c.User
	if config := c.Image.inspected.Config; user == "" && config != nil {
		user = config.User
	}
	found, err := accountOf(cmp.Or(user, "0"), c.Home, image.passwd)
	if err != nil {
		return account{}, fail(errStart, err)
	}
	return found, nil
}

func (e *Engine) configure(ctx context.Context, c Command) (*container.Config, *container.HostConfig, error) {
	config := &container.Config{
		Entrypoint: c.Entrypoint, Cmd: c.Args, WorkingDir: c.Dir, User: c.User, Labels: c.Labels,
		// A shell does not pass TERM on, so the init is told to signal the whole group.
		Env:         append([]string{"TINI_KILL_PROCESS_GROUP=1"}, c.Env...),
		Healthcheck: &container.HealthConfig{Test: []string{"NONE"}},
	}
	if c.Entrypoint != nil && len(c.Entrypoint) == 0 {
		config.Entrypoint = []string{""} // the engine's way to say none
	}
	if c.Script != "" {
		var err error
		if config.Entrypoint, err = e.interpreter(ctx, c); err != nil {
			return nil, nil, err
		}
	}
	host := &container.HostConfig{
		Init: new(c.service == ""), SecurityOpt: e.securityOptions(), ShmSize: c.ShmSize,
		LogConfig: container.LogConfig{Type: "none"}, // the output is streamed, and may be larger than the disk
		Resources: container.Resources{Memory: c.Memory, MemorySwap: c.Memory, NanoCPUs: int64(c.CPUs * 1e9)},
	}
	c.console.configure(config, host)
	mounts := e.withNested(c.Mounts)
	if c.Private != nil {
		config.Hostname, mounts = cmp.Or(c.service, hostname), slices.Concat(mounts, c.Private.mounts())
		host.NetworkMode, host.DNS = container.NetworkMode(c.Private.name), []string{"127.0.0.1"}
		if e.isPodman() { // its bridge has a link-local address
			host.Sysctls = map[string]string{"net.ipv6.conf.eth0.disable_ipv6": "1"}
		}
	} else if err := e.setNetwork(ctx, c.Network, config, host); err != nil {
		return nil, nil, err
	}
	for _, m := range mounts {
		if e.isPodman() && m.Volume != "" {
			if err := e.createVolume(ctx, m); err != nil {
				return nil, nil, err
			}
		}
		mounted, err := e.mount(m)
		if err != nil {
			return nil, nil, err
		}
		host.Mounts = append(host.Mounts, mounted)
	}
	return config, host, nil
}

// interpreter returns the arguments that run a script. The trap keeps the shell, and with it the
// container, alive until a child that was told to stop has written its report.
func (e *Engine) interpreter(ctx context.Context, c Command) ([]string, error) {
	image, err := e.contentsOf(ctx, c)
	switch {
	case err != nil:
		return nil, err
	case image.shell == "":
		const advice = "give the command as a list of arguments"
		return nil, fail(errStart, errors.New("the image has no bash or sh to run a script; "+advice))
	}
	const trap = "trap 'exit 143' TERM; "
	if path.Base(image.shell) == "bash" {
		return []string{image.shell, "-eo", "pipefail", "-c", trap + c.Script, "bash"}, nil
	}
	const tryPipefail = "if (set -o pipefail) 2>/dev/null; then set -o pipefail; fi; "
	return []string{image.shell, "-ec", tryPipefail + trap + c.Script, "sh"}, nil
}

// setNetwork puts a container's configuration on a network. It returns [ErrNetwork] if there is none of that name.
func (e *Engine) setNetwork(
	ctx context.Context, name string, config *container.Config, host *container.HostConfig,
) error {
	host.NetworkMode = container.NetworkMode(name)
	switch {
	case name == "":
		return fail(ErrNetwork, errors.New("the command names no network"))
	case name == network.NetworkNone:
		// Without this, the container's own name would not resolve.
		config.Hostname, host.ExtraHosts = hostname, []string{hostname + ":127.0.0.1"}
		if e.isPodman() {
			host.ExtraHosts = append(host.ExtraHosts, "ip6-localhost:::1", "ip6-loopback:::1")
		}
	case name != network.NetworkHost && name != network.NetworkBridge && !host.NetworkMode.IsContainer():
		found, err := e.api.NetworkInspect(ctx, name, network.InspectOptions{})
		// The engine also takes the start of an id, so a name like db could match by chance.
		if cerrdefs.IsNotFound(err) || err == nil && found.Name != name && found.ID != name {
			return fail(ErrNetwork, fmt.Errorf("the engine has no network named %q; create it first", name))
		}
		if err != nil {
			return fail(ErrNetwork, fmt.Errorf("the network %q is unusable: %w", name, trimPrefix(err)))
		}
	}
	return nil
}

// mount returns a mount in the engine's form. HostConfig.Binds would make an empty folder for a missing source.
func (e *Engine) mount(m Mount) (mount.Mount, error) {
	source := enginePath{volume: m.Volume}
	if m.Volume == "" {
		var err error
		if source, err = e.locate(m.Source); err != nil {
			return mount.Mount{}, err
		}
	}
	if source.volume == "" {
		return mount.Mount{Type: mount.TypeBind, Source: source.path, Target: m.Target, ReadOnly: m.ReadOnly}, nil
	}
	return mount.Mount{
		Type: mount.TypeVolume, Source: source.volume, Target: m.Target, ReadOnly: m.ReadOnly,
		VolumeOptions: &mount.VolumeOptions{NoCopy: true, Labels: m.Labels},
	}, nil
}

// create creates a container, and returns its id. It finishes even if ctx ends, since the engine might otherwise
// create the container after its removal.
func (e *Engine) create(
	ctx context.Context, image Image, config *container.Config, host *container.HostConfig,
) (id string, err error) {
	if err := ctx.Err(); err != nil {
		return "", err
	}
	creating, cancel := e.cleanupContext(ctx)
	defer cancel()
	config.Image = image.inspected.ID
	name := uniqueName()
	created, err := e.api.ContainerCreate(creating, config, host, nil, image.platform.spec, name)
	switch {
	case err == nil:
		return created.ID, nil
	case creating.Err() != nil:
		_ = e.remove(ctx, name) // it may exist, though the answer never came
		return "", fail(ErrEngine, errors.New("the engine did not answer in time"))
	case strings.Contains(err.Error(), "bind source path does not exist"):
		return "", fail(ErrEngine, fmt.Errorf("%s (%w); %s", differentFiles, trimPrefix(err), e.mountAdvice()))
	case cerrdefs.IsNotFound(err):
		return "", fail(ErrImage, trimPrefix(err))
	default:
		return "", fail(errStart, fmt.Errorf("the engine refused the container: %w", trimPrefix(err)))
	}
}

// createIdle creates a container that is only inspected and never started, and returns its id.
func (e *Engine) createIdle(ctx context.Context, image Image, labels map[string]string) (id string, err error) {
	config := &container.Config{Cmd: []string{"none"}, Labels: labels}
	return e.create(ctx, image, config, &container.HostConfig{NetworkMode: network.NetworkNone})
}

func uniqueName() string { return "gatehouse-" + strings.ToLower(rand.Text()[:12]) }
