package gates

import (
	"context"
	"io"
	"time"
)

// A Runner runs the steps of one gate, and holds what they share.
// The parts of a split gate may call Run at the same time.
type Runner interface {
	// Run runs a step to its end, its deadline or the end of ctx, and says what happened.
	// It does not write to the step's streams after it has returned.
	Run(ctx context.Context, step Step) Outcome
	// Close releases what the steps shared. If ctx has ended, it still does, and makes haste.
	Close(ctx context.Context) error
}

// A Resolver is a [Runner] that can settle what a step will run on, without running it.
// Only the passes of such a runner can be reused.
type Resolver interface {
	// Describe says how a step would run. It asks no engine, and changes nothing.
	Describe(step Step) Description
	// Fetch gets what a step runs on, such as its image, so that every attempt and part runs on the same thing.
	// The outcome says where the step will run or, by Lacked or Stopped, why it cannot.
	// dependsOn holds what its result depends on besides files, under names such as "the variable TZ".
	Fetch(ctx context.Context, step Step) (_ Outcome, dependsOn map[string]string)
}

// A Description says how a step would run.
type Description struct {
	// OnHost is true of a step outside any container, which sees the real root.
	OnHost bool
	// Mounts names the paths of the root that the step is given besides its gate's inputs, as they are written.
	// Reads has those that are there, with their links followed.
	Mounts, Reads []string
	// Caches names the caches in which it may keep what it builds.
	Caches []string
	// NotReusable says why it cannot be known what the step's result depends on, or is "" if it can.
	NotReusable string
}

// opaque stands in for the Resolver of a runner that is none.
type opaque struct{}

func (opaque) Describe(Step) Description {
	return Description{NotReusable: "its runner does not say what it depends on"}
}

func (opaque) Fetch(context.Context, Step) (Outcome, map[string]string) { return Outcome{}, nil }

// Role is what a step does for its gate.
type Role string

// The roles, in the order in which they run.
const (
	RolePrecondition Role = "precondition"
	RolePreamble     Role = "preamble"
	RoleDiscovery    Role = "discovery"
	RoleRunner       Role = "runner"
)

// A Step is one run of one command. Its paths are absolute, on this machine, and below the root.
type Step struct {
	Role    Role
	Command Command
	// Root, if set, is a copy of the gate's inputs, which the command must see in place of the root.
	// The other paths lie outside it.
	Root string
	// Args go after the command's own arguments.
	Args []string
	// Timeout counts from the command's start, so fetching an image is no part of it.
	Timeout time.Duration
	// Marker is a file that does not exist yet. The command writes it to claim a broken setup.
	Marker string
	// Part is the id of the part to run, if the gate is split.
	Part string
	// Results, if set, is an empty folder for the command's reports.
	Results string
	// JUnit, if set, is the report that the command must write.
	JUnit string
	// Base is the commit that the change is taken against, if it is known.
	Base string

	Stdout, Stderr io.Writer
	// ServiceLog opens the log of a service that the step starts. It takes writes until the runner is closed.
	ServiceLog func(name string) (stdout, stderr io.Writer)
}

// An Outcome is what a [Runner] saw of a step. It holds facts, and no judgement.
type Outcome struct {
	// Lacked is set if the command never started: [ReasonEngine], [ReasonImage], [ReasonNetwork],
	// [ReasonService] or [ReasonStart].
	Lacked Reason
	// Stopped is set if the command did not end by itself: [ReasonTimeout] for the step's deadline,
	// [ReasonInterrupted] for the end of the context, or [ReasonEngine] if it was lost.
	Stopped Reason
	// Cause explains Lacked or Stopped.
	Cause string

	// RC is the exit code, or nil if there is none.
	RC *int
	// Signal names the signal that is known to have ended the command.
	Signal      string
	OutOfMemory bool
	// DeadService names a service that had died by the time the command ended.
	DeadService string

	// Image, ImageName, Network and OnHost say where the command ran, as in [Result].
	Image, ImageName, Network string
	OnHost                    bool
	// Mount is the path at which the command saw the root, and Cwd the folder below it where it started.
	Mount, Cwd string
}

// blocked reports whether the command could not start, or was not allowed to end.
func (o Outcome) blocked() bool { return o.Lacked != "" || o.Stopped != "" }

// succeeded reports whether the command ran to its end and gave 0.
func (o Outcome) succeeded() bool {
	return !o.blocked() && o.RC != nil && *o.RC == 0
}
