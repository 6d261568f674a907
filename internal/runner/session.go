// Package runner runs a gate's steps, in containers and on the host, and reports the facts.
package runner

import (
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"path/filepath"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/semaphore"

	"github.com/gatehouse-ci/gatehouse/container"
	"github.com/gatehouse-ci/gatehouse/gates"
	"github.com/gatehouse-ci/gatehouse/internal/git"
	"github.com/gatehouse-ci/gatehouse/internal/manifest/command"
	"github.com/gatehouse-ci/gatehouse/internal/workspace"
)

// The labels by which a sweep knows what is ours.
const (
	rootLabel    = "io.gatehouse.root"    // which project
	scratchLabel = "io.gatehouse.scratch" // which run: its scratch folder, locked while it lives
	cacheLabel   = "io.gatehouse.cache"
)

// A Session holds what the steps of one call share. It reaches the engine only when a step needs it.
type Session struct {
	// Project is the root that containers and caches are filed under, and Scratch is the call's folder below it.
	Project, Scratch string
	// CacheDir is left out of every build. Caches, if set, is the folder that holds the caches in place of volumes.
	CacheDir, Caches string
	// HideCache keeps CacheDir, which must exist, from containers too.
	HideCache bool
	// OnHost runs container commands on this machine.
	OnHost bool
	// InAction is true in the Action's own container, where the host is that container.
	InAction bool
	// NoEngine is advice for one who turns out to have no engine.
	NoEngine string
	// Stdio is for a shell.
	Stdio Stdio

	findingRepository sync.Once
	external          *git.External
	findingCheckouts  sync.Once
	checkouts         []string

	connecting sync.Once
	engine     *container.Engine
	err        error
	id         string
	// proven is set once a container has been seen to share our tree.
	proven       atomic.Bool
	fingerprints sync.Map // by variable
	// pulled holds the images that were found since the last step on the host, which could have tagged others so.
	pulled sync.Map
	// building has a lock for each build.
	building sync.Map
}

// Runner returns the runner for one gate on one tree: the project, or a copy of it.
func (s *Session) Runner(dir workspace.Dir, services []command.Service) gates.Runner {
	return &runner{
		session:    s,
		host:       &host{root: dir.Root, project: s.Project, inAction: s.InAction, exploring: s.OnHost},
		containers: &containers{session: s, dir: dir, services: services},
	}
}

// Close ends the connection to the engine, if there is one.
func (s *Session) Close() {
	if s.engine != nil {
		_ = s.engine.Close()
	}
}

func (s *Session) connect(ctx context.Context) (*container.Engine, error) {
	s.connecting.Do(func() {
		if s.engine, s.id, s.err = open(ctx, s.Project); s.err == nil {
			s.sweep(ctx)
		} else if s.engine == nil && s.NoEngine != "" {
			s.err = fmt.Errorf("%w; %s", s.err, s.NoEngine)
		}
	})
	return s.engine, s.err
}

// open connects, and names the project by the engine's path for it:
// to the Action, every job's workspace is at the same path.
func open(ctx context.Context, project string) (engine *container.Engine, id string, err error) {
	if engine, err = container.Connect(ctx); err != nil {
		return nil, "", err
	}
	source, err := engine.Source(project)
	return engine, fmt.Sprintf("%.6x", sha256.Sum256([]byte(source))), err
}

func (s *Session) pull(ctx context.Context, c *command.Container, progress io.Writer) (container.Image, error) {
	key := [...]string{c.ImageName, fmt.Sprint(c.Image.Pin()), c.Platform.String()} // the base may pin it otherwise
	if image, known := s.pulled.Load(key); known {
		return image.(container.Image), nil
	}
	image, err := s.engine.Pull(ctx, c.Image, c.Platform, progress)
	if err == nil {
		s.pulled.Store(key, image)
	}
	return image, err
}

func (s *Session) labels() map[string]string {
	scratch, _ := filepath.Rel(s.Project, s.Scratch)
	return map[string]string{rootLabel: s.id, scratchLabel: scratch}
}

// A runner sends each step to the place where its command belongs.
type runner struct {
	session    *Session
	host       *host
	containers *containers
}

// contained returns a step's command if it runs in a container.
func (r *runner) contained(step gates.Step) (*command.Container, bool) {
	c, ok := step.Command.(*command.Container)
	return c, ok && !r.session.OnHost
}

func (r *runner) Run(ctx context.Context, step gates.Step) gates.Outcome {
	if c, ok := r.contained(step); ok {
		return r.containers.run(ctx, step, c)
	}
	defer r.session.pulled.Clear()
	return r.host.run(ctx, step)
}

func (r *runner) Describe(step gates.Step) gates.Description {
	if c, ok := r.contained(step); ok {
		return r.containers.describe(step.Role, c)
	}
	d := gates.Description{OnHost: true}
	switch step.Role { // all that comes of discovery is the list of parts, which is in the key
	case gates.RoleRunner:
		d.NotReusable = "it runs on the host"
	case gates.RolePreamble:
		d.NotReusable = "its preamble runs on the host"
	}
	return d
}

// Fetch gets the images of a container step and of its services. A step on the host has none.
func (r *runner) Fetch(ctx context.Context, step gates.Step) (gates.Outcome, map[string]string) {
	if c, ok := r.contained(step); ok {
		return r.containers.fetch(ctx, step, c)
	}
	return gates.Outcome{OnHost: true}, nil
}

func (r *runner) Close(ctx context.Context) error {
	r.host.close()
	return r.containers.close(ctx)
}

// stepEnv tells a command about its step. place turns one of our paths into the command's.
func stepEnv(step gates.Step, place func(string) string) []string {
	env := []string{"GATEHOUSE_SETUP_FAILED=" + place(step.Marker), "SIMPLON_SETUP_FAILED=" + place(step.Marker)}
	if step.Part != "" {
		env = append(env, "GATEHOUSE_PART="+step.Part)
	}
	if step.Results != "" {
		env = append(env, "GATEHOUSE_RESULTS="+place(step.Results))
	}
	return env
}

// build makes an image. Equal builds take turns, so that the later finds the earlier's layers. Side by side each would
// make an image of its own, and the next run could reuse the pass of only one gate.
func (s *Session) build(ctx context.Context, b container.Build, progress io.Writer) (container.Image, error) {
	key := fmt.Sprint(b.Context, b.Dockerfile, b.Args, b.Platform.String())
	stored, _ := s.building.LoadOrStore(key, semaphore.NewWeighted(1))
	turn := stored.(*semaphore.Weighted)
	if err := turn.Acquire(ctx, 1); err != nil {
		return container.Image{}, err
	}
	defer turn.Release(1)
	return s.engine.Build(ctx, b, progress)
}
