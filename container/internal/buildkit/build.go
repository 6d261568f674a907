// Package buildkit builds an image with the BuildKit in a Docker engine, by the calls that docker build makes.
//
// The engine's POST /build will not do: on the containerd image store it prefers a registry's image to a local one
// of the same name. BuildKit's own client will not do either: with gRPC it adds a third to the packages that the Action
// compiles in every job. So this package makes the few calls itself, over net/http.
package buildkit

import (
	"context"
	"crypto/rand"
	"errors"
	"io"
	"net"
	"strings"
	"sync"
	"time"
)

// The names in the archive that [Request.Archive] writes.
const (
	DockerfileName = "Dockerfile"
	ContextFolder  = "context"
)

// progressTimeout is how long the last progress messages may take once a build has ended.
const progressTimeout = 3 * time.Second

// A Request is an image to build.
type Request struct {
	// Archive writes a tar archive of [DockerfileName] and [ContextFolder].
	Archive func(io.Writer) error
	Args    map[string]string
	// Platform is "" for the engine's own.
	Platform string
	// Login returns the credentials for a registry. An identity token is a secret with no user.
	Login func(host string) (user, secret string, err error)
}

// Build builds an image into the engine's store, and returns its id. dial connects to the engine's gRPC server.
func Build(ctx context.Context, dial func(context.Context) (net.Conn, error), r Request, progress io.Writer) (id string, err error) {
	control := newClient(dial)
	defer control.close()
	var calls sync.WaitGroup
	defer calls.Wait()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()

	// One name serves for the build, its session and its archive. Builds that shared it would share the archive.
	name := strings.ToLower(rand.Text())
	calls.Go(func() { r.serveSession(ctx, control, name) })
	printed := make(chan struct{})
	calls.Go(func() {
		defer close(printed)
		steps := newPrinter(progress)
		defer steps.finish()
		_ = control.call(ctx, "Status", message{}.with(statusRef, name), steps.print) // Solve gives the outcome
	})

	err = control.call(ctx, "Solve", r.solveRequest(name), func(response message) {
		id = response.entries(solvedExports)["containerimage.digest"]
	})
	select {
	case <-printed:
	case <-ctx.Done():
	case <-time.After(progressTimeout):
	}
	if err == nil && id == "" {
		return "", errors.New("BuildKit finished without giving the image's id")
	}
	return id, err
}

// Field numbers, from BuildKit's control.proto.
const (
	solveRef         = 1
	solveOldExporter = 3 // before BuildKit 0.13
	solveSession     = 5
	solveFrontend    = 6
	solveOptions     = 7
	solveCache       = 8
	solveExporters   = 13
	exporterType     = 1
	solvedExports    = 1
	statusRef        = 1
)

func (r Request) solveRequest(name string) message {
	const engineStore = "moby"
	options := map[string]string{
		"context":            "http://buildkit-session/" + name,
		"contextsubdir":      ContextFolder,
		"filename":           DockerfileName,
		"image-resolve-mode": "local",
	}
	if r.Platform != "" {
		options["platform"] = r.Platform
	}
	for arg, value := range r.Args {
		options["build-arg:"+arg] = value
	}
	return message{}.
		with(solveRef, name).
		with(solveSession, name).
		with(solveFrontend, "dockerfile.v0").
		withEntries(solveOptions, options).
		with(solveCache, ""). // the server expects it, even if empty
		with(solveOldExporter, engineStore).
		with(solveExporters, string(message{}.with(exporterType, engineStore)))
}
