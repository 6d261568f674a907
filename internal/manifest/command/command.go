// Package command holds the kinds of command that a manifest can name. They are plain data:
// the manifest makes them, the dry run prints them, and package runner runs them.
package command

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/gatehouse-ci/gatehouse/container"
	"github.com/gatehouse-ci/gatehouse/internal/textfmt"
)

// The networks that gatehouse itself gives a meaning to.
const (
	ServicesNetwork = "services"
	JobNetwork      = "job"
)

// BaseVariable holds the base's commit. A step on the host has it, and a container gets it by pass_env.
const BaseVariable = "GATEHOUSE_BASE"

// Home is where a container's user finds its home.
const Home = "/home/gatehouse"

// A Container is a command in a container.
type Container struct {
	// Image is used unless there is a Build. It carries its pin, and ImageName is what the manifest called it.
	Image     container.Reference
	ImageName string
	Build     *container.Build // its paths are relative to the root
	Platform  container.Platform
	Network   string

	Entrypoint, Argv []string
	Script           string
	// Workdir is where the root is mounted, and Cwd the folder below it to start in.
	Workdir, Cwd string

	Env              map[string]string
	PassEnv, Secrets []string
	Caches           []Cache
	Mounts           []Mount

	User            string
	Memory, ShmSize int64
	CPUs            float64

	// InPlaceOf is set if this is a shell for a person, and is the gate's own command.
	InPlaceOf *Container
}

// A Cache is a volume that lasts from run to run.
type Cache struct{ Volume, Path string }

// A Mount shows a path of the root at another place.
type Mount struct {
	Source, Target string
	ReadOnly       bool
}

// A Service runs beside a gate, on its private network.
type Service struct {
	Name    string
	Command *Container
	Ready   []string
	Timeout time.Duration
}

func (c *Container) String() string {
	if c.InPlaceOf != nil && len(c.Argv) == 0 {
		return "a shell"
	}
	if c.Script != "" {
		return strings.TrimSpace(c.Script)
	}
	return textfmt.Quote(slices.Concat(c.Entrypoint, c.Argv))
}

// Closed reports whether the command can reach nothing but its gate's services.
func (c *Container) Closed() bool { return c.Network == "none" || c.Network == ServicesNetwork }

// IsClosed reports whether a command of any kind runs in a container that is [Container.Closed].
func IsClosed(step fmt.Stringer) bool {
	c, contained := step.(*Container)
	return contained && c.Closed()
}

// BuildIn returns the build as it is to be made from the tree at root.
func (c *Container) BuildIn(root string) container.Build {
	b := *c.Build
	b.Context, b.Dockerfile, b.Platform = filepath.Join(root, b.Context), filepath.Join(root, b.Dockerfile), c.Platform
	return b
}

var usesArguments = regexp.MustCompile(`\$\{?[@*1-9]`)

// ScriptWithArguments returns the script in a form that uses its arguments. They are added to
// a lone command. In anything longer only the author knows where they go, so ok is false unless it says.
func (c *Container) ScriptWithArguments() (script string, ok bool) {
	script = strings.TrimSpace(c.Script)
	switch {
	case script == "" || usesArguments.MatchString(script):
		return script, true
	case strings.ContainsAny(strings.ReplaceAll(script, "\\\n", ""), ";&|#\n"):
		return script, false
	}
	return script + ` "$@"`, true
}

// A Shell is a shell line on the host.
type Shell string

func (s Shell) String() string { return strings.TrimSpace(string(s)) }

// A Python is a function to call on the host.
type Python struct{ Module, Function string }

func (p Python) String() string { return p.Module + ":" + p.Function }

// A Pytest is pytest on the host, in a folder.
type Pytest struct{ Folder string }

func (p Pytest) String() string { return "pytest in " + p.Folder }
