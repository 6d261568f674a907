package container

import (
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

func TestFirstSocket(t *testing.T) {
	t.Chdir(t.TempDir()) // a socket's path must be short
	if err := os.WriteFile("file", nil, 0o644); err != nil {
		t.Fatal(err)
	}
	if got := firstSocket([]string{"docker", "file", "podman"}); got != "docker" {
		t.Errorf("with no socket, got %s", got)
	}
	for _, newest := range []string{"podman", "docker"} {
		listener, err := net.Listen("unix", newest)
		if err != nil {
			t.Fatal(err)
		}
		defer listener.Close()
		if got := firstSocket([]string{"docker", "file", "podman"}); got != newest {
			t.Errorf("got %s, want %s", got, newest)
		}
	}
}

// A later Docker will have no /grpc, and serve BuildKit on its socket alone.
func TestBuildKitOnTheSocketItself(t *testing.T) {
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch filepath.Base(r.URL.Path) {
		case "_ping":
			w.Header().Set("Builder-Version", "2")
		case "info":
			_, _ = io.WriteString(w, "{}")
		case "Solve":
			w.Header().Set("Content-Type", "application/grpc")
			w.Header().Set("Grpc-Status", "2")
			w.Header().Set("Grpc-Message", "reached over "+r.Proto)
		default:
			http.NotFound(w, r)
		}
	}))
	server.Config.Protocols = new(http.Protocols)
	server.Config.Protocols.SetHTTP1(true)
	server.Config.Protocols.SetUnencryptedHTTP2(true)
	server.Start()
	defer server.Close()
	t.Setenv("DOCKER_HOST", "tcp://"+server.Listener.Addr().String())
	t.Setenv("DOCKER_CONFIG", t.TempDir())
	t.Setenv("DOCKER_BUILDKIT", "")
	engine, err := Connect(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	defer engine.Close()
	_, err = engine.Build(t.Context(), buildOf(t, "FROM scratch"), io.Discard)
	if !strings.HasSuffix(fmt.Sprint(err), "reached over HTTP/2.0") {
		t.Errorf("got %v", err)
	}
}

func TestHeredocIsRefusedWhereItMayBeSkipped(t *testing.T) {
	file, err := buildOf(t, "FROM a:1\nRUN <<EOT\nexit 7\nEOT\n").parse()
	if err != nil {
		t.Fatal(err)
	}
	for engine, want := range map[traits]string{
		{}:                       "line 2 .* use Docker 23",
		{prefersBuildKit: true}:  "line 2 .* unset DOCKER_BUILDKIT",
		{podmanVersion: "4.9.3"}: "line 2 .* needs Podman 5",
		{podmanVersion: "5.4.2"}: "<nil>",
	} {
		got := fmt.Sprint((&Engine{traits: engine}).checkSupported(file))
		if !regexp.MustCompile(want).MatchString(got) {
			t.Errorf("%+v: got %s, want %s", engine, got, want)
		}
	}
}

func TestPodmansErrorIsUnwrapped(t *testing.T) {
	err := trimPrefix(messageError{text: `Error response from daemon: {"message":"manifest unknown"}` + "\n"})
	if err.Error() != "manifest unknown" || !isAbsent(err) {
		t.Errorf("got %q", err)
	}
}
