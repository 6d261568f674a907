// Package buildkit builds an image with the BuildKit in a Docker engine, by the calls that docker build makes.
//
// The engine's POST /build will not do: on the containerd image store it prefers a registry's image to a local one
// of the same name. Of BuildKit, only the control API and the session are imported. Its client package would add
// much to what the Action compiles in every job.
package buildkit

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"strings"
	"sync"
	"time"

	control "github.com/moby/buildkit/api/services/control"
	"github.com/moby/buildkit/session"
	"github.com/moby/buildkit/session/upload/uploadprovider"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/status"
)

// The names in the archive that [Request.Archive] writes.
const (
	DockerfileName = "Dockerfile"
	ContextFolder  = "context"
)

const (
	// progressTimeout is how long the last progress messages may take once a build has ended.
	progressTimeout = 3 * time.Second
	maxMessageSize  = 16 << 20
)

// ErrDisconnected means that the connection to BuildKit could not be made, or broke.
var ErrDisconnected = errors.New("the connection to BuildKit broke")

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

// A Dialer connects to the engine's gRPC server.
type Dialer func(context.Context) (net.Conn, error)

// Build builds an image into the engine's store, and returns its id.
// The error is the context's if that has ended, else it wraps [ErrDisconnected] or has BuildKit's message.
func Build(ctx context.Context, dial Dialer, r Request, progress io.Writer) (id string, err error) {
	conn, err := grpc.NewClient("passthrough:///buildkit",
		grpc.WithContextDialer(func(ctx context.Context, _ string) (net.Conn, error) { return dial(ctx) }),
		grpc.WithTransportCredentials(insecure.NewCredentials()),
		grpc.WithDefaultCallOptions(grpc.MaxCallRecvMsgSize(maxMessageSize)),
	)
	if err != nil {
		return "", err
	}
	defer conn.Close()
	client := control.NewControlClient(conn)

	s, err := session.NewSession(ctx, "")
	if err != nil {
		return "", err
	}
	defer s.Close()
	archive := r.openArchive()
	defer archive.Close()
	uploads := uploadprovider.New()
	request := r.solveRequest(s.ID(), uploads.Add(archive))
	s.Allow(uploads)
	s.Allow(authServer{login: r.Login})

	var calls sync.WaitGroup
	defer calls.Wait()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	calls.Go(func() { _ = s.Run(ctx, sessionDialer(client)) }) // if the session breaks, Solve fails and says so
	printed := make(chan struct{})
	calls.Go(func() {
		defer close(printed)
		printStatus(ctx, client, request.Ref, progress)
	})

	response, err := client.Solve(ctx, request)
	select {
	case <-printed:
	case <-ctx.Done():
	case <-time.After(progressTimeout):
	}
	if err != nil {
		return "", cmp.Or(ctx.Err(), plainError(err))
	}
	if id = response.ExporterResponse["containerimage.digest"]; id == "" {
		return "", errors.New("BuildKit finished without giving the image's id")
	}
	return id, nil
}

func (r Request) solveRequest(sessionID, archiveURL string) *control.SolveRequest {
	const engineStore = "moby"
	options := map[string]string{
		"context":            archiveURL,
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
	return &control.SolveRequest{
		Ref:                sessionID, // a session serves one build
		Session:            sessionID,
		Frontend:           "dockerfile.v0",
		FrontendAttrs:      options,
		Cache:              &control.CacheOptions{}, // the server expects it, even if empty
		Exporters:          []*control.Exporter{{Type: engineStore}},
		ExporterDeprecated: engineStore, // for BuildKit before 0.13
	}
}

// plainError returns the error of a call without gRPC's prefix.
func plainError(err error) error {
	text := status.Convert(err).Message()
	if status.Code(err) == codes.Unavailable {
		return fmt.Errorf("%w: %s", ErrDisconnected, text)
	}
	// BuildKit wraps an error from the session, such as an unreadable file, in words that add nothing.
	if _, cause, ok := strings.Cut(text, "rpc error: code = Unknown desc = "); ok {
		text = cause
	}
	return errors.New(cmp.Or(text, "BuildKit ended the call without a result"))
}
