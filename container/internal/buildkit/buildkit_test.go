package buildkit

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"testing"

	control "github.com/moby/buildkit/api/services/control"
	"github.com/moby/buildkit/session/auth"
	"google.golang.org/grpc"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/timestamppb"
)

type solveFunc func(context.Context, *control.SolveRequest) (*control.SolveResponse, error)

// A fakeControl has Solve and no other method.
type fakeControl struct {
	control.UnimplementedControlServer
	solve solveFunc
}

func (f fakeControl) Solve(ctx context.Context, r *control.SolveRequest) (*control.SolveResponse, error) {
	return f.solve(ctx, r)
}

func solving(solve solveFunc) http.Handler {
	server := grpc.NewServer()
	control.RegisterControlServer(server, fakeControl{solve: solve})
	return server
}

func failing(message string) http.Handler {
	return solving(func(context.Context, *control.SolveRequest) (*control.SolveResponse, error) {
		return nil, errors.New(message)
	})
}

// buildOn builds on an HTTP/2 server with that handler.
func buildOn(ctx context.Context, handler http.Handler) (string, error) {
	server := httptest.NewUnstartedServer(handler)
	server.Config.Protocols = new(http.Protocols)
	server.Config.Protocols.SetUnencryptedHTTP2(true)
	server.Start()
	defer server.Close()
	dial := func(ctx context.Context) (net.Conn, error) {
		return new(net.Dialer).DialContext(ctx, "tcp", server.Listener.Addr().String())
	}
	request := Request{
		Archive:  func(io.Writer) error { return nil },
		Args:     map[string]string{"A": "1"},
		Platform: "linux/arm64",
	}
	return Build(ctx, dial, request, io.Discard)
}

var built = &control.SolveResponse{ExporterResponse: map[string]string{"containerimage.digest": "sha256:built"}}

func TestBuildSendsItsOptions(t *testing.T) {
	solve := func(_ context.Context, r *control.SolveRequest) (*control.SolveResponse, error) {
		got := r.FrontendAttrs
		if got["build-arg:A"] != "1" || got["platform"] != "linux/arm64" || got["image-resolve-mode"] != "local" {
			return nil, fmt.Errorf("the options are %v", got)
		}
		return built, nil
	}
	if id, err := buildOn(t.Context(), solving(solve)); id != "sha256:built" || err != nil {
		t.Errorf("got %q, %v", id, err)
	}
}

func TestOnlyAWholeAnswerIsASuccess(t *testing.T) {
	// withoutStatus sends a body, and none of the trailers that end a gRPC call.
	withoutStatus := func(body []byte) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", "application/grpc")
			_, _ = w.Write(body)
		})
	}
	encoded, err := proto.Marshal(built)
	if err != nil {
		t.Fatal(err)
	}
	prefix := []byte{0, 0, 0, 0, byte(len(encoded))}
	const relayed = "failed to load cache key: rpc error: code = Unknown desc = open a: denied"
	noImage := func(context.Context, *control.SolveRequest) (*control.SolveResponse, error) {
		return &control.SolveResponse{}, nil
	}
	for want, handler := range map[string]http.Handler{
		"^100% wrong:\nno é$":      failing("100% wrong:\nno é"),
		"without giving the image": solving(noImage),
		"^open a: denied$":         failing(relayed),
		"without a result":         failing(""),
		"without sending trailers": withoutStatus(append(prefix, encoded...)),
		"unexpected EOF":           withoutStatus(prefix),
		"larger than max":          withoutStatus([]byte("<html>")),
	} {
		if _, err := buildOn(t.Context(), handler); err == nil || !regexp.MustCompile(want).MatchString(err.Error()) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestCancelledBuildGivesTheContextsError(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	solve := func(call context.Context, _ *control.SolveRequest) (*control.SolveResponse, error) {
		cancel()
		<-call.Done()
		return nil, call.Err()
	}
	if _, err := buildOn(ctx, solving(solve)); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestBrokenConnectionIsNoFailedBuild(t *testing.T) {
	dial := func(context.Context) (net.Conn, error) {
		client, server := net.Pipe()
		return client, server.Close()
	}
	request := Request{Archive: func(io.Writer) error { return nil }}
	if _, err := Build(t.Context(), dial, request, io.Discard); !errors.Is(err, ErrDisconnected) {
		t.Errorf("got %v", err)
	}
}

func TestSessionGivesTheLoginOfTheHost(t *testing.T) {
	server := authServer{login: func(host string) (string, string, error) { return "user", "for " + host, nil }}
	login, err := server.Credentials(t.Context(), &auth.CredentialsRequest{Host: "registry.test"})
	if err != nil || login.Username != "user" || login.Secret != "for registry.test" {
		t.Errorf("got %v, %v", login, err)
	}
}

func TestProgressEndsWithTheFailedStep(t *testing.T) {
	now := timestamppb.Now()
	update := func(vertex *control.Vertex) *control.StatusResponse {
		return &control.StatusResponse{Vertexes: []*control.Vertex{vertex}}
	}
	started := func(id string) *control.StatusResponse {
		return update(&control.Vertex{Digest: id, Name: "RUN " + id, Started: now})
	}
	failed := func(id, cause string) *control.StatusResponse {
		return update(&control.Vertex{Digest: id, Name: "RUN " + id, Started: now, Error: cause})
	}
	output := func(id, text string) *control.StatusResponse {
		return &control.StatusResponse{Logs: []*control.VertexLog{{Vertex: id, Msg: []byte(text)}}}
	}
	var log strings.Builder
	p := newPrinter(&log)
	for _, status := range []*control.StatusResponse{
		update(&control.Vertex{Digest: "never", Name: "RUN never"}),
		update(&control.Vertex{Digest: "unpack", Name: "copy /context /", Started: now}),
		update(&control.Vertex{Digest: "old", Name: "RUN old", Started: now, Cached: true}),
		started("make"), started("fetch"), started("make"),
		output("make", "no such "), output("fetch", "one\ntw"), output("make", "header\n"),
		failed("fetch", "context canceled"),
		failed("make", "exit code: 2"),
		output("unknown", "of no step\n"),
		{},
	} {
		p.print(status)
	}
	p.finish()
	const want = `#1 RUN old
#1 CACHED
#2 RUN make
#3 RUN fetch
#3 one
#2 no such header
#3 tw
#2 no such header
#2 FAILED: RUN make
`
	if log.String() != want {
		t.Errorf("got\n%swant\n%s", &log, want)
	}
}
